//! The versions that `update_versions` would make of `apps/APP/VERSION/PLATFORM__CLASS/`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Folder;
use super::entries;
use super::files::VERSION_FILE;
use super::project_list::ProjectList;
use crate::error::{Limit, Result};
use crate::host::{AppSettings, AppVersion, FolderFault, FolderProblem};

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

/// What the database holds before the run.
#[derive(Clone, Copy, Default)]
pub struct Published<'a> {
    pub versions: &'a [AppVersion],
    /// The project's folder as it was then.
    pub folder: Option<&'a Folder>,
}

pub fn read(folder: &Folder, list: &ProjectList, published: Published) -> Result<Tree> {
    let folders = version_folders(&folder.listing);
    Limit::APP_VERSIONS.check(folders.len())?;
    let rows: HashMap<_, _> = published.versions.iter().map(|row| (row.key(), row)).collect();
    let mut tree = Tree::default();
    let mut first_paths = BTreeMap::new();
    for (VersionFolder { app, version, target }, files) in folders {
        if list.lacks_app(app) {
            let problem = FolderProblem::UnlistedApp { app: app.to_owned() };
            tree.add_fault(&format!("apps/{app}"), problem);
        }
        let Some(version_num) = version_number(version) else {
            tree.add_fault(&format!("apps/{app}/{version}"), FolderProblem::NotAVersionNumber);
            continue;
        };
        let path = format!("apps/{app}/{version}/{target}");
        let target = Target::parse(target);
        for problem in
            list.platform_problem(target.platform).into_iter().chain(target.class_problem())
        {
            tree.add_fault(&path, problem);
        }

        let key = (app, target.platform, target.class, version_num);
        let version_file = format!("{path}/{VERSION_FILE}");
        let description = folder.files.get(&version_file);
        let is_beta = if let Some(row) = rows.get(&key) {
            // A row that exists is left alone, whatever its folder holds now.
            if published.folder.is_some_and(|old| old.files.get(&version_file) != description) {
                tree.add_fault(&path, FolderProblem::EditedAfterPublishing);
            }
            row.is_beta
        } else {
            match is_beta_if_published(description, &files, folder.lacks_programs) {
                Ok(is_beta) => is_beta,
                Err(problem) => {
                    tree.add_fault(&path, problem);
                    continue;
                }
            }
        };

        let first = first_paths.entry(key).or_insert(path.clone());
        if *first != path {
            tree.add_fault(&path, FolderProblem::SameVersionAs { path: first.clone() });
            continue;
        }
        tree.versions.push(AppVersion {
            app: app.to_owned(),
            platform: target.platform.to_owned(),
            version_num,
            plan_class: target.class.to_owned(),
            is_beta,
            settings: AppSettings { min_version: list.min_version(app), ..AppSettings::default() },
            ..AppVersion::default()
        });
    }
    Ok(tree)
}

/// Each with the paths of its files, from that folder.
fn version_folders(listing: &BTreeSet<String>) -> BTreeMap<VersionFolder<'_>, BTreeSet<&str>> {
    let mut folders = BTreeMap::<_, BTreeSet<_>>::new();
    for path in listing {
        let parts: Vec<_> = path.splitn(5, '/').collect();
        let ["apps", app, version, target, name] = parts[..] else { continue };
        let files = folders.entry(VersionFolder { app, version, target }).or_default();
        if !name.is_empty() && !name.ends_with('/') {
            files.insert(name);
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

/// A version is the files at the top of its folder, and those below that `version.xml` lists.
fn is_beta_if_published(
    description: Option<&Vec<u8>>,
    present: &BTreeSet<&str>,
    lacks_programs: bool,
) -> std::result::Result<bool, FolderProblem> {
    let described = match description {
        Some(bytes) => {
            entries::read(bytes).map_err(|line| FolderProblem::BrokenVersionFile { line })?
        }
        None => Vec::new(),
    };
    let is_taken =
        |name: &&str| !name.contains('/') && *name != VERSION_FILE && !name.ends_with(".sig");
    let mut taken: HashSet<_> = present.iter().copied().filter(is_taken).collect();
    let mut main_programs = 0;
    for file in described.iter().filter(|entry| entry.name == "file") {
        let name = file.fields.get("physical_name").map_or("", String::as_str);
        if !present.contains(name) && !lacks_programs {
            return Err(FolderProblem::MissingFile { name: name.to_owned() });
        }
        taken.insert(name);
        main_programs += usize::from(file.has_flag("main_program"));
    }
    match taken.len() {
        0 if !lacks_programs => Err(FolderProblem::NoFiles),
        2.. if main_programs != 1 => Err(FolderProblem::MainPrograms { count: main_programs }),
        _ => Ok(described.iter().any(|entry| entry.name == "beta" && entries::is_on(&entry.text))),
    }
}
