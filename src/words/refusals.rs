//! Why a request brought no GPU tasks.

use super::{Audience, Terms, Why, count, duration, figure, holds};
use crate::diagnosis::{LOW_QUOTA, Silence};
use crate::host::{Coproc, Failure, Group, Host, HostEvent, ServerMessage};

const ANOTHER_PROJECT: &str =
    "No setting of yours changes that. Another project may have work for this GPU.";
const TRIES_AGAIN: &str = "BOINC will try again by itself.";
const ADD_AGAIN: &str = "Remove the project in BOINC Manager and add it again.";

pub fn failure(failure: Failure, terms: &Terms) -> Why {
    let open_site = &*format!(
        "Open the project's web site on {}. If it does not load, check the network. If it does, tell {}.",
        terms.computer,
        terms.admins()
    );
    let check_network = "Check the network connection, and any proxy or firewall.";
    let on_server = "Check the web server, and that the scheduler runs without crashing.";
    let waiting = format!("The fault is most likely on the server. {TRIES_AGAIN}");
    let (cause, step, for_volunteer) = match failure {
        Failure::NameNotFound => {
            ("The server's name could not be looked up.", open_site, open_site)
        }
        Failure::NoConnection => ("It could not connect to the server.", open_site, open_site),
        Failure::Certificate => (
            "The secure connection failed.",
            "Check the server's certificate. An old BOINC, or a wrong date on the computer, has the same effect.",
            "Check the computer's date, and update BOINC. If that does not help, the project's certificate is at fault.",
        ),
        Failure::HttpError => {
            ("The web server returned an HTTP error.", on_server, waiting.as_str())
        }
        Failure::Garbled => ("What came back was not a scheduler's reply.", on_server, open_site),
        Failure::HostOffline => {
            ("It cannot reach other sites either.", check_network, check_network)
        }
        Failure::ServerAway => {
            ("It reaches other sites, so the server may be down.", on_server, TRIES_AGAIN)
        }
        Failure::Other => ("The request failed.", open_site, open_site),
    };
    Why::new("no answer", cause, step).for_volunteer(for_volunteer)
}

pub fn server_message(
    message: &ServerMessage,
    host: &Host,
    card: Option<&Coproc>,
    terms: &Terms,
) -> Why {
    use ServerMessage::*;
    let Terms { computer, gpu, .. } = terms;
    let whole = |amount: &f64| figure(*amount, 0);
    let client = host
        .machine
        .client
        .value()
        .map_or("This BOINC".to_owned(), |client| format!("BOINC {client}"));
    let upgrade = "Install the current BOINC from boinc.berkeley.edu.";
    match message {
        Maintenance => Why::new("down for maintenance", "It is shut down for maintenance.", TRIES_AGAIN),
        ServerError => Why::new("server error", "Its server reported an error of its own.", "Check that the feeder and the database are running, and that config.xml and config_aux.xml can be parsed. Then read scheduler.log.").for_volunteer(format!("The fault is on the server. {TRIES_AGAIN}")),
        BadAccountKey => Why::new("account key refused", "It does not accept the account key.", ADD_AGAIN),
        SecurityKeyChanged => Why::new("security key changed", "It has changed its security key.", ADD_AGAIN),
        BadRequest => Why::new("request unreadable", "Its server could not read the request.", "Update the project again. If the error stays, look for a proxy or virus scanner that alters requests."),
        HostBlocked => Why::new("computer blocked", format!("It has blocked {computer}."), "To unblock it, change the host's max_results_day from -1.").for_volunteer(format!("That usually follows many failed tasks. Ask {} to unblock it.", terms.admins())),
        OsBanned => Why::new("OS refused", "It does not accept this operating system.", "If that is not intended, check ban_os in config.xml.").for_volunteer(ANOTHER_PROJECT),
        CpuBanned => Why::new("CPU refused", "It does not accept this type of CPU.", "If that is not intended, check ban_cpu in config.xml.").for_volunteer(ANOTHER_PROJECT),
        ClientTooOld => Why::new("BOINC too old", format!("{client} is too old for it."), upgrade),
        PlatformUnsupported { platform } => platform_unsupported(platform.as_deref(), host),
        AppInfoMalformed => Why::new("error in app_info.xml", "Its server found a syntax error in app_info.xml.", "Correct or delete that file, then restart BOINC."),
        AppInfoUnknownApp => Why::new("unknown app in app_info.xml", "The app_info.xml file names an app that the project does not have.", "Correct the app's name, or delete the file to use the project's own apps. Then restart BOINC."),
        AppInfoLacksVersion => Why::new("not in app_info.xml", "The app_info.xml file has no usable version of the app that has tasks.", "Add a current version, or delete the file to use the project's own apps. Then restart BOINC."),
        TooRecent { seconds } => Why::new("asked too soon", "The last request was too recent.", seconds.map_or(TRIES_AGAIN.to_owned(), |seconds| format!("Wait {} before the next update.", duration(seconds)))),
        GpuRequired { groups } if card.is_none() => Why::new("no suitable GPU reported", format!("{} BOINC reported none of those.", gpu_required(groups, terms)), "If the computer has one, restart BOINC and see whether the first lines of the event log list it."),
        GpuRequired { groups } => Why::new("no app for this GPU", gpu_required(groups, terms), "If it has an app for this GPU, put the vendor's word in the plan class name.").for_volunteer(ANOTHER_PROJECT),
        NoRedundancyClass => Why::new("no redundancy class", format!("It sorts computers by type (homogeneous redundancy), and knows no type for {computer}."), "Switch homogeneous redundancy off for this app, or add a class to the scheduler.").for_volunteer(ANOTHER_PROJECT),
        CommittedElsewhere => Why::new("tasks reserved for others", "The waiting tasks are reserved for other kinds of computer.", TRIES_AGAIN),
        DailyQuota { tasks } => daily_quota(*tasks, terms),
        InProgressLimit => Why::new("limit on tasks in progress", format!("{} has reached the limit on tasks in progress.", computer.start), "More will come as tasks are finished and reported."),
        Disk { missing_mb } => Why::new("not enough disk space", format!("A task needs {} MB more disk space than BOINC may use.", whole(missing_mb)), "Free some space, or allow more in BOINC Manager under Options, Computing preferences."),
        Memory { needed_mb, available_mb } => Why::new("not enough memory", format!("A task needs {} MB of memory, and BOINC may use {} MB.", whole(needed_mb), whole(available_mb)), "Allow more memory in BOINC Manager under Options, Computing preferences."),
        Bandwidth { needed_kb, measured_kb } => Why::new("connection too slow", format!("A task needs a download speed of {} KB/s, and BOINC measured {} KB/s.", whole(needed_kb), whole(measured_kb)), "Remove any download limit in BOINC Manager under Options, Computing preferences."),
        Deadline { on_percent, active_percent } => Why::new(
            "would miss the deadline",
            format!("It expects that they would miss their deadline. BOINC runs {}% of the time, and computes for {}% of that.", figure(*on_percent, 1), figure(*active_percent, 1)),
            "Store fewer days of work, in BOINC Manager under Options, Computing preferences.",
        ),
        SwitchedOff { .. } => holds::switched_off(terms),
        GpuMemory { needed_mb, .. } => {
            let own = card.and_then(Coproc::memory).map_or("less".to_owned(), super::megabytes);
            Why::new("not enough GPU memory", format!("Its tasks need {} MB of GPU memory, and {gpu} has {own}.", whole(needed_mb)), "Lower min_gpu_ram_mb in the plan class, if the app runs with less.").for_volunteer(ANOTHER_PROJECT)
        }
        DriverTooOld { .. } => {
            let driver = card.and_then(driver_version).map_or("The GPU driver".to_owned(), |version| format!("Driver {version}"));
            Why::new("driver too old", format!("{driver} is too old for its app."), "Update the GPU driver, then restart BOINC.")
        }
        RuledOutByKeywords => Why::new("ruled out by keywords", "The preferences for science area and location rule out its tasks.", "Change them at the account manager, such as Science United."),
        NoJobs => Why::new("no tasks available", "It has no tasks available at present.", "Check that the project has unsent jobs, and that the feeder runs.").for_volunteer(TRIES_AGAIN),
        NoJobsForSelectedApps => Why::new(
            "none for the selected apps",
            format!("It had none for {computer} in the applications that the project preferences select."),
            "See under Project preferences on the project's web site that a GPU application is selected. If one is, its tasks may have run out, or it may not suit this GPU.",
        ),
        ClassNeedsNewerClient => Why::new("a newer BOINC may be needed", "It says that some of its tasks need a newer BOINC.", upgrade),
        ClassNeedsContainer => Why::new("needs VirtualBox or Docker", "Some of its tasks need VirtualBox, Docker or WSL.", "Install what its message names, then restart BOINC."),
        SpecUnreadable => Why::new("spec unreadable", "Its server cannot read plan_class_spec.xml, so every plan class fails.", "Check that file with schedlens, and correct it.").for_volunteer(format!("The fault is on the server. {TRIES_AGAIN}")),
        NoAppForHardware => Why::new("no app for this GPU", format!("Its server found no app version for the hardware of {computer}."), "If it has an app for this GPU, put the vendor's word in the plan class name.").for_volunteer(ANOTHER_PROJECT),
        QuotaUsed => Why::new("daily quota used", format!("{} has used its daily quota.", computer.start), "More should come tomorrow. If only a few came, see whether its tasks are failing."),
        NoDiskSpace => Why::new("not enough disk space", "BOINC has no disk space left that it may use. By default, a server keeps 1 GB free.", "Free some space, or allow more in BOINC Manager under Options, Computing preferences."),
        DeadlineMissed { needed_seconds, allowed_seconds } => Why::new(
            "would miss the deadline",
            format!("It expects that a task would be done in {}, and the deadline is {}.", duration(*needed_seconds), duration(*allowed_seconds)),
            "Store fewer days of work, or let BOINC compute for more of the day. Both are in BOINC Manager under Options, Computing preferences.",
        ),
        BetaNotAllowed => Why::new("test applications not allowed", "The application is a test application, and the project preferences do not allow those.", "Switch on \"Run test applications?\" under Project preferences on the project's web site."),
        AppNotSelected => Why::new("application not selected", "It has tasks for an application that the project preferences do not select.", "Select the GPU application under Project preferences on the project's web site."),
        ClientTooNew => Why::new("BOINC too new", format!("{client} is newer than its app version allows."), "Raise or clear max_core_version of that app version.").for_volunteer(ANOTHER_PROJECT),
        AppleGpuUnreported => Why::new("BOINC too old for Apple GPUs", format!("Its plan class needs the GPU type apple_gpu, which {client} does not report."), "On an Apple Silicon Mac, upgrade BOINC to 8.0.2 or later."),
        Needs64Bits => Why::new("no 64-bit version found", format!("Its tasks need so much memory that only a 64-bit app version will do. It found none for {computer}."), "Check that the app has a 64-bit version for this platform, and that it is not a beta version.").for_volunteer(ANOTHER_PROJECT),
        SearchSkipped => Why::new("did not look for tasks", "Its server did not look for GPU tasks. Either no plan class name suggests this GPU, or the limit on GPU tasks in progress is reached.", "Turn on debug_quota in config.xml to see the limit, and check the names of the plan classes.").for_volunteer(format!("If {computer} has no GPU tasks in progress, tell {}.", terms.admins())),
        Unrecognised | Harmless => Why::new("see its message", "It added a message of its own, which may give the reason.", "Read that message in the event log."),
    }
}

fn driver_version(card: &Coproc) -> Option<String> {
    let packed = card.cuda.driver.value().filter(|&packed| packed > 0);
    let of_cuda = packed.map(|packed| format!("{}.{:02}", packed / 100, packed % 100));
    card.opencl.driver_version.get().cloned().or(of_cuda)
}

pub(super) fn platform_unsupported(platform: Option<&str>, host: &Host) -> Why {
    let name =
        platform.map_or("this computer's platform".to_owned(), |name| format!("platform {name}"));
    let why = Why::new(
        "platform not supported",
        format!("It does not support {name}."),
        "Add the platform to project.xml, run xadd, and publish an app version for it.",
    );
    match platform {
        Some("anonymous") => Why { step: "Add the platform \"anonymous\" to project.xml and run xadd.".to_owned(), ..why }.for_volunteer("Delete app_info.xml to use the project's own apps, then restart BOINC."),
        _ if host.saw(&HostEvent::NoRosetta) => why.for_volunteer("This Mac has no Rosetta 2. If the project has apps for Intel Macs, run \"softwareupdate --install-rosetta\" and restart BOINC."),
        _ => why.for_volunteer(ANOTHER_PROJECT),
    }
}

fn gpu_required(groups: &[Group], terms: &Terms) -> String {
    let vendors: Vec<_> = groups.iter().map(|group| group.vendor()).collect();
    if vendors.is_empty() {
        format!("It says that it has no app for the hardware of {}.", terms.computer)
    } else {
        format!("It says that it only has apps for {} GPUs.", super::and_list(&vendors))
    }
}

fn daily_quota(tasks: i64, terms: &Terms) -> Why {
    let used = format!(
        "{} has used its daily quota of {}.",
        terms.computer.start,
        count(tasks as usize, "task")
    );
    match tasks {
        ..=0 => Why::new(
            "daily quota of 0",
            "Its daily quota of tasks is 0.",
            "Set daily_result_quota in config.xml.",
        ),
        1..=LOW_QUOTA => Why::new(
            format!("daily quota of {tasks}"),
            format!("{used} A quota that low usually means that its tasks keep failing."),
            "Look at their errors on the project's web site, in the computer's list of tasks.",
        ),
        _ => Why::new(format!("daily quota of {tasks}"), used, "More will come tomorrow."),
    }
}

pub fn silence(silence: Silence, had_tasks: bool, terms: &Terms) -> Why {
    let usual = if had_tasks {
        "The usual causes are an empty queue, a limit on tasks in progress, or the daily quota."
    } else {
        "The usual causes are an empty queue, a limit or quota, the project preferences, or a plan class that rejects the GPU."
    };
    let ask_server = match terms.audience {
        Audience::Report => "the project's scheduler.log has the reason.".to_owned(),
        Audience::Volunteer(_) => format!(
            "tell {} the time of the last update, as the server's log has the reason.",
            terms.admins()
        ),
    };
    let check_preferences = match had_tasks {
        true => format!("If no more come once these are reported, {ask_server}"),
        false => format!(
            "Check that the project preferences allow this GPU and its applications. If they do, {ask_server}"
        ),
    };
    let (cause, step) = match silence {
        Silence::GpuOnlyRequest => (
            format!("A stock server gives its reasons only when BOINC asks for CPU tasks too. {usual}"),
            "If the project has CPU tasks, allow them for one update, and read its answer in the event log.".to_owned(),
        ),
        Silence::CpuTasksCame => (format!("Other tasks came. A stock server gives no reasons once it sends anything. {usual}"), check_preferences),
        Silence::DespiteFiles => (
            "It gave no reason, and its plan classes accept the GPU. That leaves an empty queue, a limit or quota, a task's size, or the project preferences.".to_owned(),
            "Turn on debug_send and debug_version_select in config.xml, and read scheduler.log.".to_owned(),
        ),
        Silence::Unexplained => (format!("It gave no reason. {usual}"), check_preferences),
    };
    Why::new("no reason given", cause, step).for_volunteer("Only the server's log can tell. Please update the project once more, and post the time at which you did.")
}

pub fn logged_rejection(class: &str, reason: &str) -> Why {
    let subject =
        if class.is_empty() { "a plan class".to_owned() } else { format!("plan class {class}") };
    let cause = match reason.trim_end_matches('.') {
        "" => format!("The scheduler's log shows that {subject} rejected the host."),
        reason => format!("The scheduler's log shows that {subject} rejected the host: {reason}."),
    };
    Why::new(
        "rejected by a plan class",
        cause,
        "Add the host's request and the spec to see every check.",
    )
}

pub fn reserves_no_gpu(class: &str, gpu_type: &str) -> Why {
    let subject =
        if class.is_empty() { "A plan class".to_owned() } else { format!("Plan class {class}") };
    let cause = match gpu_type {
        "" => format!("{subject} is named for a GPU, but its tasks reserve none."),
        _ => format!(
            "{subject} reserves no GPU, because the server does not know its gpu_type \"{gpu_type}\" as one."
        ),
    };
    Why::new(
        "sent as CPU tasks",
        cause,
        "In that class, set gpu_type to nvidia, amd, intel_gpu or apple_gpu.",
    )
}
