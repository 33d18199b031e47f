//! Decides saved requests against one spec.

use crate::case::Input;
use crate::error::Result;
use crate::plan::{Context, Rules, Server, ServerView};
use crate::read::saved_request;
use crate::source::inflated;

/// A project's classes, compiled once, for deciding many saved requests quickly.
/// It runs the same checks as [`crate::analyze`], without the explanations.
#[derive(Debug, Clone)]
pub struct Classifier {
    server: Server,
    context: Context,
    rules: Vec<Rules>,
}

impl Classifier {
    /// Takes the spec, classes, server, preferences and project settings of the input.
    ///
    /// # Errors
    ///
    /// When one of those is over a limit or cannot be read.
    pub fn new(input: &Input) -> Result<Self> {
        let (scenario, _) = input.read_any()?;
        let mut compiled = scenario.project.compile()?;
        compiled.rules.truncate(compiled.shown);
        Ok(Self {
            server: scenario.project.server,
            context: scenario.context(),
            rules: compiled.rules,
        })
    }

    /// The classes, in the order of [`Classifier::classify`].
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(|rules| rules.name.as_str())
    }

    /// Whether each class accepts the host of a whole scheduler request; `None` is unknown.
    ///
    /// # Errors
    ///
    /// When the bytes are not a whole request, plain or gzipped.
    pub fn classify(&self, request: &[u8]) -> Result<Vec<Option<bool>>> {
        let (host, _) = saved_request(&inflated(request)?)?;
        let view = ServerView::new(&host, self.server, &self.context);
        Ok(self.rules.iter().map(|rules| rules.decide(&view).verdict.accepts()).collect())
    }
}
