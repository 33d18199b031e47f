//! What each message of a scheduler means, and what to do about it.

use super::steps::{
    ANOTHER_PROJECT, DELETE_APP_INFO, FINISH_TASKS, INSTALL_BOINC, RAISE_CLIENT_LIMIT, TRIES_AGAIN,
    in_computing_preferences, in_database, mend_app_info,
};
use super::{
    Redundancy, Terms, Why, and_list, count, duration, figure, holds, megabytes, nvidia_driver,
};
use crate::host::LOW_QUOTA;
use crate::host::{Coproc, Group, Host, HostEvent, ServerMessage};

const NAME_THE_VENDOR: &str =
    "If it has an app for this GPU, put the vendor's word in the plan class name.";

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
    match message {
        Maintenance => {
            Why::new("down for maintenance", "It is shut down for maintenance.", TRIES_AGAIN)
        }
        ServerError => Why::new(
            "server error",
            "Its server reported an error of its own.",
            "Check that the feeder and the database are running, \
             and that config.xml and config_aux.xml can be parsed. Then read scheduler.log.",
        )
        .for_volunteer(format!("The fault is on the server. {TRIES_AGAIN}")),
        BadAccountKey => Why::new(
            "account key refused",
            "It does not accept the account key.",
            "See that you can log in on its web site, and update the project once more, \
             which would report finished tasks. If the key is refused again, remove the project in \
             BOINC Manager and add it again. That loses all its tasks on this computer.",
        ),
        SecurityKeyChanged => Why::new(
            "security key changed",
            "It has changed its security key.",
            "Let its tasks finish, and update the project to report them. Then remove the project \
             in BOINC Manager and add it again. That loses any of its tasks that are left.",
        ),
        BadRequest => Why::new(
            "request unreadable",
            "Its server could not read the request.",
            "Update the project again. \
             If the error stays, look for a proxy or virus scanner that alters requests.",
        ),
        HostBlocked => Why::new(
            "computer blocked",
            format!("It has blocked {computer}."),
            "To unblock it, change the host's max_results_day from -1.",
        )
        .for_volunteer(format!(
            "That usually follows many failed tasks. Ask {} to unblock it.",
            terms.admins()
        )),
        OsBanned => Why::new(
            "OS refused",
            "It does not accept this operating system.",
            "If that is not intended, check ban_os in config.xml.",
        )
        .for_volunteer(ANOTHER_PROJECT),
        CpuBanned => Why::new(
            "CPU refused",
            "It does not accept this type of CPU.",
            "If that is not intended, check ban_cpu in config.xml.",
        )
        .for_volunteer(ANOTHER_PROJECT),
        ClientTooOld => {
            Why::new("BOINC too old", format!("{client} is too old for it."), INSTALL_BOINC)
        }
        PlatformUnsupported { platform } => platform_unsupported(platform.as_deref(), host, terms),
        AppInfoMalformed => Why::new(
            "error in app_info.xml",
            "The project's app_info.xml has a syntax error.",
            mend_app_info("Correct that file"),
        ),
        AppInfoUnknownApp => Why::new(
            "unknown app in app_info.xml",
            "The app_info.xml file names an app that the project does not have.",
            mend_app_info("Correct the app's name"),
        ),
        AppInfoLacksVersion => Why::new(
            "not in app_info.xml",
            "The app_info.xml file has no usable version of the app that has tasks.",
            mend_app_info("Add a current version"),
        ),
        TooRecent { seconds } => Why::new(
            "asked too soon",
            "The last request was too recent.",
            seconds.map_or(TRIES_AGAIN.to_owned(), |seconds| {
                format!("Wait {} before the next update.", duration(seconds))
            }),
        ),
        GpuRequired { groups } if card.is_none() => Why::new(
            "no suitable GPU reported",
            format!("{} BOINC reported none of those.", gpu_required(groups, terms)),
            "If the computer has one, \
             restart BOINC and see whether the first lines of the event log list it.",
        ),
        GpuRequired { groups } if host.may_hide_card_of(groups) => Why::new(
            "no suitable GPU reported",
            format!("{} BOINC reported only built-in graphics.", gpu_required(groups, terms)),
            "If the computer has such a card too, check its driver and restart BOINC. \
             In a container, pass the card in.",
        ),
        GpuRequired { groups } => {
            Why::new("no app for this GPU", gpu_required(groups, terms), NAME_THE_VENDOR)
                .for_volunteer(ANOTHER_PROJECT)
        }
        NoRedundancyClass => Why::new(
            "no redundancy class",
            format!(
                "It sorts computers by type (homogeneous redundancy), \
                 and knows no type for {computer}."
            ),
            Redundancy::Unknown.step(),
        )
        .for_volunteer(ANOTHER_PROJECT),
        CommittedElsewhere => Why::new(
            "tasks reserved for others",
            "The waiting tasks are reserved for other kinds of computer.",
            TRIES_AGAIN,
        ),
        DailyQuota { tasks } => daily_quota(*tasks, terms),
        InProgressLimit => Why::new(
            "limit on tasks in progress",
            format!("{} has reached the limit on tasks in progress.", computer.start),
            FINISH_TASKS,
        ),
        Disk { missing_mb } => Why::new(
            "not enough disk space",
            format!("A task needs {} MB more disk space than BOINC may use.", whole(missing_mb)),
            in_computing_preferences("Free some space, or allow more"),
        ),
        Memory { needed_mb, available_mb } => Why::new(
            "not enough memory",
            format!(
                "A task needs {} MB of memory, and BOINC may use {} MB.",
                whole(needed_mb),
                whole(available_mb)
            ),
            in_computing_preferences("Allow more memory"),
        ),
        Bandwidth { needed_kb, measured_kb } => Why::new(
            "connection too slow",
            format!(
                "A task needs a download speed of {} KB/s, and BOINC measured {} KB/s.",
                whole(needed_kb),
                whole(measured_kb)
            ),
            in_computing_preferences("Remove any download limit"),
        ),
        Deadline { on_percent, active_percent } => Why::new(
            "would miss the deadline",
            format!(
                "It expects that they would miss their deadline. \
                 BOINC runs {}% of the time, and computes for {}% of that.",
                figure(*on_percent, 1),
                figure(*active_percent, 1)
            ),
            in_computing_preferences("Store fewer days of work"),
        ),
        SwitchedOff { .. } => holds::switched_off(terms),
        GpuMemory { needed_mb, .. } => {
            let own = card.and_then(Coproc::memory).map_or("less".to_owned(), megabytes);
            Why::new(
                "not enough GPU memory",
                format!(
                    "Its tasks need {} MB of GPU memory, and {gpu} has {own}.",
                    whole(needed_mb)
                ),
                "Lower min_gpu_ram_mb in the plan class, if the app runs with less.",
            )
            .for_volunteer(ANOTHER_PROJECT)
        }
        DriverTooOld { .. } => {
            let driver = card
                .and_then(driver_version)
                .map_or("The GPU driver".to_owned(), |version| format!("Driver {version}"));
            Why::new(
                "driver too old",
                format!("{driver} is too old for its app."),
                terms.setup.then_restart("Update the GPU driver."),
            )
        }
        RuledOutByKeywords => Why::new(
            "ruled out by keywords",
            "The preferences for science area and location rule out its tasks.",
            "Change them at the account manager, such as Science United.",
        ),
        NoJobs => Why::new(
            "no tasks available",
            "It has no tasks available at present.",
            format!(
                "{TRIES_AGAIN} If none come, \
                 the project's admin should check for unsent jobs, and that the feeder runs."
            ),
        )
        .for_volunteer(TRIES_AGAIN),
        NoJobsForSelectedApps => Why::new(
            "none for the selected apps",
            format!(
                "It had none for {computer} in the applications that the project preferences \
                 select."
            ),
            format!(
                "See {} that a GPU application is selected. \
                 If one is, its tasks may have run out, or it may not suit this GPU.",
                terms.preferences
            ),
        ),
        ClassNeedsNewerClient => Why::new(
            "a newer BOINC may be needed",
            "It says that some of its tasks need a newer BOINC.",
            INSTALL_BOINC,
        ),
        ClassNeedsContainer => Why::new(
            "needs VirtualBox or Docker",
            "Some of its tasks need VirtualBox, Docker or WSL.",
            if host.saw(&HostEvent::DockerTestFailed) {
                super::buda::install_docker(host, terms)
            } else {
                terms.setup.then_restart("Install what its message names.")
            },
        ),
        GpuNotInWsl => Why::new(
            "GPU not in WSL",
            "Its Docker app needs a WSL distro that reports the GPU, and no released BOINC does.",
            "For Windows, publish an ordinary app version.",
        )
        .for_volunteer(ANOTHER_PROJECT),
        BudaAppUnknown | BudaFileSkipped => Why::new(
            "Docker app unreadable",
            "Its server skips a file of a Docker app under buda_apps/.",
            "Check the project's folder with schedlens, and correct that file.",
        )
        .for_volunteer(format!("The fault is on the server. {TRIES_AGAIN}")),
        NoBudaVariant => Why::new(
            "no variant suits it",
            "No variant of its Docker app suits this computer.",
            "Add the host's request and the project's folder to see why.",
        )
        .for_volunteer(ANOTHER_PROJECT),
        SpecUnreadable => Why::new(
            "spec unreadable",
            "Its server cannot read plan_class_spec.xml, so every plan class fails.",
            "Check that file with schedlens, and correct it.",
        )
        .for_volunteer(format!("The fault is on the server. {TRIES_AGAIN}")),
        NoAppForHardware => Why::new(
            "no app for this GPU",
            format!("Its server found no app version for the hardware of {computer}."),
            NAME_THE_VENDOR,
        )
        .for_volunteer(ANOTHER_PROJECT),
        QuotaUsed => Why::new(
            "daily quota used",
            format!("{} has used its daily quota.", computer.start),
            "More should come tomorrow. If only a few came, see whether its tasks are failing.",
        ),
        NoDiskSpace => Why::new(
            "not enough disk space",
            "BOINC has no disk space left that it may use. By default, a server keeps 1 GB free.",
            in_computing_preferences("Free some space, or allow more"),
        ),
        DeadlineMissed { needed_seconds, allowed_seconds } => Why::new(
            "would miss the deadline",
            format!(
                "It expects that a task would be done in {}, and the deadline is {}.",
                duration(*needed_seconds),
                duration(*allowed_seconds)
            ),
            in_computing_preferences("Store fewer days of work, or allow more hours of computing,"),
        ),
        BetaNotAllowed => Why::new(
            "test applications not allowed",
            "The application is a test application, \
             and the project preferences do not allow those.",
            terms.allow_beta(),
        ),
        AppNotSelected => Why::new(
            "application not selected",
            "It has tasks for an application that the project preferences do not select.",
            terms.in_preferences("Select the GPU application"),
        ),
        ClientTooNew => Why::new(
            "BOINC too new",
            format!("{client} is newer than its app version allows."),
            in_database(RAISE_CLIENT_LIMIT),
        )
        .for_volunteer(ANOTHER_PROJECT),
        AppleGpuUnreported => Why::new(
            "BOINC too old for Apple GPUs",
            format!("Its plan class needs the GPU type apple_gpu, which {client} does not report."),
            "On an Apple Silicon Mac, upgrade BOINC to 8.0.2 or later.",
        ),
        Needs64Bits => Why::new(
            "no 64-bit version found",
            format!(
                "Its tasks need so much memory that only a 64-bit app version will do. \
                 It found none for {computer}."
            ),
            "Check that the app has a 64-bit version for this platform, \
             and that it is not a beta version.",
        )
        .for_volunteer(ANOTHER_PROJECT),
        SearchSkipped => Why::new(
            "did not look for tasks",
            "Its server did not look for GPU tasks. Either no plan class name suggests this GPU, \
             or the limit on GPU tasks in progress is reached.",
            "Turn on debug_quota in config.xml to see the limit, \
             and check the names of the plan classes.",
        )
        .for_volunteer(format!(
            "If {computer} has no GPU tasks in progress, tell {}.",
            terms.admins()
        )),
        Illegible => Why::new(
            "its message is illegible",
            "It added a message whose words are lost, because the log was not saved as UTF-8.",
            "Read that message in BOINC Manager's event log, or paste the log from there.",
        ),
        Unrecognised | Harmless => Why::new(
            "see its message",
            "It added a message of its own, which may give the reason.",
            "Read that message in the event log.",
        ),
    }
}

fn driver_version(card: &Coproc) -> Option<String> {
    let of_cuda = card.cuda.driver.value().filter(|&packed| packed > 0).map(nvidia_driver);
    card.opencl.driver_version.get().cloned().or(of_cuda)
}

pub(super) fn platform_unsupported(platform: Option<&str>, host: &Host, terms: &Terms) -> Why {
    let name =
        platform.map_or("this computer's platform".to_owned(), |name| format!("platform {name}"));
    let why = Why::new(
        "platform not supported",
        format!("It does not support {name}."),
        "Add the platform to project.xml, run xadd, and publish an app version for it.",
    );
    match platform {
        Some("anonymous") => Why {
            step: in_database("Add the platform \"anonymous\" to project.xml and run xadd."),
            ..why
        }
        .for_volunteer(format!(
            "Ask {} to accept the anonymous platform. {DELETE_APP_INFO}",
            terms.admins()
        )),
        _ if host.may_lack_rosetta() => why.for_volunteer(
            "This Mac has no Rosetta 2. If the project has apps for Intel Macs, \
             run \"softwareupdate --install-rosetta\" and restart BOINC.",
        ),
        _ => why.for_volunteer(ANOTHER_PROJECT),
    }
}

fn gpu_required(groups: &[Group], terms: &Terms) -> String {
    let vendors: Vec<_> = groups.iter().map(|group| group.vendor()).collect();
    if vendors.is_empty() {
        format!("It says that it has no app for the hardware of {}.", terms.computer)
    } else {
        format!("It says that it only has apps for {} GPUs.", and_list(&vendors))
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
