//! Puts one check to one host. The explained trace and the fast verdict both come from here.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::Server;
use super::check::{Bound, Condition, Limit, Property, Test};
use super::regex::Pattern;
use super::server_view::{Device, Interval, ServerView, measure_opencl};
use crate::host::{Coproc, Fact, OpenCl, OpenClCpu, Origin, all, any};
use crate::source::Span;

/// What the host had to show.
#[derive(Debug, Clone, PartialEq)]
pub enum Actual<'a> {
    Number(Interval),
    Text(Cow<'a, str>),
    /// None of these is the GPU that the class looks for.
    OtherGpus {
        reported: &'a [Coproc],
        server: Server,
    },
    /// The outcome says it all.
    Plain,
    Unknown,
    /// The check does not apply to this host.
    Skipped,
}

pub struct Answer<'a> {
    pub passes: Option<bool>,
    pub actual: Actual<'a>,
    pub origin: Origin,
}

impl<'a> Answer<'a> {
    /// Where the host's text shows the value.
    pub fn span(&self) -> Option<Span> {
        match self.origin {
            Origin::Seen(span) | Origin::Default(span) if self.actual != Actual::Unknown => {
                Some(span)
            }
            _ => None,
        }
    }

    pub fn is_by_model(&self) -> bool {
        self.origin == Origin::ByModel && self.actual != Actual::Unknown
    }

    pub(super) fn unknown() -> Self {
        Self::plain(Fact::default())
    }

    pub(super) fn plain(fact: Fact<bool>) -> Self {
        let actual = if fact.is_unknown() { Actual::Unknown } else { Actual::Plain };
        Self { passes: fact.value(), actual, origin: fact.origin }
    }

    pub(super) fn on_text(fact: &'a Fact<String>, test: impl FnOnce(&str) -> Option<bool>) -> Self {
        let actual = fact.text().map_or(Actual::Unknown, |text| Actual::Text(text.into()));
        Self { passes: fact.text().and_then(test), actual, origin: fact.origin }
    }
}

impl Limit {
    /// Unknown where the limit falls inside what rounding leaves open.
    fn admits(&self, Interval { low, high, .. }: Interval) -> Option<bool> {
        let passes = |actual: f64| match self.bound {
            _ if self.zero_passes && actual == 0.0 => true,
            // Written as the server's tests for failure, which a limit of NaN never meets.
            Bound::Min => actual.partial_cmp(&self.value) != Some(Ordering::Less),
            Bound::Max => actual.partial_cmp(&self.value) != Some(Ordering::Greater),
            Bound::Equal => actual == self.value,
            Bound::Not => actual != self.value,
        };
        let at_low = passes(low);
        (at_low == passes(high)).then_some(at_low)
    }
}

impl<'a> ServerView<'a> {
    pub fn answer(&self, test: &Test, device: Device<'a>) -> Answer<'a> {
        match test {
            Test::Limit(limit) => {
                let figure = self.measure(limit.quantity, device.found());
                Answer {
                    passes: figure.value().and_then(|figure| limit.admits(figure)),
                    actual: figure.value().map_or(Actual::Unknown, Actual::Number),
                    origin: figure.origin,
                }
            }
            Test::Holds(condition) => self.holds(condition, device),
            Test::Matches(property, pattern) => self.matches(*property, pattern),
            Test::HasFeature(word) => {
                self.among_features(self.features().map(|text| text.contains(word.as_str())))
            }
            Test::Preference { tag, pattern, passes_if_absent } => {
                let passes = match self.context.preferences.text(tag) {
                    Some(text) => pattern.is_match(text),
                    None => Some(*passes_if_absent),
                };
                Answer::plain(Fact::maybe(passes))
            }
            Test::OpenClCpu { limits, needs_doubles } => self.some_opencl_cpu(|cpu| {
                let has_doubles =
                    if *needs_doubles { cpu.opencl.double_precision.value() } else { Some(true) };
                all([meets_opencl_limits(&cpu.opencl, limits), has_doubles])
            }),
            Test::When(condition, test) => self.answer_when(condition, test, device),
            Test::Chance(odds) if *odds <= 0.0 => Answer::plain(Fact::inferred(true)),
            Test::Chance(odds) if *odds >= 1.0 => Answer::plain(Fact::inferred(false)),
            Test::Chance(_) | Test::Unseen => Answer::unknown(),
            Test::Never => Answer::plain(Fact::inferred(false)),
        }
    }

    /// Where the condition is unknown, only a pass is certain.
    fn answer_when(&self, condition: &Condition, test: &Test, device: Device<'a>) -> Answer<'a> {
        let applies = self.holds(condition, device).passes;
        if applies == Some(false) {
            return Answer {
                passes: Some(true),
                actual: Actual::Skipped,
                origin: Origin::Inferred,
            };
        }
        let mut answer = self.answer(test, device);
        if applies.is_none() && answer.passes == Some(false) {
            answer.passes = None;
        }
        answer
    }

    fn matches(&self, property: Property, pattern: &Pattern) -> Answer<'a> {
        let machine = &self.host.machine;
        let text = match property {
            Property::OsVersion => &machine.os_version,
            Property::CpuVendor => &machine.cpu_vendor,
            Property::CpuModel => &machine.cpu_model,
            Property::Summary => {
                let Some(summary) = self.summary() else { return Answer::unknown() };
                let passes = pattern.is_match(&summary);
                return Answer {
                    passes,
                    actual: Actual::Text(summary.into()),
                    origin: Origin::Inferred,
                };
            }
        };
        Answer::on_text(text, |text| pattern.is_match(text))
    }

    /// A feature that is not found may be in a part of the list that is missing.
    pub(super) fn among_features(&self, is_found: Option<bool>) -> Answer<'a> {
        let machine = &self.host.machine;
        let is_whole = !machine.cpu_features_cut.is_true() && !machine.cpu_model.is_unknown();
        let is_found = is_found.filter(|&found| found || is_whole);
        Answer::plain(Fact::new(is_found, machine.cpu_features.origin))
    }

    pub(super) fn some_opencl_cpu(&self, test: impl Fn(&OpenClCpu) -> Option<bool>) -> Answer<'a> {
        Answer::plain(self.host.machine.opencl_cpus.and_then(|cpus| any(cpus.iter().map(test))))
    }
}

/// The server skips the limits for a device whose OpenCL version it cannot read.
fn meets_opencl_limits(opencl: &OpenCl, limits: &[Limit]) -> Option<bool> {
    let meets = |limit: &Limit| limit.admits(measure_opencl(limit.quantity, opencl).value()?);
    let is_unreadable = opencl.version().value().map(|version| version == 0.0);
    any([is_unreadable, all(limits.iter().map(meets))])
}
