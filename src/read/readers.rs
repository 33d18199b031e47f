//! The table of readers. A new kind of document needs a [`Kind`], whose place in that list is its
//! authority, and a row here.

use super::paste::{Found, Paste};
use super::{
    Kind, card_list, client_config, client_files, client_status, clinfo, clinfo_list, config,
    coproc_info, error_page, event_log, host_page, host_table, project_file, reply, request,
    rpc_status, saved_probe, scheduler_log, system_profiler, task_output,
};
use crate::error::Result;
use Needs::{LogText, OuterText, TaskText, Text, Xml};

pub struct Reader {
    pub kinds: &'static [Kind],
    pub needs: Needs,
    pub read: fn(&Paste) -> Result<Found>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Text,
    /// The text outside the files of a host, which can quote anything.
    OuterText,
    Xml,
    /// The text with the bulk of a long log, which is hidden from all other readers.
    LogText,
    /// The text with what tasks printed, which is hidden from all other readers.
    TaskText,
}

impl Reader {
    /// The XML is parsed once for a run of readers.
    pub fn shares_tree_with(&self, next: &Self) -> bool {
        self.needs == Xml && next.needs == Xml
    }
}

const fn row(needs: Needs, kinds: &'static [Kind], read: fn(&Paste) -> Result<Found>) -> Reader {
    Reader { kinds, needs, read }
}

/// In the order in which they run: the sharper a document's edges, the earlier it is taken out.
#[rustfmt::skip]
pub const READERS: &[Reader] = &[
    row(OuterText, &[Kind::Spec], project_file::spec),
    row(OuterText, &[Kind::AppVersions], project_file::public_versions),
    row(OuterText, &[Kind::AppVersions], project_file::app_versions),
    row(OuterText, &[Kind::ServerConfig], config::in_paste),
    row(OuterText, &[Kind::ClientConfig, Kind::AppConfig], client_config::in_paste),
    row(OuterText, &[Kind::HostRow], host_table::read),
    row(OuterText, &[Kind::ClientStatus], rpc_status::read),
    row(Xml, &[Kind::Request], |paste| paste.read_roots("scheduler_request", request::whole)),
    row(Xml, &[Kind::ClientState], |paste| paste.read_roots("client_state", client_files::client_state)),
    row(Xml, &[Kind::InitData], |paste| paste.read_roots("app_init_data", client_files::init_data)),
    row(Xml, &[Kind::Reply], |paste| paste.read_roots("scheduler_reply", reply::read)),
    row(Xml, &[Kind::AppInfo], |paste| paste.read_roots("app_info", client_files::app_info)),
    row(Xml, &[Kind::ComputingPreferences], |paste| paste.read_roots("global_preferences", client_files::computing_preferences)),
    row(Xml, &[Kind::CoprocInfo], coproc_info::read),
    row(Xml, &[Kind::Preferences], project_file::preferences),
    row(Xml, &[Kind::RequestFragment], request::fragment),
    row(Text, &[Kind::Probe, Kind::ClientState], |paste| saved_probe::read(paste.text).map(Found::from)),
    row(Text, &[Kind::Clinfo], |paste| clinfo::read(paste.text).map(Found::from)),
    row(Text, &[Kind::ClinfoList], clinfo_list::read),
    row(Text, &[Kind::HostPage], host_page::read),
    row(Text, &[Kind::SystemProfiler], |paste| system_profiler::read(paste.text).map(Found::from)),
    row(Text, &[Kind::ClientStatus], client_status::read),
    row(Text, &[Kind::CardList], card_list::read),
    row(LogText, &[Kind::EventLog, Kind::HostInfo], |paste| event_log::read(paste.text).map(Found::from)),
    row(Text, &[Kind::SchedulerLog], scheduler_log::read),
    row(Text, &[Kind::Reply], error_page::read),
    row(TaskText, &[Kind::TaskOutput], task_output::read),
];

#[test]
fn every_kind_but_stored_facts_has_a_reader() {
    use strum::IntoEnumIterator;
    let is_read = |kind: &Kind| READERS.iter().any(|reader| reader.kinds.contains(kind));
    assert_eq!(Kind::iter().filter(|kind| !is_read(kind)).collect::<Vec<_>>(), [Kind::Facts]);
}
