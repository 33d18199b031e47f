//! What belongs to an application's build or workunit, and so is in no paste.

use super::gromacs::Build;
use super::lookup::Generation;
use super::milkyway::Workunit;
use crate::error::{Error, Result};
use crate::host::Version;

#[derive(Debug, Clone, Default)]
pub struct AppSettings {
    /// The BOINC release that the application was built with.
    pub library: Option<Version>,
    /// The number after `--device` on the application's command line.
    pub(super) app_device: Option<i64>,
    pub(super) nbody: Workunit,
    pub(super) gromacs: Build,
    pub(super) gromacs_gpu_id: Option<i64>,
}

impl AppSettings {
    /// `None` if the key is not an application's.
    pub fn set(&mut self, key: &str, value: &str) -> Option<Result<()>> {
        let wrong = |expected: &str| {
            Error::bad_option(format!("{key} must be {expected}, not \"{value}\""))
        };
        let flag = || match value {
            "1" | "true" => Ok(true),
            "0" | "false" => Ok(false),
            _ => Err(wrong("0 or 1")),
        };
        let at_least = |least: i32| {
            let number = value.parse::<i32>().ok().filter(|&number| number >= least);
            number
                .map(i64::from)
                .ok_or_else(|| wrong(&format!("a whole number from {least} to {}", i32::MAX)))
        };
        Some(match key {
            "library" => Version::parse(value)
                .filter(|&release| Generation::of(release).is_some())
                .map(|release| self.library = Some(release))
                .ok_or_else(|| wrong("a BOINC release from 6.13.11 on, such as 8.0.4, or a server release such as 1.6.1")),
            "app_device" => at_least(0).map(|number| self.app_device = Some(number)),
            "nbody_bodies" => at_least(1).map(|bodies| self.nbody.bodies = bodies),
            "nbody_single" => flag().map(|on| self.nbody.is_single = on),
            "nbody_lua_potential" => flag().map(|on| self.nbody.has_lua_potential = on),
            "gromacs_force_cpu" => flag().map(|on| self.gromacs.forces_cpu = on),
            "gromacs_gpu_id" => at_least(0).map(|id| self.gromacs_gpu_id = Some(id)),
            "gromacs_skip_check" => flag().map(|on| self.gromacs.skips_check = on),
            "gromacs_wavefront64" => flag().map(|on| self.gromacs.forces_wavefront_64 = on),
            "gromacs_cluster_size" => at_least(1).map(|size| self.gromacs.cluster_size = Some(size)),
            _ => return None,
        })
    }
}
