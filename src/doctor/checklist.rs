//! What the machine and the running client add to the checklist.

use super::{Gap, Visit, catalog};
use crate::case::Case;
use crate::diagnosis::Diagnosis;
use crate::host::{Barrier, DeviceKind, Group, Inventory};
use crate::report::checklist::{BOINC, CARD, OPENCL, PROJECTS, TASKS, between, card_name, line};
use crate::report::{Checked, Mark, Report};
use crate::words::{Setup, and_list, count};

pub fn of(visit: &Visit, diagnosis: &Diagnosis, report: &Report) -> Vec<Checked> {
    let case = diagnosis.case;
    let mut before = cards(visit, case);
    before.extend(case.host.inventory.as_ref().and_then(opencl));
    before.extend(client(visit, case));
    let behind = [other_projects(visit, diagnosis), tasks(visit, case, report)].concat();
    between(before, diagnosis, behind)
}

/// By the client's names for them, and those on the bus that it does not have.
fn cards(visit: &Visit, case: &Case) -> Vec<Checked> {
    let with_driver = |name: &str, group: Group| {
        let own = visit.cards.iter().find(|card| card.group == group);
        match own.and_then(|card| card.kernel_driver.as_ref()) {
            Some(driver) => format!("{name}, driver {driver}"),
            None => name.to_owned(),
        }
    };
    let known = case
        .host
        .gpus
        .iter()
        .map(|gpu| line(CARD, Mark::Ok, with_driver(&card_name(gpu), gpu.card.group)));
    let unknown =
        visit.cards.iter().filter(|card| case.host.all_cards().all(|own| own.group != card.group));
    let unknown = unknown.map(|card| {
        let name = with_driver(card.group.log_name(), card.group);
        match card.barrier {
            Some(Barrier::Closed { .. } | Barrier::JoinedLate) => line(CARD, Mark::Ok, name),
            _ => line(CARD, Mark::Note, format!("{name}. BOINC does not have it.")),
        }
    });
    known.chain(unknown).collect()
}

fn opencl(inventory: &Inventory) -> Option<Checked> {
    let gpus = inventory.devices().filter(|(_, device)| device.kind != DeviceKind::Cpu);
    let names: Vec<_> = gpus.map(|(_, device)| device.name()).collect();
    (!names.is_empty()).then(|| line(OPENCL, Mark::Ok, format!("It lists {}.", and_list(&names))))
}

fn client(visit: &Visit, case: &Case) -> Vec<Checked> {
    let version = case.resolved.stated_client.filter(|_| visit.running.state.is_some());
    let runs =
        version.map(|version| line(BOINC, Mark::Ok, format!("Version {version} is running.")));
    let gaps = visit.gaps.iter().map(|gap| {
        let (text, step) = gap.words(Setup::of(case.host));
        let mark = if *gap == Gap::NotRunning { Mark::Fault } else { Mark::Note };
        Checked { step, ..line(BOINC, mark, text) }
    });
    runs.into_iter().chain(gaps).collect()
}

/// For each GPU that no project feeds.
fn other_projects(visit: &Visit, diagnosis: &Diagnosis) -> Vec<Checked> {
    let case = diagnosis.case;
    let Some(list) = visit.catalog.as_ref().or(visit.running.catalog.as_ref()) else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for card in &case.host.coprocs {
        let is_fed = diagnosis
            .gpus()
            .any(|(_, gpu)| gpu.had_tasks && gpu.gpu.is_some_and(|gpu| gpu.group == card.group));
        let names =
            catalog::projects_for(card.group, list, case.host, &case.scenario.attachments.all);
        if !is_fed && !names.is_empty() {
            let verb = if names.len() == 1 { "has" } else { "have" };
            let text = format!(
                "By BOINC's list, {} {verb} an app for the {}.",
                and_list(&names),
                card.name()
            );
            lines.push(Checked {
                step: "To add one, choose Tools, Add project in BOINC Manager.".to_owned(),
                ..line(PROJECTS, Mark::Note, text)
            });
        }
    }
    lines
}

/// Only the running client can tell. The state file lags.
fn tasks(visit: &Visit, case: &Case, report: &Report) -> Vec<Checked> {
    if visit.running.state.is_none() {
        return Vec::new();
    }
    let mut lines = Vec::new();
    for project in &case.scenario.attachments.all {
        let running: i64 = project.batches().map(|batch| batch.running).sum();
        if let (Some(name), 1..) = (project.label(), running) {
            let verb = if running == 1 { "is" } else { "are" };
            lines.push(line(
                TASKS,
                Mark::Ok,
                format!("{} of {name} {verb} running.", count(running as usize, "GPU task")),
            ));
        }
    }
    if lines.is_empty() {
        let step = if report.exit_status() == 1 {
            ""
        } else {
            "Nothing that was checked is in the way. Run this again in a minute."
        };
        lines.push(Checked {
            step: step.to_owned(),
            ..line(TASKS, Mark::Note, "No GPU task is running.")
        });
    }
    lines
}
