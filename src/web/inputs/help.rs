//! Where the documents are.

use leptos::prelude::*;

use crate::read::app_versions::QUERY;
use crate::report::blocks::Block;
use crate::web::blocks::Blocks;
use crate::web::controls::Fold;
use crate::web::store::use_store;

const HINTS: [&str; 5] = [
    "Event log: in BOINC Manager, Tools, Event Log, Copy All. Or run boinccmd --get_messages. The start of the log matters most.",
    "From a project's site: the host's page and the applications page. Select all, and copy.",
    "Without BOINC: the output of clinfo, of system_profiler SPDisplaysDataType on a Mac, or of schedlens probe --save.",
    "A scheduler request tells most of what plan classes test. It is sched_request_<project>.xml in BOINC's folder. It holds the account key, so never post it.",
    "On the server: the project's folder, and scheduler.log in its log folder. The app versions come from this query:",
];

#[component]
pub fn Help() -> impl IntoView {
    let store = use_store();
    let blocks =
        vec![Block::List(HINTS.map(str::to_owned).to_vec()), Block::Code(QUERY.to_owned())];
    view! {
        <Fold title="Where do I find these?">
            <Blocks blocks/>
            <button type="button" on:click=move |_| store.copy("the query", QUERY.to_owned())>"Copy the query"</button>
        </Fold>
    }
}
