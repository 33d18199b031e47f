//! Classes against hosts, with the hosts that matter first.

use std::cmp::Reverse;

use super::Desk;
use super::analysis::Computed;
use crate::case::Input;
use crate::case::gallery::gallery;
use crate::host::Host;
use crate::plan::{Context, Decision, Device, Rules, Server, ServerView, Verdict};
use crate::report::ClassAnswer;
use crate::report::{PlanClass, Tone, class_without_places};
use crate::source::Sorting;

pub const MOST_ROWS: usize = 200;
pub const OWN_HOST: &str = "This host";

#[derive(Default)]
pub struct Matrix {
    server: Server,
    /// Empty without the project's files.
    rules: Vec<Rules>,
    context: Context,
    pasted: Vec<(String, Vec<PlanClass>)>,
}

#[derive(Clone, PartialEq, Default)]
pub struct Table {
    pub rows: Vec<String>,
    pub columns: Vec<Column>,
    /// The classes for GPUs that the pasted host does not have, whether shown or not.
    pub for_other_gpus: usize,
    pub over_limit: usize,
}

#[derive(Clone, PartialEq)]
pub struct Column {
    pub host: String,
    pub is_simulated: bool,
    /// Further simulated hosts that get the same answer in every row.
    pub alike: Vec<&'static str>,
    /// One for each row.
    pub classes: Vec<Option<PlanClass>>,
}

impl Column {
    pub fn note(&self) -> String {
        match self.alike.len() {
            _ if !self.is_simulated => "pasted".to_owned(),
            0 => "simulated".to_owned(),
            more => format!("simulated, and {more} alike"),
        }
    }
}

/// What a cell says.
pub struct Cell {
    pub answer: &'static str,
    pub reason: String,
    pub tone: Tone,
}

impl Cell {
    pub fn of(class: &PlanClass) -> Self {
        let answer = match class.verdict {
            ClassAnswer::Accepted => "Yes",
            ClassAnswer::Rejected => "No",
            ClassAnswer::Unknown => "Unknown",
        };
        let booked = class
            .usage
            .as_ref()
            .map(|usage| if usage.resource == "cpu" { "on CPU" } else { "on GPU" });
        Self {
            answer,
            reason: booked.or(class.reason.as_deref()).unwrap_or_default().to_owned(),
            tone: class.tone(),
        }
    }
}

impl Matrix {
    pub fn of_spec(spec: &[u8], server: Server) -> Self {
        Self::of_project(&Input::new().spec(spec).server(server))
    }

    fn of_project(input: &Input) -> Self {
        let Ok((scenario, _)) = input.read_any() else { return Self::default() };
        Self {
            server: scenario.project.server,
            rules: scenario.project.compile().map(|compiled| compiled.rules).unwrap_or_default(),
            context: scenario.context(),
            pasted: Vec::new(),
        }
    }

    /// BOINC's built-in classes are put to no simulated host, as they say nothing of a project.
    pub fn of(computed: &Computed, desk: &Desk) -> Self {
        let report = &computed.report;
        let mut matrix = Self::default();
        if computed.facts.is_some() && report.verdict.checked {
            // The project's files may also lie inside a paste.
            let mut input = Input { folder: None, ..desk.project_input() }
                .server(report.server.parse().unwrap_or_default());
            input.files.spec.clone_from(&computed.spec);
            input.files.app_versions = computed.app_versions.clone().map(String::into_bytes);
            input.configs = computed.config.iter().cloned().map(String::into_bytes).collect();
            matrix = Self::of_project(&input);
        }
        if !report.plan_classes.is_empty() {
            matrix.pasted.push((OWN_HOST.to_owned(), report.plan_classes.clone()));
            matrix.pasted.extend(computed.other_hosts.iter().cloned());
        }
        matrix
    }

    pub fn table(&self, shows_other_gpus: bool) -> Table {
        let mut table = match self.pasted.first() {
            Some((_, classes)) => Table::for_host(classes, shows_other_gpus),
            None => Table {
                rows: self.rules.iter().map(|rules| rules.name.clone()).collect(),
                ..Table::default()
            },
        };
        table.over_limit = table.rows.len().saturating_sub(MOST_ROWS);
        table.rows.truncate(MOST_ROWS);
        for (host, classes) in &self.pasted {
            let class_named =
                |name: &String| classes.iter().find(|class| class.name == *name).cloned();
            table.columns.push(Column {
                host: host.clone(),
                is_simulated: false,
                alike: Vec::new(),
                classes: table.rows.iter().map(class_named).collect(),
            });
        }
        table.columns.extend(self.simulated(&table.rows));
        table
    }

    /// One column for each way of faring, the most relevant first.
    fn simulated(&self, rows: &[String]) -> Vec<Column> {
        if self.rules.is_empty() {
            return Vec::new();
        }
        let rules: Vec<_> =
            rows.iter().map(|name| self.rules.iter().find(|rules| rules.name == *name)).collect();
        let mut columns = Vec::<(Answers, Column)>::new();
        for simulated in gallery() {
            let view = ServerView::new(&simulated.host, self.server, &self.context);
            let decisions: Vec<_> =
                rules.iter().map(|rules| rules.map(|rules| rules.decide(&view))).collect();
            let answers = Answers::of(&simulated.host, &decisions);
            if let Some((_, column)) = columns.iter_mut().find(|(known, _)| *known == answers) {
                column.alike.push(&simulated.name);
                continue;
            }
            let class =
                |decision: &Option<Decision>| Some(class_without_places(decision.as_ref()?, &view));
            let column = Column {
                host: simulated.name.clone(),
                is_simulated: true,
                alike: Vec::new(),
                classes: decisions.iter().map(class).collect(),
            };
            columns.push((answers, column));
        }
        columns.order_by_key(|(answers, _)| Reverse((answers.not_rejected, answers.meant_for_it)));
        columns.into_iter().map(|(_, column)| column).collect()
    }
}

impl Table {
    pub fn row_of(&self, class: &str) -> Option<usize> {
        self.rows.iter().position(|name| name == class)
    }

    /// The rows alone, with the classes that bear on this host first.
    fn for_host(classes: &[PlanClass], shows_other_gpus: bool) -> Self {
        // CPU classes step aside too, as long as some class bears on the verdict.
        let has_relevant = classes.iter().any(|class| !class.aside);
        let is_other =
            |class: &&PlanClass| if has_relevant { class.aside } else { class.for_other_hosts };
        let (others, mut shown): (Vec<_>, Vec<_>) = classes.iter().partition(is_other);
        let for_other_gpus = if shown.is_empty() { 0 } else { others.len() };
        if shows_other_gpus || shown.is_empty() {
            shown.extend(others);
        }
        let rows = shown.into_iter().map(|class| class.name.clone()).collect();
        Self { rows, for_other_gpus, ..Self::default() }
    }
}

/// How one host fares with all rows.
#[derive(PartialEq, Default)]
struct Answers {
    verdicts: Vec<Verdict>,
    not_rejected: usize,
    /// The classes that look for a GPU such as the host's.
    meant_for_it: usize,
}

impl Answers {
    fn of(host: &Host, decisions: &[Option<Decision>]) -> Self {
        let mut answers = Self::default();
        for decision in decisions.iter().flatten() {
            let is_meant = matches!(decision.device, Device::Found(_))
                || host.coprocs.iter().any(|gpu| decision.rules.is_meant_for(gpu));
            answers.verdicts.push(decision.verdict);
            answers.not_rejected += usize::from(decision.verdict.accepts() != Some(false));
            answers.meant_for_it += usize::from(is_meant);
        }
        answers
    }
}

#[test]
fn hosts_that_a_spec_is_for_come_first_and_those_that_fare_alike_share_a_column() {
    let spec = "<plan_classes><plan_class><name>cuda</name><gpu_type>nvidia</gpu_type><cuda/>\
        <min_nvidia_compcap>600</min_nvidia_compcap></plan_class></plan_classes>";
    let table = Matrix::of_spec(spec.as_bytes(), Server::V1_6).table(false);
    let hosts: Vec<_> = table.columns.iter().map(|column| column.host.as_str()).collect();
    assert_eq!(hosts, ["RTX 3060 on Windows", "GT 710 on Windows", "M1 on 8.x"]);
    assert_eq!(
        table.columns.iter().map(|column| 1 + column.alike.len()).sum::<usize>(),
        gallery().len()
    );
}
