//! The events of format 1, which pooled all projects, and their migration.

use serde::Deserialize;

use super::hardware::{self, Group};
use super::mirror::Mirror;
use super::v2;
use crate::host::{
    self, Answer, Attachment, Detail, Exchange, Exclusion, HoldReason, Host, HostEvent, Processor,
    ServerMessage, record,
};

#[derive(Deserialize)]
pub struct Event {
    what: EventKind,
}

/// Fields have no names here, because the format stores them by position.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum EventKind {
    NoUsableGpus,
    NoOpenClDriver,
    NoOpenClDevices,
    DeviceQueryFailed,
    DetectionFailed,
    DriverCrashed(String),
    DriverHung(String),
    InSnap,
    ServiceInstall,
    RemoteDesktop,
    NoRosetta,
    UnderRosetta,
    BadFlopsReplaced,
    UseAllGpus,
    GpusSwitchedOff,
    OpenClSwitchedOff,
    Ignored(Group, i64),
    Excluded(Option<String>, Option<i64>, bool),
    BadExclusionType(String),
    UnmatchedAppConfig(String),
    AppConfigClass(String),
    AppConfigZeroGpus,
    NeedsType(String),
    MissingType(String),
    DiscardedType(String),
    MissingInterface(String),
    NotAsking(String, ReasonNotAsking),
    NothingSent(bool),
    TasksSent,
    ServerSaid(Notice),
    ProjectLacksApps(String),
    PlatformRefused(String),
    ClassRejected(String, String),
    BookedOnCpu(String, String),
    LookupFailed(String),
    AppRefused(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum ReasonNotAsking {
    CacheFull,
    NoNewTasks,
    Suspended,
    Preferences,
    Configuration,
    GpusNotUsable,
    OtherProjectFirst,
    Waiting,
    Unstated,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Notice {
    NoTasksAvailable,
    UpgradeDriver,
    UpgradeClient,
    Preferences,
    GpuRequired,
    Limit,
    Unrecognised,
}

/// What was said of projects becomes one attachment without a name.
pub fn migrate(stored: hardware::Host<Event>) -> (Host, Vec<Attachment>) {
    let (host, events) = stored.thaw();
    let mut migration = Migration { host, ..Migration::default() };
    for event in events {
        migration.take(event.what);
    }
    let Migration { host, mut attachment, mut exchange } = migration;
    if exchange.is_answered() || !exchange.details.is_empty() {
        exchange.answer = Answer::Replied { tasks: exchange.tasks() };
        exchange.asked = host.requested();
        attachment.push(exchange);
    }
    let is_empty = attachment == Attachment::default();
    (host, if is_empty { Vec::new() } else { vec![attachment] })
}

#[derive(Default)]
struct Migration {
    host: Host,
    attachment: Attachment,
    exchange: Exchange,
}

impl Migration {
    fn take(&mut self, what: EventKind) {
        match what {
            EventKind::NoUsableGpus => self.record(HostEvent::NoUsableGpus),
            EventKind::NoOpenClDriver => self.record(HostEvent::NoOpenClDriver),
            EventKind::NoOpenClDevices => self.record(HostEvent::NoOpenClDevices),
            EventKind::DeviceQueryFailed => self.record(HostEvent::DeviceQueryFailed),
            EventKind::DetectionFailed => self.record(HostEvent::DetectionFailed),
            EventKind::InSnap => self.record(HostEvent::InSnap),
            EventKind::ServiceInstall => self.record(HostEvent::ServiceInstall),
            EventKind::RemoteDesktop => self.record(HostEvent::RemoteDesktop),
            EventKind::NoRosetta => self.record(HostEvent::NoRosetta),
            EventKind::UnderRosetta => self.record(HostEvent::UnderRosetta),
            EventKind::BadFlopsReplaced => self.record(HostEvent::BadFlopsReplaced),
            EventKind::UseAllGpus => self.record(HostEvent::UseAllGpus),
            EventKind::GpusSwitchedOff => self.record(HostEvent::GpusSwitchedOff),
            EventKind::OpenClSwitchedOff => self.record(HostEvent::OpenClSwitchedOff),
            EventKind::AppConfigZeroGpus => self.record(v2::zero_gpus()),
            EventKind::DriverCrashed(text) => self.record(HostEvent::DriverCrashed(text)),
            EventKind::DriverHung(text) => self.record(HostEvent::DriverHung(text)),
            EventKind::BadExclusionType(text) => self.record(HostEvent::BadExclusionType(text)),
            EventKind::UnmatchedAppConfig(text) => self.record(HostEvent::UnmatchedAppConfig(text)),
            EventKind::AppConfigClass(text) => self.record(HostEvent::AppConfigClass(text)),
            EventKind::NeedsType(text) => self.record(HostEvent::NeedsType(text)),
            EventKind::MissingType(text) => self.record(HostEvent::MissingType(text)),
            EventKind::DiscardedType(text) => self.record(HostEvent::DiscardedType(text)),
            EventKind::LookupFailed(text) => self.record(HostEvent::LookupFailed(text)),
            EventKind::AppRefused(text) => self.record(HostEvent::AppRefused(text)),
            EventKind::Ignored(group, number) => {
                self.record(HostEvent::Ignored { group: group.thaw(), number })
            }
            EventKind::MissingInterface(name) => {
                if let Ok(interface) = name.parse() {
                    self.record(HostEvent::MissingInterface(interface));
                }
            }
            EventKind::Excluded(gpu_type, device, is_for_all_apps) => {
                let exclusion = Exclusion { gpu_type, device, is_for_all_apps, app: None };
                record(&mut self.attachment.exclusions, exclusion, None);
            }
            EventKind::NotAsking(name, reason) => self.hold(&name, reason.into()),
            EventKind::ProjectLacksApps(name) => self.hold(&name, HoldReason::NoApps),
            // Where one project sent nothing and another sent tasks, the question is about the first.
            EventKind::NothingSent(asked_for_gpu)
                if asked_for_gpu || !self.exchange.is_answered() =>
            {
                self.exchange.answer = Answer::Replied { tasks: Some(0) };
            }
            EventKind::NothingSent(_) => self.note(Detail::NothingFor(Processor::Cpu)),
            EventKind::TasksSent if self.exchange.is_answered() => {}
            EventKind::TasksSent => {
                self.exchange.answer = Answer::Replied { tasks: Some(Exchange::UNCOUNTED) }
            }
            EventKind::ServerSaid(notice) => self.note(Detail::ServerSaid(notice.into())),
            EventKind::PlatformRefused(name) => {
                let message = ServerMessage::PlatformUnsupported { platform: Some(name) };
                self.note(Detail::ServerSaid(message));
            }
            EventKind::ClassRejected(class, reason) => {
                self.note(Detail::ClassRejected { class, reason })
            }
            EventKind::BookedOnCpu(class, gpu_type) => {
                self.note(Detail::ReservesNoGpu { class, gpu_type })
            }
        }
    }

    fn record(&mut self, event: HostEvent) {
        self.host.record(event, None);
    }

    fn note(&mut self, detail: Detail) {
        self.exchange.note(detail, None);
    }

    fn hold(&mut self, log_name: &str, reason: HoldReason) {
        let processor =
            (!log_name.is_empty()).then(|| Processor::Gpu(host::Group::of_log_name(log_name)));
        self.attachment.hold(processor, reason, None);
    }
}

impl From<ReasonNotAsking> for HoldReason {
    fn from(reason: ReasonNotAsking) -> Self {
        match reason {
            ReasonNotAsking::CacheFull => Self::CacheFull,
            ReasonNotAsking::NoNewTasks => Self::NoNewTasks,
            ReasonNotAsking::Suspended => Self::ProjectSuspended,
            ReasonNotAsking::Preferences => Self::Preferences,
            ReasonNotAsking::Configuration => Self::Excluded,
            ReasonNotAsking::GpusNotUsable => Self::GpusNotUsable,
            ReasonNotAsking::OtherProjectFirst => Self::OtherProjectFirst,
            ReasonNotAsking::Waiting => Self::Waiting,
            ReasonNotAsking::Unstated => Self::Unstated,
        }
    }
}

impl From<Notice> for ServerMessage {
    fn from(notice: Notice) -> Self {
        let processor = Processor::AnyGpu;
        match notice {
            Notice::NoTasksAvailable => Self::NoJobs,
            Notice::UpgradeDriver => Self::DriverTooOld { processor },
            Notice::UpgradeClient => Self::ClassNeedsNewerClient,
            Notice::Preferences => Self::SwitchedOff { processor },
            Notice::GpuRequired => Self::GpuRequired { groups: Vec::new() },
            Notice::Limit => Self::InProgressLimit,
            Notice::Unrecognised => Self::Unrecognised,
        }
    }
}
