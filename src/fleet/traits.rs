//! What is kept of a host that a log or a result table names, to sort it by.

use crate::case::Case;
use crate::diagnosis::at_server::predicted_cause;
use crate::host::{Cause, Coproc, Group, MB, Os, Version};
use crate::plan::check::Quantity;
use crate::source::prefix;

const LONGEST_TEXT: usize = 80;
const MOST_GPUS: usize = 8;

pub struct Traits {
    pub client: Option<Version>,
    pub os: Option<Os>,
    pub os_name: Option<Box<str>>,
    /// As a class tests it.
    pub os_version: Option<i64>,
    pub platform: Option<Box<str>>,
    pub cpu_vendor: Option<Box<str>>,
    pub gpus: Vec<GpuTraits>,
    /// It has no GPU beyond those.
    pub lists_all: bool,
}

pub struct GpuTraits {
    pub group: Group,
    pub model: Box<str>,
    /// NVIDIA's alone is stored as a number.
    pub driver: Option<i64>,
    /// Of a name that was sold with several chips, the newest, which is nearly always the commonest.
    pub capability: Option<i64>,
    pub megabytes: Option<i64>,
    pub is_eligible: bool,
    pub refusal: Option<Cause>,
}

impl Traits {
    pub fn of<'a>(case: &'a Case<'a>) -> Self {
        let (host, machine) = (case.host, &case.host.machine);
        let text = |text: Option<&str>| text.map(|text| prefix(text, LONGEST_TEXT).into());
        let highest = |quantity, gpu| {
            let figure = case.view.measure(quantity, gpu).value()?;
            (figure.high > 0.0).then_some(figure.high as i64)
        };
        let of_gpu = |gpu: &'a Coproc| GpuTraits {
            group: gpu.group,
            // Older drivers leave the maker off the name.
            model: prefix(gpu.name().trim_start_matches("NVIDIA "), LONGEST_TEXT).into(),
            driver: highest(Quantity::CudaDriver, Some(gpu)),
            capability: highest(Quantity::Capability, Some(gpu)),
            megabytes: gpu.memory().map(|bytes| (bytes / MB) as i64),
            is_eligible: case.sends_task_for(gpu.group) == Some(true),
            // The built-in classes may not be the project's.
            refusal: predicted_cause(case, gpu).filter(|_| case.project.names_classes()),
        };
        Self {
            client: machine.client.value(),
            os: host.os(),
            os_name: text(machine.os_name.text()),
            os_version: highest(Quantity::OsVersion, None),
            platform: text(machine.platform.text()),
            cpu_vendor: text(machine.cpu_vendor.text()),
            gpus: host.coprocs.iter().take(MOST_GPUS).map(of_gpu).collect(),
            lists_all: host.lists_all(),
        }
    }

    pub fn gpu(&self, group: Option<Group>) -> Option<&GpuTraits> {
        self.gpus.iter().find(|gpu| Some(gpu.group) == group)
    }
}
