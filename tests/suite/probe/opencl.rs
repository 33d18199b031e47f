//! Listing OpenCL's devices.

use std::path::Path;
use std::process::Command;

use schedlens::Report;

use super::drivers::{MOCK_OPENCL, POCL, mock, probe};
use crate::common::*;

fn machine_with_answer(query: &str, answer: &str) -> tempfile::NamedTempFile {
    let machine = text("client/machines/apple-m2.ini");
    let lines = machine.lines().map(|line| {
        if line.starts_with(&format!("{query} ")) {
            format!("{query} = {answer}\n")
        } else {
            format!("{line}\n")
        }
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, lines.collect::<String>()).unwrap();
    file
}

fn with_answer(query: &str, answer: &str, words: &[&str]) -> Report {
    probe(&MOCK_OPENCL, machine_with_answer(query, answer).path(), words)
}

#[test]
fn it_predicts_what_each_real_client_reported() {
    let plain: Vec<_> = captures().into_iter().filter(|capture| !capture.contains("--")).collect();
    assert_eq!(plain.len(), 60);
    for capture in plain {
        let [.., build, machine] = capture.split('/').collect::<Vec<_>>()[..] else {
            unreachable!()
        };
        let (client, profile) = (
            format!("client={}", build.trim_end_matches("-apple")),
            format!("client/machines/{machine}.system_profiler.txt"),
        );
        let is_mac = build.ends_with("-apple");
        let mut words =
            vec!["--set", &client, "--set", if is_mac { "os=macos" } else { "os=linux" }];
        words.extend((is_mac && path(&profile).exists()).then_some(profile.as_str()));
        assert_same_coprocs(&mock(machine, &words), &capture, true);
    }
}

#[test]
fn a_crash_or_a_hang_is_a_finding() {
    for (answer, word) in [("!crash", "crashed"), ("!hang", "hung")] {
        let report = with_answer("CL_DEVICE_MAX_CLOCK_FREQUENCY", answer, &["--timeout", "3"]);
        let finding = &report.findings[0];
        assert!(
            finding.code == "detection-failed"
                && finding
                    .message
                    .contains(&format!("{word} during CL_DEVICE_MAX_CLOCK_FREQUENCY")),
            "{finding:?}"
        );
    }
}

fn wait_for<T>(look: impl Fn() -> Option<T>) -> Option<T> {
    (0..1000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        look()
    })
}

#[test]
fn killing_the_probe_ends_a_child_whose_driver_hangs() {
    let machine = machine_with_answer("CL_DEVICE_MAX_CLOCK_FREQUENCY", "!hang");
    let mut parent = Command::new(env!("CARGO_BIN_EXE_schedlens"))
        .args(["probe", "--timeout", "600"])
        .env("OCL_ICD_VENDORS", &*MOCK_OPENCL)
        .env("MOCK_ICD_FILE", machine.path())
        .spawn()
        .unwrap();
    let about = |process: &str, file: &str| {
        std::fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default()
    };
    let is_child = |process: &String| {
        about(process, "status").contains(&format!("PPid:\t{}\n", parent.id()))
            && about(process, "maps").contains("libmock_icd")
    };
    let child = wait_for(|| {
        let processes = std::fs::read_dir("/proc").unwrap().flatten();
        processes.filter_map(|entry| entry.file_name().into_string().ok()).find(is_child)
    });
    parent.kill().unwrap();
    parent.wait().unwrap();
    let child = child.unwrap();
    // A process that has ended has no memory, even before it is reaped.
    let ended = wait_for(|| about(&child, "maps").is_empty().then_some(()));
    assert!(ended.is_some(), "process {child} runs on");
}

#[test]
fn a_failed_query_is_one_unknown_fact_unless_the_client_would_drop_the_device() {
    let report = with_answer("CL_DEVICE_MAX_CLOCK_FREQUENCY", "!error -5", &[]);
    assert!(
        report.host.coprocs.is_empty() && report.findings[0].message.contains("drops Apple M2")
    );
    assert_eq!(with_answer("CL_DEVICE_MAX_MEM_ALLOC_SIZE", "!error -5", &[]).host.coprocs.len(), 1);
}

#[test]
fn no_driver_and_no_gpu_are_ordinary_answers() {
    let nothing = tempfile::tempdir().unwrap();
    let message = |drivers: &Path| {
        probe(drivers, Path::new(""), &["--class", "opencl_cpu_intel"])
            .findings
            .into_iter()
            .find(|finding| finding.code == "no-gpu")
            .unwrap()
            .message
    };
    assert!(message(nothing.path()).contains("OpenCL has no driver that finds a device"));
    assert!(message(Path::new(POCL)).contains("lists no GPU"));
    let without_library = analyze(&paste(
        "schedlens probe 1\n[opencl]\nlibrary = \"missing\"\n[cuda]\n[outcome]\nlisting = \"whole\"\n[end]",
    ));
    assert!(without_library.findings[0].message.contains("No OpenCL library"));
}

#[test]
fn pocl_is_an_opencl_cpu() {
    let report = probe(
        Path::new(POCL),
        Path::new(""),
        &["--spec", "plan-classes/specs/gpu.xml", "--class", "cpu_cl"],
    );
    assert_eq!(
        (report.host.gpus.len(), report.plan_classes[0].verdict),
        (0, ClassAnswer::Accepted)
    );
    assert!(report.highlights[0].starts_with("OpenCL also runs on the CPU"));
}

#[test]
fn an_apple_gpu_leads_with_the_libraries_that_find_it() {
    let report = mock("apple-m2", &["--set", "os=macos", "--set", "client=8.2.4"]);
    assert!(
        report.highlights[0].contains("finds Apple M2 only with BOINC's library of 8.2.0 or later")
    );
}

#[test]
fn a_saved_probe_gives_the_same_report_and_holds_nothing_personal() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("probe");
    let live = mock(
        "intel-igpu-arc",
        &["--save", file.to_str().unwrap(), "--data-dir", "client/captures/8.2.15/two-others"],
    );
    let differences: Vec<_> = live
        .findings
        .iter()
        .filter(|finding| finding.code == "client-differs")
        .map(|finding| finding.message.as_str())
        .collect();
    assert!(
        differences[0].contains("did not report it") && differences[1].contains("no longer lists"),
        "{differences:?}"
    );
    let saved = std::fs::read_to_string(&file).unwrap();
    let host_name = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
    assert!(
        !saved.contains("example-host")
            && !saved.contains(&format!("\"{}", host_name.trim()))
            && !saved.contains("cccccccc")
    );
    let differs = |report: &schedlens::Report| -> Vec<_> {
        let own = report.findings.iter().filter(|finding| finding.code == "client-differs");
        own.map(|finding| finding.message.clone()).collect()
    };
    let posted = |saved: &str| analyze(&paste(format!("Here:\n[code]{saved}[/code]")));
    assert_eq!(differs(&posted(&saved)), differences);
    // The rest of a data directory is not saved, so the whole is compared without one.
    let alone = mock("intel-igpu-arc", &["--save", file.to_str().unwrap()]);
    assert_eq!(substance(&posted(&std::fs::read_to_string(&file).unwrap())), substance(&alone));
    assert!(
        !codes(&mock("two-others", &["--data-dir", "client/captures/8.2.15/two-others"]))
            .contains(&"client-differs")
    );
}

#[test]
fn a_data_directory_tells_its_own_cause_beside_the_probe() {
    for machine in ["nvidia-opencl", "pocl-cpu"] {
        let sentence = mock(machine, &["--data-dir", "lifelike/l38/data"]).verdict.sentence;
        assert!(sentence.contains("gpu_usage") && !sentence.contains("OpenCL"), "{sentence}");
    }
}

#[test]
fn a_registered_driver_without_a_device_is_not_called_missing() {
    let no_devices = tempfile::NamedTempFile::new().unwrap();
    let sentence = probe(&MOCK_OPENCL, no_devices.path(), &[]).verdict.sentence;
    assert!(sentence.contains("is registered, and finds no device"), "{sentence}");
}
