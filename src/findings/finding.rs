//! What a rule finds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Proposal, Rule};
use crate::diagnosis::Actor;
use crate::source::Span;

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
    Error,
}

/// What a finding is about. With the rule, this identifies the finding; its message never does.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// TRANSITION: goes when the last rule has a subject.
    Unnamed(String),
    /// A part of the spec that lies in no class, such as `"root"`.
    Spec(&'static str),
    Class(String),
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
    pub proposal: Option<Proposal>,
    /// It alone keeps this host from GPU work, whatever the classes say.
    pub stops_work: bool,
}

impl Finding {
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.rule.code == other.rule.code && self.subject == other.subject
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

    pub(super) fn by(&mut self, actor: Actor) -> &mut Self {
        self.actor = actor;
        self
    }

    pub(super) fn stops_work(&mut self, does: bool) -> &mut Self {
        self.stops_work = does;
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
        let room = MOST_EVIDENCE.saturating_sub(self.evidence.len());
        self.evidence.extend(repeat.evidence.into_iter().take(room));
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

    /// TRANSITION: goes when the last rule has a subject.
    pub(super) fn add(&mut self, severity: Severity, message: impl Into<String>) -> &mut Finding {
        let message = message.into();
        self.raise(severity, Subject::Unnamed(message.clone()), message)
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
            proposal: None,
            stops_work: false,
        })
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
