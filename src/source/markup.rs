//! Takes off what forums and issue trackers wrap around a paste.

use std::ops::Range;

use quick_xml::escape::{resolve_xml_entity, unescape_with};

use super::rewrite::Rewrite;
use super::slices::sample;
use super::{mentions, offset_in, prefix};

const LONGEST_TAG: usize = 300;

/// Each `open name ... close` in the text: its range and its name, with any `/`.
fn tags(text: &str, open: u8, close: u8) -> impl Iterator<Item = (Range<usize>, &str)> {
    memchr::memchr_iter(open, text.as_bytes()).filter_map(move |start| {
        let inside = prefix(&text[start + 1..], LONGEST_TAG);
        let length = memchr::memchr3(open, close, b'\n', inside.as_bytes())?;
        let name = inside[..length].split([' ', '=']).next()?;
        (inside.as_bytes()[length] == close).then_some((start..start + length + 2, name))
    })
}

fn is_any(name: &str, names: &[&str]) -> bool {
    let name = name.trim_matches('/');
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub fn html_tags(rewrite: &mut Rewrite) {
    const BREAKS: &[&str] = &["br", "p", "div", "pre", "li", "tr", "blockquote"];
    const INLINE: &[&str] = &["code", "span", "b", "i", "em", "strong", "tt", "font", "a", "wbr"];
    let text = rewrite.text;
    if !mentions(text, &["<"]) || !mentions(text, &["<br", "<BR"]) && !has_html_end_tag(text) {
        return;
    }
    for (range, name) in tags(text, b'<', b'>') {
        if is_any(name, BREAKS) {
            let with = if is_beside_a_break(text, &range, name) { "" } else { "\n" };
            rewrite.replace(range, with);
        } else if is_any(name, &["td"]) {
            rewrite.replace(range, if name.starts_with('/') { "\t" } else { "" });
        } else if is_any(name, INLINE) && (name != "a" || text[range.clone()].contains("href")) {
            rewrite.replace(range, "");
        }
    }
}

/// Whether the line ends at this tag anyway, by a line break or by the next block's start tag.
fn is_beside_a_break(text: &str, tag: &Range<usize>, name: &str) -> bool {
    let after = text[tag.end..].trim_start_matches(' ');
    let opens_next =
        |start: &&str| after.strip_prefix(start).is_some_and(|rest| rest.starts_with(['>', ' ']));
    after.starts_with('\n')
        || text[..tag.start].ends_with('\n')
        || name.starts_with('/') && ["<div", "<p", "<li", "<tr"].iter().any(opens_next)
}

fn has_html_end_tag(text: &str) -> bool {
    let tags = [
        "</p>",
        "</div>",
        "</pre>",
        "</code>",
        "</span>",
        "</li>",
        "</td>",
        "</b>",
        "</blockquote>",
    ];
    mentions(text, &["</"]) && mentions(text, &tags)
}

/// Raw XML keeps its entities: there they belong to the values.
pub fn html_entities(rewrite: &mut Rewrite) {
    let text = rewrite.text;
    if !mentions(text, &["&"]) {
        return;
    }
    let escaped_end_tags = ["lt;/", "&#60;/", "&#x3C;/", "&#x3c;/", "lt;&#x2F;", "lt;&#47;"];
    let is_escaped = !text.contains("</") || escaped_end_tags.iter().any(|end| text.contains(end));
    let named = |name: &str| resolve_xml_entity(name).or((name == "nbsp").then_some("\u{a0}"));
    for (range, _) in tags(text, b'&', b';') {
        let Ok(character) = unescape_with(&text[range.clone()], named) else { continue };
        match &*character {
            "\u{a0}" => rewrite.replace(range, " "),
            _ if !is_escaped => {}
            "\n" | "\t" => rewrite.replace(range, &character),
            _ => rewrite.replace(range, character.trim_matches(char::is_control)),
        }
    }
}

pub fn bbcode(rewrite: &mut Rewrite) {
    const BLOCKS: &[&str] = &["code", "quote", "pre", "spoiler", "br"];
    const INLINE: &[&str] = &["b", "i", "u", "color", "size", "font", "url"];
    let text = rewrite.text;
    // Without an end tag in sight, `[i]` is more likely part of a regex.
    let has_end_tags = mentions(text, &["[/"]);
    // A log has a bracket in every line.
    if !has_end_tags && !tags(sample(text), b'[', b']').any(|(_, name)| is_any(name, BLOCKS)) {
        return;
    }
    for (range, name) in tags(text, b'[', b']') {
        if is_any(name, BLOCKS) {
            // A blank line, so that the prose beside a block is not taken for a wrapped line.
            rewrite.replace(range, if is_any(name, &["br"]) { "\n" } else { "\n\n" });
        } else if has_end_tags && is_any(name, INLINE) {
            rewrite.replace(range, "");
        }
    }
}

/// The `>` marks of a quoted mail, and one space behind the last.
pub fn quoting(rewrite: &mut Rewrite) {
    let text = rewrite.text;
    if !mentions(text, &[">"]) {
        return;
    }
    for line in text.lines() {
        let margin = line.len() - line.trim_start_matches(['>', ' ', '\t']).len();
        if let Some(last) = line[..margin].rfind('>') {
            let start = offset_in(text, line);
            rewrite.replace(start..start + (last + 2).min(margin), "");
        }
    }
}
