//! What a driver's own listing tells an app's developer.

use super::KernelRun;
use crate::case::Case;
use crate::host::{Coproc, Device, DeviceKind, Inventory};
use crate::words::{and_list, flops};

pub fn kernel_runs(case: &Case) -> Vec<KernelRun> {
    let run = |device: &Device| {
        let trial = device.trial.as_ref()?;
        Some(KernelRun {
            device: device.name().to_owned(),
            passed: trial.fault.is_none() && trial.single_flops.is_some(),
            fp32_flops: trial.single_flops,
            fp64_flops: trial.double_flops,
            estimated_flops: estimate(case, device),
        })
    };
    devices(case).filter_map(run).collect()
}

pub fn highlights(case: &Case, runs: &[KernelRun]) -> Vec<String> {
    if case.host.inventory.is_none() {
        return Vec::new();
    }
    let apple_gpus = case.host.coprocs.iter().filter(|gpu| gpu.is_apple());
    let mut sentences: Vec<_> =
        apple_gpus.filter_map(|gpu| libraries_that_find(case, gpu)).collect();
    sentences.extend(runs.iter().filter_map(speeds));
    let cpus: Vec<_> =
        devices(case).filter(|device| device.kind == DeviceKind::Cpu).map(Device::name).collect();
    if !cpus.is_empty() {
        sentences.push(format!(
            "OpenCL also runs on the CPU, as {}. BOINC does not count that as a GPU.",
            and_list(&cpus)
        ));
    }
    sentences
}

fn devices<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Device> {
    case.host.inventory.iter().flat_map(Inventory::devices).map(|(_, device)| device)
}

/// The client knows an AMD card by its board's name.
fn estimate(case: &Case, device: &Device) -> Option<f64> {
    let names = [Some(device.name()), device.extras.board_name.text()];
    let mut cards = case.host.gpus.iter().map(|gpu| &gpu.card).chain(&case.host.coprocs);
    cards.find(|card| names.contains(&Some(card.name())))?.peak_flops.amount()
}

fn speeds(run: &KernelRun) -> Option<String> {
    let mut sentence =
        format!("{} ran a test kernel at {} in FP32", run.device, flops(run.fp32_flops?));
    if let Some(speed) = run.fp64_flops {
        sentence += &format!(" and {} in FP64", flops(speed));
    }
    if let Some(speed) = run.estimated_flops {
        sentence += &format!(". BOINC estimates {}", flops(speed));
    }
    Some(sentence + ".")
}

fn libraries_that_find(case: &Case, gpu: &Coproc) -> Option<String> {
    if !gpu.has_opencl.is_true() {
        return None;
    }
    let mut rows = case.apps().apple_lookup.iter();
    let row = rows.find(|row| row.scheduled_as.as_ref() == Some(&gpu.type_name))?;
    let libraries = match (row.old_library_finds?, row.new_library_finds?) {
        (true, true) => "with BOINC's library of 8.0.4, and with later ones",
        (false, true) => "only with BOINC's library of 8.2.0 or later",
        (true, false) => "only with BOINC's library of 8.0.4 or earlier",
        (false, false) => "with none of BOINC's libraries",
    };
    Some(format!("Under this client, boinc_get_opencl_ids finds {} {libraries}.", gpu.name()))
}
