//! Where the documents are.

use leptos::prelude::*;

use crate::read::app_versions::QUERY;
use crate::report::blocks::{Block, table};
use crate::web::blocks::Blocks;
use crate::web::controls::Fold;
use crate::web::store::use_store;

const DATA_DIRECTORIES: [[&str; 2]; 4] = [
    ["macOS", "/Library/Application Support/BOINC Data"],
    ["Windows", "C:\\ProgramData\\BOINC"],
    ["Linux", "/var/lib/boinc or /var/lib/boinc-client"],
    ["Android", "Not readable; use Event Log in the app's menu"],
];

const HINTS: [&str; 4] = [
    "Event log: in BOINC Manager, Tools, Event Log, Copy All. Or run boinccmd --get_messages. The start of the log matters most.",
    "From a project's site: the host's page and the applications page. Select all, and copy.",
    "Without BOINC: the output of clinfo, of system_profiler SPDisplaysDataType on a Mac, or of schedlens probe --save.",
    "On the server: the project's folder, and scheduler.log in its log folder. The app versions come from this query:",
];

#[component]
pub fn Help() -> impl IntoView {
    let store = use_store();
    let blocks = vec![
        Block::Paragraph(
            "The request tells most. It is sched_request_<project>.xml in BOINC's data directory:"
                .to_owned(),
        ),
        table(
            &["System", "Data directory"],
            DATA_DIRECTORIES.map(|row| row.map(str::to_owned).to_vec()).to_vec(),
        ),
        Block::List(HINTS.map(str::to_owned).to_vec()),
        Block::Code(QUERY.to_owned()),
    ];
    view! {
        <Fold title="Where do I find these?">
            <Blocks blocks/>
            <button type="button" on:click=move |_| store.copy("the query", QUERY.to_owned())>"Copy the query"</button>
        </Fold>
    }
}
