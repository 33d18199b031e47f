//! One host, one project and one server, put together and decided.

pub mod gallery;
mod input;
mod merge;
mod resolve;
mod route;
mod settings;
mod share;

use std::cell::OnceCell;

pub use input::{Input, Intake};
pub use merge::Notes;
pub use resolve::{Resolved, os_for_grouping};
pub use route::{Outcome, Route, serves};
pub use settings::{KEYS, Settings};

use crate::apps::{self, Apps};
use crate::dispatch::{self, Dispatch};
use crate::error::{Limit, Result};
use crate::host::{AppVersion, Host, Preferences};
use crate::plan::{self, Context, Decision, Rules, Server, Spec, Subject, builtin};

/// The input after reading. A fix or a what-if is a changed copy of this.
#[derive(Clone, Default)]
pub struct Scenario {
    pub host: Option<Host>,
    pub notes: Notes,
    pub settings: Settings,
    pub server: Server,
    pub spec: Option<Vec<u8>>,
    pub versions: Option<Vec<AppVersion>>,
    pub preferences: Option<Preferences>,
    /// The classes that the user asked for by name.
    pub classes: Vec<String>,
}

/// A scenario with every decision made.
pub struct Case<'a> {
    pub scenario: &'a Scenario,
    pub server: Server,
    pub resolved: &'a Resolved,
    /// All unknown when the scenario has no host.
    pub host: &'a Host,
    pub spec: Option<&'a Spec>,
    pub subject: &'a Subject<'a>,
    /// The classes to show, and after them any others that app versions use.
    pub decisions: &'a [Decision<'a>],
    pub shown: usize,
    pub dispatch: Option<Dispatch<'a>>,
    apps: OnceCell<Apps>,
}

impl Scenario {
    pub fn parse_spec(&self) -> Result<Option<Spec>> {
        self.spec.as_deref().map(|bytes| Spec::parse(bytes, self.server)).transpose()
    }

    pub fn context(&self) -> Context {
        Context {
            preferences: self.preferences.clone().unwrap_or_default(),
            ..self.settings.context.clone()
        }
    }

    /// Whether the project's own classes are known, rather than BOINC's usual ones standing in.
    pub fn names_classes(&self) -> bool {
        self.spec.is_some() || self.versions.is_some() || !self.classes.is_empty()
    }

    /// The compiled classes, and how many at the front are the ones to show.
    pub fn rules(&self, spec: Option<&Spec>) -> Result<(Vec<Rules>, usize)> {
        let asked = self.classes.iter().map(String::as_str);
        let live = self
            .versions
            .iter()
            .flatten()
            .filter(|version| !version.is_deprecated && !version.plan_class.is_empty());
        let used = live.map(|version| version.plan_class.as_str());
        let defined = spec
            .iter()
            .flat_map(|spec| &spec.classes)
            .map(|class| class.name())
            .filter(|_| self.classes.is_empty());
        let usual = builtin::USUAL.into_iter().filter(|_| !self.names_classes());
        let rules = plan::rules(asked.chain(defined).chain(used).chain(usual), spec, self.server);
        Limit::CLASSES.check(rules.len())?;
        let shown = if self.classes.is_empty() {
            rules.len()
        } else {
            rules.iter().take_while(|r| self.classes.contains(&r.name)).count()
        };
        Ok((rules, shown))
    }

    pub fn resolve(&self) -> Resolved {
        self.host.as_ref().map(|host| resolve::resolve(host, &self.settings)).unwrap_or_default()
    }

    /// A case borrows from much that is made on the way, so it is lent rather than returned.
    pub fn decide<T>(&self, look: impl FnOnce(&Case) -> T) -> Result<T> {
        let (spec, resolved, context) = (self.parse_spec()?, self.resolve(), self.context());
        let (rules, shown) = self.rules(spec.as_ref())?;
        let subject = Subject::new(&resolved.host, self.server, &context);
        let decisions: Vec<_> = rules.iter().map(|rules| rules.decide(&subject)).collect();
        let dispatch = self
            .host
            .as_ref()
            .and_then(|_| dispatch::run(&subject, self.versions.as_deref(), &decisions));
        Ok(look(&Case {
            scenario: self,
            server: self.server,
            resolved: &resolved,
            host: &resolved.host,
            spec: spec.as_ref(),
            subject: &subject,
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
