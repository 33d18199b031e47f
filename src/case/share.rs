//! What a link or a facts file holds of a scenario.

use super::Scenario;
use crate::host::{Attachment, ProjectFiles};
use crate::plan::spec::Tag;
use crate::read::{app_versions, preferences, secrets};
use crate::stored::Facts;

impl Scenario {
    pub fn facts(&self, with_project_files: bool) -> Facts {
        let facts = Facts {
            server: self.project.server.to_string(),
            settings: self.shared_settings(),
            classes: self.project.classes.clone(),
            host: self.host.clone(),
            attachments: self
                .attachments
                .all
                .iter()
                .chain(&self.attachments.hearsay)
                .map(shared)
                .collect(),
            ..Facts::default()
        };
        if !with_project_files {
            return facts;
        }
        let spec = self.project.spec.as_deref().filter(|bytes| !secrets::holds_host_text(bytes));
        let files = ProjectFiles {
            spec: spec.map(|bytes| String::from_utf8_lossy(&secrets::masked(bytes)).into_owned()),
            app_versions: self.project.versions.as_deref().map(app_versions::write),
            preferences: deciding_preferences(self),
        };
        Facts { files, ..facts }
    }

    /// The request is already chosen, and the project goes by the name that is stored.
    fn shared_settings(&self) -> Vec<(String, String)> {
        let is_kept = |(key, _): &&(String, String)| key != "request" && key != "project";
        let mut settings: Vec<_> = self.settings.shown().filter(is_kept).cloned().collect();
        let chosen = self.attachments.chosen.and_then(|index| self.attachments.all[index].label());
        if let Some(name) = chosen {
            settings.push(("project".to_owned(), name.to_owned()));
        }
        settings
    }
}

/// Once documents are merged, a project that has a name needs no URL.
fn shared(attachment: &Attachment) -> Attachment {
    let url = attachment.url.clone().filter(|_| attachment.name.is_none());
    Attachment { url, ..attachment.clone() }
}

/// Only the switches that the scheduler acts on, and the preferences that the spec names.
fn deciding_preferences(scenario: &Scenario) -> Option<String> {
    let spec = scenario.project.parse_spec().ok().flatten().unwrap_or_default();
    let named = spec
        .classes
        .iter()
        .flat_map(|class| [Tag::PrefsName, Tag::GpuUtilization].map(|tag| class.text(tag)));
    let names: Vec<_> =
        preferences::SWITCHES.into_iter().chain(["max_cpus"]).chain(named).collect();
    let kept = scenario
        .project
        .preferences
        .as_ref()?
        .0
        .iter()
        .filter(|(name, value)| names.contains(&name.as_str()) && !value.contains('<'));
    let elements: String = kept.map(|(name, value)| format!("<{name}>{value}</{name}>")).collect();
    Some(format!("<project_preferences>{elements}</project_preferences>"))
}
