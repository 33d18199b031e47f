//! What MilkyWay@home works out about a device, in N-body and Separation alike.

use crate::apps::hardware::Card;
use crate::host::{Fact, all, any, dotted};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Release {
    Nbody193,
    Nbody100,
    Separation102,
}

impl Release {
    pub fn name(self) -> &'static str {
        match self {
            Self::Nbody193 => "nbody-1.93",
            Self::Nbody100 => "nbody-1.00",
            Self::Separation102 => "separation-1.02",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Nvidia,
    Amd,
    Other,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Nvidia => "nvidia",
            Self::Amd => "amd",
            Self::Other => "other",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
}

/// The generation of an AMD chip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Era {
    Old,
    Gcn,
    Unlisted,
}

#[derive(Clone, Copy)]
struct Chip {
    alus: i64,
    double_fraction: i64,
    warp_size: i64,
    era: Era,
}

const fn chip(alus: i64, double_fraction: i64, warp_size: i64, era: Era) -> Chip {
    Chip { alus, double_fraction, warp_size, era }
}

const AMD_CHIPS: [(&[&str], Chip); 7] = [
    (&["ATI RV770", "Cypress"], chip(80, 5, 64, Era::Old)),
    (&["ATI RV670", "Juniper", "Redwood", "Barts", "Turks", "Caicos"], chip(80, 0, 64, Era::Old)),
    (&["ATI RV610", "ATI RV630", "ATI RV730", "Cedar"], chip(80, 0, 32, Era::Old)),
    (&["ATI RV600", "ATI RV710"], chip(80, 0, 16, Era::Old)),
    (&["Cayman"], chip(64, 4, 64, Era::Old)),
    (&["Tahiti", "Thames", "Lombok"], chip(64, 4, 64, Era::Gcn)),
    (&["Hawaii"], chip(64, 2, 64, Era::Gcn)),
];
/// Every recent card gets these figures.
const UNLISTED_CHIP: Chip = chip(5, 5, 64, Era::Unlisted);

fn listed_chip(name: &str) -> Option<Chip> {
    let is_named = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    AMD_CHIPS.iter().find(|(names, _)| is_named(names)).map(|&(_, chip)| chip)
}

pub fn is_listed_amd_chip(name: &str) -> bool {
    listed_chip(name).is_some()
}

/// A figure that OpenCL gives as a `cl_uint`. Anything else is no answer, and products stay small.
pub fn as_uint(fact: &Fact<i64>) -> Option<i64> {
    fact.value().filter(|&value| u32::try_from(value).is_ok())
}

/// One device as one release sees it.
#[derive(Clone, Copy)]
pub struct DeviceView<'a> {
    pub release: Release,
    pub card: &'a Card,
}

impl DeviceView<'_> {
    pub fn class(self) -> Option<Class> {
        const NVIDIA: i64 = 0x10de;
        const NVIDIA_ON_MACOS: i64 = 0x102_2600;
        const AMD: i64 = 0x1002;
        let opencl = &self.card.device.opencl;
        let id = opencl.vendor_id.value();
        let is_nvidia = id == Some(NVIDIA)
            || id == Some(NVIDIA_ON_MACOS) && self.release != Release::Separation102;
        if is_nvidia && self.card.is_gpu() {
            return Some(Class::Nvidia);
        }
        let has_amd_name =
            opencl.vendor.text().map(|vendor| vendor == "Advanced Micro Devices, Inc.");
        any([id.map(|id| id == AMD), has_amd_name])
            .map(|is_amd| if is_amd { Class::Amd } else { Class::Other })
    }

    pub fn is(self, class: Class) -> Option<bool> {
        self.class().map(|own| own == class)
    }

    fn chip(self) -> Option<Chip> {
        let name = self.card.device.opencl.name.text()?;
        // Both releases of 2012 are older than this chip.
        if self.release != Release::Nbody193 && name.eq_ignore_ascii_case("Hawaii") {
            return Some(UNLISTED_CHIP);
        }
        Some(listed_chip(name).unwrap_or(UNLISTED_CHIP))
    }

    pub fn is_of(self, era: Era) -> Option<bool> {
        all([self.is(Class::Amd), self.chip().map(|chip| chip.era == era)])
    }

    pub fn capability(self) -> Option<(i64, i64)> {
        let opencl = &self.card.device.opencl;
        if !opencl.has_nvidia_queries()? {
            return Some((0, 0));
        }
        Some((opencl.nv_major.value()?, opencl.nv_minor.value()?))
    }

    pub fn warp_size(self) -> Option<i64> {
        Some(match self.class()? {
            Class::Amd => self.chip()?.warp_size,
            _ if self.card.device.opencl.has_nvidia_queries()? => {
                as_uint(&self.card.device.extras.warp_size)?.max(1)
            }
            Class::Nvidia if self.release != Release::Separation102 => 32,
            _ if self.card.is_gpu() => 64,
            _ => 1,
        })
    }

    pub fn alus(self) -> Option<i64> {
        Some(match self.class()? {
            Class::Nvidia if self.capability()? >= (2, 0) => 32,
            Class::Nvidia => 8,
            Class::Amd => self.chip()?.alus,
            Class::Other => 0,
        })
    }

    pub fn double_fraction(self) -> Option<i64> {
        Some(match self.class()? {
            Class::Nvidia if self.card.device.opencl.name.contains("Tesla")? => 2,
            Class::Nvidia => 8,
            Class::Amd => self.chip()?.double_fraction,
            Class::Other => 0,
        })
    }

    pub fn has_doubles(self) -> Option<bool> {
        any(["cl_khr_fp64", "cl_amd_fp64"].map(|name| self.card.has_extension(name)))
    }

    pub fn gflops(self, precision: Precision) -> Option<f64> {
        if !self.card.is_gpu() {
            return Some(1.0);
        }
        let class = self.class()?;
        if class == Class::Other {
            return Some(100.0);
        }
        // The application divides by the fraction even when asked for single precision.
        let fraction = self.double_fraction().filter(|&fraction| fraction != 0)?;
        let opencl = &self.card.device.opencl;
        let units = 2 * as_uint(&opencl.compute_units)? * self.alus()?;
        let megaflops = units as f64 * as_uint(&opencl.clock_mhz)? as f64;
        let slowdown = if precision == Precision::Double { fraction } else { 1 };
        let gflops = megaflops / (1000 * slowdown) as f64;
        Some(if class == Class::Amd { gflops.floor().max(100.0) } else { gflops.max(10.0) })
    }

    /// The parts are compared as integers, so 295.9 is older than 295.20.
    pub fn has_nvidia_driver(self, major: u32, minor: u32) -> Option<bool> {
        let is_new =
            |driver| dotted(driver).is_some_and(|own| own >= [major, minor].map(f64::from));
        all([self.is(Class::Nvidia), self.driver().map(is_new)])
    }

    pub fn has_high_cpu_wait(self) -> Option<bool> {
        let is_affected = |own| ([1.0, 4.0, 1457.0]..=[1.0, 4.0, 1545.0]).contains(&own);
        let has_affected_cal =
            self.driver().map(|driver| cal_version(driver).is_some_and(is_affected));
        any([self.has_nvidia_driver(270, 0), all([self.is(Class::Amd), has_affected_cal])])
    }

    pub fn drives_no_display(self) -> Option<bool> {
        any([Some(!self.card.is_gpu()), self.card.device.opencl.name.contains("Tesla")])
    }

    pub fn has_consistent_memory(self) -> Option<bool> {
        let is_tesla_era = self.capability().map(|own| matches!(own, (1, 2 | 3)));
        any([
            all([self.is(Class::Nvidia), any([self.has_inline_ptx(), is_tesla_era])]),
            self.is_of(Era::Old),
        ])
    }

    fn has_inline_ptx(self) -> Option<bool> {
        let cuda_major = |version: &str| {
            let (opencl, cuda) = version.strip_prefix("OpenCL")?.split_once("CUDA")?;
            dotted::<2>(opencl).and(dotted::<3>(cuda)).map(|[major, ..]| major)
        };
        let version = self.card.device.opencl.platform_version.text();
        all([
            self.card.platform_name.as_ref().map(|name| name == "NVIDIA CUDA"),
            version.map(|version| cuda_major(version).is_some_and(|major| major >= 4.0)),
        ])
    }

    pub fn driver(&self) -> Option<&str> {
        self.card.device.opencl.driver_version.text()
    }
}

pub fn cal_version(driver: &str) -> Option<[f64; 3]> {
    dotted(driver.strip_prefix("CAL")?)
}
