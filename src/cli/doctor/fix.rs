//! Shows each cure, asks, and applies it.

use std::io::{IsTerminal, stdin};
use std::path::Path;

use anyhow::{Result, anyhow};

use super::gather::Patient;
use crate::cli::{files, write};
use crate::doctor::{Call, Cures};
use crate::report::offers::Offer;
use crate::report::render::printable;

#[derive(Clone, Copy, PartialEq)]
pub enum Consent {
    /// The cures are only shown.
    Withheld,
    Asked,
    Given,
}

/// Returns whether anything was changed. The dialogue goes to standard error, beside the report.
pub fn offer(cures: Cures, mut patient: Patient, consent: Consent) -> bool {
    let mut has_changed = false;
    for file in &cures.files {
        say(&[&*file.description]
            .into_iter()
            .chain(file.changed_lines.lines())
            .collect::<Vec<_>>());
        has_changed |= apply(consent, || save(file, patient.directory.as_deref()));
    }
    let mut calls = cures.calls;
    // Even a change that needs a restart may apply in part.
    if has_changed && patient.client.is_some() && !calls.contains(&Call::read_configuration()) {
        calls.insert(0, Call::read_configuration());
    }
    for call in &calls {
        let Some(client) = &mut patient.client else { break };
        say(&[&call.description]);
        has_changed |= apply(consent, || Ok(client.make(call).map(|()| "Done.".to_owned())?));
    }
    has_changed
}

fn say(lines: &[&str]) {
    files::print_aside(&lines.iter().map(|line| printable(line) + "\n").collect::<String>());
}

/// A cure that fails stops no other.
fn apply(consent: Consent, cure: impl FnOnce() -> Result<String>) -> bool {
    if consent == Consent::Withheld {
        say(&["Add --fix to make this change.", ""]);
        return false;
    }
    if consent == Consent::Asked && !is_agreed() {
        say(&["Left as it is.", ""]);
        return false;
    }
    let outcome = cure();
    match &outcome {
        Ok(done) => say(&[done, ""]),
        Err(error) => say(&[&format!("That did not work: {error}."), ""]),
    }
    outcome.is_ok()
}

fn is_agreed() -> bool {
    files::print_aside(if stdin().is_terminal() { "Do this? [y/N] " } else { "Do this? [y/N]\n" });
    let mut answer = String::new();
    stdin().read_line(&mut answer).is_ok() && ["y", "yes"].contains(&&*answer.trim().to_lowercase())
}

fn save(file: &Offer, directory: Option<&Path>) -> Result<String> {
    let directory = directory
        .ok_or_else(|| anyhow!("the file is not on this computer. Make the change there"))?;
    let path = directory.join(&file.folder).join(&file.name);
    let saved = write::uninterrupted(|| match &file.old {
        Some(old) => write::replace_and_keep(&path, old, &file.new)
            .map(|kept| format!("Done. The old file is {}", kept.display())),
        None => write::create_for_owner(&path, &file.new)
            .map(|()| format!("Done. The new file is {}", path.display())),
    });
    let as_admin = if cfg!(windows) { "as an administrator" } else { "with sudo" };
    saved.map_err(|error| anyhow!("{error}. If you lack the right, run this command {as_admin}"))
}
