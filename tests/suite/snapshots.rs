//! What people read for each fixture. `INSTA_UPDATE=always scripts/test native` renews the snapshots.

use crate::common::*;
use schedlens::{Format, Input, Report};

/// The verdict and the findings, without the tables.
fn summary(report: &Report) -> String {
    let mut lines = vec![report.verdict.sentence.clone()];
    for finding in &report.findings {
        let (severity, code) = (finding.severity, &finding.code);
        lines.push(format!("  {severity:?} {code}: {} {}", finding.message, finding.advice));
    }
    lines.join("\n") + "\n"
}

fn whole(report: &Report) -> String {
    report.render(Format::Text)
}

fn as_host(file: &str) -> Input {
    paste(bytes(file))
}

fn as_spec(file: &str) -> Input {
    Input::new().spec(bytes(file))
}

fn reports(files: &[String], input: fn(&str) -> Input, show: fn(&Report) -> String) -> String {
    let report = |file: &String| format!("==== {file}\n{}\n", show(&analyze(&input(file))));
    files.iter().map(report).collect()
}

fn files_in(folder: &str, part_of_name: &str) -> Vec<String> {
    listing(folder).into_iter().filter(|file| file.contains(part_of_name)).collect()
}

#[test]
fn pastes() {
    insta::assert_snapshot!(reports(&files_in("pastes", ".txt"), as_host, whole));
}

#[test]
fn captured_logs() {
    let logs: Vec<_> =
        captures().iter().flat_map(|capture| files_in(capture, "event_log")).collect();
    insta::assert_snapshot!(reports(&logs, as_host, summary));
}

#[test]
fn requests() {
    insta::assert_snapshot!(reports(&listing("plan-classes/hosts"), as_host, summary));
}

#[test]
fn scheduler_logs_and_replies() {
    let files = [listing("dispatch/logs"), listing("dispatch/replies")].concat();
    insta::assert_snapshot!(reports(&files, as_host, summary));
}

#[test]
fn edited_specs() {
    insta::assert_snapshot!(reports(&files_in("plan-classes/specs", "edit_"), as_spec, summary));
}
