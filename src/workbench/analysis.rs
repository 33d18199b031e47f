//! One analysis for the page, the same on the main thread and in the worker.

use serde::{Deserialize, Serialize};

use super::timeline::Timeline;
use super::{Desk, Document, Origin, Role, Step};
use crate::case::{Case, Input};
use crate::diagnosis::Diagnosis;
use crate::error::Result;
use crate::read::{app_versions, config};
use crate::report::{self, Checked, Depth, Fix, Places, PlanClass, Renaming, Report, checklist};
use crate::stored::LeftOut;

pub const APPLIED: &str = "Applied to the spec. Undo takes it back; Download saves the file.";
const MOST_OTHER_REQUESTS: usize = 6;
/// Each other request costs a reading of the whole input.
const LARGEST_TO_READ_AGAIN: usize = 1 << 20;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Computed {
    pub report: Report,
    pub is_full: bool,
    /// The classes of the documents' other requests.
    pub other_hosts: Vec<(String, Vec<PlanClass>)>,
    /// A saved report has none, nor has a quick analysis.
    pub facts: Option<Shareable>,
    /// The spec and the app versions in force, which may lie inside a paste or a folder.
    pub spec: Option<Vec<u8>>,
    pub app_versions: Option<String>,
    /// The scheduler's options, as XML.
    pub config: Option<String>,
    /// A quick analysis may lack it.
    pub timeline: Timeline,
    /// Only for a data directory.
    pub checklist: Vec<Checked>,
}

/// What a link would hold.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Shareable {
    pub host_alone: Shared,
    pub with_project: Shared,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub json: String,
    pub left_out: Vec<LeftOut>,
}

impl Computed {
    pub fn of(input: &Input, depth: Depth) -> Result<Self> {
        let is_full = depth == Depth::Full;
        if let Some(saved) = report::saved_report(input) {
            return saved.map(Self::of_saved);
        }
        let (scenario, intake) = input.read()?;
        let report = report::describe(input, &scenario, &intake, depth)?;
        let shared = |with_project| Shared {
            json: scenario.facts(with_project).into_json(),
            left_out: scenario.left_out(with_project),
        };
        let has_directory = input.documents.iter().any(|text| text.entry.is_some());
        let drawn = |case: &Case| {
            let diagnosis = Diagnosis::of(case);
            let timeline = Timeline::of(&diagnosis, &Places::new(input, &scenario, &intake));
            (timeline, if has_directory { checklist::of_files(&diagnosis) } else { Vec::new() })
        };
        let (timeline, checklist) =
            if is_full || has_directory { scenario.decide(drawn)? } else { Default::default() };
        Ok(Self {
            timeline,
            checklist,
            config: scenario.project.config.as_ref().map(config::write),
            is_full,
            other_hosts: if is_full { other_hosts(input, &report) } else { Vec::new() },
            facts: is_full
                .then(|| Shareable { host_alone: shared(false), with_project: shared(true) }),
            spec: scenario.project.spec.clone(),
            app_versions: scenario.project.versions.as_deref().map(app_versions::write),
            report,
        })
    }

    fn of_saved(report: Report) -> Self {
        Self {
            report,
            is_full: true,
            other_hosts: Vec::new(),
            facts: None,
            spec: None,
            app_versions: None,
            config: None,
            timeline: Timeline::default(),
            checklist: Vec::new(),
        }
    }

    /// The names of the desk's documents that the report does not rest on, each with the cause.
    pub fn unread(&self, desk: &Desk) -> Vec<(String, String)> {
        let of_host = self
            .report
            .unread
            .iter()
            .filter_map(|own| Some((own.at.clone()?.source, own.text.clone())));
        of_host
            .chain(desk.faults().into_iter().map(|(name, error)| (name, error.cause())))
            .collect()
    }

    /// Does what the fix's preview supposed, as far as the page can.
    pub fn apply(&self, fix: &Fix, desk: &mut Desk) -> Step {
        let Some(spec) = &self.spec else { return Step::default() };
        let step = desk.change_spec(fix.apply(spec)).telling(APPLIED);
        let (Some(Renaming { from, to }), Some(table)) = (&fix.renames, &self.app_versions) else {
            return step;
        };
        // The folder stays as it is on disk, so that the findings are those of `check`.
        if desk.in_force(Role::AppsFolder).is_some() {
            return step.telling(format!(
                "{APPLIED} The versions of {from} have no class until you publish them under {to}."
            ));
        }
        // Versions that come of an example go away with it.
        let origin = match desk.in_force(Role::AppVersions) {
            Some(old) if old.origin == Origin::Example => Origin::Example,
            _ => Origin::Pasted,
        };
        let table = with_class_renamed(table, from, to);
        desk.put(Document::new(Role::AppVersions, origin, table).named("renamed versions"));
        step
    }
}

fn with_class_renamed(table: &str, from: &str, to: &str) -> String {
    let mut versions = app_versions::read(table.as_bytes()).unwrap_or_default();
    for version in versions.iter_mut().filter(|version| version.plan_class == from) {
        to.clone_into(&mut version.plan_class);
    }
    app_versions::write(&versions)
}

fn other_hosts(input: &Input, report: &Report) -> Vec<(String, Vec<PlanClass>)> {
    if input.documents.iter().any(|text| text.bytes.len() > LARGEST_TO_READ_AGAIN) {
        return Vec::new();
    }
    let mut others = Vec::new();
    for request in
        report.requests.iter().filter(|request| !request.chosen).take(MOST_OTHER_REQUESTS)
    {
        if let Ok(other) =
            report::analyze(&input.clone().set("request", request.number.to_string()), Depth::Quick)
        {
            others.push((format!("Request {}", request.number), other.plan_classes));
        }
    }
    others
}

#[test]
fn every_fix_of_an_example_gives_the_verdict_that_its_preview_showed() {
    let mut fixes = 0;
    for example in super::examples::EXAMPLES {
        let before = Computed::of(&example.desk().input(), Depth::Full).unwrap();
        for fix in before.report.findings.iter().filter_map(|finding| finding.fix.as_ref()) {
            let mut desk = example.desk();
            before.apply(fix, &mut desk);
            let after = Computed::of(&desk.input(), Depth::Quick).unwrap();
            assert_eq!(Some(after.report.verdict.sentence), fix.verdict_after, "{}", example.title);
            fixes += 1;
        }
    }
    assert!(fixes >= 3);
}
