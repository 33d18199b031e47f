//! Draws blocks as text, Markdown or BBCode. Whatever they hold stays text.

use anstyle::{AnsiColor, Style};

use super::blocks::Block;
use super::{Format, Severity};

/// Terminal codes, and marks that reorder or hide text.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line that a terminal shows as it is.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c == '\n' || c == '\t' {
                ' '
            } else if is_unsafe(c) {
                '\u{fffd}'
            } else {
                c
            }
        })
        .collect()
}

pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string_pretty(value).unwrap_or_default();
    let mut out = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        match character != '\n' && is_unsafe(character) {
            true => out += &format!("\\u{:04x}", u32::from(character)),
            false => out.push(character),
        }
    }
    out + "\n"
}

fn markdown(text: &str) -> String {
    let (text, mut out) = (printable(text), String::new());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_in_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match character {
            '<' => out += "&lt;",
            '&' => out += "&amp;",
            '_' if is_in_word => out.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '@' | '$' => {
                out.extend(['\\', character])
            }
            '#' | '>' | '-' | '+' | '=' if at == 0 => out.extend(['\\', character]),
            // A bare address would become a link.
            ':' if after.starts_with("//") => out += "\\:",
            '.' if before.ends_with("www") => out += "\\.",
            _ => out.push(character),
        }
    }
    out
}

/// The tags of BOINC's forums and of phpBB, and those that need no end tag elsewhere.
const BBCODE_TAGS: &str = "* attachment b br code color email flash font github hr i img link list \
    mailto pre quote s size sub sup u url wiki";

/// BBCode has no escape, so an invisible space breaks up a tag. That space would spoil a regex such
/// as `[PM]`, so it goes only into the start tags given, and into end tags, which any other needs.
fn without_tags(text: &str, start_tags: &str) -> String {
    let text = printable(text);
    let mut pieces = text.split('[');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.trim_start().split([']', '=', ' ', ':']).next().unwrap_or_default();
        let is_end_tag = name.strip_prefix('/').is_some_and(|word| {
            word.starts_with(char::is_alphabetic) && word.chars().all(char::is_alphanumeric)
        });
        out.push('[');
        if is_end_tag || start_tags.split(' ').any(|tag| tag.eq_ignore_ascii_case(name)) {
            out.push('\u{200b}');
        }
        out += piece;
    }
    out
}

fn bbcode(text: &str) -> String {
    without_tags(text, BBCODE_TAGS)
}

/// Inside `[code]` a start tag is text, except to forums that nest code blocks.
fn bbcode_in_code(text: &str) -> String {
    without_tags(text, "code")
}

fn aligned(header: &[String], rows: &[Vec<String>], escape: fn(&str) -> String) -> String {
    let lines: Vec<Vec<_>> = std::iter::once(header)
        .chain(rows.iter().map(Vec::as_slice))
        .map(|row| row.iter().map(|cell| escape(cell)).collect())
        .collect();
    let width = |column: usize| {
        lines
            .iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
            .min(60)
    };
    let widths: Vec<_> = (0..header.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: String =
            row.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:width$}")).collect();
        format!("{}\n", cells.trim_end())
    };
    lines.iter().map(line).collect()
}

fn each_line<T: AsRef<str>>(
    lines: impl IntoIterator<Item = T>,
    start: &str,
    escape: fn(&str) -> String,
) -> String {
    lines.into_iter().map(|line| format!("{start}{}\n", escape(line.as_ref()))).collect()
}

fn as_text(block: &Block, has_colour: bool) -> String {
    let bold = |style: Style, text: &str| {
        let style = if has_colour { style.bold() } else { Style::new() };
        format!("{style}{}{style:#}\n", printable(text))
    };
    match block {
        Block::Heading(text) => bold(Style::new().underline(), &text.to_uppercase()),
        Block::Lead(Some(Severity::Error), text) => bold(AnsiColor::Red.on_default(), text),
        Block::Lead(Some(Severity::Warning), text) => bold(AnsiColor::Yellow.on_default(), text),
        Block::Lead(_, text) => bold(Style::new(), text),
        Block::Paragraph(text) => printable(text) + "\n",
        Block::List(lines) => each_line(lines, "  - ", printable),
        Block::Table { header, rows } => aligned(header, rows, printable),
        Block::Code(text) => each_line(text.lines(), "    ", printable),
    }
}

fn as_markdown(block: &Block) -> String {
    let row = |cells: &[String]| {
        cells.iter().fold("|".to_owned(), |row, cell| format!("{row} {} |", markdown(cell))) + "\n"
    };
    match block {
        // No headings: a report is pasted into somebody's comment.
        Block::Heading(text) | Block::Lead(_, text) => format!("**{}**\n", markdown(text.trim())),
        Block::Paragraph(text) => markdown(text) + "\n",
        Block::List(lines) => each_line(lines, "- ", markdown),
        Block::Table { header, rows } => {
            row(header)
                + &"|---".repeat(header.len())
                + "|\n"
                + &rows.iter().map(|cells| row(cells)).collect::<String>()
        }
        Block::Code(text) => {
            let fence =
                "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
            format!("{fence}\n{}{fence}\n", each_line(text.lines(), "", printable))
        }
    }
}

fn as_bbcode(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("[b][u]{}[/u][/b]\n", bbcode(text)),
        Block::Lead(_, text) => format!("[b]{}[/b]\n", bbcode(text)),
        Block::Paragraph(text) => bbcode(text) + "\n",
        Block::List(lines) => format!("[list]\n{}[/list]\n", each_line(lines, "[*]", bbcode)),
        Block::Table { header, rows } => {
            format!("[pre]\n{}[/pre]\n", aligned(header, rows, bbcode))
        }
        Block::Code(text) => {
            format!("[code]\n{}[/code]\n", each_line(text.lines(), "", bbcode_in_code))
        }
    }
}

pub fn blocks(blocks: &[Block], format: Format, has_colour: bool) -> String {
    let mut out = String::new();
    for (index, block) in
        blocks.iter().enumerate().filter(|(_, block)| **block != Block::List(Vec::new()))
    {
        let follows_its_lead = matches!(
            (index.checked_sub(1).map(|before| &blocks[before]), block),
            (Some(Block::Heading(_)), _)
                | (Some(Block::Lead(..)), Block::List(_))
                | (Some(Block::List(_)), Block::Code(_))
                | (Some(Block::Code(_)), Block::List(_))
        );
        if index > 0 && (format == Format::Markdown || !follows_its_lead) {
            out.push('\n');
        }
        out += &match format {
            Format::Markdown => as_markdown(block),
            Format::Bbcode => as_bbcode(block),
            Format::Text | Format::Json => as_text(block, has_colour),
        };
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_regex_in_bbcode_can_be_copied_back() {
        for regex in ["Tesla [PM]", "[Aa][579]", "[A-Z][a-z0-9]", "[/_-]", "[/]", "[[:digit:]]"] {
            assert_eq!(as_bbcode(&Block::Paragraph(regex.into())), format!("{regex}\n"));
        }
        for regex in ["Tesla [PM]", "[*]", "RX [b][is]", "[/_-]", "[/a-z]", "[sub]"] {
            assert_eq!(
                as_bbcode(&Block::Code(regex.into())),
                format!("[code]\n{regex}\n[/code]\n")
            );
        }
    }

    #[test]
    fn text_cannot_end_or_nest_a_bbcode_code_block() {
        let drawn = as_bbcode(&Block::Code("[/code] [/CODE] [[/code ] [code] [Code=c]".into()));
        let drawn = drawn.to_lowercase();
        assert_eq!((drawn.matches("[code").count(), drawn.matches("[/code").count()), (1, 1));
    }

    #[test]
    fn text_makes_no_bbcode_tag() {
        for tag in ["[b]", "[URL=x]", "[img]", "[*]", "[/list]", "[/youtube]", "[quote name]"] {
            assert!(as_bbcode(&Block::Paragraph(tag.into())).starts_with("[\u{200b}"), "{tag}");
        }
    }
}
