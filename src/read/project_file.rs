//! Finds the project's own files inside a paste: a spec and a table of app versions.

use std::ops::Range;

use super::{Document, Kind, Reading};
use crate::error::{Limit, Result};
use crate::source::{SourceId, Span, Text, offset_in};

/// A project file, given on its own or cut out of a paste.
#[derive(Clone, Default)]
pub struct ProjectFile {
    pub bytes: Vec<u8>,
    /// The paste that it came from, with the source of each byte at which the two drift apart.
    origin: Option<(SourceId, Vec<(u32, Span)>)>,
}

impl ProjectFile {
    pub fn whole(bytes: &[u8]) -> Self {
        Self { bytes: bytes.to_vec(), origin: None }
    }

    pub(super) fn cut_from(text: &Text, parts: &[Range<usize>]) -> Self {
        Self::wrapped(text, "", parts, "")
    }

    fn wrapped(text: &Text, head: &str, parts: &[Range<usize>], tail: &str) -> Self {
        let (mut bytes, mut anchors) = (head.as_bytes().to_vec(), Vec::<(u32, Span)>::new());
        for part in parts {
            for at in part.clone() {
                let (here, source) = (bytes.len() as u32, text.span(at..at + 1));
                let follows = |&(from, span): &(u32, Span)| {
                    source.start == span.start + (here - from)
                        && source.end == span.end + (here - from)
                };
                if !anchors.last().is_some_and(follows) {
                    anchors.push((here, source));
                }
                bytes.push(text.as_str().as_bytes()[at]);
            }
            bytes.push(b'\n');
        }
        bytes.extend_from_slice(tail.as_bytes());
        Self { bytes, origin: Some((text.span(0..0).source, anchors)) }
    }

    /// Where a span into this file lies in what the user gave.
    pub fn locate(&self, span: Span) -> Span {
        let Some((source, anchors)) = &self.origin else { return span };
        let byte = |offset: u32| {
            let index = anchors.partition_point(|&(from, _)| from <= offset).saturating_sub(1);
            anchors.get(index).map_or(0..0, |&(from, span)| {
                let ahead = offset.saturating_sub(from) as usize;
                span.range().start + ahead..span.range().end + ahead
            })
        };
        Span::new(*source, byte(span.start).start..byte(span.end.saturating_sub(1)).end)
    }
}

pub fn read(text: &mut Text, original: &[u8], reading: &mut Reading) -> Result<()> {
    let (mut parts, mut is_cut) = (Vec::new(), false);
    let whole = whole_spec(text.as_str());
    match &whole {
        Some(range) => parts.push(range.clone()),
        None => is_cut = class_blocks(text.as_str(), &mut parts),
    }
    if let (Some(first), Some(last)) = (parts.first(), parts.last()) {
        Limit::SPEC.check(last.end - first.start)?;
        let mut document = Document::new(Kind::Spec, text.span(first.start..last.end));
        reading.files.spec = Some(if is_spec_file(text) {
            let start = Span::new(document.at.source, 0..1);
            text.repairs.clear();
            ProjectFile { bytes: original.to_vec(), origin: Some((start.source, vec![(0, start)])) }
        } else if whole.is_some() {
            ProjectFile::cut_from(text, &parts)
        } else {
            document.remarks.push("completed with <plan_classes> around it".to_owned());
            document.cut_at = is_cut.then(|| text.span(last.end..last.end));
            ProjectFile::wrapped(text, "<plan_classes>\n", &parts, "</plan_classes>\n")
        });
        reading.documents.push(document);
        text.blank(parts);
    }
    if let Some(table) = version_table(text.as_str()) {
        Limit::SPEC.check(table.len())?;
        reading.files.app_versions =
            Some(ProjectFile::cut_from(text, std::slice::from_ref(&table)));
        reading.documents.push(Document::new(Kind::AppVersions, text.span(table.clone())));
        text.blank(vec![table]);
    }
    Ok(())
}

/// A spec that stands alone is the server's file, and is never repaired.
fn is_spec_file(text: &Text) -> bool {
    let is_from_a_message =
        |repair: &&str| !["line ends", "UTF-16", "Latin-1"].iter().any(|r| repair.starts_with(r));
    let body = text.as_str().trim();
    let root = body.find("<plan_classes");
    body.starts_with('<')
        && body.ends_with('>')
        && root.is_some()
        && !["<coproc", "<scheduler_re", "<host_info", "<project_pref"]
            .iter()
            .any(|tag| body.contains(tag))
        && !text.repairs.iter().any(is_from_a_message)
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
    let tag_end = crate::source::prefix(from_tag, 300).find('>');
    let body = tag_end.map_or("", |end| from_tag[end + 1..].trim_start());
    body.starts_with('<') && !body.starts_with("</plan_class>")
}

/// Collects whole `<plan_class>` blocks, and tells whether a last one was cut off.
/// An app version's `<plan_class>` holds a name, not tags.
fn class_blocks(text: &str, blocks: &mut Vec<Range<usize>>) -> bool {
    for (start, tag) in text.match_indices("<plan_class") {
        let is_class = text[start + tag.len()..].starts_with(['>', ' ']);
        if is_class
            && blocks.last().is_none_or(|last| last.end <= start)
            && starts_block(&text[start..])
        {
            let Some(length) = text[start..].find("</plan_class>") else { return true };
            blocks.push(start..start + length + "</plan_class>".len());
        }
    }
    false
}

/// The header line and the rows below it that have its separators.
fn version_table(text: &str) -> Option<Range<usize>> {
    if !text.contains("version_num") {
        return None;
    }
    let is_header = |line: &&str| {
        ["version_num", "plan_class", "platform"].iter().all(|word| line.contains(word))
            && !line.contains(['<', '.'])
    };
    let header = text.lines().find(is_header)?;
    let separator = ['\t', '|', ',', ';'].into_iter().find(|&mark| header.contains(mark))?;
    let start = offset_in(text, header);
    let is_row = |line: &&str| {
        line.trim_start().starts_with("+-")
            || line.matches(separator).count() >= 3 && !line.contains(':')
    };
    let last = text[start..].lines().take_while(is_row).last()?;
    Some(start..offset_in(text, last) + last.len())
}
