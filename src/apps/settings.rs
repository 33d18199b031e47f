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
        let given = Setting { key, value };
        Some(match key {
            "library" => given.library().map(|release| self.library = Some(release)),
            "app_device" => given.at_least(0).map(|number| self.app_device = Some(number)),
            "nbody_bodies" => given.at_least(1).map(|bodies| self.nbody.bodies = bodies),
            "nbody_single" => given.flag().map(|on| self.nbody.is_single = on),
            "nbody_lua_potential" => given.flag().map(|on| self.nbody.has_lua_potential = on),
            "gromacs_force_cpu" => given.flag().map(|on| self.gromacs.forces_cpu = on),
            "gromacs_gpu_id" => given.at_least(0).map(|id| self.gromacs_gpu_id = Some(id)),
            "gromacs_skip_check" => given.flag().map(|on| self.gromacs.skips_check = on),
            "gromacs_wavefront64" => given.flag().map(|on| self.gromacs.forces_wavefront_64 = on),
            "gromacs_cluster_size" => {
                given.at_least(1).map(|size| self.gromacs.cluster_size = Some(size))
            }
            _ => return None,
        })
    }
}

struct Setting<'a> {
    key: &'a str,
    value: &'a str,
}

impl Setting<'_> {
    fn flag(&self) -> Result<bool> {
        match self.value {
            "1" | "true" => Ok(true),
            "0" | "false" => Ok(false),
            _ => Err(self.must_be("0 or 1")),
        }
    }

    fn at_least(&self, least: i32) -> Result<i64> {
        match self.value.parse::<i32>() {
            Ok(number) if number >= least => Ok(number.into()),
            _ => Err(self.must_be(&format!("a whole number from {least} to {}", i32::MAX))),
        }
    }

    fn library(&self) -> Result<Version> {
        match Version::parse(self.value) {
            Some(release) if Generation::of(release).is_some() => Ok(release),
            _ => Err(self.must_be(
                "a BOINC release from 6.13.11 on, such as 8.0.4, or a server release such as 1.6.1",
            )),
        }
    }

    fn must_be(&self, expected: &str) -> Error {
        Error::bad_option(format!("{} must be {expected}, not \"{}\"", self.key, self.value))
    }
}
