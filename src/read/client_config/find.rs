//! Finds the two files in a paste, and judges how each begins and ends.

use std::ops::Range;

use memchr::memmem;

use super::cursor::Cursor;
use super::{Apps, ConfigText, Content, Mend, Options};
use crate::error::{Limit, Result};
use crate::host::{ConfigFault, ConfigFile, Rejection};
use crate::read::paste::{Found, Paste};
use crate::read::{Document, Kind};
use crate::source::items::{self, Item};
use crate::source::{SourceId, Span, mentions};

/// A file whose name says what it is, whatever it holds.
pub fn file(
    source: SourceId,
    bytes: &[u8],
    file: ConfigFile,
    folder: Option<String>,
) -> Result<Document> {
    Limit::CONFIG.check(bytes.len())?;
    let span = |range| Span::new(source, range);
    let text = read(bytes, span, file);
    Ok(document(ConfigText { is_verbatim: true, folder, ..text }))
}

pub fn in_paste(paste: &Paste) -> Result<Found> {
    let (text, all) = (paste.text, paste.text.as_str());
    let mut found = Found::default();
    for kind in ConfigFile::ALL {
        let parts = parts(all, kind);
        if !parts.is_empty() && stands_alone(paste, kind) {
            found.documents.push(file(text.source(), paste.original, kind, None)?);
            return Ok(Found {
                taken: Vec::from_iter(Some(0..all.len())),
                is_verbatim: true,
                ..found
            });
        }
        for part in parts {
            Limit::CONFIG.check(part.len())?;
            let span =
                |range: Range<usize>| text.span(part.start + range.start..part.start + range.end);
            let mut config = read(all[part.clone()].as_bytes(), span, kind);
            let is_cut = !all[part.clone()].ends_with(&format!("</{}>", kind.root()));
            // Only the paste may have lost its end.
            config.slips.retain(|slip| {
                !is_cut
                    || !matches!(
                        slip.fault,
                        ConfigFault::Unclosed { .. } | ConfigFault::Rejected { .. }
                    )
            });
            found
                .documents
                .push(Document { cut_at: is_cut.then(|| config.at.behind()), ..document(config) });
            found.taken.push(part);
            Limit::DOCUMENTS.check(found.documents.len())?;
        }
    }
    Ok(found)
}

/// Each root with its content. One that is cut off ends with its last line that has a tag.
fn parts(text: &str, file: ConfigFile) -> Vec<Range<usize>> {
    let (opening, closing) = (format!("<{}>", file.root()), format!("</{}>", file.root()));
    // A log names the root too, in the middle of a sentence.
    let has_child = |start: &usize| text[start + opening.len()..].trim_start().starts_with('<');
    let starts: Vec<_> = memmem::find_iter(text.as_bytes(), &opening).filter(has_child).collect();
    let limits = starts.iter().skip(1).copied().chain([text.len()]);
    let part = |(&start, limit): (&usize, usize)| {
        let is_markup = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('<');
        let markup =
            || text[start..limit].split_inclusive('\n').take_while(is_markup).map(str::len).sum();
        start
            ..start + text[start..limit].find(&closing).map_or_else(markup, |at| at + closing.len())
    };
    starts.iter().zip(limits).map(part).collect()
}

/// Such a text is the client's file, and is never repaired.
fn stands_alone(paste: &Paste, file: ConfigFile) -> bool {
    let (body, root) = (paste.text.as_str().trim(), file.root());
    let others = [
        "<client_state",
        "<scheduler_re",
        "<app_info",
        "<coprocs",
        "<boinc_gui_rpc",
        "<plan_class>\n",
        "<cc_config",
        "<app_config",
    ];
    ["<?xml", "<!--", &format!("<{root}>")].iter().any(|start| body.starts_with(start))
        && body.ends_with(&format!("</{root}>"))
        && !others.iter().any(|other| !other.ends_with(root) && mentions(body, &[other]))
        && !paste.text.is_from_a_message()
}

fn document(config: ConfigText) -> Document {
    let kind = if config.file == ConfigFile::Client { Kind::ClientConfig } else { Kind::AppConfig };
    let document = Document::new(kind, config.at);
    Document { config: Some(config), ..document }
}

fn read(bytes: &[u8], span: impl Fn(Range<usize>) -> Span, file: ConfigFile) -> ConfigText {
    let (items, _) = items::scan(bytes, &span);
    let declarations =
        usize::from(items.first().is_some_and(|first| first.text.starts_with("?xml")));
    let (at, items) = (span(0..bytes.len()), &items[declarations..]);
    let root = items.first().filter(|first| first.is_tag(file.root()));
    let mut cursor = Cursor::new(if root.is_some() { &items[1..] } else { &[] }, file);
    cursor.has_lost_rest = root.is_none();
    let start = root.map_or(span(0..0), |root| root.at);
    let (content, end) = match file {
        ConfigFile::Client => {
            let (options, end) = Options::read(&mut cursor, start);
            (Content::Options(options), end)
        }
        ConfigFile::Apps => {
            let (apps, end) = Apps::read(&mut cursor, start);
            (Content::Apps(apps), end)
        }
    };
    if root.is_none() {
        let (why, mend) = why_rootless(bytes, items, at, file);
        cursor.note(ConfigFault::Rejected { file, why }, start, mend);
    } else if let Some(end) = end {
        note_second_root(&mut cursor, end);
    } else {
        close_root(&mut cursor, at);
    }
    ConfigText { file, at, content, slips: cursor.slips, end, is_verbatim: false, folder: None }
}

fn why_rootless(
    bytes: &[u8],
    items: &[Item],
    whole: Span,
    file: ConfigFile,
) -> (Rejection, Option<Mend>) {
    let root = file.root();
    let has_only_children = |first: &Item| {
        ["options", "log_flags", "app", "app_version"].iter().any(|child| first.is_tag(child))
            && !items.iter().any(|item| item.ends(root))
    };
    match (bytes, items.first()) {
        ([0xef, 0xbb, 0xbf, ..], _) => (Rejection::ByteOrderMark, Some(Mend::Decode)),
        ([0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) => (Rejection::Utf16, Some(Mend::Decode)),
        _ if bytes.starts_with(b"{\\rtf") => (Rejection::RichText, None),
        _ if bytes.trim_ascii().is_empty() => {
            (Rejection::Empty, Some(Mend::Replace(whole, format!("<{root}>\n</{root}>\n"))))
        }
        (_, Some(first)) if has_only_children(first) => {
            (Rejection::NoRoot, items.last().map(|last| Mend::Wrap(first.at.to(last.at), root)))
        }
        _ => (Rejection::NoRoot, None),
    }
}

fn note_second_root(cursor: &mut Cursor, end: Span) {
    let file = cursor.file;
    if let Some(second) = cursor.rest().iter().find(|item| item.is_tag(file.root())) {
        cursor.note(
            ConfigFault::SecondRoot { file },
            second.at,
            Some(Mend::Remove(end.to(second.at))),
        );
    }
}

/// The fault that kept the reader from the root's end is the last. It costs `app_config.xml` all.
fn close_root(cursor: &mut Cursor, whole: Span) {
    let file = cursor.file;
    let is_fatal = |fault: &ConfigFault| {
        matches!(fault, ConfigFault::Unclosed { .. } | ConfigFault::LooseText { .. })
    };
    let Some(last) = cursor.slips.iter_mut().rfind(|slip| is_fatal(&slip.fault)) else { return };
    let why = match &last.fault {
        ConfigFault::Unclosed { tag, .. } if tag == file.root() => {
            last.mend = Some(Mend::Replace(whole.behind(), format!("</{tag}>\n")));
            Rejection::Unclosed
        }
        ConfigFault::Unclosed { .. } => Rejection::Unclosed,
        _ => Rejection::LooseText,
    };
    if file == ConfigFile::Apps {
        last.fault = ConfigFault::Rejected { file, why };
    }
}
