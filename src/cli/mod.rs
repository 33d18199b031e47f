//! The command: gathers files and prints the report.

mod args;
mod explain;
mod files;
mod fleet;
#[cfg(feature = "opencl")]
mod probe;

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use args::{Arguments, Command, Output, Project};
use clap::{CommandFactory, Parser};

use crate::error::{Error, Result};
use crate::report::blocks::{self, Block};
use crate::report::render;
use crate::{Format, Input, Report, fixes};

/// Runs the command line that the process was started with.
pub fn main() -> ExitCode {
    run(Arguments::parse().command).map_or_else(
        |error| {
            let lines: Vec<_> = error.to_string().lines().map(render::printable).collect();
            let _ = writeln!(std::io::stderr(), "schedlens: {}", lines.join("\n"));
            ExitCode::from(2)
        },
        ExitCode::from,
    )
}

fn run(command: Command) -> Result<u8> {
    match command {
        Command::Analyze { mut files, project, output } => {
            if files.is_empty() && std::io::stdin().is_terminal() {
                return Err(Error::new(
                    "name a request or log file, or pipe one in; see schedlens analyze --help",
                ));
            }
            files.extend(files.is_empty().then(|| PathBuf::from("-")));
            report(&files::add_documents(files::project_input(&project)?, &files)?, &output)
        }
        Command::Lint { file, fix, project, output } => {
            lint(Project { spec: file.or(project.spec), ..project }, fix, &output)
        }
        Command::Fleet(arguments) => fleet::run(&arguments),
        Command::Explain { code, format } => {
            files::print(&explain::text(code.as_deref(), format.into())?).map(|()| 0)
        }
        Command::Schema => files::print(&render::json(&schemars::schema_for!(Report))).map(|()| 0),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "schedlens", &mut script);
            files::print(&String::from_utf8_lossy(&script)).map(|()| 0)
        }
        #[cfg(feature = "opencl")]
        Command::Probe(arguments) => probe::run(&arguments),
        #[cfg(feature = "opencl")]
        Command::QueryDrivers => {
            crate::probe::query_drivers();
            Ok(0)
        }
        #[cfg(not(feature = "opencl"))]
        Command::Probe(_) => Err(Error::new(
            "this build has no OpenCL probe. Install one with `cargo install --path . --features opencl`, \
            or run `clinfo | schedlens analyze`",
        )),
    }
}

fn report(input: &Input, output: &Output) -> Result<u8> {
    show(&crate::analyze(input)?, Vec::new(), output)
}

/// `preface` goes before the report, or to standard error if that is JSON.
fn show(report: &Report, mut preface: Vec<Block>, output: &Output) -> Result<u8> {
    let format = output.format.into();
    let text = if output.reply {
        report.render_reply(format)
    } else if format == Format::Json {
        let _ =
            std::io::stderr().write_all(render::blocks(&preface, Format::Text, false).as_bytes());
        report.render(format)
    } else {
        preface.extend(blocks::report(report, output.all));
        render::blocks(&preface, format, true)
    };
    files::print(&text)?;
    Ok(report.exit_status())
}

fn lint(project: Project, should_fix: bool, output: &Output) -> Result<u8> {
    let (mut input, mut preface) = (files::project_input(&project)?, Vec::new());
    if should_fix {
        let path = project
            .spec
            .filter(|path| path.as_os_str() != "-")
            .ok_or_else(|| Error::new("--fix needs a spec file to rewrite"))?;
        let (fixed, edits) = fixes::fix_automatically(&input.read()?.0)?;
        if !edits.is_empty() {
            files::replace_atomically(&path, &fixed)?;
        }
        preface.push(Block::Heading(format!("Made {}", crate::words::count(edits.len(), "edit"))));
        preface.extend(
            edits
                .into_iter()
                .flat_map(|edit| [Block::List(vec![edit.title]), Block::Code(edit.diff)]),
        );
        input = input.spec(fixed);
    }
    show(&crate::analyze(&input)?, preface, output)
}
