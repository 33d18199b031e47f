//! What a stock scheduler can tell a volunteer: `handle_request.cpp`, `sched_main.cpp`, and
//! `send_gpu_messages` and `send_user_messages` in `sched_send.cpp`.

use super::template::{Forms, Values};
use crate::host::ServerMessage::{self, *};
use crate::host::{Group, Processor};
use crate::source::prefix;

#[rustfmt::skip]
pub static FORMS: Forms<ServerMessage> = Forms::new(&[
    // The request is turned away.
    ("Your BOINC client software is too old", |_| Some(ClientTooOld)),
    ("Newer BOINC version required; please install current version", |_| Some(ClientTooOld)),
    ("This project doesn't support operating system", |_| Some(OsBanned)),
    ("Unable to send work to Vista with BOINC installed in protected mode", |_| Some(OsBanned)),
    ("This project doesn't support CPU type", |_| Some(CpuBanned)),
    ("This project doesn't support computers of type{}", |values| Some(platform(values.text(0)))),
    ("Invalid or missing account key", |_| Some(BadAccountKey)),
    ("The project has changed its security key", |_| Some(SecurityKeyChanged)),
    ("Not accepting requests from this host", |_| Some(HostBlocked)),
    ("Another scheduler instance is running for this host", |_| Some(TooRecent { seconds: None })),
    ("Not sending work. Last request too recent. Please wait {} seconds", |values| Some(TooRecent { seconds: values.integer(0) })),
    ("Not sending work - last request too recent", |_| Some(TooRecent { seconds: None })),
    ("Error in request message", |_| Some(BadRequest)),
    ("Syntax error in app_info.xml", |_| Some(AppInfoMalformed)),
    ("Project is temporarily shut down for maintenance", |_| Some(Maintenance)),
    ("Server error: feeder not running", |_| Some(ServerError)),
    ("Server error: recompile needed", |_| Some(ServerError)),
    ("Server error: can't attach shared memory", |_| Some(ServerError)),
    ("Server can't open database", |_| Some(ServerError)),
    ("Server can't parse configuration file", |_| Some(ServerError)),
    ("Server can't find key file", |_| Some(ServerError)),
    ("Server can't open log file", |_| Some(ServerError)),
    ("Can't find host record", |_| Some(ServerError)),
    ("Couldn't create host record in database", |_| Some(ServerError)),
    ("Project has no tasks available", |_| Some(NoJobs)),
    ("No work available", |_| Some(NoJobs)),

    // Why nothing was sent. The forms that start with an app's name come last.
    ("No tasks are available for {}", |_| Some(NoJobsForSelectedApps)),
    ("No work is available for {}", |_| Some(NoJobsForSelectedApps)),
    ("Tasks for {} are available, but your preferences are set to not accept them", |values| Some(SwitchedOff { processor: Processor::logged_as(values.text(0)) })),
    ("Some jobs are ruled out by your science/location preferences", |_| Some(RuledOutByKeywords)),
    ("Daily job limit ({}) has been reached", quota),
    ("This computer has finished a daily quota of {} task", quota),
    ("(reached daily quota of {} ", quota),
    ("This computer has reached a limit on tasks in progress", |_| Some(InProgressLimit)),
    ("Tasks won't finish in time: BOINC runs {}% of the time; computation is enabled {}% of that", |values| Some(Deadline { on_percent: values.number(0)?, active_percent: values.number(1)? })),
    ("No disk space (YOU must free {} MB", |values| Some(Disk { missing_mb: values.number(0)? })),
    ("Tasks are committed to other platforms", |_| Some(CommittedElsewhere)),
    ("Your computer type is not supported by this project", |_| Some(NoRedundancyClass)),
    ("Your app_info.xml file doesn't have a usable version of", |_| Some(AppInfoLacksVersion)),
    ("Unknown app name {} in app_info.xml", |_| Some(AppInfoUnknownApp)),

    // A plan class failed.
    ("A minimum of {} MB (preferably {} MB) of video RAM is needed to process tasks using your computer's {}", |values| Some(GpuMemory { processor: Processor::logged_as(values.text(2)), needed_mb: values.number(0)? })),
    ("An {} GPU is required to run tasks for this project", |values| Some(gpu_required(values.text(0)))),
    ("A newer version of BOINC is needed to use your NVIDIA GPU", |_| Some(ClassNeedsNewerClient)),
    ("A newer BOINC may be required for some tasks", |_| Some(ClassNeedsNewerClient)),
    ("VirtualBox is not installed", |_| Some(ClassNeedsContainer)),
    ("VirtualBox is not usable", |_| Some(ClassNeedsContainer)),
    ("VirtualBox version 3.2 or later is required", |_| Some(ClassNeedsContainer)),
    ("VirtualBox jobs require hardware acceleration support", |_| Some(ClassNeedsContainer)),
    ("BOINC client 7.0+ required for Virtualbox jobs", |_| Some(ClassNeedsContainer)),
    ("Docker not present", |_| Some(ClassNeedsContainer)),
    ("Docker jobs need 8.2.6+ client", |_| Some(ClassNeedsContainer)),
    ("Client config does not allow using", |_| Some(ClassNeedsContainer)),
    ("No WSL distros found", |_| Some(ClassNeedsContainer)),
    ("No usable WSL distros found", |_| Some(ClassNeedsContainer)),
    ("Current BOINC WSL distro needed", |_| Some(ClassNeedsContainer)),

    // These keep no GPU from work.
    ("No tasks sent", |_| Some(Harmless)),
    ("No work sent", |_| Some(Harmless)),
    ("Your CPU lacks SSE3", |_| Some(Harmless)),
    ("In {} days and {} hours, this project will require a minimum BOINC version", |_| Some(Harmless)),
    ("Missing CPU type in request", |_| Some(Harmless)),
    ("Missing OS name in request", |_| Some(Harmless)),
    ("Your preferences allow tasks from applications other than those selected", |_| Some(Harmless)),
    ("Sending tasks from other applications", |_| Some(Harmless)),
    ("Review preferences for", |_| Some(Harmless)),
    ("Result {} is no longer usable", |_| Some(Harmless)),
    ("BOINC will delete file", |_| Some(Harmless)),
    ("Didn't resend lost task", |_| Some(Harmless)),
    ("Resent lost task", |_| Some(Harmless)),
    ("{}Upgrade to the latest driver to use all of this project's GPU applications", |_| Some(Harmless)),

    ("{}Upgrade to the latest driver to process tasks using your computer's GPU", |values| Some(DriverTooOld { processor: gpu_named_in(values.text(0)).unwrap_or(Processor::AnyGpu) })),
    ("{} needs {} MB RAM but only {} MB is available for use", |values| Some(Memory { needed_mb: last_number(values.text(1))?, available_mb: values.number(2)? })),
    ("{} needs {}MB more disk space", |values| Some(Disk { missing_mb: last_number(values.text(1))? })),
    ("{} requires {} KB/sec download bandwidth. Your computer has been measured at {} KB/sec", |values| Some(Bandwidth { needed_kb: last_number(values.text(1))?, measured_kb: values.number(2)? })),
]);

/// A stock server's message in English, as a reply or a log holds it.
pub fn recognise(message: &str) -> Option<ServerMessage> {
    let message = prefix(message, 600).trim();
    // These marks tell the Manager what to translate.
    let unmarked = message.contains("_(\"").then(|| message.replace("_(\"", "").replace("\")", ""));
    let message = unmarked.as_deref().unwrap_or(message);
    FORMS.recognise(message).or_else(|| {
        // The Manager puts "Message from server: " before a notice, in its own language.
        let mut colons = memchr::memchr_iter(b':', prefix(message, 59).as_bytes());
        FORMS.recognise(colons.find_map(|at| message[at..].strip_prefix(": "))?)
    })
}

/// The Manager translates a few messages. The names of GPUs and platforms in them stay as they are.
/// Only for a line that stands where the server's messages do.
pub fn translated(message: &str) -> ServerMessage {
    const DRIVER: [&str; 8] = [
        "treiber",
        "pilote",
        "controlador",
        "sterownik",
        "stuurprogramma",
        "driver",
        "райвер",
        "驱动",
    ];
    const PREFERENCES: [&str; 5] =
        ["einstellungen", "préférences", "preferen", "voorkeur", "настройк"];
    const REQUIRED: [&str; 4] = ["benötigt", "nécessaire", "requiere", "vereist"];
    let message = prefix(message, 600).trim();
    let lower = message.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let last_word = message.rsplit(' ').next().unwrap_or_default();
    match gpu_named_in(message) {
        Some(processor) if has(&DRIVER) && message.contains("GPU: ") => DriverTooOld { processor },
        Some(processor) if has(&PREFERENCES) => SwitchedOff { processor },
        Some(_) if has(&REQUIRED) => gpu_required(message),
        None if is_platform(last_word) => platform(last_word),
        _ if message.contains(char::REPLACEMENT_CHARACTER) => Illegible,
        _ => Unrecognised,
    }
}

fn quota(values: &Values) -> Option<ServerMessage> {
    Some(DailyQuota { tasks: values.integer(0)? })
}

/// An app's name may itself hold the word before the number.
fn last_number(text: &str) -> Option<f64> {
    text.rsplit(' ').next()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn gpu_named_in(text: &str) -> Option<Processor> {
    Group::NAMED.into_iter().find(|group| text.contains(group.log_name())).map(Processor::Gpu)
}

fn gpu_required(names: &str) -> ServerMessage {
    // Old servers leave the word GPU out of the names.
    let is_named = |group: &Group| {
        names.contains(group.vendor()) || *group == Group::Amd && names.contains("ATI")
    };
    GpuRequired { groups: Group::NAMED.into_iter().filter(is_named).collect() }
}

/// The whole word is a platform's name, and not a file's that holds one.
pub fn is_platform(word: &str) -> bool {
    let is_plain =
        |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-_".contains(&byte);
    let is_triple = ["-apple-darwin", "-linux-gnu", "-linux-gnueabihf", "-linux-musl", "-freebsd"]
        .iter()
        .any(|system| word.strip_suffix(system).is_some_and(|start| start.len() <= 20));
    let is_windows = ["windows_intelx86", "windows_x86_64", "windows_arm64"].contains(&word);
    word.bytes().all(is_plain) && (is_triple || is_windows)
}

pub fn platform(text: &str) -> ServerMessage {
    let word = text.split(' ').next().unwrap_or_default().trim_end_matches('.');
    PlatformUnsupported {
        platform: (is_platform(word) || word == "anonymous").then(|| word.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyword_in_an_apps_name_changes_nothing() {
        for app in ["Cancer driver search", "limit cycles", "sieve for x86_64-pc-linux-gnu"] {
            let message = format!("No tasks are available for {app}");
            assert_eq!(recognise(&message), Some(NoJobsForSelectedApps));
        }
        assert_eq!(
            recognise(
                "Who needs sleep needs 11444.09 MB RAM but only 8192.00 MB is available for use."
            ),
            Some(Memory { needed_mb: 11444.09, available_mb: 8192.0 })
        );
    }

    #[test]
    fn translation_marks_and_the_managers_prefix_are_dropped() {
        let platform = Some("arm64-apple-darwin".to_owned());
        assert_eq!(
            recognise("_(\"This project doesn't support computers of type\") arm64-apple-darwin"),
            Some(PlatformUnsupported { platform })
        );
        assert_eq!(
            recognise(
                "Message from server: An NVIDIA GPU or Apple GPU GPU is required to run tasks for this project"
            ),
            Some(GpuRequired { groups: vec![Group::Nvidia, Group::AppleGpu] })
        );
    }

    #[test]
    fn a_translation_counts_only_beside_the_name_that_it_keeps() {
        let processor = Processor::Gpu(Group::Nvidia);
        assert_eq!(translated("NVIDIA GPU: Neueste Treiber nötig"), DriverTooOld { processor });
        assert_eq!(translated("Unser Treiber-Projekt ruht"), Unrecognised);
        assert_eq!(translated("Deleted sieve_1.00_x86_64-pc-linux-gnu"), Unrecognised);
    }
}
