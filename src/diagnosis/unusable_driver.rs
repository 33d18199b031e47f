//! A driver that is installed, and that BOINC cannot use.

use crate::host::{Barrier, Group, Host, HostEvent};

#[derive(Clone, Copy, PartialEq)]
pub enum UnusableDriver {
    Barred(Group, Barrier),
    /// The client loads `libcuda.so`, and there is only `libcuda.so.1`.
    CudaLinkMissing,
    CudaDoesNotStart {
        code: i64,
    },
    /// The driver is there, and the client has no NVIDIA GPU from it.
    NvidiaUnreported,
    /// No ICD file names this vendor's OpenCL driver.
    Unregistered(Group),
}

impl UnusableDriver {
    pub fn all_on(host: &Host) -> Vec<Self> {
        let mut drivers: Vec<_> = Self::barriers(host).collect();
        let is_driver_there = host.saw(&HostEvent::CudaWithoutCard)
            || host.saw(&HostEvent::DriverSeesCard(Group::Nvidia)) && !host.coprocs.is_empty();
        let lacks_card = host.is_settled(Group::Nvidia)
            && host.all_cards().all(|card| card.group != Group::Nvidia);
        if is_driver_there && lacks_card && drivers.is_empty() {
            drivers.push(Self::NvidiaUnreported);
        }
        let Some(inventory) = &host.inventory else { return drivers };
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

    /// Of the makes that the client lacks. Beside a working GPU, passing one through is a choice.
    fn barriers(host: &Host) -> impl Iterator<Item = Self> {
        host.events.iter().filter_map(|event| match event.what {
            HostEvent::Barred(_, Barrier::PassedThrough) if !host.coprocs.is_empty() => None,
            HostEvent::Barred(group, barrier)
                if host.all_cards().all(|card| card.group != group) =>
            {
                Some(Self::Barred(group, barrier))
            }
            _ => None,
        })
    }
}
