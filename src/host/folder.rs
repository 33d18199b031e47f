//! What can be wrong in a project's `apps/` tree and its `project.xml`.

/// Something that `update_versions` or `xadd` does not put into the database as it seems to say.
#[derive(Debug, Clone, PartialEq)]
pub struct FolderFault {
    /// A path from the project's folder, or an entry of `project.xml`.
    pub path: String,
    pub problem: FolderProblem,
}

#[derive(Debug, Clone, PartialEq)]
pub enum FolderProblem {
    /// `project.xml` does not list it. The database still may.
    UnlistedApp {
        app: String,
    },
    /// With the listed platform that it is closest to, if any is close.
    UnlistedPlatform {
        platform: String,
        meant: Option<String>,
    },
    BrokenProjectList {
        line: u32,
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
    BrokenVersionFile {
        line: u32,
    },
    /// `version.xml` lists it.
    MissingFile {
        name: String,
    },
    NoFiles,
    MainPrograms {
        count: usize,
    },
    /// Its `version.xml` has changed, and is never read again.
    EditedAfterPublishing,
    UnreadSettings {
        tags: Vec<&'static str>,
    },
}
