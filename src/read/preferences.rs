//! The volunteer's project preferences.

use quick_xml::Reader;
use quick_xml::events::Event;

use super::{Kind, other_kind};
use crate::error::{Error, Limit, Result};
use crate::host::Preferences;
use crate::source::{Lines, SourceId, Text, prefix};

/// The preferences that the scheduler itself acts on.
pub const SWITCHES: [&str; 8] = [
    "allow_beta_work",
    "allow_non_preferred_apps",
    "no_cpu",
    "no_gpus",
    "no_cuda",
    "no_ati",
    "no_intel_gpu",
    "no_apple_gpu",
];

const EXPECTED: &str = "Expected <project_preferences>, the project_prefs column of the user table";

/// A venue's preferences replace the others whole. A venue without its own has those outside all venues.
pub fn read(bytes: &[u8], venue: Option<&str>) -> Result<Preferences> {
    Limit::PREFERENCES.check(bytes.len())?;
    let text = Text::clean(SourceId::Spec, bytes).readable()?;
    if is_unset(text.as_str()) {
        return Ok(Preferences::default());
    }
    other_kind::refuse(bytes, Kind::Preferences, EXPECTED)?;
    let damaged = |at: usize, cause: &str| {
        let line = Lines::new(bytes).number(text.span(at..at).start);
        Error::damaged(format!("line {line}: {cause}"))
    };
    let found = elements(text.as_str(), venue, &damaged)?;
    if !found.iter().any(|(name, _)| is_preference(name)) {
        let what = if found.is_empty() { "not XML" } else { "XML of another kind" };
        return Err(Error::wrong_kind(format!("this file is {what}. {EXPECTED}")));
    }
    Ok(Preferences(found))
}

struct OpenElement {
    /// Its place among those found, unless a venue hides it.
    index: Option<usize>,
    text_start: usize,
}

/// The name and text of each element that holds in the venue. `damaged` words a fault at an offset.
fn elements(
    xml: &str,
    venue: Option<&str>,
    damaged: &dyn Fn(usize, &str) -> Error,
) -> Result<Vec<(String, String)>> {
    let own_venue = venue.and_then(|venue| in_venue(xml, venue));
    let mut reader = Reader::from_str(xml);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let mut found = Vec::<(String, String)>::new();
    let mut open = Vec::<OpenElement>::new();
    loop {
        let at = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag)) => {
                let name = tag.name().0;
                let holds = match &own_venue {
                    Some(range) => range.contains(&at),
                    None => {
                        name != "venue" && open.last().is_none_or(|outer| outer.index.is_some())
                    }
                };
                let text_start = reader.buffer_position() as usize;
                open.push(OpenElement { index: holds.then_some(found.len()), text_start });
                if holds {
                    found.push((name.to_owned(), String::new()));
                }
                Limit::NESTING.check(open.len())?;
            }
            Ok(Event::End(_)) => {
                let Some(OpenElement { index: Some(index), text_start }) = open.pop() else {
                    continue;
                };
                let (name, value) = &mut found[index];
                *value = prefix(xml.get(text_start..at).unwrap_or_default().trim(), 255).to_owned();
                let is_flag = value.is_empty() || value.parse::<i64>().is_ok();
                if SWITCHES.contains(&name.as_str()) && !is_flag {
                    return Err(damaged(text_start, &format!("<{name}> must hold 0 or 1")));
                }
            }
            Ok(Event::Eof) => break,
            Ok(_) => {}
            Err(quick_xml::Error::IllFormed(_)) => {
                return Err(damaged(at, "this end tag does not match the open element"));
            }
            Err(_) => return Err(damaged(at, "a tag or comment is never closed")),
        }
    }
    match open.last() {
        Some(unclosed) => Err(damaged(unclosed.text_start, "this element has no end tag")),
        None => Ok(found),
    }
}

/// A part of the preferences may be given without the element around it.
fn is_preference(name: &str) -> bool {
    let others = ["project_preferences", "project_specific", "resource_share", "max_cpus"];
    SWITCHES.contains(&name) || others.contains(&name)
}

/// What `mysql` prints for a volunteer who has never saved any preferences.
fn is_unset(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.contains(" in set") && !line.contains("SELECT "));
    let cells = lines.map(|line| line.trim_matches(|c| "+-|\" \t".contains(c)));
    let cells: Vec<_> = cells.filter(|cell| !cell.is_empty()).take(3).collect();
    matches!(cells[..], ["project_prefs"] | ["NULL" | "\\N"] | ["project_prefs", "NULL" | "\\N"])
}

/// From its start tag, which the server looks for letter by letter.
fn in_venue(xml: &str, venue: &str) -> Option<std::ops::Range<usize>> {
    let start = xml.find(&format!("<venue name=\"{venue}\">"))?;
    Some(start..start + xml[start..].find("</venue>")?)
}

#[cfg(test)]
mod tests {
    fn read(bytes: &[u8]) -> crate::error::Result<super::Preferences> {
        super::read(bytes, None)
    }

    #[test]
    fn a_venue_does_not_count() {
        let found = read(
            b"<prefs><venue name=\"home\"><no_cpu>1</no_cpu></venue><no_ati/><a><mode> x </mode></a></prefs>",
        )
        .unwrap();
        assert_eq!(
            (found.is_on("no_cpu"), found.is_on("no_ati"), found.text("mode")),
            (false, true, Some("x"))
        );
    }

    #[test]
    fn null_means_that_none_is_set() {
        let boxed = "+---+\n| project_prefs |\n+---+\n| NULL |\n+---+\n1 row in set (0.00 sec)\n";
        for text in ["NULL\n", "project_prefs\nNULL\n", "project_prefs\n\n", boxed] {
            assert!(read(text.as_bytes()).unwrap().0.is_empty(), "{text}");
        }
    }

    #[test]
    fn errors_name_line_and_cause() {
        let error = |text: &str| read(text.as_bytes()).unwrap_err().to_string();
        assert_eq!(
            error("<prefs>\n<no_cpu>yes</no_cpu></prefs>"),
            "line 2: <no_cpu> must hold 0 or 1"
        );
        assert_eq!(
            error("<prefs>\n\n<x>1</y></prefs>"),
            "line 3: this end tag does not match the open element"
        );
        assert_eq!(error("<prefs>\n<a>1"), "line 2: this element has no end tag");
    }
}
