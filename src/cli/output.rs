//! Prints a report in the form that was asked for.

use std::io::Write;

use super::args::Output;
use super::carets::Sources;
use super::files;
use crate::case::is_what_if;
use crate::error::Result;
use crate::report::blocks::{self, Block, Extent};
use crate::report::render;
use crate::words::and_list;
use crate::{Format, Input, Report};

pub fn report(input: &Input, output: &Output) -> Result<u8> {
    show(input, Vec::new(), output)
}

/// `preface` goes before the report, or to standard error if that is JSON or a reply.
pub fn show(input: &Input, mut preface: Vec<Block>, output: &Output) -> Result<u8> {
    let report = if output.reply { report_for_reply(input)? } else { crate::analyze(input)? };
    let format = output.format.into();
    if output.reply || format == Format::Json {
        print_aside(&preface);
    }
    let text = if let Some(voice) = output.voice {
        report.render_reply_as(voice.into(), format)
    } else if output.reply {
        report.render_reply(format)
    } else if format == Format::Json {
        report.render(format)
    } else {
        let extent = if output.all { Extent::All } else { Extent::Relevant };
        preface.extend(if format == Format::Text {
            let sources = Sources::new(input);
            blocks::report_with_excerpts(&report, extent, &|evidence| sources.excerpt(evidence))
        } else {
            blocks::report(&report, extent)
        });
        render::blocks(&preface, format, true)
    };
    files::print(&text)?;
    Ok(report.exit_status())
}

/// As in the page, a reply is about the real host: it would state a what-if as a fact.
fn report_for_reply(input: &Input) -> Result<Report> {
    // Also where its report is not used, so that a wrong setting is an error.
    let supposed = crate::analyze(input)?;
    let Some(real) = input.without_what_ifs() else { return Ok(supposed) };
    let keys = input.settings.iter().map(|(key, _)| key.clone());
    let what_ifs: Vec<_> = keys.filter(|key| is_what_if(key)).collect();
    print_aside(&[Block::Paragraph(format!(
        "The reply is about the host as its files show it, without the --set of {}.",
        and_list(&what_ifs)
    ))]);
    crate::analyze(&real)
}

/// For what must not end up in the text that is parsed or posted.
fn print_aside(blocks: &[Block]) {
    let _ = std::io::stderr().write_all(render::blocks(blocks, Format::Text, false).as_bytes());
}
