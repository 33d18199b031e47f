//! A fleet in a few sentences.

use super::Summary;
use super::comparison::Comparison;
use super::failures::Kind;
use super::observed::Observed;
use crate::words::{count, figure, sentences};

/// `3 hosts gain` and `1 host gains`.
fn with_verb(number: usize, noun: &str, plural: &str, singular: &str) -> String {
    format!("{} {}", count(number, noun), if number == 1 { singular } else { plural })
}

pub fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.001 {
        "under 0.1%".to_owned()
    } else {
        format!("{}%", figure(share * 100.0, 1))
    }
}

impl Summary {
    /// `active Mac` or `simulated host`
    pub(super) fn noun(&self, noun: &str) -> String {
        match (self.simulated, self.active_days) {
            (true, _) => format!("simulated {noun}"),
            (false, Some(_)) => format!("active {noun}"),
            (false, None) => noun.to_owned(),
        }
    }

    pub fn headline(&self) -> String {
        if self.spec_refused {
            return "The server refuses this spec, so no host gets a task of any class.".to_owned();
        }
        if self.hosts == 0 && (self.comparison.is_some() || !self.has_records()) {
            return "No host could be read.".to_owned();
        }
        let doubts = [&self.blind_spots[..], &self.cautions].concat();
        let Some(comparison) = &self.comparison else {
            let logged = self.observed.as_ref().map(Observed::headline);
            let standing = (self.hosts > 0).then(|| self.standing());
            return sentences(
                &doubts
                    .into_iter()
                    .chain(logged)
                    .chain(standing)
                    .chain(self.failing())
                    .collect::<Vec<_>>(),
            );
        };
        if comparison.against_spec_refused {
            return "The server refuses the old spec, or it is no spec at all, \
                so there is nothing to compare with."
                .to_owned();
        }
        sentences(&[doubts, self.gains(comparison), self.harms(comparison)].concat())
    }

    fn failing(&self) -> Option<String> {
        let clusters =
            self.failures.as_ref()?.iter().filter(|failure| failure.kind == Kind::Cluster);
        let results = count(self.result_rows, "result");
        Some(match clusters.count() {
            0 => format!("Among {results}, no group of hosts fails."),
            groups => format!(
                "Among {results}, {} a version.",
                with_verb(groups, "group", "of hosts fail", "of hosts fails")
            ),
        })
    }

    fn standing(&self) -> String {
        let tasks = &self.gpu_tasks;
        let (plural, singular) = if self.has_app_versions {
            ("are eligible for GPU tasks", "is eligible for GPU tasks")
        } else {
            ("pass a GPU class", "passes a GPU class")
        };
        let predicate = if tasks.eligible == 1 { singular } else { plural };
        let credit = match tasks.eligible_credit_share {
            Some(share) => format!(", with {} of recent credit", percent(share)),
            None => String::new(),
        };
        let hosts = count(self.hosts, &self.noun("host"));
        let mut parts = vec![format!("{} of {hosts} {predicate}{credit}.", tasks.eligible)];
        if tasks.unknown > 0 {
            parts.push(format!("For {} more the data does not tell.", tasks.unknown));
        }
        if self.macs_gaining_by_upgrade > 0 {
            parts.push(format!(
                "{} BOINC 8.",
                with_verb(self.macs_gaining_by_upgrade, "Mac", "need", "needs")
            ));
        }
        sentences(&parts)
    }

    fn gains(&self, comparison: &Comparison) -> Vec<String> {
        let gaining = comparison.hosts_gaining_gpu_tasks;
        let old_macs = self.macs_gaining_by_upgrade;
        let what = if comparison.tasks.is_some() { "GPU tasks" } else { "a GPU class" };
        let mut parts = Vec::new();
        if gaining > 0 {
            let are_macs = comparison.macs_gaining_gpu_tasks == gaining;
            let noun = self.noun(if are_macs { "Mac" } else { "host" });
            parts.push(format!("{} {what}.", with_verb(gaining, &noun, "gain", "gains")));
            if old_macs > 0 && are_macs {
                parts.push(format!(
                    "{old_macs} more {} BOINC 8.",
                    if old_macs == 1 { "needs" } else { "need" }
                ));
            } else if old_macs > 0 && comparison.macs_gaining_gpu_tasks > 0 {
                parts.push(format!(
                    "{} BOINC 8 first.",
                    with_verb(old_macs, "Mac", "need", "needs")
                ));
            }
        }
        if comparison.hosts_perhaps_gaining_gpu_tasks > 0 {
            parts.push(format!(
                "{} may gain {what}.",
                count(comparison.hosts_perhaps_gaining_gpu_tasks, &self.noun("host"))
            ));
        }
        parts
    }

    fn harms(&self, comparison: &Comparison) -> Vec<String> {
        let changes = comparison.deciding();
        let noun = self.noun("host");
        let what = if comparison.tasks.is_some() { "work" } else { "a class" };
        let is_whole = self.damaged_rows + self.unreadable == 0;
        let that_was_read = if is_whole { "" } else { " that could be read" };
        if changes.hosts_changed == 0 && !self.saw_too_little() {
            return vec![format!("Nothing changes for any {noun}{that_was_read}.")];
        }
        let mut parts = Vec::new();
        if changes.hosts_losing > 0 {
            parts.push(format!(
                "{} {what}.",
                with_verb(changes.hosts_losing, &noun, "lose", "loses")
            ));
        }
        if changes.hosts_perhaps_losing > 0 {
            parts.push(format!(
                "{} may lose {what}: the data does not tell.",
                count(changes.hosts_perhaps_losing, &noun)
            ));
        }
        if parts.is_empty() && self.saw_too_little() {
            parts.push(format!("The data does not tell whether a host loses {what}."));
        } else if parts.is_empty() {
            parts.push(format!("No host{that_was_read} loses {what}."));
        }
        if changes.hosts_rebooked > 0 {
            parts.push(format!(
                "What a task reserves changes on {}.",
                count(changes.hosts_rebooked, &noun)
            ));
        }
        parts
    }
}
