//! `schedlens new`: a class, its folders and the steps to publish it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, anyhow};

use super::args::{self, New, NewKind};
use super::{files, project, write};
use crate::builder::{Built, Change, Interface, Needs, build};
use crate::case::Project;
use crate::case::gallery::gallery;
use crate::host::{BUDA_WRAPPER, Group};
use crate::read::Folder;
use crate::report::blocks::Block;
use crate::report::render;
use crate::words::{and_list, sentences};
use crate::{Format, Input};

pub fn run(arguments: New) -> Result<u8> {
    let options = args::Project {
        folder: Some(arguments.folder.clone()),
        app_versions: arguments.app_versions.clone(),
        server: arguments.server,
        // A version that waits for its program has still taken its number and its class.
        without_programs: true,
        ..args::Project::default()
    };
    let input = Input { is_whole_project: true, ..project::input(&options)? };
    let project = input.read_any()?.0.project;
    let folder = input.folder.clone().unwrap_or_default();
    let needs = needs(&arguments);
    let built =
        build(&Needs { app: app(&arguments, &needs, &project, &folder)?, ..needs }, &project);
    if built.classes.is_empty() {
        let causes = if built.problems.is_empty() {
            sentences(&built.remarks)
        } else {
            sentences(&built.problems)
        };
        return Err(anyhow!("nothing was written. {causes}"));
    }
    let changes = built.changes(&folder, &project)?;
    let takers = built.takers(&input, &changes)?;
    if !arguments.dry_run {
        write::uninterrupted(|| make(&arguments.folder, &changes))?;
    }
    files::print(&render::blocks(
        &layout(&built, &changes, &takers, arguments.dry_run),
        Format::Text,
        true,
    ))?;
    Ok(0)
}

fn needs(arguments: &New) -> Needs {
    use Group::{Amd, AppleGpu, IntelGpu, Nvidia};
    let is_for_nvidia_alone = arguments.gpu.iter().all(|&group| group == Nvidia);
    let (groups, interface): (&[_], _) = match arguments.kind {
        NewKind::Apple => (&[AppleGpu], Interface::Metal),
        NewKind::Docker if !is_for_nvidia_alone => (&[], Interface::OpenCl),
        NewKind::Cuda | NewKind::Docker => (&[Nvidia], Interface::Cuda),
        NewKind::Opencl => (&[Nvidia, Amd, IntelGpu], Interface::OpenCl),
    };
    let typed = |text: &Option<String>| text.clone().unwrap_or_default();
    let mut interfaces = Vec::new();
    for own in arguments
        .interface
        .iter()
        .copied()
        .chain(arguments.interface.is_empty().then_some(interface))
    {
        if !interfaces.contains(&own) {
            interfaces.push(own);
        }
    }
    Needs {
        groups: if arguments.gpu.is_empty() { groups } else { &arguments.gpu }.to_vec(),
        interfaces,
        is_in_docker: matches!(arguments.kind, NewKind::Docker),
        app: String::new(),
        name: typed(&arguments.name),
        memory_mb: typed(&arguments.memory),
        cpu_fraction: typed(&arguments.cpu_frac),
        needs_doubles: arguments.doubles,
        includes_old_macs: arguments.old_macs,
    }
}

fn app(arguments: &New, needs: &Needs, project: &Project, folder: &Folder) -> Result<String> {
    let list = folder.project_list();
    let ordinary = project.live_versions().map(|version| version.app.as_str()).chain(list.apps());
    let mut known: BTreeSet<_> = ordinary.filter(|&name| name != BUDA_WRAPPER).collect();
    if let Some(apps) = project.buda_apps.as_ref().filter(|_| needs.is_in_docker) {
        known = apps.iter().map(|app| app.name.as_str()).collect();
    }
    let names = Vec::from_iter(known);
    match (&arguments.app, &names[..]) {
        (Some(name), _) if names.is_empty() || names.contains(&&**name) || needs.is_in_docker => {
            Ok(name.clone())
        }
        (Some(name), _) => Err(anyhow!(
            "the project has no app {name}, only {}. For a new app, add it to project.xml first",
            and_list(&names)
        )),
        (None, [only]) => Ok((*only).to_owned()),
        (None, []) => Err(anyhow!("the folder shows no app. Name it with --app")),
        (None, _) => {
            Err(anyhow!("the project has the apps {}. Choose one with --app", and_list(&names)))
        }
    }
}

fn make(root: &Path, changes: &[Change]) -> Result<()> {
    let mut new_files =
        changes.iter().filter(|change| change.old.is_none()).map(|change| root.join(&change.path));
    if let Some(taken) = new_files.find(|path| path.symlink_metadata().is_ok()) {
        return Err(files::failure(&taken, "it is there already, so nothing was written"));
    }
    for Change { path, old, new } in changes {
        let path = root.join(path);
        if let Some(old) = old {
            write::replace(&path, old, new)?;
        } else {
            let folder = path.parent().unwrap_or(root);
            std::fs::create_dir_all(folder).map_err(|error| files::failure(folder, error))?;
            write::create(&path, new)?;
        }
    }
    Ok(())
}

fn layout(built: &Built, changes: &[Change], takers: &[&str], is_dry_run: bool) -> Vec<Block> {
    let change = |change: &Change| {
        format!("{} ({})", change.path, if change.old.is_some() { "added to" } else { "new" })
    };
    let who = match takers {
        [] => "No simulated host would get it. Check the limits, and whether a faster version is in its way.".to_owned(),
        _ => format!("{} of {} simulated hosts: {}.", takers.len(), gallery().len(), takers.join(", ")),
    };
    let needs_xadd = changes.iter().any(|change| change.path == Folder::PROJECT_LIST);
    let steps = built.steps(needs_xadd).into_iter().zip(1..);
    let mut blocks = vec![
        Block::Heading(if is_dry_run { "Would write" } else { "Wrote" }.to_owned()),
        Block::List(changes.iter().map(change).collect()),
        Block::Code(built.spec()),
        Block::Heading("Who would get it".to_owned()),
        Block::Paragraph(who),
    ];
    blocks.extend(built.remarks.iter().map(|&remark| Block::Paragraph(remark.to_owned())));
    blocks.push(Block::Heading("To publish it".to_owned()));
    blocks.extend(steps.map(|(step, number)| Block::Paragraph(format!("{number}. {step}"))));
    blocks
}
