//! A host's hardware and software, the same in every format.
//! Never change a literal or a type here: users' links hold them.

use serde::{Deserialize, Serialize};

use super::mirror::{Mirror, choice, is_default, record};
use crate::host;

/// Its events differ from one version of the format to the next.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Host<Event> {
    machine: Machine,
    work: Work,
    #[serde(skip_serializing_if = "is_default")]
    room: Room,
    coprocs: Vec<Coproc>,
    listed: Vec<Group>,
    gpus: Vec<Gpu>,
    #[serde(skip_serializing_if = "is_default")]
    inventory: Option<Inventory>,
    prefers_inventory: bool,
    #[serde(skip_serializing_if = "is_default")]
    task: Option<Task>,
    pub events: Vec<Event>,
}

impl<Event> Default for Host<Event> {
    fn default() -> Self {
        Self::freeze(&host::Host::default(), Vec::new())
    }
}

impl<Event> Host<Event> {
    pub fn freeze(host: &host::Host, events: Vec<Event>) -> Self {
        Self {
            machine: Mirror::freeze(&host.machine),
            work: Mirror::freeze(&host.work),
            room: Mirror::freeze(&host.room),
            coprocs: Mirror::freeze(&host.coprocs),
            listed: Mirror::freeze(&host.listed),
            gpus: Mirror::freeze(&host.gpus),
            inventory: Mirror::freeze(&host.inventory),
            prefers_inventory: host.prefers_inventory,
            task: Mirror::freeze(&host.task),
            events,
        }
    }

    /// The host without its events, and those as they were stored.
    pub fn thaw(self) -> (host::Host, Vec<Event>) {
        let host = host::Host {
            history: host::History::default(),
            machine: self.machine.thaw(),
            work: self.work.thaw(),
            room: self.room.thaw(),
            coprocs: self.coprocs.thaw(),
            listed: self.listed.thaw(),
            gpus: self.gpus.thaw(),
            inventory: self.inventory.thaw(),
            prefers_inventory: self.prefers_inventory,
            task: self.task.thaw(),
            events: Vec::new(),
        };
        (host, self.events)
    }
}

record! { Machine = host::Machine {
    "client" client: Option<(u32, u32, u32)>,
    "brand" brand: Option<String>,
    "platform" platform: Option<String>,
    "alt_platforms" alt_platforms: Option<Vec<String>>,
    "os" os: Option<Os>,
    "os_name" os_name: Option<String>,
    "os_version" os_version: Option<String>,
    "cpu_vendor" cpu_vendor: Option<String>,
    "cpu_model" cpu_model: Option<String>,
    "cpu_features" cpu_features: Option<String>,
    "cpu_features_cut" cpu_features_cut: Option<bool>,
    "cpus" cpus: Option<i64>,
    "cpu_flops" cpu_flops: Option<f64>,
    "memory" memory: Option<(f64, f64)>,
    "max_cpus_percent" max_cpus_percent: Option<f64>,
    "ram_busy_percent" ram_busy_percent: Option<f64>,
    "ram_idle_percent" ram_idle_percent: Option<f64>,
    "virtualbox" virtualbox: Option<String>,
    "vm_extensions_disabled" vm_extensions_disabled: Option<bool>,
    "docker" docker: Option<String>,
    "docker_switched_off" docker_switched_off: Option<bool>,
    "wsl_switched_off" wsl_switched_off: Option<bool>,
    "wsl" wsl: Option<Vec<Distro>>,
    "opencl_cpus" opencl_cpus: Option<Vec<OpenClCpu>>,
} }

record! { Room = host::Room {
    "disk_free" disk_free: Option<f64>,
    "disk_total" disk_total: Option<f64>,
    "disk_used_by_boinc" disk_used_by_boinc: Option<f64>,
    "disk_to_leave" disk_to_leave: Option<f64>,
    "disk_most" disk_most: Option<f64>,
    "disk_most_percent" disk_most_percent: Option<f64>,
    "download_speed" download_speed: Option<f64>,
    "cpu_share" cpu_share: Option<f64>,
    "gpu_share" gpu_share: Option<f64>,
    "backlogs" backlogs: Option<Vec<Backlog>>,
    "tasks" tasks: Option<Vec<HeldTasks>>,
    "wishes" wishes: Option<Vec<Wish>>,
} }

record! { Wish = host::Wish {
    "group" group: Option<Group>,
    "seconds" seconds: f64,
    "idle_devices" idle_devices: f64,
} }

record! { Backlog = host::Backlog {
    "group" group: Option<Group>,
    "seconds" seconds: f64,
} }

record! { HeldTasks = host::HeldTasks {
    "version" version: Option<i64>,
    "plan_class" plan_class: String,
    "count" count: i64,
} }

record! { Work = host::Work {
    "declines_all" declines_all: Option<bool>,
    "wants_any_seconds" wants_any_seconds: Option<bool>,
    "wants_cpu_seconds" wants_cpu_seconds: Option<bool>,
    "wants_cpu_instances" wants_cpu_instances: Option<bool>,
    "own_versions" own_versions: Option<Vec<OwnVersion>>,
} }

record! { Task = host::Task {
    "gpu_type" gpu_type: Option<String>,
    "opencl_index" opencl_index: Option<i64>,
    "device_number" device_number: Option<i64>,
} }

record! { Distro = host::Distro {
    "is_boincs" is_boincs: bool,
    "version" version: f64,
    "is_disallowed" is_disallowed: bool,
    "libc" libc: f64,
    "has_docker" has_docker: bool,
    "gpus" gpus: Vec<(String, bool, bool)>,
} }

record! { OpenClCpu = host::OpenClCpu {
    "platform_vendor" platform_vendor: Option<String>,
    "opencl" opencl: OpenCl,
} }

record! { OwnVersion = host::OwnVersion {
    "app" app: String,
    "platform" platform: String,
    "version_num" version_num: i64,
    "plan_class" plan_class: String,
    "gpu_type" gpu_type: Option<String>,
    "flops" flops: f64,
} }

record! { Gpu = host::Gpu {
    "number" number: i64,
    "state" state: Use,
    "card" card: Coproc,
} }

record! { Coproc = host::Coproc {
    "group" group: Group,
    "type_name" type_name: String,
    "model" model: Option<String>,
    "count" count: Option<i64>,
    "peak_flops" peak_flops: Option<(f64, f64)>,
    "available_ram" available_ram: Option<(f64, f64)>,
    "wants_seconds" wants_seconds: Option<bool>,
    "wants_instances" wants_instances: Option<bool>,
    "has_opencl" has_opencl: Option<bool>,
    "opencl" opencl: OpenCl,
    "cuda" cuda: Cuda,
    "cal" cal: Cal,
    "metal" metal: Metal,
} without at }

record! { OpenCl = host::OpenCl {
    "name" name: Option<String>,
    "vendor" vendor: Option<String>,
    "vendor_id" vendor_id: Option<i64>,
    "double_precision" double_precision: Option<bool>,
    "extensions" extensions: Option<String>,
    "global_memory" global_memory: Option<(f64, f64)>,
    "local_memory" local_memory: Option<i64>,
    "clock_mhz" clock_mhz: Option<i64>,
    "compute_units" compute_units: Option<i64>,
    "nv_major" nv_major: Option<i64>,
    "nv_minor" nv_minor: Option<i64>,
    "amd_simds" amd_simds: Option<i64>,
    "amd_simd_width" amd_simd_width: Option<i64>,
    "amd_instruction_width" amd_instruction_width: Option<i64>,
    "platform_version" platform_version: Option<String>,
    "device_version" device_version: Option<String>,
    "driver_version" driver_version: Option<String>,
} }

record! { Cuda = host::Cuda {
    "present" present: Option<bool>,
    "version" version: Option<i64>,
    "driver" driver: Option<i64>,
    "total_memory" total_memory: Option<(f64, f64)>,
    "major" major: Option<i64>,
    "minor" minor: Option<i64>,
    "clock_khz" clock_khz: Option<i64>,
    "multiprocessors" multiprocessors: Option<i64>,
} }

record! { Cal = host::Cal {
    "present" present: Option<bool>,
    "version" version: Option<String>,
    "target" target: Option<i64>,
    "local_ram_mb" local_ram_mb: Option<(f64, f64)>,
    "engine_mhz" engine_mhz: Option<i64>,
    "simds" simds: Option<i64>,
    "wavefront" wavefront: Option<i64>,
    "ati_libraries" ati_libraries: Option<bool>,
    "amd_libraries" amd_libraries: Option<bool>,
} }

record! { Metal = host::Metal {
    "present" present: Option<bool>,
    "level" level: Option<i64>,
    "cores" cores: Option<i64>,
} }

record! { Inventory = host::Inventory {
    "platforms" platforms: Option<Vec<Platform>>,
    "is_whole" is_whole: bool,
    "has_no_library" has_no_library: bool,
    "displays" displays: Option<Vec<DisplayAdapter>>,
    "cuda" cuda: Option<CudaListing>,
    "unregistered" unregistered: Vec<Group>,
} }

record! { CudaListing = host::CudaListing {
    "has_only_versioned_library" has_only_versioned_library: bool,
    "init_error" init_error: Option<i64>,
    "version" version: Option<i64>,
    "driver" driver: Option<String>,
    "devices" devices: Vec<CudaDevice>,
} }

record! { CudaDevice = host::CudaDevice {
    "name" name: Option<String>,
    "major" major: Option<i64>,
    "minor" minor: Option<i64>,
    "clock_khz" clock_khz: Option<i64>,
    "multiprocessors" multiprocessors: Option<i64>,
    "pci_bus" pci_bus: Option<i64>,
    "total_memory" total_memory: Option<i64>,
    "free_memory" free_memory: Option<i64>,
} }

record! { Trial = host::Trial {
    "single_flops" single_flops: Option<f64>,
    "double_flops" double_flops: Option<f64>,
    "fault" fault: Option<TrialFault>,
} }

choice! { TrialFault = host::TrialFault {
    "refused" Refused { "step" step: TrialStep, "code" code: i64, "reason" reason: Option<String> },
    "crashed" Crashed(step: TrialStep),
    "hung" Hung(step: TrialStep),
    "wrong_result" WrongResult,
} }

choice! { TrialStep = host::TrialStep {
    "opening" Opening,
    "building" Building,
    "running" Running,
} }

record! { Platform = host::Platform {
    "name" name: Option<String>,
    "vendor" vendor: Option<String>,
    "version" version: Option<String>,
    "version_failed" version_failed: bool,
    "devices" devices: Vec<Device>,
} }

record! { Device = host::Device {
    "kind" kind: DeviceKind,
    "opencl" opencl: OpenCl,
    "extras" extras: DeviceExtras,
    "failed" failed: Vec<(String, i64)>,
    "trial" trial: Option<Trial>,
} without at }

record! { DeviceExtras = host::DeviceExtras {
    "board_name" board_name: Option<String>,
    "max_allocation" max_allocation: Option<i64>,
    "work_item_sizes" work_item_sizes: Option<Vec<i64>>,
    "warp_size" warp_size: Option<i64>,
    "wavefront_width" wavefront_width: Option<i64>,
} }

record! { DisplayAdapter = host::DisplayAdapter {
    "model" model: String,
    "vendor" vendor: Option<String>,
    "cores" cores: Option<i64>,
    "metal" metal: Option<i64>,
    "memory" memory: Option<f64>,
} without at }

choice! { Os = host::Os {
    "macos" Macos,
    "linux" Linux,
    "windows" Windows,
    "android" Android,
} }

choice! { #[derive(Default)] Group = host::Group {
    "nvidia" Nvidia,
    "amd" Amd,
    "intel_gpu" IntelGpu,
    "apple_gpu" AppleGpu,
    #[default] "other" Other,
} }

choice! { #[derive(Default)] Use = host::Use {
    #[default] "used" Used,
    "unused" Unused,
    "undecided" Undecided,
} }

choice! { #[derive(Default)] DeviceKind = host::DeviceKind {
    "cpu" Cpu,
    "gpu" Gpu,
    "accelerator" Accelerator,
    #[default] "other" Other,
} }

impl Mirror<host::WslGpu> for (String, bool, bool) {
    fn freeze(gpu: &host::WslGpu) -> Self {
        (gpu.name.clone(), gpu.has_cuda, gpu.has_opencl)
    }

    fn thaw(self) -> host::WslGpu {
        let (name, has_cuda, has_opencl) = self;
        host::WslGpu { name, has_cuda, has_opencl }
    }
}

impl Mirror<host::FailedQuery> for (String, i64) {
    fn freeze(failed: &host::FailedQuery) -> Self {
        (failed.query.clone(), failed.code)
    }

    fn thaw(self) -> host::FailedQuery {
        let (query, code) = self;
        host::FailedQuery { query, code }
    }
}
