//! Puts a report together from a decided case.

use super::places::Places;
use super::{Actor, Change, LastResort, Part, Remedy, Report, SCHEMA, Served, Severity};
use super::{
    classes, configuration, dispatch, findings, host, inputs, path, probed, projects, reply,
    served, verdict,
};
use crate::case::{Case, HostText, Input, Intake, Prospect, Route, Scenario};
use crate::diagnosis::Diagnosis;
use crate::error::Result;
use crate::findings::{Allowed, Evidence, check_diagnosis};
use crate::fixes;
use crate::read::own_files::{self, Saved};
use crate::source::Span;

/// Trying fixes costs many analyses, so the page paints a quick report first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    #[cfg(feature = "workbench")]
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
    let HostText { label, bytes, .. } = input.lone_document()?;
    match own_files::saved_json(bytes)? {
        Ok(Saved::Report(json)) => {
            Some(Report::from_value(json).map_err(|error| error.within(label)))
        }
        _ => None,
    }
}

pub fn describe(
    input: &Input,
    scenario: &Scenario,
    intake: &Intake,
    depth: Depth,
) -> Result<Report> {
    let places = Places::new(input, scenario, intake);
    let allowed = Allowed::parse(&input.allowed)?;
    let settings = &scenario.settings;
    let what_ifs: Vec<_> =
        settings.what_ifs().map(|(key, value)| format!("{key} = {value}")).collect();
    // A reply would state a what-if as a fact.
    let real_replies = if what_ifs.is_empty() {
        None
    } else {
        let real = Scenario { settings: settings.without_what_ifs()?, ..scenario.clone() };
        real.decide(|case| {
            let diagnosis = Diagnosis::of(case);
            let remedies = remedies(&diagnosis, depth);
            reply::describe(&diagnosis, &check_diagnosis(&diagnosis), &remedies)
        })?
    };
    scenario.decide(|case| {
        let diagnosis = Diagnosis::of(case);
        let mut found = check_diagnosis(&diagnosis);
        for finding in &mut found {
            finding.is_accepted = allowed.accepts(finding);
        }
        let remedies = remedies(&diagnosis, depth);
        let has_files = !intake.configurations.is_empty()
            || input.documents.iter().any(|text| text.entry.is_some());
        let kernel_runs = probed::kernel_runs(case);
        let mut report = Report {
            schema: SCHEMA,
            schedlens: env!("CARGO_PKG_VERSION").to_owned(),
            server: case.server.to_string(),
            what_ifs,
            verdict: verdict::describe(&diagnosis, &found),
            projects: projects::describe(&diagnosis, &found),
            tasks_at_once: configuration::tasks_at_once(case),
            config_fixes: if depth == Depth::Full && has_config_trouble(&found) && has_files {
                configuration::fixes(input, case)
            } else {
                Vec::new()
            },
            checklist: Vec::new(),
            path: path::describe(&diagnosis),
            highlights: probed::highlights(case, &kernel_runs),
            kernel_runs,
            findings: findings::describe(&diagnosis, &found, &places, depth),
            reply: Vec::new(),
            replies: real_replies.or_else(|| reply::describe(&diagnosis, &found, &remedies)),
            remedies,
            last_resort: failed_route(&diagnosis).and_then(|route| last_resort(case, &route)),
            host: host::describe(case),
            plan_classes: classes::describe(&diagnosis, &places),
            dispatch: dispatch::describe(&diagnosis),
            servers: if depth == Depth::Full && case.has_host() {
                served::on_each_server(&diagnosis)
            } else {
                Vec::new()
            },
            apps: case.apps().clone(),
            inputs: inputs::documents(input, intake, &places),
            set_aside: intake.reading.set_aside.clone(),
            unread: intake
                .reading
                .unread
                .iter()
                .map(|file| places.evidence(&unread(file)))
                .collect(),
            requests: inputs::requests(intake, &places),
            assumptions: inputs::assumptions(case),
            aside: Vec::new(),
            as_saved: None,
        };
        // These two follow from the rest.
        report.reply = report.reply_as(report.usual_voice()).to_vec();
        report.aside = aside(case, &report, &found);
        report
    })
}

fn unread((at, cause): &(Span, String)) -> Evidence {
    Evidence { at: Some(*at), words: Some(cause.clone()) }
}

/// Mending reads all documents again, so it is tried only where it may help.
fn has_config_trouble(found: &[crate::findings::Finding]) -> bool {
    found
        .iter()
        .any(|finding| finding.severity > Severity::Note && finding.actor == Actor::Volunteer)
}

/// The way through the project's files, where those are what stops the GPU.
fn failed_route<'a>(diagnosis: &Diagnosis<'a>) -> Option<Route<'a>> {
    let lead = diagnosis.lead().filter(|lead| lead.is_stopped() && !lead.is_seen())?;
    lead.route.filter(|route| route.prospect < Prospect::Unknown)
}

fn remedies(diagnosis: &Diagnosis, depth: Depth) -> Vec<Remedy> {
    let Some(route) = failed_route(diagnosis).filter(|_| depth == Depth::Full) else {
        return Vec::new();
    };
    let change = |step: fixes::Step| Change { actor: step.actor, text: step.words };
    let remedy = |found: fixes::Remedy| Remedy {
        changes: found.steps.into_iter().map(change).collect(),
        certain: found.is_certain,
    };
    fixes::remedies(diagnosis.case, route.gpu.name()).into_iter().map(remedy).collect()
}

fn last_resort(case: &Case, route: &Route) -> Option<LastResort> {
    let resort = fixes::last_resort(case, route)?;
    Some(LastResort { text: resort.words, class: resort.class })
}

/// The parts that do not bear on the verdict.
fn aside(case: &Case, report: &Report, found: &[crate::findings::Finding]) -> Vec<Part> {
    let mut parts = Vec::new();
    let rests_on_log = report.verdict.seen && !case.project.names_classes();
    let outcome = |served: &Served| served.outcome;
    let servers_agree = report.servers.windows(2).all(|pair| {
        pair[0].resources.iter().map(outcome).eq(pair[1].resources.iter().map(outcome))
    });
    if servers_agree || rests_on_log {
        parts.push(Part::Servers);
    }
    let has_app_fault =
        found.iter().any(|finding| finding.is_about_app() && finding.severity > Severity::Note);
    if !has_app_fault
        && !case.resolved.is_predicted
        && case.scenario.settings.apps.library.is_none()
    {
        parts.push(Part::Apps);
    }
    let is_plain_log = !report.projects.is_empty() && !case.project.names_classes();
    if (rests_on_log || is_plain_log) && case.scenario.settings.shown().next().is_none() {
        parts.push(Part::Assumptions);
    }
    parts
}
