//! Several problems at once, problems over time, and tasks that come and do not finish.

use crate::common::*;
use schedlens::Report;
use schedlens::report::ProblemState::{Current, Past};
use schedlens::report::{Actor, Cause, GpuWork, Problem, ProblemState, Stage};

const START: &str = "|Starting BOINC client version 8.0.2 for windows_x86_64
|CUDA: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)
|OpenCL: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)
|Host name: pc";
const FED: &str = "Alpha|Requesting new tasks for NVIDIA GPU
Alpha|Scheduler request completed: got 2 new tasks";
const EMPTY: &str = "Alpha|Requesting new tasks for NVIDIA GPU
Alpha|Scheduler request completed: got 0 new tasks";
const MIXED: &str = "Alpha|Requesting new tasks for CPU and NVIDIA GPU
Alpha|Scheduler request completed: got 1 new tasks";

fn report(parts: &[&str]) -> Report {
    analyze(&paste(event_log(&[&[START], parts].concat())))
}

fn problems(report: &Report) -> &[Problem] {
    &report.projects[0].gpus[0].problems
}

fn causes(report: &Report) -> Vec<(Cause, ProblemState)> {
    problems(report).iter().map(|problem| (problem.cause, problem.state)).collect()
}

fn task(name: &str, has_output: bool) -> String {
    let ran = format!("Alpha|Starting task {name}\nAlpha|Computation for task {name} finished");
    if has_output {
        ran
    } else {
        format!("{ran}\nAlpha|Output file {name}_r0 for task {name} absent")
    }
}

#[test]
fn each_reason_of_one_reply_is_a_problem_in_every_view() {
    let report = report(&[
        EMPTY,
        "Alpha|Sieve needs 38.15MB more disk space.  You currently have 0.00 MB available and it needs 38.15 MB.",
        "Alpha|NVIDIA GPU: Upgrade to the latest driver to process tasks using your computer's GPU",
        "Alpha|Sieve needs 4000.00 MB RAM but only 2000.00 MB is available for use.",
    ]);
    assert_eq!(
        causes(&report),
        [Cause::Disk, Cause::Memory, Cause::PlanClass].map(|cause| (cause, Current))
    );
    let numbered = report.reply.iter().filter(|part| part.starts_with(char::is_numeric));
    assert_eq!((report.findings.len(), numbered.count()), (3, 3));
    assert!(
        ["disk", "memory", "too old"].iter().all(|word| report.verdict.sentence.contains(word))
    );
}

#[test]
fn a_problem_that_ended_keeps_its_times_also_in_a_facts_file() {
    let quota = "Alpha|This computer has finished a daily quota of 40 tasks";
    let input = paste(event_log(&[START, EMPTY, quota, EMPTY, quota, FED]));
    let report = analyze(&input);
    let [past] = problems(&report) else { panic!("{:?}", causes(&report)) };
    assert_eq!((past.cause, past.state, past.count), (Cause::DailyQuota, Past, 2));
    assert_eq!(past.first_seen.as_deref(), Some("2025-03-14T10:00:06"));
    assert_eq!(past.last_seen.as_deref(), Some("2025-03-14T10:00:09"));
    assert_eq!((report.exit_status(), report.projects[0].gpus[0].outcome), (0, GpuWork::GotWork));
    assert_eq!(
        json(&analyze(&paste(input.to_facts(false).unwrap())))["projects"],
        json(&report)["projects"]
    );
}

#[test]
fn a_date_that_can_be_read_two_ways_is_given_only_if_another_line_tells_how() {
    let first_seen = |next_date: &str| {
        let log = format!(
            "3/4/2025 10:00:00 | Alpha | work fetch suspended by user\n\
             {next_date} 11:00:00 | Alpha | update requested by user\n"
        );
        problems(&analyze(&paste(log)))[0].first_seen.clone()
    };
    assert_eq!(first_seen("3/5/2025"), None);
    assert_eq!(first_seen("3/15/2025").unwrap(), "2025-03-04T10:00:00");
    assert_eq!(first_seen("15/4/2025").unwrap(), "2025-04-03T10:00:00");
}

#[test]
fn a_switch_outlasts_a_restart_and_a_servers_answer_does_not() {
    let before =
        [EMPTY, "Alpha|Project has no tasks available", "Alpha|work fetch suspended by user"];
    let after = [START, "Alpha|URL https://example.org/; Computer ID 5; resource share 100"];
    let report = report(&[&before[..], &after].concat());
    assert_eq!(causes(&report), [(Cause::NoNewTasks, Current), (Cause::NoJobs, Past)]);
}

#[test]
fn empty_replies_for_the_gpu_outweigh_a_mixed_one_until_its_tasks_come() {
    let outcome = |parts: &[&str]| report(parts).projects[0].gpus[0].outcome;
    assert_eq!(outcome(&[EMPTY, MIXED]), GpuWork::Unknown);
    assert_eq!(outcome(&[EMPTY, EMPTY, MIXED]), GpuWork::NoWork);
    assert_eq!(outcome(&[EMPTY, EMPTY, MIXED, MIXED, MIXED]), GpuWork::Unknown);
    let program =
        |class| format!("Alpha|Finished download of sieve_1.00_windows_x86_64__{class}.exe");
    assert_eq!(outcome(&[EMPTY, EMPTY, MIXED, &program("cuda118")]), GpuWork::GotWork);
    assert_eq!(outcome(&[EMPTY, EMPTY, MIXED, &program("mt")]), GpuWork::NoWork);
}

#[test]
fn failures_in_a_row_last_until_a_task_of_the_same_app_succeeds() {
    let (first, second) = (task("gfn_1_0", false), task("gfn_2_0", false));
    let after = |last: &str| causes(&report(&[FED, &first, &second, last]));
    assert_eq!(after(&task("llr_1_0", true)), [(Cause::TaskFailed, Current)]);
    assert_eq!(after(&task("gfn_3_0", true)), [(Cause::TaskFailed, Past)]);
    assert_eq!(report(&[FED, &first]).exit_status(), 1);
    assert_eq!(report(&[FED, &first, &task("llr_1_0", true)]).exit_status(), 0);
}

#[test]
fn a_cpu_task_that_fails_is_no_problem_of_the_gpu() {
    let program = "Alpha|Finished download of llr_1.00_windows_x86_64.exe";
    let report = report(&[FED, program, &task("llr_1_0", false), &task("llr_2_0", false)]);
    assert_eq!((causes(&report), report.verdict.cause), (Vec::new(), None));
    assert!(codes(&report).contains(&"task-failed"));
}

#[test]
fn each_line_on_a_task_or_project_has_its_cause_and_one_actor() {
    use Actor::{Admin, Volunteer};
    let failed = |words: &str| {
        format!("Requesting new tasks for NVIDIA GPU\nAlpha|Scheduler request failed: {words}")
    };
    for (line, cause, actor) in [
        ("Aborting task t_1: exceeded elapsed time limit 90.0", Cause::TaskFailed, Volunteer),
        (
            "Aborting task t_1: working set size > client RAM limit: 9MB > 8MB",
            Cause::TaskFailed,
            Volunteer,
        ),
        (
            "Aborting task t_1: resident set size > client RAM limit: 9MB > 8MB",
            Cause::TaskFailed,
            Volunteer,
        ),
        ("Signature verification failed for sieve.exe", Cause::DownloadFailed, Admin),
        ("Checksum or signature error for sieve.exe", Cause::DownloadFailed, Admin),
        ("[error] Process creation failed: Access is denied.", Cause::TaskFailed, Volunteer),
        ("Task t_1 exited with a DLL initialization error.", Cause::TaskFailed, Volunteer),
        (
            "Task t_1 postponed for 600 seconds: Waiting for GPU memory",
            Cause::TaskPostponed,
            Volunteer,
        ),
        ("Output file t_1_r0 for task t_1 exceeds size limit.", Cause::TaskFailed, Admin),
        ("[error] Can't handle task t_1 in scheduler reply", Cause::TaskFailed, Volunteer),
        ("Project has ended - OK to detach", Cause::NotAsking, Volunteer),
        (&failed("HTTP gateway timeout"), Cause::Unreachable, Admin),
        (&failed("Couldn't resolve proxy name"), Cause::Unreachable, Volunteer),
    ] {
        let line = format!("Alpha|{line}");
        let report = report(&[FED, &line, &line]);
        assert_eq!((report.verdict.cause, report.verdict.actor), (Some(cause), actor), "{line}");
        assert_eq!(
            (report.projects[0].actor, problems(&report)[0].actor),
            (actor, actor),
            "{line}"
        );
    }
}

#[test]
fn a_switch_of_the_configuration_ends_when_the_file_is_read_without_it() {
    let off = "|Config: don't use coprocessors";
    let reread = "|Re-reading cc_config.xml";
    assert_eq!(causes(&report(&[off, reread, FED])), [(Cause::GpuIgnored, Past)]);
    assert_eq!(causes(&report(&[FED, reread, off])), [(Cause::GpuIgnored, Current)]);
}

#[test]
fn a_pause_of_all_computing_stops_the_request_and_one_of_the_gpu_only_the_task() {
    let stop = |line| {
        let path = report(&[FED, line]).path;
        path.into_iter().find(|step| step.status == StepStatus::Stopped).unwrap().stage
    };
    assert_eq!(stop("|Suspending computation - user request"), Stage::Dispatched);
    assert_eq!(stop("|Suspending GPU computation - user request"), Stage::App);
}

#[test]
fn an_exclusion_for_one_app_is_read_whole() {
    let config = "<cc_config><options><exclude_gpu><url>https://example.org/</url><app>sieve</app>\
        <type>NVIDIA</type></exclude_gpu></options></cc_config>";
    let report = analyze(&paste(config));
    assert_eq!(codes(&report), ["gpu-disabled-by-config"]);
    assert!(report.findings[0].message.contains("of type NVIDIA is excluded for an app"));
}

#[test]
fn boinccmds_tasks_show_a_gpu_at_work_and_one_that_is_missing() {
    let tasks = |resources: &str| {
        analyze(&paste(format!(
            "======== Tasks ========\n1) -----------\n   name: t_1\n   \
             project URL: https://example.org/\n   resources: 0.9 CPUs + {resources}\n"
        )))
    };
    assert_eq!(tasks("1 NVIDIA GPU").projects[0].outcome, GpuWork::GotWork);
    assert_eq!(tasks("1 NVIDIA GPU (missing)").verdict.cause, Some(Cause::TaskFailed));
}

#[test]
fn lspci_shows_the_card_that_the_client_lacks() {
    let log = event_log(&[
        "|Starting BOINC client version 8.0.2 for x86_64-pc-linux-gnu",
        "|No usable GPUs found",
    ]);
    let card =
        "01:00.0 VGA compatible controller: NVIDIA Corporation AD107 [GeForce RTX 4060] (rev a1)";
    let report = analyze(&paste(log).document("lspci", card));
    assert!(report.verdict.sentence.contains("has an NVIDIA GPU"), "{}", report.verdict.sentence);
}

#[test]
fn a_log_gives_the_same_problems_wherever_it_is_cut_into_files() {
    let whole = event_log(&[
        START,
        "|Config: don't use coprocessors\nAlpha|work fetch suspended by user\n|Re-reading cc_config.xml",
        "|Suspending computation - user request",
        START,
        "Alpha|URL https://alpha.example/; Computer ID 1; resource share 100",
    ]);
    let expected = analyze(&paste(&*whole));
    assert_eq!(causes(&expected)[0], (Cause::NoNewTasks, Current));
    for (cut, _) in whole.match_indices('\n').filter(|(cut, _)| cut + 1 < whole.len()) {
        let (older, newer) = whole.split_at(cut + 1);
        let in_files = analyze(&paste(older).document("newer", newer).document("again", older));
        assert_eq!(problems(&in_files), problems(&expected), "{newer}");
    }
}

#[test]
fn logs_whose_dates_give_no_order_are_said_to_count_as_given() {
    let log = |date: &str, line: &str| format!("{date} 10:00:00 | Alpha | {line}\n");
    let remarks = |[one, other]: [&str; 2]| {
        let input = paste(log(one, "work fetch suspended by user"))
            .document("b", log(other, "work fetch resumed by user"));
        analyze(&input).inputs.iter().flat_map(|input| input.remarks.clone()).collect::<String>()
    };
    assert!(remarks(["01/02/26", "02/01/26"]).contains("given last"));
    assert!(!remarks(["01.02.26", "02.01.26"]).contains("given last"));
}

#[test]
fn the_clients_notices_about_tasks_that_cannot_run_are_problems() {
    for (line, cause) in [
        ("Alpha|Some tasks need more memory than allowed by your preferences.", Cause::Memory),
        ("Alpha|File referenced in app_info.xml does not exist: sieve.exe", Cause::AppInfo),
        (
            "|Preference settings don't allow computing (5.00 > 3.00). Please review.",
            Cause::Suspended,
        ),
    ] {
        assert_eq!(report(&[FED, line]).verdict.cause, Some(cause), "{line}");
        let later = report(&[FED, line, "|Resuming GPU computation", &task("a_1", true)]);
        assert_eq!(causes(&later), [(cause, Past)], "{line}");
    }
    for line in
        ["|Docker jobs are present but Docker is missing", "|Podman jobs are present but not"]
    {
        assert_eq!(report(&[FED, line]).verdict.actor, Actor::Volunteer);
    }
}

#[test]
fn a_message_that_has_lost_its_letters_is_named_as_such() {
    assert!(analyze(&paste(bytes("faults/ansi-1251.txt"))).verdict.sentence.contains("UTF-8"));
}

#[test]
fn an_old_mac_that_is_sent_a_gpu_class_as_cpu_tasks_is_told_so() {
    let log = event_log(&["|Starting BOINC client version 7.20.5 for arm64-apple-darwin
|OpenCL: Apple M2 0: Apple M2 (driver version 1.2 1.0, device version OpenCL 1.2, 10923MB, 10923MB available, 80 GFLOPS peak)
|Host name: mac
Alpha|Requesting new tasks for CPU and Apple M2
Alpha|Scheduler request completed: got 2 new tasks"]);
    let version = "<version_num>1</version_num><plan_class>apple_gpu_old</plan_class>";
    let state = format!(
        "<client_state><project><master_url>https://alpha.example/</master_url>\
         <project_name>Alpha</project_name></project><app_version>{version}</app_version>\
         <result>{version}<state>2</state></result></client_state>"
    );
    assert_eq!(
        analyze(&paste(log).document("state", state)).verdict.cause,
        Some(Cause::BookedAsCpu)
    );
}

#[test]
fn neither_stray_lines_nor_the_bulk_of_a_log_hide_what_follows_them() {
    let strays = "a\n".repeat(100_000);
    let bulk = event_log(&[FED]).repeat(2000);
    let config = "<cc_config><options><no_gpus>1</no_gpus></options></cc_config>\n";
    let last = event_log(&["Alpha|work fetch suspended by user"]);
    let text = [&*event_log(&[START]), &bulk, config, &strays, &last].concat();
    let report = analyze(&paste(text.replace('\n', "\r\n")));
    assert_eq!(causes(&report), [(Cause::GpuIgnored, Current), (Cause::NoNewTasks, Current)]);
    let lines = report
        .findings
        .iter()
        .flat_map(|finding| &finding.evidence)
        .filter_map(|one| one.at.as_ref());
    let lines: Vec<_> = lines.map(|at| at.line).collect();
    assert!(lines.contains(&4005) && lines.contains(&104_006), "{lines:?}");
}
