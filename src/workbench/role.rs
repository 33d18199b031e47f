//! What a text is for.

use serde::{Deserialize, Serialize};

use crate::read::own_files::{self, Saved};
use crate::read::{Folder, Kind, Sketch, glance};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Host,
    Project,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Host,
    SavedReport,
    Spec,
    AppVersions,
    /// A project's folder, shown as the paths under its `apps/`, one a line.
    AppsFolder,
    Config,
    Preferences,
    /// It stands on the project's side, and is none of the project's files.
    Stray,
}

impl Role {
    pub fn side(self) -> Side {
        if matches!(self, Self::Host | Self::SavedReport) { Side::Host } else { Side::Project }
    }

    /// Whether a later document of the other role takes this one's place.
    pub(super) fn yields_to(self, other: Self) -> bool {
        self == other && !matches!(self, Self::Host | Self::Config | Self::Stray)
    }

    /// The name of a document that comes from no file.
    pub(super) fn usual_name(self) -> &'static str {
        match self {
            Self::Host => "paste",
            Self::SavedReport => "saved report",
            Self::Spec => Folder::SPEC,
            Self::AppVersions => "app versions",
            Self::AppsFolder => "apps/",
            Self::Config => "config.xml",
            Self::Preferences => "preferences",
            Self::Stray => "other text",
        }
    }
}

/// What a look at a text's start tells.
#[derive(Default)]
pub struct Look {
    /// `None` if nothing is recognised.
    pub role: Option<Role>,
    pub sketch: Sketch,
}

impl Look {
    pub fn at(bytes: &[u8]) -> Self {
        let plain = |role| Self { role: Some(role), ..Self::default() };
        if own_files::saved_json(glance::start_of(bytes)).is_some() {
            let is_report = matches!(own_files::saved_json(bytes), Some(Ok(Saved::Report(_))));
            return plain(if is_report { Role::SavedReport } else { Role::Host });
        }
        let (kinds, sketch) = glance::survey(bytes);
        let role = kinds.first().map(|&first| {
            match kinds.iter().all(|&kind| kind == first).then_some(first) {
                Some(Kind::Spec) => Role::Spec,
                Some(Kind::AppVersions) => Role::AppVersions,
                Some(Kind::ServerConfig) => Role::Config,
                Some(Kind::Preferences) => Role::Preferences,
                _ => Role::Host,
            }
        });
        Self { role, sketch }
    }

    /// A text that is not recognised is taken for one of the project's files only if it bears a
    /// mark of one, so that its fault is named.
    pub(super) fn role_or_guess(&self, file_name: &str, bytes: &[u8], side: Side) -> Role {
        let has = |word: &str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
        match self.role {
            Some(role) => role,
            None if file_name.contains("plan_class_spec") => Role::Spec,
            None if side == Side::Host => Role::Host,
            None if has("plan_class>") || has("plan_classes") => Role::Spec,
            None if has("version_num") => Role::AppVersions,
            None if has("<config>") => Role::Config,
            None => Role::Stray,
        }
    }
}
