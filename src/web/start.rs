//! What a newcomer sees: examples, and where the files are.

use leptos::prelude::*;

use super::store::{Store, Tab};
use super::ui::{self, leaf, node};
use crate::report::blocks::{Block, table};

const NEW_MAC: &str = include_str!("examples/request-m2-8.0.xml");
const OLD_MAC: &str = include_str!("examples/log-m2-7.24.txt");

/// Title, description, host, the class's name and tags, and whether app versions come with it.
const EXAMPLES: [(&str, &str, &str, &str, &str, bool); 5] = [
    (
        "The class reserves no GPU",
        "gpu_type apple looks right, and reserves no GPU.",
        NEW_MAC,
        "opencl_apple_gpu",
        "<gpu_type>apple</gpu_type>\n<min_metal_support>0</min_metal_support>\n<opencl/>",
        false,
    ),
    (
        "A Mac on client 7.x",
        "Its event log calls the GPU \"Apple M2\".",
        OLD_MAC,
        "opencl_apple_gpu",
        "<gpu_type>apple_gpu</gpu_type>\n<opencl/>",
        false,
    ),
    (
        "Chosen, and never sent",
        "A correct class whose name misleads the server.",
        NEW_MAC,
        "mac_opencl",
        "<gpu_type>apple_gpu</gpu_type>\n<opencl/>",
        true,
    ),
    (
        "A memory limit rejects every Mac",
        "Without <opencl/>, memory counts as 0.",
        NEW_MAC,
        "metal_apple_gpu",
        "<gpu_type>apple_gpu</gpu_type>\n<min_gpu_ram_mb>4096</min_gpu_ram_mb>\n<min_metal_support>3</min_metal_support>",
        false,
    ),
    (
        "A healthy Mac",
        "What it looks like when all is well.",
        NEW_MAC,
        "opencl_apple_gpu",
        "<gpu_type>apple_gpu</gpu_type>\n<opencl/>\n<min_gpu_ram_mb>2048</min_gpu_ram_mb>",
        true,
    ),
];

pub fn examples(store: Store) -> AnyView {
    let card = move |(title, description, host, class, tags, has_versions): (
        &'static str,
        &'static str,
        &'static str,
        &'static str,
        &'static str,
        bool,
    )| {
        let load = move |_| {
            let tags: String = tags.lines().map(|tag| format!("    {tag}\n")).collect();
            let spec = format!(
                "<plan_classes>\n  <plan_class>\n    <name>{class}</name>\n{tags}  </plan_class>\n</plan_classes>\n"
            );
            let versions = has_versions.then(|| {
                format!(
                    "app,platform,version_num,plan_class\nsieve,arm64-apple-darwin,100,{class}\n"
                )
            });
            store.replace_all(
                [host.into(), spec.into(), versions.unwrap_or_default().into(), Vec::new()],
                Default::default(),
            );
            store.tab.set(Tab::Result);
            request_animation_frame(|| super::browser::focus("verdict"));
        };
        view! { <button type="button" class="example" on:click=load><strong>{title}</strong><span>{description}</span></button> }.into_any()
    };
    node("div", "", [leaf("h2", "", "Try an example"), node("div", "examples", EXAMPLES.map(card))])
}

pub fn welcome(store: Store) -> AnyView {
    let intro = "Paste what a volunteer sent, and your spec if you have one. schedlens follows the GPU through the client and the scheduler, \
        names the stage where work stops, and offers fixes that it has checked.";
    let safety = "A request holds the volunteer's account key. It stays in this page, and goes into no report or link.";
    let stages = crate::report::Stage::ALL.into_iter().zip([
        "by the driver",
        "by the client",
        "accepts it",
        "by the scheduler",
        "finds the device",
    ]);
    let path = stages.enumerate().map(|(index, (stage, note))| {
        super::result::step("unchecked", &(index + 1).to_string(), stage.word(), "", note)
    });
    node(
        "div",
        "welcome stack",
        [
            leaf("h2", "", "Why does this host get no GPU work?"),
            leaf("p", "", intro),
            node("ol", "path", path),
            examples(store),
            leaf("p", "quiet", safety),
        ],
    )
}

pub fn where_to_find() -> AnyView {
    let row = |cells: [&str; 2]| cells.map(str::to_owned).to_vec();
    let folders = [
        ["macOS", "/Library/Application Support/BOINC Data"],
        ["Windows", "C:\\ProgramData\\BOINC"],
        ["Linux", "/var/lib/boinc or /var/lib/boinc-client"],
        ["Android", "Not readable; use Event Log in the app's menu"],
    ];
    let hints = [
        "Event log: in BOINC Manager's advanced view, Tools, Event Log, Copy All. Or run boinccmd --get_messages. The start of the log matters most.",
        "Without BOINC: the output of clinfo, of system_profiler SPDisplaysDataType on a Mac, or of schedlens probe --save.",
        "On the server: plan_class_spec.xml is in the project's folder, and scheduler.log in its log folder.",
    ];
    ui::blocks(&[
        Block::Paragraph(
            "The request tells most. It is sched_request_<project>.xml in BOINC's data directory:"
                .to_owned(),
        ),
        table(&["System", "Data directory"], folders.map(row).to_vec()),
        Block::List(hints.map(str::to_owned).to_vec()),
    ])
}
