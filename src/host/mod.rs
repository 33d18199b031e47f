//! What is known of a host. These types are the allow-list: a field that is not here is never
//! read, so no secret or personal value can reach a report or a link.

mod coproc;
mod event;
mod fact;
mod inventory;
mod project;
mod version;

pub use coproc::{Cal, Coproc, Cuda, Gpu, Group, Metal, OpenCl, Use};
pub use event::{Event, HostEvent, Notice, Reluctance};
use fact::facts;
pub use fact::{Fact, Fill, Origin, Rough, all, any};
pub use inventory::{
    Device, DeviceExtras, DeviceKind, DisplayAdapter, FailedQuery, Inventory, Platform,
};
pub use project::{AppVersion, Preferences, ProjectFiles};
pub use version::{
    Version, dotted, dotted_prefix, leading_integer, opencl_revision, opencl_version,
};

use crate::source::Span;

pub const MB: f64 = 1_048_576.0;
pub const GB: f64 = 1024.0 * MB;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Os {
    Macos,
    Linux,
    Windows,
    Android,
}

impl Os {
    pub const ALL: [Self; 4] = [Self::Macos, Self::Linux, Self::Windows, Self::Android];

    pub fn key(self) -> &'static str {
        ["macos", "linux", "windows", "android"][self as usize]
    }

    /// From an OS name or a platform name.
    pub fn named_in(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let words = [
            ("android", Self::Android),
            ("darwin", Self::Macos),
            ("windows", Self::Windows),
            ("linux", Self::Linux),
        ];
        words.into_iter().find(|(word, _)| text.contains(word)).map(|(_, os)| os)
    }
}

facts! {
    /// Everything but the GPUs.
    Machine {
        client: Version,
        brand: String,
        platform: String,
        alt_platforms: Vec<String>,
        os: Os,
        os_name: String,
        os_version: String,
        cpu_vendor: String,
        cpu_model: String,
        cpu_features: String,
        /// The list of features may have lost its end.
        cpu_features_cut: bool,
        cpus: i64,
        cpu_flops: f64,
        memory: Rough,
        max_cpus_percent: f64,
        ram_busy_percent: f64,
        ram_idle_percent: f64,
        virtualbox: String,
        vm_extensions_disabled: bool,
        docker: String,
        docker_switched_off: bool,
        wsl_switched_off: bool,
        wsl: Vec<Distro>,
        opencl_cpus: Vec<OpenClCpu>,
    }
}

facts! {
    /// What the client asks for, apart from GPU work.
    Work {
        declines_all: bool,
        wants_any_seconds: bool,
        wants_cpu_seconds: bool,
        wants_cpu_instances: bool,
        /// The versions of a host on the anonymous platform.
        own_versions: Vec<OwnVersion>,
    }
}

facts! {
    /// What `init_data.xml` tells a running task.
    Task {
        gpu_type: String,
        opencl_index: i64,
        device_number: i64,
    }
}

/// A WSL distro. Its name is personal, so only whether it is BOINC's own is kept.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Distro {
    pub is_boincs: bool,
    pub version: f64,
    pub is_disallowed: bool,
    pub libc: f64,
    pub has_docker: bool,
    pub gpus: Vec<WslGpu>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct WslGpu {
    pub name: String,
    pub has_cuda: bool,
    pub has_opencl: bool,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct OpenClCpu {
    pub platform_vendor: Fact<String>,
    pub opencl: OpenCl,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct OwnVersion {
    pub app: String,
    pub platform: String,
    pub version_num: i64,
    pub plan_class: String,
    pub gpu_type: Option<String>,
    pub flops: f64,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Host {
    pub machine: Machine,
    pub work: Work,
    /// What the client reports, in request order.
    pub coprocs: Vec<Coproc>,
    /// The groups for which `coprocs` is the whole truth.
    pub listed: Vec<Group>,
    /// Physical devices, where the input shows more than `coprocs` does.
    pub gpus: Vec<Gpu>,
    pub inventory: Option<Inventory>,
    /// The client's list is from a file that may be older than the inventory.
    pub prefers_inventory: bool,
    pub task: Option<Task>,
    pub events: Vec<Event>,
}

impl Host {
    pub fn coproc(&self, group: Group) -> Option<&Coproc> {
        self.coprocs.iter().find(|coproc| coproc.group == group)
    }

    pub fn lists_all(&self) -> bool {
        Group::ALL.iter().all(|group| self.listed.contains(group))
    }

    /// Whether the input rules out any further coprocessor of this group.
    pub fn is_settled(&self, group: Group) -> bool {
        let has_no_apple_group = || {
            self.machine.client.value().is_some_and(|client| client < Version::APPLE_GROUP)
                || self
                    .coprocs
                    .iter()
                    .any(|coproc| coproc.group == Group::Other && coproc.is_apple())
        };
        self.listed.contains(&group) || group == Group::AppleGpu && has_no_apple_group()
    }

    pub fn os(&self) -> Option<Os> {
        let machine = &self.machine;
        let mut names = [&machine.os_name, &machine.platform].into_iter().filter_map(Fact::text);
        machine.os.value().or_else(|| names.find_map(Os::named_in))
    }

    pub fn is_anonymous(&self) -> bool {
        self.machine.platform.text() == Some("anonymous")
    }

    pub fn event(&self, what: &HostEvent) -> Option<&Event> {
        self.events.iter().find(|event| event.what == *what)
    }

    pub fn saw(&self, what: &HostEvent) -> bool {
        self.event(what).is_some()
    }

    /// Repeats collapse into the latest, and the list stays short on any input.
    pub fn record(&mut self, what: HostEvent, at: Option<Span>) {
        const MOST_EVENTS: usize = 200;
        if let Some(known) = self.events.iter_mut().find(|event| event.what == what) {
            known.at = at;
        } else if self.events.len() < MOST_EVENTS {
            self.events.push(Event { what, at });
        }
    }
}
