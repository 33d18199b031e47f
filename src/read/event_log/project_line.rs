//! The client's lines about a project: `scheduler_op.cpp`, `work_fetch.cpp`, `project.cpp` and
//! `gui_rpc_server_ops.cpp`.

use super::task_line::{self, TaskLine};
use crate::host::{
    Exclusion, Failure, HoldReason, Processor, ProjectEvent, ServerMessage, leading_integer, site,
};
use crate::read::project_parts::app_name;
use crate::read::server_message;
use crate::read::template::{Forms, Values};
use crate::source::prefix;

#[derive(Debug, Clone, PartialEq)]
pub enum ProjectLine {
    Url(String),
    Anonymous,
    Excluded(Box<Exclusion>),
    Event(Box<ProjectEvent>),
    Task(TaskLine),
    Sending,
    /// `None` where an old client does not say for what. A generic GPU goes by its model.
    Requesting {
        processors: Option<Vec<Processor>>,
        apple_model: Option<String>,
    },
    NotRequesting(Vec<Stance>),
    Completed {
        tasks: Option<i64>,
    },
    Failed(Failure),
    Server(ServerMessage),
    /// sched_op_debug on the request, for one processor.
    Asked {
        processor: Processor,
        is_asked: bool,
    },
    /// sched_op_debug or work_fetch_debug on what the reply brought.
    Brought {
        processor: Processor,
        has_tasks: bool,
    },
    /// What holds now, outside any request.
    Stands(Stance),
    Lifted(HoldReason),
    /// work_fetch_debug: the lines that follow are about this processor.
    StateFor(Processor),
    Share(Option<HoldReason>),
    Buffer {
        is_full: bool,
    },
    /// The client has tried a reference site, after a request that failed.
    Reachability(Failure),
    /// The client logs each exclusion again behind this.
    ConfigReread,
    Detached,
    /// The line that follows the server's messages.
    Delay,
    /// sched_op_debug between the reply's first line and the server's messages.
    Debug,
    /// Shows only that the project is attached, and that the server's messages are over.
    Routine,
}

impl ProjectLine {
    pub fn asks_for_gpu(&self) -> bool {
        let Self::Requesting { processors: Some(processors), .. } = self else { return false };
        processors.iter().any(|processor| processor.is(None))
    }
}

/// Whether the client may ask for a processor, or with `None` for any.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stance {
    pub processor: Option<Processor>,
    pub hold: Option<HoldReason>,
}

use ProjectLine::*;

const MOST_PROCESSORS: usize = 16;

#[rustfmt::skip]
pub static FORMS: Forms<ProjectLine> = Forms::new(&[
    ("URL {}; Computer ID", |values| site(values.text(0)).map(|_| Url(values.text(0).to_owned()))),
    ("Found app_info.xml", |_| Some(Anonymous)),
    ("Config: excluded GPU. Type: {}. App: {}. Device: {}", exclusion),
    ("Max {} concurrent jobs", concurrency_limit),
    ("{}: Max {} concurrent jobs", |values| event(ProjectEvent::ConcurrencyLimit(values.integer(1)?))),
    ("Missing coprocessor for task", |_| event(ProjectEvent::TasksLackGpu)),
    ("WU refers to missing GPU type", |_| event(ProjectEvent::TasksLackGpu)),
    ("GPU missing, Ready to start", |_| event(ProjectEvent::TasksLackGpu)),
    ("GPU missing, Waiting to run", |_| event(ProjectEvent::TasksLackGpu)),
    ("Can't handle task {} in scheduler reply", |_| event(ProjectEvent::TasksLackVersion)),
    ("This project seems to have changed its URL", |_| event(ProjectEvent::Moved)),
    ("This project is using an old URL", |_| event(ProjectEvent::Moved)),
    ("Project has ended - OK to detach", |_| Some(held("", HoldReason::ProjectEnded))),
    ("App version has unsupported platform {}; changing to", |_| Some(Routine)),
    ("App version has unsupported platform", |_| event(ProjectEvent::TasksLackVersion)),
    ("No app version found for app {}; discarding", |_| event(ProjectEvent::TasksLackVersion)),

    ("Sending scheduler request:", |_| Some(Sending)),
    ("Requesting new tasks for {}", |values| Some(requesting(values.text(0)))),
    ("Reporting {} completed tasks, requesting new tasks for {}", |values| Some(requesting(values.text(1)))),
    ("Requesting new tasks", |_| Some(Requesting { processors: None, apple_model: None })),
    ("Not requesting tasks: don't need ({}", |values| Some(NotRequesting(stances(values.text(0))))),
    ("Not requesting tasks{}", |values| Some(NotRequesting(vec![for_all(values.text(0))]))),
    ("Scheduler request completed: got {}", completed),
    ("Scheduler request succeeded: got {}", completed),
    ("Scheduler request completed", |_| Some(Completed { tasks: None })),
    ("Scheduler request failed{}", |values| Some(failure(values.text(0)))),
    ("Scheduler request to {} failed{}", |values| Some(failure(values.text(1)))),
    ("Scheduler request initialization failed{}", |values| Some(failure(values.text(0)))),
    ("Scheduler list fetch from {} failed{}", |values| Some(failure(values.text(1)))),
    ("Master file fetch failed{}", |values| Some(failure(values.text(0)))),
    ("No scheduler URLs found in master file", |_| Some(Failed(Failure::Garbled))),
    ("No start tag in scheduler reply", |_| Some(Failed(Failure::Garbled))),
    ("No close tag in scheduler reply", |_| Some(Failed(Failure::Garbled))),
    ("BOINC can't access Internet", |_| Some(Reachability(Failure::HostOffline))),
    ("Internet access OK", |_| Some(Reachability(Failure::ServerAway))),
    ("Project requested delay", |_| Some(Delay)),
    ("Warning: no_rsc_apps flag set for all resources", |_| Some(Server(ServerMessage::GpuRequired { groups: Vec::new() }))),

    ("Not using {}: {}", |values| Some(held(values.text(0), reason(values.text(1))?))),
    ("work fetch suspended by user", |_| Some(held("", HoldReason::NoNewTasks))),
    ("work fetch resumed by user", |_| Some(Lifted(HoldReason::NoNewTasks))),
    ("project suspended by user", |_| Some(held("", HoldReason::ProjectSuspended))),
    ("project resumed by user", |_| Some(Lifted(HoldReason::ProjectSuspended))),
    ("task {} suspended by user", |_| Some(held("", HoldReason::TaskSuspended))),
    ("task {} resumed by user", |_| Some(Lifted(HoldReason::TaskSuspended))),

    ("[sched_op] estimated total {} task duration: {}", |values| Some(Brought { processor: Processor::logged_as(values.text(0)), has_tasks: values.number(1)? > 0.0 })),
    ("[sched_op] {} work request: {} seconds; {}", |values| Some(Asked { processor: Processor::logged_as(values.text(0)), is_asked: values.number(1)? + values.number(2)? > 0.0 })),
    ("[sched_op] {}", |_| Some(Debug)),
    ("[work_fetch] request: {}", |values| Some(exact_request(values.text(0)))),
    ("[work_fetch] backing off {}", |values| Some(Brought { processor: Processor::logged_as(values.text(0)), has_tasks: false })),
    ("[work_fetch] --- state for {} ---", |values| Some(StateFor(Processor::logged_as(values.text(0))))),
    ("[work_fetch] shortfall {} nidle {}", |values| Some(Buffer { is_full: values.number(0)? + values.number(1)? == 0.0 })),
    ("[work_fetch] share {}", |values| Some(Share(values.text(0).split_once(' ').and_then(|(_, words)| reason(words))))),
    ("[work_fetch] REC {} can't request work: {}", |values| Some(Stands(for_all(values.text(1))))),
    ("[work_fetch] REC {} can request work", |_| Some(Stands(Stance { processor: None, hold: None }))),
    ("[work_fetch] {}", |_| Some(Debug)),
    ("can fetch {}", |values| Some(Stands(Stance { processor: Some(Processor::logged_as(values.text(0))), hold: None }))),
    ("can't fetch {}: {}", |values| Some(held(values.text(0), reason(values.text(1))?))),
    ("piggyback: can't fetch {}: {}", |values| Some(held(values.text(0), reason(values.text(1))?))),
    ("{} can't fetch: {}", |values| Some(held(values.text(0), reason(values.text(1))?))),
    ("piggyback: don't need {}", |values| Some(held(values.text(0), HoldReason::CacheFull))),
    ("skip: {}", |values| Some(held("", reason(values.text(0))?))),

    ("Starting task", |_| Some(Routine)),
    ("Restarting task", |_| Some(Routine)),
    ("Computation for task", |_| Some(Routine)),
    ("Output file {} for task", |_| Some(Routine)),
    ("Detaching from project", |_| Some(Detached)),
    ("Re-reading cc_config.xml", |_| Some(ConfigReread)),
    ("Master URL changed", |_| Some(Routine)),
    ("If this happens repeatedly you may need to reset", |_| Some(Routine)),
    ("Resetting project", |_| Some(Routine)),
    ("Started download of", |_| Some(Routine)),
    ("Started upload of", |_| Some(Routine)),
    ("Finished upload of", |_| Some(Routine)),
    ("File {} exists already", |_| Some(Routine)),
    ("Task {} exited with", |_| Some(Routine)),
    ("Aborting task", |_| Some(Routine)),
    ("Host location", |_| Some(Routine)),
    ("Temporarily failed", |_| Some(Routine)),
    ("Backing off {} on", |_| Some(Routine)),
    ("Reporting {} completed task", |_| Some(Routine)),
    ("update requested by user", |_| Some(Routine)),
    ("Fetching scheduler list", |_| Some(Routine)),
    ("Master file download succeeded", |_| Some(Routine)),
    ("Found app_config.xml", |_| Some(Routine)),
    ("Your app_config.xml file refers to an unknown application", |_| Some(Routine)),
    ("No application found for task", |_| Some(Routine)),
    ("New computer location", |_| Some(Routine)),
    ("Computer location", |_| Some(Routine)),
    ("General prefs: from", |_| Some(Routine)),
    ("Computing prefs: from", |_| Some(Routine)),
    ("Generated new computer", |_| Some(Routine)),
    ("task {} aborted by user", |_| Some(Routine)),
]);

/// The words of every reason that the client gives for not asking.
const REASONS: [(&str, HoldReason); 25] = [
    ("suspended via Manager", HoldReason::ProjectSuspended),
    ("\"no new tasks\" requested via Manager", HoldReason::NoNewTasks),
    ("some task is suspended via Manager", HoldReason::TaskSuspended),
    ("client configuration", HoldReason::Excluded),
    ("GPU exclusions in cc_config.xml", HoldReason::Excluded),
    ("blocked by project preferences", HoldReason::Preferences),
    ("project preferences", HoldReason::Preferences),
    ("account manager", HoldReason::AccountManager),
    ("GPUs not usable", HoldReason::GpusNotUsable),
    ("some download is stalled", HoldReason::DownloadStalled),
    ("too many uploads in progress", HoldReason::UploadsStuck),
    ("at max_concurrent limit", HoldReason::MaxConcurrent),
    ("max concurrent job limit", HoldReason::MaxConcurrent),
    ("no applications", HoldReason::NoApps),
    ("job cache full", HoldReason::CacheFull),
    ("too many runnable tasks", HoldReason::TooManyTasks),
    ("zero resource share", HoldReason::ZeroShare),
    ("not highest priority project", HoldReason::OtherProjectFirst),
    ("project is not highest priority", HoldReason::OtherProjectFirst),
    ("a job is deferred", HoldReason::TaskDeferred),
    ("non CPU intensive", HoldReason::NonCpuIntensive),
    ("project is backed off", HoldReason::BackedOff { seconds: None }),
    ("(resource backoff:", HoldReason::BackedOff { seconds: None }),
    ("scheduler RPC backoff", HoldReason::Waiting),
    ("master URL fetch pending", HoldReason::Waiting),
];

/// A line of the client's, or a message of the server's that the client passes on.
pub fn recognise(message: &str) -> Option<ProjectLine> {
    let message = prefix(message, 1000);
    let message = message.strip_prefix("[error] ").unwrap_or(message);
    task_line::FORMS
        .recognise(message)
        .map(Task)
        .or_else(|| FORMS.recognise(message))
        .or_else(|| server_message::recognise(message).map(Server))
}

fn reason(words: &str) -> Option<HoldReason> {
    let words = words.trim_start_matches([':', ' ']);
    let (_, reason) = REASONS.iter().find(|(known, _)| words.starts_with(known))?;
    if let HoldReason::BackedOff { .. } = reason {
        let interval = words.split_once(" inc ").and_then(|(_, rest)| leading_integer(rest));
        return Some(HoldReason::BackedOff { seconds: interval.map(|(seconds, _)| seconds) });
    }
    Some(*reason)
}

fn for_all(words: &str) -> Stance {
    Stance { processor: None, hold: Some(reason(words).unwrap_or(HoldReason::Unstated)) }
}

fn held(processor: &str, reason: HoldReason) -> ProjectLine {
    let processor = (!processor.is_empty()).then(|| Processor::logged_as(processor));
    Stands(Stance { processor, hold: Some(reason) })
}

/// `CPU: job cache full; Apple GPU: )`, or one reason alone on a host without a GPU.
fn stances(list: &str) -> Vec<Stance> {
    let stance = |item: &str| match item.split_once(':') {
        Some((name, words)) => {
            Stance { processor: Some(Processor::logged_as(name)), ..for_all(words) }
        }
        None if reason(item) == Some(HoldReason::NoApps) => {
            Stance { processor: Some(Processor::Cpu), ..for_all(item) }
        }
        None => for_all(item),
    };
    list.split(';').take(MOST_PROCESSORS).map(stance).collect()
}

fn requesting(names: &str) -> ProjectLine {
    let names = || names.split(" and ").take(MOST_PROCESSORS);
    Requesting {
        processors: Some(names().map(Processor::logged_as).collect()),
        apple_model: names().find_map(apple_model),
    }
}

/// `Apple M2 Pro`, without any text that follows it.
pub fn apple_model(name: &str) -> Option<String> {
    let (generation, rest) = leading_integer(name.strip_prefix("Apple M")?)?;
    let size = [" Pro", " Max", " Ultra"].into_iter().find(|size| rest.starts_with(size));
    Some(format!("Apple M{generation}{}", size.unwrap_or_default()))
}

/// `CPU (0.00 sec, 0.00 inst) NVIDIA GPU (8640.00 sec, 1.00 inst)`
fn exact_request(list: &str) -> ProjectLine {
    let entries =
        list.split("inst)").take(MOST_PROCESSORS).filter_map(|entry| entry.rsplit_once('('));
    let asked = entries.filter(|(_, amounts)| amounts.contains(|c| ('1'..='9').contains(&c)));
    let processors: Vec<_> = asked.map(|(name, _)| Processor::logged_as(name)).collect();
    if processors.is_empty() {
        Debug
    } else {
        Requesting { processors: Some(processors), apple_model: None }
    }
}

fn event(event: ProjectEvent) -> Option<ProjectLine> {
    Some(Event(event.into()))
}

fn completed(values: &Values) -> Option<ProjectLine> {
    Some(Completed { tasks: Some(values.integer(0)?) })
}

fn concurrency_limit(values: &Values) -> Option<ProjectLine> {
    event(ProjectEvent::ConcurrencyLimit(values.integer(0)?))
}

fn exclusion(values: &Values) -> Option<ProjectLine> {
    let gpu_type = Some(prefix(values.text(0), 80).to_owned()).filter(|name| name != "all");
    Some(Excluded(Box::new(Exclusion {
        gpu_type,
        device: values.integer(2),
        is_for_all_apps: values.text(1) == "all",
        app: app_name(Some(values.text(1).to_owned())).filter(|app| app != "all"),
    })))
}

/// The words are libcurl's or BOINC's, and differ between releases.
fn failure(words: &str) -> ProjectLine {
    let words = prefix(words, 120).to_ascii_lowercase();
    let kinds = [
        ("resolve proxy", Failure::ProxyNotFound),
        ("gateway", Failure::HttpError),
        ("resolve", Failure::NameNotFound),
        ("certificate", Failure::Certificate),
        ("ssl", Failure::Certificate),
        ("connect", Failure::NoConnection),
        ("timeout", Failure::NoConnection),
        ("http", Failure::HttpError),
    ];
    let kind = kinds.into_iter().find(|(word, _)| words.contains(word));
    Failed(kind.map_or(Failure::Other, |(_, kind)| kind))
}
