//! Many requests against one spec, or against two. No request's text is kept.

mod summary;
mod tally;

use std::borrow::Cow;
use std::io::Read;

pub use summary::Summary;
pub use tally::Tally;

use crate::case::Scenario;
use crate::error::{Error, Limit, Result};
use crate::host::{Group, Host, Os, Version};
use crate::plan::{Context, Decision, Resource, Rules, Server, ServerView, Verdict};
use crate::read::{Identity, saved_request};

/// A project's classes, compiled once, for deciding many saved requests quickly.
/// It runs the same checks as [`crate::analyze`], without the explanations.
#[derive(Debug, Clone)]
pub struct Classifier {
    server: Server,
    context: Context,
    rules: Vec<Rules>,
    is_refused: bool,
}

impl Classifier {
    /// Takes the spec, classes, server, preferences and project settings of the input.
    ///
    /// # Errors
    ///
    /// When one of those is over a limit or cannot be read.
    pub fn new(input: &crate::case::Input) -> Result<Self> {
        Self::of(&input.read_any()?.0)
    }

    pub(crate) fn of(scenario: &Scenario) -> Result<Self> {
        let spec = scenario.project.parse_spec()?;
        let mut compiled = scenario.project.compile(spec.as_ref())?;
        compiled.rules.truncate(compiled.shown);
        let is_refused = spec.is_some_and(|spec| spec.refusal().is_some());
        Ok(Self {
            server: scenario.project.server,
            context: scenario.context(),
            rules: compiled.rules,
            is_refused,
        })
    }

    /// The classes, in the order of [`Classifier::classify`].
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(|rules| rules.name.as_str())
    }

    /// Whether each class accepts the host of a whole scheduler request; `None` is unknown.
    ///
    /// # Errors
    ///
    /// When the bytes are not a whole request, plain or gzipped.
    pub fn classify(&self, request: &[u8]) -> Result<Vec<Option<bool>>> {
        let (host, _) = saved_request(&inflated(request)?)?;
        let view = ServerView::new(&host, self.server, &self.context);
        Ok(self.rules.iter().map(|rules| rules.decide(&view).verdict.accepts()).collect())
    }
}

const GZIP_MARK: &[u8] = &[0x1f, 0x8b];

pub fn inflated(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let mut plain = Cow::Borrowed(bytes);
    if bytes.starts_with(GZIP_MARK) {
        let mut out = Vec::new();
        let mut decoder =
            flate2::bufread::MultiGzDecoder::new(bytes).take(Limit::DOCUMENT.max as u64 + 1);
        decoder.read_to_end(&mut out).map_err(|_| Error::new("the gzip data is damaged"))?;
        plain = out.into();
    }

    Ok(plain)
}

/// A server's debug folder holds replies and logs beside the requests.
pub fn may_be_request(file_name: &str) -> bool {
    let name = file_name.strip_suffix(".gz").unwrap_or(file_name);
    name.contains("sched_request")
        || name.ends_with(".xml") && !name.contains("reply") && !name.contains("plan_class_spec")
}

/// What a class's answer becomes from the old side to the new.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shift {
    Loses,
    Moves(Resource, Resource),
    /// GPUs, CPUs, memory or the command line.
    Resizes,
    BecomesUnknown,
    Gains(Resource),
}

/// All that the summary needs of one host. Many hosts share one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Profile {
    client: Option<Version>,
    /// Each GPU's group and model, and whether any class may book it.
    gpus: Vec<(Group, String, bool)>,
    is_old_mac: bool,
    /// For each class: 0 accepted, 1 unknown, or 2 plus the index of the failed check.
    answers: Vec<u16>,
    /// With the class's index in [`Survey::pairs`].
    shifts: Vec<(u16, Shift)>,
}

/// The classes to try, and the ones to compare them with.
pub struct Survey {
    now: Classifier,
    before: Option<Classifier>,
    /// Each class's name, and its index on the old and the new side.
    pairs: Vec<(String, [Option<usize>; 2])>,
}

impl Survey {
    pub fn new(now: Classifier, before: Option<Classifier>) -> Self {
        let mut pairs = std::collections::BTreeMap::<String, [Option<usize>; 2]>::new();
        for (side, classifier) in before.iter().flat_map(|before| [before, &now]).enumerate() {
            for (index, name) in classifier.classes().enumerate() {
                pairs.entry(name.to_owned()).or_default()[side] = Some(index);
            }
        }
        Self { now, before, pairs: pairs.into_iter().collect() }
    }

    pub fn examine(&self, request: &[u8]) -> Result<(Identity, Profile)> {
        let (host, identity) = saved_request(request)?;
        let view = ServerView::new(&host, self.now.server, &self.now.context);
        let decisions: Vec<_> = self.now.rules.iter().map(|rules| rules.decide(&view)).collect();
        let answer = |decision: &Decision| match decision.verdict {
            Verdict::Accepted => 0,
            Verdict::Unknown(_) => 1,
            Verdict::Rejected(check) => u16::try_from(check + 2).unwrap_or(u16::MAX),
        };
        let gpu = |gpu: &crate::host::Coproc| {
            let books_it = |decision: &Decision| {
                decision.verdict.accepts() != Some(false)
                    && decision.rules.booking.resource().group() == Some(gpu.group)
            };
            (
                gpu.group,
                crate::source::prefix(gpu.name(), 80).to_owned(),
                decisions.iter().any(books_it),
            )
        };
        let profile = Profile {
            client: host.machine.client.value(),
            gpus: host.coprocs.iter().take(8).map(gpu).collect(),
            is_old_mac: host.os() == Some(Os::Macos)
                && host.coprocs.iter().any(|gpu| gpu.group == Group::Other && gpu.is_apple()),
            answers: decisions.iter().map(answer).collect(),
            shifts: self.shifts(&host, &view, &decisions),
        };
        Ok((identity, profile))
    }

    fn shifts(&self, host: &Host, view: &ServerView, decisions: &[Decision]) -> Vec<(u16, Shift)> {
        let Some(before) = &self.before else { return Vec::new() };
        let old_subject = ServerView::new(host, before.server, &before.context);
        let shift = |[old, new]: [Option<usize>; 2]| {
            let (old, new) = (
                old.map(|index| before.rules[index].decide(&old_subject)),
                new.map(|index| decisions[index]),
            );
            let accepts = |decision: Option<Decision>| {
                decision.map_or(Some(false), |decision| decision.verdict.accepts())
            };
            match (accepts(old), accepts(new)) {
                (Some(false), Some(false)) | (None, None) => None,
                (_, Some(false)) => Some(Shift::Loses),
                (_, None) => Some(Shift::BecomesUnknown),
                (Some(true), Some(true)) => {
                    let (old, new) = (old?.usage(&old_subject), new?.usage(view));
                    let amounts = |usage: &crate::plan::Usage| {
                        [usage.gpus, usage.cpus, usage.gpu_ram, usage.memory]
                            .map(|x| (!x.is_nan()).then_some(x))
                    };
                    match old.resource == new.resource {
                        true => (amounts(&old) != amounts(&new)
                            || old.command_line != new.command_line)
                            .then_some(Shift::Resizes),
                        false => Some(Shift::Moves(old.resource, new.resource)),
                    }
                }
                (_, Some(true)) => Some(Shift::Gains(new?.rules.booking.resource())),
            }
        };
        self.pairs
            .iter()
            .enumerate()
            .filter_map(|(index, (_, sides))| Some((index as u16, shift(*sides)?)))
            .collect()
    }
}
