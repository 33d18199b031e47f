//! Finds each saved probe in a text, and where it ends.

use super::sections::Sections;
use super::syntax::{Item, item};
use crate::error::{ErrorKind, Limit, Result};
use crate::read::Document;
use crate::source::{Text, offset_in};

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let all = text.as_str();
    let mut documents = Vec::new();
    let mut next = 0;
    for start in memchr::memmem::find_iter(all.as_bytes(), b"schedlens") {
        let Some((version, body)) = heading(all, start).filter(|_| start >= next) else { continue };
        if version != "1" {
            return Err(ErrorKind::NewerFormat("probe").into());
        }
        next = read_one(text, start, body, &mut documents)?;
        Limit::DOCUMENTS.check(documents.len())?;
    }
    Ok(documents)
}

/// The version and the text after it. "I ran schedlens probe 2 times" is no heading.
fn heading(all: &str, start: usize) -> Option<(&str, &str)> {
    let rest =
        all[start..].strip_prefix("schedlens")?.trim_start().strip_prefix("probe")?.trim_start();
    let (version, body) =
        rest.split_at(rest.bytes().take(6).take_while(u8::is_ascii_digit).count());
    let before = all[..start].trim_end_matches(' ');
    let has_own_line = (before.is_empty() || before.ends_with('\n'))
        && body.trim_start_matches(' ').starts_with('\n');
    let is_heading = has_own_line || matches!(item(body), Some((Item::Section(_), _)));
    (is_heading && version.starts_with(|digit| digit != '0')).then_some((version, body))
}

/// Returns where the probe ends.
fn read_one(
    text: &Text,
    start: usize,
    mut rest: &str,
    documents: &mut Vec<Document>,
) -> Result<usize> {
    let heading = text.span(start..offset_in(text.as_str(), rest));
    let mut sections = Sections::under(heading);
    let mut section = "";
    let mut last = heading;
    while section != "end"
        && let Some((item, after)) = item(rest)
    {
        last = text.span_of(rest[..rest.len() - after.len()].trim_start());
        match item {
            Item::Section(name) => {
                section = name;
                sections.open(name, last)?;
            }
            Item::Pair { key, answer, words } => {
                sections.tell(section, key, answer, text.span_of(words))
            }
        }
        rest = after;
    }
    documents.extend(sections.into_documents(last, section == "end"));
    Ok(offset_in(text.as_str(), rest))
}
