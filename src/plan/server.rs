//! The server versions, and the table of how they differ.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::host::{Coproc, Group, Version};

/// A version of BOINC's scheduler.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
#[non_exhaustive]
pub enum Server {
    /// The 1.4 series, measured on 1.4.7.
    V1_4,
    /// The 1.6 series, measured on 1.6.2.
    #[default]
    V1_6,
    /// The development branch, measured at c5c6cb79.
    Master,
}

/// Which spec tags a server knows is in the table of tags.
pub(crate) struct Traits {
    name: &'static str,
    pub knows_apple_gpu: bool,
    pub renames_apple_types: bool,
    pub has_builtin_wsl: bool,
    pub checks_wsl_gpu: bool,
    pub checks_vbox_unusable: bool,
    pub feature_bytes: usize,
    pub has_older_nvidia_table: bool,
    pub books_miner_asic: bool,
    pub knows_buda: bool,
    pub reads_buda_quorum: bool,
    pub crashes_on_buda_class: bool,
}

const TRAITS_1_4: Traits = Traits {
    name: "1.4",
    knows_apple_gpu: false,
    renames_apple_types: true,
    has_builtin_wsl: false,
    checks_wsl_gpu: false,
    checks_vbox_unusable: false,
    feature_bytes: 1023,
    has_older_nvidia_table: true,
    books_miner_asic: true,
    knows_buda: false,
    reads_buda_quorum: false,
    crashes_on_buda_class: false,
};

const TRAITS_1_6: Traits = Traits {
    name: "1.6",
    knows_apple_gpu: true,
    renames_apple_types: false,
    has_builtin_wsl: true,
    checks_wsl_gpu: false,
    checks_vbox_unusable: false,
    feature_bytes: 8191,
    has_older_nvidia_table: false,
    books_miner_asic: false,
    knows_buda: true,
    reads_buda_quorum: true,
    crashes_on_buda_class: true,
};

const TRAITS_MASTER: Traits = Traits {
    name: "master",
    knows_apple_gpu: true,
    renames_apple_types: false,
    has_builtin_wsl: true,
    checks_wsl_gpu: true,
    checks_vbox_unusable: true,
    feature_bytes: 8191,
    has_older_nvidia_table: false,
    books_miner_asic: false,
    knows_buda: true,
    reads_buda_quorum: false,
    crashes_on_buda_class: false,
};

impl Server {
    pub(crate) const ALL: [Self; 3] = [Self::V1_4, Self::V1_6, Self::Master];

    pub(crate) fn traits(self) -> &'static Traits {
        match self {
            Self::V1_4 => &TRAITS_1_4,
            Self::V1_6 => &TRAITS_1_6,
            Self::Master => &TRAITS_MASTER,
        }
    }

    /// The type under which this server lists a coprocessor, unless it drops the element.
    pub(crate) fn type_seen(self, coproc: &Coproc) -> Option<&str> {
        let traits = self.traits();
        match coproc.group {
            Group::AppleGpu if !traits.knows_apple_gpu => None,
            Group::Other if traits.renames_apple_types && coproc.type_name.contains("Apple") => {
                Some("Apple")
            }
            _ => Some(&coproc.type_name),
        }
    }

    /// The resource that the server guesses from a class name alone, and the word that decides.
    pub(crate) fn guess(self, class_name: &str) -> (Resource, &'static str) {
        let words = [
            ("cuda", Resource::Nvidia),
            ("nvidia", Resource::Nvidia),
            ("ati", Resource::Amd),
            ("amd", Resource::Amd),
            ("intel_gpu", Resource::IntelGpu),
            ("apple_gpu", Resource::AppleGpu),
        ];
        let found = words
            .into_iter()
            .find(|(word, resource)| class_name.contains(word) && self.schedules(*resource));
        found.map_or((Resource::Cpu, ""), |(word, resource)| (resource, word))
    }

    pub(crate) fn schedules(self, resource: Resource) -> bool {
        resource != Resource::AppleGpu || self.traits().knows_apple_gpu
    }
}

impl fmt::Display for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.traits().name)
    }
}

impl FromStr for Server {
    type Err = Error;

    /// Takes `1.4`, `1.6`, `master`, or a full release number such as `1.6.2`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let series =
            Version::parse(text).map(|Version(major, minor, _)| format!("{major}.{minor}"));
        let known = Self::ALL
            .into_iter()
            .find(|server| server.traits().name == series.as_deref().unwrap_or(text));
        known.ok_or_else(|| {
            Error::bad_option(
                "unknown server version: use 1.4, 1.6, master, or a release such as 1.6.2",
            )
        })
    }
}

/// What a task reserves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Resource {
    Nvidia,
    Amd,
    IntelGpu,
    AppleGpu,
    MinerAsic,
    Cpu,
}

impl Resource {
    pub fn key(self) -> &'static str {
        match self {
            Self::Nvidia => "nvidia",
            Self::Amd => "amd",
            Self::IntelGpu => "intel_gpu",
            Self::AppleGpu => "apple_gpu",
            Self::MinerAsic => "miner_asic",
            Self::Cpu => "cpu",
        }
    }

    pub fn label(self) -> &'static str {
        match self.group() {
            Some(group) => group.log_name(),
            None if self == Self::Cpu => "CPU",
            None => "ASIC",
        }
    }

    pub fn group(self) -> Option<Group> {
        match self {
            Self::Nvidia => Some(Group::Nvidia),
            Self::Amd => Some(Group::Amd),
            Self::IntelGpu => Some(Group::IntelGpu),
            Self::AppleGpu => Some(Group::AppleGpu),
            Self::MinerAsic | Self::Cpu => None,
        }
    }

    /// The CPU, for a device that has no resource of its own.
    pub fn of(group: Group) -> Self {
        match group {
            Group::Nvidia => Self::Nvidia,
            Group::Amd => Self::Amd,
            Group::IntelGpu => Self::IntelGpu,
            Group::AppleGpu => Self::AppleGpu,
            Group::Other => Self::Cpu,
        }
    }
}
