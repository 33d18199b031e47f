//! Asking CUDA and NVML, and drivers that BOINC cannot use.

use std::path::Path;

use schedlens::Report;

use super::drivers::{command, mock, mock_command, report, stub_named};
use crate::common::*;

const INSTALLED: [&str; 2] = ["libcuda.so", "libnvidia-ml.so.1"];
const CLASSES: [&str; 4] = ["--class", "cuda_fermi", "--class", "opencl_nvidia_101"];

fn verdicts(report: &Report) -> Vec<ClassAnswer> {
    report.plan_classes.iter().map(|class| class.verdict).collect()
}

fn without_opencl(libraries: &[&str], init: &str) -> Report {
    let (no_drivers, libraries) = (tempfile::tempdir().unwrap(), stub_named(libraries));
    let mut command = command(no_drivers.path(), Path::new(""), &CLASSES);
    // Debian's loader takes no notice of this.
    command.env("OCL_ICD_FILENAMES", "libnvidia-opencl.so.1");
    report(command.env("LD_LIBRARY_PATH", libraries.path()).env("STUB_CUDA_INIT", init))
}

#[test]
fn it_predicts_what_the_real_clients_reported_through_cuda() {
    let libraries = stub_named(&INSTALLED);
    for client in ["7.20.5", "8.2.15"] {
        let capture = format!("client/captures/{client}/nvidia-unequal--cuda");
        let mut command = mock_command("nvidia-unequal", &["--set", &format!("client={client}")]);
        let probed = report(command.env("LD_LIBRARY_PATH", libraries.path()));
        assert_same_coprocs(&probed, &capture, true);

        let real = analyze(&paste(text(&format!("{capture}/sched_request.xml"))));
        let facts = |report: &Report| serde_json::to_value(&report.host.coprocs[0]).unwrap();
        assert_eq!(facts(&probed), facts(&real));
        assert_eq!(probed.host.gpus.len(), 2);
    }
}

#[test]
fn a_saved_probe_of_a_real_card_agrees_with_the_real_clients_request() {
    let saved = paste(text("../formats/probe-1-run.txt")).set("client", "7.20.5");
    assert_same_coprocs(&analyze(&saved), "h200", true);
}

#[test]
fn cuda_finds_a_card_whose_opencl_driver_is_not_registered() {
    let report = without_opencl(&["libcuda.so", "libnvidia-ml.so.1", "libnvidia-opencl.so.1"], "0");
    assert_eq!(verdicts(&report), [ClassAnswer::Accepted, ClassAnswer::Rejected]);
    let finding = report.findings.iter().find(|finding| finding.code == "driver-unusable").unwrap();
    assert!(finding.advice.contains("libnvidia-opencl.so.1 into /etc/OpenCL/vendors/nvidia.icd"));
}

#[test]
fn a_cuda_that_boinc_cannot_use_is_the_cause() {
    assert!(
        without_opencl(&["libcuda.so.1"], "0").verdict.sentence.contains("only as libcuda.so.1")
    );
    assert!(
        without_opencl(&INSTALLED, "803").verdict.sentence.contains("does not start (error 803)")
    );
    assert!(!codes(&without_opencl(&INSTALLED, "100")).contains(&"driver-unusable"));
}

#[test]
fn without_cuda_a_cuda_class_is_refused() {
    assert_eq!(
        verdicts(&mock("nvidia-opencl", &CLASSES)),
        [ClassAnswer::Rejected, ClassAnswer::Accepted]
    );
}

#[test]
fn a_crash_in_cuda_leaves_its_facts_unknown_and_opencls_whole() {
    let libraries = stub_named(&INSTALLED);
    let mut command = mock_command("nvidia-opencl", &CLASSES);
    let report =
        report(command.env("LD_LIBRARY_PATH", libraries.path()).env("STUB_CUDA_INIT", "crash"));
    assert_eq!(verdicts(&report), [ClassAnswer::Unknown, ClassAnswer::Accepted]);
    assert!(codes(&report).contains(&"detection-failed"));
}

#[test]
fn a_probe_that_did_not_ask_cuda_is_no_certain_refusal() {
    let outcome = |sections: &str| {
        let saved = format!("schedlens probe 1\n{sections}\n[outcome]\nlisting = \"whole\"\n[end]");
        analyze(&paste(saved)).verdict.outcome
    };
    assert_eq!(outcome("[opencl]"), Outcome::Unknown);
    assert_eq!(outcome("[opencl] [cuda] library = \"missing\""), Outcome::Refused);
    assert_eq!(outcome("[machine] os = \"macos\" [opencl]"), Outcome::Refused);
}

#[test]
fn a_busy_card_counts_beside_its_idle_twin_unless_the_client_sees_free_memory() {
    let card = |bus: u8, free: u64| {
        format!(
            r#"[cuda_device] name = "GTX 1650" major = "7" minor = "5" pci_bus = "{bus}"
            total_memory = "4000000000" free_memory = "{free}""#
        )
    };
    let saved = format!(
        "schedlens probe 1\n[opencl]\n[cuda]\n{}\n{}\n[outcome]\nlisting = \"whole\"\n[end]",
        card(1, 3_900_000_000),
        card(2, 500_000_000)
    );
    let count = |client| analyze(&paste(&*saved).set("client", client)).host.coprocs[0].count;
    assert_eq!(["8.2.15", "7.20.5", "7.16.6"].map(count), [Some(2), Some(2), Some(1)]);
}
