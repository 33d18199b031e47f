//! The host's GPUs, how they are grouped, and what applications make of them.

use super::block::or_unknown;
use super::{Block, Extent, table};
use crate::report::{Coproc, Gpu, Grouping, Reading, Report};
use crate::words;

pub const GROUPING_COLUMNS: [&str; 5] =
    ["Apple grouping", "Reported as", "Server 1.4", "Server 1.6", "master"];

pub fn gpus(report: &Report) -> Vec<Block> {
    let mut blocks = devices(report);
    let grouping = &report.host.apple_grouping;
    if !grouping.is_empty() {
        let rows = grouping.chunk_by(|one, next| one.client == next.client);
        blocks.push(table(&GROUPING_COLUMNS, rows.map(grouping_row).collect()));
    }
    blocks
}

pub fn devices(report: &Report) -> Vec<Block> {
    let host = &report.host;
    let mut blocks = Vec::new();
    let client = host.client_version.as_ref().map(|client| format!("BOINC {client}"));
    let os = host.os.as_deref().map(without_repeats);
    let facts: Vec<_> =
        [&client, &host.platform, &os, &host.cpu].into_iter().flatten().cloned().collect();
    if !facts.is_empty() {
        blocks.push(Block::Paragraph(facts.join(" | ")));
    }
    if !host.gpus.is_empty() {
        let header = ["GPU", "Group", "Used", "OpenCL", "Memory", "Doubles", "Rated"];
        blocks.push(table(&header, host.gpus.iter().map(gpu_row).collect()));
    }
    if !host.coprocs.is_empty() {
        let verb = if host.predicted { "would report" } else { "reports" };
        let coprocs: Vec<_> = host.coprocs.iter().map(coproc).collect();
        blocks.push(Block::Paragraph(format!("The client {verb} {}.", coprocs.join(", "))));
    }
    blocks
}

/// A Linux client gives its distribution in both the name and the version of its system.
fn without_repeats(os: &str) -> String {
    let rest = os.strip_prefix("Linux ").unwrap_or_default();
    let mut splits = rest.match_indices(' ').map(|(space, _)| rest.split_at(space + 1));
    match splits.find(|(distribution, version)| version.starts_with(distribution)) {
        Some((_, version)) => format!("Linux {version}"),
        None => os.to_owned(),
    }
}

fn gpu_row(gpu: &Gpu) -> Vec<String> {
    let yes_no = |is: bool| if is { "yes" } else { "no" }.to_owned();
    let opencl = match gpu.has_opencl {
        Some(false) => Some("none".to_owned()),
        _ => gpu.opencl_version.map(|version| words::two_parts(version as f64)),
    };
    vec![
        gpu.model.clone(),
        gpu.group.vendor().to_owned(),
        yes_no(gpu.used),
        or_unknown(opencl),
        or_unknown(gpu.ram_bytes.map(|bytes| words::gigabytes(bytes as f64))),
        or_unknown(gpu.double_precision.map(yes_no)),
        or_unknown(gpu.peak_flops.map(words::flops)),
    ]
}

fn coproc(coproc: &Coproc) -> String {
    let count = coproc.count.map_or("?".to_owned(), |count| count.to_string());
    format!("{count} x {}", coproc.r#type)
}

/// One client on each server.
fn grouping_row(cells: &[Grouping]) -> Vec<String> {
    let mut row = vec![cells[0].client.clone(), cells[0].reported_as.clone()];
    row.extend(cells.iter().map(grouping_cell));
    row
}

pub fn grouping_cell(cell: &Grouping) -> String {
    let seen = match &cell.seen_as {
        Some(name) if cell.bookable => format!("{name}, GPU"),
        Some(name) => format!("{name}, CPU only"),
        None => "dropped".to_owned(),
    };
    if cell.current { format!("{seen} (this host)") } else { seen }
}

/// The comparison comes first, without a title. The other tables come on request.
pub fn apps(report: &Report, extent: Extent) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (title, header, rows) in crate::apps::tables(&report.apps) {
        if rows.is_empty() {
            continue;
        }
        if !blocks.is_empty() {
            blocks.push(Block::Lead(None, title.to_owned()));
        }
        blocks.push(table(&header, rows));
        if extent == Extent::Relevant {
            return blocks;
        }
    }
    if !blocks.is_empty() && !report.apps.assumed.is_empty() {
        blocks.push(Block::List(report.apps.assumed.clone()));
    }
    blocks
}

pub fn reading(input: &Reading) -> String {
    let mut details = input.remarks.clone();
    if !input.repaired.is_empty() {
        details.push(format!("repaired: {}", input.repaired.join(", ")));
    }
    if details.is_empty() {
        input.kind.clone()
    } else {
        format!("{} ({})", input.kind, details.join("; "))
    }
}
