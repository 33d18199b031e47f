//! The kinds of document.

/// In order of authority: where two documents disagree, the earlier kind is believed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumIter)]
pub enum Kind {
    Request,
    Facts,
    RequestFragment,
    ClientState,
    InitData,
    CoprocInfo,
    EventLog,
    HostInfo,
    ClientStatus,
    HostRow,
    HostPage,
    Probe,
    Clinfo,
    ClinfoList,
    SystemProfiler,
    CardList,
    SchedulerLog,
    Reply,
    AppInfo,
    AppConfig,
    ClientConfig,
    ComputingPreferences,
    TaskOutput,
    Spec,
    AppVersions,
    Preferences,
    ServerConfig,
}

impl Kind {
    pub fn named(name: &str) -> Option<Self> {
        <Self as strum::IntoEnumIterator>::iter().find(|kind| kind.name() == name)
    }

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
            Self::ClientStatus => "boinccmd status",
            Self::CardList => "nvidia-smi or lspci",
            Self::HostRow => "row of the host table",
            Self::HostPage => "host page",
            Self::Probe => "schedlens probe",
            Self::Clinfo => "clinfo",
            Self::ClinfoList => "clinfo -l",
            Self::SystemProfiler => "system_profiler",
            Self::SchedulerLog => "scheduler log",
            Self::Reply => "scheduler reply",
            Self::AppInfo => "app_info.xml",
            Self::AppConfig => "app_config.xml",
            Self::ClientConfig => "cc_config.xml",
            Self::ComputingPreferences => "computing preferences",
            Self::TaskOutput => "task output",
            Self::Spec => "plan class spec",
            Self::AppVersions => "app versions",
            Self::Preferences => "project preferences",
            Self::ServerConfig => "a project's config.xml",
        }
    }
}
