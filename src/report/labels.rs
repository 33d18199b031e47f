//! What the report's values are called, in every view.

use super::{Actor, Report, Severity, Stage, Verdict};
use super::{Service, StepStatus, VersionStatus};
use crate::words::capitalised;

impl Report {
    /// What must be read before anything else, if the host is a supposed one.
    pub(crate) fn supposition(&self) -> Option<String> {
        let supposed = self.what_ifs.join(", ");
        (!supposed.is_empty())
            .then(|| format!("What if {supposed}: this is not the host as its documents show it."))
    }
}

impl Verdict {
    pub(crate) fn who_acts(&self) -> Option<String> {
        (self.actor != Actor::Nobody).then(|| format!("Who acts: the {}.", self.actor.word()))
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
            Self::Unknown => "one whom a newer schedlens names",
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
            Self::Unknown => "A stage of a newer schedlens",
        }
    }
}

impl StepStatus {
    pub(crate) fn word(self) -> &'static str {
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
    pub(crate) fn word(self) -> &'static str {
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
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::GpuJob => "GPU tasks",
            Self::BookedAsCpu => "GPU program as CPU tasks",
            Self::CpuJob => "CPU tasks",
            Self::Nothing => "nothing",
            Self::Unknown => "unknown",
        }
    }
}
