//! Puts a report together from a decided case.

use super::places::Places;
use super::{
    Change, Effect, Finding, Fix, LastResort, OnServer, Reading, Remedy, Replacement, Report,
    Request,
};
use super::{SCHEMA, classes, dispatch, host, verdict};
use crate::case::{Case, Input, Intake, Prospect, Scenario};
use crate::error::Result;
use crate::fixes::{self, builder};
use crate::host::Group;
use crate::plan::Server;
use crate::read::Kind;
use crate::{findings, words};

/// Trying fixes costs many analyses, so the page paints a quick report first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Quick,
    Full,
}

pub fn analyze(input: &Input, depth: Depth) -> Result<Report> {
    if let Some(saved) = saved_report(input) {
        return saved;
    }
    let (scenario, intake) = input.read()?;
    describe(input, &scenario, &intake, depth)
}

/// A JSON report, given as the only document, is shown as it was saved.
pub fn saved_report(input: &Input) -> Option<Result<Report>> {
    let [(name, bytes)] = &input.documents[..] else { return None };
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let is_report = head.trim_start_matches('\u{feff}').trim_start().starts_with('{')
        && head.contains("\"schema\"");
    is_report.then(|| {
        Report::from_json(&String::from_utf8_lossy(bytes)).map_err(|error| error.within(name))
    })
}

pub fn describe(
    input: &Input,
    scenario: &Scenario,
    intake: &Intake,
    depth: Depth,
) -> Result<Report> {
    let places = Places::new(input, intake);
    scenario.decide(|case| {
        let found = findings::check(case);
        let story = verdict::tell(case, &found);
        let is_full = depth == Depth::Full;
        let may_quote =
            !scenario.project.spec.as_deref().is_some_and(crate::read::secrets::holds_host_text);
        let mut budget = if is_full && may_quote { fixes::budget(case) } else { 0 };
        let failed = case.focus().filter(|route| route.prospect < Prospect::Unknown);
        let remedies = failed
            .filter(|_| is_full)
            .map(|route| fixes::remedies(case, route.gpu.name()))
            .unwrap_or_default();
        let remedies: Vec<_> = remedies.into_iter().map(remedy).collect();
        Report {
            schema: SCHEMA,
            schedlens: env!("CARGO_PKG_VERSION").to_owned(),
            server: case.server.to_string(),
            reply: if case.has_host() { verdict::reply(&story, &remedies) } else { Vec::new() },
            verdict: story.verdict,
            path: story.path,
            findings: found
                .iter()
                .map(|one| finding(case, &found, one, &places, &mut budget))
                .collect(),
            remedies,
            last_resort: failed.and_then(|route| last_resort(case, route.gpu)),
            host: host::describe(case),
            plan_classes: classes::describe(case, &places),
            dispatch: dispatch::describe(case),
            servers: if is_full && case.has_host() { servers(scenario) } else { Vec::new() },
            apps: case.apps().clone(),
            inputs: inputs(intake, &places),
            requests: requests(intake, &places),
            assumptions: assumptions(case),
        }
    })
}

fn finding(
    case: &Case,
    all: &[findings::Finding],
    one: &findings::Finding,
    places: &Places,
    budget: &mut usize,
) -> Finding {
    let fix = one.proposal.as_ref().filter(|_| *budget > 0).and_then(|proposal| {
        *budget -= 1;
        let look = |after: &Case, found: &[findings::Finding]| {
            (
                fixes::flips(case, after, proposal),
                after.has_host().then(|| verdict::tell(after, found).verdict.sentence),
            )
        };
        let (flips, verdict_after) = fixes::verify(case, all, one, look)?;
        let effect = |flip: fixes::Flip| Effect {
            host: flip.host,
            class: flip.class,
            before: flip.before.to_owned(),
            after: flip.after.to_owned(),
        };
        Some(Fix {
            title: proposal.title.clone(),
            automatic: proposal.is_automatic,
            diff: fixes::diff(case.project.spec.as_deref()?, &proposal.edits),
            edits: proposal
                .edits
                .iter()
                .map(|edit| Replacement {
                    start: edit.at.start,
                    end: edit.at.end,
                    text: edit.text.clone(),
                })
                .collect(),
            effects: flips.into_iter().map(effect).collect(),
            verdict_after,
        })
    });
    Finding {
        code: one.rule.code.to_owned(),
        severity: one.severity,
        message: one.message.clone(),
        advice: one.advice.clone(),
        actor: one.actor,
        evidence: one.evidence.iter().map(|cue| places.evidence(cue)).collect(),
        fix,
    }
}

fn remedy(found: fixes::Remedy) -> Remedy {
    Remedy {
        changes: found.steps.into_iter().map(|(actor, text)| Change { actor, text }).collect(),
        certain: found.is_certain,
    }
}

fn last_resort(case: &Case, gpu: &crate::host::Coproc) -> Option<LastResort> {
    let why = match gpu.group {
        Group::Other => {
            format!("No spec books a GPU of type \"{}\", on any server.", gpu.type_name)
        }
        _ if case.server.type_seen(gpu).is_none() => {
            "No spec books an Apple GPU on server 1.4.".to_owned()
        }
        _ => return None,
    };
    let text = format!(
        "{why} As things stand, the host can use the anonymous platform, or be sent the GPU program as a CPU job. {}",
        builder::CPU_TASK_COSTS
    );
    let is_mac = gpu.is_apple() && case.host.os().is_none_or(|os| os == crate::host::Os::Macos);
    let by_model = || {
        let seen = case
            .server
            .type_seen(gpu)
            .filter(|name| !name.is_empty() && !name.contains(['<', '&']))?;
        Some(builder::element(
            "gpu_on_cpu",
            &[format!("<gpu_type>{seen}</gpu_type>"), "<avg_ncpus>1</avg_ncpus>".to_owned()],
        ))
    };
    Some(LastResort {
        text,
        class: if is_mac { Some(builder::old_mac_class(case.server)) } else { by_model() },
    })
}

fn servers(scenario: &Scenario) -> Vec<OnServer> {
    let on_server = |server: Server| {
        let mut moved = scenario.clone();
        moved.project.server = server;
        let resources = moved.decide(dispatch::served).unwrap_or_default();
        OnServer { server: server.to_string(), resources }
    };
    Server::ALL.into_iter().map(on_server).collect()
}

fn inputs(intake: &Intake, places: &Places) -> Vec<Reading> {
    let reading = &intake.reading;
    let logged = reading
        .logged_requests
        .get(intake.chosen_request)
        .or(reading.logged_requests.last())
        .map(|request| request.document());
    let mut documents: Vec<_> = reading.documents.iter().chain(&logged).collect();
    documents.sort_by_key(|document| (document.at.source, document.at.start));
    let describe = |document: &crate::read::Document| {
        let repairs = reading
            .repairs
            .iter()
            .filter(|(source, _)| *source == document.at.source)
            .flat_map(|(_, repairs)| repairs);
        let skipped =
            reading.skipped.iter().find(|(source, _)| *source == document.at.source).filter(|_| {
                documents
                    .iter()
                    .find(|first| first.at.source == document.at.source)
                    .is_some_and(|first| std::ptr::eq(*first, document))
            });
        let mut remarks = document.remarks.clone();
        remarks.extend(document.cut_at.map(|_| "cut off or damaged".to_owned()));
        remarks.extend(
            skipped.map(|(_, lines)| {
                format!("{} of other text skipped", words::count(*lines, "line"))
            }),
        );
        Some(Reading {
            kind: document.kind.name().to_owned(),
            at: places.place(Some(document.at))?,
            repaired: repairs.map(|&r| r.to_owned()).collect(),
            remarks,
        })
    };
    documents.iter().filter_map(|document| describe(document)).collect()
}

fn requests(intake: &Intake, places: &Places) -> Vec<Request> {
    const MOST: usize = 200;
    let reading = &intake.reading;
    let all: Vec<_> = match reading.logged_requests.len() {
        2.. => reading.logged_requests.iter().map(|request| (request.client, request.at)).collect(),
        _ => reading
            .documents
            .iter()
            .filter(|d| d.kind == Kind::Request)
            .map(|d| (d.host.machine.client.value(), d.at))
            .collect(),
    };
    let listed = all.iter().enumerate().filter(|&(index, _)| {
        all.len() > 1 && (index + MOST >= all.len() || index == intake.chosen_request)
    });
    let request = |(index, &(client, at)): (usize, &(Option<crate::host::Version>, _))| Request {
        number: index as u32 + 1,
        client_version: client.map(|client| client.to_string()),
        line: places.place(Some(at)).map_or(0, |place| place.line),
        chosen: index == intake.chosen_request,
    };
    listed.map(request).collect()
}

fn assumptions(case: &Case) -> Vec<String> {
    let scenario = case.scenario;
    let context = case.view.context;
    let general = [
        (true, format!("The server is version {}, unchanged, with default options.", case.server)),
        (
            scenario.project.spec.is_none(),
            "The project has no plan_class_spec.xml, so the built-in classes apply.".to_owned(),
        ),
        (
            case.has_host() && scenario.project.preferences.is_none(),
            "The volunteer has set no project preference.".to_owned(),
        ),
        (scenario.project.preferences.is_some(), "The host has no venue.".to_owned()),
        (
            case.has_host() && context.top_flops.is_none(),
            "CPU speed is not capped, as fpops_p95 is not set.".to_owned(),
        ),
    ];
    let general = general.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words);
    let set = scenario.settings.shown().map(|(key, value)| format!("Set: {key} = {value}"));
    general.chain(case.resolved.assumptions.iter().cloned()).chain(set).collect()
}
