//! The app versions that the database holds once `xadd` and `update_versions` have run.

use std::collections::{HashMap, HashSet};

use super::Folder;
use super::apps_tree::{self, Published, Tree};
use super::project_list::ProjectList;
use crate::error::Result;
use crate::host::{AppVersion, FolderFault, FolderProblem};

#[derive(Default)]
pub struct Deployment {
    /// `None` if neither a table nor `apps/` tells.
    pub versions: Option<Vec<AppVersion>>,
    pub faults: Vec<FolderFault>,
}

impl Folder {
    /// `table` is what the database holds now, and `deployed` is this folder as it was last deployed.
    pub fn deploy(
        &self,
        table: Option<Vec<AppVersion>>,
        deployed: Option<&Self>,
    ) -> Result<Deployment> {
        let list = self.project_list();
        let old_list = deployed.unwrap_or(self).project_list();
        let mut published = table.clone().unwrap_or_default();
        if let Some(old) = deployed {
            let in_table = Published { versions: &published, folder: None };
            published.extend(apps_tree::read(old, &old_list, in_table)?.versions);
        }
        let tree =
            apps_tree::read(self, &list, Published { versions: &published, folder: deployed })?;
        let mut deployment = match table {
            Some(rows) => added_to(with_changed_minimums(rows, &old_list, &list), tree),
            None if tree.versions.is_empty() && tree.faults.is_empty() => Deployment::default(),
            None => Deployment { versions: Some(tree.versions), faults: tree.faults },
        };
        deployment.faults.extend(list.faults);
        Ok(deployment)
    }
}

/// Where the list is unchanged, the table may show a later edit of the database.
fn with_changed_minimums(
    mut rows: Vec<AppVersion>,
    old: &ProjectList,
    new: &ProjectList,
) -> Vec<AppVersion> {
    for row in rows.iter_mut().filter(|row| old.min_version(&row.app) != new.min_version(&row.app))
    {
        row.settings.min_version = new.min_version(&row.app);
    }
    rows
}

fn added_to(rows: Vec<AppVersion>, Tree { versions: mut added, mut faults }: Tree) -> Deployment {
    let keys: HashSet<_> = rows.iter().map(AppVersion::key).collect();
    let apps: HashMap<_, _> = rows.iter().map(|row| (&row.app, row.settings)).collect();
    let platforms: HashSet<_> = rows.iter().map(|row| &row.platform).collect();
    added.retain(|version| !keys.contains(&version.key()));
    for version in &mut added {
        version.settings = apps.get(&version.app).copied().unwrap_or(version.settings);
    }
    faults.retain(|fault| match &fault.problem {
        FolderProblem::UnlistedApp { app } => !apps.contains_key(app),
        FolderProblem::UnlistedPlatform { platform, .. } => !platforms.contains(platform),
        _ => true,
    });
    Deployment { versions: Some([rows, added].concat()), faults }
}
