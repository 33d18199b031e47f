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

impl Tree {
    fn add_fault(&mut self, path: &str, problem: FolderProblem) {
        self.faults.push(FolderFault { path: path.to_owned(), problem });
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct VersionFolder<'a> {
    app: &'a str,
    version: &'a str,
    /// The platform, and perhaps a class.
    target: &'a str,
}

/// A folder's name, `PLATFORM` or `PLATFORM__CLASS`.
struct Target<'a> {
    platform: &'a str,
    class: &'a str,
    /// A second `__` ends the class.
    has_more: bool,
}

impl<'a> Target<'a> {
    fn parse(name: &'a str) -> Self {
        let mut parts = name.split("__");
        Self {
            platform: parts.next().unwrap_or_default(),
            class: parts.next().unwrap_or_default(),
            has_more: parts.next().is_some(),
        }
    }

    fn class_problem(&self) -> Option<FolderProblem> {
        self.has_more.then(|| FolderProblem::ClassCutShort { class: self.class.to_owned() })
    }
}

pub fn read(folder: &Folder, list: &ProjectList) -> Result<Tree> {
    let folders = version_folders(&folder.listing);
    Limit::APP_VERSIONS.check(folders.len())?;
    let mut tree = Tree::default();
    let mut first_paths = BTreeMap::new();
    for (VersionFolder { app, version, target }, programs) in folders {
        if list.lacks_app(app) {
            tree.add_fault(&format!("apps/{app}"), FolderProblem::UnlistedApp);
        }
        let Some(version_num) = version_number(version) else {
            tree.add_fault(&format!("apps/{app}/{version}"), FolderProblem::NotAVersionNumber);
            continue;
        };
        let path = format!("apps/{app}/{version}/{target}");
        let target = Target::parse(target);
        let described = match folder.files.get(&format!("{path}/{VERSION_FILE}")) {
            Some(bytes) => entries::read(bytes),
            None => Some(Vec::new()),
        };

        let mut is_published = true;
        let problems = [
            list.platform_problem(target.platform),
            target.class_problem(),
            file_problem(described.as_deref(), &programs),
        ];
        for problem in problems.into_iter().flatten() {
            is_published &= !problem.is_fatal();
            tree.add_fault(&path, problem);
        }
        if !is_published {
            continue;
        }
        let key = (app, version_num, target.platform, target.class);
        let first = first_paths.entry(key).or_insert(path.clone());
        if *first != path {
            tree.add_fault(&path, FolderProblem::SameVersionAs { path: first.clone() });
            continue;
        }
        let is_beta_flag = |entry: &Entry| entry.name == "beta" && entries::is_on(&entry.text);
        tree.versions.push(AppVersion {
            app: app.to_owned(),
            platform: target.platform.to_owned(),
            version_num,
            plan_class: target.class.to_owned(),
            is_beta: described.iter().flatten().any(is_beta_flag),
            settings: list.settings_of(app),
            ..AppVersion::default()
        });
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
