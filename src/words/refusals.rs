//! Why a request brought no GPU tasks.

use super::steps::{SET_GPU_TYPE, TRIES_AGAIN, in_advanced_view};
use super::{Audience, Terms, Why, sentences};
use crate::diagnosis::Silence;
use crate::host::{Coproc, Failure, Group};

pub fn failure(failure: Failure, terms: &Terms) -> Why {
    let open_site = format!(
        "Open the project's web site on {}. If it does not load, check the network. \
         If it does, tell {}.",
        terms.computer,
        terms.admins()
    );
    let open_site = open_site.as_str();
    let check_date = format!(
        "Check the computer's date, and update BOINC. \
         If that does not help, tell {}, as the server's certificate may be at fault.",
        terms.admins()
    );
    let check_network = "Check the network connection, and any proxy or firewall.";
    let check_proxy = in_advanced_view("choose Options, Other options, and correct the proxy.");
    let check_proxy = check_proxy.as_str();
    let on_server = "Check the web server, and that the scheduler runs without crashing.";
    let waiting = format!("The fault is most likely on the server. {TRIES_AGAIN}");
    let (cause, step, for_volunteer) = match failure {
        Failure::NameNotFound => {
            ("The server's name could not be looked up.", open_site, open_site)
        }
        Failure::NoConnection => ("It could not connect to the server.", open_site, open_site),
        Failure::ProxyNotFound => {
            ("The proxy's name could not be looked up.", check_proxy, check_proxy)
        }
        Failure::Certificate => {
            ("The secure connection failed.", check_date.as_str(), check_date.as_str())
        }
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

pub fn moved() -> Why {
    Why::new(
        "the project has moved",
        "The project has given notice of a new address, and the old one no longer answers.",
        "Add the project again under the address in that line of the event log. \
         Removing the old entry loses its tasks, so do that last.",
    )
}

/// The likeliest reason for an empty reply, where the client found the GPU through one interface only.
pub fn lacks_interface(gpu: &Coproc, terms: &Terms) -> Option<Why> {
    let interface = match gpu.group {
        Group::Nvidia | Group::Amd if gpu.has_opencl.is_false() => "OpenCL",
        Group::Nvidia if gpu.cuda.present.is_false() => "CUDA",
        _ => return None,
    };
    Some(Why::new(
        format!("no reason given, but no {interface}"),
        format!(
            "It named no cause. The likeliest is that BOINC found {} without {interface}, \
             which many apps need.",
            terms.gpu
        ),
        terms.setup.then_restart(&match interface {
            "OpenCL" => terms.setup.install_opencl_for(Some(gpu)),
            _ => terms.setup.install_cuda(),
        }),
    ))
}

pub fn silence(silence: Silence, had_tasks: bool, terms: &Terms) -> Why {
    let seen = match silence {
        Silence::DespiteFiles => return despite_files(),
        // An admin need not be told of the server's habits.
        Silence::GpuOnlyRequest | Silence::CpuTasksCame if terms.is_from_admin() => {
            "It gave no reason."
        }
        Silence::GpuOnlyRequest => {
            "A server gives its reasons only when BOINC asks for CPU tasks too."
        }
        Silence::CpuTasksCame => {
            "Other tasks came, and a server gives no reasons once it sends anything."
        }
        Silence::OnlyContainer => {
            "It only said that Docker or VirtualBox is missing, \
             which may concern an app that is not for the GPU."
        }
        Silence::Drought { requests } => &format!(
            "{requests} requests for them in a row brought nothing, and no reason, \
             while other tasks came."
        ),
        Silence::Unexplained => "It gave no reason.",
    };
    let (likeliest, step, question, otherwise) = if had_tasks {
        (
            "Most often its queue is empty for now, or this computer has all that it may hold.",
            String::new(),
            "Do more come once these are reported?",
            "If no more come once these are reported",
        )
    } else {
        (
            "Most often the GPU app is not selected, or is a test app.",
            format!("Check both {} and update the project.", terms.preferences),
            "Do GPU tasks come then?",
            "If that does not help",
        )
    };
    let ending = match terms.audience {
        Audience::Report => format!("{otherwise}, the project's scheduler.log has the reason."),
        Audience::Volunteer(_) => format!(
            "{question} If not, tell {} the time of the last update, as the server's log has the reason.",
            terms.admins()
        ),
    };
    Why::new("no reason given", format!("{seen} {likeliest}"), sentences(&[step, ending]))
}

fn despite_files() -> Why {
    Why::new(
        "no reason given",
        "It gave no reason, and its plan classes accept the GPU. That leaves an empty queue, \
         a limit or quota, a task's size, or the project preferences.",
        "Turn on debug_send and debug_version_select in config.xml, and read scheduler.log.",
    )
    .for_volunteer(
        "Only the server's log can tell. \
         Please update the project once more, and post the time at which you did.",
    )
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
            "{subject} reserves no GPU, \
             because the server does not know its gpu_type \"{gpu_type}\" as one."
        ),
    };
    Why::new("sent as CPU tasks", cause, SET_GPU_TYPE)
}
