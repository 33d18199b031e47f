//! Why an analysis could not run, and the limits on input.

const EXPECTED: &str = "Expected an event log (BOINC Manager: Tools, Event Log, Copy All), a \
    scheduler request (sched_request_*.xml in the BOINC data directory), a <coproc> block, or the \
    output of clinfo or system_profiler.";

/// The input could not be analysed. The message names the cause and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{place}{kind}")]
pub struct Error {
    /// Empty, or the file or box and a colon.
    place: String,
    kind: ErrorKind,
}

/// What kind of thing went wrong. The texts are for people, and may be reworded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is nothing to read.
    #[error("the input is empty. {EXPECTED}")]
    Empty,
    /// The text holds no document that schedlens knows.
    #[error("nothing in the input was recognised. {EXPECTED}")]
    Unrecognised,
    /// A document is recognised, but is not what is needed here.
    #[error("{0}")]
    WrongKind(String),
    /// A document of the right kind cannot be read.
    #[error("{0}")]
    Damaged(String),
    /// A report, facts file, link or probe comes from a later release.
    #[error("this {0} was made by a newer schedlens. Open it with the current version")]
    NewerFormat(&'static str),
    /// The input is over this documented limit.
    #[error("the input is over the limit of {0}")]
    OverLimit(&'static str),
    /// An option or setting is wrong, or cannot apply to this input.
    #[error("{0}")]
    BadOption(String),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { place: String::new(), kind }
    }
}

impl Error {
    /// What went wrong, for a program to match on.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    pub(crate) fn wrong_kind(message: impl Into<String>) -> Self {
        ErrorKind::WrongKind(message.into()).into()
    }

    pub(crate) fn damaged(message: impl Into<String>) -> Self {
        ErrorKind::Damaged(message.into()).into()
    }

    pub(crate) fn bad_option(message: impl Into<String>) -> Self {
        ErrorKind::BadOption(message.into()).into()
    }

    /// Without the advice on what to give, for a document beside others that were read.
    pub(crate) fn cause(&self) -> String {
        match self.kind {
            ErrorKind::Empty => "it is empty".to_owned(),
            ErrorKind::Unrecognised => "nothing in it was recognised".to_owned(),
            _ => self.to_string(),
        }
    }

    #[cfg(feature = "workbench")]
    pub(crate) fn without_place(self) -> Self {
        self.kind.into()
    }

    /// Says which file or box the error is about.
    pub(crate) fn within(self, place: &str) -> Self {
        Self { place: format!("{place}: {}", self.place), ..self }
    }
}

/// A ceiling on input, past which the answer is a quick refusal.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub max: usize,
    words: &'static str,
}

impl Limit {
    pub const DOCUMENT: Self = Self { max: 64 << 20, words: "64 MiB for a document" };
    pub const SPEC: Self = Self { max: 4 << 20, words: "4 MiB for a spec" };
    pub const CONFIG: Self = Self { max: 4 << 20, words: "4 MiB for a configuration file" };
    pub const PREFERENCES: Self = Self { max: 4 << 20, words: "4 MiB for preferences" };
    pub const LINK: Self = Self { max: 4 << 20, words: "4 MiB for an inflated link" };
    pub const CLASSES: Self = Self { max: 10_000, words: "10,000 classes" };
    pub const FAULTS: Self = Self { max: 20_000, words: "20,000 misread tags in a spec" };
    pub const DEVICES: Self = Self { max: 1024, words: "1,024 devices" };
    pub const PROJECTS: Self = Self { max: 256, words: "256 projects" };
    pub const NESTING: Self = Self { max: 256, words: "256 levels of nesting" };
    pub const DOCUMENTS: Self = Self { max: 1024, words: "1,024 documents in one paste" };
    pub const APP_VERSIONS: Self = Self { max: 100_000, words: "100,000 app versions" };

    pub fn check(self, amount: usize) -> Result<()> {
        if amount > self.max {
            return Err(ErrorKind::OverLimit(self.words).into());
        }
        Ok(())
    }
}
