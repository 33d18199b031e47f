//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::Server;

const EXAMPLES: &str = "\
Examples:
  schedlens analyze sched_request.xml --spec plan_class_spec.xml
  schedlens analyze event_log.txt --set project=Einstein --reply --format bbcode
  schedlens lint plan_class_spec.xml --app-versions versions.tsv --fix
  schedlens fleet requests/ --spec new.xml --against old.xml
  schedlens probe --save probe.txt
  schedlens explain booked-as-cpu

Exit status: 0 nothing worse than a note, 1 a warning or error, 2 could not run,
3 no finding but the verdict is unknown.";

/// Explains what a BOINC scheduler will do with a host's GPU, and why.
#[derive(Parser)]
#[command(name = "schedlens", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

fn settings_help() -> String {
    let line = |(key, example, meaning): &(&str, &str, &str)| {
        format!("  {:34} {meaning}\n", format!("{key}={example}"))
    };
    let query = crate::read::app_versions::QUERY;
    format!(
        "Keys for --set:\n{}\nThe table for --app-versions comes from:\n{query}\n\n{EXAMPLES}",
        crate::case::KEYS.iter().map(line).collect::<String>()
    )
}

#[derive(Subcommand)]
pub enum Command {
    /// Follow one host through the scheduler
    #[command(after_help = EXAMPLES, after_long_help = settings_help())]
    Analyze {
        /// Requests, logs, state files, clinfo or system_profiler output, in any order; - or none for standard input
        files: Vec<PathBuf>,
        #[command(flatten)]
        project: Project,
        #[command(flatten)]
        output: Output,
    },
    /// The same for this machine, through OpenCL
    #[command(after_help = EXAMPLES, after_long_help = settings_help())]
    Probe(Probe),
    /// Check a spec, and app versions if given, with no host
    #[command(after_help = EXAMPLES)]
    Lint {
        /// plan_class_spec.xml; - for standard input
        #[arg(value_name = "SPEC", required_unless_present_any = ["spec", "app_versions"], conflicts_with = "spec")]
        file: Option<PathBuf>,
        /// Rewrite the file with the edits that restore its plain meaning
        #[arg(long)]
        fix: bool,
        #[command(flatten)]
        project: Project,
        #[command(flatten)]
        output: Output,
    },
    /// Try a spec on many saved requests
    #[command(
        after_help = "With --against or --against-server, the exit status is 1 if any host loses a class or gets another reservation.\n\nExample:\n  schedlens fleet requests/ --spec new.xml --against old.xml"
    )]
    Fleet(Fleet),
    /// Explain a finding's code, or list them all
    Explain {
        code: Option<String>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Print the JSON Schema of the report
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// What the probe runs as its child process
    #[cfg(feature = "opencl")]
    #[command(hide = true)]
    QueryDrivers,
}

#[derive(Args, Clone)]
pub struct Project {
    /// plan_class_spec.xml, byte for byte; without it the built-in classes apply
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,
    /// Evaluate this class, defined or not (repeatable)
    #[arg(long = "class", value_name = "NAME")]
    pub classes: Vec<String>,
    /// The project's app versions, as mysql prints them, as CSV, or its apps.php page
    #[arg(long, value_name = "FILE")]
    pub app_versions: Option<PathBuf>,
    /// The server's config.xml or config_aux.xml (repeatable)
    #[arg(long = "config", value_name = "FILE")]
    pub configs: Vec<PathBuf>,
    /// The volunteer's project preferences
    #[arg(long, value_name = "FILE")]
    pub prefs: Option<PathBuf>,
    /// 1.4, 1.6 or master, or a release such as 1.6.2 [default: 1.6]
    #[arg(long, value_name = "VERSION")]
    pub server: Option<Server>,
    /// What the input cannot say, or a what-if (repeatable); analyze --help lists the keys
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub settings: Vec<(String, String)>,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as client=8.2.15")?;
    Ok((key.to_owned(), value.to_owned()))
}

#[derive(Args)]
pub struct Output {
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Print only a short reply to send the volunteer
    #[arg(long)]
    pub reply: bool,
    /// Who writes the reply [default: admin, or helper if it covers several projects]
    #[arg(long, value_enum, requires = "reply")]
    pub voice: Option<Voice>,
    /// Also print what does not bear on the verdict: other classes, versions, notes and tables
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct Probe {
    /// Add to what the probe finds: init_data.xml, system_profiler output, a log
    pub files: Vec<PathBuf>,
    /// Save the probe as text that is safe to post; - prints it in place of the report
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// The BOINC data directory to compare with [default: the usual place, if there is one]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// How long the drivers may take
    #[arg(long, value_name = "SECONDS", default_value_t = 15, value_parser = clap::value_parser!(u64).range(1..=3600))]
    pub timeout: u64,
    #[command(flatten)]
    pub project: Project,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Fleet {
    /// Requests, plain or gzipped, or folders of them such as debug_req_reply_dir
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// Compare with this spec
    #[arg(long, value_name = "OLD_SPEC")]
    pub against: Option<PathBuf>,
    /// Compare with this server version
    #[arg(long, value_name = "VERSION")]
    pub against_server: Option<Server>,
    /// Name hosts by their id rather than by their file
    #[arg(long)]
    pub host_ids: bool,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[arg(long, value_enum, default_value_t)]
    pub format: FleetFormat,
    #[command(flatten)]
    pub project: Project,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Bbcode,
}

impl From<Format> for crate::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Json => Self::Json,
            Format::Markdown => Self::Markdown,
            Format::Bbcode => Self::Bbcode,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Voice {
    /// The project's admin, who says "we"
    Admin,
    /// Somebody on a forum, who names each project
    Helper,
}

impl From<Voice> for crate::Voice {
    fn from(voice: Voice) -> Self {
        match voice {
            Voice::Admin => Self::Admin,
            Voice::Helper => Self::Helper,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum FleetFormat {
    #[default]
    Text,
    Json,
    Csv,
}
