//! What runs on each device, and the changes to the client's files.

use super::{Block, Extent, table};
use crate::report::{ConfigFix, DeviceTasks, Report};
use crate::words::sentences;

/// One task on each device is what everybody expects.
pub fn tasks_at_once(report: &Report, extent: Extent) -> Vec<Block> {
    let is_usual = |device: &DeviceTasks| device.tasks == 1;
    let has_tasks = report.tasks_at_once.iter().any(|device| device.tasks > 0);
    let is_aside =
        report.tasks_at_once.iter().all(is_usual) || !has_tasks && report.config_fixes.is_empty();
    if report.tasks_at_once.is_empty() || !extent.shows(is_aside) {
        return Vec::new();
    }
    let row = |device: &DeviceTasks| {
        let name = format!("{} {}: {}", device.group.log_name(), device.device, device.name);
        vec![name, device.tasks.to_string(), device.limit.clone().unwrap_or_else(|| "-".to_owned())]
    };
    vec![table(
        &["Device", "Tasks after a restart", "Limited by"],
        report.tasks_at_once.iter().map(row).collect(),
    )]
}

pub fn config_fixes(report: &Report) -> Vec<Block> {
    let lines: Vec<_> = report.config_fixes.iter().map(config_fix).collect();
    if lines.is_empty() { Vec::new() } else { vec![Block::List(lines)] }
}

pub fn config_fix(fix: &ConfigFix) -> String {
    let of_project = fix.project.as_ref().map_or(String::new(), |name| format!(" of {name}"));
    let applied =
        if fix.needs_restart { "It needs a restart." } else { "\"Read config files\" applies it." };
    format!(
        "{}{of_project}: {}",
        fix.file,
        sentences(&[&sentences(&fix.changes), &fix.effect, applied])
    )
}
