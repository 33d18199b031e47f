//! The versions that `update_versions` would make of `apps/APP/VERSION/PLATFORM__CLASS/`.

use std::collections::{BTreeMap, BTreeSet};

use super::Folder;
use super::entries::{self, Entry};
use super::files::VERSION_FILE;
use super::project_list::ProjectList;
use crate::error::{Limit, Result};
use crate::host::{AppVersion, FolderFault, FolderProblem};

#[derive(Default)]
pub struct Tree {
    pub versions: Vec<AppVersion>,
    pub faults: Vec<FolderFault>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct VersionFolder<'a> {
    app: &'a str,
    version: &'a str,
    /// The platform, and perhaps a class.
    target: &'a str,
}

pub fn read(folder: &Folder, list: &ProjectList) -> Result<Tree> {
    let folders = version_folders(&folder.listing);
    Limit::APP_VERSIONS.check(folders.len())?;
    let (mut tree, mut first_paths) = (Tree::default(), BTreeMap::new());
    for (VersionFolder { app, version, target }, programs) in folders {
        if list.lacks_app(app) {
            tree.faults.push(FolderFault {
                path: format!("apps/{app}"),
                problem: FolderProblem::UnlistedApp,
            });
        }
        let Some(version_num) = version_number(version) else {
            let path = format!("apps/{app}/{version}");
            tree.faults.push(FolderFault { path, problem: FolderProblem::NotAVersionNumber });
            continue;
        };
        let path = format!("apps/{app}/{version}/{target}");
        let mut parts = target.split("__");
        let (platform, class) =
            (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let described = match folder.files.get(&format!("{path}/{VERSION_FILE}")) {
            Some(bytes) => entries::read(bytes),
            None => Some(Vec::new()),
        };

        let mut problems = Vec::from_iter(list.platform_problem(platform));
        if parts.next().is_some() {
            problems.push(FolderProblem::ClassCutShort { class: class.to_owned() });
        }
        problems.extend(file_problem(described.as_deref(), &programs));
        if !problems.iter().any(FolderProblem::is_fatal) {
            let first =
                first_paths.entry((app, version_num, platform, class)).or_insert(path.clone());
            if *first == path {
                let is_beta_flag =
                    |entry: &Entry| entry.name == "beta" && entries::is_on(&entry.text);
                tree.versions.push(AppVersion {
                    app: app.to_owned(),
                    platform: platform.to_owned(),
                    version_num,
                    plan_class: class.to_owned(),
                    is_beta: described.iter().flatten().any(is_beta_flag),
                    settings: list.settings_of(app),
                    ..AppVersion::default()
                });
            } else {
                problems.push(FolderProblem::SameVersionAs { path: first.clone() });
            }
        }
        tree.faults.extend(
            problems.into_iter().map(|problem| FolderFault { path: path.clone(), problem }),
        );
    }
    Ok(tree)
}

/// Each with the names of the files that it would publish.
fn version_folders(listing: &BTreeSet<String>) -> BTreeMap<VersionFolder<'_>, BTreeSet<&str>> {
    let mut folders = BTreeMap::<_, BTreeSet<_>>::new();
    for path in listing {
        let parts: Vec<_> = path.split('/').collect();
        let [_, app, version, target, name, ..] = parts[..] else { continue };
        let programs = folders.entry(VersionFolder { app, version, target }).or_default();
        if !name.is_empty() && name != VERSION_FILE && !name.ends_with(".sig") {
            programs.insert(name);
        }
    }
    folders
}

/// The part behind the dot is an integer, so `1.5` and `1.05` are both 105.
fn version_number(name: &str) -> Option<i64> {
    let mut parts = name.split('.').map(|part| part.parse::<u32>().ok().map(i64::from));
    let first = parts.next()??;
    match parts.next() {
        Some(second) => Some(100 * first + second?),
        None => Some(first),
    }
}

/// `described` is the content of `version.xml`, unless that is broken.
fn file_problem(described: Option<&[Entry]>, programs: &BTreeSet<&str>) -> Option<FolderProblem> {
    let Some(described) = described else { return Some(FolderProblem::BrokenVersionFile) };
    let mut main_programs = 0;
    for file in described.iter().filter(|entry| entry.name == "file") {
        let name = file.fields.get("physical_name").cloned().unwrap_or_default();
        if !programs.contains(name.as_str()) {
            return Some(FolderProblem::MissingFile { name });
        }
        main_programs += usize::from(file.has_flag("main_program"));
    }
    match programs.len() {
        0 => Some(FolderProblem::NoFiles),
        1 => None,
        _ => (main_programs != 1).then_some(FolderProblem::MainPrograms { count: main_programs }),
    }
}

#[test]
fn a_versions_second_part_is_an_integer() {
    let numbers = ["1.5", "1.05", "1.50", "7", "1.2.3", "v1", "1.x"].map(version_number);
    assert_eq!(numbers, [Some(105), Some(105), Some(150), Some(7), Some(102), None, None]);
}
