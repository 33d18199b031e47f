//! The host's projects, from all documents, and the one that the user means.

use crate::error::{Error, Limit, Result};
use crate::host::{Attachment, HoldReason, Host, site};
use crate::read::{Document, Kind, ProjectDocument};

#[derive(Clone, Default)]
pub struct Attachments {
    /// In order of appearance.
    pub all: Vec<Attachment>,
    /// Named only in `cc_config.xml`. Nothing shows that the other documents are about them.
    pub hearsay: Vec<Attachment>,
    /// By the `project` setting.
    pub chosen: Option<usize>,
}

impl Attachments {
    pub fn merge(documents: &[Document], host: &Host, wanted: Option<&str>) -> Result<Self> {
        // A reply or a state file adds to what a log has told.
        let (logs, others): (Vec<_>, Vec<_>) =
            documents.iter().partition(|document| document.kind == Kind::EventLog);
        let accounts = logs.into_iter().chain(others).flat_map(|document| &document.attachments);
        let (named, unnamed): (Vec<_>, Vec<_>) =
            accounts.partition(|account| account.label().is_some());

        let projects = one_for_each_project(&named)?;
        let wanted = wanted.map(|wanted| find(&projects, wanted)).transpose()?;
        let is_configuration_alone = host.coprocs.is_empty()
            && host.gpus.is_empty()
            && unnamed.is_empty()
            && projects.iter().all(|project| project.is_hearsay);

        let mut merged = Self::default();
        for (index, project) in projects.into_iter().enumerate() {
            if wanted == Some(index) {
                merged.chosen = Some(merged.all.len());
            } else if project.is_hearsay && !is_configuration_alone {
                merged.hearsay.push(project);
                continue;
            }
            merged.all.push(project);
        }
        for account in unnamed {
            merged.add_unnamed(account);
        }
        merged.complete_from_request(host);
        Ok(merged)
    }

    pub fn add_own_files(&mut self, files: &[ProjectDocument], host: &Host) {
        for project in &mut self.all {
            super::own_files::add(project, files, host);
        }
    }

    #[cfg(feature = "shell")]
    pub fn position(&self, wanted: &str) -> Result<usize> {
        find(&self.all, wanted)
    }

    /// The project that the spec, the app versions and a request belong to, if that is clear.
    pub fn bound(&self) -> Option<usize> {
        self.chosen.or((self.all.len() == 1).then_some(0))
    }

    fn add_unnamed(&mut self, account: &Attachment) {
        let nameless = || self.all.iter().position(|known| known.label().is_none());
        match self.bound().or_else(nameless) {
            Some(index) => self.all[index].absorb(account),
            // An `app_config.xml` alone does not make one more project.
            None if !account.app_limits.is_empty() => {}
            None => self.all.push(account.clone()),
        }
    }

    /// A saved reply does not say what was asked for. The request beside it does.
    fn complete_from_request(&mut self, host: &Host) {
        let Some(index) = self.bound() else { return };
        let project = &mut self.all[index];
        project.is_anonymous |= host.is_anonymous();
        if let Some(last) = project.exchanges.last_mut()
            && last.asked.is_none()
        {
            last.asked = host.requested();
            let declines = &host.work.declines_all;
            if declines.value() == Some(true) {
                project.hold(None, HoldReason::NoNewTasks, declines.span());
            }
        }
    }
}

fn one_for_each_project(accounts: &[&Attachment]) -> Result<Vec<Attachment>> {
    let mut projects = Vec::<Attachment>::new();
    for &account in accounts {
        match projects.iter_mut().find(|known| known.is_same_project(account)) {
            Some(known) => known.absorb(account),
            None => projects.push(account.clone()),
        }
        Limit::PROJECTS.check(projects.len())?;
    }
    Ok(projects)
}

/// By its whole name or URL, or by a part that only one project has.
fn find(projects: &[Attachment], wanted: &str) -> Result<usize> {
    let name = wanted.to_lowercase();
    let url = site(wanted);
    let own_name = |project: &Attachment| project.label().unwrap_or_default().to_lowercase();
    let is_it =
        |project: &Attachment| own_name(project) == name || url.is_some() && project.url == url;
    if let Some(index) = projects.iter().position(is_it) {
        return Ok(index);
    }
    let close: Vec<_> =
        (0..projects.len()).filter(|&index| own_name(&projects[index]).contains(&name)).collect();
    let names: Vec<_> = projects.iter().filter_map(Attachment::label).collect();
    match close[..] {
        [only] => Ok(only),
        _ if names.is_empty() => Err(Error::bad_option(
            "a project was asked for, but the input names none. Only an event log, client_state.xml and a reply do",
        )),
        [] => Err(Error::bad_option(format!(
            "the input has no such project. It has: {}",
            names.join(", ")
        ))),
        _ => Err(Error::bad_option(format!(
            "several projects have that in their name. The input has: {}",
            names.join(", ")
        ))),
    }
}
