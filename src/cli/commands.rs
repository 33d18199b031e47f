//! From the command line to the work, and from the work to the exit status.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use super::args::{Arguments, Command, Output, Project};
use super::output::report;
use super::{check, doctor, documents, explain, files, fleet, lint, new, project};
use crate::Report;
use crate::report::render;

const COULD_NOT_RUN: u8 = 2;

/// Runs the command line that the process was started with.
pub fn main() -> ExitCode {
    match run(Arguments::parse().command) {
        Ok(status) => ExitCode::from(status),
        Err(error) => {
            let lines: Vec<_> = format!("{error:#}").lines().map(render::printable).collect();
            let _ = writeln!(std::io::stderr(), "schedlens: {}", lines.join("\n"));
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

fn run(command: Command) -> Result<u8> {
    match command {
        Command::Doctor(arguments) => doctor::run(&arguments),
        Command::Analyze { files, project, output } => analyze(files, &project, &output),
        Command::Lint { file, fix, project, output } => {
            lint::run(Project { spec: file.or(project.spec), ..project }, fix, &output)
        }
        Command::Fleet(arguments) => fleet::run(&arguments),
        Command::New(arguments) => new::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Explain { code, format } => print(&explain::text(code.as_deref(), format.into())?),
        Command::Schema => print(&render::json(&schemars::schema_for!(Report))),
        Command::Completions { shell } => print(&completions(shell)),
        #[cfg(feature = "opencl")]
        Command::Probe(arguments) => super::probe::run(&arguments),
        #[cfg(feature = "opencl")]
        Command::QueryDrivers { run } => crate::probe::query_drivers(run),
        #[cfg(not(feature = "opencl"))]
        Command::Probe(_) => Err(anyhow!(
            "this build has no OpenCL probe. Install one with `cargo install --path . --features opencl`, \
            or run `clinfo | schedlens analyze`",
        )),
    }
}

fn analyze(mut files: Vec<PathBuf>, options: &Project, output: &Output) -> Result<u8> {
    if let Some(folder) = &options.folder
        && matches!(folder.try_exists(), Ok(false))
    {
        let cause = "there is no such folder. To choose a project of a log, use --set project=NAME";
        return Err(files::failure(folder, cause));
    }
    if files.is_empty() {
        if std::io::stdin().is_terminal() {
            return Err(anyhow!(
                "name a request or log file, or pipe one in; see schedlens analyze --help. \
                 For this computer, run schedlens doctor",
            ));
        }
        files.push(PathBuf::from("-"));
    }
    let input = documents::add(project::input(options)?, &files)?;
    report(&input, output)
}

fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "schedlens", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// For the commands that judge nothing.
fn print(text: &str) -> Result<u8> {
    files::print(text)?;
    Ok(0)
}
