//! What `--fix` can do. No cure resets, detaches or aborts anything.

use super::Examination;
use crate::case::Case;
use crate::diagnosis::{Diagnosis, HostStop, IdleCard, Obstacle, ProjectDiagnosis};
use crate::error::Result;
use crate::host::{Activity, HoldReason, HostEvent, Pause, PauseReason};
use crate::report::offers::{Offer, Request, offers};
use crate::words::Terms;

pub struct Cures {
    pub files: Vec<Offer>,
    pub calls: Vec<Call>,
}

impl Cures {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.calls.is_empty()
    }
}

/// Something to ask of the running client.
#[derive(PartialEq)]
pub struct Call {
    pub description: String,
    /// GUI RPC requests, in order.
    pub requests: Vec<String>,
}

impl Call {
    pub fn read_configuration() -> Self {
        Self {
            description: "Have BOINC read its configuration files.".to_owned(),
            requests: vec!["<read_cc_config/>".to_owned()],
        }
    }

    fn resume(activity: Activity) -> Self {
        let (mode, what) = match activity {
            Activity::Computing => ("run", "computing"),
            Activity::Gpu => ("gpu", "GPU computing"),
            Activity::Network => ("network", "network activity"),
        };
        Self {
            description: format!("Resume {what}, based on the preferences."),
            requests: vec![format!(
                "<set_{mode}_mode>\n<auto/>\n<duration>0</duration>\n</set_{mode}_mode>"
            )],
        }
    }
}

impl Examination {
    /// With requests, only those are granted.
    pub fn cures(&self, requests: &[Request]) -> Result<Cures> {
        let (scenario, _) = self.input.read()?;
        let files = offers(&self.input, requests)?;
        let can_call = requests.is_empty() && self.running.state.is_some();
        let calls = if can_call { scenario.decide(|case| self.calls(case))? } else { Vec::new() };
        Ok(Cures { files, calls })
    }

    fn calls(&self, case: &Case) -> Vec<Call> {
        let mut calls = Vec::new();
        if case.host.saw(&HostEvent::ConfigPending { needs_restart: false }) {
            calls.push(Call::read_configuration());
        }
        for (project, gpu) in Diagnosis::of(case).gpus() {
            for problem in gpu.current() {
                let call = match problem.obstacle {
                    Obstacle::Host(HostStop::Paused(Pause {
                        activity,
                        reason: PauseReason::UserRequest,
                    })) => Some(Call::resume(activity)),
                    Obstacle::IdleCard(IdleCard::OldLimit) => Some(Call::read_configuration()),
                    Obstacle::Held(reason) => self.lift(reason, project, case),
                    _ => None,
                };
                calls.extend(call.filter(|call| !calls.contains(call)));
            }
        }
        calls
    }

    fn lift(&self, reason: HoldReason, project: &ProjectDiagnosis, case: &Case) -> Option<Call> {
        let attachment = project.attachment;
        let (name, url) = (attachment.label()?, attachment.master_url.as_ref()?);
        let about = |call: &str, more: &str| {
            format!("<{call}>\n<project_url>{url}</project_url>\n{more}</{call}>")
        };
        // An account manager would undo these two, so the checklist says where they are set.
        let is_own_choice = !Terms::of_project(case.host, attachment, None).is_managed;
        let (description, mut requests) = match reason {
            HoldReason::NoNewTasks if is_own_choice => (
                format!("Allow new tasks of {name}, and update it."),
                vec![about("project_allowmorework", "")],
            ),
            HoldReason::ProjectSuspended if is_own_choice => {
                (format!("Resume {name}, and update it."), vec![about("project_resume", "")])
            }
            HoldReason::TaskSuspended => {
                let tasks = self.running.suspended_tasks(attachment.url.as_ref()?);
                let resume = |task| about("resume_result", &format!("<name>{task}</name>\n"));
                (
                    format!("Resume the suspended tasks of {name}, and update it."),
                    tasks.into_iter().map(resume).collect(),
                )
            }
            HoldReason::BackedOff { .. } | HoldReason::RequestsFailing { .. }
                if project.is_wrong() =>
            {
                (format!("Update {name}."), Vec::new())
            }
            _ => return None,
        };
        requests.push(about("project_update", ""));
        Some(Call { description, requests })
    }
}
