//! Opens a report that any release wrote as JSON.

use serde::Deserialize;
use serde_json::Value;

use super::{Report, SCHEMA};
use crate::error::{Error, ErrorKind, Result};
use crate::read::own_files::{self, Saved};

impl Report {
    /// Opens a report that any release wrote as JSON. A value that this release lacks is read as
    /// unknown, and is still written with [`crate::Format::Json`].
    ///
    /// # Errors
    ///
    /// When the text is damaged, or comes from a later format.
    pub fn from_json(text: &str) -> Result<Self> {
        match own_files::saved_json(text.as_bytes()).transpose()? {
            Some(Saved::Report(value)) => Self::from_value(value),
            _ => Err(Error::wrong_kind("this is not a JSON report of analyze, probe or lint")),
        }
    }

    pub(super) fn from_value(saved: Value) -> Result<Self> {
        if saved["schema"].as_u64() > Some(SCHEMA.into()) {
            return Err(ErrorKind::NewerFormat("report").into());
        }
        let report = Self::deserialize(&saved).map_err(|_| {
            Error::damaged("this JSON is not a whole report of analyze, probe or lint")
        })?;
        // By way of text, since `to_value` would put a second writer of reports into the page.
        let written = serde_json::to_string_pretty(&report).and_then(|text| text.parse());
        let is_whole = written.is_ok_and(|read| holds(&read, &saved));
        Ok(Self { as_saved: (!is_whole).then_some(saved), ..report })
    }
}

fn holds(read: &Value, saved: &Value) -> bool {
    match (read, saved) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(name, field)| holds(&read[name], field))
        }
        (Value::Array(read), Value::Array(saved)) => {
            read.iter().zip(saved).all(|(read, saved)| holds(read, saved))
        }
        _ => read == saved,
    }
}
