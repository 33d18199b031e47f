//! What a rule finds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Proposal, Rule, app};
use crate::host::{Actor, Cause, Gpu, Group};
use crate::source::Span;
use crate::words::Why;

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// Work is probably lost, or is for some hosts.
    Warning,
    /// Work is lost or misdirected.
    #[serde(other)]
    Error,
}

/// What a finding is about. With the rule, this identifies the finding; its message never does.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Host,
    /// A part of the input, such as a kind of document.
    Input(&'static str),
    /// By its name.
    Gpu(String),
    GpuProperty {
        gpu: String,
        property: &'static str,
    },
    /// One of a host's physical devices.
    Device {
        group: Group,
        number: i64,
    },
    /// A type as a task or a setting writes it, which the host may not have.
    GpuType(String),
    /// An entry of one of the client's configuration files.
    Setting {
        tag: String,
        value: String,
    },
    /// By its place among the host's projects.
    Project(usize),
    /// A GPU that fares otherwise at that project than the one which stands for it.
    GpuAtProject {
        project: usize,
        gpu: String,
    },
    /// One that is not the first to mend at that project.
    Problem {
        project: usize,
        cause: Cause,
    },
    /// A part of the spec that lies in no class, such as `"root"`.
    Spec(&'static str),
    Class(String),
    /// A part of `apps/` or `buda_apps/`, and what is wrong with it.
    Folder {
        path: String,
        part: &'static str,
    },
    /// The tag is as written, since it may be one that no server knows.
    Tag {
        class: String,
        tag: String,
    },
    /// How a part of a tag is typed, such as its `"value"`. Mending that may uncover a fault in
    /// another part, or in what the tag does.
    Markup {
        class: String,
        tag: String,
        part: &'static str,
    },
    Version {
        app: String,
        platform: String,
        class: String,
        number: i64,
    },
}

impl Subject {
    pub fn setting(tag: &str, value: impl ToString) -> Self {
        Self::Setting { tag: tag.to_owned(), value: value.to_string() }
    }

    pub fn device(device: &Gpu) -> Self {
        Self::Device { group: device.card.group, number: device.number }
    }

    pub fn class(&self) -> Option<&str> {
        match self {
            Self::Class(class)
            | Self::Tag { class, .. }
            | Self::Markup { class, .. }
            | Self::Version { class, .. } => Some(class),
            _ => None,
        }
    }
}

/// A place in the input. A host's evidence is worded from its facts, never quoted.
#[derive(Clone)]
pub struct Evidence {
    pub at: Option<Span>,
    /// `None` quotes the project's file at that place.
    pub words: Option<String>,
}

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub subject: Subject,
    pub severity: Severity,
    pub actor: Actor,
    /// The consequence, then its cause.
    pub message: String,
    pub advice: String,
    pub evidence: Vec<Evidence>,
    /// A path in the project's folder, and perhaps a line.
    pub file: Option<(String, Option<u32>)>,
    pub proposal: Option<Proposal>,
    /// The verdict already says what this says.
    pub is_in_verdict: bool,
    /// Its project tells of it among the further problems.
    pub is_further: bool,
    /// The user knows of it, so it does not count.
    pub is_accepted: bool,
}

impl Finding {
    pub fn is_of(&self, rule: &Rule) -> bool {
        self.rule.code == rule.code
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.is_of(other.rule) && self.subject == other.subject
    }

    pub fn is_about_app(&self) -> bool {
        self.is_of(&app::library_misses_gpu::RULE) || self.is_of(&app::app_refuses_gpu::RULE)
    }

    #[cfg(feature = "shell")]
    pub fn is_about_apps_tree(&self) -> bool {
        self.is_of(&super::whole::folder_misread::RULE)
    }

    pub(super) fn advice(&mut self, advice: impl Into<String>) -> &mut Self {
        self.advice = advice.into();
        self
    }

    /// Evidence in our own words.
    pub(super) fn seen(&mut self, at: Option<Span>, words: impl Into<String>) -> &mut Self {
        self.evidence.push(Evidence { at, words: Some(words.into()) });
        self
    }

    /// Evidence that is quoted from the project's files.
    pub(super) fn at(&mut self, at: impl Into<Option<Span>>) -> &mut Self {
        if let Some(at) = at.into() {
            self.evidence.push(Evidence { at: Some(at), words: None });
        }
        self
    }

    pub(super) fn in_file(&mut self, path: impl Into<String>, line: Option<u32>) -> &mut Self {
        self.file = Some((path.into(), line));
        self
    }

    pub(super) fn by(&mut self, actor: Actor) -> &mut Self {
        self.actor = actor;
        self
    }

    pub(super) fn fix(&mut self, proposal: impl Into<Option<Proposal>>) -> &mut Self {
        self.proposal = proposal.into();
        self
    }

    /// The graver of the two stands, with the evidence of both. A fix takes in its repeats.
    fn absorb(&mut self, mut repeat: Self) {
        const MOST_EVIDENCE: usize = 8;
        if repeat.severity > self.severity {
            std::mem::swap(self, &mut repeat);
        }
        self.is_in_verdict |= repeat.is_in_verdict;
        self.is_further |= repeat.is_further;
        for evidence in repeat.evidence {
            let is_new = self.evidence.iter().all(|known| known.at != evidence.at);
            if is_new && self.evidence.len() < MOST_EVIDENCE {
                self.evidence.push(evidence);
            }
        }
        if let (Some(own), Some(more)) = (&mut self.proposal, repeat.proposal) {
            own.absorb(more);
        }
    }
}

/// Collects what one rule finds.
pub struct Findings {
    rule: &'static Rule,
    found: Vec<Finding>,
}

impl Findings {
    pub(super) fn of(rule: &'static Rule) -> Self {
        Self { rule, found: Vec::new() }
    }

    pub(super) fn code(&self) -> &'static str {
        self.rule.code
    }

    pub(super) fn raise(
        &mut self,
        severity: Severity,
        subject: Subject,
        message: impl Into<String>,
    ) -> &mut Finding {
        self.found.push_mut(Finding {
            rule: self.rule,
            subject,
            severity,
            actor: self.rule.actor,
            message: message.into(),
            advice: String::new(),
            evidence: Vec::new(),
            file: None,
            proposal: None,
            is_in_verdict: false,
            is_further: false,
            is_accepted: false,
        })
    }

    /// A finding that is worded as the diagnosis words it.
    pub(super) fn explain(
        &mut self,
        severity: Severity,
        subject: Subject,
        why: Why,
        at: Option<Span>,
    ) -> &mut Finding {
        self.raise(severity, subject, why.cause).seen(at, why.brief).advice(why.step)
    }

    pub(super) fn one_for_each_subject(self) -> Vec<Finding> {
        let mut kept = Vec::<Finding>::new();
        let mut places = BTreeMap::new();
        for finding in self.found {
            let place = *places.entry(finding.subject.clone()).or_insert(kept.len());
            match kept.get_mut(place) {
                Some(first) => first.absorb(finding),
                None => kept.push(finding),
            }
        }
        kept
    }
}
