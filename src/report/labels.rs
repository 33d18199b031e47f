//! What the report's values are called and how they are coloured, in every view.

use super::states::{ClassAnswer, Service, StepStatus, VersionStatus};
use super::{Actor, GpuWork, Grouping, PlanClass, Project, Report, Severity, Stage, Verdict};
use crate::diagnosis::Outcome;
use crate::words::capitalised;

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Tone {
    Good,
    Note,
    Unknown,
    Warning,
    Error,
}

impl Tone {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Report {
    /// What must be read before anything else, if the host is a supposed one.
    pub(crate) fn supposition(&self) -> Option<String> {
        let supposed = self.what_ifs.join(", ");
        (!supposed.is_empty())
            .then(|| format!("What if {supposed}: this is not the host as its documents show it."))
    }
}

impl Verdict {
    pub(crate) fn headline(&self) -> &'static str {
        match self.state() {
            Outcome::Eligible if self.seen && self.cause.is_none() => "Gets GPU tasks",
            Outcome::Eligible if self.seen => "Needs no more tasks",
            Outcome::Eligible => "Eligible",
            Outcome::BookedAsCpu => "Sent as CPU tasks",
            Outcome::Refused => "No GPU work",
            Outcome::Unknown => "Unknown",
            Outcome::NoHost => "Project files only",
        }
    }

    pub(crate) fn who_acts(&self) -> Option<String> {
        (self.actor != Actor::Nobody).then(|| format!("Who acts: the {}.", self.actor.word()))
    }

    pub(crate) fn tone(&self) -> Tone {
        let needs_action = self.actor != Actor::Nobody;
        match self.state() {
            Outcome::Unknown if !needs_action => Tone::Unknown,
            Outcome::Eligible | Outcome::NoHost if !needs_action => Tone::Good,
            Outcome::Refused | Outcome::NoHost if needs_action => Tone::Error,
            _ => Tone::Warning,
        }
    }
}

impl Project {
    pub(crate) fn tone(&self) -> Tone {
        match self.outcome {
            _ if self.is_wrong && self.actor == Actor::Nobody => Tone::Warning,
            _ if self.is_wrong => Tone::Error,
            GpuWork::GotWork => Tone::Good,
            GpuWork::NoWork => Tone::Note,
            GpuWork::Unknown => Tone::Unknown,
        }
    }
}

impl PlanClass {
    pub(crate) fn tone(&self) -> Tone {
        match self.state() {
            ClassAnswer::Accepted if self.books_gpu_as_cpu => Tone::Warning,
            ClassAnswer::Accepted => Tone::Good,
            ClassAnswer::Rejected if self.for_other_hosts => Tone::Note,
            ClassAnswer::Rejected => Tone::Error,
            ClassAnswer::Unknown => Tone::Unknown,
        }
    }
}

impl Grouping {
    pub(crate) fn tone(&self) -> Tone {
        match &self.seen_as {
            _ if self.bookable => Tone::Good,
            Some(_) => Tone::Warning,
            None => Tone::Error,
        }
    }
}

impl Severity {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Actor {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Nobody => "nobody",
            Self::Volunteer => "volunteer",
            Self::Admin => "project admin",
            Self::Developer => "app developer",
        }
    }

    /// What stands before a piece of advice.
    pub(crate) fn address(self) -> String {
        if self == Self::Nobody { String::new() } else { format!("{}: ", capitalised(self.word())) }
    }
}

impl Stage {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Detected => "Detected",
            Self::Grouped => "Grouped",
            Self::PlanClass => "Plan class",
            Self::Dispatched => "Sent",
            Self::App => "Run by the app",
        }
    }
}

impl StepStatus {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Stopped => "stops here",
            Self::Unknown => "unknown",
            Self::Unchecked => "not checked",
            Self::NotReached => "not reached",
        }
    }
}

impl VersionStatus {
    pub fn word(self) -> &'static str {
        match self {
            Self::FrontRunner => "chosen",
            Self::Outranked => "outranked",
            Self::Hidden => "hidden",
            Self::Rejected => "rejected",
            Self::Unknown => "unknown",
        }
    }
}

impl Service {
    pub fn word(self) -> &'static str {
        match self {
            Self::GpuJob => "GPU tasks",
            Self::BookedAsCpu => "GPU program as CPU tasks",
            Self::CpuJob => "CPU tasks",
            Self::Nothing => "nothing",
            Self::Unknown => "unknown",
        }
    }
}
