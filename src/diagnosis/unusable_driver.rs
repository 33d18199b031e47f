//! A driver that is installed, and that BOINC cannot use.

use crate::host::{Group, Host};

#[derive(Clone, Copy, PartialEq)]
pub enum UnusableDriver {
    /// The client loads `libcuda.so`, and there is only `libcuda.so.1`.
    CudaLinkMissing,
    CudaDoesNotStart {
        code: i64,
    },
    /// No ICD file names this vendor's OpenCL driver.
    Unregistered(Group),
}

impl UnusableDriver {
    pub fn all_on(host: &Host) -> Vec<Self> {
        let Some(inventory) = &host.inventory else { return Vec::new() };
        let mut drivers = Vec::new();
        if let Some(cuda) = &inventory.cuda {
            if cuda.has_only_versioned_library {
                drivers.push(Self::CudaLinkMissing);
            }
            if let Some(code) = cuda.init_error {
                drivers.push(Self::CudaDoesNotStart { code });
            }
        }
        for &group in &inventory.unregistered {
            // Another driver may serve the same cards, as Mesa does AMD's.
            if !host.coproc(group).is_some_and(|gpu| gpu.has_opencl.is_true()) {
                drivers.push(Self::Unregistered(group));
            }
        }
        drivers
    }
}
