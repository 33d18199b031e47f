//! `project.xml`: the apps and platforms that were meant to be added to the database.

use std::collections::BTreeMap;

use super::Folder;
use super::entries::{self, Entry};
use crate::host::{FolderFault, FolderProblem};
use crate::read::public_versions::stock_platforms;

/// Columns of the app table that bear on scheduling, and that `xadd` does not fill.
const UNREAD_TAGS: [&str; 4] =
    ["beta", "homogeneous_redundancy", "homogeneous_app_version", "non_cpu_intensive"];

#[derive(Default)]
pub struct ProjectList {
    /// With each one's `min_version`.
    apps: BTreeMap<String, i64>,
    platforms: Vec<String>,
    pub faults: Vec<FolderFault>,
}

impl ProjectList {
    pub fn read(bytes: &[u8]) -> Self {
        let mut list = Self::default();
        let entries = entries::read(bytes).unwrap_or_else(|line| {
            let path = Folder::PROJECT_LIST.to_owned();
            list.faults
                .push(FolderFault { path, problem: FolderProblem::BrokenProjectList { line } });
            Vec::new()
        });
        for entry in entries {
            match (entry.name.as_str(), entry.fields.get("name")) {
                ("app", Some(name)) => list.add_app(name, &entry),
                ("platform", Some(name)) => list.platforms.push(name.clone()),
                _ => {}
            }
        }
        list
    }

    fn add_app(&mut self, name: &str, app: &Entry) {
        self.apps.insert(name.to_owned(), app.number("min_version").unwrap_or_default());
        let tags: Vec<_> =
            UNREAD_TAGS.into_iter().filter(|&tag| app.fields.contains_key(tag)).collect();
        if !tags.is_empty() {
            let path = format!("App {name} in project.xml");
            self.faults.push(FolderFault { path, problem: FolderProblem::UnreadSettings { tags } });
        }
    }

    #[cfg(feature = "cli")]
    pub fn apps(&self) -> impl Iterator<Item = &str> {
        self.apps.keys().map(String::as_str)
    }

    pub fn min_version(&self, app: &str) -> i64 {
        self.apps.get(app).copied().unwrap_or_default()
    }

    /// A file that lists no app says nothing of apps.
    pub fn lacks_app(&self, app: &str) -> bool {
        !self.apps.is_empty() && !self.apps.contains_key(app)
    }

    /// Without a list of its own, a project is taken to have the stock platforms.
    pub fn platform_problem(&self, platform: &str) -> Option<FolderProblem> {
        let mut known: Vec<_> = self.platforms.iter().map(String::as_str).collect();
        if known.is_empty() {
            known.extend(stock_platforms());
        }
        if known.contains(&platform) {
            return None;
        }
        let is_close =
            |name: &&str| platform.starts_with(*name) || strsim::levenshtein(name, platform) <= 2;
        let meant = known.into_iter().find(is_close).map(str::to_owned);
        Some(FolderProblem::UnlistedPlatform { platform: platform.to_owned(), meant })
    }
}
