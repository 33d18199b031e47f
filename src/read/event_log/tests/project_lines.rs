use super::layouts::{self, Line, of_project};
use crate::host::{
    Answer, Attachment, Detail, Exclusion, Failure, Group, HoldReason, Processor, ProjectEvent,
    ServerMessage,
};

const NVIDIA: Processor = Processor::Gpu(Group::Nvidia);
const SENDING: &str = "Sending scheduler request: To fetch work.";
const REQUESTING: &str = "Requesting new tasks for CPU and NVIDIA GPU";
const GOT_NONE: &str = "Scheduler request completed: got 0 new tasks";
const DELAY: &str = "Project requested delay of 7 seconds";

fn project(messages: &[&str]) -> Attachment {
    let (_, mut attachments) = layouts::read(&of_project("Alpha@Home", messages));
    assert_eq!(attachments.len(), 1, "{messages:?}");
    assert_eq!(attachments[0].name.as_deref(), Some("Alpha@Home"), "{messages:?}");
    attachments.remove(0)
}

fn holds(attachment: &Attachment) -> Vec<(Option<Processor>, HoldReason)> {
    attachment.holds.iter().map(|hold| (hold.what.processor, hold.what.reason)).collect()
}

fn said(attachment: &Attachment) -> Vec<ServerMessage> {
    attachment.exchanges.last().unwrap().messages().map(|(message, _)| message.clone()).collect()
}

#[rustfmt::skip]
fn server_messages() -> Vec<(&'static str, ServerMessage)> {
    use ServerMessage::*;
    vec![
        ("Your BOINC client software is too old.  Please install the current version.", ClientTooOld),
        ("In 3 days and 2 hours, this project will require a minimum BOINC version of 8.0.0.  You are currently using version 7.20.5; please upgrade before this time.", Harmless),
        ("This project doesn't support operating system Linux Debian 12 (bookworm) [6.1.0|libc 2.36]", OsBanned),
        ("This project doesn't support CPU type GenuineIntel Example CPU [Family 6]", CpuBanned),
        ("This project doesn't support computers of type arm64-apple-darwin", PlatformUnsupported { platform: Some("arm64-apple-darwin".to_owned()) }),
        ("This project doesn't support computers of type anonymous", PlatformUnsupported { platform: Some("anonymous".to_owned()) }),
        ("Invalid or missing account key.  To fix, remove and add this project .", BadAccountKey),
        ("Can't find host record", ServerError),
        ("Couldn't create host record in database", ServerError),
        ("Not accepting requests from this host", HostBlocked),
        ("Another scheduler instance is running for this host", TooRecent { seconds: None }),
        ("Not sending work. Last request too recent. Please wait 31 seconds.", TooRecent { seconds: Some(31) }),
        ("No work available", NoJobs),
        ("Project has no tasks available", NoJobs),
        ("The project has changed its security key.  Please remove and add this project.", SecurityKeyChanged),
        ("Error in request message: no end tag", BadRequest),
        ("Missing CPU type in request", Harmless),
        ("Missing OS name in request", Harmless),
        ("Unable to send work to Vista with BOINC installed in protected mode.", OsBanned),
        ("Project is temporarily shut down for maintenance", Maintenance),
        ("Server error: feeder not running", ServerError),
        ("Server error: recompile needed", ServerError),
        ("Server error: can't attach shared memory", ServerError),
        ("Server can't open database", ServerError),
        ("Server can't parse configuration file", ServerError),
        ("Server can't find key file", ServerError),
        ("Server can't open log file (../log/scheduler.log)", ServerError),
        ("Syntax error in app_info.xml", AppInfoMalformed),
        ("A minimum of 4000 MB (preferably 6000 MB) of video RAM is needed to process tasks using your computer's NVIDIA GPU", GpuMemory { processor: NVIDIA, needed_mb: 4000.0 }),
        ("NVIDIA GPU: Upgrade to the latest driver to process tasks using your computer's GPU", DriverTooOld { processor: NVIDIA }),
        ("Message from server: NVIDIA GPU: Upgrade to the latest driver to process tasks using your computer's GPU", DriverTooOld { processor: NVIDIA }),
        ("AMD/ATI GPU: Upgrade to the latest driver to use all of this project's GPU applications", Harmless),
        ("An NVIDIA GPU or AMD/ATI GPU GPU is required to run tasks for this project", GpuRequired { groups: vec![Group::Nvidia, Group::Amd] }),
        ("A newer version of BOINC is needed to use your NVIDIA GPU; please upgrade to the current version", ClassNeedsNewerClient),
        ("No tasks sent", Harmless),
        ("No tasks are available for Using limit drivers | No usable GPUs found", NoJobsForSelectedApps),
        ("No tasks are available for the applications you have selected.", NoJobsForSelectedApps),
        ("Gene driver (beta) needs 11444.09 MB RAM but only 8192.00 MB is available for use.", Memory { needed_mb: 11444.09, available_mb: 8192.0 }),
        ("Sieve needs 950.25MB more disk space.  You currently have 49.75 MB available and it needs 1000.00 MB.", Disk { missing_mb: 950.25 }),
        ("Sieve requires 976.56 KB/sec download bandwidth.  Your computer has been measured at 12.50 KB/sec.", Bandwidth { needed_kb: 976.56, measured_kb: 12.5 }),
        ("Daily job limit (4) has been reached", DailyQuota { tasks: 4 }),
        ("Your app_info.xml file doesn't have a usable version of Cancer driver search.", AppInfoLacksVersion),
        ("Unknown app name drivers_old in app_info.xml", AppInfoUnknownApp),
        ("A newer BOINC may be required for some tasks.", ClassNeedsNewerClient),
        ("VirtualBox is not installed", ClassNeedsContainer),
        ("VirtualBox is not usable", ClassNeedsContainer),
        ("VirtualBox version 3.2 or later is required", ClassNeedsContainer),
        ("VirtualBox jobs require hardware acceleration support. Your processor does not support it.", ClassNeedsContainer),
        ("BOINC client 7.0+ required for Virtualbox jobs", ClassNeedsContainer),
        ("Your CPU lacks SSE3", Harmless),
        ("Docker not present", ClassNeedsContainer),
        ("Docker jobs need 8.2.6+ client", ClassNeedsContainer),
        ("Client config does not allow using Docker", ClassNeedsContainer),
        ("Client config does not allow using WSL", ClassNeedsContainer),
        ("No WSL distros found", ClassNeedsContainer),
        ("No usable WSL distros found", ClassNeedsContainer),
        ("Current BOINC WSL distro needed", ClassNeedsContainer),
        ("Some jobs are ruled out by your science/location preferences", RuledOutByKeywords),
        ("Tasks won't finish in time: BOINC runs 12.5% of the time; computation is enabled 99.0% of that", Deadline { on_percent: 12.5, active_percent: 99.0 }),
        ("Tasks are committed to other platforms", CommittedElsewhere),
        ("Your computer type is not supported by this project", NoRedundancyClass),
        ("Newer BOINC version required; please install current version", ClientTooOld),
        ("Tasks for CPU are available, but your preferences are set to not accept them", SwitchedOff { processor: Processor::Cpu }),
        ("Nachricht vom Server: Tasks for NVIDIA GPU are available, but your preferences are set to not accept them", SwitchedOff { processor: NVIDIA }),
        ("This computer has finished a daily quota of 1 tasks", DailyQuota { tasks: 1 }),
        ("Nachricht vom Server: This computer has reached a limit on tasks in progress", InProgressLimit),
        ("Your preferences allow tasks from applications other than those selected", Harmless),
        ("Sending tasks from other applications", Harmless),
        ("No disk space (YOU must free 120.5 MB before BOINC gets space).  Review preferences for minimum disk free space allowed.", Disk { missing_mb: 120.5 }),
        ("Result sieve_x86_64-pc-linux-gnu_1 is no longer usable", Harmless),
        ("BOINC will delete file data_7 when no longer needed", Harmless),
        ("Resent lost task sieve_7_0", Harmless),
        ("NVIDIA GPU: Aktualisieren Sie den Treiber", DriverTooOld { processor: NVIDIA }),
        ("We are moving house this week", Unrecognised),
    ]
}

#[test]
fn every_message_of_a_server_is_read_with_its_numbers() {
    for (words, meaning) in server_messages() {
        let attachment = project(&[SENDING, REQUESTING, GOT_NONE, words, DELAY]);
        assert_eq!(said(&attachment), [meaning], "{words}");
        assert_eq!(attachment.exchanges.len(), 1, "{words}");
    }
}

#[test]
fn a_servers_message_alone_shows_a_reply() {
    let is_english =
        |(words, _): &(&str, _)| !words.contains("Treiber") && !words.starts_with("We ");
    for (words, meaning) in server_messages().into_iter().filter(is_english) {
        let attachment = project(&[words]);
        assert_eq!(said(&attachment), [meaning], "{words}");
        assert_eq!(attachment.exchanges[0].answer, Answer::Replied { tasks: None });
    }
}

#[test]
fn the_clients_lines_behind_a_reply_are_not_the_servers() {
    for line in [
        "Started upload of sieve_x86_64-pc-linux-gnu",
        "Computation for task driver_7_0 finished",
        "[sched_op] Server version 803",
        "[sched_op] Deferring communication for 1 days 00:00:07",
        "[cpu_sched] Resuming sieve_7_0",
        "File sieve.dat exists already, skipping download",
        "Task sieve_7_0 exited with zero status but no 'finished' file",
        "Aborting task sieve_7_0: exceeded disk limit",
        "General prefs: from Alpha@Home (last modified 01-Jan-2025)",
        "Host location: none",
    ] {
        assert_eq!(said(&project(&[SENDING, REQUESTING, GOT_NONE, line])), [], "{line}");
    }
}

#[test]
fn a_name_may_hold_any_mark_or_keyword() {
    for name in [
        "driver genes",
        "TideNet (beta)",
        "Limit Cycles@home",
        "A|B",
        "Odd | Even",
        "[AF] Sieve",
        "Sieve [test]",
        "Sieve :]",
        "Sieve: next",
        "Using Memory",
        "No tasks sent",
        "R&D 2025",
        "NVIDIA GPU Grid",
        "Étoiles à domicile",
    ] {
        let mut lines = of_project("", &["Starting BOINC client version 8.0.2 for windows_x86_64"]);
        let memory = "Sieve needs 2.00 MB RAM but only 1.00 MB is available for use.";
        lines.extend(of_project(
            name,
            &[SENDING, REQUESTING, GOT_NONE, "No tasks sent", memory, DELAY],
        ));
        lines.extend(of_project(
            "Other",
            &[SENDING, "Scheduler request completed: got 2 new tasks"],
        ));
        let (_, attachments) = layouts::read(&lines);
        let read: Vec<_> =
            attachments.iter().map(|one| (one.label().unwrap(), said(one).len())).collect();
        assert_eq!(read, [(name, 2), ("Other", 0)]);
    }
}

#[test]
fn a_project_logged_under_its_url_first_is_one_project() {
    const URL: &str = "https://alpha.example/boinc/";
    let start = ["Master file download succeeded", SENDING, REQUESTING];
    let listed = "URL http://Alpha.example/boinc; Computer ID 7; resource share 100";
    let reply = [GOT_NONE, "Project has no tasks available", DELAY];
    for renamed_at in 0..reply.len() {
        let mut lines = of_project(URL, &start);
        lines.extend(of_project(URL, &reply[..renamed_at]));
        lines.extend(of_project("Alpha", &reply[renamed_at..]));
        lines.push(Line { project: "Alpha", message: listed });
        let (_, attachments) = layouts::read(&lines);
        let [only] = &attachments[..] else { panic!("{attachments:?}") };
        assert_eq!(
            (only.name.as_deref(), only.url.as_deref()),
            (Some("Alpha"), Some("alpha.example/boinc"))
        );
        assert_eq!((only.exchanges.len(), said(only)), (1, vec![ServerMessage::NoJobs]));
    }
}

#[test]
fn a_url_that_never_answers_takes_no_other_projects_name() {
    let mut lines = of_project(
        "http://down.example/",
        &[SENDING, "Scheduler request failed: Timeout was reached"],
    );
    lines.extend(of_project("Alpha", &[GOT_NONE]));
    assert_eq!(layouts::read(&lines).1.len(), 2);
}

#[test]
fn a_failed_request_has_its_kind_and_not_its_address() {
    for (line, failure) in [
        ("Scheduler request failed: Couldn't resolve host name", Failure::NameNotFound),
        ("Scheduler request failed: HTTP internal server error", Failure::HttpError),
        (
            "Scheduler request to https://ssl.example/cgi failed: Timeout was reached",
            Failure::NoConnection,
        ),
        (
            "Scheduler request failed: Peer certificate cannot be authenticated",
            Failure::Certificate,
        ),
        ("Scheduler request initialization failed: fopen() failed", Failure::Other),
        (
            "Scheduler list fetch from http://a.example/ failed: transient HTTP error",
            Failure::HttpError,
        ),
        ("Master file fetch failed: Couldn't connect to server", Failure::NoConnection),
        ("No scheduler URLs found in master file", Failure::Garbled),
        ("[error] No start tag in scheduler reply", Failure::Garbled),
        ("[error] No close tag in scheduler reply", Failure::Garbled),
    ] {
        let answers: Vec<_> =
            project(&[SENDING, REQUESTING, line]).exchanges.iter().map(|one| one.answer).collect();
        assert_eq!(answers, [Answer::Failed(failure)], "{line}");
    }
}

#[test]
fn each_reason_for_not_asking_holds_the_project() {
    for (words, reason) in [
        ("suspended via Manager", HoldReason::ProjectSuspended),
        ("some task is suspended via Manager", HoldReason::TaskSuspended),
        ("\"no new tasks\" requested via Manager", HoldReason::NoNewTasks),
        ("too many uploads in progress", HoldReason::UploadsStuck),
        ("some download is stalled", HoldReason::DownloadStalled),
        ("too many runnable tasks", HoldReason::TooManyTasks),
        ("at max_concurrent limit", HoldReason::MaxConcurrent),
        ("non CPU intensive", HoldReason::NonCpuIntensive),
        ("master URL fetch pending", HoldReason::Waiting),
        ("scheduler RPC backoff", HoldReason::Waiting),
        ("project is not highest priority", HoldReason::OtherProjectFirst),
    ] {
        for line in [
            format!("Not requesting tasks: {words}"),
            format!("[work_fetch] REC 1.000 prio -0.500 can't request work: {words} (5.00 sec)"),
        ] {
            assert_eq!(holds(&project(&[&line])), [(None, reason)], "{line}");
        }
    }
}

#[test]
fn each_reason_for_not_needing_work_holds_its_processor() {
    for (words, reason) in [
        ("job cache full", HoldReason::CacheFull),
        ("not highest priority project", HoldReason::OtherProjectFirst),
        ("zero resource share", HoldReason::ZeroShare),
        ("project is backed off", HoldReason::BackedOff { seconds: None }),
        ("a job is deferred", HoldReason::TaskDeferred),
        ("blocked by project preferences", HoldReason::Preferences),
        ("account manager prefs", HoldReason::AccountManager),
        ("client configuration", HoldReason::Excluded),
        ("no applications", HoldReason::NoApps),
        ("max concurrent job limit", HoldReason::MaxConcurrent),
        ("GPUs not usable", HoldReason::GpusNotUsable),
    ] {
        let held = (Some(NVIDIA), reason);
        let line = format!("Not requesting tasks: don't need (CPU: ; NVIDIA GPU: {words})");
        assert_eq!(holds(&project(&[&line])), [(Some(Processor::Cpu), HoldReason::Unstated), held]);
        for opening in [
            "can't fetch NVIDIA GPU",
            "NVIDIA GPU can't fetch",
            "piggyback: can't fetch NVIDIA GPU",
        ] {
            assert_eq!(holds(&project(&[&format!("{opening}: {words}")])), [held]);
        }
        let mut lines = of_project("", &["[work_fetch] --- state for NVIDIA GPU ---"]);
        let share = format!("[work_fetch] share 0.000 {words} ");
        lines.push(Line { project: "Alpha", message: &share });
        assert_eq!(holds(&layouts::read(&lines).1[0]), [held]);
    }
}

#[test]
fn a_gpu_that_is_not_used_is_held() {
    for (line, reason) in [
        ("Not using NVIDIA GPU: project preferences", HoldReason::Preferences),
        ("Not using NVIDIA GPU: GPU exclusions in cc_config.xml", HoldReason::Excluded),
        ("Not using NVIDIA GPU: account manager settings", HoldReason::AccountManager),
        ("piggyback: don't need NVIDIA GPU", HoldReason::CacheFull),
    ] {
        assert_eq!(holds(&project(&[line])), [(Some(NVIDIA), reason)]);
    }
}

#[test]
fn the_last_of_each_pair_counts() {
    for (what, reason) in
        [("work fetch", HoldReason::NoNewTasks), ("project", HoldReason::ProjectSuspended)]
    {
        let (stop, go) = (format!("{what} suspended by user"), format!("{what} resumed by user"));
        assert_eq!(holds(&project(&[&go, &stop])), [(None, reason)]);
        assert_eq!(holds(&project(&[&stop, &go])), []);
    }
    let held = "Not using NVIDIA GPU: project preferences";
    assert_eq!(holds(&project(&[held, SENDING, REQUESTING])), []);
    assert_eq!(holds(&project(&[held, "can fetch NVIDIA GPU"])), []);
}

#[test]
fn debug_lines_give_the_exact_request_and_what_came() {
    let attachment = project(&[
        "[work_fetch] request: CPU (0.00 sec, 0.00 inst) NVIDIA GPU (8640.00 sec, 1.00 inst)",
        SENDING,
        "[sched_op] CPU work request: 0.00 seconds; 0.00 devices",
        "[sched_op] NVIDIA GPU work request: 8640.00 seconds; 1.00 devices",
        "Scheduler request completed: got 2 new tasks",
        "[sched_op] estimated total CPU task duration: 0 seconds",
        "[sched_op] estimated total NVIDIA GPU task duration: 90 seconds",
    ]);
    let [exchange] = &attachment.exchanges[..] else { panic!("{attachment:?}") };
    assert_eq!((exchange.asked.clone(), exchange.tasks()), (Some(vec![NVIDIA]), Some(2)));
    let details: Vec<_> = exchange.details.iter().map(|detail| detail.what.clone()).collect();
    assert_eq!(details, [Detail::NothingFor(Processor::Cpu), Detail::TasksFor(NVIDIA)]);
}

#[test]
fn work_fetch_debug_shows_a_full_buffer_and_a_back_off() {
    let read = |shortfall, share| {
        let mut lines = of_project("", &["[work_fetch] --- state for NVIDIA GPU ---", shortfall]);
        lines.push(Line { project: "Alpha", message: share });
        holds(&layouts::read(&lines).1[0])
    };
    let full = "[work_fetch] shortfall 0.00 nidle 0.00 saturated 9000.00 busy 0.00";
    let idle = "[work_fetch] shortfall 8640.00 nidle 1.00 saturated 0.00 busy 0.00";
    assert_eq!(read(full, "[work_fetch] share 1.000"), [(Some(NVIDIA), HoldReason::BufferFull)]);
    assert_eq!(read(idle, "[work_fetch] share 1.000"), []);
    for share in [
        "[work_fetch] share 0.000 project is backed off  (resource backoff: 91.20, inc 600.00)",
        "[work_fetch] share 0.000   (resource backoff: 91.20, inc 600.00)",
    ] {
        assert_eq!(
            read(idle, share),
            [(Some(NVIDIA), HoldReason::BackedOff { seconds: Some(600) })]
        );
    }
}

#[test]
fn tasks_that_cannot_run_are_events_of_their_project() {
    for (line, event) in [
        ("Missing coprocessor for task sieve_7_0; aborting", ProjectEvent::TasksLackGpu),
        ("WU refers to missing GPU type NVIDIA", ProjectEvent::TasksLackGpu),
        (
            "[error] App version has unsupported platform x86_64-apple-darwin",
            ProjectEvent::TasksLackVersion,
        ),
        (
            "[error] No app version found for app a platform p ver 100 class c; discarding a_7",
            ProjectEvent::TasksLackVersion,
        ),
        ("Max 2 concurrent jobs", ProjectEvent::ConcurrencyLimit(2)),
        ("sieve: Max 2 concurrent jobs", ProjectEvent::ConcurrencyLimit(2)),
    ] {
        assert!(project(&[line]).event(&event).is_some(), "{line}");
    }
}

#[test]
fn a_projects_own_configuration_is_read() {
    let attachment = project(&[
        "Found app_info.xml; using anonymous platform",
        "Config: excluded GPU.  Type: ATI.  App: all.  Device: 0",
    ]);
    let exclusion = Exclusion {
        gpu_type: Some("ATI".to_owned()),
        device: Some(0),
        is_for_all_apps: true,
        app: None,
    };
    assert_eq!((attachment.is_anonymous, &attachment.exclusions[0].what), (true, &exclusion));
}

#[test]
fn a_project_with_no_apps_for_anything_says_so() {
    let warning = "Warning: no_rsc_apps flag set for all resources.  Clearing flags.";
    let attachment = project(&[SENDING, REQUESTING, GOT_NONE, warning]);
    assert_eq!(said(&attachment), [ServerMessage::GpuRequired { groups: Vec::new() }]);
}

#[test]
fn a_line_may_be_wrapped_anywhere_even_before_its_message() {
    let text = "12-Jun-2025 21:15:00 [A project with a very long name]\n\
        Requesting new tasks for NVIDIA GPU\n\
        12-Jun-2025 21:15:01 [A project with a very long name]\n\
        Scheduler request completed: got 0 new tasks\n\
        12-Jun-2025 21:15:01 [A project with a very long name] Tasks\n\
        for NVIDIA GPU are available, but your preferences are set to\n\
        not accept them";
    let attachments = crate::read::testing::document(text).attachments;
    let [project] = &attachments[..] else { panic!("{attachments:?}") };
    assert!(project.exchanges[0].answers_for(NVIDIA));
    assert_eq!(said(project), [ServerMessage::SwitchedOff { processor: NVIDIA }]);
}
