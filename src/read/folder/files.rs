//! Which files of a project's folder matter. A shell opens no others, least of all its keys.

use std::collections::{BTreeMap, BTreeSet};

use super::project_list::ProjectList;
#[cfg(feature = "shell")]
use crate::read::config;

pub(super) const VERSION_FILE: &str = "version.xml";

/// All paths start inside the project's folder, with `/` between their parts.
#[derive(Clone, Default, PartialEq)]
pub struct Folder {
    /// The files that [`Folder::needs`].
    pub files: BTreeMap<String, Vec<u8>>,
    /// The paths under `apps/` and `buda_apps/`. That of a folder ends in `/`.
    pub listing: BTreeSet<String>,
    /// It is a copy without the programs, so those that a `version.xml` lists are taken to be there.
    pub lacks_programs: bool,
}

impl Folder {
    pub const PROJECT_LIST: &str = "project.xml";
    pub const BUDA_APPS: &str = "buda_apps";

    pub fn project_list(&self) -> ProjectList {
        self.files.get(Self::PROJECT_LIST).map(|bytes| ProjectList::read(bytes)).unwrap_or_default()
    }
}

#[cfg(feature = "shell")]
impl Folder {
    pub const CONFIGS: [&str; 2] = ["config.xml", "config_aux.xml"];
    pub const SPEC: &str = "plan_class_spec.xml";
    pub const TOP_FILES: [&str; 4] =
        [Self::SPEC, Self::CONFIGS[0], Self::CONFIGS[1], Self::PROJECT_LIST];
    pub const APPS: &str = "apps";

    pub fn needs(path: &str) -> bool {
        let parts: Vec<_> = path.split('/').collect();
        Self::TOP_FILES.contains(&path)
            || matches!(
                parts[..],
                [Self::APPS, _, _, _, VERSION_FILE]
                    | [Self::BUDA_APPS, _, "desc.json"]
                    | [Self::BUDA_APPS, _, _, "variant.json"]
            )
    }

    /// `update_versions` and the scheduler pass over every name that starts with a dot.
    pub fn lists(path: &str) -> bool {
        (path.starts_with("apps/") || path.starts_with("buda_apps/")) && !path.contains("/.")
    }

    /// Refuses a folder that holds nothing of a project.
    #[cfg(feature = "cli")]
    pub fn checked(self) -> crate::error::Result<Self> {
        if self.files.is_empty() && self.listing.is_empty() {
            return Err(crate::error::Error::wrong_kind(format!(
                "this is not a project's folder. It has no {}, and no apps/",
                Self::TOP_FILES.join(", ")
            )));
        }
        Ok(self)
    }

    #[cfg(feature = "cli")]
    pub fn spec(&self) -> Option<&Vec<u8>> {
        self.files.get(Self::SPEC)
    }

    /// With only the scheduler's options.
    pub fn configs(&self) -> impl Iterator<Item = Vec<u8>> {
        let options =
            |name| Some(config::write(&config::as_in_folder(name, self.files.get(name)?)));
        Self::CONFIGS.into_iter().filter_map(options).map(String::into_bytes)
    }
}
