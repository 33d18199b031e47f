//! Verdict, path, tables, reply and exit status are views of one diagnosis, and never disagree.

use crate::common::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use schedlens::report::{Actor, GpuWork, Severity, Stage};
use schedlens::{Input, Report};

fn hosts() -> Vec<String> {
    let mut files = Vec::new();
    for folder in [
        "pastes",
        "field",
        "plan-classes/hosts",
        "dispatch/requests",
        "dispatch/replies",
        "dispatch/logs",
        "h200",
    ] {
        files.extend(listing(folder));
    }
    let scenarios = listing("planted").into_iter().filter(|name| !name.ends_with(".tsv"));
    for folder in captures().into_iter().chain(scenarios) {
        files.extend(listing(&folder));
    }
    files.retain(|file| {
        path(file).is_file()
            && !file.ends_with(".json")
            && !file.ends_with(".ini")
            && schedlens::analyze(&paste(bytes(file))).is_ok()
    });
    assert!(files.len() > 500, "{}", files.len());
    files
}

fn is_stopped(report: &Report) -> bool {
    ["refused", "booked_as_cpu"].contains(&report.verdict.outcome.as_str())
}

fn check_path(report: &Report) -> Result<(), &'static str> {
    let with = |status: &str| report.path.iter().filter(|step| step.status == status).count();
    let ends =
        |step: &&schedlens::report::Step| ["stopped", "unknown"].contains(&step.status.as_str());
    let behind = report.path.iter().skip_while(|step| !ends(step)).skip(1);
    if with("stopped") != usize::from(is_stopped(report)) {
        Err("the path stops where the verdict does not, or the reverse")
    } else if with("unknown") != usize::from(report.verdict.outcome == "unknown") {
        Err("only one of path and verdict is unknown")
    } else if behind.clone().any(|step| step.status != "not_reached")
        || behind.count() != with("not_reached")
    {
        Err("the path goes on behind its end")
    } else {
        Ok(())
    }
}

fn check_findings(report: &Report) -> Result<(), &'static str> {
    let has_alarm = report.findings.iter().any(|finding| finding.severity > Severity::Note);
    let is_task_lost = |finding: &schedlens::report::Finding| {
        ["task-failed", "library-misses-gpu"].contains(&finding.code.as_str())
            && finding.severity == Severity::Error
    };
    let said = |finding: &&schedlens::report::Finding| finding.in_verdict;
    if is_stopped(report) && (report.exit_status() != 1 || report.verdict.cause.is_none()) {
        Err("a stop has no warning or no cause")
    } else if report.verdict.actor != Actor::Nobody && !has_alarm {
        Err("somebody must act on nothing")
    } else if report.exit_status() == 3 && report.verdict.outcome != "unknown" {
        Err("status 3 with a known verdict")
    } else if report.verdict.actor == Actor::Nobody && report.findings.iter().any(is_task_lost) {
        Err("nobody acts beside a failing task")
    } else if report
        .findings
        .iter()
        .filter(said)
        .any(|finding| !report.verdict.sentence.contains(&finding.message))
    {
        Err("a finding is left to a verdict that does not give it")
    } else {
        Ok(())
    }
}

fn check_tables(report: &Report) -> Result<(), &'static str> {
    let wanted = match report.verdict.outcome.as_str() {
        "eligible" => "gpu_job",
        "refused" => "nothing",
        other => other,
    };
    let on_server = &report.servers.iter().find(|on| on.server == report.server).unwrap().resources;
    let mut gpus = on_server.iter().filter(|served| served.resource != "CPU");
    let row = report
        .projects
        .iter()
        .find(|project| Some(&project.name) == report.verdict.project.as_ref());
    let stops_before_app =
        report.path.iter().any(|step| step.status == "stopped" && step.stage < Stage::App);
    if !report.host.coprocs.is_empty() && !gpus.any(|served| served.outcome == wanted) {
        Err("no GPU in the table fares as the verdict says")
    } else if report.dispatch.as_ref().is_some_and(|dispatch| dispatch.resources != *on_server) {
        Err("two tables differ")
    } else if row.is_some_and(|row| {
        row.cause != report.verdict.cause || row.outcome == GpuWork::GotWork && stops_before_app
    }) {
        Err("the project's row differs from the verdict")
    } else {
        Ok(())
    }
}

fn check_reply(report: &Report) -> Result<(), &'static str> {
    let replies = report.replies.as_ref().unwrap();
    let (first, all) =
        (&replies.admin[0], [&replies.admin[..], &replies.helper].concat().join(" "));
    if is_stopped(report) && first.contains("is eligible") {
        Err("the reply calls a stopped GPU eligible")
    } else if !is_stopped(report)
        && ["gets no", "sent no", "cannot run"].iter().any(|words| first.contains(words))
    {
        Err("the reply tells of a stop that the verdict does not have")
    } else if report.verdict.actor == Actor::Volunteer
        && first.contains("nothing for you to change")
    {
        Err("the reply lets off the one who must act")
    } else if ["scheduler request", "sched_request", "client_state", "whole file"]
        .iter()
        .any(|words| all.contains(words))
    {
        Err("the reply asks for a file that holds the account key")
    } else {
        Ok(())
    }
}

fn assert_agreement(input: &Input, name: &str) {
    let report = schedlens::analyze(input).unwrap_or_else(|error| panic!("{name}: {error}"));
    if report.verdict.outcome == "no_host" {
        return;
    }
    for check in [check_path, check_findings, check_tables, check_reply] {
        assert_eq!(check(&report), Ok(()), "{name}: {}", report.verdict.sentence);
    }
}

#[test]
fn the_views_of_every_fixture_agree() {
    for file in hosts() {
        for server in SERVERS {
            assert_agreement(&paste(bytes(&file)).server(server), &format!("{file} on {server}"));
        }
    }
}

fn one_or_none(folders: &[&str]) -> impl Strategy<Value = Option<String>> + use<> {
    proptest::option::of(select(
        folders.iter().flat_map(|folder| listing(folder)).collect::<Vec<_>>(),
    ))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_views_agree_for_any_host_at_any_project(
        host in select(hosts()),
        spec in one_or_none(&["dispatch/specs", "plan-classes/specs"]),
        versions in one_or_none(&["dispatch/app-versions"]),
        preferences in one_or_none(&["dispatch/prefs"]),
        server in select(SERVERS.to_vec()),
    ) {
        let mut input = paste(bytes(&host)).server(server);
        if let Some(spec) = &spec {
            input = input.spec(bytes(spec));
        }
        if let Some(versions) = &versions {
            input = input.app_versions(bytes(versions));
        }
        if let Some(preferences) = &preferences {
            input = input.preferences(bytes(preferences));
        }
        assert_agreement(&input, &format!("{host} {spec:?} {versions:?} {preferences:?} on {server}"));
    }
}
