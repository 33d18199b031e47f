//! A scenario with every decision of client and scheduler made.

use std::cell::OnceCell;

use super::project::Compiled;
use super::resolve::resolve;
use super::{Project, Resolved, Scenario};
use crate::apps::{self, Apps};
use crate::client::{self, DeviceLoad};
use crate::dispatch::{self, Dispatch};
use crate::error::Result;
use crate::host::Host;
use crate::plan::{Context, Decision, Server, ServerView, Spec};

pub struct Case<'a> {
    pub scenario: &'a Scenario,
    pub project: &'a Project,
    pub server: Server,
    pub resolved: &'a Resolved,
    /// All unknown when the scenario has no host.
    pub host: &'a Host,
    pub spec: Option<&'a Spec>,
    pub view: &'a ServerView<'a>,
    /// The classes to show, and after them any others that app versions use.
    pub decisions: &'a [Decision<'a>],
    /// How many of them are to show.
    pub shown: usize,
    pub dispatch: Option<Dispatch<'a>>,
    has_host: bool,
    apps: OnceCell<Apps>,
    /// Each physical device, if a state file shows the tasks.
    pub loads: Vec<DeviceLoad<'a>>,
}

impl Scenario {
    /// A case borrows from much that is made on the way, so it is lent rather than returned.
    pub fn decide<T>(&self, look: impl FnOnce(&Case) -> T) -> Result<T> {
        let attachment = self.attachments.bound().map(|index| &self.attachments.all[index]);
        let resolved = self.host.as_ref().map(|host| resolve(host, attachment, &self.settings));
        Ok(self.decide_for(resolved.as_ref(), &self.project.compile()?, &self.context(), look))
    }

    /// Puts any host to this scenario's project, whose classes and context were made beforehand.
    pub fn decide_for<T>(
        &self,
        host: Option<&Resolved>,
        compiled: &Compiled,
        context: &Context,
        look: impl FnOnce(&Case) -> T,
    ) -> T {
        let project = &self.project;
        let resolved = match host {
            Some(resolved) => resolved,
            None => &Resolved::default(),
        };
        let view = ServerView::new(&resolved.host, project.server, context);
        let decisions: Vec<_> = compiled.rules.iter().map(|rules| rules.decide(&view)).collect();
        let mut dispatch =
            host.and_then(|_| dispatch::run(&view, project.versions.as_deref(), &decisions));
        if let Some(dispatch) = &mut dispatch {
            super::doubts::admit(dispatch, project, &resolved.host);
        }
        look(&Case {
            loads: client::tasks_at_once(&resolved.host, &self.attachments.all),
            scenario: self,
            project,
            server: project.server,
            resolved,
            host: &resolved.host,
            has_host: host.is_some(),
            spec: compiled.spec.as_ref(),
            view: &view,
            decisions: &decisions,
            shown: compiled.shown,
            dispatch,
            apps: OnceCell::new(),
        })
    }
}

impl Case<'_> {
    pub fn has_host(&self) -> bool {
        self.has_host
    }

    /// Whether a fault that stops all hosts is to be told, apart from what it does to this one.
    pub fn is_about_project(&self) -> bool {
        !self.has_host || self.project.is_whole
    }

    pub fn apps(&self) -> &Apps {
        self.apps.get_or_init(|| apps::predict(self.host, &self.scenario.settings.apps))
    }
}
