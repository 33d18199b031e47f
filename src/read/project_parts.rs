//! The elements that `client_state.xml` and a scheduler reply both have of a project.

use std::collections::HashMap;

use super::xml::{Element, unescape};
use crate::host::{Group, Mishap, Processor, Seen, Setback};
use crate::source::{Span, prefix, unwrapped};

const LONGEST_NAME: usize = 80;
const MOST_VERSIONS: usize = 1000;

#[derive(Debug, Clone, PartialEq)]
pub struct Version {
    pub app: String,
    pub class: String,
    number: i64,
    pub gpu_type: Option<String>,
    pub gpus: f64,
    pub cpus: f64,
}

pub struct Task {
    pub name: String,
    pub workunit: String,
    /// Only the running client tells these with the task.
    pub activity: Option<TaskActivity>,
    class: String,
    version_number: i64,
    pub received: f64,
    pub completed: f64,
    pub is_suspended: bool,
    pub state: TaskState,
    pub at: Span,
}

/// Of a task that has been started.
#[derive(Clone, Copy, Default)]
pub struct TaskActivity {
    pub slot: u32,
    pub is_running: bool,
    pub memory: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TaskState {
    Downloading,
    Unfinished,
    /// Only the running client tells these two.
    Postponed,
    LacksGpu,
    Uploading,
    Succeeded,
    Failed(Mishap),
    /// By the volunteer or the project.
    Aborted,
}

impl TaskState {
    fn new(state: Option<&str>, exit_status: i64) -> Self {
        match (state, exit_status) {
            (Some("2"), _) => Self::Unfinished,
            (_, -186) => Self::Failed(Mishap::DownloadFailed),
            (_, -185) => Self::Failed(Mishap::CannotStart),
            (_, 196) => Self::Failed(Mishap::OverDiskLimit),
            (_, 197) => Self::Failed(Mishap::OverTimeLimit),
            (_, 198) => Self::Failed(Mishap::OverMemoryLimit),
            (Some("6"), _) | (_, 200..=204) => Self::Aborted,
            (Some("3"), _) => Self::Failed(Mishap::Crashed),
            (Some("4"), _) => Self::Uploading,
            (Some("5"), 0) => Self::Succeeded,
            (Some("5"), _) => Self::Failed(Mishap::Crashed),
            _ => Self::Downloading,
        }
    }

    pub fn is_unfinished(self) -> bool {
        matches!(self, Self::Unfinished | Self::Postponed | Self::LacksGpu)
    }

    pub fn is_success(self) -> bool {
        matches!(self, Self::Uploading | Self::Succeeded)
    }
}

/// For each GPU, the failures with which its finished tasks end. They are in order of completion.
pub fn last_failures(tasks: &[(&Task, Processor)]) -> Vec<Seen<Setback>> {
    let mut streaks = Vec::<Seen<Setback>>::new();
    for &(task, processor) in tasks.iter().filter(|(_, processor)| processor.is(None)) {
        let is_own = |streak: &Seen<Setback>| streak.what.processor == Some(processor);
        match task.state {
            TaskState::Failed(mishap) => {
                let before = streaks
                    .iter()
                    .position(is_own)
                    .map_or(0, |own| streaks.remove(own).what.in_a_row);
                let what = Setback { mishap, processor: Some(processor), in_a_row: before + 1 };
                streaks.push(Seen { what, at: Some(task.at) });
            }
            state if state.is_success() => streaks.retain(|streak| !is_own(streak)),
            _ => {}
        }
    }
    streaks
}

impl Version {
    fn read(version: Element) -> Self {
        Self {
            app: app_name(version.string("app_name")).unwrap_or_default(),
            class: version.string("plan_class").unwrap_or_default(),
            number: version.integer("version_num").value().unwrap_or_default(),
            gpu_type: version.child("coproc").and_then(|need| need.string("type")),
            gpus: version
                .child("coproc")
                .and_then(|need| need.real("count").value())
                .unwrap_or_default(),
            cpus: version.real("avg_ncpus").value().unwrap_or_default(),
        }
    }

    pub fn processor(&self) -> Processor {
        self.gpu_type.as_deref().map_or(Processor::Cpu, Processor::of_type)
    }

    /// Cut to a length that a report can show.
    pub fn class_name(&self) -> String {
        prefix(&self.class, LONGEST_NAME).to_owned()
    }

    pub fn is_gpu_class_on_cpu(&self) -> bool {
        self.gpu_type.is_none() && Group::of_class_name(&self.class).is_some()
    }
}

impl Task {
    /// A result is not parsed with the rest, because its stderr can hold anything.
    pub fn read(result: Element) -> Self {
        let text = result.value().unwrap_or_default();
        let (before, after) = match text.split_once("<stderr_out>") {
            Some((before, rest)) => {
                (before, rest.rsplit_once("</stderr_out>").unwrap_or_default().1)
            }
            None => (text, ""),
        };
        let field = |tag: &str| {
            let opening = format!("<{tag}>");
            let (_, rest) = before.split_once(&opening).or_else(|| after.split_once(&opening))?;
            rest.split('<').next().map(str::trim)
        };
        let has = |tag: &str| [before, after].iter().any(|part| part.contains(tag));
        let number =
            |tag| field(tag).and_then(|number| number.parse::<f64>().ok()).unwrap_or_default();
        Self {
            name: field("name").unwrap_or_default().to_owned(),
            workunit: field("wu_name").unwrap_or_default().to_owned(),
            activity: has("<active_task>").then(|| TaskActivity {
                slot: number("slot") as u32,
                is_running: number("active_task_state") == 1.0,
                memory: number("working_set_size_smoothed"),
            }),
            class: field("plan_class").unwrap_or_default().to_owned(),
            version_number: number("version_num") as i64,
            received: number("received_time"),
            completed: number("completed_time"),
            is_suspended: has("<suspended_via_gui"),
            state: match TaskState::new(field("state"), number("exit_status") as i64) {
                TaskState::Unfinished if has("<coproc_missing") => TaskState::LacksGpu,
                TaskState::Unfinished if has("<scheduler_wait") => TaskState::Postponed,
                state => state,
            },
            at: result.opening(),
        }
    }

    /// A request gives only the class of the tasks that it reports.
    pub fn processor_by_class(&self) -> Option<Processor> {
        Group::of_class_name(&self.class).map(Processor::Gpu)
    }

    /// Two apps of a project can have the same version number and class. Only the workunit tells the
    /// app, and for a BUDA task what it reserves.
    pub fn version(&self, workunits: &Workunits, versions: &[Version]) -> Option<Version> {
        let field = |tag| workunits.field(self, tag);
        let app = field("<app_name>");
        let listed = versions.iter().find(|version| {
            (&version.class, version.number) == (&self.class, self.version_number)
                && app.is_none_or(|app| app == version.app)
        });
        let mut version = listed?.clone();
        if let Some(gpu_type) = field("<type>") {
            let number = |tag| {
                field(tag).and_then(|text| text.parse().ok()).filter(|own: &f64| own.is_finite())
            };
            version.gpu_type = Some(prefix(gpu_type, LONGEST_NAME).to_owned());
            version.gpus = number("<count>").unwrap_or_default();
            version.cpus = number("<avg_ncpus>").unwrap_or(version.cpus);
        }
        Some(version)
    }
}

/// The text of each, by its name.
pub struct Workunits<'a>(HashMap<&'a str, &'a str>);

impl<'a> Workunits<'a> {
    pub fn new(elements: impl Iterator<Item = Element<'a>>) -> Self {
        let named = |text| Some((value_in(text, "<name>")?, text));
        Self(elements.filter_map(Element::value).filter_map(named).collect())
    }

    pub fn field(&self, task: &Task, tag: &str) -> Option<&'a str> {
        value_in(self.0.get(&*task.workunit)?, tag)
    }
}

fn value_in<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    Some(text.split_once(opening)?.1.split('<').next()?.trim())
}

pub fn versions<'a>(elements: impl Iterator<Item = Element<'a>>) -> Vec<Version> {
    elements.take(MOST_VERSIONS).map(Version::read).collect()
}

/// An app's short name. Any other text in its place is left out.
pub fn app_name(text: Option<String>) -> Option<String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    text.filter(|name| name.len() <= LONGEST_NAME && name.bytes().all(is_plain))
}

/// From a `<project_name>`.
pub fn name(element: Option<Element>) -> Option<String> {
    let name = unwrapped(&unescape(prefix(element?.value()?, 200)));
    // A name with markup in it is the wreck of several elements.
    (!name.is_empty() && name.len() <= LONGEST_NAME && !name.contains(['<', '>'])).then_some(name)
}
