//! No step loses work or overrides a preference without saying so, and each can be followed.

use std::collections::BTreeSet;

use crate::common::*;
use schedlens::report::{Actor, Cause, Remedy};
use schedlens::{Input, Report};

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
    let all: Value = serde_json::from_str(&text("../formats/facts-3.json")).unwrap();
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

fn remedies(report: &Report) -> Vec<String> {
    let texts =
        |remedy: &Remedy| remedy.changes.iter().map(|one| one.text.clone()).collect::<Vec<_>>();
    report.remedies.iter().map(|remedy| texts(remedy).join("; ")).collect()
}

fn new_mac() -> Input {
    paste(bytes("dispatch/requests/m2-8.0-gpu.xml"))
}

#[test]
fn a_change_to_the_database_ends_with_reread_db() {
    for (column, values) in
        [("beta", [0, 1]), ("max_core_version", [70_000; 2]), ("homogeneous_redundancy", [1; 2])]
    {
        let mut versions = format!("app,platform,version_num,plan_class,{column}\n");
        for (number, value) in (100..).zip(values) {
            versions += &format!("a,arm64-apple-darwin,{number},opencl_apple_gpu,{value}\n");
        }
        let report = analyze(&new_mac().app_versions(versions));
        assert!(report.verdict.sentence.contains("touch reread_db"), "{}", report.verdict.sentence);
        let changes = report.remedies.iter().flat_map(|remedy| &remedy.changes);
        let of_admin: Vec<_> = changes.filter(|change| change.actor == Actor::Admin).collect();
        assert!(!of_admin.is_empty(), "{column}");
        assert!(of_admin.iter().all(|change| change.text.contains("reread_db")), "{of_admin:?}");
    }
}

#[test]
fn redundancy_is_switched_off_where_it_is_on_and_its_risk_is_named() {
    for (of_app, of_project) in [(1, 0), (0, 1), (1, 1)] {
        let project = Input::new()
            .app_versions(format!(
                "app,platform,version_num,plan_class,homogeneous_redundancy\n\
                 a,arm64-apple-darwin,100,opencl_apple_gpu,{of_app}"
            ))
            .config(format!(
                "<config><daily_result_quota>9</daily_result_quota>\
                 <homogeneous_redundancy>{of_project}</homogeneous_redundancy></config>"
            ));
        let with_host =
            analyze(&project.clone().document("a", bytes("dispatch/requests/m2-8.0-gpu.xml")));
        let linted = analyze(&project).findings.remove(0).advice;
        for step in [&with_host.verdict.sentence, &remedies(&with_host)[0], &linted] {
            assert!(step.contains("fail validation"), "{step}");
            let places = ["for the app", "config.xml"].map(|place| step.contains(place));
            assert_eq!(places, [of_app == 1, of_project == 1], "{step}");
        }
    }
}

#[test]
fn a_first_spec_is_said_to_switch_the_built_in_classes_off() {
    let versions = "app,platform,version_num,plan_class\na,windows_x86_64,100,my_gpu";
    let is_warned = |input: Input| {
        let findings = analyze(&input.app_versions(versions)).findings;
        let undefined = findings.iter().find(|finding| finding.code == "class-undefined").unwrap();
        undefined.advice.contains("switches off all built-in classes")
    };
    assert!(is_warned(Input::new()));
    assert!(!is_warned(Input::new().spec(bytes("dispatch/specs/recipe.xml"))));
}

/// On a real server, a version that was published alone brought no task.
#[test]
fn a_new_version_is_held_to_the_gates_of_its_app() {
    for (case, also_needed) in [("beta-app", "Allow beta work"), ("redundant-app", "redundancy")] {
        let file = |name: &str| bytes(&format!("corners-2/remedy-publish-{case}/{name}"));
        let input = paste(file("request.xml"))
            .spec(file("spec.xml"))
            .app_versions(file("app-versions.tsv"))
            .config(file("config.xml"));
        let remedies = remedies(&analyze(&input));
        assert!(!remedies.is_empty(), "{case}");
        assert!(remedies.iter().all(|remedy| remedy.contains(also_needed)), "{remedies:?}");
    }
}

#[test]
fn a_tag_about_the_gpu_is_not_taken_for_one_about_the_cpu() {
    let ignored = |tag: &str| {
        let spec = format!(
            "<plan_classes><plan_class><name>cuda</name><gpu_type>nvidia</gpu_type><cuda/>\
             <{tag}>1</{tag}></plan_class></plan_classes>"
        );
        let mut findings = analyze(&Input::new().spec(spec)).findings.into_iter();
        findings.find(|finding| finding.code == "tag-ignored").unwrap()
    };
    for tag in ["gpu_model_regex", "gpu_vendor_regex", "gpu_feature", "min_ngpus", "gpu_frac"] {
        let finding = ignored(tag);
        assert!(finding.fix.is_none() && !finding.advice.contains("cpu"), "{finding:?}");
    }
    assert!(ignored("gpu_model_regex").advice.starts_with("No tag tests a GPU's model"));
    assert!(ignored("cpu_modle_regex").advice.contains("<cpu_model_regex>"));
}
