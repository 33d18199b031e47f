//! The input after reading.

use super::{Attachments, Notes, Project, Settings};
use crate::host::Host;
use crate::plan::Context;

/// A fix or a what-if is a changed copy of this.
#[derive(Clone, Default)]
pub struct Scenario {
    pub host: Option<Host>,
    pub attachments: Attachments,
    pub project: Project,
    pub notes: Notes,
    pub settings: Settings,
}

impl Scenario {
    pub fn context(&self) -> Context {
        let given = &self.settings.context;
        let config = self.project.config.clone().unwrap_or_default();
        Context {
            preferences: self.project.preferences.clone().unwrap_or_default(),
            prefers_primary_platform: given.prefers_primary_platform
                || config.is_on("prefer_primary_platform"),
            config,
            buda_apps: self.project.buda_apps.clone(),
            ..given.clone()
        }
    }
}
