//! What the client's configuration files will do, and how they can be mended.

use super::{ConfigFix, DeviceTasks};
use crate::case::{Case, Input};
use crate::fixes::config::{MendedFile, mended_files};
use crate::words::{self, and_list, count};

pub fn tasks_at_once(case: &Case) -> Vec<DeviceTasks> {
    let describe = |load: &crate::client::DeviceLoad| DeviceTasks {
        group: load.device.card.group,
        device: load.device.number,
        name: load.device.card.name().to_owned(),
        tasks: load.tasks,
        limit: load.curb.map(|_| words::curbed(load, case.host).brief),
    };
    case.loads.iter().map(describe).collect()
}

pub fn fixes(input: &Input, case: &Case) -> Vec<ConfigFix> {
    let name = |file: &MendedFile| case.scenario.attachments.all.get(file.project?)?.label();
    mended_files(input, &[]).unwrap_or_default().iter().map(|file| fix(file, name(file))).collect()
}

pub fn fix(file: &MendedFile, project: Option<&str>) -> ConfigFix {
    let on_device = |&(group, number, tasks): &(crate::host::Group, i64, u32)| {
        format!("{} on {} {number}", count(tasks as usize, "task"), group.log_name())
    };
    let loads: Vec<_> = file.tasks_at_once.iter().map(on_device).collect();
    ConfigFix {
        file: file.file.to_string(),
        project: project.map(str::to_owned),
        changes: file.changes.clone(),
        needs_restart: file.needs_restart,
        effect: if loads.is_empty() {
            String::new()
        } else {
            format!("BOINC will then run {}.", and_list(&loads))
        },
    }
}
