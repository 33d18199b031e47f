//! What a fleet's figures rest on.

use super::Summary;
use crate::read::host_table::QUERY;
use crate::source::unwrapped;
use crate::words::{and_list, count};

const GPU_IS_INFERRED: &str =
    "with a GPU that is inferred from the CPU and client, since server 1.4 does not store it.";
const DATE_IS_DOUBTED: &str = "with an rpc_time over a year after the others counted as active. The span ends with the others.";
const VERSION_IS_REMOVED: &str = "of the old folder taken as deprecated. \
    Removing a folder does not do that: deprecate it in the database, and touch reread_db.";
const OTHERS_MAY: &str =
    "The database or a BUDA app may. Give the database's versions with --app-versions.";
const ROWS_TELL_LESS: &str = "The platform is inferred from OS and CPU. Compute capability, double \
    precision and CUDA version are inferred from the card's name and driver. CPU features are unknown.";
const SPEC_IS_UNKNOWN: &str = "The project's spec is not known. \
    Each class is taken to be for the GPU that its name suggests.";

impl Summary {
    pub(super) fn basis(&self) -> Vec<String> {
        if self.hosts == 0 {
            return self.exceptions();
        }
        [vec![self.sources()], self.exceptions(), self.assumptions()].concat()
    }

    fn sources(&self) -> String {
        let mut sources = Vec::new();
        for (number, noun) in [(self.requests, "request"), (self.rows, "row")] {
            if number > 0 {
                sources.push(format!(" from {}", count(number, noun)));
            }
        }
        let against = match &self.comparison {
            Some(comparison) if comparison.against_server != self.server => {
                format!(" against {}", comparison.against_server)
            }
            _ => String::new(),
        };
        let hosts = count(self.hosts, &self.noun("host"));
        format!("{hosts}{}, on server {}{against}.", sources.join(" and"), self.server)
    }

    /// How much was left out, or counted with a guess.
    fn exceptions(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut add = |number: usize, noun: &str, rest: &str| {
            if number > 0 {
                lines.push(format!("{} {rest}", count(number, noun)));
            }
        };
        if let Some(days) = self.active_days {
            let span = count(days as usize, "day");
            let rest = format!("left out, for no contact in the last {span} of the data.");
            add(self.inactive_rows, "row", &rest);
            add(self.future_rows, "row", DATE_IS_DOUBTED);
        }
        add(self.undated_rows, "row", "without rpc_time counted as active.");
        add(self.damaged_rows, "damaged row", "left out.");
        add(
            self.observed.as_ref().map_or(0, |log| log.torn_lines),
            "line",
            "of the log left out, torn by another process.",
        );
        add(
            self.result_rows_without_version,
            "result",
            "of a volunteer's own program or a deleted version left out.",
        );
        add(self.skipped, "other file", "skipped.");
        add(self.hosts_with_inferred_gpu, "Mac", GPU_IS_INFERRED);
        add(self.hosts_with_unknown_gpus, "host", "whose GPUs the data does not tell.");
        if let Some(comparison) = &self.comparison {
            add(comparison.versions_removed, "app version", VERSION_IS_REMOVED);
        }
        lines
    }

    fn assumptions(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.rows > 0 {
            lines.push(ROWS_TELL_LESS.to_owned());
            if self.hosts_with_unknown_gpus == self.hosts {
                lines.push(format!("This query gives the GPUs: {}", unwrapped(QUERY)));
            }
        }
        let unseen: Vec<_> = self
            .comparison
            .iter()
            .flat_map(|comparison| &comparison.classes_of_unseen_versions)
            .collect();
        if !unseen.is_empty() {
            lines.push(format!("No version seen here names {}. {OTHERS_MAY}", and_list(&unseen)));
        }
        if self.is_spec_unknown {
            lines.push(SPEC_IS_UNKNOWN.to_owned());
        } else if !self.has_spec {
            lines.push("No spec is given, so the built-in classes apply.".to_owned());
        }
        if !self.advice.is_empty() {
            lines.push("Each piece of advice is counted by itself, so their hosts can overlap. Speeds are rough, by the cards' names.".to_owned());
        }
        if self.has_app_versions {
            lines
                .push("Each host is taken to be idle and to ask for all kinds of work.".to_owned());
        }
        lines
    }
}

#[test]
fn the_classes_of_a_public_page_are_not_said_to_be_built_in() {
    use super::{Survey, Tally};

    let basis = |versions: &str| {
        let input = crate::case::Input::new().app_versions(crate::fixtures::data(versions));
        let survey = Survey::new(&input, None).unwrap();
        Summary::new(&survey, Tally::of_simulated_hosts(&survey), false).basis().join(" ")
    };
    assert!(basis("site/app-versions.tsv").contains("the built-in classes apply"));
    let of_page = basis("site/1.6/apps.html");
    assert!(of_page.contains("spec is not known") && !of_page.contains("built-in"), "{of_page}");
}
