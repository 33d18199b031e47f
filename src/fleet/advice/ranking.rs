//! The advice with its figures, the most GPU speed first.

use serde::Serialize;

use super::Trial;
use crate::findings::Edit;
use crate::fleet::counts::{Counter, Population};
use crate::fleet::failures::Failure;
#[cfg(feature = "cli")]
use crate::report::blocks::Block;
use crate::report::{Replacement, apply_replacements};
use crate::source::Sorting;
use crate::words::{and_list, count, figure, sentences};

const MOST_MODELS: usize = 3;

#[derive(Clone, PartialEq, Serialize, Default)]
pub struct Advice {
    pub title: String,
    /// What is wrong, where it is more than a limit.
    pub reason: String,
    /// What only the admin can know.
    pub caveat: String,
    pub gains: usize,
    pub loses: usize,
    /// Won, or no longer spent on tasks that fail. It is estimated from the cards' names.
    pub teraflops: f64,
    /// The commonest of the GPUs that gain.
    pub models: Vec<String>,
    /// Of the spec. Empty if it needs a new version.
    pub edits: Vec<Replacement>,
}

impl Advice {
    pub(super) fn new(title: String, reason: &str, caveat: &str) -> Self {
        Self { title, reason: reason.to_owned(), caveat: caveat.to_owned(), ..Self::default() }
    }

    pub(super) fn of_failure(title: String, failure: &Failure) -> Self {
        let reason = sentences(&[failure.statement(), failure.trade()]);
        Self {
            teraflops: failure.wasted_teraflops,
            ..Self::new(title, &reason, "Mending the app would keep those hosts.")
        }
    }

    pub(super) fn with_edits(self, edits: &[Edit]) -> Self {
        let replacement = |edit: &Edit| Replacement {
            start: edit.at.start,
            end: edit.at.end,
            text: edit.text.clone(),
        };
        Self { edits: edits.iter().map(replacement).collect(), ..self }
    }

    /// `spec` must be the one that was tried.
    pub fn apply(&self, spec: &[u8]) -> Vec<u8> {
        apply_replacements(spec, &self.edits)
    }

    #[cfg(feature = "cli")]
    pub fn in_words(&self) -> String {
        sentences(&[&format!("{}. {}.", self.effect(), self.title), &self.grounds()])
    }

    pub fn effect(&self) -> String {
        let hosts = match (self.gains, self.loses) {
            (gains, 0) => format!("+{}", count(gains, "host")),
            (0, loses) => format!("-{}", count(loses, "host")),
            (gains, loses) => format!("+{gains} and -{}", count(loses, "host")),
        };
        let speed = figure(self.teraflops, if self.teraflops < 10.0 { 1 } else { 0 });
        format!("{hosts}, about {speed} TFLOPS")
    }

    pub fn grounds(&self) -> String {
        let models = if self.models.is_empty() {
            String::new()
        } else {
            format!("Such as {}.", and_list(&self.models))
        };
        sentences(&[&self.reason, &models, &self.caveat])
    }
}

/// `tried` is the second pass, if there was one.
pub fn ranked(trials: &[Trial], tried: Option<&Population>, failures: &[Failure]) -> Vec<Advice> {
    let mut all: Vec<_> = tried
        .iter()
        .flat_map(|all| {
            trials.iter().enumerate().map(|(number, trial)| measured(number, trial, all))
        })
        .collect();
    all.retain(|advice| advice.teraflops > 0.0 && advice.gains + advice.loses > 0);
    // These need new classes and versions, so the results alone count their hosts.
    let untried =
        failures.iter().filter(|failure| failure.class_can_select && failure.limit.is_none());
    all.extend(untried.map(|failure| {
        let advice =
            Advice::of_failure(format!("{}: split the class", failure.plan_class), failure);
        let reason = sentences(&[&advice.reason, failure.remedy.as_deref().unwrap_or_default()]);
        Advice { loses: failure.who.hosts, reason, ..advice }
    }));
    all.order_by(|one, other| other.teraflops.total_cmp(&one.teraflops));
    all
}

fn measured(number: usize, trial: &Trial, all: &Population) -> Advice {
    let (mut advice, mut models) = (trial.advice.clone(), Counter::default());
    for cohort in &all.cohorts {
        let Some(effect) = cohort.outcome.effects.iter().find(|effect| effect.trial == number)
        else {
            continue;
        };
        let hosts = cohort.weight.hosts;
        advice.gains += if effect.gained.is_empty() { 0 } else { hosts };
        advice.loses += if effect.loses { hosts } else { 0 };
        for gpu in cohort.hardware.gpus.iter().filter(|gpu| effect.gained.contains(&gpu.group)) {
            advice.teraflops += gpu.teraflops() * hosts as f64;
            models.add(&gpu.model, cohort.weight);
        }
    }
    advice.models =
        all.commonest_first(models).into_iter().take(MOST_MODELS).map(|model| model.name).collect();
    advice
}

#[cfg(feature = "cli")]
pub fn blocks(advice: &[Advice]) -> Vec<Block> {
    if advice.is_empty() {
        return Vec::new();
    }
    let numbered = advice
        .iter()
        .zip(1..)
        .map(|(advice, number)| Block::Paragraph(format!("{number}. {}", advice.in_words())));
    [Block::Heading("What to change first".to_owned())].into_iter().chain(numbered).collect()
}
