//! Verdicts that are easy to get wrong.

use crate::common::*;
use schedlens::report::{Actor, Cause};
use schedlens::{Format, Input, Server};

const NVIDIA_START: &str = "Starting BOINC client version 8.2.15 for x86_64-pc-linux-gnu";

fn request(name: &str) -> Input {
    paste(bytes(&format!("dispatch/requests/{name}.xml")))
}

fn nvidia_request() -> Input {
    paste(bytes("h200/sched_request.xml"))
}

fn spec_of(class: &str) -> String {
    format!("<plan_classes>\n{class}\n</plan_classes>")
}

#[test]
fn a_class_does_not_inherit_a_warning_that_mentions_its_name() {
    let report = analyze(&nvidia_request().spec(bytes("faults/class-named-nvidia.xml")));
    assert!(codes(&report).contains(&"tag-ignored"));
    assert_eq!((report.verdict.outcome, report.verdict.actor), (Outcome::Eligible, Actor::Nobody));
}

#[test]
fn a_mac_that_reports_its_model_from_client_8_is_not_taken_for_linux() {
    let report = analyze(&paste(bytes("faults/client-8-model-name.txt")));
    assert!(report.verdict.sentence.contains("Official Mac builds"));
    assert!(!report.findings.iter().any(|finding| format!("{finding:?}").contains("Asahi")));
}

#[test]
fn the_class_for_old_macs_sends_cpu_tasks_on_every_server() {
    for server in SERVERS {
        let input = request("m2-7.24-both").server(server);
        let class = analyze(&input).last_resort.unwrap().class.unwrap();
        let report = analyze(&input.spec(spec_of(&class)));
        assert_eq!(
            (report.verdict.outcome, report.last_resort),
            (Outcome::BookedAsCpu, None),
            "{server}"
        );
    }
}

#[test]
fn the_last_resort_accepts_a_mac_under_rosetta() {
    let input = paste(bytes("faults/rosetta-request.xml"));
    let class = analyze(&input).last_resort.unwrap().class.unwrap();
    assert_eq!(
        analyze(&input.spec(spec_of(&class))).plan_classes[0].verdict,
        ClassAnswer::Accepted
    );
}

#[test]
fn a_refused_spec_does_not_stop_the_anonymous_platform() {
    let report =
        analyze(&request("m2-8.0-anon-gpu").spec(bytes("plan-classes/specs/edit_bom.xml")));
    assert!(codes(&report).contains(&"spec-refused"));
    assert_eq!(report.verdict.outcome, Outcome::Eligible);
    assert_eq!(report.dispatch.unwrap().resources[0].outcome, Service::GpuJob);
}

#[test]
fn a_server_that_drops_apple_gpus_is_a_warning() {
    let report = analyze(&request("m2-8.0-both").server(Server::V1_4));
    assert_eq!((report.verdict.actor, report.exit_status()), (Actor::Admin, 1));
}

#[test]
fn a_gpu_whose_tasks_are_discarded_is_not_eligible() {
    let report = analyze(&paste(bytes("pastes/apple-m3pro-802-discarded.txt")));
    assert_eq!(report.verdict.cause, Some(Cause::TaskFailed));
}

#[test]
fn a_preference_stops_the_gpu_without_app_versions() {
    let report =
        analyze(&request("m2-8.0-both").preferences(bytes("dispatch/prefs/no_apple_gpu.xml")));
    assert_eq!(
        (report.verdict.cause, report.verdict.actor),
        (Some(Cause::GpuOffInPreferences), Actor::Volunteer)
    );
}

#[test]
fn a_request_is_matched_with_its_own_host_in_a_scheduler_log() {
    let own = text("h200/sched_request.xml");
    let id = regex_lite::Regex::new("<hostid>[0-9]*<").unwrap();
    let with_log = |host: u32| {
        let request = id.replace(&own, format!("<hostid>{host}<")).into_owned();
        analyze(&paste(request).document("log", bytes("faults/two-hosts.log"))).verdict.cause
    };
    assert_eq!((with_log(1), with_log(999)), (None, Some(Cause::PlanClass)));
}

#[test]
fn of_two_logs_the_one_with_the_later_date_counts() {
    let newer = format!("02-Mar-2026 10:00:00 [---] {NVIDIA_START}\n");
    let older =
        format!("01-Mar-2026 10:00:00 [---] {}\n", NVIDIA_START.replace("8.2.15", "7.20.5"));
    for (first, second) in [(&newer, &older), (&older, &newer)] {
        let report = analyze(&paste(first.as_str()).document("second", second.as_str()));
        assert_eq!(report.host.client_version.as_deref(), Some("8.2.15"));
    }
}

#[test]
fn an_exclusion_holds_only_for_its_project() {
    let config = "<cc_config><options><exclude_gpu><url>https://other.example/</url></exclude_gpu></options></cc_config>";
    let input = nvidia_request().document("cc_config.xml", config);
    assert_eq!(analyze(&input).verdict.outcome, Outcome::Eligible);
    assert_eq!(
        analyze(&input.set("project", "other.example")).verdict.cause,
        Some(Cause::Excluded)
    );
}

#[test]
fn a_class_in_a_tasks_output_is_no_spec() {
    let stderr = "<result><stderr_out><plan_class><name>x</name></plan_class></stderr_out></result>\n</scheduler_request>";
    let request = text("dispatch/requests/m2-8.0-both.xml").replace("</scheduler_request>", stderr);
    assert!(analyze(&paste(request)).plan_classes.iter().all(|class| class.name != "x"));
}

#[test]
fn the_order_of_settings_does_not_matter() {
    let profile = paste(bytes("client/machines/apple-m2.system_profiler.txt"));
    let one = analyze(&profile.clone().set("gpu_ram_mb", "8192").set("has_opencl", "1"));
    let other = analyze(&profile.clone().set("has_opencl", "1").set("gpu_ram_mb", "8192"));
    assert_eq!(one.host.gpus[0].ram_bytes, Some(8 << 30));
    assert_eq!((one.host, one.verdict), (other.host, other.verdict));
    assert!(schedlens::analyze(&profile.set("cpus", "-3")).is_err());
}

#[test]
fn a_new_class_for_an_old_card_is_one_step() {
    let log = format!(
        "{NVIDIA_START}\nOpenCL: AMD/ATI GPU 0: Cypress (driver version 1.4, device version OpenCL 1.1 AMD-APP, 1024MB, 1024MB available, 2720 GFLOPS peak)\nHost name: x"
    );
    let report = analyze(
        &paste(log)
            .spec(spec_of("<plan_class><name>mt</name><max_threads>4</max_threads></plan_class>")),
    );
    let steps: Vec<_> = report.remedies.iter().map(|remedy| remedy.changes.len()).collect();
    assert_eq!(steps, [1]);
}

#[test]
fn the_report_on_a_healthy_mac_leaves_out_other_hosts_versions() {
    let mut versions = text("dispatch/app-versions/gpu.tsv");
    let own = versions.lines().nth(1).unwrap().to_owned();
    for number in 0..75 {
        versions += &format!("{}\n", own.replace("arm64-apple-darwin", &format!("other-{number}")));
    }
    let report = analyze(&request("m2-8.0-both").app_versions(versions));
    assert_eq!(report.exit_status(), 0);
    assert!(
        !report.render(Format::Text).contains("other-7")
            && report.render_all(Format::Text).contains("other-7")
    );
    let alone =
        analyze(&request("m2-8.0-both").app_versions(bytes("dispatch/app-versions/gpu.tsv")));
    assert_eq!(
        report.render(Format::Text).lines().count(),
        alone.render(Format::Text).lines().count()
    );
}

fn log_of_two_projects() -> String {
    let line =
        |project: &str, message: &str| format!("14.03.2025 10:00:00 | {project} | {message}\n");
    line("", "Starting BOINC client version 8.0.2 for windows_x86_64")
        + &line(
            "",
            "OpenCL: NVIDIA GPU 0: RTX 3060 (driver version 551.23, device version OpenCL 3.0 CUDA, 12288MB, 12288MB available, 12738 GFLOPS peak)",
        )
        + &line("Alpha", "URL https://alpha.example/; Computer ID 1; resource share 100")
        + &line("Beta", "URL https://beta.example/; Computer ID 2; resource share 100")
}

#[test]
fn files_that_belong_to_no_known_project_ask_for_a_choice() {
    let hints = |input: Input| {
        let input = input.app_versions(bytes("dispatch/app-versions/gpu.tsv"));
        analyze(&input).verdict.sentence.matches("--set project=NAME").count()
    };
    let start = log_of_two_projects();
    let answered = format!(
        "{start}14.03.2025 10:00:01 | Alpha | Requesting new tasks for NVIDIA GPU\n\
        14.03.2025 10:00:02 | Alpha | Scheduler request completed: got 0 new tasks\n"
    );
    for log in [start, answered] {
        assert_eq!(hints(paste(log.clone())), 1);
        assert_eq!(hints(paste(log).set("project", "Alpha")), 0);
    }
}

#[test]
fn a_log_without_an_answer_is_not_asked_for_again() {
    let input = paste(log_of_two_projects()).document("apps.txt", bytes("site/1.6/apps.txt"));
    let sentence = analyze(&input.set("project", "Alpha")).verdict.sentence;
    assert!(
        sentence.contains("not public") && sentence.contains("update the project"),
        "{sentence}"
    );
    assert!(!sentence.contains("Add the event log"), "{sentence}");
}
