//! GPUs, and the coprocessors that a client makes of them.

use serde::{Deserialize, Serialize};

use super::fact::facts;
use super::{Fact, Fill, Rough, opencl_version};
use crate::source::Span;

pub const MB: f64 = 1_048_576.0;
pub const GB: f64 = 1024.0 * MB;

/// The scheduling group that a client puts a GPU in.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize,
)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Group {
    /// Type `NVIDIA`.
    Nvidia,
    /// Type `ATI`.
    Amd,
    /// Type `intel_gpu`.
    IntelGpu,
    /// Type `apple_gpu`: macOS clients from 8.0.0 only.
    AppleGpu,
    /// Any other GPU, whose type is its model name.
    #[default]
    #[serde(other)]
    Other,
}

impl Group {
    /// In the order of logs and requests.
    pub(crate) const NAMED: [Self; 4] = [Self::Nvidia, Self::Amd, Self::IntelGpu, Self::AppleGpu];
    pub(crate) const ALL: [Self; 5] =
        [Self::Nvidia, Self::Amd, Self::IntelGpu, Self::AppleGpu, Self::Other];

    pub(crate) fn type_name(self) -> &'static str {
        match self {
            Self::Nvidia => "NVIDIA",
            Self::Amd => "ATI",
            Self::IntelGpu => "intel_gpu",
            Self::AppleGpu => "apple_gpu",
            Self::Other => "",
        }
    }

    pub(crate) fn log_name(self) -> &'static str {
        match self {
            Self::Nvidia => "NVIDIA GPU",
            Self::Amd => "AMD/ATI GPU",
            Self::IntelGpu => "Intel GPU",
            Self::AppleGpu => "Apple GPU",
            Self::Other => "other GPU",
        }
    }

    pub(crate) fn vendor(self) -> &'static str {
        match self {
            Self::Nvidia => "NVIDIA",
            Self::Amd => "AMD",
            Self::IntelGpu => "Intel",
            Self::AppleGpu => "Apple",
            Self::Other => "other",
        }
    }

    pub(crate) fn of_type(name: &str) -> Self {
        let name = if name == "CUDA" { "NVIDIA" } else { name };
        Self::NAMED.into_iter().find(|group| group.type_name() == name).unwrap_or(Self::Other)
    }

    /// The group that a plan class's name is surely about. The server's own guess is cruder.
    pub(crate) fn of_class_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let has_word = |word| name.split(|c: char| !c.is_ascii_alphabetic()).any(|own| own == word);
        if name.contains("nvidia") || name.contains("cuda") {
            Some(Self::Nvidia)
        } else if has_word("ati") || has_word("amd") && name.contains("opencl") {
            Some(Self::Amd)
        } else if name.contains("intel_gpu") {
            Some(Self::IntelGpu)
        } else if name.contains("apple_gpu") || has_word("metal") {
            Some(Self::AppleGpu)
        } else {
            None
        }
    }

    /// Whether a class's name has a word that is usual for CPU classes, and none for a GPU.
    pub(crate) fn is_cpu_class_name(name: &str) -> bool {
        const WORDS: [&str; 11] =
            ["mt", "cpu", "nci", "sse", "ssse", "avx", "fma", "neon", "vbox", "docker", "wsl"];
        let name = name.to_ascii_lowercase();
        let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
        Self::of_class_name(&name).is_none()
            && !name.contains("gpu")
            && words.any(|word| WORDS.contains(&word))
    }

    pub(crate) fn of_log_name(name: &str) -> Self {
        match name {
            // Older clients and `boinccmd --get_host_info` use shorter names.
            "NVIDIA" => Self::Nvidia,
            "AMD" | "ATI" | "ATI GPU" | "AMD GPU" => Self::Amd,
            "intel_gpu" => Self::IntelGpu,
            _ => Self::NAMED.into_iter().find(|g| g.log_name() == name).unwrap_or(Self::Other),
        }
    }

    /// The file of the vendor's OpenCL driver on Linux, where it has a fixed name.
    pub(crate) fn opencl_library(self) -> Option<&'static str> {
        match self {
            Self::Nvidia => Some("libnvidia-opencl.so.1"),
            Self::Amd => Some("libamdocl64.so"),
            Self::IntelGpu | Self::AppleGpu | Self::Other => None,
        }
    }
}

facts! {
    /// What OpenCL says of a device.
    OpenCl {
        name: String,
        vendor: String,
        vendor_id: i64,
        double_precision: bool,
        extensions: String,
        global_memory: Rough,
        local_memory: i64,
        clock_mhz: i64,
        compute_units: i64,
        nv_major: i64,
        nv_minor: i64,
        amd_simds: i64,
        amd_simd_width: i64,
        amd_instruction_width: i64,
        platform_version: String,
        device_version: String,
        driver_version: String,
    }
}

impl OpenCl {
    pub fn version(&self) -> Fact<f64> {
        self.device_version.map(|text| opencl_version(text))
    }

    /// Whether it is all that a project's database keeps, which is only the start of the version.
    pub fn is_summary(&self) -> bool {
        self.device_version.text().is_some_and(|version| version.ends_with("..."))
    }

    /// Whether the driver offers the queries whose names end in `_NV`.
    pub fn has_nvidia_queries(&self) -> Option<bool> {
        self.extensions.contains("cl_nv_device_attribute_query")
    }

    /// Whether the driver offers the queries whose names end in `_AMD`.
    pub fn has_amd_queries(&self) -> Option<bool> {
        self.extensions.contains("cl_amd_device_attribute_query")
    }
}

facts! {
    /// What NVIDIA's own interface says.
    Cuda {
        present: bool,
        version: i64,
        driver: i64,
        total_memory: Rough,
        major: i64,
        minor: i64,
        clock_khz: i64,
        multiprocessors: i64,
    }
}

facts! {
    /// What AMD's old interface says.
    Cal {
        present: bool,
        version: String,
        target: i64,
        local_ram_mb: Rough,
        engine_mhz: i64,
        simds: i64,
        wavefront: i64,
        ati_libraries: bool,
        amd_libraries: bool,
    }
}

facts! {
    /// What the client takes from `system_profiler`.
    Metal {
        present: bool,
        level: i64,
        cores: i64,
    }
}

/// One entry of a request's `<coprocs>`: the best device of a type, and how many count.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Coproc {
    pub group: Group,
    pub type_name: String,
    pub model: Fact<String>,
    pub count: Fact<i64>,
    pub peak_flops: Fact<Rough>,
    pub available_ram: Fact<Rough>,
    pub wants_seconds: Fact<bool>,
    pub wants_instances: Fact<bool>,
    pub has_opencl: Fact<bool>,
    pub opencl: OpenCl,
    pub cuda: Cuda,
    pub cal: Cal,
    pub metal: Metal,
    pub at: Option<Span>,
}

impl Coproc {
    /// `name` is the type only of a device outside the named groups.
    pub fn new(group: Group, name: &str) -> Self {
        let type_name = if group == Group::Other { name } else { group.type_name() }.to_owned();
        Self { group, type_name, ..Self::default() }
    }

    pub fn name(&self) -> &str {
        let known = [&self.model, &self.opencl.name].into_iter().filter_map(Fact::text);
        let fallback =
            if self.group == Group::Other { &self.type_name } else { self.group.log_name() };
        known.into_iter().find(|name| !name.is_empty()).unwrap_or(fallback)
    }

    /// Whether the client knows it under this type, as an app version or an exclusion names one.
    pub fn is_of_type(&self, name: &str) -> bool {
        self.group == Group::of_type(name) && (self.group != Group::Other || self.type_name == name)
    }

    /// Apple's hardware, whatever the client calls it.
    pub fn is_apple(&self) -> bool {
        let is_vendor =
            || self.opencl.vendor.text().is_some_and(|name| name.eq_ignore_ascii_case("apple"));
        self.group == Group::AppleGpu
            || self.group == Group::Other && (self.type_name.starts_with("Apple") || is_vendor())
    }

    /// The memory that the device's first log line shows.
    pub fn memory(&self) -> Option<f64> {
        let cal = self.cal.local_ram_mb.amount().map(|megabytes| megabytes * MB);
        let cuda = self.cuda.total_memory.amount();
        let figures = [cuda, self.opencl.global_memory.amount(), cal, self.available_ram.amount()];
        figures.into_iter().flatten().find(|&bytes| bytes > 0.0)
    }
}

impl Fill for Coproc {
    fn fill_from(&mut self, other: &Self) {
        self.model.fill_from(&other.model);
        self.count.fill_from(&other.count);
        self.peak_flops.fill_from(&other.peak_flops);
        self.available_ram.fill_from(&other.available_ram);
        self.wants_seconds.fill_from(&other.wants_seconds);
        self.wants_instances.fill_from(&other.wants_instances);
        self.has_opencl.fill_from(&other.has_opencl);
        self.opencl.fill_from(&other.opencl);
        self.cuda.fill_from(&other.cuda);
        self.cal.fill_from(&other.cal);
        self.metal.fill_from(&other.metal);
    }
}

/// Whether the client counts a device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Use {
    #[default]
    Used,
    Unused,
    /// The client's selection has not been applied yet.
    Undecided,
}

/// One physical device.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Gpu {
    /// Within its group.
    pub number: i64,
    pub state: Use,
    pub card: Coproc,
}

impl Gpu {
    pub fn is_used(&self) -> bool {
        self.state == Use::Used
    }

    /// Whether the two are probably one card behind two drivers.
    pub fn is_duplicate_of(&self, other: &Self) -> bool {
        let (a, b) = (&self.card, &other.card);
        let (Some(a_bytes), Some(b_bytes)) = (a.memory(), b.memory()) else { return false };
        let is_same_size = (a_bytes - b_bytes).abs() <= 0.01 * a_bytes;
        let has_other_driver =
            is_known_to_differ(&a.opencl.device_version, &b.opencl.device_version)
                || is_known_to_differ(&a.opencl.driver_version, &b.opencl.driver_version);
        a.group == b.group && model(a) == model(b) && is_same_size && has_other_driver
    }
}

fn is_known_to_differ(a: &Fact<String>, b: &Fact<String>) -> bool {
    matches!((a.text(), b.text()), (Some(a), Some(b)) if a != b)
}

/// Mesa adds its own versions to the name, in parentheses.
fn model(card: &Coproc) -> &str {
    card.name().split(" (").next().unwrap_or_default()
}
