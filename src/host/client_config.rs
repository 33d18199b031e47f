//! What the client takes from its two configuration files, and what it does not.

use serde::{Deserialize, Serialize};

use super::{Group, Host, HostEvent};
use crate::source::Sorting;

/// The options of `cc_config.xml` that decide which devices are used. They need a restart.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClientOptions {
    pub uses_all_gpus: bool,
    pub has_no_gpus: bool,
    pub has_no_opencl: bool,
    /// In order.
    pub ignored: Vec<(Group, i64)>,
    /// The vendors whose devices a `<coproc>` replaces.
    pub declared: Vec<Group>,
    pub cpus: Option<i64>,
}

impl ClientOptions {
    /// Every option that a log or a file shows.
    pub fn shown_by(host: &Host) -> Self {
        let ignored = host.events.iter().filter_map(|event| match event.what {
            HostEvent::Ignored { group, number } => Some((group, number)),
            _ => None,
        });
        let mut ignored: Vec<_> = ignored.collect();
        ignored.order_by(Ord::cmp);
        Self {
            uses_all_gpus: host.saw(&HostEvent::UseAllGpus),
            has_no_gpus: host.saw(&HostEvent::GpusSwitchedOff),
            has_no_opencl: host.saw(&HostEvent::OpenClSwitchedOff),
            ignored,
            ..Self::default()
        }
    }

    /// `None` unless `cc_config.xml` is among the documents.
    pub fn in_file(host: &Host) -> Option<&Self> {
        host.events.iter().find_map(|event| match &event.what {
            HostEvent::Configured(options) => Some(options),
            _ => None,
        })
    }

    pub fn leaves_out(&self, group: Group, number: i64) -> bool {
        self.has_no_gpus || self.ignored.contains(&(group, number))
    }
}

/// Each tag is a name of letters, digits and `_`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum ConfigFault {
    Rejected {
        file: ConfigFile,
        why: Rejection,
    },
    /// As a log tells it.
    Malformed {
        file: ConfigFile,
    },
    /// A `cc_config.xml` is among the documents, and the client did not find it.
    NotFound,
    /// The end tag is missing, or comes where a value is expected. What follows may be lost.
    Unclosed {
        file: ConfigFile,
        tag: String,
        loses_rest: bool,
    },
    LooseText {
        file: ConfigFile,
    },
    SecondRoot {
        file: ConfigFile,
    },
    UnknownTag {
        file: ConfigFile,
        tag: String,
    },
    Unreadable {
        file: ConfigFile,
        tag: String,
    },
    /// An option of `cc_config.xml` that stands outside `<options>`.
    Misplaced {
        tag: String,
    },
    /// A tag of `app_config.xml` that stands in another block than its own.
    MisplacedInApp {
        tag: String,
    },
    /// A later element gives another value.
    Overruled {
        file: ConfigFile,
        tag: String,
    },
    /// A second `<options>` has emptied the list that this belongs to.
    Emptied {
        tag: String,
    },
    NoSuchDevice {
        group: Group,
        number: i64,
    },
    DeclaresGpu(Group),
    ExclusionUnreadable,
    /// A child is lost, so it covers more than was meant.
    ExclusionWidened {
        tag: String,
    },
    ExclusionUrlUnknown,
    ExclusionTypeUnknown,
    ExclusionAppUnknown,
    /// `<gpu_versions>` lacks one of its two numbers, or has 0 for it.
    UsageIncomplete {
        tag: String,
    },
    AppUnknown,
    ClassUnknown,
}

impl ConfigFault {
    pub fn file(&self) -> ConfigFile {
        use ConfigFault::*;
        match *self {
            Rejected { file, .. }
            | Malformed { file }
            | Unclosed { file, .. }
            | LooseText { file }
            | SecondRoot { file }
            | UnknownTag { file, .. }
            | Unreadable { file, .. }
            | Overruled { file, .. } => file,
            MisplacedInApp { .. } | UsageIncomplete { .. } | AppUnknown | ClassUnknown => {
                ConfigFile::Apps
            }
            _ => ConfigFile::Client,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Rejection {
    Empty,
    ByteOrderMark,
    Utf16,
    RichText,
    NoRoot,
    Unclosed,
    LooseText,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum ConfigFile {
    #[strum(serialize = "cc_config.xml")]
    Client,
    #[strum(serialize = "app_config.xml")]
    Apps,
}

impl ConfigFile {
    pub const ALL: [Self; 2] = [Self::Client, Self::Apps];

    pub fn root(self) -> &'static str {
        match self {
            Self::Client => "cc_config",
            Self::Apps => "app_config",
        }
    }
}

/// How BOINC was installed, going by its data directory. The path itself can be personal.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Packaging {
    /// `/var/lib/boinc-client`
    Debian,
    /// `/var/lib/boinc`
    LinuxService,
    Flatpak,
    /// `/config`
    Container,
    /// `C:\ProgramData\BOINC`
    Windows,
}

impl Packaging {
    pub fn of_directory(path: &str) -> Option<Self> {
        Some(match path.trim().trim_end_matches(['/', '\\']) {
            "/var/lib/boinc-client" => Self::Debian,
            "/var/lib/boinc" => Self::LinuxService,
            "/config" => Self::Container,
            path if path.eq_ignore_ascii_case(r"C:\ProgramData\BOINC") => Self::Windows,
            path if path.contains("/.var/app/edu.berkeley.BOINC") => Self::Flatpak,
            _ => return None,
        })
    }
}
