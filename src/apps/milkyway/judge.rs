//! Gathers one release's answers about one device into a row of the report.

use super::checks::checks;
use super::work_sizes::WorkSizes;
use super::{DeviceView, Precision, Release, Workunit};
use crate::apps::MilkyWay;
use crate::host::all;

pub fn judge(view: DeviceView, workunit: &Workunit) -> MilkyWay {
    let is_nbody = view.release != Release::Separation102;
    let checks = checks(view, workunit);
    let failed = checks.iter().find(|check| check.passes == Some(false));
    let mut row = MilkyWay {
        release: view.release.name().to_owned(),
        device: view.card.label.clone(),
        class: view.class().map(|class| class.name().to_owned()),
        warp_size: view.warp_size(),
        alus_per_unit: view.alus(),
        double_fraction: view.double_fraction(),
        has_doubles: view.has_doubles(),
        high_cpu_wait: view.has_high_cpu_wait(),
        consistent_memory: if is_nbody { view.has_consistent_memory() } else { None },
        non_output: view.drives_no_display(),
        gflops_single: view.gflops(Precision::Single),
        gflops_double: view.gflops(Precision::Double),
        runs: all(checks.iter().map(|check| check.passes)),
        refusal: failed.map(|check| check.message.clone()),
        exit_code: if is_nbody { failed.map(|check| check.exit_code) } else { None },
        local_sizes: None,
        global_sizes: None,
        warning: None,
        effective_bodies: None,
        max_depth: None,
    };
    if is_nbody
        && failed.is_none()
        && let Some(sizes) = WorkSizes::of(view, workunit)
    {
        add_sizes(&mut row, &sizes);
    }
    row
}

fn add_sizes(row: &mut MilkyWay, sizes: &WorkSizes) {
    row.local_sizes = Some(sizes.local.to_vec());
    row.effective_bodies = Some(sizes.effective_bodies());
    row.max_depth = sizes.max_depth();
    if let Some(global) = sizes.global() {
        if global.clamped > 0 {
            row.warning =
                Some(format!("Warning: {} work sizes clamped to maximum", global.clamped));
        }
        row.global_sizes = Some(global.sizes);
    }
}
