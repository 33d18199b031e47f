//! `schedlens fleet`

use anyhow::Result;

use super::args::{Fleet, FleetFormat};
use super::{files, hosts, project};
use crate::Format;
use crate::fleet::Survey;
use crate::report::render;

pub fn run(arguments: &Fleet) -> Result<u8> {
    let now = project::input(&arguments.project)?;
    let before = project::before(&arguments.project, &now, &arguments.against)?;
    let survey = Survey::new(&now, before.as_ref())?;
    let summary = hosts::summarise(&survey, &arguments.paths, &arguments.counting)?;
    match arguments.format {
        FleetFormat::Text => files::print(&render::blocks(&summary.blocks(), Format::Text, true)),
        FleetFormat::Json => files::print(&render::json(&summary)),
        FleetFormat::Csv => files::print_with(|out| summary.write_csv(out)),
    }?;
    Ok(u8::from(summary.blocks_deployment()))
}
