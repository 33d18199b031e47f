//! What can be wrong in a project's `apps/` tree.

/// A folder that `update_versions` does not turn into the version that it seems to be.
#[derive(Debug, Clone, PartialEq)]
pub struct FolderFault {
    /// From the project's folder.
    pub path: String,
    pub problem: FolderProblem,
}

#[derive(Debug, Clone, PartialEq)]
pub enum FolderProblem {
    /// `project.xml` does not list it. The database still may.
    UnlistedApp,
    /// With the listed platform that it is closest to, if any is close.
    UnlistedPlatform {
        platform: String,
        meant: Option<String>,
    },
    NotAVersionNumber,
    /// Only the text up to the second `__` is the class.
    ClassCutShort {
        class: String,
    },
    /// Another folder comes to the same version number.
    SameVersionAs {
        path: String,
    },
    BrokenVersionFile,
    /// `version.xml` lists it.
    MissingFile {
        name: String,
    },
    NoFiles,
    MainPrograms {
        count: usize,
    },
}

impl FolderProblem {
    /// Whether the folder certainly gives no version.
    pub fn is_fatal(&self) -> bool {
        !matches!(
            self,
            Self::UnlistedApp | Self::UnlistedPlatform { .. } | Self::ClassCutShort { .. }
        )
    }
}
