//! From the command line to the work, and from the work to the exit status.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use super::args::{Arguments, Command, Project};
use super::output::report;
use super::{check, explain, files, fleet, lint};
use crate::Report;
use crate::error::{Error, Result};
use crate::report::render;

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
                return Err(Error::bad_option(
                    "name a request or log file, or pipe one in; see schedlens analyze --help",
                ));
            }
            if files.is_empty() {
                files.push(PathBuf::from("-"));
            }
            report(&super::documents::add(super::project::input(&project)?, &files)?, &output)
        }
        Command::Lint { file, fix, project, output } => {
            lint::run(Project { spec: file.or(project.spec), ..project }, fix, &output)
        }
        Command::Fleet(arguments) => fleet::run(&arguments),
        Command::Check(arguments) => check::run(arguments),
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
        Command::Probe(arguments) => super::probe::run(&arguments),
        #[cfg(feature = "opencl")]
        Command::QueryDrivers { run } => crate::probe::query_drivers(run),
        #[cfg(not(feature = "opencl"))]
        Command::Probe(_) => Err(Error::bad_option(
            "this build has no OpenCL probe. Install one with `cargo install --path . --features opencl`, \
            or run `clinfo | schedlens analyze`",
        )),
    }
}
