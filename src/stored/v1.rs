//! The events of format 1, which pooled all projects, and their migration.

use serde::Deserialize;

use super::hardware::{self, Group};
use super::mirror::Mirror;
use crate::host::{
    self, Answer, Attachment, Detail, Exchange, Exclusion, HoldReason, Host, HostEvent, Processor,
    ServerMessage, record,
};

#[derive(Deserialize)]
pub struct Event {
    what: What,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum What {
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
    NotAsking(String, Reluctance),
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
enum Reluctance {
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
        if let Some(event) = migration.take(event.what) {
            migration.host.record(event, None);
        }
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
    /// Keeps what is about a project, and returns what is about the host.
    fn take(&mut self, what: What) -> Option<HostEvent> {
        match what {
            What::NoUsableGpus => return Some(HostEvent::NoUsableGpus),
            What::NoOpenClDriver => return Some(HostEvent::NoOpenClDriver),
            What::NoOpenClDevices => return Some(HostEvent::NoOpenClDevices),
            What::DeviceQueryFailed => return Some(HostEvent::DeviceQueryFailed),
            What::DetectionFailed => return Some(HostEvent::DetectionFailed),
            What::InSnap => return Some(HostEvent::InSnap),
            What::ServiceInstall => return Some(HostEvent::ServiceInstall),
            What::RemoteDesktop => return Some(HostEvent::RemoteDesktop),
            What::NoRosetta => return Some(HostEvent::NoRosetta),
            What::UnderRosetta => return Some(HostEvent::UnderRosetta),
            What::BadFlopsReplaced => return Some(HostEvent::BadFlopsReplaced),
            What::UseAllGpus => return Some(HostEvent::UseAllGpus),
            What::GpusSwitchedOff => return Some(HostEvent::GpusSwitchedOff),
            What::OpenClSwitchedOff => return Some(HostEvent::OpenClSwitchedOff),
            What::AppConfigZeroGpus => return Some(HostEvent::AppConfigZeroGpus),
            What::DriverCrashed(text) => return Some(HostEvent::DriverCrashed(text)),
            What::DriverHung(text) => return Some(HostEvent::DriverHung(text)),
            What::BadExclusionType(text) => return Some(HostEvent::BadExclusionType(text)),
            What::UnmatchedAppConfig(text) => return Some(HostEvent::UnmatchedAppConfig(text)),
            What::AppConfigClass(text) => return Some(HostEvent::AppConfigClass(text)),
            What::NeedsType(text) => return Some(HostEvent::NeedsType(text)),
            What::MissingType(text) => return Some(HostEvent::MissingType(text)),
            What::DiscardedType(text) => return Some(HostEvent::DiscardedType(text)),
            What::LookupFailed(text) => return Some(HostEvent::LookupFailed(text)),
            What::AppRefused(text) => return Some(HostEvent::AppRefused(text)),
            What::Ignored(group, number) => {
                return Some(HostEvent::Ignored { group: group.thaw(), number });
            }
            What::MissingInterface(name) => {
                return name.parse().ok().map(HostEvent::MissingInterface);
            }
            What::Excluded(gpu_type, device, is_for_all_apps) => {
                let exclusion = Exclusion { gpu_type, device, is_for_all_apps };
                record(&mut self.attachment.exclusions, exclusion, None);
            }
            What::NotAsking(name, reluctance) => self.hold(&name, reluctance.into()),
            What::ProjectLacksApps(name) => self.hold(&name, HoldReason::NoApps),
            // Where one project sent nothing and another sent tasks, the question is about the first.
            What::NothingSent(asked_for_gpu) if asked_for_gpu || !self.exchange.is_answered() => {
                self.exchange.answer = Answer::Replied { tasks: Some(0) };
            }
            What::NothingSent(_) => self.exchange.note(Detail::NothingFor(Processor::Cpu), None),
            What::TasksSent if self.exchange.is_answered() => {}
            What::TasksSent => {
                self.exchange.answer = Answer::Replied { tasks: Some(Exchange::UNCOUNTED) }
            }
            What::ServerSaid(notice) => self.exchange.note(Detail::ServerSaid(notice.into()), None),
            What::PlatformRefused(name) => {
                let message = ServerMessage::PlatformUnsupported { platform: Some(name) };
                self.exchange.note(Detail::ServerSaid(message), None);
            }
            What::ClassRejected(class, reason) => {
                self.exchange.note(Detail::ClassRejected { class, reason }, None)
            }
            What::BookedOnCpu(class, gpu_type) => {
                self.exchange.note(Detail::ReservesNoGpu { class, gpu_type }, None)
            }
        }
        None
    }

    fn hold(&mut self, log_name: &str, reason: HoldReason) {
        let processor =
            (!log_name.is_empty()).then(|| Processor::Gpu(host::Group::of_log_name(log_name)));
        self.attachment.hold(processor, reason, None);
    }
}

impl From<Reluctance> for HoldReason {
    fn from(reluctance: Reluctance) -> Self {
        match reluctance {
            Reluctance::CacheFull => Self::CacheFull,
            Reluctance::NoNewTasks => Self::NoNewTasks,
            Reluctance::Suspended => Self::ProjectSuspended,
            Reluctance::Preferences => Self::Preferences,
            Reluctance::Configuration => Self::Excluded,
            Reluctance::GpusNotUsable => Self::GpusNotUsable,
            Reluctance::OtherProjectFirst => Self::OtherProjectFirst,
            Reluctance::Waiting => Self::Waiting,
            Reluctance::Unstated => Self::Unstated,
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
