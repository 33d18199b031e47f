//! Classes against hosts, with the hosts that matter first.

use std::cmp::Reverse;

use super::analysis::Computed;
use crate::case::Input;
use crate::case::gallery::gallery;
use crate::host::ProjectFiles;
use crate::plan::{Context, Decision, Device, Rules, Server, ServerView, Verdict};
use crate::report::states::ClassAnswer;
use crate::report::{PlanClass, Tone, class_without_places};

pub const MOST_ROWS: usize = 200;
pub const OWN_HOST: &str = "This host";

#[derive(Default)]
pub struct Matrix {
    server: Server,
    /// Empty for a saved report, which does not hold its spec.
    rules: Vec<Rules>,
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
        let answer = match class.state() {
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
        Self::of_files(
            ProjectFiles { spec: Some(spec.to_vec()), ..ProjectFiles::default() },
            server,
        )
    }

    fn of_files(files: ProjectFiles<Vec<u8>>, server: Server) -> Self {
        let input = Input { files, server: Some(server), ..Input::default() };
        let compiled = input.read_any().and_then(|(scenario, _)| scenario.project.compile());
        Self {
            server,
            rules: compiled.map(|compiled| compiled.rules).unwrap_or_default(),
            pasted: Vec::new(),
        }
    }

    pub fn of(computed: &Computed) -> Self {
        let report = &computed.report;
        let mut matrix = Self::default();
        if computed.facts.is_some() {
            let app_versions = computed.app_versions.clone().map(String::into_bytes);
            let files =
                ProjectFiles { spec: computed.spec.clone(), app_versions, preferences: None };
            matrix = Self::of_files(files, report.server.parse().unwrap_or_default());
        }
        if !report.plan_classes.is_empty() {
            matrix.pasted.push((OWN_HOST.to_owned(), report.plan_classes.clone()));
            matrix.pasted.extend(computed.other_hosts.iter().cloned());
        }
        matrix
    }

    pub fn table(&self, shows_other_gpus: bool) -> Table {
        let mut table = Table::default();
        match self.pasted.first() {
            Some((_, classes)) => {
                // CPU classes step aside too, as long as some class bears on the verdict.
                let has_relevant = classes.iter().any(|class| !class.aside);
                let is_other = |class: &&PlanClass| {
                    if has_relevant { class.aside } else { class.for_other_hosts }
                };
                let (others, mut own): (Vec<_>, Vec<_>) = classes.iter().partition(is_other);
                table.for_other_gpus = if own.is_empty() { 0 } else { others.len() };
                if shows_other_gpus || own.is_empty() {
                    own.extend(others);
                }
                table.rows = own.into_iter().map(|class| class.name.clone()).collect();
            }
            None => table.rows = self.rules.iter().map(|rules| rules.name.clone()).collect(),
        }
        table.over_limit = table.rows.len().saturating_sub(MOST_ROWS);
        table.rows.truncate(MOST_ROWS);
        for (host, classes) in &self.pasted {
            let classes = table
                .rows
                .iter()
                .map(|name| classes.iter().find(|class| class.name == *name).cloned())
                .collect();
            table.columns.push(Column {
                host: host.clone(),
                is_simulated: false,
                alike: Vec::new(),
                classes,
            });
        }
        table.columns.extend(self.simulated(&table.rows));
        table
    }

    /// Those that most classes accept come first, then those whose GPU the classes look for.
    fn simulated(&self, rows: &[String]) -> Vec<Column> {
        if self.rules.is_empty() {
            return Vec::new();
        }
        let rules: Vec<_> =
            rows.iter().map(|name| self.rules.iter().find(|rules| rules.name == *name)).collect();
        let context = Context::default();
        let mut kinds = Vec::<(Vec<Verdict>, (usize, usize), Column)>::new();
        for simulated in gallery() {
            let view = ServerView::new(&simulated.host, self.server, &context);
            let decisions: Vec<_> =
                rules.iter().map(|rules| rules.map(|rules| rules.decide(&view))).collect();
            let verdicts: Vec<_> =
                decisions.iter().flatten().map(|decision| decision.verdict).collect();
            let count = |test: &dyn Fn(&Decision) -> bool| {
                decisions.iter().flatten().filter(|one| test(one)).count()
            };
            let is_meant = |decision: &Decision| {
                matches!(decision.device, Device::Found(_))
                    || simulated.host.coprocs.iter().any(|gpu| decision.rules.is_meant_for(gpu))
            };
            let relevance =
                (count(&|decision| decision.verdict.accepts() != Some(false)), count(&is_meant));
            match kinds.iter_mut().find(|(known, own, _)| *known == verdicts && *own == relevance) {
                Some((.., column)) => column.alike.push(&simulated.name),
                None => {
                    let classes = decisions
                        .iter()
                        .map(|decision| Some(class_without_places(decision.as_ref()?, &view)))
                        .collect();
                    kinds.push((
                        verdicts,
                        relevance,
                        Column {
                            host: simulated.name.clone(),
                            is_simulated: true,
                            alike: Vec::new(),
                            classes,
                        },
                    ));
                }
            }
        }
        kinds.sort_by_key(|&(_, relevance, _)| Reverse(relevance));
        kinds.into_iter().map(|(.., column)| column).collect()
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
