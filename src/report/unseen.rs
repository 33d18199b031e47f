//! The gates that the input does not decide.

use crate::case::Case;
use crate::dispatch::disk_room;

/// No input shows these.
const NEVER_SEEN: [&str; 6] = [
    "the job cache: whether it holds jobs of these apps",
    "the host's history: its quota, its last request, its reliability and its run times",
    "chance: the server picks at random among versions of similar speed",
    "the project's other hosts, whose speeds cap this one's",
    "a feeder that has not yet reread the app versions",
    "local changes to the scheduler",
];

pub fn gates(case: &Case) -> Vec<String> {
    let context = case.view.context;
    let job = context.job;
    let has_app_settings =
        case.project.live_versions().any(|version| version.settings.id.is_some());
    let gates = [
        (
            context.config.has_main_file,
            "config.xml: bans, the oldest client, redundancy and limits on tasks",
        ),
        (has_app_settings, "each app's settings: beta, min_version and redundancy"),
        (case.project.preferences.is_some(), "the project preferences: GPUs, apps and beta tests"),
        (disk_room(case.view).is_some(), "the host's disk space"),
        (job.memory.is_some(), "a job's memory"),
        (job.disk.is_some(), "a job's disk space"),
        (job.operations.is_some() && job.seconds.is_some(), "a job's deadline"),
        (job.bandwidth.is_some(), "a job's bandwidth"),
    ];
    let not_given = gates.into_iter().filter(|(is_seen, _)| !is_seen).map(|(_, words)| words);
    not_given.chain(NEVER_SEEN).map(str::to_owned).collect()
}
