//! What a volunteer can ask of the configuration, and what would cure an idle GPU.

use super::editor::{Editor, block, element};
use crate::case::{Case, Configuration};
use crate::client::Curb;
use crate::diagnosis::{Diagnosis, HostStop, IdleCard, Obstacle};
use crate::error::{Error, Result};
use crate::host::{Attachment, ConfigFile, Group, HoldReason};
use crate::read::client_config::{AppEntry, Content, Mend, Options, Setting};
use crate::words::{count, share_for};

/// A project goes by its place among the host's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wish {
    UseAllGpus,
    #[cfg_attr(not(feature = "shell"), expect(dead_code))]
    Exclude {
        project: usize,
        group: Group,
        device: i64,
    },
    TasksPerGpu {
        project: usize,
        tasks: u32,
    },
    /// Undoes `no_gpus`, `no_opencl` and `ignore_*_dev`.
    SwitchOn,
    Include {
        project: usize,
    },
    Unlimit {
        project: usize,
    },
}

impl Wish {
    pub const MOST_TASKS: u32 = 10;

    /// Only for a card that nothing else keeps busy, since a setting is otherwise a choice.
    pub(super) fn cures(diagnosis: &Diagnosis) -> Vec<Self> {
        let case = diagnosis.case;
        let mut cures = Vec::new();
        for (project, gpu) in diagnosis.gpus() {
            let is_own = |group| gpu.gpu.is_none_or(|gpu| gpu.group == group);
            let is_idle =
                !case.loads.iter().any(|load| load.tasks > 0 && is_own(load.device.card.group));
            cures.extend(gpu.current().filter_map(|problem| match problem.obstacle {
                Obstacle::Host(
                    HostStop::GpusSwitchedOff
                    | HostStop::OpenClSwitchedOff
                    | HostStop::Ignored { .. },
                ) => Some(Self::SwitchOn),
                Obstacle::IdleCard(IdleCard::LeftOut(_)) => Some(Self::UseAllGpus),
                Obstacle::Held(HoldReason::Excluded) if is_idle => {
                    Some(Self::Include { project: project.number })
                }
                _ => None,
            }));
        }
        cures.extend(case.loads.iter().filter_map(|load| {
            let project = load.project?;
            match load.curb? {
                Curb::ShareTooLarge(share) => {
                    Some(Self::TasksPerGpu { project, tasks: share.round().min(4.0) as u32 })
                }
                Curb::ShareJustOver(share) => {
                    Some(Self::TasksPerGpu { project, tasks: (1.0 / share).round() as u32 })
                }
                Curb::MaxConcurrent(_) if load.tasks == 0 => Some(Self::Unlimit { project }),
                _ => None,
            }
        }));
        // With the better card excluded, the lesser one was meant to work.
        if cures.contains(&Self::UseAllGpus) {
            cures.retain(|cure| !matches!(cure, Self::Include { .. }));
        }
        cures
    }

    /// The file that it is about, and that file's project.
    pub(super) fn file(self) -> (ConfigFile, Option<usize>) {
        match self {
            Self::TasksPerGpu { project, .. } | Self::Unlimit { project } => {
                (ConfigFile::Apps, Some(project))
            }
            _ => (ConfigFile::Client, None),
        }
    }

    /// "Read config files" applies only a new exclusion and a limit.
    pub(super) fn needs_restart(self) -> bool {
        !matches!(self, Self::Exclude { .. } | Self::Unlimit { .. })
    }

    pub(super) fn title(self, projects: &[Attachment]) -> String {
        let name = |project: usize| {
            projects.get(project).and_then(Attachment::label).unwrap_or("the project")
        };
        match self {
            Self::UseAllGpus => "Use all cards.".to_owned(),
            Self::SwitchOn => "Let BOINC use the GPU again.".to_owned(),
            Self::Exclude { project, group, device } => {
                format!("Keep {} {device} from {}.", group.log_name(), name(project))
            }
            Self::Include { project } => format!("Let {} use the GPU.", name(project)),
            Self::TasksPerGpu { project, tasks } => {
                format!("Run {} of {} on each card.", count(tasks as usize, "task"), name(project))
            }
            Self::Unlimit { project } => {
                format!("Lift the limit on the running tasks of {}.", name(project))
            }
        }
    }

    pub(super) fn edit(self, editor: &mut Editor, file: &Configuration, case: &Case) -> Result<()> {
        let project = |number: usize| {
            case.scenario
                .attachments
                .all
                .get(number)
                .ok_or_else(|| Error::bad_option("there is no such project"))
        };
        let edited = match (self, &file.text.content) {
            (Self::UseAllGpus, Content::Options(options)) => use_all_gpus(editor, options),
            (Self::SwitchOn, Content::Options(options)) => {
                let switches =
                    ["no_gpus", "no_opencl"].into_iter().filter_map(|name| options.switch(name));
                switches
                    .chain(options.ignored.iter().map(|(_, device)| device.at))
                    .try_for_each(|at| editor.mend(&Mend::Remove(at)))
            }
            (Self::Exclude { project: number, group, device }, _) => {
                exclude(editor, project(number)?, (group, device), case)?
            }
            (Self::Include { project: number }, Content::Options(options)) => {
                let url = &project(number)?.url;
                let mut own = options
                    .exclusions
                    .iter()
                    .filter(|entry| crate::host::site(&entry.url.value) == *url);
                own.try_for_each(|entry| editor.mend(&Mend::Remove(entry.at)))
            }
            (Self::TasksPerGpu { project: number, tasks }, Content::Apps(apps)) => {
                set_share(editor, project(number)?, &apps.entries, tasks)?
            }
            (Self::Unlimit { .. }, Content::Apps(apps)) => {
                let mut limits = apps
                    .entries
                    .iter()
                    .filter_map(|entry| entry.max_concurrent.as_ref())
                    .chain(&apps.project_limit);
                // A limit whose entry is deleted stays in force until a restart.
                limits.try_for_each(|limit| set(editor, limit, 0))
            }
            _ => None,
        };
        edited.ok_or_else(|| {
            Error::damaged(format!("{} must be mended by hand first", file.text.file))
        })
    }
}

fn set<T>(editor: &mut Editor, setting: &Setting<T>, value: impl ToString) -> Option<()> {
    editor.mend(&Mend::Replace(setting.value_at, value.to_string()))
}

fn use_all_gpus(editor: &mut Editor, options: &Options) -> Option<()> {
    match options.value("use_all_gpus") {
        Some(switch) if switch.value != 0.0 => Some(()),
        Some(switch) => set(editor, switch, 1),
        None => editor.add_option(&element("use_all_gpus", 1)),
    }
}

fn exclude(
    editor: &mut Editor,
    project: &Attachment,
    (group, number): (Group, i64),
    case: &Case,
) -> Result<Option<()>> {
    let device = case.host.gpus.iter().find(|gpu| (gpu.card.group, gpu.number) == (group, number));
    let device = device.ok_or_else(|| {
        Error::bad_option(format!("this computer has no {} {number}", group.log_name()))
    })?;
    let url = project
        .master_url
        .as_ref()
        .ok_or_else(|| Error::bad_option("the input does not give that project's address"))?;
    let is_there = project.exclusions.iter().any(|known| {
        known.what.is_for_all_apps
            && known.what.device == Some(number)
            && known.what.gpu_type.as_ref() == Some(&device.card.type_name)
    });
    let inside = [
        element("url", url),
        element("type", &device.card.type_name),
        element("device_num", number),
    ];
    Ok(if is_there {
        Some(())
    } else {
        editor.add_option(&block("exclude_gpu", &inside.join("\n")))
    })
}

/// For each app that has GPU tasks on hand. Each keeps the share of a CPU that it has.
fn set_share(
    editor: &mut Editor,
    project: &Attachment,
    entries: &[AppEntry],
    tasks: u32,
) -> Result<Option<()>> {
    if !(1..=Wish::MOST_TASKS).contains(&tasks) {
        return Err(Error::bad_option(format!(
            "a card can be given 1 to {} tasks",
            Wish::MOST_TASKS
        )));
    }
    let mut batches: Vec<_> = project.batches().collect();
    batches.dedup_by_key(|batch| &batch.app);
    if batches.is_empty() {
        return Err(Error::bad_option(
            "that project has no GPU task on hand, so its apps are not known",
        ));
    }
    let share = share_for(tasks);
    Ok(batches.into_iter().try_for_each(|batch| {
        let own: Vec<_> = entries
            .iter()
            .filter(|entry| entry.name.as_ref().is_some_and(|name| name.value == batch.app))
            .collect();
        own.iter()
            .filter_map(|entry| entry.gpus.as_ref())
            .try_for_each(|gpus| set(editor, gpus, share))?;
        let cpus = if batch.cpus > 0.0 { batch.cpus } else { 1.0 };
        let shares = block(
            "gpu_versions",
            &[element("gpu_usage", share), element("cpu_usage", cpus)].join("\n"),
        );
        match own.iter().rfind(|entry| !entry.is_version) {
            Some(entry) if entry.gpus.is_some() => Some(()),
            Some(entry) => editor.mend(&Mend::Insert(entry.end, shares)),
            None => editor.add(&block("app", &[element("name", &batch.app), shares].join("\n"))),
        }
    }))
}
