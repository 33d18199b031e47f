//! The one sentence, the path of the GPU, and the reply to the volunteer.

use super::{Actor, Remedy, Severity, Stage, Step, Verdict};
use crate::case::{Case, Prospect, Route, os_for_grouping};
use crate::dispatch::Gate;
use crate::findings::Finding;
use crate::host::{Group, HostEvent, Os, Version};
use crate::plan::{Decision, Verdict as ClassVerdict};
use crate::words;

/// Why a route ends as it does, as a clause.
pub struct Cause {
    pub stage: Stage,
    pub actor: Actor,
    pub words: String,
}

pub struct Story {
    pub verdict: Verdict,
    pub path: Vec<Step>,
    gpu: String,
    cause: Cause,
    advice: Option<String>,
}

fn because(stage: Stage, actor: Actor, words: String) -> Cause {
    Cause { stage, actor, words }
}

pub fn cause(case: &Case, route: &Route) -> Cause {
    let (gpu, server) = (route.gpu, case.server);
    let class = route.decision.map(|decision| {
        let kind = if case.spec.is_none() { "built-in " } else { "" };
        let proviso = if case.project.names_classes() { "" } else { ", if the project uses it" };
        format!("{kind}class {}{proviso}", decision.rules.name)
    });
    let sent = route.row.map(words::version).or(class).unwrap_or_default();
    match route.prospect {
        Prospect::GpuJob => because(Stage::App, Actor::Nobody, sent),
        Prospect::BookedAsCpu => because(Stage::PlanClass, Actor::Admin, sent),
        _ if case.host.is_anonymous() && route.row.is_none() => because(
            Stage::Dispatched,
            Actor::Volunteer,
            format!("app_info.xml has no version for type {}", gpu.type_name),
        ),
        Prospect::Nothing if gpu.group == Group::Other && !case.host.is_anonymous() => {
            let is_old_mac = gpu.is_apple()
                && os_for_grouping(case.host).is_none_or(|os| os == Os::Macos)
                && case.resolved.stated_client < Some(Version::APPLE_GROUP);
            let (actor, who) = if is_old_mac {
                (Actor::Volunteer, "a client before 8.0")
            } else {
                (Actor::Admin, "the client")
            };
            because(
                Stage::Grouped,
                actor,
                format!("{who} reports it under its model name, which no server can book as a GPU"),
            )
        }
        Prospect::Nothing if server.type_seen(gpu).is_none() && !case.host.is_anonymous() => {
            because(
                Stage::Grouped,
                Actor::Admin,
                format!("server {server} does not know Apple GPUs and drops it from the request"),
            )
        }
        _ => later_cause(case, route),
    }
}

fn later_cause(case: &Case, route: &Route) -> Cause {
    let gate = route.row.and_then(|row| row.stopped.or(row.doubt));
    match (route.row.zip(case.dispatch.as_ref()), gate, route.decision) {
        (_, None | Some(Gate::PlanClass), Some(decision))
            if decision.verdict != ClassVerdict::Accepted =>
        {
            class_cause(case, &decision)
        }
        (Some((row, dispatch)), Some(gate), _) => {
            let actor =
                if matches!(gate, Gate::Preference(_) | Gate::NotRequested | Gate::ClientTooOld) {
                    Actor::Volunteer
                } else {
                    Actor::Admin
                };
            let words = words::gate(gate, row, dispatch).1;
            match row
                .decision
                .filter(|decision| decision.rules.books_gpu_as_cpu() && row.stopped.is_some())
            {
                Some(decision) => because(
                    Stage::Dispatched,
                    Actor::Admin,
                    format!("class {} books the CPU, and {words}", decision.rules.name),
                ),
                None if row.stopped.is_none() => because(
                    Stage::Dispatched,
                    Actor::Volunteer,
                    format!("it may be that {words}; add the whole scheduler request"),
                ),
                None => because(Stage::Dispatched, actor, words),
            }
        }
        (Some((row, _)), None, _) if row.client_misses.is_some() => {
            because(Stage::App, Actor::Admin, words::aborted(row.client_misses.unwrap_or_default()))
        }
        (.., Some(decision)) => because(
            Stage::PlanClass,
            Actor::Admin,
            format!("class {} books a GPU type that this client lacks", decision.rules.name),
        ),
        _ => {
            let what = if case.dispatch.is_some() { "app version" } else { "plan class" };
            because(Stage::PlanClass, Actor::Admin, format!("no {what} is meant for it"))
        }
    }
}

fn class_cause(case: &Case, decision: &Decision) -> Cause {
    let (name, selector) = (&decision.rules.name, &decision.rules.selector);
    let Some(check) = decision.deciding_check() else {
        return because(Stage::PlanClass, Actor::Nobody, String::new());
    };
    let answer = case.view.answer(&check.test, decision.device);
    if answer.passes.is_none() {
        let (settle, _) = words::what_settles(check, selector, &answer, decision.device);
        return because(
            Stage::PlanClass,
            Actor::Nobody,
            format!("class {name} needs {}, and {settle}", words::requirement(check, selector)),
        );
    }
    let actor = if words::can_volunteer_meet(check, decision.device) {
        Actor::Volunteer
    } else {
        Actor::Admin
    };
    because(
        Stage::PlanClass,
        actor,
        format!("class {name} {}", words::failure(check, selector, &answer, decision.device)),
    )
}

fn clause(finding: &Finding) -> String {
    words::decapitalised(finding.message.trim_end_matches('.'))
}

fn must_act(actor: Actor, verb: &str) -> String {
    if actor == Actor::Nobody {
        "nobody needs to act".to_owned()
    } else {
        format!("the {} {verb}", actor.word())
    }
}

pub fn tell(case: &Case, findings: &[Finding]) -> Story {
    if !case.has_host() {
        return without_host(case, findings);
    }
    let route = case.focus();
    let gpu = route
        .map(|route| route.gpu)
        .or(case.host.gpus.first().map(|gpu| &gpu.card))
        .map_or("this host", |gpu| gpu.name())
        .to_owned();
    let own_cause = route.map(|route| (route.prospect, cause(case, &route)));
    let is_earlier = |finding: &&Finding| {
        own_cause.as_ref().is_none_or(|(outcome, cause)| {
            *outcome > Prospect::Nothing || finding.rule.stage <= cause.stage
        })
    };
    let blocker = findings.iter().filter(|finding| finding.stops_work).find(is_earlier);
    let class = route.and_then(|route| route.decision).map(|decision| decision.rules.name.clone());
    let (outcome, mut cause) = match (blocker, own_cause) {
        (Some(finding), _) => {
            (Prospect::Nothing, because(finding.rule.stage, finding.actor, clause(finding)))
        }
        (None, Some(own @ (Prospect::Nothing, _))) => hinges_on_cpu_class(case).unwrap_or(own),
        (None, Some(own)) => own,
        (None, None) => without_gpu(case),
    };
    let is_relevant = |finding: &&Finding| {
        let is_about_class = class
            .as_ref()
            .is_some_and(|class| finding.message.split([' ', ',']).any(|word| word == class));
        finding.severity > Severity::Note
            && (is_about_class || finding.evidence.iter().all(|cue| cue.words.is_some()))
    };
    let caveat = findings.iter().find(is_relevant).filter(|_| outcome == Prospect::GpuJob);
    cause.actor = caveat.map_or(cause.actor, |finding| finding.actor);
    let (words, act) = (&cause.words, must_act(cause.actor, "must act"));
    let (key, sentence) = match (outcome, caveat) {
        (Prospect::GpuJob, None) => {
            ("eligible", format!("{gpu} is eligible for GPU work through {words}; {act}."))
        }
        (Prospect::GpuJob, Some(finding)) => (
            "eligible",
            format!(
                "{gpu} is eligible for GPU work through {words}, but {}; {}.",
                clause(finding),
                must_act(cause.actor, "should look")
            ),
        ),
        (Prospect::BookedAsCpu, _) => (
            "booked_as_cpu",
            format!(
                "{gpu} is eligible through {words}, but the job is booked on the CPU and nothing reserves the GPU; {act}."
            ),
        ),
        (Prospect::Nothing, _) => ("refused", format!("No GPU work for {gpu}: {words}; {act}.")),
        (Prospect::Unknown, _) => {
            ("unknown", format!("It is unknown whether {gpu} is eligible: {words}."))
        }
    };
    let path = path(case, route.as_ref(), outcome, &cause);
    let advice = blocker
        .or(caveat)
        .filter(|finding| finding.actor == Actor::Volunteer)
        .map(|finding| finding.advice.clone());
    Story {
        verdict: Verdict { outcome: key.to_owned(), sentence, actor: cause.actor, class },
        path,
        gpu,
        cause,
        advice,
    }
}

/// Where only CPU classes were asked about, an undecided one is the answer.
fn hinges_on_cpu_class(case: &Case) -> Option<(Prospect, Cause)> {
    let has_gpu_class = case.routes().iter().any(|route| route.decision.is_some());
    let has_answer =
        case.decisions.iter().any(|decision| decision.verdict == ClassVerdict::Accepted);
    let undecided = case.decisions.iter().find(|decision| decision.verdict.accepts().is_none());
    undecided
        .filter(|_| case.project.names_classes() && !has_gpu_class && !has_answer)
        .map(|decision| (Prospect::Unknown, class_cause(case, decision)))
}

fn without_gpu(case: &Case) -> (Prospect, Cause) {
    match case.host.lists_all() {
        true => (Prospect::Nothing, because(Stage::Detected, Actor::Volunteer, "the client reports no GPU".to_owned())),
        false => (Prospect::Unknown, because(Stage::Detected, Actor::Nobody, "the input does not list its GPUs; add the scheduler request, or the start of the event log".to_owned())),
    }
}

fn without_host(case: &Case, findings: &[Finding]) -> Story {
    let problems = findings.iter().filter(|finding| finding.severity > Severity::Note).count();
    let files = if case.spec.is_some() { "the spec" } else { "the app versions" };
    let worst =
        findings.iter().rev().max_by_key(|finding| finding.severity).filter(|_| problems > 0);
    let (actor, sentence) = match worst {
        None => (
            Actor::Nobody,
            format!("Server {} reads {files} as written; nobody needs to act.", case.server),
        ),
        Some(finding) => (
            Actor::Admin,
            format!(
                "{} in {files}, above all that {}; the project admin must act.",
                words::count(problems, "problem"),
                clause(finding)
            ),
        ),
    };
    let verdict = Verdict { outcome: "no_host".to_owned(), sentence, actor, class: None };
    Story {
        verdict,
        path: Vec::new(),
        gpu: String::new(),
        cause: because(Stage::PlanClass, actor, String::new()),
        advice: None,
    }
}

fn path(case: &Case, route: Option<&Route>, outcome: Prospect, cause: &Cause) -> Vec<Step> {
    let library = case.scenario.settings.apps.library;
    let step = |stage: Stage| {
        let fact = match stage {
            Stage::Detected => route.map(|route| route.gpu.name().to_owned()),
            Stage::Grouped => route.map(|route| format!("type {}", route.gpu.type_name)),
            Stage::PlanClass => {
                route.and_then(|route| route.decision).map(|decision| decision.rules.name.clone())
            }
            Stage::Dispatched => route
                .and_then(|route| route.row)
                .map(|row| format!("{} {}", row.version.app, row.version.version_num))
                .or(case.host.saw(&HostEvent::TasksSent).then(|| "tasks came".to_owned())),
            Stage::App => library.map(|library| format!("library {library}")),
        };
        let was_refused = stage == Stage::Dispatched
            && case.dispatch.is_none()
            && case.host.saw(&HostEvent::NothingSent(true));
        let (status, fallback) = match (stage.cmp(&cause.stage), outcome) {
            (std::cmp::Ordering::Equal, Prospect::Nothing) => ("stopped", "nothing"),
            (std::cmp::Ordering::Equal, Prospect::BookedAsCpu) => {
                return Step {
                    stage,
                    status: "stopped".to_owned(),
                    note: "books the CPU".to_owned(),
                };
            }
            (std::cmp::Ordering::Equal, Prospect::Unknown) => ("unknown", "not in the input"),
            (std::cmp::Ordering::Greater, _) => {
                return Step { stage, status: "not_reached".to_owned(), note: String::new() };
            }
            _ if was_refused => ("stopped", "no tasks came"),
            _ if fact.is_some() => ("passed", ""),
            _ => (
                "unchecked",
                [
                    "not in the input",
                    "not in the input",
                    "none applies",
                    "add app versions",
                    "set the library",
                ][stage as usize],
            ),
        };
        Step { stage, status: status.to_owned(), note: fact.unwrap_or_else(|| fallback.to_owned()) }
    };
    Stage::ALL.into_iter().map(step).collect()
}

/// In the admin's voice.
pub fn reply(story: &Story, remedies: &[Remedy]) -> Vec<String> {
    let gpu = if story.gpu == "this host" { "computer" } else { &story.gpu };
    let is_theirs =
        |remedy: &&Remedy| remedy.changes.iter().any(|change| change.actor == Actor::Volunteer);
    let remedy = remedies.iter().find(is_theirs).filter(|_| story.cause.actor == Actor::Volunteer);
    let theirs = remedy
        .iter()
        .flat_map(|remedy| &remedy.changes)
        .filter(|change| change.actor == Actor::Volunteer);
    let steps: Vec<_> = theirs.map(|change| words::decapitalised(&change.text)).collect();
    let is_ours_too = remedy.is_some_and(|remedy| remedy.changes.len() > steps.len());
    let (news, request) = match (story.verdict.outcome.as_str(), story.cause.actor) {
        ("eligible", _) => (
            format!("Your {gpu} meets our requirements for GPU work."),
            "If no tasks come, we may have none at the moment. Updating the project in BOINC Manager asks again.",
        ),
        ("unknown", _) => (
            format!("We cannot tell from this whether your {gpu} can get GPU work."),
            "Please restart BOINC and send us the first 40 lines of the event log (Tools, Event Log), or the <coprocs> part of sched_request_*.xml. Never post that whole file: it holds your account key.",
        ),
        (_, Actor::Volunteer) => {
            (format!("Your {gpu} gets no GPU work from us at present: {}.", story.cause.words), "")
        }
        _ => (
            format!("Your {gpu} gets no proper GPU work from us at present."),
            "The cause is in how BOINC and our project handle this GPU, not in your settings, so there is nothing for you to change.",
        ),
    };
    let ask = match &story.advice {
        Some(advice) => advice.clone(),
        None if !steps.is_empty() => {
            format!("Please {}, then update the project in BOINC Manager.", steps.join(" and "))
        }
        None => request.to_owned(),
    };
    let ours = if is_ours_too { "A change on our side is needed too." } else { "" };
    [format!("Thank you for the report. {news}"), ask, ours.to_owned()]
        .into_iter()
        .filter(|paragraph| !paragraph.is_empty())
        .collect()
}
