//! Everything about a host but its GPUs.

use super::fact::facts;
use super::{Fact, OpenCl, Rough, Version};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Os {
    Macos,
    Linux,
    Windows,
    Android,
}

impl Os {
    pub const ALL: [Self; 4] = [Self::Macos, Self::Linux, Self::Windows, Self::Android];

    pub fn key(self) -> &'static str {
        self.into()
    }

    /// As a request gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Macos => "Darwin",
            Self::Linux => "Linux",
            Self::Windows => "Microsoft Windows",
            Self::Android => "Android",
        }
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

impl Machine {
    /// Without the family and stepping in brackets, which not every document gives.
    pub fn cpu_name(&self) -> Fact<String> {
        self.cpu_model.map(|model| {
            let name = model.split('[').next().unwrap_or_default();
            name.split_whitespace().collect::<Vec<_>>().join(" ")
        })
    }
}
