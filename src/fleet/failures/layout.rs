//! The failures in words.

use super::finding::{Ended, Failure, Kind};
use crate::fleet::headline::percent;
use crate::read::result_table::Fault;
use crate::report::blocks::{Block, Chart, ChartRow};
use crate::words::{and_list, app_version, count, sentences};

const MOST_TOLD: usize = 20;

pub fn blocks(failures: &[Failure]) -> Vec<Block> {
    let mut blocks = vec![Block::Heading("What fails".to_owned())];
    if failures.iter().all(|failure| failure.kind != Kind::Cluster) {
        blocks.push(Block::Paragraph(
            "No group of hosts was found on which a version fails.".to_owned(),
        ));
    }
    let told = &failures[..failures.len().min(MOST_TOLD)];
    blocks.push(Block::List(told.iter().map(Failure::in_words).collect()));
    let row = |failure: &Failure| {
        let label = format!("{} on {}", failure.version(), failure.group.as_ref()?);
        Some(ChartRow::of(label, &[failure.tasks.failed, failure.good_tasks()]))
    };
    let rows: Vec<_> = told.iter().filter_map(row).collect();
    blocks.extend((!rows.is_empty()).then(|| {
        Block::Chart(Chart::bars(&["Tasks of", "Failed", "Good"], &["error", "good"], rows))
    }));
    blocks.extend(crate::fleet::layout::more_than_listed(failures.len()));
    blocks
}

impl Failure {
    fn version(&self) -> String {
        let class = if self.plan_class.is_empty() {
            String::new()
        } else {
            format!(" ({})", self.plan_class)
        };
        format!("{} {}{class}", self.app, app_version(self.version_num))
    }

    fn good_tasks(&self) -> usize {
        self.tasks.total - self.tasks.failed
    }

    /// Of a cluster.
    pub fn statement(&self) -> String {
        let elsewhere = (self.elsewhere.total > 0)
            .then(|| format!(", and {} elsewhere", percent(self.elsewhere.share())));
        format!(
            "{} fails {} of its tasks on {}{}.",
            self.version(),
            percent(self.tasks.share()),
            self.group.as_deref().unwrap_or_default(),
            elsewhere.unwrap_or_default()
        )
    }

    pub fn trade(&self) -> String {
        format!(
            "Keeping them off avoids {} and loses {}.",
            count(self.tasks.failed, "failure"),
            count(self.good_tasks(), "good task")
        )
    }

    fn in_words(&self) -> String {
        let (version, hosts, endings) = (self.version(), self.who.in_words(), self.endings());
        match self.kind {
            Kind::Cluster => sentences(&[
                self.statement(),
                format!("That is {hosts}, with {endings}."),
                self.remedy.clone().unwrap_or_default(),
                if self.class_can_select { self.trade() } else { String::new() },
            ]),
            Kind::BadWorkunits => format!(
                "{} failed on every host, {} with {version}: {endings}. No class helps there.",
                count(self.workunits.unwrap_or_default(), "workunit"),
                count(self.tasks.failed, "time")
            ),
            Kind::BadHost => format!(
                "{hosts} failed {} of {} of {version}, with {endings}. It is in no failing group.",
                self.tasks.failed,
                count(self.tasks.total, "task")
            ),
        }
    }

    /// Those of a tenth of its failures or more.
    fn endings(&self) -> String {
        let describe = |ended: &Ended| match (ended.status, ended.meaning) {
            (Some(status), Some(meaning)) => format!("status {status} ({meaning})"),
            (Some(status), None) => format!("status {status}"),
            (None, meaning) => meaning.unwrap_or_default().to_owned(),
        };
        let common = self
            .exit_statuses
            .iter()
            .enumerate()
            .filter(|(rank, ended)| *rank == 0 || 10 * ended.tasks >= self.tasks.failed);
        and_list(&common.map(|(_, ended)| describe(ended)).collect::<Vec<_>>())
    }
}

pub(super) fn meaning(fault: Fault) -> Option<&'static str> {
    Some(match fault {
        Fault::Invalid => "invalid results",
        Fault::Unusable => "validate errors",
        Fault::Exit(0) => "no output",
        Fault::Exit(11 | 139 | 193) => "a fatal signal",
        Fault::Exit(194) => "killed by the client",
        Fault::Exit(195) => "a wrapper's child failed",
        Fault::Exit(196) => "over the disk limit",
        Fault::Exit(197) => "over the time limit",
        Fault::Exit(198) => "over the memory limit",
        Fault::Exit(205) => "out of memory",
        Fault::Exit(-185) => "could not start",
        Fault::Exit(-226) => "restarted too often",
        Fault::Exit(-1_073_741_819) => "an access violation",
        Fault::Exit(-1_073_741_515) => "a missing DLL",
        Fault::Exit(_) => return None,
    })
}
