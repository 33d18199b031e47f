//! One recognised document and what it says.

use crate::host::Host;
use crate::source::Span;

/// In order of authority: where two documents disagree, the earlier kind is believed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Request,
    Facts,
    RequestFragment,
    ClientState,
    InitData,
    CoprocInfo,
    EventLog,
    HostInfo,
    Probe,
    Clinfo,
    SystemProfiler,
    SchedulerLog,
    Reply,
    AppInfo,
    AppConfig,
    ClientConfig,
    TaskOutput,
    Spec,
    AppVersions,
    Preferences,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Request => "scheduler request",
            Self::Facts => "schedlens facts",
            Self::RequestFragment => "part of a request",
            Self::ClientState => "client_state.xml",
            Self::InitData => "init_data.xml",
            Self::CoprocInfo => "coproc_info.xml",
            Self::EventLog => "event log",
            Self::HostInfo => "boinccmd host info",
            Self::Probe => "schedlens probe",
            Self::Clinfo => "clinfo",
            Self::SystemProfiler => "system_profiler",
            Self::SchedulerLog => "scheduler log",
            Self::Reply => "scheduler reply",
            Self::AppInfo => "app_info.xml",
            Self::AppConfig => "app_config.xml",
            Self::ClientConfig => "cc_config.xml",
            Self::TaskOutput => "task output",
            Self::Spec => "plan class spec",
            Self::AppVersions => "app versions",
            Self::Preferences => "project preferences",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Document {
    pub kind: Kind,
    pub at: Span,
    pub host: Host,
    /// Where the text breaks off, if the document is not whole.
    pub cut_at: Option<Span>,
    /// What was passed over or put right, in words for the user. Never quotes the input.
    pub remarks: Vec<String>,
}

impl Document {
    pub fn new(kind: Kind, at: Span) -> Self {
        Self { kind, at, host: Host::default(), cut_at: None, remarks: Vec::new() }
    }
}
