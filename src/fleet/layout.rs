//! A summary as blocks.

#[cfg(feature = "cli")]
use super::advice;
use super::comparison::Total;
use super::counts::Count;
use super::headline::percent;
use super::observed::Observed;
use super::summary::{Breakdown, ClassCount};
use super::{Summary, failures};
use crate::report::Severity;
use crate::report::blocks::{Block, Chart, ChartRow, table};

/// The JSON and the CSV hold all.
const MOST_LISTED: usize = 20;
const MOST_CHANGES: usize = 40;
const MOST_REASONS: usize = 3;

impl Summary {
    pub fn is_alarming(&self) -> bool {
        self.blocks_deployment() || self.saw_too_little()
    }

    #[cfg(feature = "cli")]
    pub fn lead(&self) -> Block {
        Block::Lead(self.is_alarming().then_some(Severity::Warning), self.headline())
    }

    #[cfg(feature = "cli")]
    pub fn blocks(&self) -> Vec<Block> {
        [vec![self.lead()], advice::blocks(&self.advice), self.details()].concat()
    }

    /// All that stands below the advice.
    pub fn details(&self) -> Vec<Block> {
        let mut blocks = [self.lint(), self.changes()].concat();
        blocks.extend(self.observed.iter().flat_map(Observed::blocks));
        blocks.extend(self.failures.as_deref().map(failures::blocks).unwrap_or_default());
        if self.hosts > 0 {
            blocks.extend([
                Block::Heading("Classes".to_owned()),
                self.class_table(),
                Block::Heading("Hosts".to_owned()),
            ]);
        }
        for breakdown in self.breakdowns().iter().filter(|breakdown| !breakdown.counts.is_empty()) {
            blocks.extend(self.breakdown_chart(breakdown));
        }
        blocks.extend(self.footnotes());
        blocks
    }

    fn lint(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        for error in self.errors.iter().take(MOST_LISTED) {
            let line = format!("error[{}]: {}", error.code, error.message);
            blocks.push(if error.accepted {
                Block::Lead(None, format!("accepted {line}"))
            } else {
                Block::Lead(Some(Severity::Error), line)
            });
        }
        blocks.extend(more_than_listed(self.errors.len()));
        blocks.extend(self.without_effect.iter().take(MOST_LISTED).cloned().map(Block::Paragraph));
        blocks
    }

    pub fn changes(&self) -> Vec<Block> {
        let Some(comparison) = &self.comparison else { return Vec::new() };
        let totals = &comparison.deciding().totals;
        if comparison.against_spec_refused || totals.is_empty() {
            return Vec::new();
        }
        let row = |total: &Total| {
            let mut examples = total.examples.join(", ");
            if self.rows == 0 && total.hosts > total.examples.len() {
                examples += &format!(" and {} more", total.hosts - total.examples.len());
            }
            vec![
                change_in_words(total),
                total.change.detail.clone(),
                weight(total.hosts, total.credit_share),
                examples,
            ]
        };
        let rows = totals.iter().take(MOST_CHANGES).map(row).collect();
        let mut blocks = vec![
            Block::Heading("Changes".to_owned()),
            table(&["Change", "Resource", self.hosts_title(), "Such as"], rows),
        ];
        blocks.extend(more_than(MOST_CHANGES, totals.len()));
        blocks
    }

    pub fn class_table(&self) -> Block {
        let row = |class: &ClassCount| {
            let reasons = class
                .reasons_with_gpu
                .iter()
                .take(MOST_REASONS)
                .map(|reason| format!("{} ({})", reason.name, reason.hosts));
            vec![
                class.name.clone(),
                weight(class.accepted, class.accepted_credit_share),
                class.rejected.to_string(),
                class.unknown.to_string(),
                reasons.collect::<Vec<_>>().join(", "),
            ]
        };
        let accepted = if self.has_credit() { "Accepted (credit)" } else { "Accepted" };
        table(
            &["Class", accepted, "Rejected", "Unknown", "Commonest reasons, on hosts with its GPU"],
            self.classes.iter().map(row).collect(),
        )
    }

    fn breakdown_chart(&self, breakdown: &Breakdown) -> Vec<Block> {
        let row = |count: &Count| ChartRow {
            label: count.name.clone(),
            cells: vec![weight(count.hosts, count.credit_share)],
            values: vec![count.hosts],
        };
        let rows = breakdown.counts.iter().take(MOST_LISTED).map(row).collect();
        let mut blocks = vec![Block::Chart(Chart::bars(
            &[breakdown.title, self.hosts_title()],
            &["accent"],
            rows,
        ))];
        blocks.extend(more_than_listed(breakdown.counts.len()));
        blocks
    }

    /// The files that could not be read, what the figures rest on, and the rest of an upgrade.
    pub fn footnotes(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        if self.unreadable > 0 {
            let files = self.unreadable_files.iter().take(MOST_LISTED);
            blocks.push(Block::Heading("Unreadable".to_owned()));
            blocks.push(Block::List(
                files.map(|bad| format!("{}: {}", bad.file, bad.cause)).collect(),
            ));
            blocks.extend(more_than_listed(self.unreadable));
        }
        let basis = self.basis();
        if !basis.is_empty() {
            blocks.extend([Block::Heading("Counted".to_owned()), Block::List(basis)]);
        }
        if !self.upgrade.is_empty() {
            let heading = format!("What else changes with server {}", self.server);
            blocks.extend([Block::Heading(heading), Block::List(self.upgrade.clone())]);
        }
        blocks
    }

    fn has_credit(&self) -> bool {
        self.gpu_tasks.eligible_credit_share.is_some()
    }

    fn hosts_title(&self) -> &'static str {
        if self.has_credit() { "Hosts (credit)" } else { "Hosts" }
    }
}

fn weight(hosts: usize, credit_share: Option<f64>) -> String {
    match credit_share.filter(|_| hosts > 0) {
        Some(share) => format!("{hosts} ({})", percent(share)),
        None => hosts.to_string(),
    }
}

pub fn more_than_listed(all: usize) -> Option<Block> {
    more_than(MOST_LISTED, all)
}

fn more_than(shown: usize, all: usize) -> Option<Block> {
    (all > shown).then(|| Block::Paragraph(format!("The JSON lists {} more.", all - shown)))
}

fn change_in_words(total: &Total) -> String {
    let change = &total.change;
    let subject = match (&change.app, change.class.as_str()) {
        (Some(app), "") => app.clone(),
        (Some(app), class) => format!("{app} ({class})"),
        (None, class) => class.to_owned(),
    };
    let accepted = if change.accepted { "accepted: " } else { "" };
    format!("{accepted}{} {subject}", change.effect)
}
