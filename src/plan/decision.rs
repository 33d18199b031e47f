//! One class's answer to one host.

use super::check::Test;
use super::{Answer, Check, Device, Resource, Rules, Selector, ServerView, Usage};
use crate::host::{Coproc, Group};

/// With the index of the check that decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Verdict {
    Accepted,
    Rejected(usize),
    Unknown(usize),
}

impl Verdict {
    pub fn accepts(self) -> Option<bool> {
        match self {
            Self::Accepted => Some(true),
            Self::Rejected(_) => Some(false),
            Self::Unknown(_) => None,
        }
    }

    pub fn check(self) -> Option<usize> {
        match self {
            Self::Accepted => None,
            Self::Rejected(index) | Self::Unknown(index) => Some(index),
        }
    }

    /// After an unknown, a later certain failure still means rejected.
    fn of(outcomes: impl Iterator<Item = Option<bool>>) -> Self {
        let mut verdict = Self::Accepted;
        for (index, passes) in outcomes.enumerate() {
            match passes {
                Some(false) => return Self::Rejected(index),
                None if verdict == Self::Accepted => verdict = Self::Unknown(index),
                _ => {}
            }
        }
        verdict
    }
}

#[derive(Clone, Copy)]
pub struct Decision<'a> {
    pub rules: &'a Rules,
    pub device: Device<'a>,
    pub verdict: Verdict,
}

impl Rules {
    /// Stops at the first failure, as the scheduler does.
    pub fn decide<'a>(&'a self, view: &ServerView<'a>) -> Decision<'a> {
        let device = view.find(&self.selector);
        let verdict =
            Verdict::of(self.checks.iter().map(|check| view.answer(&check.test, device).passes));
        Decision { rules: self, device, verdict }
    }

    /// Whether the server has no class of this name.
    pub fn is_undefined(&self) -> bool {
        self.checks.iter().any(|check| check.id == "unknown_class")
    }

    /// Whether the class looks for a GPU, and then reserves none.
    pub fn books_gpu_as_cpu(&self) -> bool {
        !matches!(self.selector, Selector::None) && self.booking.resource() == Resource::Cpu
    }

    /// Whether its name or selector names this GPU's vendor or model.
    pub fn is_meant_for(&self, gpu: &Coproc) -> bool {
        let group = if gpu.is_apple() { Group::AppleGpu } else { gpu.group };
        let names = |text: &str| names_gpu(text, group, gpu);
        match &self.selector {
            Selector::Group(selected) => *selected == group,
            Selector::Type(name) => *name == gpu.type_name || names(name),
            Selector::Regex(pattern) => {
                pattern.is_match(&gpu.type_name) == Some(true) || names(&pattern.source)
            }
            // A working CPU class may well be named for its maker.
            Selector::None => {
                names(&self.name)
                    && self.checks.iter().any(|check| matches!(check.test, Test::Never))
            }
        }
    }
}

/// By its vendor, or outside the named groups by a word of its model.
fn names_gpu(text: &str, group: Group, gpu: &Coproc) -> bool {
    let text = text.to_ascii_lowercase();
    match group {
        Group::Nvidia => text.contains("nvidia") || text.contains("cuda"),
        Group::Amd => {
            words(&text).any(|word| word == "ati" || word == "amd" && !text.contains("amd64"))
        }
        Group::IntelGpu => text.contains("intel") && !text.contains("cpu"),
        Group::AppleGpu => text.contains("apple") || text.contains("metal"),
        Group::Other => words(&gpu.type_name)
            .any(|word| word.len() > 3 && text.contains(&word.to_ascii_lowercase())),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphabetic())
}

impl<'a> Decision<'a> {
    /// Every check's answer, also of those behind the one at which the scheduler stops.
    pub fn trace(&self, view: &ServerView<'a>) -> Vec<Answer<'a>> {
        self.rules.checks.iter().map(|check| view.answer(&check.test, self.device)).collect()
    }

    pub fn deciding_check(&self) -> Option<&'a Check> {
        self.rules.checks.get(self.verdict.check()?)
    }

    pub fn usage(&self, view: &ServerView) -> Usage {
        self.rules.booking.usage(view, self.device)
    }

    pub fn found(&self, gpu: &Coproc) -> bool {
        matches!(self.device, Device::Found(found) if std::ptr::eq(found, gpu))
    }
}
