//! Logs in which things change, or in which GPUs and projects fare differently.

use crate::common::*;
use schedlens::Report;
use schedlens::report::{Actor, Cause, GpuWork};

const RTX: &str = "|OpenCL: NVIDIA GPU 0: RTX 3060 (driver version 551.23, device version OpenCL 3.0 CUDA, 12288MB, 12288MB available, 12738 GFLOPS peak)";
const UHD: &str = "|OpenCL: Intel GPU 0: UHD 770 (driver version 31.0, device version OpenCL 3.0 NEO, 13000MB, 13000MB available, 400 GFLOPS peak)";
const OLD_DRIVER: &str =
    "Alpha|NVIDIA GPU: Upgrade to the latest driver to process tasks using your computer's GPU";

fn read(parts: &[&str]) -> Report {
    analyze(&paste(event_log(parts)))
}

fn request(project: &str, processors: &str, tasks: u32) -> String {
    format!(
        "{project}|Sending scheduler request: To fetch work.\n{project}|Requesting new tasks for {processors}\n\
        {project}|Scheduler request completed: got {tasks} new tasks"
    )
}

#[test]
fn a_later_answer_lifts_a_refusal_of_the_host() {
    let refusal = "Alpha|Project is temporarily shut down for maintenance";
    let asked = request("Alpha", "NVIDIA GPU", 0);
    assert_eq!(read(&[RTX, &asked, refusal]).verdict.cause, Some(Cause::ServerDown));
    assert_eq!(read(&[RTX, &asked, refusal, &asked]).verdict.cause, Some(Cause::Unstated));
    assert_ne!(
        read(&[RTX, &asked, refusal, &request("Alpha", "CPU", 3)]).verdict.cause,
        Some(Cause::ServerDown)
    );
}

#[test]
fn a_request_for_the_gpu_shows_that_remote_desktop_has_ended() {
    let block = "|Remote desktop in use; disabling GPU tasks";
    assert_eq!(read(&[RTX, block]).verdict.cause, Some(Cause::Suspended));
    assert_eq!(read(&[RTX, block, &request("Alpha", "NVIDIA GPU", 5)]).verdict.cause, None);
}

#[test]
fn an_exclusion_lasts_until_the_configuration_is_read_again() {
    let exclusion = "Alpha|Config: excluded GPU.  Type: NVIDIA.  App: all.  Device: all";
    assert_eq!(read(&[RTX, exclusion]).verdict.cause, Some(Cause::Excluded));
    let report =
        read(&[RTX, exclusion, "|Re-reading cc_config.xml", &request("Alpha", "NVIDIA GPU", 5)]);
    assert_eq!(report.projects[0].outcome, GpuWork::GotWork);
}

#[test]
fn a_warning_beside_mixed_tasks_is_told_and_keeps_an_earlier_refusal() {
    let mixed = request("Alpha", "CPU and NVIDIA GPU", 3);
    let alone = read(&[RTX, &mixed, OLD_DRIVER]).verdict;
    assert!(
        alone.outcome == Outcome::Unknown && alone.sentence.contains("Driver 551.23 is too old")
    );
    let again = read(&[RTX, &request("Alpha", "NVIDIA GPU", 0), OLD_DRIVER, &mixed, OLD_DRIVER]);
    assert_eq!(again.verdict.cause, Some(Cause::PlanClass));
}

#[test]
fn a_lesser_gpu_that_is_switched_off_is_no_fault() {
    let off = "Alpha|Not using Intel GPU: project preferences";
    let full = "Alpha|Not requesting tasks: don't need (CPU: job cache full; NVIDIA GPU: job cache full; Intel GPU: blocked by project preferences)";
    let report = read(&[RTX, UHD, off, full]);
    assert_eq!((report.verdict.cause, report.exit_status()), (Some(Cause::CacheFull), 0));
    assert_eq!(read(&[RTX, UHD, off, &request("Alpha", "NVIDIA GPU", 2)]).exit_status(), 0);
}

#[test]
fn an_idle_card_is_named_although_a_lesser_gpu_is_fed() {
    let report =
        read(&[RTX, UHD, &request("Alpha", "Intel GPU", 4), &request("Alpha", "NVIDIA GPU", 0)]);
    assert_eq!(report.exit_status(), 1);
    assert_eq!(report.verdict.sentence.matches("sent no tasks for RTX 3060").count(), 1);
    assert!(
        report.projects[0].brief.contains("RTX 3060") && report.reply[1].contains("your RTX 3060")
    );
}

#[test]
fn only_a_pause_of_the_gpu_leaves_the_last_answer_standing() {
    let fed = request("Alpha", "NVIDIA GPU", 2);
    let offline = read(&[RTX, &fed, "|Suspending network activity - user request"]).verdict;
    assert!(offline.cause == Some(Cause::Suspended) && !offline.sentence.contains("do not run"));
    let in_use = "|Suspending GPU computation - computer is in use";
    assert_eq!(
        read(&[RTX, in_use, &request("Alpha", "NVIDIA GPU", 0)]).verdict.cause,
        Some(Cause::Unstated)
    );
}

#[test]
fn the_clients_test_of_the_network_tells_who_acts() {
    let failed = "Alpha|Scheduler request failed: Couldn't connect to server";
    let offline = "|BOINC can't access Internet - check network connection or proxy configuration.";
    let online = "|Internet access OK - project servers may be temporarily down.";
    assert_eq!(
        [offline, online].map(|test| read(&[failed, test]).verdict.actor),
        [Actor::Volunteer, Actor::Admin]
    );
}

#[test]
fn earlier_tasks_rule_out_the_plan_class_as_the_reason_for_silence() {
    let verdict =
        read(&[RTX, &request("Alpha", "NVIDIA GPU", 5), &request("Alpha", "NVIDIA GPU", 0)])
            .verdict;
    assert!(
        verdict.sentence.contains("none on the last request")
            && !verdict.sentence.contains("plan class")
    );
}

#[test]
fn tasks_that_come_and_fail_are_a_warning() {
    for line in [
        "Alpha|Output file a_0 for task a absent",
        "Alpha|Giving up on download of a.exe: permanent HTTP error",
        "Alpha|Aborting task a_0: exceeded elapsed time limit 1200.00 (1000.00G/0.83G)",
        "Alpha|Aborting task a_0: exceeded memory limit 900.00MB > 800.00MB",
        "Alpha|Aborting task a_0: exceeded disk limit: 900.00MB > 800.00MB",
        "Alpha|Task a_0 postponed for 900 seconds: Waiting for GPU memory",
    ] {
        let report = read(&[RTX, &request("Alpha", "NVIDIA GPU", 2), line]);
        assert!(codes(&report).contains(&"task-failed") && report.exit_status() == 1, "{line}");
    }
}

#[test]
fn a_card_that_has_vanished_needs_its_driver_and_no_reset() {
    let report = read(&[
        "|Starting BOINC client version 8.0.2 for windows_x86_64",
        UHD,
        "|Host name: pc",
        "Alpha|Application uses missing NVIDIA GPU",
    ]);
    assert!(
        report.verdict.sentence.contains("reinstall the GPU's driver"),
        "{}",
        report.verdict.sentence
    );
}

#[test]
fn the_verdict_prefers_a_project_that_was_asked_for_gpu_tasks() {
    let stopped = "Beta|work fetch suspended by user";
    let report = read(&[RTX, stopped, &request("Alpha", "NVIDIA GPU", 0), OLD_DRIVER]);
    assert_eq!(report.verdict.project.as_deref(), Some("Alpha"));
    let cpu_only = "Beta|Requesting new tasks for CPU\nBeta|Scheduler request failed: HTTP internal server error";
    assert_eq!(read(&[RTX, cpu_only, &request("Alpha", "NVIDIA GPU", 2)]).exit_status(), 0);
}

#[test]
fn a_removed_project_is_forgotten() {
    let report = read(&[
        RTX,
        &request("Beta", "NVIDIA GPU", 0),
        "Beta|Detaching from project",
        &request("Alpha", "NVIDIA GPU", 2),
    ]);
    assert_eq!((report.projects.len(), report.exit_status()), (1, 0));
}

#[test]
fn projects_stay_apart_in_a_log_without_seconds_or_tabs() {
    let log = "1 Alpha@Home 14-03-2025 10:00 Requesting new tasks for NVIDIA GPU\n\
        2 Alpha@Home 14-03-2025 10:00 Scheduler request completed: got 0 new tasks\n\
        3 Beta Grid 14-03-2025 10:01 Requesting new tasks for NVIDIA GPU\n\
        4 Beta Grid 14-03-2025 10:01 Scheduler request completed: got 4 new tasks";
    let report = analyze(&paste(log));
    let rows: Vec<_> =
        report.projects.iter().map(|project| (project.name.as_str(), project.outcome)).collect();
    assert_eq!(rows, [("Alpha@Home", GpuWork::NoWork), ("Beta Grid", GpuWork::GotWork)]);
}

#[test]
fn what_a_project_answered_does_not_hold_for_another_client() {
    let old_mac = paste(bytes("pastes/apple-m2-7x-no-work.txt"));
    assert_eq!(analyze(&old_mac).verdict.outcome, Outcome::Refused);
    assert_eq!(analyze(&old_mac.set("client", "8.2.15")).verdict.outcome, Outcome::Eligible);
}

#[test]
fn a_start_without_lines_on_gpus_does_not_show_that_there_is_none() {
    let start = "|Starting BOINC client version 8.0.2 for windows_x86_64";
    let verdict = read(&[start, "|Host name: pc"]).verdict;
    assert_eq!((verdict.outcome, verdict.cause), (Outcome::Unknown, None));
    let verdict = read(&[start, "|No usable GPUs found", "|Host name: pc"]).verdict;
    assert_eq!(verdict.cause, Some(Cause::NoGpu));
}

#[test]
fn a_failed_task_is_named_before_a_postponed_one() {
    let postponed = "Alpha|Task a_0 postponed for 900 seconds: Waiting for GPU memory";
    let aborted = "Alpha|Aborting task a_1: exceeded elapsed time limit 12.00 (10.00G/0.83G)";
    let sentence =
        read(&[RTX, &request("Alpha", "NVIDIA GPU", 2), postponed, aborted]).verdict.sentence;
    assert!(sentence.contains("past the time limit"), "{sentence}");
}

#[test]
fn a_failed_request_names_whoever_takes_the_first_step() {
    for (words, actor, step) in [
        ("Peer certificate cannot be authenticated", Actor::Volunteer, "computer's date"),
        ("Couldn't resolve host name", Actor::Volunteer, "Open the project's web site"),
        ("HTTP internal server error", Actor::Admin, "Check the web server"),
    ] {
        let failed = format!("Alpha|Scheduler request failed: {words}");
        let verdict = read(&[RTX, "Alpha|Requesting new tasks for NVIDIA GPU", &failed]).verdict;
        assert_eq!(verdict.actor, actor, "{words}");
        assert!(verdict.sentence.contains(step), "{}", verdict.sentence);
    }
}

#[test]
fn an_empty_queue_leaves_the_feeder_to_the_admin() {
    let empty = "Alpha|Project has no tasks available";
    let sentence = read(&[RTX, &request("Alpha", "NVIDIA GPU", 0), empty]).verdict.sentence;
    assert!(sentence.contains("try again") && sentence.contains("admin should"), "{sentence}");
}

#[test]
fn an_admin_does_not_guess_at_their_own_server() {
    let replies = read(&[RTX, &request("Alpha", "NVIDIA GPU", 0)]).replies.unwrap();
    let reply = replies.admin.join(" ");
    assert!(reply.contains("tell us the time"), "{reply}");
    assert!(!reply.contains("stock server") && !reply.contains("If the project has"), "{reply}");
}

#[test]
fn client_6_does_not_show_that_a_card_lacks_opencl() {
    let report = read(&[
        "|Starting BOINC client version 6.12.34 for windows_x86_64",
        "|ATI GPU 0: ATI Radeon HD 5800 series (CAL version 1.4.1523, 1024MB, 2720 GFLOPS peak)",
        "|ATI GPU is OpenCL-capable",
        "|Host name: pc",
    ]);
    assert!(report.host.gpus.len() == 1 && !codes(&report).contains(&"no-opencl"));
}
