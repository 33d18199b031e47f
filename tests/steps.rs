//! No step loses work or overrides a preference without saying so, and each can be followed.
#![allow(clippy::unwrap_used)]

mod common;

use std::collections::BTreeSet;

use common::*;
use schedlens::Report;
use schedlens::report::{Actor, Cause};

const START: &str = "|Starting BOINC client version 8.2.15 for x86_64-pc-linux-gnu
|OpenCL: NVIDIA GPU 0: RTX 3060 (driver version 551.23, device version OpenCL 3.0 CUDA, 12288MB, 12288MB available, 12738 GFLOPS peak)
|Host name: pc
Alpha|Requesting new tasks for NVIDIA GPU
Alpha|Scheduler request completed: got 2 new tasks";

/// A healthy log, and then these lines. Each is a project, a bar and a message.
fn after_start(lines: &str) -> Report {
    analyze(&paste(event_log(&[START, lines])))
}

/// Every sentence that tells somebody what to do.
fn steps(report: &Report) -> Vec<String> {
    let mut steps = vec![report.verdict.sentence.clone()];
    steps.extend(report.projects.iter().map(|project| project.sentence.clone()));
    steps.extend(report.findings.iter().map(|finding| finding.advice.clone()));
    if let Some(replies) = &report.replies {
        steps.extend(replies.admin.iter().chain(&replies.helper).cloned());
    }
    steps
}

/// The sample of facts holds every hold, event and message. Each is put to a host on its own.
fn report_for_each_fact() -> Vec<Report> {
    use serde_json::{Value, json};
    let all: Value = serde_json::from_str(&text("../formats/facts-2.json")).unwrap();
    let healthy = paste(event_log(&[START])).to_facts(false).unwrap();
    let healthy: Value = serde_json::from_str(&healthy).unwrap();
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let project = &all["attachments"][0];

    let mut changes = Vec::new();
    for event in items(&all["host"]["events"]) {
        for activity in ["computing", "network", "gpu"] {
            if let Some(reason) = event.get("pauses_gpu") {
                let pause = json!([{"paused": {"activity": activity, "reason": reason}}]);
                changes.push(("/host", "events", pause));
            }
        }
        changes.push(("/host", "events", json!([event])));
    }
    for field in ["holds", "events"] {
        changes.extend(
            items(&project[field]).iter().map(|one| ("/attachments/0", field, json!([one]))),
        );
    }
    for detail in items(&project["exchanges"]).iter().flat_map(|one| items(&one["details"])) {
        let refusal = json!({"replied": {"tasks": 0}});
        let exchange =
            json!([{"asked": [{"gpu": "nvidia"}], "answer": refusal, "details": [detail]}]);
        changes.push(("/attachments/0", "exchanges", exchange));
    }

    let mut reports = Vec::new();
    for (place, field, value) in changes {
        for is_anonymous in [false, true] {
            let mut facts = healthy.clone();
            facts.pointer_mut(place).unwrap()[field] = value.clone();
            facts["attachments"][0]["is_anonymous"] = is_anonymous.into();
            reports.push(analyze(&paste(facts.to_string())));
        }
    }
    reports
}

fn all_steps() -> BTreeSet<String> {
    let pastes = ["pastes", "field"].into_iter().flat_map(listing);
    let mut reports: Vec<_> =
        pastes.filter_map(|file| schedlens::analyze(&paste(bytes(&file))).ok()).collect();
    reports.extend(report_for_each_fact());
    reports.iter().flat_map(steps).collect()
}

#[test]
fn each_step_says_what_it_costs_and_where_it_is() {
    // A step with one of the first words must hold the second too.
    let rules: [(&[&str], &str); 5] = [
        (&["abort the", "remove the project", "delete app_info.xml"], "loses"),
        (&["abort the", "remove the project", "delete app_info.xml"], "report"),
        (&[" tab", "Options, ", "Activity, "], "Advanced View"),
        (&["Computing preferences"], "overrides"),
        (&["post the event log"], "computer's name"),
    ];
    let all = all_steps();
    for (signs, needed) in rules {
        for sign in signs {
            let is_named = |step: &&String| step.replace(" table", "").contains(sign);
            let steps: Vec<_> = all.iter().filter(is_named).collect();
            assert!(!steps.is_empty(), "no step has {sign:?}");
            for step in steps {
                assert!(step.contains(needed), "{sign:?} without {needed:?}: {step}");
            }
        }
    }
    for step in all.iter().map(|step| step.to_lowercase()) {
        assert!(!step.contains("reset") && !step.contains(" always"), "{step}");
    }
}

#[test]
fn tasks_that_an_exclusion_strands_point_at_the_exclusion() {
    let report = analyze(&paste(bytes("lifelike/l32/data/stdoutdae.txt")));
    let verdict = &report.verdict;
    assert_eq!(
        (verdict.project.as_deref(), verdict.cause),
        (Some("Asteroid Shapes@home"), Some(Cause::Excluded))
    );

    let for_one_app = "Alpha|Config: excluded GPU.  Type: NVIDIA.  App: sieve.  Device: all";
    let stranded = format!("{for_one_app}\nAlpha|Missing coprocessor for task a_0");
    assert_eq!(after_start(for_one_app).verdict.cause, None);
    assert_eq!(after_start(&stranded).verdict.cause, Some(Cause::Excluded));

    let undone = after_start(&format!("{stranded}\n|Re-reading cc_config.xml")).verdict;
    assert!(undone.sentence.contains("Restart BOINC"), "{}", undone.sentence);
}

#[test]
fn a_version_whose_platform_the_client_changes_keeps_its_tasks() {
    let unsupported = "Alpha|App version has unsupported platform i686-pc-linux-gnu";
    assert_eq!(after_start(unsupported).verdict.cause, Some(Cause::TaskFailed));
    let changed = after_start(&format!("{unsupported}; changing to x86_64-pc-linux-gnu"));
    assert_eq!((changed.verdict.cause, changed.exit_status()), (None, 0));
}

#[test]
fn each_pause_has_the_step_that_undoes_it_alone() {
    use Actor::{Nobody, Volunteer};
    for (line, actor, step) in [
        ("computation - user request", Volunteer, "Run based on preferences"),
        ("GPU computation - user request", Volunteer, "Use GPU based on preferences"),
        ("network activity - user request", Volunteer, "Network activity based on preferences"),
        ("network activity - network transfer limit exceeded", Nobody, "by itself"),
        ("network activity - not connected to WiFi network", Volunteer, "Connect to a WiFi"),
        ("computation - battery thermal protection", Nobody, "cooled down"),
        ("computation - battery low", Volunteer, "Plug"),
        ("computation - requested by operating system", Nobody, "by itself"),
    ] {
        let report = after_start(&format!("|Suspending {line}"));
        let verdict = &report.verdict;
        assert_eq!((verdict.cause, verdict.actor), (Some(Cause::Suspended), actor), "{line}");
        assert!(verdict.sentence.contains(step), "{}", verdict.sentence);
        assert!(report.reply[0].contains(step), "{}", report.reply[0]);
    }
}
