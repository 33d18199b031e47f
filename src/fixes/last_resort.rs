//! What is left where no class can reserve a GPU: sending its program as a CPU task.

use super::class_text;
use crate::case::{Case, Project, Prospect, Route, Scenario};
use crate::host::{Coproc, Group, Os};

pub struct LastResort {
    pub words: String,
    /// A class that was tried on this host.
    pub class: Option<String>,
}

pub fn last_resort(case: &Case, route: &Route) -> Option<LastResort> {
    if route.prospect == Prospect::BookedAsCpu || case.host.is_anonymous() {
        return None;
    }
    let gpu = route.gpu;
    let why = if gpu.group == Group::Other {
        format!("No stock server can reserve a GPU of type \"{}\".", gpu.type_name)
    } else if case.server.type_seen(gpu).is_none() {
        format!("Server {} cannot reserve an Apple GPU.", case.server)
    } else {
        return None;
    };
    let is_mac = gpu.is_apple() && case.host.os().is_none_or(|os| os == Os::Macos);
    let for_old_macs =
        || class_text::element(class_text::OLD_MAC_CLASS, &class_text::old_mac_tags(case.server));
    let candidates = [is_mac.then(for_old_macs), class_by_model(case, gpu)];
    Some(LastResort {
        words: format!(
            "{why} The volunteer can use the anonymous platform, \
             or the project can send the GPU program as a CPU task. {}",
            class_text::CPU_TASK_COSTS
        ),
        class: candidates.into_iter().flatten().find(|class| may_accept_host(case, class)),
    })
}

fn class_by_model(case: &Case, gpu: &Coproc) -> Option<String> {
    let seen =
        case.server.type_seen(gpu).filter(|name| !name.is_empty() && !name.contains(['<', '&']))?;
    let tags = [format!("<gpu_type>{seen}</gpu_type>"), "<avg_ncpus>1</avg_ncpus>".to_owned()];
    Some(class_text::element("gpu_on_cpu", &tags))
}

fn may_accept_host(case: &Case, class: &str) -> bool {
    let spec = format!("<plan_classes>\n{class}\n</plan_classes>\n");
    let project =
        Project { server: case.server, spec: Some(spec.into_bytes()), ..Project::default() };
    let trial = Scenario { project, ..case.scenario.clone() };
    let accepts = trial.decide(|case| {
        case.decisions.iter().any(|decision| decision.verdict.accepts() != Some(false))
    });
    accepts.unwrap_or(false)
}
