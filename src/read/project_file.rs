//! Finds the project's own files inside a paste: a spec, app versions and preferences.

use std::ops::Range;

use super::paste::{self, Found, Paste};
use super::xml::Element;
use super::{Document, Kind};
use crate::error::{Limit, Result};
use crate::host::Listing;
use crate::source::{SourceId, Span, Text, prefix};

/// A project file, given on its own or cut out of a paste.
#[derive(Clone, Default)]
pub struct ProjectFile {
    pub bytes: Vec<u8>,
    /// Where it stood in a paste. Empty for a file that was given on its own.
    anchors: Vec<Anchor>,
    /// It is the page of one app among several.
    is_part: bool,
}

/// A byte of the file at which it drifts apart from the paste.
#[derive(Clone, Copy)]
struct Anchor {
    offset: u32,
    in_paste: Span,
}

impl Anchor {
    /// Where a byte at or behind this one lies, if nothing drifts in between.
    fn place_of(self, offset: u32) -> Span {
        let ahead = offset.saturating_sub(self.offset);
        let Span { source, start, end } = self.in_paste;
        Span { source, start: start.saturating_add(ahead), end: end.saturating_add(ahead) }
    }
}

impl ProjectFile {
    pub fn whole(bytes: &[u8]) -> Self {
        Self { bytes: bytes.to_vec(), anchors: Vec::new(), is_part: false }
    }

    fn pasted_alone(source: SourceId, bytes: &[u8]) -> Self {
        let start = Anchor { offset: 0, in_paste: Span::new(source, 0..1) };
        Self { bytes: bytes.to_vec(), anchors: vec![start], is_part: false }
    }

    fn cut_from(text: &Text, parts: &[Range<usize>]) -> Self {
        Self::wrapped(text, "", parts, "")
    }

    fn wrapped(text: &Text, head: &str, parts: &[Range<usize>], tail: &str) -> Self {
        let mut bytes = head.as_bytes().to_vec();
        let mut anchors = Vec::<Anchor>::new();
        for part in parts {
            for at in part.clone() {
                let offset = bytes.len() as u32;
                let in_paste = text.span(at..at + 1);
                if anchors.last().is_none_or(|last| last.place_of(offset) != in_paste) {
                    anchors.push(Anchor { offset, in_paste });
                }
                bytes.push(text.as_str().as_bytes()[at]);
            }
            bytes.push(b'\n');
        }
        bytes.extend_from_slice(tail.as_bytes());
        Self { bytes, anchors, is_part: false }
    }

    /// A later file replaces this one, unless each is a part.
    pub fn followed_by(mut self, later: Self) -> Self {
        if !(self.is_part && later.is_part) || self.bytes == later.bytes {
            return later;
        }
        let shifted =
            |anchor: Anchor| Anchor { offset: anchor.offset + self.bytes.len() as u32, ..anchor };
        self.anchors.extend(later.anchors.into_iter().map(shifted));
        self.bytes.extend(later.bytes);
        self
    }

    /// Where a span into this file lies in what the user gave.
    pub fn locate(&self, span: Span) -> Span {
        let place_of = |offset: u32| {
            let behind = self.anchors.partition_point(|anchor| anchor.offset <= offset);
            Some(self.anchors.get(behind.saturating_sub(1))?.place_of(offset))
        };
        let ends = place_of(span.start).zip(place_of(span.end.saturating_sub(1)));
        ends.map_or(span, |(first, last)| first.to(last))
    }
}

pub fn spec(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    let whole = whole_spec(text.as_str());
    let is_whole = whole.is_some();
    let Blocks { parts, is_cut } = match whole {
        Some(range) => Blocks { parts: Vec::from([range]), is_cut: false },
        None => class_blocks(text.as_str()),
    };
    let (Some(first), Some(last)) = (parts.first(), parts.last()) else {
        return Ok(Found::default());
    };
    Limit::SPEC.check(last.end - first.start)?;
    let mut document = Document::new(Kind::Spec, text.span(first.start..last.end));
    let is_verbatim = is_spec_file(text);
    let file = if is_verbatim {
        ProjectFile::pasted_alone(document.at.source, paste.original)
    } else if is_whole {
        ProjectFile::cut_from(text, &parts)
    } else {
        document.remarks.push("completed with <plan_classes> around it".to_owned());
        document.cut_at = is_cut.then(|| text.span(last.end..last.end));
        ProjectFile::wrapped(text, "<plan_classes>\n", &parts, "</plan_classes>\n")
    };
    let mut found =
        Found { documents: vec![document], taken: parts, is_verbatim, ..Found::default() };
    found.files.spec = Some(file);
    Ok(found)
}

pub fn app_versions(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    let mut found = Found::default();
    if let Some(table) = super::app_versions::find(text.as_str()) {
        found.documents.push(Document::new(Kind::AppVersions, text.span(table.clone())));
        found.taken.push(table);
        found.files.app_versions = Some(ProjectFile::cut_from(text, &found.taken));
    }
    Ok(found)
}

pub fn public_versions(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    let mut found = Found::default();
    let Some(listed) = super::public_versions::read(text)? else { return Ok(found) };
    if let (Some(first), Some(last)) = (listed.parts.first(), listed.parts.last()) {
        let whole = first.start..last.end;
        let mut document = Document::new(Kind::AppVersions, text.span(whole.clone()));
        document.remarks.push("from a public page".to_owned());
        found.documents.push(document);
        let is_part = listed.versions.iter().all(|version| version.listing == Listing::SomeApps);
        found.files.app_versions =
            Some(ProjectFile { is_part, ..ProjectFile::cut_from(text, &[whole]) });
    }
    Ok(Found { taken: listed.parts, ..found })
}

pub fn preferences(paste: &Paste) -> Result<Found> {
    let roots = || paste.roots("project_preferences");
    let mut found =
        paste::read_each(roots(), |root| Ok(Document::new(Kind::Preferences, root.span())))?;
    let cut_out = |element: Element| ProjectFile::cut_from(paste.text, &[element.range()]);
    // Every ordinary reply holds them too. There, damage must not stop the analysis.
    let reply = paste.roots("scheduler_reply").last();
    found.venue = reply.and_then(|reply| reply.string("host_venue"));
    let in_reply = reply.and_then(|reply| reply.child("project_preferences")).map(cut_out);
    let in_reply = in_reply.filter(|file| super::preferences::read(&file.bytes, None).is_ok());
    found.files.preferences = roots().last().map(cut_out).or(in_reply);
    Ok(found)
}

/// A spec that stands alone is the server's file, and is never repaired.
fn is_spec_file(text: &Text) -> bool {
    const OTHER_DOCUMENTS: [&str; 6] = [
        "<coproc",
        "<scheduler_re",
        "<host_info",
        "<client_state",
        "<app_init_data",
        "<project_pref",
    ];
    let body = text.as_str().trim();
    body.starts_with('<')
        && body.ends_with('>')
        && body.contains("<plan_classes")
        && !OTHER_DOCUMENTS.iter().any(|tag| body.contains(tag))
        && !text.is_from_a_message()
}

fn whole_spec(text: &str) -> Option<Range<usize>> {
    let start = text.find("<plan_classes")?;
    let end = text.rfind("</plan_classes>")? + "</plan_classes>".len();
    // Prose may name the tag; the file's own is followed by another tag.
    let opens_file = |&(at, _): &(usize, &str)| starts_block(&text[at..]);
    let start = text.match_indices("<plan_classes").find(opens_file).map_or(start, |(at, _)| at);
    (start < end).then_some(start..end)
}

fn starts_block(from_tag: &str) -> bool {
    let tag_end = prefix(from_tag, 300).find('>');
    let body = tag_end.map_or("", |end| from_tag[end + 1..].trim_start());
    body.starts_with('<') && !body.starts_with("</plan_class>")
}

struct Blocks {
    parts: Vec<Range<usize>>,
    /// A further one was cut off.
    is_cut: bool,
}

/// The whole `<plan_class>` blocks. An app version's `<plan_class>` holds a name, not tags.
fn class_blocks(text: &str) -> Blocks {
    let mut parts = Vec::<Range<usize>>::new();
    for (start, tag) in text.match_indices("<plan_class") {
        let is_class = text[start + tag.len()..].starts_with(['>', ' ']);
        if is_class
            && parts.last().is_none_or(|last| last.end <= start)
            && starts_block(&text[start..])
        {
            let Some(length) = text[start..].find("</plan_class>") else {
                return Blocks { parts, is_cut: true };
            };
            parts.push(start..start + length + "</plan_class>".len());
        }
    }
    Blocks { parts, is_cut: false }
}
