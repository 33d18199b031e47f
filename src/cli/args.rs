//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::formats::{FindingsFormat, FleetFormat, Format, Voice};
use crate::Server;
use crate::builder::Interface;
use crate::host::Group;
use crate::report::offers::Request;

const EXAMPLES: &str = "\
Get my GPU to work:
  schedlens doctor
Help with one host:
  schedlens analyze event_log.txt --set project=Einstein --reply --format bbcode
  schedlens analyze sched_request.xml --project ~/projects/mine
Add a GPU app:
  schedlens new apple --project ~/projects/mine
Check a change:
  schedlens check ~/projects/mine --against /tmp/deployed --hosts hosts.tsv
  schedlens lint plan_class_spec.xml --fix
Find who gets no work:
  schedlens fleet scheduler.log hosts.tsv results.tsv --project ~/projects/mine

Exit status: 0 nothing worse than a note, 1 a warning or error, 2 could not run,
3 no finding but the verdict is unknown.";

const NEW_EXAMPLES: &str = "\
Examples:
  schedlens new apple --dry-run
  schedlens new cuda --app sieve --memory 2048
  schedlens new opencl --gpu amd,intel --doubles
  schedlens new docker --app fold --server master";

const DOCTOR_EXAMPLES: &str = "\
Examples:
  schedlens doctor
  schedlens doctor --fix
  schedlens doctor --tasks-per-gpu Einstein=2 --fix
  schedlens doctor --exclude Einstein=nvidia:1 --fix
  schedlens doctor --host rig.example.org --password-file gui_rpc_auth.cfg

Exit status: 0 no fault, 1 a fault, 2 could not run, 3 no fault but too little was seen.";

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

fn hosts_help() -> String {
    format!(
        "The host table comes from this query, without misc on server 1.4:\n{}\n\n\
        The result table comes from:\n{}\n\n\
        With --against or --against-server, the exit status is 1 if a host loses work or may lose it,\n\
        if what a task reserves changes, if lint finds an error, or if too little was seen to tell.\n\n{EXAMPLES}",
        crate::read::host_table::QUERY,
        crate::read::result_table::QUERY
    )
}

#[derive(Subcommand)]
pub enum Command {
    /// Find out why this computer's GPU runs no BOINC task, and mend it
    #[command(after_help = DOCTOR_EXAMPLES)]
    Doctor(Doctor),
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
    /// Add a GPU app: its class, its folders and the steps to publish it
    #[command(after_help = NEW_EXAMPLES)]
    New(New),
    /// Check a change: what is wrong in a project's folder, and who gains or loses work
    #[command(after_help = hosts_help())]
    Check(Check),
    /// The part of check that needs only a spec
    #[command(after_help = EXAMPLES)]
    Lint {
        /// plan_class_spec.xml; - for standard input
        #[arg(value_name = "SPEC", required_unless_present_any = ["spec", "app_versions", "folder"], conflicts_with = "spec")]
        file: Option<PathBuf>,
        /// Rewrite the file with the edits that restore its plain meaning
        #[arg(long)]
        fix: bool,
        #[command(flatten)]
        project: Project,
        #[command(flatten)]
        output: Output<FindingsFormat>,
    },
    /// Find who gets no work and why, which cards fail, and what to change first
    #[command(after_help = hosts_help())]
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
    QueryDrivers {
        #[arg(long)]
        run: bool,
    },
}

#[derive(Args, Clone, Default)]
pub struct Project {
    /// A project's folder: its spec, configuration, project.xml, apps/ and buda_apps/. The other options override it
    #[arg(long = "project", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// The folder is a copy without the programs, as in git
    #[arg(long)]
    pub without_programs: bool,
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
    /// Accept a known finding, or in a comparison "loses" or "rebooks" (repeatable)
    #[arg(long = "allow", value_name = "CODE[:CLASS]")]
    pub allowed: Vec<String>,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as client=8.2.15")?;
    Ok((key.to_owned(), value.to_owned()))
}

#[derive(Args)]
pub struct Output<F: ValueEnum + Default + Send + Sync + 'static = Format> {
    #[arg(long, value_enum, default_value_t)]
    pub format: F,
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
pub struct Doctor {
    /// BOINC's data directory [default: the running client's, or the usual place]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// Ask the client on that computer, and look at nothing on this one
    #[arg(long, value_name = "HOST[:PORT]", conflicts_with_all = ["data_dir", "offline"])]
    pub host: Option<String>,
    /// The client's gui_rpc_auth.cfg [default: the one in the data directory]
    #[arg(long, value_name = "FILE", conflicts_with = "offline")]
    pub password_file: Option<PathBuf>,
    /// Connect to nothing, not even to the running client
    #[arg(long)]
    pub offline: bool,
    /// Show each cure that it can apply, and ask
    #[arg(long)]
    pub fix: bool,
    /// Apply them without asking
    #[arg(long, requires = "fix")]
    pub yes: bool,
    /// Have BOINC use the lesser cards too
    #[arg(long)]
    pub use_all_gpus: bool,
    /// Keep a card from a project, as in Einstein=nvidia:1 (repeatable)
    #[arg(long, value_name = "PROJECT=MAKER:NUMBER", value_parser = exclusion)]
    pub exclude: Vec<Request>,
    /// Run so many of a project's tasks on each card, as in Einstein=2 (repeatable)
    #[arg(long, value_name = "PROJECT=N", value_parser = tasks_per_gpu)]
    pub tasks_per_gpu: Vec<Request>,
    #[command(flatten)]
    pub output: Output,
}

fn exclusion(text: &str) -> Result<Request, &'static str> {
    let parse = || {
        let (project, card) = text.rsplit_once('=')?;
        let (name, device) = card.split_once(':')?;
        let group = maker(name).ok()?;
        Some(Request::Exclude { project: project.to_owned(), group, device: device.parse().ok()? })
    };
    parse().ok_or("write the project, nvidia, amd, intel or apple, and the card's number, as in Einstein=nvidia:1")
}

fn tasks_per_gpu(text: &str) -> Result<Request, &'static str> {
    let parse = || {
        let (project, tasks) = text.rsplit_once('=')?;
        Some(Request::TasksPerGpu { project: project.to_owned(), tasks: tasks.parse().ok()? })
    };
    parse().ok_or("write the project and the number of tasks, as in Einstein=2")
}

#[derive(Args)]
pub struct Probe {
    /// Add to what the probe finds: init_data.xml, system_profiler output, a log
    pub files: Vec<PathBuf>,
    /// Build and run a small OpenCL kernel on each device, and measure its speed
    #[arg(long)]
    pub run: bool,
    /// Save the probe as text that is safe to post; - prints it in place of the report
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// The BOINC data directory to read beside it [default: the usual place, if there is one]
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
pub struct Check {
    /// The project's folder, as it is before update_versions
    #[arg(required_unless_present = "folder", conflicts_with = "folder")]
    pub dir: Option<PathBuf>,
    /// The host table, host.gz or a folder of requests, in place of the simulated hosts (repeatable)
    #[arg(long, value_name = "PATH")]
    pub hosts: Vec<PathBuf>,
    #[command(flatten)]
    pub against: Against,
    #[command(flatten)]
    pub counting: Counting,
    /// First rewrite the spec with the edits that restore its plain meaning
    #[arg(long)]
    pub fix: bool,
    #[arg(long, value_enum, default_value_t)]
    pub format: FindingsFormat,
    #[command(flatten)]
    pub project: Project,
}

#[derive(Args)]
pub struct New {
    pub kind: NewKind,
    /// The project's folder
    #[arg(long = "project", value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
    /// The app, or for docker the BUDA app [default: the project's only one]
    #[arg(long, value_name = "NAME")]
    pub app: Option<String>,
    /// nvidia, amd, intel or apple, with commas [default: as the kind suggests]
    #[arg(long, value_name = "MAKERS", value_delimiter = ',', value_parser = maker)]
    pub gpu: Vec<Group>,
    /// What the program uses, with commas and the preferred first [default: as the kind suggests]
    #[arg(long, value_enum, value_delimiter = ',')]
    pub interface: Vec<Interface>,
    /// The GPU memory that a task needs
    #[arg(long, value_name = "MB")]
    pub memory: Option<String>,
    /// The share of a task's work that the CPU does, such as 0.01
    #[arg(long, value_name = "SHARE")]
    pub cpu_frac: Option<String>,
    /// The program needs double precision
    #[arg(long)]
    pub doubles: bool,
    /// Also send it as a CPU task to Macs with BOINC 7
    #[arg(long)]
    pub old_macs: bool,
    /// A word for the end of the class's name
    #[arg(long, value_name = "WORD")]
    pub name: Option<String>,
    /// The database's app versions, for those that the folder does not show
    #[arg(long, value_name = "FILE")]
    pub app_versions: Option<PathBuf>,
    /// 1.4, 1.6 or master, or a release such as 1.6.2 [default: 1.6]
    #[arg(long, value_name = "VERSION")]
    pub server: Option<Server>,
    /// Show it all, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum NewKind {
    /// Metal on Apple Silicon
    Apple,
    /// CUDA on NVIDIA
    Cuda,
    /// OpenCL on NVIDIA, AMD and Intel
    Opencl,
    /// A BUDA variant with CUDA on NVIDIA
    Docker,
}

fn maker(text: &str) -> Result<Group, &'static str> {
    let group = Group::NAMED.into_iter().find(|group| group.vendor().eq_ignore_ascii_case(text));
    group.ok_or("write nvidia, amd, intel or apple")
}

#[derive(Args)]
pub struct Fleet {
    /// Scheduler logs, host and result tables, exports or requests, in any order, plain or gzipped, or folders of requests; - for standard input
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub against: Against,
    #[command(flatten)]
    pub counting: Counting,
    #[arg(long, value_enum, default_value_t)]
    pub format: FleetFormat,
    /// Make the edit of the spec that has this number in the advice
    #[arg(long, value_name = "N", conflicts_with_all = ["no_advice", "against", "against_server", "format"], value_parser = clap::value_parser!(u8).range(1..))]
    pub apply: Option<u8>,
    /// Leave out the advice, which reads the hosts a second time
    #[arg(long)]
    pub no_advice: bool,
    #[command(flatten)]
    pub project: Project,
}

#[derive(Args)]
#[group(skip)]
pub struct Against {
    /// Compare with this project folder, or with this spec
    #[arg(long, value_name = "OLD")]
    pub against: Option<PathBuf>,
    /// Compare with this server version
    #[arg(long, value_name = "VERSION")]
    pub against_server: Option<Server>,
}

#[derive(Args)]
pub struct Counting {
    /// Count the rows with a contact in this many last days of the data; 0 counts all
    #[arg(long, value_name = "DAYS", default_value_t = crate::fleet::ACTIVE_DAYS)]
    pub active_days: u32,
    /// Name hosts by their id rather than by their file
    #[arg(long)]
    pub host_ids: bool,
    /// For folders of requests [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}
