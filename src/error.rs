//! Why an analysis could not run, and the limits on input.

use std::fmt;

/// The input could not be analysed. The message names the cause and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// Says which file or box the error is about.
    pub(crate) fn within(self, place: &str) -> Self {
        Self(format!("{place}: {}", self.0))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// A ceiling on input, past which the answer is a quick refusal.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub max: usize,
    words: &'static str,
}

impl Limit {
    pub const DOCUMENT: Self = Self { max: 64 << 20, words: "64 MiB for a document" };
    pub const SPEC: Self = Self { max: 4 << 20, words: "4 MiB for a spec" };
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
            return Err(Error(format!("the input is over the limit of {}", self.words)));
        }
        Ok(())
    }
}
