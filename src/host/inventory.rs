//! Devices as a driver lists them, before any client has looked.

use super::Trial;
use super::fact::facts;
use super::{Fact, Group, OpenCl};
use crate::source::Span;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Inventory {
    /// `None` when nobody asked OpenCL.
    pub platforms: Option<Vec<Platform>>,
    /// The listing reached its end, so no device is missing from it.
    pub is_whole: bool,
    pub has_no_library: bool,
    /// `None` when nobody ran `system_profiler`.
    pub displays: Option<Vec<DisplayAdapter>>,
    /// `None` when nobody asked CUDA, or it did not finish answering.
    pub cuda: Option<CudaListing>,
    /// The vendors whose OpenCL driver is installed, but named in no ICD file.
    pub unregistered: Vec<Group>,
}

impl Inventory {
    pub fn devices(&self) -> impl Iterator<Item = (&Platform, &Device)> {
        let platforms = self.platforms.iter().flatten();
        platforms.flat_map(|platform| platform.devices.iter().map(move |device| (platform, device)))
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Platform {
    pub name: Fact<String>,
    pub vendor: Fact<String>,
    pub version: Fact<String>,
    pub version_failed: bool,
    pub devices: Vec<Device>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum DeviceKind {
    Cpu,
    Gpu,
    Accelerator,
    #[default]
    Other,
}

facts! {
    /// Answers that no request carries.
    DeviceExtras {
        board_name: String,
        max_allocation: i64,
        work_item_sizes: Vec<i64>,
        warp_size: i64,
        wavefront_width: i64,
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Device {
    pub kind: DeviceKind,
    pub opencl: OpenCl,
    pub extras: DeviceExtras,
    pub failed: Vec<FailedQuery>,
    /// `None` when no kernel was tried on it.
    pub trial: Option<Trial>,
    pub at: Option<Span>,
}

/// A query that the driver refused.
#[derive(Debug, Clone, PartialEq)]
pub struct FailedQuery {
    /// Its OpenCL name.
    pub query: String,
    pub code: i64,
}

impl Device {
    pub fn name(&self) -> &str {
        self.opencl.name.text().map_or("unnamed device", str::trim)
    }

    pub fn error(&self, query: &str) -> Option<i64> {
        self.failed.iter().find(|failed| failed.query == query).map(|failed| failed.code)
    }
}

/// One graphics adapter in the output of `system_profiler`.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct DisplayAdapter {
    pub model: String,
    pub vendor: Option<String>,
    pub cores: Option<i64>,
    /// Only from the wording that the client reads.
    pub metal: Option<i64>,
    pub memory: Option<f64>,
    pub at: Option<Span>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct CudaListing {
    /// There is `libcuda.so.1` and no `libcuda.so`, which is the name that the client loads.
    pub has_only_versioned_library: bool,
    pub init_error: Option<i64>,
    pub version: Fact<i64>,
    /// As NVML words it, and empty where there is no NVML.
    pub driver: Fact<String>,
    pub devices: Vec<CudaDevice>,
}

facts! {
    CudaDevice {
        name: String,
        major: i64,
        minor: i64,
        clock_khz: i64,
        multiprocessors: i64,
        pci_bus: i64,
        total_memory: i64,
        free_memory: i64,
    }
}
