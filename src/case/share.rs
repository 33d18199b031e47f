//! What a link or a facts file holds of a scenario.

use super::{Project, Scenario};
use crate::host::{Attachment, ProjectFiles};
use crate::plan::spec::{Tag, shareable};
use crate::read::{app_versions, config, preferences};
use crate::stored::{Facts, LeftOut};

impl Scenario {
    pub fn facts(&self, with_project_files: bool) -> Facts {
        let attachments = self.attachments.all.iter().chain(&self.attachments.hearsay);
        let facts = Facts {
            server: self.project.server.to_string(),
            settings: self.shared_settings(),
            classes: self.project.classes.clone(),
            host: self.host.clone(),
            attachments: attachments.map(shared).collect(),
            cut_off: self.notes.cuts.iter().map(|(kind, _)| kind.name().to_owned()).collect(),
            left_out: self.left_out(with_project_files),
            ..Facts::default()
        };
        if !with_project_files {
            return facts;
        }
        let files = ProjectFiles {
            spec: self.project.spec.as_deref().map(shareable),
            app_versions: self.project.versions.as_deref().map(app_versions::write),
            preferences: deciding_preferences(&self.project),
        };
        let config = self.project.config.as_ref().map(config::write);
        Facts { files, config, buda_apps: self.project.buda_apps.clone(), ..facts }
    }

    pub fn left_out(&self, with_project_files: bool) -> Vec<LeftOut> {
        let project = &self.project;
        let has_files =
            project.has_files() || project.preferences.is_some() || project.config.is_some();
        let was_left_out = |part| self.notes.left_out.contains(&part);
        let mut parts = Vec::new();
        if has_files && !with_project_files || !has_files && was_left_out(LeftOut::ProjectFiles) {
            parts.push(LeftOut::ProjectFiles);
        }
        let has_folder = project.is_whole || !project.folder_faults.is_empty();
        if has_folder || was_left_out(LeftOut::ProjectFolder) {
            parts.push(LeftOut::ProjectFolder);
        }
        if self.settings.context.user_id.is_some() || was_left_out(LeftOut::UserId) {
            parts.push(LeftOut::UserId);
        }
        if !self.notes.disagreements.is_empty() || was_left_out(LeftOut::OtherAccounts) {
            parts.push(LeftOut::OtherAccounts);
        }
        parts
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
fn deciding_preferences(project: &Project) -> Option<String> {
    let given = project.preferences.as_ref()?;
    let spec = project.parse_spec().ok().flatten().unwrap_or_default();
    let mut names = preferences::SWITCHES.to_vec();
    names.extend(["max_cpus", "max_jobs", "app_id"]);
    for class in &spec.classes {
        names.extend([class.text(Tag::PrefsName), class.text(Tag::GpuUtilization)]);
    }
    let mut elements = String::new();
    for (name, value) in &given.0 {
        // An element that holds others could bring along any of them.
        if names.contains(&name.as_str()) && !value.contains('<') {
            elements += &format!("<{name}>{value}</{name}>");
        }
    }
    Some(format!("<project_preferences>{elements}</project_preferences>"))
}
