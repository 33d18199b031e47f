//! A spec class's checks, in the order of `PLAN_CLASS_SPEC::check`.

use super::check::{
    Bound, Check, Condition as C, Limit, Memory, Property, Quantity as Q, Rules, Selector, Test,
};
use super::spec::{Class, Prerequisite, Tag};
use super::usage::{Booking, CpuBooking, GpuBooking};
use super::{Resource, Server};
use crate::host::{Group, MB, Version};
use crate::source::Span;

/// The first line that applies: the named vendors, then the regex, then the exact type.
pub fn selector(class: &Class, server: Server) -> Selector {
    let regex = class.field(Tag::GpuTypeRegex).and_then(|field| field.pattern.clone());
    match (class.text(Tag::GpuType), regex) {
        ("amd" | "ati", _) => Selector::Group(Group::Amd),
        ("nvidia", _) => Selector::Group(Group::Nvidia),
        (name, _) if name.starts_with("intel") => Selector::Group(Group::IntelGpu),
        ("apple", _) if server.traits().knows_apple_gpu => Selector::Group(Group::AppleGpu),
        (_, Some(pattern)) => Selector::Regex(pattern),
        ("", None) => Selector::None,
        (name, None) => Selector::Type(name.to_owned()),
    }
}

/// Booking tests `gpu_type` on its own, and differently: `apple` finds the GPU and books the CPU.
pub fn resource(class: &Class, server: Server) -> Resource {
    match class.text(Tag::GpuType) {
        "amd" | "ati" => Resource::Amd,
        "nvidia" => Resource::Nvidia,
        name if name.starts_with("intel") => Resource::IntelGpu,
        name if name.starts_with("apple_gpu") && server.traits().knows_apple_gpu => {
            Resource::AppleGpu
        }
        "miner_asic" if server.traits().books_miner_asic => Resource::MinerAsic,
        _ => Resource::Cpu,
    }
}

pub fn memory(class: &Class, selector: &Selector) -> Memory {
    match selector {
        _ if class.has(Tag::OpenCl) => Memory::OpenCl,
        Selector::Group(Group::Amd) => Memory::OpenCl,
        Selector::Group(Group::Nvidia) => Memory::Cuda,
        _ => Memory::Unread,
    }
}

/// The first thing that the class lacks for the server to use this tag.
pub fn missing_prerequisite(class: &Class, selector: &Selector, tag: Tag) -> Option<Prerequisite> {
    let is_met = |prerequisite: Prerequisite| match prerequisite {
        Prerequisite::Flag(other) | Prerequisite::With(other) => class.has(other),
        Prerequisite::Without(other) => !class.has(other),
        Prerequisite::Vendor(vendor) => {
            matches!(selector, Selector::Group(group) if *group == vendor)
        }
        Prerequisite::NvidiaOrAmd => {
            matches!(selector, Selector::Group(Group::Nvidia | Group::Amd))
        }
        Prerequisite::Gpu => !matches!(selector, Selector::None),
        Prerequisite::NoGpu => matches!(selector, Selector::None),
        Prerequisite::WholePreference => {
            !class.text(Tag::PrefsName).is_empty() && class.field(Tag::PrefsRegex).is_some()
        }
        Prerequisite::Unattainable => false,
    };
    tag.prerequisites().iter().copied().find(|&prerequisite| !is_met(prerequisite))
}

pub fn compile(class: &Class, server: Server) -> Rules {
    let selector = selector(class, server);
    let mut list = CheckList { class, selector: &selector, server, checks: Vec::new() };
    list.job_and_machine();
    list.virtual_box();
    list.containers();
    list.preference();
    let booking = match selector {
        Selector::None => {
            let booking = cpu_booking(class);
            list.without_device(&booking);
            Booking::Cpu(booking)
        }
        _ => {
            list.with_device();
            Booking::Gpu(gpu_booking(class, &selector, server))
        }
    };
    let checks = list.checks;
    Rules { name: class.name().to_owned(), selector, checks, booking }
}

/// The checks of one class, as they are gathered.
struct CheckList<'a> {
    class: &'a Class,
    selector: &'a Selector,
    server: Server,
    checks: Vec<Check>,
}

impl CheckList<'_> {
    fn push(&mut self, id: &'static str, test: Test, at: Option<Span>) {
        self.checks.push(Check { id, test, at });
    }

    /// A check that `tag` brings with it, if that is set and has its prerequisites.
    fn with(&mut self, tag: Tag, id: &'static str, test: Test) {
        if let Some(field) = self.class.set(tag)
            && missing_prerequisite(self.class, self.selector, tag).is_none()
        {
            self.push(id, test, Some(field.at));
        }
    }

    fn flag(&mut self, tag: Tag, condition: C) {
        self.with(tag, tag.name(), Test::Holds(condition));
    }

    fn limit(&self, tag: Tag, quantity: Q) -> Limit {
        let value = self.class.number(tag) * tag.unit().scale();
        Limit { quantity, bound: tag.bound().unwrap_or(Bound::Min), value, zero_passes: false }
    }

    fn limits(&mut self, tags: &[Tag], quantity: Q, adjust: fn(Test) -> Test) {
        for &tag in tags {
            self.with(tag, tag.name(), adjust(Test::Limit(self.limit(tag, quantity))));
        }
    }

    fn range(&mut self, tags: &[Tag], quantity: Q) {
        self.limits(tags, quantity, |test| test);
    }

    /// A check that either limit brings with it.
    fn before_range(&mut self, tags: [Tag; 2], id: &'static str, condition: C) {
        if let Some(&tag) = tags.iter().find(|&&tag| self.class.has(tag)) {
            self.with(tag, id, Test::Holds(condition));
        }
    }

    fn regex(&mut self, tag: Tag, property: Property) {
        if let Some(field) = self.class.field(tag)
            && let Some(pattern) = &field.pattern
        {
            self.push(tag.name(), Test::Matches(property, pattern.clone()), Some(field.at));
        }
    }

    fn job_and_machine(&mut self) {
        let class = self.class;
        self.with(
            Tag::InfeasibleRandom,
            "infeasible_random",
            Test::Chance(class.number(Tag::InfeasibleRandom)),
        );
        self.range(&[Tag::UserId], Q::UserId);
        self.range(&[Tag::MinWuId, Tag::MaxWuId], Q::WorkUnitId);
        self.range(&[Tag::MinBatch, Tag::MaxBatch], Q::Batch);
        for feature in class.all(Tag::CpuFeature) {
            self.push(
                "cpu_feature",
                Test::HasFeature(format!(" {} ", feature.text)),
                Some(feature.at),
            );
        }
        self.range(&[Tag::MinNcpus], Q::Cpus);
        self.regex(Tag::HostSummaryRegex, Property::Summary);
        self.regex(Tag::OsRegex, Property::OsVersion);
        let os = [Tag::MinOsVersion, Tag::MaxOsVersion];
        self.before_range(os, "os_version_unknown", C::OsVersionReadable);
        self.range(&os, Q::OsVersion);
        let android = [Tag::MinAndroidVersion, Tag::MaxAndroidVersion];
        self.before_range(android, "not_android", C::IsAndroid);
        if class.number(Tag::MinAndroidVersion) > 0.0 {
            self.with(
                Tag::MinAndroidVersion,
                "android_version_unknown",
                Test::Holds(C::AndroidVersionReadable),
            );
        }
        self.range(&android, Q::AndroidVersion);
        self.range(&[Tag::MinLibcVersion], Q::Libc);
        self.regex(Tag::CpuVendorRegex, Property::CpuVendor);
        self.regex(Tag::CpuModelRegex, Property::CpuModel);
        self.range(&[Tag::MinClient, Tag::MaxClient], Q::Client);
    }

    fn virtual_box(&mut self) {
        let Some(flag) = self.class.set(Tag::VirtualBox) else { return };
        for (id, test) in virtual_box_basics(self.server) {
            self.push(id, test, Some(flag.at));
        }
        self.push("vbox_version_unknown", Test::Holds(C::VirtualBoxReadable), Some(flag.at));
        self.range(&[Tag::MinVboxVersion, Tag::MaxVboxVersion], Q::VirtualBox);
        for excluded in self.class.all(Tag::ExcludeVboxVersion) {
            self.push(
                "exclude_vbox_version",
                Test::limit(Q::VirtualBox, Bound::Not, excluded.number),
                Some(excluded.at),
            );
        }
        self.flag(Tag::VmAccelRequired, C::Accelerated);
        let wide = self.class.set(Tag::Is64Bit);
        self.push(
            "is64bit",
            Test::Holds(C::Is64Bit(wide.is_some())),
            Some(wide.unwrap_or(flag).at),
        );
    }

    fn containers(&mut self) {
        let libc = self.class.number(Tag::MinLibcVersion);
        self.with(Tag::Wsl, "dont_use_wsl", Test::Holds(C::WslAllowed));
        self.with(Tag::Wsl, "wsl_no_distro", Test::Holds(C::HasDistro));
        self.with(Tag::Wsl, "wsl_no_usable_distro", Test::Holds(C::HasUsableDistro(libc)));
        if !self.class.has(Tag::Docker) {
            return;
        }
        self.with(Tag::Docker, "dont_use_docker", Test::Holds(C::DockerAllowed));
        self.with(Tag::Docker, "dont_use_wsl", Test::Holds(C::WslAllowed).when(C::IsWindows));
        self.limits(&[Tag::MinDistroVersion], Q::DistroVersion, |test| test.when(C::IsWindows));
        if !self.class.has(Tag::MinDistroVersion) {
            self.with(
                Tag::Docker,
                "docker_no_wsl_distro",
                Test::Holds(C::HasDockerDistro).when(C::IsWindows),
            );
        }
        self.with(
            Tag::Docker,
            "docker_not_installed",
            Test::Holds(C::DockerInstalled).when(C::IsNotWindows),
        );
        self.with(
            Tag::Docker,
            "docker_mac_client_too_old",
            Test::min_client(Version(8, 2, 6)).when(C::IsDarwin),
        );
    }

    fn preference(&mut self) {
        let class = self.class;
        let tag = class.text(Tag::PrefsName);
        if !tag.is_empty()
            && let Some(field) = class.field(Tag::PrefsRegex)
            && let Some(pattern) = &field.pattern
        {
            let test = Test::Preference {
                tag: tag.to_owned(),
                pattern: pattern.clone(),
                passes_if_absent: class.has(Tag::PrefsDefaultTrue),
            };
            self.push("project_prefs_regex", test, Some(field.at));
        }
    }

    fn with_device(&mut self) {
        let (class, selector) = (self.class, self.selector);
        let (id, tag) = match selector {
            Selector::Regex(_) => ("gpu_type_regex", Tag::GpuTypeRegex),
            _ => ("no_gpu", Tag::GpuType),
        };
        self.push(id, Test::Holds(C::HasDevice), class.field(tag).map(|field| field.at));
        self.vendor_checks();
        if self.server.traits().checks_wsl_gpu {
            self.wsl_gpu();
        }
        self.flag(Tag::OpenCl, C::HasOpenCl);
        for (tags, quantity) in OPENCL_LIMITS {
            self.limits(&tags, quantity, |test| test.when(C::OpenClVersionReadable));
        }
        self.flag(Tag::DoublePrecision, C::DoublePrecision);
        self.range(&[Tag::MinGpuRam], Q::Memory(memory(class, selector)));
        self.driver();
        self.range(&[Tag::MinGpuFlops, Tag::MaxGpuFlops], Q::GpuFlops);
    }

    fn wsl_gpu(&mut self) {
        let name = match self.selector {
            Selector::Group(Group::AppleGpu) => return,
            Selector::Group(Group::Nvidia) => "nvidia",
            Selector::Group(Group::Amd) => "amd",
            Selector::Group(Group::IntelGpu) => "intel",
            _ => "",
        };
        let condition = C::WslGpu {
            name,
            cuda_will_do: self.class.has(Tag::Cuda),
            opencl_will_do: self.class.has(Tag::OpenCl),
        };
        self.with(Tag::Docker, "wsl_gpu", Test::Holds(condition).when(C::IsWindows));
    }

    fn driver(&mut self) {
        let tags = [Tag::MinDriver, Tag::MaxDriver];
        match self.selector {
            Selector::Group(Group::Amd) => {
                self.limits(&tags, Q::CalVersion, |test| test.unless_zero().when(C::HasCal));
            }
            Selector::Group(Group::Nvidia) => self.limits(&tags, Q::CudaDriver, Test::unless_zero),
            _ => {}
        }
    }

    /// The table of tags says which vendor each of these is for.
    fn vendor_checks(&mut self) {
        self.flag(Tag::NeedAtiLibs, C::AtiLibraries);
        self.flag(Tag::NeedAmdLibs, C::AmdLibraries);
        self.flag(Tag::WithoutOpenCl, C::LacksOpenCl);
        self.range(&[Tag::MinCalTarget, Tag::MaxCalTarget], Q::CalTarget);
        if matches!(self.selector, Selector::Group(Group::Amd)) {
            self.push("cal_version_unknown", Test::Holds(C::CalReadable).when(C::HasCal), None);
        }
        self.range(&[Tag::MinCompcap, Tag::MaxCompcap], Q::Capability);
        self.range(&[Tag::MinCudaVersion, Tag::MaxCudaVersion], Q::CudaVersion);
        if let Some(metal) = self.class.metal()
            && metal.level != 0.0
            && missing_prerequisite(self.class, self.selector, Tag::MinMetal).is_none()
        {
            self.push("min_metal_support", Test::min(Q::Metal, metal.level), Some(metal.at));
        }
    }

    fn without_device(&mut self, booking: &CpuBooking) {
        let class = self.class;
        let mut limits = Vec::new();
        for (tags, quantity) in OPENCL_LIMITS {
            for tag in tags.into_iter().filter(|&tag| class.has(tag)) {
                limits.push(self.limit(tag, quantity));
            }
        }
        self.with(
            Tag::OpenCl,
            "no_opencl_cpu",
            Test::OpenClCpu { limits, needs_doubles: class.has(Tag::DoublePrecision) },
        );
        let fewest = if class.has(Tag::MinNcpus) { class.number(Tag::MinNcpus) } else { 1.0 };
        let fits = Test::min(Q::UsableRam, booking.base_memory + fewest * booking.memory_per_cpu);
        let test = if booking.needs_acceleration { fits.when(C::Accelerated) } else { fits };
        self.with(Tag::MemPerCpu, "mem_usage_per_cpu_mb", test);
    }
}

fn gpu_booking(class: &Class, selector: &Selector, server: Server) -> GpuBooking {
    let ram_tag = if class.has(Tag::GpuRamUsed) { Tag::GpuRamUsed } else { Tag::MinGpuRam };
    GpuBooking {
        resource: resource(class, server),
        memory: memory(class, selector),
        gpu_ram: MB * class.number(ram_tag),
        gpus: class.number(Tag::Ngpus),
        utilization_tag: class.text(Tag::GpuUtilization).to_owned(),
        speed_scale: class.number(Tag::GpuFlopsScale),
        cpu_fraction: class.number(Tag::CpuFrac),
        cpus: class.number(Tag::AvgNcpus),
        projection_scale: class.number(Tag::ProjectedFlopsScale),
        is_builtin: false,
    }
}

fn cpu_booking(class: &Class) -> CpuBooking {
    CpuBooking {
        fixed_cpus: class.number(Tag::AvgNcpus),
        max_threads: class.number(Tag::MaxThreads),
        needs_acceleration: class.has(Tag::VirtualBox) && class.number(Tag::MaxThreads) > 1.0,
        base_memory: class.number(Tag::MemBase) * MB,
        memory_per_cpu: class.number(Tag::MemPerCpu) * MB,
        thread_decimals: class.has(Tag::NthreadsCmdline).then_some(0),
        projection_scale: class.number(Tag::ProjectedFlopsScale),
        peak_scale: 1.0,
        is_builtin: false,
    }
}

const OPENCL_LIMITS: [([Tag; 2], Q); 2] = [
    ([Tag::MinOpenClVersion, Tag::MaxOpenClVersion], Q::OpenClVersion),
    ([Tag::MinOpenClRevision, Tag::MaxOpenClRevision], Q::OpenClRevision),
];

/// The checks with which both kinds of VirtualBox class begin.
pub fn virtual_box_basics(server: Server) -> Vec<(&'static str, Test)> {
    let mut checks = vec![
        ("vbox_client_too_old", Test::min_client(Version(7, 0, 0))),
        ("vbox_not_installed", Test::Holds(C::VirtualBoxInstalled)),
    ];
    if server.traits().checks_vbox_unusable {
        checks.push(("vbox_unusable", Test::Holds(C::VirtualBoxUsable)));
    }
    checks
}
