//! One host at one project.

use serde::{Deserialize, Serialize};

use super::{
    Actor, AppLimit, Batch, Cause, Coproc, Exchange, Group, History, HostEvent, Mishap, Queue,
    Seen, Setback, Supply, record,
};
use crate::source::{Span, prefix};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Attachment {
    pub name: Option<String>,
    /// As [`site`] shortens it.
    pub url: Option<String>,
    /// As the client has it, letter for letter.
    pub master_url: Option<String>,
    /// Only `cc_config.xml` names the project, so the host may not run it at all.
    pub is_hearsay: bool,
    pub is_anonymous: bool,
    /// The reasons not to ask for work that nothing has lifted.
    pub holds: Vec<Seen<Hold>>,
    pub exclusions: Vec<Seen<Exclusion>>,
    pub events: Vec<Seen<ProjectEvent>>,
    /// Oldest first.
    pub exchanges: Vec<Exchange>,
    pub queue: Option<Seen<Queue>>,
    pub app_limits: Vec<Seen<AppLimit>>,
    pub supplies: Vec<Supply>,
    pub history: History,
}

/// What work is asked for, or sent for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Processor {
    #[default]
    Cpu,
    Gpu(Group),
    /// Clients before 6.12 do not say which.
    AnyGpu,
}

impl Processor {
    /// The one whose name a log's text starts with. Any other name is a generic GPU's model.
    pub fn logged_as(text: &str) -> Self {
        let text = text.trim();
        let named = Group::NAMED.into_iter().find(|group| text.starts_with(group.log_name()));
        match named {
            Some(group) => Self::Gpu(group),
            None if text.starts_with("CPU") => Self::Cpu,
            None if text.starts_with("GPU") => Self::AnyGpu,
            None => Self::Gpu(Group::of_log_name(text)),
        }
    }

    pub fn of_type(name: &str) -> Self {
        if name == "CPU" { Self::Cpu } else { Self::Gpu(Group::of_type(name)) }
    }

    /// Where the input names no GPU, every GPU may be the host's.
    pub fn is(self, gpu: Option<&Coproc>) -> bool {
        match self {
            Self::Cpu => false,
            Self::Gpu(group) => gpu.is_none_or(|gpu| gpu.group == group),
            Self::AnyGpu => true,
        }
    }
}

/// Why the client does not ask a project for work.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hold {
    /// `None` for all.
    pub processor: Option<Processor>,
    pub reason: HoldReason,
}

/// In the order in which they must be mended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum HoldReason {
    ProjectSuspended,
    NoNewTasks,
    TaskSuspended,
    ProjectEnded,
    Excluded,
    Preferences,
    AccountManager,
    GpusNotUsable,
    DownloadStalled,
    UploadsStuck,
    MaxConcurrent,
    NoApps,
    CacheFull,
    TooManyTasks,
    ZeroShare,
    OtherProjectFirst,
    TaskDeferred,
    NonCpuIntensive,
    #[default]
    Unstated,
    /// From a state file, which counts maintenance as a failure too.
    RequestsFailing {
        count: i64,
    },
    /// The last request for this processor brought nothing.
    BackedOff {
        seconds: Option<i64>,
    },
    /// The work buffer is full, whoever filled it.
    BufferFull,
    /// The delay that follows any request.
    Waiting,
}

impl HoldReason {
    pub fn cause_and_actor(self) -> (Cause, Actor) {
        use Actor::*;
        use HoldReason::*;
        match self {
            ProjectSuspended => (Cause::ProjectSuspended, Volunteer),
            NoNewTasks => (Cause::NoNewTasks, Volunteer),
            TaskSuspended => (Cause::TaskSuspended, Volunteer),
            ProjectEnded => (Cause::NotAsking, Volunteer),
            Excluded => (Cause::Excluded, Volunteer),
            Preferences | AccountManager => (Cause::GpuOffInPreferences, Volunteer),
            GpusNotUsable => (Cause::Suspended, Volunteer),
            DownloadStalled => (Cause::DownloadStalled, Volunteer),
            UploadsStuck => (Cause::UploadsStuck, Volunteer),
            MaxConcurrent => (Cause::MaxConcurrent, Volunteer),
            NoApps => (Cause::NoGpuApps, Admin),
            CacheFull | TooManyTasks | BufferFull => (Cause::CacheFull, Nobody),
            ZeroShare | OtherProjectFirst | TaskDeferred | NonCpuIntensive | Unstated => {
                (Cause::NotAsking, Nobody)
            }
            RequestsFailing { .. } | BackedOff { .. } => (Cause::BackedOff, Volunteer),
            Waiting => (Cause::BackedOff, Nobody),
        }
    }

    /// Whether it stays until somebody changes something.
    pub fn is_firm(self) -> bool {
        self < Self::NoApps
    }

    /// The client keeps it over a restart, and logs when it is undone.
    pub fn is_switch(self) -> bool {
        self <= Self::TaskSuspended
    }

    pub fn is_enough_work(self) -> bool {
        matches!(self, Self::CacheFull | Self::TooManyTasks | Self::BufferFull)
    }
}

/// An `<exclude_gpu>` of `cc_config.xml`.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Exclusion {
    /// `None` for every type.
    pub gpu_type: Option<String>,
    /// `None` for every device.
    pub device: Option<i64>,
    pub is_for_all_apps: bool,
    /// The app, where it is known.
    pub app: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum ProjectEvent {
    /// Its tasks name a GPU that the client does not have.
    TasksLackGpu,
    /// Its tasks have no app version that the client can use.
    TasksLackVersion,
    /// `app_config.xml` limits its running tasks.
    ConcurrencyLimit(i64),
    Setback(Setback),
    /// It is in `cc_config.xml` now, whatever the running client has read.
    ExcludedByFile(Exclusion),
    /// What one of its GPU tasks has printed.
    TaskPrinted {
        processor: Processor,
        what: HostEvent,
    },
    /// The project has given notice of a new address.
    Moved,
    /// It was added through an account manager.
    Managed,
}

/// A URL without what may be personal or may differ between two spellings: `example.org/alpha`.
pub fn site(url: &str) -> Option<String> {
    let address = url.trim().split(['?', '#', ';', ' ']).next()?;
    let address = address.split_once("://").map_or(address, |(_, address)| address);
    let address = address.rsplit('@').next()?.trim_end_matches('/');
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._:/~".contains(&byte);
    let is_address = !address.is_empty() && address.bytes().all(is_plain);
    is_address.then(|| prefix(address, 100).to_ascii_lowercase())
}

/// A project's address that is fit for a link, with its last slash.
pub fn master_url(url: &str) -> Option<String> {
    let (scheme, address) = url.trim().trim_end_matches('/').split_once("://")?;
    let is_plain = ["http", "https"].contains(&scheme) && site(url)?.eq_ignore_ascii_case(address);
    is_plain.then(|| format!("{scheme}://{address}/"))
}

impl Attachment {
    /// What people call the project.
    pub fn label(&self) -> Option<&str> {
        self.name.as_deref().or(self.url.as_deref())
    }

    pub fn is_same_project(&self, other: &Self) -> bool {
        let agree = |own: &Option<String>, other| own.is_some() && own == other;
        agree(&self.url, &other.url) || agree(&self.name, &other.name)
    }

    pub fn hold(&mut self, processor: Option<Processor>, reason: HoldReason, at: Option<Span>) {
        let kind = std::mem::discriminant(&reason);
        self.lift(|hold| {
            hold.processor == processor && std::mem::discriminant(&hold.reason) == kind
        });
        record(&mut self.holds, Hold { processor, reason }, at);
    }

    pub fn lift(&mut self, is_over: impl Fn(&Hold) -> bool) {
        self.holds.retain(|hold| !is_over(&hold.what));
    }

    /// The holds that keep this GPU from work.
    pub fn holds_on(&self, gpu: Option<&Coproc>) -> impl Iterator<Item = &Seen<Hold>> {
        self.holds.iter().filter(move |hold| hold.what.processor.is_none_or(|held| held.is(gpu)))
    }

    pub fn event(&self, what: &ProjectEvent) -> Option<&Seen<ProjectEvent>> {
        self.events.iter().find(|event| event.what == *what)
    }

    pub fn setbacks(&self) -> impl Iterator<Item = Seen<Setback>> {
        self.events.iter().filter_map(|event| match event.what {
            ProjectEvent::Setback(what) => Some(Seen { what, at: event.at }),
            _ => None,
        })
    }

    /// For one more task that waits to be started again.
    pub fn note_postponed(&mut self, processor: Processor, at: Option<Span>) {
        let one = Setback { mishap: Mishap::Postponed, processor: Some(processor), in_a_row: 1 };
        let known = self.events.iter_mut().find_map(|event| match &mut event.what {
            ProjectEvent::Setback(known)
                if (known.mishap, known.processor) == (one.mishap, one.processor) =>
            {
                Some(known)
            }
            _ => None,
        });
        match known {
            Some(known) => known.in_a_row = known.in_a_row.saturating_add(1),
            None => record(&mut self.events, ProjectEvent::Setback(one), at),
        }
    }

    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.queue.iter().flat_map(|queue| &queue.what.batches)
    }

    pub fn supply_for(&self, gpu: Option<&Coproc>) -> Option<&Supply> {
        self.supplies.iter().find(|supply| supply.processor.is(gpu))
    }

    pub fn supply_mut(&mut self, processor: Processor) -> &mut Supply {
        match self.supplies.iter().position(|supply| supply.processor == processor) {
            Some(index) => &mut self.supplies[index],
            None => self.supplies.push_mut(Supply::new(processor)),
        }
    }

    /// What still holds, or is worth remembering, once the client has started again.
    pub fn after_restart(self) -> Self {
        let Self { name, url, master_url, mut holds, supplies, history, .. } = self;
        holds.retain(|hold| hold.what.reason.is_switch());
        let remembered =
            |old: &Supply| Supply { has_come: old.has_come, ..Supply::new(old.processor) };
        let supplies = supplies.iter().map(remembered).collect();
        Self { name, url, master_url, holds, supplies, history, ..Self::default() }
    }

    /// Of a long log's exchanges, keeps the latest few and the last that asked for each processor.
    pub fn push(&mut self, exchange: Exchange) {
        const RECENT: usize = 6;
        self.exchanges.push(exchange);
        for index in (0..self.exchanges.len().saturating_sub(RECENT)).rev() {
            let old = &self.exchanges[index];
            let later = &self.exchanges[index + 1..];
            let is_asked_again =
                |&processor: &Processor| later.iter().any(|one| one.answers_for(processor));
            if !old.is_answered() || old.asked.iter().flatten().all(is_asked_again) {
                self.exchanges.remove(index);
            }
        }
    }

    /// Takes in another document's account of the same project.
    pub fn absorb(&mut self, other: &Self) {
        self.name = self.name.take().or_else(|| other.name.clone());
        self.url = self.url.take().or_else(|| other.url.clone());
        self.master_url = self.master_url.take().or_else(|| other.master_url.clone());
        self.is_hearsay &= other.is_hearsay;
        self.is_anonymous |= other.is_anonymous;
        self.queue = self.queue.take().or_else(|| other.queue.clone());
        for hold in &other.holds {
            self.hold(hold.what.processor, hold.what.reason, hold.at);
        }
        for exclusion in &other.exclusions {
            record(&mut self.exclusions, exclusion.what.clone(), exclusion.at);
        }
        for event in &other.events {
            record(&mut self.events, event.what.clone(), event.at);
        }
        for limit in &other.app_limits {
            record(&mut self.app_limits, limit.what.clone(), limit.at);
        }
        for later in &other.supplies {
            let supply = self.supply_mut(later.processor);
            *supply = Supply { has_come: supply.has_come || later.has_come, ..*later };
        }
        self.history.absorb(&other.history);
        match (self.exchanges.last_mut(), &other.exchanges[..]) {
            // A saved reply, or the server's log, is most likely the client's last exchange again.
            (Some(last), [only]) if last.answer == only.answer => last.absorb(only),
            _ => {
                for exchange in &other.exchanges {
                    self.push(exchange.clone());
                }
            }
        }
    }
}
