//! How the page heads and colours the report's values.

#[cfg(feature = "web")]
use super::{Actor, GpuAtProject, GpuWork, Grouping, Outcome, ProblemState, Verdict};
use super::{ClassAnswer, PlanClass};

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

#[cfg(feature = "web")]
impl Verdict {
    pub(crate) fn headline(&self) -> &'static str {
        match self.outcome {
            Outcome::Eligible if self.seen && self.actor != Actor::Nobody => {
                "Gets GPU tasks, but needs a change"
            }
            Outcome::Eligible if self.seen && self.cause.is_none() => "Gets GPU tasks",
            Outcome::Eligible if self.seen => "Needs no more tasks",
            Outcome::Eligible if self.checked => "Eligible",
            Outcome::Eligible => "Nothing seen in the way",
            Outcome::BookedAsCpu => "Sent as CPU tasks",
            Outcome::Refused => "No GPU work",
            Outcome::Unknown if self.has_app => "The project has an app for it",
            Outcome::Unknown => "Unknown",
            Outcome::NoHost => "Project files only",
        }
    }

    pub(crate) fn tone(&self) -> Tone {
        let needs_action = self.actor != Actor::Nobody;
        match self.outcome {
            Outcome::Unknown if !needs_action && self.has_app => Tone::Note,
            Outcome::Unknown if !needs_action => Tone::Unknown,
            Outcome::Eligible if !needs_action && !self.seen && !self.checked => Tone::Note,
            Outcome::Eligible | Outcome::NoHost if !needs_action => Tone::Good,
            Outcome::Refused | Outcome::NoHost if needs_action => Tone::Error,
            _ => Tone::Warning,
        }
    }
}

#[cfg(feature = "web")]
impl GpuAtProject {
    pub(crate) fn tone(&self) -> Tone {
        let mut current = self.problems.iter().filter(|own| own.state == ProblemState::Current);
        match self.outcome {
            _ if current.any(|own| own.actor != Actor::Nobody) => Tone::Error,
            GpuWork::GotWork => Tone::Good,
            GpuWork::NoWork => Tone::Note,
            GpuWork::Unknown => Tone::Unknown,
        }
    }
}

impl PlanClass {
    pub(crate) fn tone(&self) -> Tone {
        match self.verdict {
            ClassAnswer::Accepted if self.books_gpu_as_cpu => Tone::Warning,
            ClassAnswer::Accepted => Tone::Good,
            ClassAnswer::Rejected if self.for_other_hosts => Tone::Note,
            ClassAnswer::Rejected => Tone::Error,
            ClassAnswer::Unknown => Tone::Unknown,
        }
    }
}

#[cfg(feature = "web")]
impl Grouping {
    pub(crate) fn tone(&self) -> Tone {
        match &self.seen_as {
            _ if self.bookable => Tone::Good,
            Some(_) => Tone::Warning,
            None => Tone::Error,
        }
    }
}
