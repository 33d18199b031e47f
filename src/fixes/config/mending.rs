//! Mends each file step by step, and reads all documents again after each step.

use super::Wish;
use super::editor::Editor;
use crate::case::{Case, Configuration, HostText, Input, Intake, Scenario};
use crate::client::Curb;
use crate::diagnosis::Diagnosis;
use crate::error::{Error, Result};
use crate::host::{ConfigFault, ConfigFile, Group};
use crate::read::{Entry, folder_name};
use crate::source::SourceId;
use crate::words::{self, Setup};

/// A fault can hide the next, as a byte order mark hides all.
const MOST_ROUNDS: usize = 6;

/// The library reports the changes, and only a shell hands out the files.
#[cfg_attr(not(feature = "shell"), expect(dead_code))]
pub struct MendedFile {
    pub file: ConfigFile,
    /// The project of an `app_config.xml`, by its place among the host's, and its folder.
    pub project: Option<usize>,
    pub folder: Option<String>,
    /// `None` for a file that is new.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
    /// What was wrong or asked for, in sentences.
    pub changes: Vec<String>,
    pub needs_restart: bool,
    /// The tasks on each device once this file and those before it are changed. Empty if none is on hand.
    pub tasks_at_once: Vec<(Group, i64, u32)>,
}

/// The input, and what it comes to.
struct Draft {
    input: Input,
    scenario: Scenario,
    intake: Intake,
}

/// The files with their faults mended and the wishes granted. Without wishes, what idles a GPU is cured.
pub fn mended_files(input: &Input, wishes: &[Wish]) -> Result<Vec<MendedFile>> {
    let mut draft = Draft::of(input.clone())?;
    let mut files = Vec::<MendedFile>::new();
    for place in draft.places() {
        for _ in 0..MOST_ROUNDS {
            let Some((bytes, faults)) = draft.mended(place) else { break };
            let next = draft.with(place, bytes)?;
            if faults.iter().all(|fault| next.has_fault(place, fault)) {
                break;
            }
            let setup = next.scenario.host.as_ref().map(Setup::of);
            let mended = faults.iter().filter(|fault| !next.has_fault(place, fault));
            let changes =
                mended.filter_map(|fault| Some(words::config_fault(fault, setup?).cause)).collect();
            note(&mut files, place, [&draft, &next], changes, true)?;
            draft = next;
        }
    }
    let cures = draft.scenario.decide(|case| Wish::cures(&Diagnosis::of(case)))?;
    for &wish in if wishes.is_empty() { &cures } else { wishes } {
        let next = match draft.granting(wish) {
            // A cure must bring tasks, where the tasks are known.
            Ok(next)
                if !wishes.is_empty() || next.tasks()? > draft.tasks()? || draft.has_no_tasks() =>
            {
                next
            }
            Err(error) if !wishes.is_empty() => return Err(error),
            _ => continue,
        };
        if next.bytes(wish.file()) != draft.bytes(wish.file()) {
            let title = wish.title(&draft.scenario.attachments.all);
            note(&mut files, wish.file(), [&draft, &next], vec![title], wish.needs_restart())?;
            draft = next;
        }
    }
    Ok(files)
}

/// A file, and its project.
type Place = (ConfigFile, Option<usize>);

fn note(
    files: &mut Vec<MendedFile>,
    place: Place,
    [before, after]: [&Draft; 2],
    mut changes: Vec<String>,
    needs_restart: bool,
) -> Result<()> {
    let earlier = files
        .iter()
        .position(|known| (known.file, known.project) == place)
        .map(|index| files.remove(index));
    let old = earlier
        .as_ref()
        .map_or_else(|| before.bytes(place).map(<[u8]>::to_vec), |earlier| earlier.old.clone());
    changes.splice(0..0, earlier.iter().flat_map(|earlier| earlier.changes.iter().cloned()));
    changes.dedup();
    let loads = |case: &Case| {
        let has_tasks = case.loads.iter().any(|load| load.curb != Some(Curb::NoTasks));
        case.loads
            .iter()
            .filter(|_| has_tasks)
            .map(|load| (load.device.card.group, load.device.number, load.tasks))
            .collect()
    };
    files.push(MendedFile {
        file: place.0,
        project: place.1,
        folder: after.folder(place),
        old,
        new: after.bytes(place).unwrap_or_default().to_vec(),
        changes,
        needs_restart: needs_restart || earlier.is_some_and(|earlier| earlier.needs_restart),
        tasks_at_once: after.scenario.decide(loads)?,
    });
    Ok(())
}

impl Draft {
    fn of(input: Input) -> Result<Self> {
        let (scenario, intake) = input.read()?;
        Ok(Self { input, scenario, intake })
    }

    fn place_of(&self, file: &Configuration) -> Place {
        let projects = &self.scenario.attachments.all;
        (
            file.text.file,
            projects.iter().position(|project| file.url.is_some() && project.url == file.url),
        )
    }

    fn places(&self) -> Vec<Place> {
        self.intake.configurations.iter().map(|file| self.place_of(file)).collect()
    }

    fn configuration(&self, place: Place) -> Option<&Configuration> {
        self.intake.configurations.iter().find(|file| self.place_of(file) == place)
    }

    /// Of a file that was given as it is on disk.
    fn index(&self, place: Place) -> Option<usize> {
        match self.configuration(place).filter(|file| file.text.is_verbatim)?.text.at.source {
            SourceId::Paste(index) => Some(index.into()),
            _ => None,
        }
    }

    fn bytes(&self, place: Place) -> Option<&[u8]> {
        Some(&self.input.documents[self.index(place)?].bytes)
    }

    fn folder(&self, place: Place) -> Option<String> {
        let known = self.configuration(place).and_then(|file| file.text.folder.clone());
        known.or_else(|| {
            Some(folder_name(self.scenario.attachments.all.get(place.1?)?.master_url.as_ref()?))
        })
    }

    fn has_fault(&self, place: Place, fault: &ConfigFault) -> bool {
        self.configuration(place)
            .is_some_and(|file| file.text.slips.iter().any(|slip| slip.fault == *fault))
    }

    fn tasks(&self) -> Result<u32> {
        self.scenario.decide(|case| case.loads.iter().map(|load| load.tasks).sum())
    }

    fn has_no_tasks(&self) -> bool {
        self.scenario.attachments.all.iter().all(|project| project.batches().next().is_none())
    }

    /// The file with each mend that there is, and the faults that those are for.
    fn mended(&self, place: Place) -> Option<(Vec<u8>, Vec<ConfigFault>)> {
        let text = &self.configuration(place)?.text;
        let mut editor = Editor::new(self.bytes(place)?, text);
        let mut mendable = text
            .slips
            .iter()
            .filter(|slip| slip.mend.as_ref().is_some_and(|mend| editor.mend(mend).is_some()))
            .peekable();
        mendable.peek()?;
        let faults = mendable.map(|slip| slip.fault.clone()).collect();
        Some((editor.finish(), faults))
    }

    fn with(&self, place: Place, bytes: Vec<u8>) -> Result<Self> {
        let mut input = self.input.clone();
        if let Some(index) = self.index(place) {
            input.documents[index].bytes = bytes;
        } else {
            let name = place.0.to_string();
            let entry = Entry { name: name.clone(), project: self.folder(place), slot: None };
            input.documents.push(HostText {
                label: name.clone(),
                name,
                bytes,
                offset: None,
                entry: Some(entry),
            });
        }
        Self::of(input)
    }

    fn granting(&self, wish: Wish) -> Result<Self> {
        let place = wish.file();
        let (Some(file), Some(bytes)) = (self.configuration(place), self.bytes(place)) else {
            let root = place.0.root();
            let with_file = self
                .input
                .lacks(place.0)
                .and_then(|()| self.with(place, format!("<{root}>\n</{root}>\n").into_bytes()))?;
            return if with_file.bytes(place).is_some() {
                with_file.granting(wish)
            } else {
                Err(unknown_file(place.0))
            };
        };
        let mut editor = Editor::new(bytes, &file.text);
        self.scenario.decide(|case| wish.edit(&mut editor, file, case))??;
        self.with(place, editor.finish())
    }
}

fn unknown_file(file: ConfigFile) -> Error {
    Error::bad_option(format!(
        "a new {file} could take the place of one that is there. Give that file, or the data directory"
    ))
}

impl Input {
    /// Only a data directory that was read without trouble shows that there is no such file.
    fn lacks(&self, file: ConfigFile) -> Result<()> {
        let has_directory = self.documents.iter().any(|text| text.entry.is_some());
        let is_unread = self.set_aside.iter().any(|cause| cause.starts_with(&file.to_string()));
        if has_directory && !is_unread { Ok(()) } else { Err(unknown_file(file)) }
    }
}
