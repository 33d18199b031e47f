//! The table of readers. A new kind of document needs a [`Kind`], whose place in that list is its
//! authority, and a row here.

use super::paste::{Found, Paste};
use super::{
    Kind, client_files, clinfo, coproc_xml, event_log, project_file, request, saved_probe,
    scheduler_log, system_profiler, task_output,
};
use crate::error::Result;

pub struct Reader {
    pub kinds: &'static [Kind],
    pub needs: Needs,
    pub read: fn(&Paste) -> Result<Found>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Text,
    Xml,
}

impl Reader {
    /// The XML is parsed once for a run of readers.
    pub fn shares_tree_with(&self, next: &Self) -> bool {
        self.needs == Needs::Xml && next.needs == Needs::Xml
    }
}

const fn text(kinds: &'static [Kind], read: fn(&Paste) -> Result<Found>) -> Reader {
    Reader { kinds, needs: Needs::Text, read }
}

const fn xml(kinds: &'static [Kind], read: fn(&Paste) -> Result<Found>) -> Reader {
    Reader { kinds, needs: Needs::Xml, read }
}

/// In the order in which they run: the sharper a document's edges, the earlier it is taken out.
#[rustfmt::skip]
pub const READERS: &[Reader] = &[
    text(&[Kind::Spec], project_file::spec),
    text(&[Kind::AppVersions], project_file::app_versions),
    xml(&[Kind::Request], |paste| paste.read_roots("scheduler_request", request::whole)),
    xml(&[Kind::ClientState], |paste| paste.read_roots("client_state", client_files::client_state)),
    xml(&[Kind::InitData], |paste| paste.read_roots("app_init_data", client_files::init_data)),
    xml(&[Kind::Reply], |paste| paste.read_roots("scheduler_reply", client_files::reply)),
    xml(&[Kind::AppInfo], |paste| paste.read_roots("app_info", client_files::app_info)),
    xml(&[Kind::AppConfig], |paste| paste.read_roots("app_config", client_files::app_config)),
    xml(&[Kind::ClientConfig], |paste| paste.read_roots("cc_config", client_files::client_config)),
    xml(&[Kind::CoprocInfo], coproc_xml::detection_results),
    xml(&[Kind::Preferences], project_file::preferences),
    xml(&[Kind::RequestFragment], request::fragment),
    text(&[Kind::Probe, Kind::ClientState], |paste| saved_probe::read(paste.text).map(Found::from)),
    text(&[Kind::Clinfo], |paste| clinfo::read(paste.text).map(Found::from)),
    text(&[Kind::SystemProfiler], |paste| system_profiler::read(paste.text).map(Found::from)),
    text(&[Kind::EventLog, Kind::HostInfo], |paste| event_log::read(paste.text).map(Found::from)),
    text(&[Kind::SchedulerLog], scheduler_log::read),
    text(&[Kind::TaskOutput], |paste| task_output::read(paste.text).map(Found::from)),
];

#[test]
fn every_kind_but_stored_facts_has_a_reader() {
    use strum::IntoEnumIterator;
    let is_read = |kind: &Kind| READERS.iter().any(|reader| reader.kinds.contains(kind));
    assert_eq!(Kind::iter().filter(|kind| !is_read(kind)).collect::<Vec<_>>(), [Kind::Facts]);
}
