//! What a stock server would do with the project's files.

use super::steps::{ANOTHER_PROJECT, INSTALL_BOINC, POST_THE_LOG, in_spec, mend_app_info};
use super::versions::{gate_clause, stopped};
use super::{
    Account, Audience, Terms, Why, actual, buda, checks, gates, holds, limits, requirement,
    sentences, tasks, unseen,
};
use crate::apps::Lookup;
use crate::case::Case;
use crate::diagnosis::{Doubt, GpuDiagnosis, Refusal, can_volunteer_meet};
use crate::dispatch::Gate;
use crate::host::{Coproc, Host, Ungrouped};
use crate::plan::Decision;
use crate::plan::check::{Condition, Limit, Quantity, Test};

pub fn doubt(case: &Case, doubt: Doubt, terms: &Terms) -> Account {
    let Terms { computer, gpu, .. } = terms;
    let answer = match doubt {
        Doubt::GpusUnlisted => format!("The text does not list the GPUs of {computer}."),
        Doubt::NoOpenClGpu(_) => {
            format!("The text does not show whether {computer} can get GPU tasks.")
        }
        _ => format!("The text does not show whether {gpu} is eligible for GPU tasks."),
    };
    let why = match doubt {
        Doubt::Unseen(what) => return unseen::account(what, terms),
        Doubt::NoOpenClGpu(undetected) => super::no_opencl_gpu(undetected),
        Doubt::GpusUnlisted => Why::new(
            "GPUs not listed",
            "",
            "Add the start of the event log with its lines on GPUs, or the scheduler request.",
        ),
        Doubt::ClassUndecided(decision) => class_undecided(case, &decision, terms),
        Doubt::GateUndecided(row, gate) => Why::new(
            "not in the input",
            format!("It may be that {}.", gate_clause(case, row, gate)),
            match gate {
                Gate::RoomTaken { .. } => "Give a job's size, as the fact job_fpops.",
                Gate::Locality => "Only the project's scheduler.log can tell.",
                _ => "Add the scheduler request, which tells the rest.",
            },
        ),
        Doubt::ClassesUnknown if case.host.is_anonymous() => Why::new(
            "anonymous platform",
            "That depends on what its app_info.xml lists.",
            "Add app_info.xml.",
        ),
        Doubt::ClassesUnknown => Why::new(
            "the project's classes decide",
            "BOINC's usual built-in classes do not accept it, but a project can have its own.",
            "Add the project's plan_class_spec.xml.",
        ),
    };
    Account { answer, why: why.for_volunteer(POST_THE_LOG) }
}

pub fn refusal(case: &Case, diagnosis: &GpuDiagnosis, refusal: Refusal, terms: &Terms) -> Account {
    let Terms { project, gpu, .. } = terms;
    let answer = match refusal {
        Refusal::Ungrouped(_) => format!("{} gets no GPU tasks from a stock server.", gpu.start),
        Refusal::ClientAborts(_) | Refusal::LibraryMisses(_) => {
            format!("Tasks for {gpu} would arrive and fail.")
        }
        Refusal::BookedAsCpu => format!("{} sends its GPU program as CPU tasks.", project.start),
        _ => format!("{} gets no tasks from {project}.", gpu.start),
    };
    Account { answer, why: why_refused(case, diagnosis, refusal, terms) }
}

fn class_and_version<'a>(diagnosis: &GpuDiagnosis<'a>) -> (&'a str, Option<String>) {
    let decision = diagnosis.route.and_then(|route| route.decision);
    let version = diagnosis.route.and_then(|route| route.row).map(gates::version);
    (decision.map_or("", |decision| &decision.rules.name), version)
}

fn why_refused(case: &Case, diagnosis: &GpuDiagnosis, refusal: Refusal, terms: &Terms) -> Why {
    let gpu = &terms.gpu;
    let (class, version) = class_and_version(diagnosis);
    match refusal {
        Refusal::BookedAsCpu => Why::new(
            version.unwrap_or_else(|| format!("class {class}")),
            format!(
                "Plan class {class} accepts {}, but reserves no GPU. \
                 BOINC may run many such tasks on {gpu} at once.",
                terms.computer
            ),
            in_spec(
                case,
                "Add a class with a gpu_type that the server knows, for the hosts that report one.",
            ),
        ),
        Refusal::Ungrouped(why) => {
            let Some(card) = diagnosis.gpu else { return Why::default() };
            let why = ungrouped(why, card, case.host);
            Why { cause: sentences(&[why.cause, unseen::apple_app(case, card, terms)]), ..why }
        }
        Refusal::ServerDropsApple => Why::new(
            "the server drops Apple GPUs",
            format!("Its server version, {}, does not know Apple GPUs.", case.server),
            "Upgrade the server to 1.6.",
        ),
        Refusal::TurnedAway(gate) => limits::turned_away(case, gate, terms),
        Refusal::Preference => holds::switched_off(terms),
        Refusal::NotInAppInfo => Why::new(
            "not in app_info.xml",
            format!(
                "The app_info.xml file has no app version for GPU type {}.",
                diagnosis.gpu.map_or("", |card| &card.type_name)
            ),
            mend_app_info("Add one"),
        ),
        Refusal::SpecRefused => Why::new(
            "the spec is refused",
            "The server cannot read plan_class_spec.xml, so every plan class fails.",
            "Correct the file.",
        ),
        Refusal::ClassRejects(decision) => class_rejects(case, &decision, terms),
        Refusal::Stopped(row, gate) => stopped(case, row, gate, refusal.cause_and_actor().0, terms),
        Refusal::ClientAborts(interface) => tasks::misleading_name(interface),
        Refusal::ReservesOtherGpu => Why::new(
            "reserves another GPU",
            format!("Plan class {class} reserves a type of GPU that this client does not report."),
            "Give the class the gpu_type of the GPU that it is for.",
        ),
        Refusal::NothingPublished => nothing_published(case),
        Refusal::LibraryMisses(lookup) => library_misses(case, lookup),
    }
}

fn nothing_published(case: &Case) -> Why {
    let (what, step) = match case.dispatch {
        Some(_) => ("app version", "Publish one, if the app can run on this GPU.".to_owned()),
        None => ("plan class", in_spec(case, "Add one, if the app can run on this GPU.")),
    };
    Why::new(
        format!("no {what} for this GPU"),
        format!("It has no {what} for this kind of GPU."),
        step,
    )
    .for_volunteer(ANOTHER_PROJECT)
}

pub fn library_misses(case: &Case, lookup: &Lookup) -> Why {
    let gpu_type = lookup.gpu_type.as_deref().unwrap_or_default();
    let library =
        case.scenario.settings.apps.library.map_or(String::new(), |library| format!(" {library}"));
    Why::new(
        "the app finds no GPU",
        format!("The app's BOINC library{library} finds no GPU of type \"{gpu_type}\"."),
        tasks::rebuild(gpu_type),
    )
}

pub fn eligible(case: &Case, diagnosis: &GpuDiagnosis, terms: &Terms) -> Account {
    let (class, version) = class_and_version(diagnosis);
    let has_requirements = case.project.names_classes() || case.host.is_anonymous();
    let answer = if has_requirements {
        format!("{} is eligible for GPU tasks from {}.", terms.gpu.start, terms.project)
    } else if terms.audience != Audience::Report {
        format!("BOINC has found {}, and nothing here keeps it from GPU tasks.", terms.gpu)
    } else if case.host.inventory.is_some() && case.resolved.is_predicted {
        format!("By what its driver reports, {} is eligible for GPU tasks.", terms.gpu)
    } else {
        format!("{} is eligible for GPU tasks, as far as this text shows.", terms.gpu.start)
    };
    let cause = match &version {
        Some(version) => format!("It would be sent {version}."),
        None if has_requirements => format!("Plan class {class} accepts it."),
        None if terms.audience != Audience::Report => "A project may ask for more.".to_owned(),
        None => format!(
            "BOINC's built-in class {class} accepts it, \
             but a project's own classes may ask for more."
        ),
    };
    let why = Why::new(version.unwrap_or_else(|| format!("class {class}")), cause, "")
        .for_volunteer(
            "If no tasks come, update the project in BOINC Manager, \
         and post only the lines that this adds to the event log.",
        );
    Account { answer, why }
}

pub fn ungrouped(why: Ungrouped, gpu: &Coproc, host: &Host) -> Why {
    let client =
        host.machine.client.value().map_or("BOINC".to_owned(), |client| format!("BOINC {client}"));
    let reported = format!("{client} reports it as \"{}\"", gpu.type_name);
    let as_cpu_task =
        "Send the GPU program as a CPU task, or let the volunteer use the anonymous platform.";
    let is_on_macos = host.os_for_grouping().is_some();
    let (cause, step) = match why {
        Ungrouped::OldMac => (
            format!("{reported}, and servers only know the type apple_gpu."),
            if is_on_macos {
                "Upgrade BOINC to 8.0.2 or later."
            } else {
                "On macOS, upgrade BOINC to 8.0.2 or later."
            },
        ),
        Ungrouped::UnusualMacBuild => (
            format!(
                "{reported}. \
                 Official Mac builds from 8.0 report apple_gpu, the only type that servers know."
            ),
            INSTALL_BOINC,
        ),
        Ungrouped::AppleOffMacos => (
            format!(
                "{reported}. Only BOINC for macOS has the type apple_gpu, \
                 so on Linux (Asahi) no upgrade changes that."
            ),
            as_cpu_task,
        ),
        Ungrouped::OtherVendor => (
            format!("{reported}, and servers can only reserve NVIDIA, AMD, Intel and Apple GPUs."),
            as_cpu_task,
        ),
    };
    Why::new("reported by its model name", cause, step)
        .for_volunteer("This is a limit of BOINC itself. No setting of yours changes it.")
}

fn class_undecided(case: &Case, decision: &Decision, terms: &Terms) -> Why {
    let Some(check) = decision.deciding_check() else { return Why::default() };
    let (name, selector) = (&decision.rules.name, &decision.rules.selector);
    let answer = case.view.answer(&check.test, decision.device);
    let (settle, _) = checks::what_settles(check, &answer, decision.device);
    let step = if terms.audience == Audience::Report { settle } else { String::new() };
    Why::new(
        format!("{} not known", checks::short_reason(check)),
        format!("Plan class {name} needs {}.", requirement(check, selector)),
        step,
    )
}

pub fn class_rejects(case: &Case, decision: &Decision, terms: &Terms) -> Why {
    let Some(check) = decision.deciding_check() else { return Why::default() };
    let (name, selector) = (&decision.rules.name, &decision.rules.selector);
    let brief = format!("rejected by {name}");
    let test = checks::inner(&check.test);
    if let Test::Never = test {
        return Why::new(
            brief,
            format!("The server knows no plan class called {name}."),
            in_spec(case, "Define it in plan_class_spec.xml."),
        );
    }
    let has = actual(check, &case.view.answer(&check.test, decision.device), decision.device);
    let cause = format!(
        "Plan class {name} needs {}. {} has {has}.",
        requirement(check, selector),
        terms.computer.start
    );
    if let Test::Holds(Condition::WslGpu { .. }) = test {
        let step = "No released client reports a GPU in WSL. \
                    For Windows, publish an ordinary app version.";
        return Why::new(brief, cause, step).for_volunteer(ANOTHER_PROJECT);
    }
    if !can_volunteer_meet(check, decision.device) {
        let step = "Relax the class if the app can run on this GPU, or add a class for it.";
        return Why::new(brief, cause, in_spec(case, step));
    }
    let setup = terms.setup;
    let step = match test {
        Test::Limit(Limit { quantity: Quantity::Client, .. }) => "Upgrade BOINC.".to_owned(),
        Test::Limit(Limit { quantity: Quantity::OsVersion, .. }) => {
            "Update the operating system.".to_owned()
        }
        Test::Limit(Limit { quantity: Quantity::CudaDriver | Quantity::CudaVersion, .. }) => {
            setup.then_restart("Update the NVIDIA driver.")
        }
        Test::Holds(Condition::HasOpenCl) => {
            setup.then_restart(&setup.install_opencl_for(decision.device.found()))
        }
        Test::Holds(Condition::DockerInstalled | Condition::HasDockerDistro) => {
            buda::install_docker(case.host, terms)
        }
        Test::Holds(Condition::DockerAllowed) => {
            setup.then_restart("Remove dont_use_docker from cc_config.xml.")
        }
        Test::Preference { .. } => terms.in_preferences("Change that setting"),
        _ => setup.then_restart("Install or update that software."),
    };
    Why::new(brief, cause, step)
}
