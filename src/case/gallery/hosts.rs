//! Which hosts are simulated.

use std::sync::OnceLock;

use super::cards::*;
use super::simulate::{Simulated, simulate};
use super::systems::*;
use crate::host::Version;

/// The commonest kinds come first.
pub fn gallery() -> &'static [Simulated] {
    static HOSTS: OnceLock<Vec<Simulated>> = OnceLock::new();
    HOSTS.get_or_init(|| {
        let mut hosts = macs_with_apple_gpus();
        hosts.extend(pcs());
        for (card, cpu, system) in [
            (RADEON_PRO, MAC_CORE_I7, INTEL_MAC),
            (UHD_630, MAC_CORE_I7, INTEL_MAC),
            (GT_750M, MAC_CORE_I7, HIGH_SIERRA),
            (ORIN, ARM_BOARD, ARM_LINUX),
            (MALI, ARM, ANDROID),
        ] {
            hosts.push(simulate(card, cpu, system, Version::NEWEST_CLIENT));
        }
        hosts
    })
}

fn macs_with_apple_gpus() -> Vec<Simulated> {
    let mut macs = Vec::new();
    for client in [Version::NEWEST_CLIENT, Version::LAST_CLIENT_7] {
        for chip in [M1, M2, M3, M4] {
            macs.push(simulate(chip, APPLE, APPLE_SILICON, client));
        }
        macs.push(simulate(M5, APPLE, NEWEST_APPLE_SILICON, client));
    }
    macs.push(simulate(M4_MAX, APPLE_MAX, NEWEST_APPLE_SILICON, Version::NEWEST_CLIENT));
    macs
}

/// Each runs both systems, so that what a class asks of the hardware rules out neither.
fn pcs() -> Vec<Simulated> {
    let mut pcs = Vec::new();
    for system in [WINDOWS, LINUX] {
        for (card, cpu) in [
            (RTX_3060, CORE_I7),
            (RX_6700, CORE_I7),
            (IRIS_XE, CORE_I7),
            (RTX_5090, RYZEN),
            (GTX_1060, CORE_I7),
            (GT_710, CORE_I7),
            (RX_7900, RYZEN),
            (RX_580, CORE_I7),
            (ARC_B580, RYZEN),
            (UHD_630, CORE_I7),
        ] {
            pcs.push(simulate(card, cpu, system, Version::NEWEST_CLIENT));
        }
    }
    pcs
}
