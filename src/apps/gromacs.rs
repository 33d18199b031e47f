//! How an OpenCL build of GROMACS lists, orders and judges devices.

use super::hardware::{Card, Hardware};
use super::rows::Gromacs;
use crate::host::{DeviceKind, Host, Os, dotted};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Release {
    /// The release candidate of 2015.
    V5_1,
    Current,
}

/// Build options and environment variables.
#[derive(Debug, Clone, Default)]
pub struct Build {
    /// `GMX_OCL_FORCE_CPU`
    pub forces_cpu: bool,
    /// `GMX_GPU_DISABLE_COMPATIBILITY_CHECK`
    pub skips_check: bool,
    /// `GMX_OCL_FORCE_AMD_WAVEFRONT64`
    pub forces_wavefront_64: bool,
    /// `GMX_GPU_NB_CLUSTER_SIZE`, where it is not the default of 8.
    pub cluster_size: Option<i64>,
}

const COMPATIBLE: &str = "compatible";
const INCOMPATIBLE: &str = "incompatible";

/// One release on one host.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub release: Release,
    pub build: &'a Build,
    pub host: &'a Host,
}

impl Run<'_> {
    pub fn vendor(self, card: &Card) -> Option<&'static str> {
        let text = card.device.opencl.vendor.text()?;
        let is_current = self.release == Release::Current;
        Some(if text.contains("NVIDIA") {
            "NVIDIA"
        } else if text.contains("AMD") || text.contains("Advanced Micro Devices") {
            "AMD"
        } else if text.contains("Intel") {
            "Intel"
        } else if is_current && text.contains("Apple") {
            "Apple"
        } else if is_current && text.contains("Portable Computing Language") {
            "PoCL"
        } else {
            "unknown"
        })
    }

    pub fn is_compatible(self, card: &Card) -> Option<bool> {
        self.status(card).map(|status| status == COMPATIBLE)
    }

    fn status(self, card: &Card) -> Option<&'static str> {
        if self.release == Release::V5_1 {
            return Some(if matches!(self.vendor(card)?, "NVIDIA" | "AMD") {
                COMPATIBLE
            } else {
                INCOMPATIBLE
            });
        }
        if self.build.skips_check {
            return Some(COMPATIBLE);
        }
        let version =
            card.device.opencl.device_version.text()?.strip_prefix("OpenCL").and_then(dotted);
        if version.is_none_or(|version| version < [1.0, 2.0]) {
            return Some(INCOMPATIBLE);
        }
        Some(match self.vendor(card)? {
            "NVIDIA" if is_volta_or_newer(card)? => {
                "incompatible (please use CUDA build for NVIDIA Volta GPUs or newer)"
            }
            "AMD" if self.is_on_old_os_x(card)? => INCOMPATIBLE,
            // Where the query fails, GROMACS asks a test kernel, whose answer is not known here.
            "AMD"
                if !self.build.forces_wavefront_64
                    && card.device.extras.wavefront_width.value()? != 64 =>
            {
                "incompatible (AMD RDNA devices are not supported)"
            }
            "Intel" if self.build.cluster_size != Some(4) => {
                "incompatible (please recompile with correct GMX_GPU_NB_CLUSTER_SIZE)"
            }
            "NVIDIA" | "AMD" | "Intel" | "Apple" => COMPATIBLE,
            _ => INCOMPATIBLE,
        })
    }

    fn is_on_old_os_x(self, card: &Card) -> Option<bool> {
        if self.host.os() != Some(Os::Macos) && card.platform_name.as_deref() != Some("Apple") {
            return Some(false);
        }
        dotted(self.host.machine.os_version.text()?).map(|darwin| darwin < [14.0, 4.0])
    }

    /// The rows in the order that GROMACS prints them.
    pub fn list(self, hardware: &Hardware) -> Vec<Gromacs> {
        let wanted = if self.build.forces_cpu { DeviceKind::Cpu } else { DeviceKind::Gpu };
        let mut cards: Vec<_> =
            (0..).zip(hardware.cards.iter().filter(|card| card.device.kind == wanted)).collect();
        // Swaps, not a stable sort: a device that gives up its slot lands where the other was.
        let mut slot = 0;
        for vendor in ["AMD", "NVIDIA"] {
            for at in 0..cards.len() {
                if self.vendor(cards[at].1) == Some(vendor) {
                    cards.swap(at, slot);
                    slot += 1;
                }
            }
        }
        let is_order_known =
            cards.len() == 1 || cards.iter().all(|(_, card)| self.vendor(card).is_some());
        let rows = (0..).zip(&cards).map(|(after, &(before, card))| match self.release {
            Release::V5_1 => self.row(card, is_order_known.then_some(after)),
            Release::Current => self.row(card, Some(before)),
        });
        rows.collect()
    }

    /// What GROMACS says when the user asks for `id` among `listed`.
    pub fn choose(self, id: i64, listed: &[Gromacs], hardware: &Hardware) -> Gromacs {
        if let Some(row) = listed.iter().find(|row| row.id == Some(id)) {
            return row.clone();
        }
        let (status, info) = match self.release {
            Release::V5_1 => ("inexistent", format!("#{id}: N/A, stat: inexistent")),
            Release::Current => (
                "nonexistent",
                format!(
                    "Device ID {id} did not correspond to any of the {} detected device(s)",
                    listed.len()
                ),
            ),
        };
        // Stand-ins show neither CPUs nor a second card of one vendor.
        let is_certain =
            hardware.is_listing && hardware.is_whole && listed.iter().all(|row| row.id.is_some());
        Gromacs {
            release: self.name(),
            device: None,
            id: Some(id),
            vendor: None,
            compatible: is_certain.then_some(false),
            status: is_certain.then(|| status.to_owned()),
            info: is_certain.then_some(info),
        }
    }

    fn name(self) -> String {
        if self.release == Release::V5_1 { "5.1" } else { "current" }.to_owned()
    }

    fn row(self, card: &Card, id: Option<i64>) -> Gromacs {
        Gromacs {
            release: self.name(),
            device: Some(card.label.clone()),
            id,
            vendor: self.vendor(card).map(str::to_owned),
            compatible: self.is_compatible(card),
            status: self.status(card).map(str::to_owned),
            info: id.and_then(|id| self.info_line(card, id)),
        }
    }

    fn info_line(self, card: &Card, id: i64) -> Option<String> {
        let opencl = &card.device.opencl;
        let name = opencl.name.text()?;
        let vendor = opencl.vendor.text()?;
        let version = opencl.device_version.text()?;
        let word = if self.release == Release::V5_1 { "stat" } else { "status" };
        Some(format!(
            "#{id}: name: {name}, vendor: {vendor}, device version: {version}, {word}: {}",
            self.status(card)?
        ))
    }
}

/// A capability that cannot be read passes.
fn is_volta_or_newer(card: &Card) -> Option<bool> {
    let is_unreadable = card.device.error("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV").is_some();
    card.device.opencl.nv_major.value().map(|major| major >= 7).or(is_unreadable.then_some(false))
}

#[cfg(test)]
mod tests {
    use super::Release::{Current, V5_1};
    use super::*;
    use crate::apps::tests::{card, shown};
    use crate::host::Fact;

    fn gpu(vendor: &str) -> Card {
        let mut card = card("gpu", vendor, vendor);
        card.device.opencl.device_version = Fact::inferred("OpenCL 1.2".to_owned());
        card.device.opencl.nv_major = Fact::inferred(6);
        card.device.extras.wavefront_width = Fact::inferred(64);
        card
    }

    fn listing(cards: &[Card]) -> Hardware {
        Hardware { cards: cards.to_vec(), is_listing: true, is_whole: true, ..Hardware::default() }
    }

    fn list(release: Release, build: &Build, cards: &[Card]) -> Vec<Gromacs> {
        Run { release, build, host: &Host::default() }.list(&listing(cards))
    }

    fn status(build: &Build, card: &Card) -> String {
        shown(Run { release: Current, build, host: &Host::default() }.status(card))
    }

    #[test]
    fn vendors_and_their_verdicts() {
        for (text, old, current) in [
            ("NVIDIA Corporation", ("NVIDIA", true), ("NVIDIA", true)),
            ("Advanced Micro Devices", ("AMD", true), ("AMD", true)),
            ("Intel Inc.", ("Intel", false), ("Intel", false)),
            ("Apple", ("unknown", false), ("Apple", true)),
            ("Portable Computing Language", ("unknown", false), ("PoCL", false)),
            ("nvidia", ("unknown", false), ("unknown", false)),
        ] {
            for (release, expected) in [(V5_1, old), (Current, current)] {
                let row = list(release, &Build::default(), &[gpu(text)]).remove(0);
                assert_eq!(
                    (row.vendor.as_deref().unwrap(), row.compatible.unwrap()),
                    expected,
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn current_rules_and_the_ways_round_them() {
        let (plain, mut nvidia, mut amd) = (Build::default(), gpu("NVIDIA"), gpu("AMD"));
        nvidia.device.opencl.nv_major = Fact::inferred(7);
        assert!(status(&plain, &nvidia).contains("Volta"));
        nvidia.device.opencl.nv_major = Fact::default();
        assert_eq!(status(&plain, &nvidia), "");
        nvidia.device.failed.push(crate::host::FailedQuery {
            query: "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV".into(),
            code: -30,
        });
        assert_eq!(status(&plain, &nvidia), COMPATIBLE);
        nvidia.device.opencl.device_version = Fact::inferred("OpenCL 1.1 CUDA".to_owned());
        assert_eq!(status(&plain, &nvidia), INCOMPATIBLE);
        assert_eq!(status(&Build { skips_check: true, ..Build::default() }, &nvidia), COMPATIBLE);
        assert_eq!(list(V5_1, &plain, &[nvidia])[0].compatible, Some(true));

        amd.device.extras.wavefront_width = Fact::inferred(32);
        assert!(status(&plain, &amd).contains("RDNA"));
        assert_eq!(
            status(&Build { forces_wavefront_64: true, ..Build::default() }, &amd),
            COMPATIBLE
        );
        assert!(status(&plain, &gpu("Intel")).contains("CLUSTER_SIZE"));
        assert_eq!(
            status(&Build { cluster_size: Some(4), ..Build::default() }, &gpu("Intel")),
            COMPATIBLE
        );
    }

    #[test]
    fn amd_needs_os_x_10_10_4() {
        for (darwin, expected) in
            [(Some("14.3.0"), Some(false)), (Some("14.4.0"), Some(true)), (None, None)]
        {
            let mut host = Host::default();
            host.machine.os = Fact::inferred(Os::Macos);
            host.machine.os_version = Fact::maybe(darwin.map(str::to_owned));
            assert_eq!(
                Run { release: Current, build: &Build::default(), host: &host }
                    .is_compatible(&gpu("AMD")),
                expected
            );
        }
    }

    #[test]
    fn ordering_swaps_and_only_5_1_renumbers() {
        let order = |release, vendors: &[&str]| {
            let cards: Vec<_> = vendors.iter().map(|vendor| gpu(vendor)).collect();
            let rows = list(release, &Build::default(), &cards).into_iter();
            rows.map(|row| format!("{}:{}", shown(row.id), shown(row.device)))
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(order(V5_1, &["NVIDIA-a", "NVIDIA-b", "AMD"]), "0:AMD 1:NVIDIA-b 2:NVIDIA-a");
        assert_eq!(order(Current, &["NVIDIA-a", "NVIDIA-b", "AMD"]), "2:AMD 1:NVIDIA-b 0:NVIDIA-a");
        assert_eq!(order(V5_1, &["Intel", "NVIDIA"]), "0:NVIDIA 1:Intel");
    }

    #[test]
    fn a_chosen_id_gets_the_info_line_or_a_refusal() {
        let answer = |release, id| {
            let (build, host, hardware) =
                (Build::default(), Host::default(), listing(&[gpu("Apple"), gpu("AMD")]));
            let run = Run { release, build: &build, host: &host };
            run.choose(id, &run.list(&hardware), &hardware).info.unwrap()
        };
        assert_eq!(
            answer(V5_1, 1),
            "#1: name: Apple, vendor: Apple, device version: OpenCL 1.2, stat: incompatible"
        );
        assert_eq!(
            answer(Current, 1),
            "#1: name: AMD, vendor: AMD, device version: OpenCL 1.2, status: compatible"
        );
        assert_eq!(answer(V5_1, 2), "#2: N/A, stat: inexistent");
        assert_eq!(
            answer(Current, 2),
            "Device ID 2 did not correspond to any of the 2 detected device(s)"
        );
    }

    #[test]
    fn forced_cpus_replace_the_gpus_and_face_the_same_tests() {
        let cards = [
            card("cpu", "GenuineIntel", "Core"),
            gpu("NVIDIA"),
            card("cpu", "AuthenticAMD", "Ryzen"),
        ];
        let rows = list(V5_1, &Build { forces_cpu: true, ..Build::default() }, &cards);
        let verdicts: Vec<_> = rows
            .iter()
            .map(|row| (row.device.as_deref().unwrap(), row.compatible.unwrap()))
            .collect();
        assert_eq!(verdicts, [("Ryzen", true), ("Core", false)]);
        assert_eq!(list(V5_1, &Build::default(), &cards).len(), 1);
    }
}
