//! The change to a class that keeps a group of hosts off it.

use super::groups::{Label, Range, Scale, Selection};
use crate::plan::spec::Tag;

#[derive(Clone, Copy, PartialEq)]
pub enum Remedy {
    Limit(Tag, i64),
    /// A class has one range, so cutting out the middle takes two.
    TwoClasses {
        most: (Tag, i64),
        least: (Tag, i64),
    },
    /// A class that is published for that system alone can have this tag.
    OwnClass(Tag, i64),
    OtherPlatforms,
    /// No tag tests it, or the version has no class.
    NoTag,
}

impl Remedy {
    pub fn of(cluster: &[Selection], has_class: bool) -> Self {
        match cluster {
            [Selection::Named(Label::System, _)] => Self::OtherPlatforms,
            [Selection::Range(range)] if has_class => of_range(*range).unwrap_or(Self::NoTag),
            _ => Self::NoTag,
        }
    }

    pub fn in_words(self) -> String {
        match self {
            Self::Limit(tag, value) => format!("Set {} to {value}.", tag.name()),
            Self::TwoClasses { most, least } => format!(
                "It takes two classes with a version each: one with {} {}, and one with {} {}.",
                most.0.name(),
                most.1,
                least.0.name(),
                least.1
            ),
            Self::OwnClass(tag, value) => format!(
                "Give that system's version a class of its own with {} {value}, since one limit applies to every system.",
                tag.name()
            ),
            Self::OtherPlatforms => "Deprecate the version on that system's platforms.".to_owned(),
            Self::NoTag => {
                "No tag of its class can select just these hosts, so mend it in the program."
                    .to_owned()
            }
        }
    }
}

/// Each limit is at the nearest host that works. Cards report a little under their size, so that for memory is in the gap.
fn of_range(Range { scale, high, below, above, .. }: Range) -> Option<Remedy> {
    let (least, most) = match scale {
        Scale::Memory if below.is_none() => {
            return Some(Remedy::Limit(Tag::MinGpuRam, in_gap(high, above?)));
        }
        Scale::Memory => return None,
        // A generation stands or falls together.
        Scale::Capability if below.is_none() && high / 100 < above? / 100 => {
            return Some(Remedy::Limit(Tag::MinCompcap, above? / 100 * 100));
        }
        Scale::Driver => (Tag::MinDriver, Tag::MaxDriver),
        Scale::Capability => (Tag::MinCompcap, Tag::MaxCompcap),
        Scale::OsVersion(_) => (Tag::MinOsVersion, Tag::MaxOsVersion),
        Scale::Client => (Tag::MinClient, Tag::MaxClient),
    };
    let (tag, value) = match (below, above) {
        (Some(below), Some(above)) => {
            return Some(Remedy::TwoClasses { most: (most, below), least: (least, above) });
        }
        (Some(below), None) => (most, below),
        (None, above) => (least, above?),
    };
    Some(if matches!(scale, Scale::OsVersion(_)) {
        Remedy::OwnClass(tag, value)
    } else {
        Remedy::Limit(tag, value)
    })
}

fn in_gap(failing: i64, working: i64) -> i64 {
    let middle = (failing + working + 1) / 2;
    Some(middle / 100 * 100).filter(|&round| round > failing).unwrap_or(middle)
}
