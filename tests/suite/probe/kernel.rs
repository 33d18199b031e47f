//! `probe --run`, on PoCL and on the mock driver.

use std::path::Path;

use schedlens::Report;

use super::drivers::{POCL, command, mock, report};
use crate::common::*;

const RUN: [&str; 3] = ["--run", "--timeout", "600"];

/// Also checks that the saved probe tells the same.
fn on_pocl(build_flags: &str) -> Report {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("probe.txt");
    let mut command = command(Path::new(POCL), Path::new(""), &RUN);
    command.arg("--save").arg(&file);
    let live = report(
        command.env("POCL_CACHE_DIR", folder.path()).env("POCL_EXTRA_BUILD_FLAGS", build_flags),
    );
    let saved = std::fs::read_to_string(file).unwrap();
    assert!(!saved.contains(folder.path().file_name().unwrap().to_str().unwrap()));
    assert_eq!(substance(&analyze(&paste(saved))), substance(&live));
    live
}

fn failure(report: &Report) -> &str {
    assert!(!report.kernel_runs[0].passed);
    &report.findings.iter().find(|finding| finding.code == "kernel-failed").unwrap().message
}

#[test]
fn the_kernel_runs_in_both_precisions() {
    let report = on_pocl("");
    let [run] = &report.kernel_runs[..] else { panic!("one device") };
    assert!(run.passed && run.fp32_flops.is_some() && run.fp64_flops.is_some(), "{run:?}");
    assert!(report.highlights[0].contains("in FP64") && !codes(&report).contains(&"kernel-failed"));
}

#[test]
fn a_kernel_that_does_not_build_is_a_finding_with_the_compilers_reason() {
    let report = on_pocl("-Dscale=1");
    assert!(
        failure(&report).contains("(OpenCL error -11): expected identifier"),
        "{}",
        failure(&report)
    );
}

#[test]
fn wrong_results_are_noticed() {
    assert!(
        failure(&on_pocl("-Dcount_up(x,y,z)=count_up(x,int/**/unused,z) -Drounds=0"))
            .contains("wrong results")
    );
}

#[test]
fn a_gpu_that_is_listed_and_cannot_be_opened_is_in_the_verdict() {
    let report = mock("nvidia-opencl", &RUN);
    assert!(failure(&report).contains("opening the device failed (OpenCL error -2)"));
    assert!(report.verdict.sentence.contains("OpenCL tasks would fail"), "{:?}", report.verdict);
}
