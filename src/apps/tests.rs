//! Tests of the whole prediction, and helpers for replaying the measured tables.

use std::collections::BTreeMap;

use super::hardware::Card;
use super::milkyway::Release;
use super::*;
use crate::host::{
    Coproc, Device, DeviceKind, Fact, Group, Host, Inventory, Platform, Rough, Task, Version,
};

#[derive(Debug)]
pub struct Row {
    cells: BTreeMap<String, String>,
}

pub fn table(name: &str) -> Vec<Row> {
    let text = crate::fixtures::data(&format!("apps/{name}"));
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let header = lines.next().unwrap();
    let rows: Vec<_> =
        lines.map(|cells| Row { cells: header.clone().zip(cells).collect() }).collect();
    assert!(rows.len() > 40);
    rows
}

impl Row {
    /// Empty for `-` and for a column that this table lacks.
    pub fn text(&self, column: &str) -> &str {
        let cell = self.cells.iter().find(|&(name, cell)| name == column && cell != "-");
        cell.map_or("", |(_, cell)| cell)
    }

    pub fn number(&self, column: &str) -> Option<i64> {
        self.text(column).parse().ok()
    }

    pub fn joined(&self, columns: &[&str]) -> String {
        columns.iter().map(|column| self.text(column)).collect::<Vec<_>>().join("|")
    }

    pub fn release(&self) -> Release {
        let all = [Release::Nbody193, Release::Nbody100, Release::Separation102];
        all.into_iter().find(|release| release.name() == self.text("release")).unwrap()
    }

    pub fn card(&self) -> Card {
        let mut card = card(self.text("type"), self.text("vendor"), self.text("name"));
        let text = |column| Fact::inferred(self.text(column).to_owned());
        let number = |column| Fact::maybe(self.number(column));
        let Device { opencl, extras, .. } = &mut card.device;
        opencl.vendor_id = Fact::maybe(i64::from_str_radix(&self.text("vendor_id")[2..], 16).ok());
        (opencl.compute_units, opencl.clock_mhz) = (number("compute_units"), number("clock_mhz"));
        (opencl.nv_major, opencl.nv_minor) = (number("cc_major"), number("cc_minor"));
        (opencl.driver_version, opencl.extensions) = (text("driver"), text("extensions"));
        (opencl.platform_version, opencl.local_memory) =
            (text("platform_version"), number("local_mem"));
        (extras.max_allocation, extras.warp_size) = (number("max_alloc"), Fact::inferred(32));
        extras.work_item_sizes = Fact::maybe(
            self.text("work_item_sizes").split(',').map(|size| size.parse().ok()).collect(),
        );
        Card { platform_name: Some(self.text("platform_name").to_owned()), ..card }
    }
}

pub fn card(kind: &str, vendor: &str, name: &str) -> Card {
    let mut card = Card { label: name.to_owned(), ..Card::default() };
    card.device.kind = match kind {
        "cpu" => DeviceKind::Cpu,
        "gpu" => DeviceKind::Gpu,
        "accelerator" => DeviceKind::Accelerator,
        other => panic!("no device is of kind {other}"),
    };
    card.device.opencl.vendor = Fact::inferred(vendor.to_owned());
    card.device.opencl.name = Fact::inferred(name.to_owned());
    card
}

pub fn shown(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A coprocessor as a log shows it.
fn logged(group: Group, name: &str) -> Coproc {
    let mut coproc = Coproc::new(group, name);
    coproc.opencl.name = Fact::inferred(name.to_owned());
    coproc.opencl.device_version = Fact::inferred("OpenCL 1.2".to_owned());
    coproc.peak_flops = Fact::inferred(Rough::exact(80e9));
    coproc
}

fn listed(platforms: &[&[Card]], coprocs: Vec<Coproc>) -> Host {
    let platform = |cards: &&[Card]| Platform {
        devices: cards.iter().map(|card| card.device.clone()).collect(),
        ..Platform::default()
    };
    let inventory = Inventory {
        platforms: Some(platforms.iter().map(platform).collect()),
        is_whole: true,
        ..Inventory::default()
    };
    Host { inventory: Some(inventory), coprocs, ..Host::default() }
}

fn results(host: &Host) -> Vec<Option<i64>> {
    predict(host, &AppSettings::default()).boinc_api.iter().map(|row| row.result).collect()
}

#[test]
fn a_log_answers_what_it_can() {
    let mut settings = AppSettings::default();
    settings.set("library", "8.0.4").unwrap().unwrap();
    let apps = predict(
        &Host { coprocs: vec![logged(Group::AppleGpu, "Apple M2")], ..Host::default() },
        &settings,
    );
    let chosen: Vec<_> =
        apps.boinc_api.iter().filter(|row| row.chosen).map(|row| row.stderr.as_deref()).collect();
    assert_eq!(
        chosen,
        [Some("GPU not found: type=apple_gpu, opencl_device_index=0, device_num=-1")]
    );
    assert_eq!((apps.milkyway[0].class.as_ref(), apps.milkyway[0].runs), (None, None));
    assert_eq!((apps.boinc_api_two_argument.len(), apps.assumed.len()), (7, 2));
    let tables = tables(&apps);
    assert_eq!(
        tables[0].2,
        [[
            "Apple M2",
            "apple_gpu, 80.0 GFLOPS",
            "finds it",
            "unknown",
            "Apple, compatible",
            "3579 GFLOPS"
        ]]
    );
    assert!(
        tables.iter().all(|(_, header, rows)| header.len() <= 6
            && rows.iter().all(|row| row.len() == header.len()))
    );
}

#[test]
fn an_ungrouped_gpu_is_sought_under_its_vendor() {
    let host = |name| Host { coprocs: vec![logged(Group::Other, name)], ..Host::default() };
    assert_eq!(results(&host("Apple M2")), [0, 0, 0, -1].map(Some));
    assert_eq!(results(&host("Mali-G610")), [None; 4]);
}

#[test]
fn a_gpu_without_opencl_is_not_found() {
    let coproc = Coproc { has_opencl: Fact::inferred(false), ..Coproc::new(Group::Nvidia, "") };
    let host = Host { coprocs: vec![coproc], ..Host::default() };
    let apps = predict(&host, &AppSettings::default());
    assert_eq!((apps.comparison[0].library_finds, apps.milkyway.len()), (Some(false), 0));
    assert_eq!(results(&host), [Some(-1); 4]);
}

#[test]
fn positions_in_a_listing_set_traps() {
    let (nvidia, coprocs) =
        (card("gpu", "NVIDIA", "GeForce"), || vec![logged(Group::Nvidia, "GeForce")]);
    let behind = |kind| listed(&[&[card(kind, "Intel", "First"), nvidia.clone()]], coprocs());
    assert_eq!(results(&behind("cpu")), [Some(0); 4]);
    assert_eq!(results(&behind("gpu")), [Some(0); 4]);
    assert_eq!(results(&behind("accelerator")), [-1, -33, -1, -1].map(Some));

    let other = listed(
        &[&[nvidia.clone(), card("gpu", "ARM", "Mali")]],
        vec![logged(Group::Other, "Mali")],
    );
    assert_eq!(results(&other), [Some(-1); 4]);
    let twice =
        predict(&listed(&[std::slice::from_ref(&nvidia); 2], coprocs()), &AppSettings::default());
    assert_eq!(
        twice.comparison.iter().map(|row| row.library_finds).collect::<Vec<_>>(),
        [Some(true), Some(false)]
    );
}

#[test]
fn a_task_is_looked_up_once_and_missing_devices_prove_nothing() {
    let task = Task {
        gpu_type: Fact::inferred("NVIDIA".to_owned()),
        opencl_index: Fact::inferred(1),
        device_number: Fact::inferred(1),
    };
    let mut host = Host { task: Some(task), ..Host::default() };
    assert_eq!(results(&host), [None; 4]);
    host.coprocs = vec![logged(Group::Nvidia, "GeForce"), logged(Group::IntelGpu, "Iris")];
    assert_eq!(results(&host), [Some(0); 4]);
    host.inventory = listed(&[&[card("gpu", "NVIDIA", "GeForce")]], Vec::new()).inventory;
    assert_eq!(results(&host), [-1, -33, -1, -1].map(Some));
    host.inventory.as_mut().unwrap().is_whole = false;
    assert_eq!(results(&host), [None; 4]);
}

#[test]
fn the_oldest_clients_rely_on_the_device_argument() {
    let cards = [card("gpu", "NVIDIA", "A"), card("gpu", "NVIDIA", "B")];
    let (mut host, mut settings) =
        (listed(&[&cards], vec![logged(Group::Nvidia, "A")]), AppSettings::default());
    host.machine.client = Fact::inferred(Version(6, 12, 34));
    settings.set("app_device", "1").unwrap().unwrap();
    assert!(
        predict(&host, &settings).boinc_api.iter().all(|row| row.device.as_deref() == Some("B"))
    );
}

#[test]
fn settings_refuse_nonsense_and_leave_other_keys() {
    let mut settings = AppSettings::default();
    for (key, value) in [
        ("library", "6.10"),
        ("nbody_bodies", "0"),
        ("nbody_single", "maybe"),
        ("gromacs_gpu_id", "-1"),
    ] {
        assert!(settings.set(key, value).unwrap().unwrap_err().to_string().starts_with(key));
    }
    assert!(settings.set("client", "8.0.4").is_none());
}

#[test]
fn no_figure_makes_arithmetic_overflow() {
    const FIGURES: [i64; 7] = [i64::MIN, -1, 0, 1, 100, u32::MAX as i64, i64::MAX];
    let mut settings = AppSettings::default();
    settings.set("nbody_bodies", "2147483647").unwrap().unwrap();
    for mut card in table("milkyway-nbody.tsv").iter().map(Row::card).filter(Card::is_gpu) {
        for (one, other) in FIGURES.into_iter().flat_map(|one| FIGURES.map(|other| (one, other))) {
            let Device { opencl, extras, .. } = &mut card.device;
            (opencl.compute_units, opencl.local_memory) =
                (Fact::inferred(one), Fact::inferred(other));
            (opencl.clock_mhz, extras.warp_size) = (Fact::inferred(other), Fact::inferred(one));
            (extras.max_allocation, extras.work_item_sizes) =
                (Fact::inferred(i64::MAX), Fact::inferred(vec![one, other, other]));
            let apps = predict(&listed(&[std::slice::from_ref(&card)], Vec::new()), &settings);
            assert!(!tables(&apps).is_empty());
        }
    }
}
