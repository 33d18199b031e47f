//! A fleet in a few sentences.

use super::Summary;
use super::comparison::Comparison;
use crate::read::host_table::QUERY;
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
    fn noun(&self, noun: &str) -> String {
        match (self.simulated, self.active_days) {
            (true, _) => format!("simulated {noun}"),
            (false, Some(_)) => format!("active {noun}"),
            (false, None) => noun.to_owned(),
        }
    }

    pub fn headline(&self) -> String {
        match &self.comparison {
            _ if self.spec_refused => "The server refuses this spec, so no host gets a task of any class.".to_owned(),
            _ if self.hosts == 0 => "No host could be read.".to_owned(),
            Some(comparison) if comparison.against_spec_refused => {
                "The server refuses the old spec, or it is no spec at all, so there is nothing to compare with.".to_owned()
            }
            Some(comparison) => sentences(&[self.gains(comparison), self.harms(comparison)].concat()),
            None => self.standing(),
        }
    }

    fn standing(&self) -> String {
        let tasks = &self.gpu_tasks;
        let (plural, singular) = if self.has_app_versions {
            ("are eligible for GPU tasks", "is eligible for GPU tasks")
        } else {
            ("pass a GPU class", "passes a GPU class")
        };
        let credit = |share: Option<f64>| {
            share.map_or(String::new(), |share| {
                format!(", with {} of recent credit", percent(share))
            })
        };
        let mut parts = vec![format!(
            "{} of {} {}{}.",
            tasks.eligible,
            count(self.hosts, &self.noun("host")),
            if tasks.eligible == 1 { singular } else { plural },
            credit(tasks.eligible_credit_share)
        )];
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
        let (gaining, old_macs) =
            (comparison.hosts_gaining_gpu_tasks, self.macs_gaining_by_upgrade);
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
        let (changes, noun) = (comparison.deciding(), self.noun("host"));
        let what = if comparison.tasks.is_some() { "work" } else { "a class" };
        let that_was_read = if self.partial { " that could be read" } else { "" };
        if changes.hosts_changed == 0 {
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
        if parts.is_empty() {
            parts.push(format!("No host{that_was_read} loses {what}."));
        }
        if changes.hosts_rebooked > 0 {
            parts.push(format!(
                "{} booked otherwise.",
                with_verb(changes.hosts_rebooked, &noun, "are", "is")
            ));
        }
        parts
    }

    /// What the figures rest on.
    pub(super) fn basis(&self) -> Vec<String> {
        let mut lines = vec![self.sources()];
        let mut add = |number: usize, noun: &str, rest: &str| {
            if number > 0 {
                lines.push(format!("{}{rest}", count(number, noun)));
            }
        };
        if let Some(days) = self.active_days {
            let span = count(days as usize, "day");
            add(
                self.inactive_rows,
                "row",
                &format!(" left out, for no contact in the last {span} of the data."),
            );
        }
        add(self.undated_rows, "row", " without rpc_time counted as active.");
        add(self.damaged_rows, "damaged row", " left out.");
        add(self.skipped, "other file", " skipped.");
        add(
            self.hosts_with_inferred_gpu,
            "Mac",
            " with a GPU that is inferred from the CPU and client, since server 1.4 does not store it.",
        );
        add(self.hosts_with_unknown_gpus, "host", " whose GPUs the data does not tell.");
        if let Some(comparison) = &self.comparison {
            add(
                comparison.versions_removed,
                "app version",
                " of the old folder taken as deprecated. Removing a folder does not do that: deprecate it in the database.",
            );
        }
        if self.rows > 0 {
            lines.push("The platform is inferred from OS and CPU. CPU features, CUDA version, compute capability and double precision are unknown.".to_owned());
        }
        if self.rows > 0 && self.hosts_with_unknown_gpus == self.hosts {
            lines.push(format!("This query gives the GPUs: {}", crate::source::unwrapped(QUERY)));
        }
        if self.is_spec_unknown {
            lines.push(
                "The project's spec is not known. Each class is taken to be for the GPU that its \
                name suggests."
                    .to_owned(),
            );
        } else if !self.has_spec {
            lines.push("No spec is given, so the built-in classes apply.".to_owned());
        }
        if self.has_app_versions {
            lines
                .push("Each host is taken to be idle and to ask for all kinds of work.".to_owned());
        }
        lines
    }

    fn sources(&self) -> String {
        let mut sources = Vec::new();
        for (number, noun) in [(self.requests, "request"), (self.rows, "row")] {
            if number > 0 {
                sources.push(format!(" from {}", count(number, noun)));
            }
        }
        let before = self
            .comparison
            .as_ref()
            .map(|comparison| &comparison.against_server)
            .filter(|old| **old != self.server);
        let against = before.map_or(String::new(), |old| format!(" against {old}"));
        format!(
            "{}{}, on server {}{against}.",
            count(self.hosts, &self.noun("host")),
            sources.join(" and"),
            self.server
        )
    }
}

#[test]
fn the_classes_of_a_public_page_are_not_said_to_be_built_in() {
    use super::{Survey, Tally};

    let basis = |versions: &str| {
        let input = crate::case::Input::new().app_versions(crate::fixtures::data(versions));
        let survey = Survey::new(&input, None).unwrap();
        Summary::new(&survey, Tally::default(), false).basis().join(" ")
    };
    assert!(basis("site/app-versions.tsv").contains("the built-in classes apply"));
    let of_page = basis("site/1.6/apps.html");
    assert!(of_page.contains("spec is not known") && !of_page.contains("built-in"), "{of_page}");
}
