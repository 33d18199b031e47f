//! Finds what schedlens itself wrote, however it was saved or quoted.

use serde_json::Value;

use super::xml::unescape;
use crate::error::{Error, Result};
use crate::source::{SourceId, Text, mentions};

pub enum Saved {
    Facts(Value),
    Report(Value),
}

/// `None` if the bytes hold neither a facts file nor a JSON report.
pub fn saved_json(bytes: &[u8]) -> Option<Result<Saved>> {
    let decoded = Text::decode(SourceId::Paste(0), bytes);
    let text = decoded.as_str();
    if !may_hold_mark(text) {
        return None;
    }
    // The repairs for other text would alter what the JSON holds, so they only tell that it is there.
    if let Some(saved) = object_in(&without_margins(text)) {
        return Some(saved);
    }
    if has_mark(Text::clean(SourceId::Paste(0), bytes).as_str()) {
        return Some(Err(Error::damaged(
            "this JSON of schedlens's was altered on its way. Ask for it as an attached file",
        )));
    }
    None
}

/// No line of JSON begins with `>` or ends with `<br>`.
fn without_margins(text: &str) -> String {
    let text = if text.contains("&quot;schedlens") { unescape(text) } else { text.into() };
    let mut plain = String::new();
    for line in text.lines() {
        plain += line
            .trim_start_matches(|letter: char| letter == '>' || letter.is_whitespace())
            .trim_end_matches("<br>");
        plain.push('\n');
    }
    plain
}

fn has_mark(text: &str) -> bool {
    text.contains("\"schedlens_facts\"") || text.contains("\"schedlens\"")
}

/// Whatever has become of its quotes. Prose and paths name schedlens too.
fn may_hold_mark(text: &str) -> bool {
    const NAME: &str = "schedlens";
    let mut names = memchr::memmem::find_iter(text.as_bytes(), NAME);
    names.any(|at| text[at + NAME.len()..].starts_with(['_', '"', '&', '\\', '\u{201d}']))
}

/// Prose may stand around the object.
fn object_in(text: &str) -> Option<Result<Saved>> {
    if !has_mark(text) {
        return None;
    }
    let what = if text.contains("schedlens_facts") { "facts file" } else { "saved report" };
    let lacks_start = || {
        Error::damaged(format!(
            "the start of the {what} is missing, or other JSON stands before it"
        ))
    };
    let mut braces = text.match_indices('{').map(|(at, _)| at);
    let Some(start) = braces.find(|at| text[at + 1..].trim_start().starts_with('"')) else {
        return Some(Err(lacks_start()));
    };
    Some(match serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>().next()? {
        Ok(value) if value.get("schedlens_facts").is_some() => Ok(Saved::Facts(value)),
        Ok(value) if value.get("schedlens").is_some() => Ok(Saved::Report(value)),
        Ok(_) => Err(lacks_start()),
        Err(error) => {
            let line = text[..start].matches('\n').count() + error.line();
            Err(Error::damaged(format!("the {what} is damaged or cut short at line {line}")))
        }
    })
}

/// The part of a link behind `#`, joined again if a mail program broke it.
pub fn link(bytes: &[u8]) -> Option<String> {
    let text = Text::decode(SourceId::Paste(0), bytes);
    let text = text.as_str().trim_start_matches(['\u{feff}', ' ', '\n']);
    let behind_marks = text.match_indices("#v").map(|(at, _)| &text[at + 1..]);
    let fragment = std::iter::once(text).chain(behind_marks).find(|rest| starts_fragment(rest))?;
    let (version, data) = fragment.split_once('.')?;
    let letters = data.chars().filter(|&letter| !letter.is_whitespace() && !">\\".contains(letter));
    let data: String = letters
        .take_while(|&letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
        .collect();
    Some(format!("{version}.{data}"))
}

/// zlib's first byte is always `e` in base64.
fn starts_fragment(text: &str) -> bool {
    text.strip_prefix('v').is_some_and(|rest| {
        let data = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        data.len() < rest.len() && data.starts_with(".e")
    })
}

/// A report for people quotes log messages and specs, which must not be read as the real thing.
pub fn refuse_written_report(text: &str) -> Result<()> {
    const SIGNS: [&str; 5] = [
        "Detected (passed)",
        "Detected (stop",
        "Detected (unknown)",
        "Detected (not checked)",
        ", unchanged, with ",
    ];
    if mentions(text, &["\"macs_needing_upgrade\""]) {
        return Err(Error::wrong_kind(
            "this is the JSON of a fleet, which holds only sums. Give fleet the host table or \
             scheduler.log that it was made from",
        ));
    }
    if mentions(text, &SIGNS) || has_finding(text) {
        return Err(Error::wrong_kind(
            "this holds a report that schedlens wrote for people to read. Give the log or request \
            that it was made from, a link, or the report as JSON",
        ));
    }
    Ok(())
}

/// Such as `warning[no-gpu]: `, in Markdown with backslashes.
fn has_finding(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "]: ").any(|end| {
        let is_code = |letter: char| letter.is_ascii_lowercase() || letter == '-' || letter == '\\';
        let Some(before) = text[..end].trim_end_matches(is_code).strip_suffix('[') else {
            return false;
        };
        ["error", "warning", "note"]
            .iter()
            .any(|word| before.trim_end_matches('\\').ends_with(word))
    })
}
