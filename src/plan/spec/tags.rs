//! Every tag of `plan_class_spec.xml`, with one row that says what it means.

use super::row::Kind::{self, Flag, Integer, Name, Real, Regex, Word};
use super::row::Prerequisite::{self, Gpu, NoGpu, NvidiaOrAmd, WholePreference, With, Without};
use super::row::Unit::{self, *};
use super::row::{Row, row};
use crate::host::Group;
use crate::plan::Server::{self, Master, V1_4, V1_6};
use crate::plan::check::Bound;

macro_rules! tags {
    ($($tag:ident => $row:expr,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Tag { $($tag,)* }

        impl Tag {
            const ALL: &[Self] = &[$(Self::$tag,)*];

            fn row(self) -> &'static Row {
                match self { $(Self::$tag => &const { $row },)* }
            }
        }
    };
}

const AMD: Prerequisite = Prerequisite::Vendor(Group::Amd);
const NVIDIA: Prerequisite = Prerequisite::Vendor(Group::Nvidia);
const CUDA: Prerequisite = Prerequisite::Flag(Tag::Cuda);
const DOCKER: Prerequisite = Prerequisite::Flag(Tag::Docker);
const OPENCL: Prerequisite = Prerequisite::Flag(Tag::OpenCl);
const VBOX: Prerequisite = Prerequisite::Flag(Tag::VirtualBox);
const NO_FIXED_CPUS: Prerequisite = Without(Tag::AvgNcpus);

tags! {
    Name => row("name", Name),
    InfeasibleRandom => row("infeasible_random", Real),
    UserId => row("user_id", Integer).bound(Bound::Equal),
    MinWuId => row("min_wu_id", Integer).long().min(Plain),
    MaxWuId => row("max_wu_id", Integer).long().max(Plain),
    MinBatch => row("min_batch", Integer).long().min(Plain),
    MaxBatch => row("max_batch", Integer).long().max(Plain),
    CpuFeature => row("cpu_feature", Word).repeatable(),
    MinNcpus => row("min_ncpus", Real).min(Plain),
    HostSummaryRegex => row("host_summary_regex", Regex).until(V1_4),
    OsRegex => row("os_regex", Regex),
    MinOsVersion => row("min_os_version", Real).min(OsVersion),
    MaxOsVersion => row("max_os_version", Real).max(OsVersion),
    MinAndroidVersion => row("min_android_version", Integer).min(ThreePartVersion),
    MaxAndroidVersion => row("max_android_version", Integer).max(ThreePartVersion),
    MinLibcVersion => row("min_libc_version", Integer).min(LibcVersion).since(V1_6),
    CpuVendorRegex => row("cpu_vendor_regex", Regex),
    CpuModelRegex => row("cpu_model_regex", Regex),
    MinClient => row("min_core_client_version", Integer).min(ClientVersion),
    MaxClient => row("max_core_client_version", Integer).max(ClientVersion),
    VirtualBox => row("virtualbox", Flag),
    MinVboxVersion => row("min_vbox_version", Integer).min(ThreePartVersion).needs(&[VBOX]),
    MaxVboxVersion => row("max_vbox_version", Integer).max(ThreePartVersion).needs(&[VBOX]),
    ExcludeVboxVersion => row("exclude_vbox_version", Integer)
        .bound(Bound::Not).unit(ThreePartVersion).needs(&[VBOX]).repeatable(),
    VmAccelRequired => row("vm_accel_required", Flag).needs(&[VBOX]),
    Is64Bit => row("is64bit", Flag).needs(&[VBOX]),
    Wsl => row("wsl", Flag).since(V1_6),
    Docker => row("docker", Flag).since(V1_6),
    MinDistroVersion => row("min_boinc_wsl_distro_version", Integer)
        .min(Plain).needs(&[DOCKER]).since(Master),
    PrefsName => row("project_prefs_tag", Name).needs(&[WholePreference]),
    PrefsRegex => row("project_prefs_regex", Regex).needs(&[WholePreference]),
    PrefsDefaultTrue => row("project_prefs_default_true", Flag),
    GpuType => row("gpu_type", Name),
    GpuTypeRegex => row("gpu_type_regex", Regex).since(Master),
    Cuda => row("cuda", Flag),
    Cal => row("cal", Flag).needs(&[Prerequisite::Unattainable]),
    OpenCl => row("opencl", Flag),
    NeedAtiLibs => row("need_ati_libs", Flag).needs(&[AMD]),
    NeedAmdLibs => row("need_amd_libs", Flag).needs(&[AMD, Without(Tag::NeedAtiLibs)]),
    WithoutOpenCl => row("without_opencl", Flag).needs(&[AMD]),
    MinCalTarget => row("min_cal_target", Integer).min(Plain).needs(&[AMD]),
    MaxCalTarget => row("max_cal_target", Integer).max(Plain).needs(&[AMD]),
    MinCompcap => row("min_nvidia_compcap", Integer).min(Capability).needs(&[NVIDIA]),
    MaxCompcap => row("max_nvidia_compcap", Integer).max(Capability).needs(&[NVIDIA]),
    MinCudaVersion => row("min_cuda_version", Integer).min(CudaVersion).needs(&[NVIDIA, CUDA]),
    MaxCudaVersion => row("max_cuda_version", Integer).max(CudaVersion).needs(&[NVIDIA, CUDA]),
    MinMetal => row("min_metal_support", Integer)
        .min(Plain).needs(&[Prerequisite::Vendor(Group::AppleGpu)]).since(V1_6),
    MinOpenClVersion => row("min_opencl_version", Integer).min(OpenClVersion).needs(&[OPENCL]),
    MaxOpenClVersion => row("max_opencl_version", Integer).max(OpenClVersion).needs(&[OPENCL]),
    MinOpenClRevision => row("min_opencl_driver_revision", Integer).min(Plain).needs(&[OPENCL]),
    MaxOpenClRevision => row("max_opencl_driver_revision", Integer).max(Plain).needs(&[OPENCL]),
    DoublePrecision => row("double_precision_fp", Flag).needs(&[OPENCL]),
    MinGpuRam => row("min_gpu_ram_mb", Real).min(Megabytes).needs(&[Gpu]),
    GpuRamUsed => row("gpu_ram_used_mb", Real).unit(Megabytes).needs(&[Gpu]),
    MinDriver => row("min_driver_version", Integer).min(DriverVersion).needs(&[NvidiaOrAmd]),
    MaxDriver => row("max_driver_version", Integer).max(DriverVersion).needs(&[NvidiaOrAmd]),
    MinGpuFlops => row("min_gpu_peak_flops", Real).min(Flops).needs(&[Gpu]),
    MaxGpuFlops => row("max_gpu_peak_flops", Real).max(Flops).needs(&[Gpu]),
    GpuUtilization => row("gpu_utilization_tag", Name),
    Ngpus => row("ngpus", Real).or(1.0).needs(&[Gpu]),
    CpuFrac => row("cpu_frac", Real).unit(Fraction).or(0.1),
    GpuFlopsScale => row("gpu_peak_flops_scale", Real).or(1.0).needs(&[Gpu]),
    ProjectedFlopsScale => row("projected_flops_scale", Real).or(1.0),
    AvgNcpus => row("avg_ncpus", Real),
    MaxThreads => row("max_threads", Integer).max(Plain).or(1.0).needs(&[NoGpu, NO_FIXED_CPUS]),
    NthreadsCmdline => row("nthreads_cmdline", Flag).needs(&[NoGpu]),
    MemBase => row("mem_usage_base_mb", Real)
        .unit(Megabytes).needs(&[NoGpu, NO_FIXED_CPUS, With(Tag::MemPerCpu)]),
    MemPerCpu => row("mem_usage_per_cpu_mb", Real).unit(Megabytes).needs(&[NoGpu, NO_FIXED_CPUS]),
}

impl Tag {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|tag| tag.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn kind(self) -> Kind {
        self.row().kind
    }

    pub fn bound(self) -> Option<Bound> {
        self.row().bound
    }

    pub fn unit(self) -> Unit {
        self.row().unit
    }

    pub fn prerequisites(self) -> &'static [Prerequisite] {
        self.row().prerequisites
    }

    /// A server skips a tag that it does not know, and the restriction with it.
    pub fn is_known_to(self, server: Server) -> bool {
        (self.row().first_server..=self.row().last_server).contains(&server)
    }

    pub fn is_repeatable(self) -> bool {
        self.row().is_repeatable
    }

    pub fn has_64_bits(self) -> bool {
        self.row().has_64_bits
    }

    pub fn default_number(self) -> f64 {
        self.row().default
    }

    /// The upper limit that goes with this lower one.
    pub fn upper_limit(self) -> Option<Self> {
        let quantity = self.name().strip_prefix("min_")?;
        Self::all().find(|tag| tag.name().strip_prefix("max_") == Some(quantity))
    }
}

#[test]
fn each_row_agrees_with_its_name() {
    for tag in Tag::all() {
        let name = tag.name();
        assert_eq!(Tag::named(name), Some(tag));
        assert_eq!(name.starts_with("min_"), tag.bound() == Some(Bound::Min), "{name}");
        assert_eq!(name.starts_with("max_"), tag.bound() == Some(Bound::Max), "{name}");
        assert_eq!(name.ends_with("_mb"), tag.unit() == Megabytes, "{name}");
    }
}
