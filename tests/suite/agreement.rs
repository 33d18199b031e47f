//! Verdict, path, tables, reply and exit status are views of one diagnosis, and never disagree.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::common::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use schedlens::report::{Actor, GpuAtProject, GpuWork, ProblemState, Severity, Stage};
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
    let lifelike = listing("lifelike").into_iter().filter(|name| !name.ends_with(".tsv"));
    files.extend(lifelike.map(|scenario| scenario + "/data/stdoutdae.txt"));
    for folder in captures().into_iter().chain(scenarios) {
        files.extend(listing(&folder));
    }
    files
        .retain(|file| path(file).is_file() && !file.ends_with(".json") && !file.ends_with(".ini"));
    assert!(files.len() > 500, "{}", files.len());
    files
}

fn is_stopped(report: &Report) -> bool {
    [Outcome::Refused, Outcome::BookedAsCpu].contains(&report.verdict.outcome)
}

fn check_path(report: &Report) -> Result<(), &'static str> {
    let with = |status| report.path.iter().filter(|step| step.status == status).count();
    let ends = |step: &&schedlens::report::Step| {
        [StepStatus::Stopped, StepStatus::Unknown].contains(&step.status)
    };
    let behind = report.path.iter().skip_while(|step| !ends(step)).skip(1);
    if with(StepStatus::Stopped) != usize::from(is_stopped(report)) {
        Err("the path stops where the verdict does not, or the reverse")
    } else if with(StepStatus::Unknown) != usize::from(report.verdict.outcome == Outcome::Unknown) {
        Err("only one of path and verdict is unknown")
    } else if behind.clone().any(|step| step.status != StepStatus::NotReached)
        || behind.count() != with(StepStatus::NotReached)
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
    } else if report.exit_status() == 3 && report.verdict.outcome != Outcome::Unknown {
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
    let wanted = match report.verdict.outcome {
        Outcome::Eligible => Service::GpuJob,
        Outcome::Refused => Service::Nothing,
        Outcome::BookedAsCpu => Service::BookedAsCpu,
        _ => Service::Unknown,
    };
    let on_server = &report.servers.iter().find(|on| on.server == report.server).unwrap().resources;
    let mut gpus = on_server.iter().filter(|served| served.resource != "CPU");
    let row = report
        .projects
        .iter()
        .find(|project| Some(&project.name) == report.verdict.project.as_ref());
    let stops_before_app = report
        .path
        .iter()
        .any(|step| step.status == StepStatus::Stopped && step.stage < Stage::App);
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

fn check_problems(report: &Report) -> Result<(), &'static str> {
    for row in &report.projects {
        let is_first = |gpu: &GpuAtProject| {
            let first = gpu.problems.first().filter(|first| first.state == ProblemState::Current);
            first.is_some_and(|first| Some(first.cause) == row.cause && first.actor == row.actor)
        };
        if row.is_wrong && !row.gpus.iter().any(is_first) {
            return Err("a project's cause and actor are not those of a GPU's first problem");
        }
        if Some(&row.name) == report.verdict.project.as_ref() && row.actor != report.verdict.actor {
            return Err("the verdict's actor is not its project's");
        }
    }
    Ok(())
}

/// What each clause of the replies has stood for. However they are worded, one that opens a reply
/// must always mean the same outcome, and one that closes it the same actor.
#[derive(Default)]
struct Wordings {
    tells_of_stop: BTreeMap<String, bool>,
    asks_volunteer: BTreeMap<String, bool>,
}

impl Wordings {
    fn check_reply(&mut self, report: &Report) -> Result<(), &'static str> {
        let keeps_meaning = |meanings: &mut BTreeMap<_, _>, clause: &str, meaning| {
            *meanings.entry(clause.to_owned()).or_insert(meaning) == meaning
        };
        let replies = report.replies.as_ref().unwrap();
        let first = &replies.admin[0];
        // The first sentence thanks the volunteer.
        let opening = first.split(". ").nth(1).unwrap().split(": ").next().unwrap();
        let first_problem = replies.admin.get(1).filter(|next| next.starts_with("1. "));
        let closing = first_problem.unwrap_or(first).rsplit(". ").next().unwrap();
        let actor = report.verdict.actor;
        let all = [&replies.admin[..], &replies.helper].concat().join(" ");
        if !keeps_meaning(&mut self.tells_of_stop, opening, is_stopped(report)) {
            Err("a stopped GPU and one that is not are told the same")
        } else if is_stopped(report)
            && actor != Actor::Nobody
            && !keeps_meaning(&mut self.asks_volunteer, closing, actor == Actor::Volunteer)
        {
            Err("a volunteer who must act and one who need not are told the same")
        } else if ["sched_request", "client_state"].iter().any(|file| all.contains(file)) {
            Err("the reply names a file that holds the account key")
        } else {
            Ok(())
        }
    }

    /// Without both meanings, nothing could have clashed.
    fn assert_varied(&self) {
        for meanings in [&self.tells_of_stop, &self.asks_volunteer] {
            assert!(meanings.values().any(|&is| is) && meanings.values().any(|&is| !is));
        }
    }
}

fn assert_agreement(input: &Input, name: &str, wordings: &mut Wordings) {
    let report = schedlens::analyze(input).unwrap_or_else(|error| panic!("{name}: {error}"));
    if report.verdict.outcome == Outcome::NoHost {
        return;
    }
    for check in [check_path, check_findings, check_tables, check_problems] {
        assert_eq!(check(&report), Ok(()), "{name}: {}", report.verdict.sentence);
    }
    assert_eq!(wordings.check_reply(&report), Ok(()), "{name}: {:?}", report.reply);
}

#[test]
fn the_views_of_every_fixture_agree() {
    let mut wordings = Wordings::default();
    for file in hosts() {
        for server in SERVERS {
            let name = format!("{file} on {server}");
            assert_agreement(&paste(bytes(&file)).server(server), &name, &mut wordings);
        }
    }
    wordings.assert_varied();
}

fn one_or_none(folders: &[&str]) -> impl Strategy<Value = Option<String>> + use<> {
    proptest::option::of(select(
        folders.iter().flat_map(|folder| listing(folder)).collect::<Vec<_>>(),
    ))
}

#[test]
fn the_views_agree_for_any_host_at_any_project() {
    let cases = (
        select(hosts()),
        one_or_none(&["dispatch/specs", "plan-classes/specs"]),
        one_or_none(&["dispatch/app-versions"]),
        one_or_none(&["dispatch/prefs"]),
        select(SERVERS.to_vec()),
    );
    let wordings = RefCell::new(Wordings::default());
    let mut runner = TestRunner::new(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(10),
        failure_persistence: None,
        ..ProptestConfig::default()
    });
    let result = runner.run(&cases, |(host, spec, versions, preferences, server)| {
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
        assert_agreement(&input, &host, &mut wordings.borrow_mut());
        Ok(())
    });
    result.unwrap();
    wordings.borrow().assert_varied();
}
