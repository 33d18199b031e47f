//! Every tag of `plan_class_spec.xml`: its name, how its value is read, and who knows it.

use crate::plan::Server;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Keeps its text even when the end tag is wrong.
    Name,
    Word,
    Regex,
    Integer,
    Real,
    Flag,
}

macro_rules! tags {
    ($($tag:ident $name:literal $kind:ident $($servers:pat)?,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Tag { $($tag,)* }

        const TAGS: &[(Tag, &str, Kind)] = &[$((Tag::$tag, $name, Kind::$kind),)*];

        impl Tag {
            /// A server skips a tag that it does not know, and the restriction with it.
            pub fn is_known_to(self, server: Server) -> bool {
                use Server::*;
                match self { $(Self::$tag => tags!(@on server $($servers)?),)* }
            }
        }
    };
    (@on $server:ident) => { true };
    (@on $server:ident $servers:pat) => { matches!($server, $servers) };
}

tags! {
    Name "name" Name,
    InfeasibleRandom "infeasible_random" Real,
    UserId "user_id" Integer,
    MinWuId "min_wu_id" Integer,
    MaxWuId "max_wu_id" Integer,
    MinBatch "min_batch" Integer,
    MaxBatch "max_batch" Integer,
    CpuFeature "cpu_feature" Word,
    MinNcpus "min_ncpus" Real,
    HostSummaryRegex "host_summary_regex" Regex V1_4,
    OsRegex "os_regex" Regex,
    MinOsVersion "min_os_version" Real,
    MaxOsVersion "max_os_version" Real,
    MinAndroidVersion "min_android_version" Integer,
    MaxAndroidVersion "max_android_version" Integer,
    MinLibcVersion "min_libc_version" Integer V1_6 | Master,
    CpuVendorRegex "cpu_vendor_regex" Regex,
    CpuModelRegex "cpu_model_regex" Regex,
    MinClient "min_core_client_version" Integer,
    MaxClient "max_core_client_version" Integer,
    VirtualBox "virtualbox" Flag,
    MinVboxVersion "min_vbox_version" Integer,
    MaxVboxVersion "max_vbox_version" Integer,
    ExcludeVboxVersion "exclude_vbox_version" Integer,
    VmAccelRequired "vm_accel_required" Flag,
    Is64Bit "is64bit" Flag,
    Wsl "wsl" Flag V1_6 | Master,
    Docker "docker" Flag V1_6 | Master,
    MinDistroVersion "min_boinc_wsl_distro_version" Integer Master,
    PrefsName "project_prefs_tag" Name,
    PrefsRegex "project_prefs_regex" Regex,
    PrefsDefaultTrue "project_prefs_default_true" Flag,
    GpuType "gpu_type" Name,
    GpuTypeRegex "gpu_type_regex" Regex Master,
    Cuda "cuda" Flag,
    Cal "cal" Flag,
    OpenCl "opencl" Flag,
    NeedAtiLibs "need_ati_libs" Flag,
    NeedAmdLibs "need_amd_libs" Flag,
    WithoutOpenCl "without_opencl" Flag,
    MinCalTarget "min_cal_target" Integer,
    MaxCalTarget "max_cal_target" Integer,
    MinCompcap "min_nvidia_compcap" Integer,
    MaxCompcap "max_nvidia_compcap" Integer,
    MinCudaVersion "min_cuda_version" Integer,
    MaxCudaVersion "max_cuda_version" Integer,
    MinMetal "min_metal_support" Integer V1_6 | Master,
    MinOpenClVersion "min_opencl_version" Integer,
    MaxOpenClVersion "max_opencl_version" Integer,
    MinOpenClRevision "min_opencl_driver_revision" Integer,
    MaxOpenClRevision "max_opencl_driver_revision" Integer,
    DoublePrecision "double_precision_fp" Flag,
    MinGpuRam "min_gpu_ram_mb" Real,
    GpuRamUsed "gpu_ram_used_mb" Real,
    MinDriver "min_driver_version" Integer,
    MaxDriver "max_driver_version" Integer,
    MinGpuFlops "min_gpu_peak_flops" Real,
    MaxGpuFlops "max_gpu_peak_flops" Real,
    GpuUtilization "gpu_utilization_tag" Name,
    Ngpus "ngpus" Real,
    CpuFrac "cpu_frac" Real,
    GpuFlopsScale "gpu_peak_flops_scale" Real,
    ProjectedFlopsScale "projected_flops_scale" Real,
    AvgNcpus "avg_ncpus" Real,
    MaxThreads "max_threads" Integer,
    NthreadsCmdline "nthreads_cmdline" Flag,
    MemBase "mem_usage_base_mb" Real,
    MemPerCpu "mem_usage_per_cpu_mb" Real,
}

impl Tag {
    pub fn all() -> impl Iterator<Item = Self> {
        TAGS.iter().map(|&(tag, ..)| tag)
    }

    pub fn named(name: &str) -> Option<Self> {
        TAGS.iter().find(|(_, known, _)| *known == name).map(|&(tag, ..)| tag)
    }

    pub fn name(self) -> &'static str {
        TAGS[self as usize].1
    }

    pub fn kind(self) -> Kind {
        TAGS[self as usize].2
    }

    pub fn is_repeatable(self) -> bool {
        matches!(self, Self::CpuFeature | Self::ExcludeVboxVersion)
    }

    pub fn default_number(self) -> f64 {
        match self {
            Self::CpuFrac => 0.1,
            Self::MaxThreads | Self::Ngpus | Self::ProjectedFlopsScale | Self::GpuFlopsScale => 1.0,
            _ => 0.0,
        }
    }
}
