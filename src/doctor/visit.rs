//! All that a shell has fetched of one computer, and the report on it.

use super::{Card, Gap, Running, checklist};
use crate::case::Input;
use crate::diagnosis::Diagnosis;
use crate::error::{Error, Result};
use crate::host::{ConfigFile, Host, HostEvent, Packaging};
use crate::read::data_directory::DataDirectory;
use crate::report::{self, Depth, Report};
use crate::words::{Setup, sentences};

#[derive(Default)]
pub struct Visit {
    pub directory: Option<DataDirectory>,
    /// As the directory's path tells it.
    pub packaging: Option<Packaging>,
    pub is_log_written: bool,
    pub running: Running,
    pub catalog: Option<String>,
    pub cards: Vec<Card>,
    /// A saved probe.
    pub probe: Option<String>,
    pub gaps: Vec<Gap>,
}

pub struct Examination {
    pub input: Input,
    pub report: Report,
    pub(super) running: Running,
}

impl Visit {
    pub fn examine(mut self) -> Result<Examination> {
        let input = self.input();
        if input.documents.is_empty() {
            let told = self
                .gaps
                .iter()
                .flat_map(|gap| <[_; 2]>::from(gap.words(Setup::of(&Host::default()))));
            return Err(Error::wrong_kind(format!(
                "there is nothing to check. {}",
                sentences(&told.collect::<Vec<_>>())
            )));
        }
        let (scenario, intake) = input.read()?;
        let mut report = report::describe(&input, &scenario, &intake, Depth::Full)?;
        report.checklist =
            scenario.decide(|case| checklist::of(&self, &Diagnosis::of(case), &report))?;
        Ok(Examination { input, report, running: self.running })
    }

    fn input(&mut self) -> Input {
        let is_listed = self.directory.is_some();
        let mut directory = self.directory.take().unwrap_or_default();
        self.running.lay_over(&mut directory, self.is_log_written);
        let unread = ConfigFile::ALL.map(|file| format!("{file}: "));
        let is_unread = |cause: &String| unread.iter().any(|name| cause.starts_with(name));
        if self.running.configuration.is_some() {
            directory.set_aside.retain(|cause| !is_unread(cause));
        } else if self.running.state.is_some() && !is_listed {
            directory
                .set_aside
                .extend(unread.iter().map(|name| format!("{name}it needs the password")));
        }
        if directory.set_aside.iter().any(is_unread) {
            self.gaps.push(Gap::ConfigurationUnread);
        }
        let mut input = Input::new();
        input.add_directory(directory);
        input.observed.extend(self.packaging.map(HostEvent::InstalledAs));
        for card in &self.cards {
            input.observed.push(HostEvent::CardOnBus(card.group));
            input
                .observed
                .extend(card.barrier.map(|barrier| HostEvent::Barred(card.group, barrier)));
        }
        let Some(probe) = &self.probe else { return input };
        // The probe runs as the user, who may be kept from a GPU that the client has.
        let lists_gpu = |input: &Input| {
            let decided = input.read().and_then(|(scenario, _)| {
                scenario.decide(|case| case.host.all_cards().next().is_some())
            });
            decided.unwrap_or_default()
        };
        let is_blind =
            !lists_gpu(&Input::new().document("probe", probe.clone())) && lists_gpu(&input);
        if is_blind { input } else { input.document("probe", probe.clone()) }
    }
}
