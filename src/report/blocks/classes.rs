//! Each class's answer, check by check.

use super::block::or_unknown;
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

pub fn usage(usage: &Usage) -> String {
    let amount = |value: Option<f64>| figure(value.unwrap_or(f64::NAN), 3);
    let gpu = match usage.resource.as_str() {
        "cpu" => "no GPU".to_owned(),
        resource => format!("{} x {resource}", amount(usage.gpu_usage)),
    };
    let mut reserved = vec![gpu, format!("{} x CPU", amount(usage.avg_ncpus))];
    for (label, bytes) in [("GPU memory", usage.gpu_ram), ("memory", usage.mem_usage)] {
        match bytes {
            Some(0.0) => {}
            Some(bytes) => reserved.push(format!("{} of {label}", words::megabytes(bytes))),
            None => reserved.push(format!("an unknown amount of {label}")),
        }
    }
    let speed = |flops: Option<f64>| or_unknown(flops.map(words::flops));
    let mut line = format!(
        "A task reserves {}. Projected speed: {}. Peak: {}.",
        words::and_list(&reserved),
        speed(usage.projected_flops),
        speed(usage.peak_flops)
    );
    if usage.cmdline.as_deref() != Some("") {
        line += &format!(" Command line: {}", or_unknown(usage.cmdline.clone()).trim());
    }
    line
}
