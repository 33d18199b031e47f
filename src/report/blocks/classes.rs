//! Each class's answer, check by check.

use super::{Block, Extent};
use crate::report::{Check, PlanClass, Report, Usage};
use crate::report::{CheckResult, ClassAnswer};
use crate::words::{self, figure};

pub fn classes(report: &Report, extent: Extent) -> Vec<Block> {
    let mut blocks = Vec::new();
    for class in report.plan_classes.iter().filter(|class| extent.shows(class.aside)) {
        // A passed check matters where it is the verdict's class that passes.
        let shows_passed =
            extent == Extent::All || report.verdict.class.as_ref() == Some(&class.name);
        let mut lines = Vec::new();
        for (check, result) in results(class) {
            if shows_passed || check.result != CheckResult::Pass {
                lines.push(check_line(class, check, result));
            }
        }
        lines.extend(class.usage.as_ref().map(usage));
        blocks.extend([
            Block::Lead(None, format!("{}: {}", class.name, class.verdict)),
            Block::List(lines),
        ]);
    }
    blocks
}

fn check_line(class: &PlanClass, check: &Check, result: &str) -> String {
    let mut line =
        format!("{}: {result}. Needs {}.", words::check_title(&check.id), check.required);
    if !["yes", "unknown"].contains(&check.actual.as_str()) {
        line += &format!(" Has {}.", check.actual);
    }
    if class.verdict == ClassAnswer::Unknown
        && let Some(settle) = &check.settled_by
    {
        line += &format!(" {settle}");
    }
    line
}

/// The checks that the scheduler makes, each with its result, saying where it stops.
pub fn results(class: &PlanClass) -> Vec<(&Check, &'static str)> {
    let mut results = Vec::new();
    let mut has_stopped = false;
    for check in &class.checks {
        let result = match check.result {
            CheckResult::Skipped => continue,
            CheckResult::Fail if has_stopped => "would also fail",
            CheckResult::Fail => "fails, and stops here",
            CheckResult::Pass if has_stopped => "would pass",
            CheckResult::Pass => words::check_passed(&check.id),
            CheckResult::Unknown => "unknown",
        };
        has_stopped |= check.result == CheckResult::Fail;
        results.push((check, result));
    }
    results
}

/// What is not known is left out.
pub fn usage(usage: &Usage) -> String {
    let share = |amount: Option<f64>, of: &str| Some(format!("{} x {of}", figure(amount?, 3)));
    let memory = |bytes: Option<f64>, label: &str| {
        Some(format!("{} of {label}", words::megabytes(bytes.filter(|&bytes| bytes != 0.0)?)))
    };
    let gpu = match usage.resource.as_str() {
        "cpu" => "no GPU".to_owned(),
        resource => share(usage.gpu_usage, resource).unwrap_or_else(|| resource.to_owned()),
    };
    let reserved = [
        Some(gpu),
        share(usage.avg_ncpus, "CPU"),
        memory(usage.gpu_ram, "GPU memory"),
        memory(usage.mem_usage, "memory"),
    ];
    let reserved: Vec<_> = reserved.into_iter().flatten().collect();
    let mut line = format!("A task reserves {}.", words::and_list(&reserved));
    for (label, flops) in [("Projected speed", usage.projected_flops), ("Peak", usage.peak_flops)] {
        line.extend(flops.map(|flops| format!(" {label}: {}.", words::flops(flops))));
    }
    if let Some(cmdline) = usage.cmdline.as_deref().filter(|cmdline| !cmdline.is_empty()) {
        line += &format!(" Command line: {}", cmdline.trim());
    }
    line
}
