//! Follows each project through a log. The last state counts, and all else goes into its history.

use super::history;
use super::message::{Clock, Message};
use super::project_line::{ProjectLine, Stance};
use super::run::is_start;
use super::task_line::TaskLine;
use super::tasks::{News, Tasks};
use super::topics::Topic;
use crate::error::{Limit, Result};
use crate::host::{
    Answer, Attachment, Detail, Exchange, Failure, HoldReason, Milestone, Processor, ProjectEvent,
    ServerMessage, Sighting, Trouble, master_url, record, site,
};
use crate::read::{server_message, unescape};
use crate::source::{Span, unwrapped};

#[derive(Default)]
struct Projects<'a> {
    /// Each name as the log writes it, with its attachment.
    names: Vec<(&'a str, usize)>,
    attachments: Vec<Attachment>,
    /// One for each attachment.
    tasks: Vec<Tasks>,
    /// The project of the latest request. A client has only one under way at a time.
    current: Option<usize>,
    /// Set while the server's messages may still follow: when the reply came.
    reply_time: Option<u32>,
    /// The processor that work_fetch_debug is printing the state of.
    debugged: Option<Processor>,
    is_buffer_full: bool,
}

/// The projects of the latest run, with what the earlier runs left behind.
pub fn read<'a>(
    earlier: &[Message<'a>],
    run: &[Message<'a>],
    clock: Clock,
) -> Result<Vec<Attachment>> {
    let mut projects = Projects::default();
    for run in earlier.chunk_by(|_, next| !is_start(next)) {
        follow(run, clock, &mut projects)?;
        projects = projects.after_restart();
    }
    follow(run, clock, &mut projects)?;
    Ok(projects.into_attachments())
}

fn follow<'a>(messages: &[Message<'a>], clock: Clock, projects: &mut Projects<'a>) -> Result<()> {
    let is_attributed =
        |message: &Message| message.project.is_some() || message.second_of_day.is_some();
    // Beside a real log, a bare message is somebody quoting it.
    let has_real_lines =
        messages.iter().any(|message| message.line.is_some() && is_attributed(message));
    // A column that also stands on the client's own lines names the computer, or a program.
    let own_column = messages
        .iter()
        .find(|message| message.topic.is_hosts())
        .and_then(|message| message.project);
    for message in messages.iter().filter(|message| is_attributed(message) || !has_real_lines) {
        let name = message.project.filter(|name| !name.is_empty() && Some(*name) != own_column);
        projects.add(name, message, clock)?;
    }
    Ok(())
}

impl<'a> Projects<'a> {
    /// Each project is hearsay until the next run names it: it may have been removed.
    fn after_restart(self) -> Self {
        let remembered =
            |project: Attachment| Attachment { is_hearsay: true, ..project.after_restart() };
        Self {
            attachments: self.attachments.into_iter().map(remembered).collect(),
            tasks: self.tasks.into_iter().map(Tasks::after_restart).collect(),
            ..Self::default()
        }
    }

    fn into_attachments(self) -> Vec<Attachment> {
        let mut attachments = Vec::<Attachment>::new();
        for (mut next, tasks) in self.attachments.into_iter().zip(self.tasks) {
            for setback in tasks.into_setbacks() {
                record(&mut next.events, ProjectEvent::Setback(setback.what), setback.at);
            }
            // A late line can show that a name and a URL are one project's.
            match attachments.iter_mut().find(|known| known.is_same_project(&next)) {
                Some(known) => known.absorb(&next),
                None if next == Attachment::default() => {}
                None => attachments.push(next),
            }
        }
        attachments.retain(|project| !project.is_hearsay);
        attachments
    }

    fn add(&mut self, name: Option<&'a str>, message: &Message, clock: Clock) -> Result<()> {
        let (at, seen) = (|| Some(message.at()), || clock.sighting(message));
        let line = match (&message.line, message.topic) {
            (Some(line), _) => line,
            (None, Topic::Discarded) => &ProjectLine::Event(ProjectEvent::TasksLackGpu.into()),
            (None, Topic::Other) if self.is_among_server_messages(name, message) => {
                &ProjectLine::Server(server_message::translated(message.text))
            }
            (None, Topic::GpusBack) => {
                for project in &mut self.attachments {
                    project.lift(|hold| hold.reason == HoldReason::GpusNotUsable);
                }
                return Ok(());
            }
            (None, _) => return Ok(()),
        };
        match *line {
            ProjectLine::Debug => {}
            ProjectLine::Reachability(failure) => self.explain_failures(failure),
            ProjectLine::ConfigReread => {
                for project in &mut self.attachments {
                    project.exclusions.clear();
                    project.lift(|hold| hold.reason == HoldReason::Excluded);
                }
            }
            ProjectLine::StateFor(processor) => {
                self.debugged = Some(processor);
                self.is_buffer_full = false;
            }
            ProjectLine::Buffer { is_full } => self.is_buffer_full = is_full,
            _ => {
                let index = self.find(name, line)?;
                self.reply_time = match line {
                    ProjectLine::Completed { .. } => message.second_of_day.or(Some(0)),
                    ProjectLine::Server(_) => self.reply_time,
                    _ if Some(index) != self.current => self.reply_time,
                    _ => None,
                };
                match line {
                    ProjectLine::Routine | ProjectLine::Delay => {}
                    ProjectLine::Task(line) => self.follow_task(index, line, at(), seen),
                    _ => {
                        self.apply(index, line.clone(), at());
                        history::note(&mut self.attachments[index], line, seen);
                    }
                }
            }
        }
        Ok(())
    }

    fn follow_task(
        &mut self,
        index: usize,
        line: &TaskLine,
        at: Option<Span>,
        seen: impl Fn() -> Sighting,
    ) {
        let project = &mut self.attachments[index];
        let is_download = matches!(line, TaskLine::Downloaded { .. });
        match self.tasks[index].add(line.clone(), at) {
            Some(News::Mishap(mishap, processor)) => {
                project.history.note(Trouble::Task(mishap), processor, seen());
                project.history.marks.note(Milestone::Failed, processor, 1, &seen);
            }
            Some(News::TasksFor(processor)) => tasks_came(project, processor, is_download, at),
            None => {}
        }
        if let TaskLine::Started { task, .. } = line {
            let processor = self.tasks[index].processor_of(task);
            self.attachments[index].history.marks.note(Milestone::Ran, processor, 1, seen);
        }
    }

    /// The client makes the test once for all projects that it cannot reach.
    fn explain_failures(&mut self, failure: Failure) {
        for last in self.attachments.iter_mut().filter_map(|project| project.exchanges.last_mut()) {
            if let Answer::Failed(Failure::NameNotFound | Failure::NoConnection | Failure::Other) =
                last.answer
            {
                last.answer = Answer::Failed(failure);
            }
        }
    }

    fn is_among_server_messages(&self, name: Option<&str>, message: &Message) -> bool {
        const MOST_SECONDS: u32 = 2;
        let (Some(index), Some(reply_time)) = (self.current, self.reply_time) else { return false };
        let is_at_once =
            message.second_of_day.is_none_or(|time| time.abs_diff(reply_time) <= MOST_SECONDS);
        let is_debug = message.text.starts_with('[');
        is_at_once
            && !is_debug
            && name.is_some_and(|name| self.attachments[index].is_same_project(&named(name)))
    }

    fn find(&mut self, name: Option<&'a str>, line: &ProjectLine) -> Result<usize> {
        let known = self.names.iter().find(|(known, _)| Some(*known) == name);
        if let Some(&(_, index)) = known.filter(|_| !matches!(line, ProjectLine::Url(_))) {
            return Ok(index);
        }
        let index = self.find_or_add(name, line)?;
        self.names.retain(|(known, own)| Some(*known) != name && *own != index);
        self.names.extend(name.map(|name| (name, index)));
        Ok(index)
    }

    fn find_or_add(&mut self, name: Option<&str>, line: &ProjectLine) -> Result<usize> {
        let mut sought = name.map(named).unwrap_or_default();
        if let ProjectLine::Url(url) = line {
            (sought.url, sought.master_url) = (site(url), master_url(url));
        }
        let known = match name {
            Some(_) => self.attachments.iter().position(|known| known.is_same_project(&sought)),
            None => self.current.or(self.attachments.iter().rposition(|known| !known.is_hearsay)),
        };
        let renamed = self.current.filter(|&index| self.is_renaming(index, &sought, line));
        if let Some(index) = known.or(renamed) {
            if name.is_some() {
                self.attachments[index].absorb(&sought);
            }
            return Ok(index);
        }
        self.attachments.push(sought);
        self.tasks.push(Tasks::default());
        Limit::PROJECTS.check(self.attachments.len())?;
        Ok(self.attachments.len() - 1)
    }

    /// A new project goes by its URL until its first reply gives the name.
    fn is_renaming(&self, index: usize, sought: &Attachment, line: &ProjectLine) -> bool {
        let project = &self.attachments[index];
        let is_of_reply = match project.exchanges.last().map(|last| last.answer) {
            Some(Answer::Unseen) => matches!(line, ProjectLine::Completed { .. }),
            _ => {
                self.reply_time.is_some()
                    && matches!(line, ProjectLine::Server(_) | ProjectLine::Delay)
            }
        };
        is_of_reply && project.name.is_none() && project.url.is_some() && sought.name.is_some()
    }

    fn apply(&mut self, index: usize, line: ProjectLine, at: Option<Span>) {
        use ProjectLine as Line;
        if matches!(line, Line::Sending | Line::Requesting { .. } | Line::Completed { .. }) {
            self.current = Some(index);
        }
        let project = &mut self.attachments[index];
        match line {
            Line::Anonymous => project.is_anonymous = true,
            Line::Excluded(exclusion) => record(&mut project.exclusions, *exclusion, at),
            Line::Event(event) => record(&mut project.events, *event, at),
            Line::Sending => {
                under_way(project, at);
            }
            Line::Requesting { processors, .. } => requesting(project, processors, at),
            Line::NotRequesting(stances) => not_requesting(project, &stances, at),
            Line::Asked { processor, is_asked } => asked(project, processor, is_asked, at),
            Line::Completed { tasks } => completed(project, tasks, at),
            Line::Failed(failure) => {
                advance(project, at).answer = Answer::Failed(failure);
            }
            Line::Server(message) => server_said(project, message, at),
            Line::Brought { processor, has_tasks } => {
                let detail = if has_tasks { Detail::TasksFor } else { Detail::NothingFor };
                if let Some(last) = project.exchanges.last_mut() {
                    last.note(detail(processor), at);
                }
            }
            Line::Stands(stance) => take_stance(project, stance, at),
            Line::Lifted(reason) => project.lift(|hold| hold.reason == reason),
            Line::Share(reason) => {
                if let Some(processor) = self.debugged {
                    let hold = reason.or(self.is_buffer_full.then_some(HoldReason::BufferFull));
                    take_share(project, processor, hold, at);
                }
            }
            Line::Detached => {
                *project = Attachment::default();
                self.names.clear();
                self.tasks[index] = Tasks::default();
            }
            Line::Url(_)
            | Line::Task(_)
            | Line::Reachability(_)
            | Line::ConfigReread
            | Line::StateFor(_)
            | Line::Buffer { .. }
            | Line::Delay
            | Line::Debug
            | Line::Routine => {}
        }
    }
}

fn named(name: &str) -> Attachment {
    if name.starts_with("http://") || name.starts_with("https://") {
        Attachment { url: site(name), ..Attachment::default() }
    } else {
        let name = unwrapped(&unescape(name)).split_whitespace().collect::<Vec<_>>().join(" ");
        Attachment { name: Some(name), ..Attachment::default() }
    }
}

/// The request that has no answer yet. An excerpt may start in the middle of one.
fn under_way(project: &mut Attachment, at: Option<Span>) -> &mut Exchange {
    if project.exchanges.last().is_none_or(|last| last.answer != Answer::Unseen) {
        project.push(Exchange { at, ..Exchange::default() });
    }
    let last = project.exchanges.len() - 1;
    &mut project.exchanges[last]
}

/// The request under way, with this line as its evidence from now on.
fn advance(project: &mut Attachment, at: Option<Span>) -> &mut Exchange {
    let exchange = under_way(project, at);
    exchange.at = at;
    exchange
}

fn requesting(project: &mut Attachment, processors: Option<Vec<Processor>>, at: Option<Span>) {
    let is_asked = |held| processors.iter().flatten().any(|&asked| asked == held);
    project.lift(|hold| hold.processor.is_none_or(is_asked));
    advance(project, at).asked = processors;
}

fn asked(project: &mut Attachment, processor: Processor, is_asked: bool, at: Option<Span>) {
    let asked = under_way(project, at).asked.get_or_insert_default();
    if is_asked && !asked.contains(&processor) {
        asked.push(processor);
    }
}

fn not_requesting(project: &mut Attachment, stances: &[Stance], at: Option<Span>) {
    under_way(project, at).asked = Some(Vec::new());
    // The client looks at single processors only once nothing holds the whole project.
    if stances.iter().any(|stance| stance.processor.is_some()) {
        project.lift(|hold| hold.processor.is_none());
    }
    for &stance in stances {
        take_stance(project, stance, at);
    }
}

fn take_stance(project: &mut Attachment, Stance { processor, hold }: Stance, at: Option<Span>) {
    match hold {
        None => project.lift(|held| held.processor == processor),
        Some(reason) => {
            // The client names the first reason that it meets, so a full cache rules the others out.
            if reason == HoldReason::CacheFull {
                project.lift(|held| held.processor == processor);
            }
            project.hold(processor, reason, at);
        }
    }
}

/// A share without a reason shows only that the client no longer waits.
fn take_share(
    project: &mut Attachment,
    processor: Processor,
    hold: Option<HoldReason>,
    at: Option<Span>,
) {
    let processor = Some(processor);
    project.lift(|held| {
        held.processor == processor && held.reason >= HoldReason::RequestsFailing { count: 0 }
    });
    if hold.is_some() {
        take_stance(project, Stance { processor, hold }, at);
    }
}

fn completed(project: &mut Attachment, tasks: Option<i64>, at: Option<Span>) {
    let exchange = advance(project, at);
    exchange.answer = Answer::Replied { tasks };
    match tasks {
        None => exchange.asked = Some(Vec::new()),
        // If the tasks of this reply are thrown away too, a line will follow.
        Some(_) => project.events.retain(|event| {
            matches!(event.what, ProjectEvent::ConcurrencyLimit(_) | ProjectEvent::Moved)
        }),
    }
}

/// A program is fetched for the last reply's tasks. A task that starts may be an older one, unless
/// that reply is the only one with tasks.
fn tasks_came(project: &mut Attachment, processor: Processor, is_download: bool, at: Option<Span>) {
    let mut with_tasks = project.exchanges.iter_mut().rev().filter(|one| one.tasks() > Some(0));
    let Some(last) = with_tasks.next() else { return };
    let is_of_last = is_download || with_tasks.next().is_none();
    if !last.answers_for(processor) {
        return;
    }
    if is_of_last {
        last.note(Detail::TasksFor(processor), at);
    }
    let is_latest = project.exchanges.iter().rfind(|one| one.answers_for(processor));
    if is_of_last && is_latest.is_some_and(|latest| latest.tasks() > Some(0)) {
        history::note_tasks(project, processor);
    } else if processor != Processor::Cpu {
        project.supply_mut(processor).has_come = true;
    }
}

fn server_said(project: &mut Attachment, message: ServerMessage, at: Option<Span>) {
    if !project.exchanges.last().is_some_and(Exchange::is_answered) {
        under_way(project, at).answer = Answer::Replied { tasks: None };
    }
    if let Some(last) = project.exchanges.last_mut() {
        last.note(Detail::ServerSaid(message), at);
    }
}
