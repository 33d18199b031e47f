//! The app versions, and what each server would send.

use super::{Block, Extent, table};
use crate::report::{AppVersion, Report};
use crate::words::app_version;

pub fn dispatch(report: &Report, extent: Extent) -> Vec<Block> {
    let Some(dispatch) = &report.dispatch else { return Vec::new() };
    let mut lines = Vec::new();
    for served in &dispatch.resources {
        lines.push(format!("{}: {}, {}", served.resource, served.outcome.word(), served.reason));
    }
    if !dispatch.no_rsc_apps.is_empty() {
        lines.push(format!(
            "The reply tells the client to stop asking for: {}",
            dispatch.no_rsc_apps.join(", ")
        ));
    }
    let mut blocks = vec![Block::List(lines)];
    let rows: Vec<_> =
        dispatch.rows.iter().filter(|row| extent.shows(row.aside)).map(version_row).collect();
    if !rows.is_empty() {
        blocks.push(table(&["Version", "Platform", "Class", "Status", "Why"], rows));
    }
    if extent == Extent::All {
        blocks.push(Block::Paragraph(format!("Not seen: {}.", dispatch.unseen.join("; "))));
    }
    blocks
}

fn version_row(row: &AppVersion) -> Vec<String> {
    let chance = if row.chance { " (by chance)" } else { "" };
    vec![
        row.variant
            .clone()
            .unwrap_or_else(|| format!("{} {}", row.app, app_version(row.version_num))),
        row.platform.clone(),
        row.plan_class.clone(),
        format!("{}{chance}", row.status.word()),
        row.reason.clone().unwrap_or_else(|| format!("reserves {}", row.resource)),
    ]
}

pub fn servers(report: &Report) -> Vec<Block> {
    let own = report.servers.iter().find(|on| on.server == report.server);
    let Some(own) = own.filter(|own| !own.resources.is_empty()) else { return Vec::new() };
    let mut header = vec!["Resource".to_owned()];
    header.extend(report.servers.iter().map(|on| format!("Server {}", on.server)));
    let (mut rows, mut differences) = (Vec::new(), Vec::new());
    for (index, here) in own.resources.iter().enumerate() {
        let mut row = vec![here.resource.clone()];
        for on in &report.servers {
            let Some(there) = on.resources.get(index) else { continue };
            row.push(there.outcome.word().to_owned());
            if there.outcome != here.outcome {
                differences.push(format!("{} on {}: {}", there.resource, on.server, there.reason));
            }
        }
        rows.push(row);
    }
    vec![Block::Table { header, rows }, Block::List(differences)]
}
