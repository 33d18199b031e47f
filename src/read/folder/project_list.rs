//! `project.xml`: the apps and platforms that were meant to be added to the database.

use std::collections::BTreeMap;

use super::entries::{self, Entry};
use crate::error::{Error, Result};
use crate::host::{AppSettings, FolderProblem};
use crate::read::public_versions::stock_platforms;

#[derive(Default)]
pub struct ProjectList {
    apps: BTreeMap<String, AppSettings>,
    platforms: Vec<String>,
}

impl ProjectList {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let entries =
            entries::read(bytes).ok_or_else(|| Error::damaged("this is not well-formed XML"))?;
        let mut list = Self::default();
        for entry in entries {
            match (entry.name.as_str(), entry.fields.get("name")) {
                ("app", Some(name)) => _ = list.apps.insert(name.clone(), settings(&entry)),
                ("platform", Some(name)) => list.platforms.push(name.clone()),
                _ => {}
            }
        }
        Ok(list)
    }

    pub fn settings_of(&self, app: &str) -> AppSettings {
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

fn settings(app: &Entry) -> AppSettings {
    AppSettings {
        id: None,
        is_beta: app.has_flag("beta"),
        min_version: app.number("min_version").unwrap_or_default(),
        redundancy: app.number("homogeneous_redundancy").unwrap_or_default(),
        keeps_one_version: app.has_flag("homogeneous_app_version"),
        is_non_cpu_intensive: app.has_flag("non_cpu_intensive"),
    }
}
