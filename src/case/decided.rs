//! A scenario with every decision of client and scheduler made.

use std::cell::OnceCell;

use super::project::Compiled;
use super::resolve::resolve;
use super::{Project, Resolved, Scenario};
use crate::apps::{self, Apps};
use crate::dispatch::{self, Dispatch};
use crate::error::Result;
use crate::host::Host;
use crate::plan::{Decision, Server, ServerView, Spec};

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
    pub shown: usize,
    pub dispatch: Option<Dispatch<'a>>,
    apps: OnceCell<Apps>,
}

impl Scenario {
    /// A case borrows from much that is made on the way, so it is lent rather than returned.
    pub fn decide<T>(&self, look: impl FnOnce(&Case) -> T) -> Result<T> {
        let (project, context) = (&self.project, self.context());
        let spec = project.parse_spec()?;
        let Compiled { rules, shown } = project.compile(spec.as_ref())?;
        let attachment = self.attachments.bound().map(|index| &self.attachments.all[index]);
        let resolved = self.host.as_ref().map(|host| resolve(host, attachment, &self.settings));
        let resolved = resolved.unwrap_or_default();
        let view = ServerView::new(&resolved.host, project.server, &context);
        let decisions: Vec<_> = rules.iter().map(|rules| rules.decide(&view)).collect();
        let mut dispatch = match self.host {
            Some(_) => dispatch::run(&view, project.versions.as_deref(), &decisions),
            None => None,
        };
        if let Some(dispatch) = &mut dispatch {
            super::doubts::admit(dispatch, project, &resolved.host);
        }
        Ok(look(&Case {
            scenario: self,
            project,
            server: project.server,
            resolved: &resolved,
            host: &resolved.host,
            spec: spec.as_ref(),
            view: &view,
            decisions: &decisions,
            shown,
            dispatch,
            apps: OnceCell::new(),
        }))
    }
}

impl Case<'_> {
    pub fn has_host(&self) -> bool {
        self.scenario.host.is_some()
    }

    pub fn apps(&self) -> &Apps {
        self.apps.get_or_init(|| apps::predict(self.host, &self.scenario.settings.apps))
    }
}
