//! A summary as blocks.

use super::Summary;
use super::comparison::Total;
use super::headline::percent;
use super::summary::ClassCount;
use crate::report::Severity;
use crate::report::blocks::{Block, table};

/// The JSON and the CSV hold all.
pub const MOST_LISTED: usize = 20;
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
        let mut blocks = vec![self.lead()];
        blocks.extend(self.lint());
        blocks.extend(self.changes());
        blocks.push(Block::Heading("Classes".to_owned()));
        blocks.push(self.class_table());
        blocks.push(Block::Heading("Hosts".to_owned()));
        for breakdown in self.breakdowns().iter().filter(|breakdown| !breakdown.counts.is_empty()) {
            blocks.extend(self.breakdown_table(breakdown));
        }
        blocks.extend(self.footnotes());
        blocks
    }

    pub fn lint(&self) -> Vec<Block> {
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
                .reasons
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
            &["Class", accepted, "Rejected", "Unknown", "Commonest reasons against"],
            self.classes.iter().map(row).collect(),
        )
    }

    #[cfg(feature = "cli")]
    fn breakdown_table(&self, breakdown: &super::summary::Breakdown) -> Vec<Block> {
        let listed = breakdown.counts.iter().take(MOST_LISTED);
        let rows =
            listed.map(|count| vec![count.name.clone(), weight(count.hosts, count.credit_share)]);
        let mut blocks = vec![table(&[breakdown.title, self.hosts_title()], rows.collect())];
        blocks.extend(more_than_listed(breakdown.counts.len()));
        blocks
    }

    /// The files that could not be read, and what the figures rest on.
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
        blocks.extend([Block::Heading("Counted".to_owned()), Block::List(self.basis())]);
        blocks
    }

    fn has_credit(&self) -> bool {
        self.gpu_tasks.eligible_credit_share.is_some()
    }

    pub fn hosts_title(&self) -> &'static str {
        if self.has_credit() { "Hosts (credit)" } else { "Hosts" }
    }
}

pub fn weight(hosts: usize, credit_share: Option<f64>) -> String {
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
