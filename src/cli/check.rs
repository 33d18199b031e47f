//! `schedlens check`: a project's folder before it is deployed.

use anyhow::Result;
use serde::Serialize;

use super::annotations::Annotations;
use super::args::{Check, Project};
use super::carets::Sources;
use super::{files, hosts, lint, project};
use crate::fleet::{Summary, Survey, Tally};
use crate::report::blocks::{self, Block, Extent};
use crate::report::render;
use crate::{Format, Input, Report};

/// A report with one more field, so that it opens again like that of `lint`.
#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    report: &'a Report,
    fleet: &'a Summary,
}

pub fn run(arguments: Check) -> Result<u8> {
    let options =
        Project { folder: arguments.dir.or(arguments.project.folder), ..arguments.project };
    let now = Input { is_whole_project: true, ..project::input(&options)? };
    let before = project::before(&options, &now, &arguments.against)?;
    let (now, edits) = match now.files.spec {
        Some(_) if arguments.fix => lint::fix(now, &options)?,
        _ => (now, Vec::new()),
    };
    let mut survey = Survey::new(&now, before.as_ref())?;
    let now = match &before {
        Some(old) => now.deployed_over(old),
        None => now,
    };
    let report = crate::analyze(&now)?;
    let summary = if arguments.hosts.is_empty() {
        Summary::new(&survey, Tally::of_simulated_hosts(&survey), false)
    } else {
        hosts::summarise(&mut survey, &arguments.hosts, &arguments.counting)?
    };
    let format = arguments.format.of_report().map(Format::from);
    if matches!(format, None | Some(Format::Json)) {
        files::print_aside(&render::blocks(&edits, Format::Text, false));
    }
    files::print(&match format {
        None => Annotations::of(&report, &options).with_hosts(&summary).render(arguments.format),
        Some(Format::Json) => render::json(&Json { report: &report, fleet: &summary }),
        Some(format) => {
            render::blocks(&[edits, layout(&now, &report, &summary, format)].concat(), format, true)
        }
    })?;
    Ok(u8::from(report.exit_status() == 1 || summary.is_alarming()))
}

fn layout(input: &Input, report: &Report, summary: &Summary, format: Format) -> Vec<Block> {
    let sources = Sources::new(input);
    let findings = blocks::findings(report, Extent::All, &|evidence| {
        sources.excerpt(evidence).filter(|_| format == Format::Text)
    });
    let mut blocks = vec![summary.lead(), Block::Lead(None, report.verdict.sentence.clone())];
    if !findings.is_empty() {
        blocks.push(Block::Heading("Findings".to_owned()));
        blocks.extend(findings);
    }
    blocks.extend(summary.changes());
    blocks.extend([Block::Heading("Classes".to_owned()), summary.class_table()]);
    blocks.extend(summary.footnotes());
    blocks
}
