//! `schedlens fleet`

use anyhow::{Result, anyhow};

use super::args::Fleet;
use super::formats::FleetFormat;
use super::{files, hosts, project, write};
use crate::fleet::{Summary, Survey};
use crate::report::{html, render};
use crate::{Format, Input};

pub fn run(arguments: &Fleet) -> Result<u8> {
    let now = project::input(&arguments.project)?;
    let before = project::before(&arguments.project, &now, &arguments.against)?;
    let survey = Survey::new(&now, before.as_ref())?;
    let mut survey = if arguments.no_advice { survey } else { survey.with_advice() };
    let summary = hosts::summarise(&mut survey, &arguments.paths, &arguments.counting)?;
    if let Some(number) = arguments.apply {
        return apply(number.into(), &summary, &now, arguments).map(|()| 0);
    }
    match arguments.format {
        FleetFormat::Text => files::print(&render::blocks(&summary.blocks(), Format::Text, true)),
        FleetFormat::Json => files::print(&render::json(&summary)),
        FleetFormat::Csv => files::print_with(|out| summary.write_csv(out)),
        FleetFormat::Html => files::print(&html::document("schedlens fleet", &summary.blocks())),
    }?;
    Ok(u8::from(summary.blocks_deployment()))
}

fn apply(number: usize, summary: &Summary, now: &Input, arguments: &Fleet) -> Result<()> {
    let advice =
        summary.advice.get(number - 1).ok_or_else(|| anyhow!("there is no advice {number}"))?;
    if advice.edits.is_empty() {
        return Err(anyhow!(
            "advice {number} needs a new app version, so no edit of the spec makes it"
        ));
    }
    let path = project::spec_file(&arguments.project)
        .ok_or_else(|| anyhow!("--apply needs a spec file to rewrite"))?;
    let old = now.files.spec.as_deref().unwrap_or_default();
    write::uninterrupted(|| write::replace(&path, old, &advice.apply(old)))?;
    files::print(&render::paragraphs(
        &[advice.in_words(), format!("Rewrote {}.", files::label(&path))],
        Format::Text,
    ))
}
