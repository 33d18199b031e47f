//! The rules. Each has its own file: code, explanation, check, fix and tests.

mod app;
mod edit;
mod exchange;
mod host;
mod input;
mod lookups;
mod spec;
#[cfg(test)]
mod testing;

pub use edit::{Edit, Proposal, apply};

use crate::case::Case;
use crate::report::{Actor, Severity, Stage};
use crate::source::Span;

pub struct Rule {
    pub code: &'static str,
    pub stage: Stage,
    pub actor: Actor,
    pub title: &'static str,
    pub explanation: &'static str,
    check: fn(&Case, &mut Findings),
}

/// A place in the input. A host's evidence is worded from its facts, never quoted.
#[derive(Clone)]
pub struct Cue {
    pub at: Option<Span>,
    /// `None` quotes the project's file at that place.
    pub words: Option<String>,
}

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub actor: Actor,
    /// One sentence, consequence first.
    pub message: String,
    pub advice: String,
    pub evidence: Vec<Cue>,
    pub proposal: Option<Proposal>,
    /// It alone keeps this host from GPU work, whatever the classes say.
    pub stops_work: bool,
}

impl Finding {
    fn advice(&mut self, advice: impl Into<String>) -> &mut Self {
        self.advice = advice.into();
        self
    }

    fn seen(&mut self, at: Option<Span>, words: impl Into<String>) -> &mut Self {
        self.evidence.push(Cue { at, words: Some(words.into()) });
        self
    }

    fn at(&mut self, at: Span) -> &mut Self {
        self.evidence.push(Cue { at: Some(at), words: None });
        self
    }

    fn by(&mut self, actor: Actor) -> &mut Self {
        self.actor = actor;
        self
    }

    fn stops_work(&mut self, does: bool) -> &mut Self {
        self.stops_work = does;
        self
    }

    fn fix(&mut self, proposal: impl Into<Option<Proposal>>) -> &mut Self {
        self.proposal = proposal.into();
        self
    }
}

/// Collects what one rule finds.
pub struct Findings {
    rule: &'static Rule,
    found: Vec<Finding>,
}

impl Findings {
    fn add(&mut self, severity: Severity, message: impl Into<String>) -> &mut Finding {
        self.push(severity, message.into())
    }

    fn push(&mut self, severity: Severity, message: String) -> &mut Finding {
        let (rule, index) = (self.rule, self.found.len());
        let (advice, evidence) = Default::default();
        self.found.push(Finding {
            rule,
            severity,
            actor: rule.actor,
            message,
            advice,
            evidence,
            proposal: None,
            stops_work: false,
        });
        &mut self.found[index]
    }
}

/// Causes come before their effects.
pub static RULES: &[&Rule] = &[
    &host::detection_failed::RULE,
    &host::gpu_blocked::RULE,
    &host::gpu_disabled_by_config::RULE,
    &host::client_differs::RULE,
    &host::no_gpu::RULE,
    &host::apple_model_type::RULE,
    &host::ungrouped_gpu::RULE,
    &host::stale_gpu_type::RULE,
    &host::bad_config_type::RULE,
    &host::duplicate_gpu::RULE,
    &host::gpu_not_used::RULE,
    &host::unequal_gpus::RULE,
    &host::no_opencl::RULE,
    &host::no_metal::RULE,
    &host::implausible_flops::RULE,
    &host::cuda_memory_cap::RULE,
    &host::driver_version_garbled::RULE,
    &host::apple_flops_underrated::RULE,
    &spec::spec_refused::RULE,
    &spec::class_lost::RULE,
    &spec::value_misread::RULE,
    &spec::tag_ignored::RULE,
    &spec::still_active::RULE,
    &spec::duplicate_class::RULE,
    &spec::duplicate_tag::RULE,
    &spec::gpu_type_unmatchable::RULE,
    &spec::booked_as_cpu::RULE,
    &spec::ram_needs_opencl::RULE,
    &spec::metal_check_skipped::RULE,
    &spec::metal_undefined::RULE,
    &spec::regex_never_matches::RULE,
    &spec::wrong_unit::RULE,
    &spec::class_undefined::RULE,
    &spec::name_implies_other_resource::RULE,
    &spec::version_hidden::RULE,
    &exchange::class_rejected::RULE,
    &exchange::platform_unsupported::RULE,
    &exchange::project_has_no_apps::RULE,
    &exchange::not_requesting::RULE,
    &exchange::no_work_sent::RULE,
    &app::library_misses_gpu::RULE,
    &app::app_refuses_gpu::RULE,
    &input::input_cut_off::RULE,
    &input::documents_disagree::RULE,
    &input::input_has_secret::RULE,
];

pub fn rule(code: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.code == code)
}

/// Root cause first, notes last, and repeats collapsed.
pub fn check(case: &Case) -> Vec<Finding> {
    let mut all = Vec::new();
    for &rule in RULES {
        let mut findings = Findings { rule, found: Vec::new() };
        (rule.check)(case, &mut findings);
        let mut places = std::collections::BTreeMap::new();
        for finding in findings.found {
            match *places.entry(finding.message.clone()).or_insert(all.len()) {
                place if place < all.len() => {
                    let first: &mut Finding = &mut all[place];
                    first.evidence.extend(
                        finding
                            .evidence
                            .into_iter()
                            .take(8usize.saturating_sub(first.evidence.len())),
                    );
                    if let (Some(own), Some(more)) = (&mut first.proposal, finding.proposal) {
                        own.absorb(more);
                    }
                }
                _ => all.push(finding),
            }
        }
    }
    all.sort_by_key(|finding| (finding.severity == Severity::Note, !finding.stops_work));
    all
}

/// What every rule file needs.
mod prelude {
    pub use super::edit::{Edit, Proposal};
    pub(super) use super::lookups::*;
    #[cfg(test)]
    pub use super::testing::*;
    pub use super::{Findings, Rule};
    pub use crate::case::Case;
    pub use crate::host::{Coproc, Group, What};
    pub use crate::plan::spec::{Class, FaultKind, Tag};
    pub use crate::report::Severity::{Error, Note, Warning};
    pub use crate::report::{Actor, Stage};
    pub(crate) use crate::words;
}
