//! What `boinccmd` prints for `--get_cc_status`, `--get_project_status`, `--get_simple_gui_info`
//! and `--get_tasks`.

use super::paste::{Found, Paste};
use super::pause_reason::pause_reason;
use super::{Document, Kind};
use crate::error::{Limit, Result};
use crate::host::{
    Activity, Attachment, HoldReason, HostEvent, Pause, PauseReason, Processor, ProjectEvent,
    Queue, Seen, record, site,
};
use crate::source::{Span, prefix};

/// The part of the output that a line stands in.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Status(Activity),
    Projects,
    Tasks,
}

const HEADINGS: [(&str, Section); 5] = [
    ("CPU status", Section::Status(Activity::Computing)),
    ("GPU status", Section::Status(Activity::Gpu)),
    ("Network status", Section::Status(Activity::Network)),
    ("======== Projects ========", Section::Projects),
    ("======== Tasks ========", Section::Tasks),
];

pub fn read(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    let whole = text.as_str();
    if !text.mentions(&["current mode: ", "master URL: ", "project URL: "]) {
        return Ok(Found::default());
    }
    let mut status: Option<Status> = None;
    let mut section = None;
    for line in whole.lines().map(str::trim) {
        if let Some(&(_, next)) = HEADINGS.iter().find(|(heading, _)| *heading == line) {
            section = Some(next);
            status.get_or_insert_with(|| Status::new(text.span_of(line)));
        } else if line.starts_with("======== ") {
            section = None;
        } else if let (Some(section), Some(status), Some((label, value))) =
            (section, &mut status, line.split_once(": "))
        {
            status.add(section, label, value.trim(), text.span_of(line))?;
        }
    }
    Ok(status.map(|status| status.document).into_iter().collect::<Vec<_>>().into())
}

struct Status {
    document: Document,
    /// A project's name comes before its address.
    name: Option<String>,
    /// The project that the lines are about.
    current: Option<usize>,
}

impl Status {
    fn new(at: Span) -> Self {
        Self { document: Document::new(Kind::ClientStatus, at), name: None, current: None }
    }

    fn add(&mut self, section: Section, label: &str, value: &str, at: Span) -> Result<()> {
        self.document.at = self.document.at.with(at);
        match (section, label) {
            (Section::Status(activity), "suspended") => {
                let pause = Pause { activity, reason: pause_reason(value) };
                if pause.reason != PauseReason::Passing {
                    self.document.host.record(HostEvent::Paused(pause), Some(at));
                }
            }
            (Section::Projects, "name") => self.name = Some(prefix(value, 80).to_owned()),
            (Section::Projects, "master URL") | (Section::Tasks, "project URL") => {
                self.turn_to(value)?
            }
            _ => {
                if let Some(index) = self.current {
                    add_to_project(
                        &mut self.document.attachments[index],
                        section,
                        label,
                        value,
                        at,
                    );
                }
            }
        }
        Ok(())
    }

    fn turn_to(&mut self, url: &str) -> Result<()> {
        let projects = &mut self.document.attachments;
        let sought = Attachment { name: self.name.take(), url: site(url), ..Attachment::default() };
        self.current = projects.iter().position(|known| known.is_same_project(&sought));
        if self.current.is_none() && sought.url.is_some() {
            self.current = Some(projects.len());
            projects.push(sought);
        }
        Limit::PROJECTS.check(projects.len())
    }
}

fn add_to_project(project: &mut Attachment, section: Section, label: &str, value: &str, at: Span) {
    let hold = match (section, label, value) {
        (Section::Projects, "suspended via GUI", "yes") => HoldReason::ProjectSuspended,
        (Section::Projects, "don't request more work", "yes") => HoldReason::NoNewTasks,
        (Section::Projects, "ended", "yes") => HoldReason::ProjectEnded,
        (Section::Projects, "nrpc_failures", _) if let Ok(count @ 1..) = value.parse() => {
            HoldReason::RequestsFailing { count }
        }
        (Section::Projects, "attached via Account Manager", "yes") => {
            return record(&mut project.events, ProjectEvent::Managed, Some(at));
        }
        (Section::Tasks, "suspended via GUI", "yes") => HoldReason::TaskSuspended,
        (Section::Tasks, "resources", _) => return add_task(project, value, at),
        _ => return,
    };
    project.hold(None, hold, Some(at));
}

/// The resources are `0.9 CPUs + 1 NVIDIA GPU`, with `(missing)` behind a GPU that is.
fn add_task(project: &mut Attachment, resources: &str, at: Span) {
    let Some((_, gpu)) = resources.split_once(" + ").and_then(|(_, need)| need.split_once(' '))
    else {
        return;
    };
    if gpu.contains("(missing)") {
        return record(&mut project.events, ProjectEvent::TasksLackGpu, Some(at));
    }
    let queue = project.queue.get_or_insert(Seen { what: Queue::default(), at: Some(at) });
    let processor = Processor::logged_as(gpu);
    if !queue.what.held.contains(&processor) {
        queue.what.held.push(processor);
    }
}
