//! The report's types, which are also its JSON.

use serde::{Deserialize, Serialize};

pub use super::states::{
    CheckResult, ClassAnswer, ProblemState, Service, StepStatus, VersionStatus,
};
pub use crate::apps::{AppleLookup, Apps, Comparison, Gromacs, Lookup, MilkyWay};
pub use crate::diagnosis::{GpuWork, Outcome, Stage};
pub use crate::findings::Severity;
pub use crate::host::Group;
pub use crate::host::{Actor, Cause};
pub use crate::words::Voice;

macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        $item
    )*};
}

records! {
    /// What BOINC will do with a host's GPUs, and why. It holds no secret or personal field.
    /// Whatever the input does not tell is `None`.
    pub struct Report {
        /// The version of this format.
        pub schema: u32,
        /// The version of schedlens that wrote it.
        pub schedlens: String,
        /// `1.4`, `1.6` or `master`.
        pub server: String,
        /// The settings that make the host other than its documents say, as `client = 8.2.15`.
        /// All but the replies is about that supposed host.
        #[serde(default)]
        pub what_ifs: Vec<String>,
        /// The answer, its cause and the next step.
        pub verdict: Verdict,
        /// Each project that a log or state file names, in order of appearance.
        #[serde(default)]
        pub projects: Vec<Project>,
        /// With a state file: each physical device, after a restart with these configuration files.
        #[serde(default)]
        pub tasks_at_once: Vec<DeviceTasks>,
        /// The changes to those files that `doctor --fix` and the page can make.
        #[serde(default)]
        pub config_fixes: Vec<ConfigFix>,
        /// What `doctor` has checked, in order. Empty for the other commands.
        #[serde(default)]
        pub checklist: Vec<Checked>,
        /// The five stages, for the GPU that the verdict is about; empty without a host.
        pub path: Vec<Step>,
        /// What a probe or `clinfo` tells an app's developer, in sentences.
        #[serde(default)]
        pub highlights: Vec<String>,
        /// Each device that `probe --run` tried.
        #[serde(default)]
        pub kernel_runs: Vec<KernelRun>,
        /// Root cause first.
        pub findings: Vec<Finding>,
        /// The smallest changes that would get the GPU a job.
        pub remedies: Vec<Remedy>,
        /// What is left when no change can reserve the GPU.
        pub last_resort: Option<LastResort>,
        /// Paragraphs to send the volunteer: a helper's if they cover several projects, else an admin's.
        pub reply: Vec<String>,
        /// The reply in each voice.
        #[serde(default)]
        pub replies: Option<Replies>,
        /// The client's view, which does not depend on the server.
        pub host: Host,
        /// Each class's answer to the host.
        pub plan_classes: Vec<PlanClass>,
        /// `None` without app versions, unless the platform is anonymous.
        pub dispatch: Option<Dispatch>,
        /// The verdict on each server version.
        pub servers: Vec<OnServer>,
        /// Whether applications would find and accept the GPU.
        pub apps: Apps,
        /// What was recognised, repaired and skipped.
        pub inputs: Vec<Reading>,
        /// What was given and does not count, each with the cause.
        #[serde(default)]
        pub set_aside: Vec<String>,
        /// The documents that could not be read, each with the cause. The report is about the rest.
        #[serde(default)]
        pub unread: Vec<Evidence>,
        /// Where the input has several requests: the latest ones, and the one analysed.
        pub requests: Vec<Request>,
        /// Everything that was taken to be so.
        pub assumptions: Vec<String>,
        /// The parts that do not bear on the verdict, and are shown only on request.
        #[serde(default)]
        pub aside: Vec<Part>,
        /// The JSON that it was opened from, if that holds something which this release cannot.
        #[serde(skip)]
        pub(crate) as_saved: Option<serde_json::Value>,
    }

    /// How many tasks run on one device.
    pub struct DeviceTasks {
        /// Its vendor's group.
        pub group: Group,
        /// Its number within that group.
        pub device: i64,
        /// Its model.
        pub name: String,
        /// The tasks at once.
        pub tasks: u32,
        /// What keeps it from running more, in a few words.
        pub limit: Option<String>,
    }

    /// A change to `cc_config.xml` or `app_config.xml`. The file's own text is not in the report.
    pub struct ConfigFix {
        /// The file's name.
        pub file: String,
        /// The project of an `app_config.xml`.
        pub project: Option<String>,
        /// Each fault that it mends and each setting that it makes.
        pub changes: Vec<String>,
        /// Otherwise "Read config files" applies it.
        pub needs_restart: bool,
        /// What will run then, in a sentence. Empty without a state file.
        pub effect: String,
    }

    /// One line of `doctor`'s checklist.
    pub struct Checked {
        /// What was looked at, in a word.
        pub topic: String,
        /// How it stands.
        pub mark: Mark,
        /// What was found.
        pub text: String,
        /// What to do, or nothing.
        pub step: String,
    }

    /// How a line of the checklist stands.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Mark {
        /// It is well.
        Ok,
        /// Somebody must act.
        Fault,
        /// It is worth knowing, or could not be checked.
        #[serde(other)]
        Note,
    }

    /// The probe's test kernel on one OpenCL device.
    pub struct KernelRun {
        /// The device's name.
        pub device: String,
        /// Whether the kernel was built, ran and gave the right results.
        pub passed: bool,
        /// The measured speed in single precision.
        pub fp32_flops: Option<f64>,
        /// The same in double precision, if the device has it.
        pub fp64_flops: Option<f64>,
        /// The peak that the client reports for it.
        pub estimated_flops: Option<f64>,
    }

    /// A part of a report.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Part {
        /// The field `servers`.
        Servers,
        /// The field `apps`.
        Apps,
        /// The field `assumptions`.
        Assumptions,
        /// Of a report that a later release wrote.
        #[serde(other)]
        #[cfg_attr(feature = "cli", schemars(skip))]
        Unknown,
    }

    /// Paragraphs to send the volunteer.
    pub struct Replies {
        /// From the admin of the project that the verdict is about, who says "we".
        pub admin: Vec<String>,
        /// From somebody on a forum, who names each project.
        pub helper: Vec<String>,
        /// The voice of the report's `reply`.
        pub usual: Voice,
    }

    /// How the host's GPUs fare at one project.
    pub struct Project {
        /// Its name, or its address where the input gives no name.
        pub name: String,
        /// Whether it sends GPU tasks.
        pub outcome: GpuWork,
        /// Why not.
        pub cause: Option<Cause>,
        /// Who can change that.
        pub actor: Actor,
        /// Whether something is wrong. Lacking an app is not, while another project feeds the GPU.
        pub is_wrong: bool,
        /// The processors that the last telling request asked tasks for.
        pub asked: Option<Vec<String>>,
        /// What came of that request, in a few words.
        pub came: Option<String>,
        /// The cause in a few words.
        pub brief: String,
        /// The answer, its cause and the next step.
        pub sentence: String,
        /// Each kind of GPU, with all its problems.
        #[serde(default)]
        pub gpus: Vec<GpuAtProject>,
    }

    /// How one kind of GPU fares at one project.
    pub struct GpuAtProject {
        /// As in `host.gpus`, or `null` where no GPU is known.
        pub group: Option<Group>,
        /// Its model.
        pub name: Option<String>,
        /// Whether tasks come for it, whatever becomes of them.
        pub outcome: GpuWork,
        /// How it fares, in a few words.
        #[serde(default)]
        pub brief: String,
        /// Current ones in the order in which to mend them, then past ones, the latest first.
        pub problems: Vec<Problem>,
    }

    /// Something that keeps a GPU from work, or did.
    pub struct Problem {
        /// What it is.
        pub cause: Cause,
        /// Whether it still holds.
        pub state: ProblemState,
        /// Who can mend it. `nobody` for a harmless state.
        pub actor: Actor,
        /// In the log's own time, such as `2026-11-08T07:42:18`.
        pub first_seen: Option<String>,
        /// The same for the last time.
        pub last_seen: Option<String>,
        /// How many lines of a log tell of it, or 1 for what another document shows.
        pub count: u64,
        /// The cause in a few words.
        pub brief: String,
    }

    /// Outcome, cause, and who must act.
    pub struct Verdict {
        /// Whether the GPU gets work.
        pub outcome: Outcome,
        /// The same for people.
        pub sentence: String,
        /// Who must act.
        pub actor: Actor,
        /// The class that it rests on.
        pub class: Option<String>,
        /// Why the GPU gets no work.
        #[serde(default)]
        pub cause: Option<Cause>,
        /// The project that it is about, if the input names it.
        #[serde(default)]
        pub project: Option<String>,
        /// The input shows the outcome. Otherwise it is predicted for a stock server.
        #[serde(default)]
        pub seen: bool,
        /// The project's own classes or app versions are given, and the prediction is by those.
        #[serde(default)]
        pub checked: bool,
        /// The outcome is unknown only because the limits of the project's app for the GPU are not public.
        #[serde(default)]
        pub has_app: bool,
    }

    /// How a GPU fares at one stage.
    pub struct Step {
        /// The stage.
        pub stage: Stage,
        /// Whether it gets through.
        pub status: StepStatus,
        /// A few words on it.
        pub note: String,
    }

    /// A mismatch.
    pub struct Finding {
        /// A stable name, which [`crate::explain`] takes.
        pub code: String,
        /// How much it matters.
        pub severity: Severity,
        /// The consequence and its cause.
        pub message: String,
        /// What to do.
        pub advice: String,
        /// Who can do it.
        pub actor: Actor,
        /// Where the input shows it.
        pub evidence: Vec<Evidence>,
        /// The file in the project's folder that it is about, if that is not the spec.
        #[serde(default)]
        pub file: Option<FolderFile>,
        /// An edit to the spec that was applied, analysed again, and found to help.
        pub fix: Option<Fix>,
        /// The verdict already gives its message and advice.
        #[serde(default)]
        pub in_verdict: bool,
        /// A note that does not bear on the verdict.
        #[serde(default)]
        pub aside: bool,
        /// It was allowed, and does not count for the exit status.
        #[serde(default)]
        pub accepted: bool,
    }

    /// A file or folder of the project.
    pub struct FolderFile {
        /// From the project's folder, with `/` between its parts.
        pub path: String,
        /// Counted from 1.
        pub line: Option<u32>,
    }

    /// Something that the input shows.
    pub struct Evidence {
        /// A host's facts in words, or a quotation from the project's files.
        pub text: String,
        /// Where it stands.
        pub at: Option<Place>,
    }

    /// A range of bytes in an input, as it was given.
    pub struct Place {
        /// `spec`, `app versions`, `preferences`, or a document's name. The command and the page name a
        /// file by its kind, unless BOINC gives it the same name on every computer.
        pub source: String,
        /// Counted from 1.
        pub line: u32,
        /// The first byte.
        pub start: u32,
        /// The byte behind the last.
        pub end: u32,
    }

    /// A checked edit to the spec.
    pub struct Fix {
        /// What it does.
        pub title: String,
        /// It only restores the file's plain meaning; other fixes need review.
        pub automatic: bool,
        /// The lines that change.
        pub diff: String,
        /// The replacements, in bytes of the spec.
        pub edits: Vec<Replacement>,
        /// Which hosts, pasted or simulated, gain or lose a class.
        pub effects: Vec<Effect>,
        /// The host's verdict once the fix is made.
        pub verdict_after: Option<String>,
        /// The class whose app versions must then be published under its new name.
        #[serde(default)]
        pub renames: Option<Renaming>,
    }

    /// A class's name before and after a fix.
    pub struct Renaming {
        /// Before.
        pub from: String,
        /// After.
        pub to: String,
    }

    /// Text to put in place of a range of bytes.
    pub struct Replacement {
        /// The first byte.
        pub start: u32,
        /// The byte behind the last.
        pub end: u32,
        /// The new text.
        pub text: String,
    }

    /// A class's answer that a fix changes.
    pub struct Effect {
        /// `this host`, or a simulated host's name.
        pub host: String,
        /// The class.
        pub class: String,
        /// `rejected`, `unknown`, or the resource that is reserved.
        pub before: String,
        /// The same, after the fix.
        pub after: String,
    }

    /// Changes that together would get the GPU a job.
    pub struct Remedy {
        /// Every one is needed.
        pub changes: Vec<Change>,
        /// False if the input cannot tell the outcome once they are made.
        pub certain: bool,
    }

    /// One change and who can make it.
    pub struct Change {
        /// Who.
        pub actor: Actor,
        /// What.
        pub text: String,
    }

    /// Sending the GPU program as a CPU job.
    pub struct LastResort {
        /// Why nothing better works, and what this costs.
        pub text: String,
        /// The class to add, if there is a general one.
        pub class: Option<String>,
    }

    /// The host as its client describes it.
    pub struct Host {
        /// As read or set, never guessed.
        pub client_version: Option<String>,
        /// Name and version.
        pub os: Option<String>,
        /// The primary platform.
        pub platform: Option<String>,
        /// The CPU model.
        pub cpu: Option<String>,
        /// The coprocessors are worked out for a client, not reported by one.
        pub predicted: bool,
        /// Physical devices, in order of first appearance.
        pub gpus: Vec<Gpu>,
        /// What the client reports, or would, in request order.
        pub coprocs: Vec<Coproc>,
        /// How each kind of client and server treats the host's Apple GPU, if it has one.
        pub apple_grouping: Vec<Grouping>,
    }

    /// A physical device.
    pub struct Gpu {
        /// Its name.
        pub model: String,
        /// As this client groups it.
        pub group: Group,
        /// Whether the client counts it.
        pub used: bool,
        /// Whether the client finds it through OpenCL.
        #[serde(default)]
        pub has_opencl: Option<bool>,
        /// 102 is OpenCL 1.2.
        pub opencl_version: Option<i64>,
        /// Its memory.
        pub ram_bytes: Option<u64>,
        /// Whether OpenCL gives it double precision.
        pub double_precision: Option<bool>,
        /// The client's estimate of its speed.
        pub peak_flops: Option<f64>,
    }

    /// An entry of the request's list of coprocessors.
    pub struct Coproc {
        /// `NVIDIA`, `ATI`, `intel_gpu`, `apple_gpu` or a model name.
        pub r#type: String,
        /// How many devices count.
        pub count: Option<i64>,
        /// For one device.
        pub peak_flops: Option<f64>,
    }

    /// An Apple GPU under one kind of client and one server.
    pub struct Grouping {
        /// The client's versions and system.
        pub client: String,
        /// The type that this client reports.
        pub reported_as: String,
        /// The server version.
        pub server: String,
        /// The type that the server sees; `None` if it drops the GPU.
        pub seen_as: Option<String>,
        /// Whether any class can reserve it.
        pub bookable: bool,
        /// Whether this is the host's own client on the chosen server.
        pub current: bool,
    }

    /// One class's answer.
    pub struct PlanClass {
        /// Its name.
        pub name: String,
        /// Whether it accepts the host.
        pub verdict: ClassAnswer,
        /// The id of the first check that certainly fails.
        pub stopped_at: Option<String>,
        /// A few words for the deciding check.
        pub reason: Option<String>,
        /// Whether it looks for a GPU that this host does not have.
        pub for_other_hosts: bool,
        /// Whether it finds a GPU and then reserves none.
        pub books_gpu_as_cpu: bool,
        /// In the scheduler's order, also those behind the one at which it stops.
        pub checks: Vec<Check>,
        /// What a task reserves, if the class accepts the host.
        pub usage: Option<Usage>,
        /// It does not bear on the verdict.
        #[serde(default)]
        pub aside: bool,
    }

    /// One check of a class.
    pub struct Check {
        /// The tag, or an id for a check that has none.
        pub id: String,
        /// What the class asks for.
        pub required: String,
        /// What the host has.
        pub actual: String,
        /// Whether the host meets it.
        pub result: CheckResult,
        /// For an unknown: what would settle it.
        pub settled_by: Option<String>,
        /// For an unknown: the setting that supplies the fact.
        pub setting: Option<String>,
        /// The tag in the spec.
        pub spec_at: Option<Place>,
        /// The value in the host's text.
        pub host_at: Option<Place>,
    }

    /// What a task reserves.
    pub struct Usage {
        /// `cpu`, `nvidia`, `amd`, `intel_gpu` or `apple_gpu`.
        pub resource: String,
        /// GPUs for a job.
        pub gpu_usage: Option<f64>,
        /// CPUs for a job.
        pub avg_ncpus: Option<f64>,
        /// Bytes of GPU memory.
        pub gpu_ram: Option<f64>,
        /// Bytes of main memory; 0 if the class sets none.
        pub mem_usage: Option<f64>,
        /// The speed by which versions are ranked.
        pub projected_flops: Option<f64>,
        /// The speed on which credit is based.
        pub peak_flops: Option<f64>,
        /// Added to the app's command line.
        pub cmdline: Option<String>,
    }

    /// What the scheduler sends, as far as inputs can decide.
    pub struct Dispatch {
        /// `eligible`, `refused` or `unknown`.
        pub verdict: Outcome,
        /// The front-runner of each app and resource.
        pub versions: Vec<AppVersion>,
        /// Every version, with what became of it.
        pub rows: Vec<AppVersion>,
        /// The outcome for each GPU and for the CPU.
        pub resources: Vec<Served>,
        /// The types for which the reply tells the client to stop asking.
        pub no_rsc_apps: Vec<String>,
        /// What no paste can show.
        pub unseen: Vec<String>,
    }

    /// An app version and what became of it.
    pub struct AppVersion {
        /// The app's name.
        pub app: String,
        /// The platform.
        pub platform: String,
        /// 100 is version 1.00.
        pub version_num: i64,
        /// Empty for a version without a class.
        pub plan_class: String,
        /// The folder of a BUDA app's variant. The app and number are then the wrapper's.
        #[serde(default)]
        pub variant: Option<String>,
        /// What its tasks reserve.
        pub resource: String,
        /// Whether it is sent.
        pub status: VersionStatus,
        /// The id of the first gate that stops it, or that cannot be decided.
        pub gate: Option<String>,
        /// The same in words.
        pub reason: Option<String>,
        /// Another version is so close, or its speed so uncertain, that either may be chosen.
        pub chance: bool,
        /// It does not bear on the verdict, as a version for the CPU or another platform does not.
        #[serde(default)]
        pub aside: bool,
    }

    /// What one GPU, or the CPU, gets.
    pub struct Served {
        /// The coprocessor's type, or `CPU`.
        pub resource: String,
        /// What it is sent.
        pub outcome: Service,
        /// The version that is sent, or the first gate that stops it.
        pub reason: String,
    }

    /// The outcome on one server version.
    pub struct OnServer {
        /// The server version.
        pub server: String,
        /// For each GPU, and with app versions for the CPU.
        pub resources: Vec<Served>,
    }

    /// One recognised document.
    pub struct Reading {
        /// What it is.
        pub kind: String,
        /// Where it stands.
        pub at: Place,
        /// The damage that was undone.
        pub repaired: Vec<String>,
        /// What was skipped or completed.
        pub remarks: Vec<String>,
    }

    /// One of several requests in the input.
    pub struct Request {
        /// What the `request` setting takes.
        pub number: u32,
        /// The client's version.
        pub client_version: Option<String>,
        /// The line on which it starts.
        pub line: u32,
        /// Whether this one was analysed.
        pub chosen: bool,
    }
}
