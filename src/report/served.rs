//! What each GPU and the CPU get, on the chosen server and on the others.

use super::Service;
use super::dispatch::{is_offered, obstacle};
use super::{OnServer, Served};
use crate::case::Case;
use crate::diagnosis::{Diagnosis, GpuDiagnosis, Outcome};
use crate::dispatch::{Dispatch, Row};
use crate::host::Attachment;
use crate::plan::{Resource, Server};
use crate::words::{self, Audience};

/// For each GPU at the verdict's project, and then for the CPU.
pub fn resources(diagnosis: &Diagnosis) -> Vec<Served> {
    resources_by(diagnosis, |_, own| own.clone())
}

/// What was seen stands for another server too, unless that server would do otherwise.
pub fn on_each_server(diagnosis: &Diagnosis) -> Vec<OnServer> {
    let lead = diagnosis.lead_project();
    let lead_number = lead.map_or(0, |project| project.number);
    let predicted_here: Vec<_> = lead
        .iter()
        .flat_map(|project| &project.gpus)
        .map(|own| own.as_predicted().map(|predicted| predicted.outcome()))
        .collect();
    let differs = |index: usize, predicted: &GpuDiagnosis| {
        predicted_here.get(index) != Some(&Some(predicted.outcome()))
    };
    let on_server = |server: Server| {
        let mut moved = diagnosis.case.scenario.clone();
        moved.project.server = server;
        let resources = moved.decide(|case| {
            let there = Diagnosis::of(case).leading_with(lead_number);
            resources_by(&there, |index, own| match own.as_predicted() {
                Some(predicted) if differs(index, &predicted) => predicted,
                _ => own.clone(),
            })
        });
        OnServer { server: server.to_string(), resources: resources.unwrap_or_default() }
    };
    Server::ALL.into_iter().map(on_server).collect()
}

/// `choose` may put another diagnosis in the place of the one for the GPU of that index.
fn resources_by<'a>(
    diagnosis: &Diagnosis<'a>,
    choose: impl Fn(usize, &GpuDiagnosis<'a>) -> GpuDiagnosis<'a>,
) -> Vec<Served> {
    let case = diagnosis.case;
    let mut resources = Vec::new();
    if let Some(project) = diagnosis.lead_project() {
        for (index, own) in project.gpus.iter().enumerate() {
            resources.extend(gpu(case, project.attachment, &choose(index, own)));
        }
    }
    if let Some(dispatch) = &case.dispatch {
        resources.push(cpu(case, dispatch));
    }
    resources
}

fn gpu(case: &Case, attachment: &Attachment, own: &GpuDiagnosis) -> Option<Served> {
    let service = match own.outcome() {
        Outcome::Eligible => Service::GpuJob,
        Outcome::BookedAsCpu => Service::BookedAsCpu,
        Outcome::Refused => Service::Nothing,
        Outcome::Unknown | Outcome::NoHost => Service::Unknown,
    };
    Some(Served {
        resource: own.gpu?.type_name.clone(),
        outcome: service,
        reason: words::account(case, attachment, own, Audience::Report).why.brief,
    })
}

fn cpu(case: &Case, dispatch: &Dispatch) -> Served {
    let offered =
        dispatch.rows.iter().filter(|row| row.resource == Resource::Cpu && is_offered(row));
    let furthest =
        offered.max_by_key(|row| (row.is_front_runner(), row.stopped.is_none(), row.stopped));
    let (service, reason) = match furthest {
        Some(row) => {
            (cpu_service(row), obstacle(row, dispatch).unwrap_or_else(|| words::version(row)))
        }
        None if case.project.lacks_some_apps() && !case.host.is_anonymous() => {
            (Service::Unknown, "only some apps seen".to_owned())
        }
        None => (Service::Nothing, "the project has no CPU version for this host".to_owned()),
    };
    Served { resource: "CPU".to_owned(), outcome: service, reason }
}

fn cpu_service(row: &Row) -> Service {
    let is_gpu_program = row.decision.is_some_and(|decision| decision.rules.books_gpu_as_cpu());
    match row.is_sent() {
        Some(true) if is_gpu_program => Service::BookedAsCpu,
        Some(true) => Service::CpuJob,
        Some(false) => Service::Nothing,
        None => Service::Unknown,
    }
}
