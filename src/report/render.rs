//! Draws blocks as text, Markdown or BBCode. Whatever they hold stays text.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::blocks::Block;
pub use super::escape::printable;
use super::escape::{bbcode, bbcode_in_code, is_unsafe, markdown};
use super::{Checked, Format, Mark, Severity};

/// A longer cell pushes the rest of its own row to the right, and no other row.
const WIDEST_COLUMN: usize = 60;

/// Escapes more than JSON has to, since it may be shown in a terminal.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string_pretty(value).unwrap_or_default();
    let mut out = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        if character != '\n' && is_unsafe(character) {
            out += &format!("\\u{:04x}", u32::from(character));
        } else {
            out.push(character);
        }
    }
    out + "\n"
}

fn aligned(header: &[String], rows: &[Vec<String>], escape: fn(&str) -> String) -> String {
    let lines: Vec<Vec<_>> = std::iter::once(header)
        .chain(rows.iter().map(Vec::as_slice))
        .map(|row| row.iter().map(|cell| escape(cell)).collect())
        .collect();
    let width = |column: usize| {
        let cells = lines.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.width()).max().unwrap_or(0).min(WIDEST_COLUMN)
    };
    let widths: Vec<_> = (0..header.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded = |(cell, width): (&String, &usize)| {
            format!("  {cell}{}", " ".repeat(width.saturating_sub(cell.width())))
        };
        let cells: String = row.iter().zip(&widths).map(padded).collect();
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

pub fn checklist(lines: &[Checked], has_colour: bool) -> String {
    let draw = |line: &Checked| {
        let (mark, colour) = match line.mark {
            Mark::Ok => ("[ok]", AnsiColor::Green),
            Mark::Fault => ("[!!]", AnsiColor::Red),
            Mark::Note => ("[--]", AnsiColor::Yellow),
        };
        let style = if has_colour { colour.on_default().bold() } else { Style::new() };
        let first = format!(
            "{style}{mark}{style:#} {:9} {}\n",
            printable(&line.topic),
            printable(&line.text)
        );
        first + &each_line(line.step.lines(), &" ".repeat(15), printable)
    };
    lines.iter().map(draw).collect()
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
        Block::Checklist(lines) => checklist(lines, has_colour),
        #[cfg(feature = "shell")]
        Block::Chart(chart) => as_text(&chart.table(), has_colour),
    }
}

fn as_markdown(block: &Block) -> String {
    match block {
        // No headings: a report is pasted into somebody's comment.
        Block::Heading(text) | Block::Lead(_, text) => format!("**{}**\n", markdown(text.trim())),
        Block::Paragraph(text) => markdown(text) + "\n",
        Block::List(lines) => each_line(lines, "- ", markdown),
        #[cfg(feature = "shell")]
        Block::Chart(chart) => as_markdown(&chart.table()),
        Block::Checklist(lines) => as_markdown(&Block::Code(checklist(lines, false))),
        Block::Table { header, rows } => {
            let rule = "|---".repeat(header.len());
            let body: String = rows.iter().map(|cells| markdown_row(cells)).collect();
            format!("{}{rule}|\n{body}", markdown_row(header))
        }
        Block::Code(text) => {
            let fence = fence_around(text);
            format!("{fence}\n{}{fence}\n", each_line(text.lines(), "", printable))
        }
    }
}

fn markdown_row(cells: &[String]) -> String {
    let cells: String = cells.iter().map(|cell| format!(" {} |", markdown(cell))).collect();
    format!("|{cells}\n")
}

/// Longer than any run of backticks in the code, so that none can close it.
fn fence_around(code: &str) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat((longest_run + 1).max(3))
}

fn as_bbcode(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("[b][u]{}[/u][/b]\n", bbcode(text)),
        Block::Lead(_, text) => format!("[b]{}[/b]\n", bbcode(text)),
        Block::Paragraph(text) => bbcode(text) + "\n",
        #[cfg(feature = "shell")]
        Block::Chart(chart) => as_bbcode(&chart.table()),
        Block::Checklist(lines) => as_bbcode(&Block::Code(checklist(lines, false))),
        Block::List(lines) => format!("[list]\n{}[/list]\n", each_line(lines, "[*]", bbcode)),
        Block::Table { header, rows } => {
            format!("[pre]\n{}[/pre]\n", aligned(header, rows, bbcode))
        }
        Block::Code(text) => {
            format!("[code]\n{}[/code]\n", each_line(text.lines(), "", bbcode_in_code))
        }
    }
}

/// Whether no empty line is wanted between the two.
fn belong_together(first: &Block, second: &Block) -> bool {
    matches!(
        (first, second),
        (Block::Heading(_), _)
            | (Block::Lead(..) | Block::Code(_), Block::List(_))
            | (Block::List(_), Block::Code(_))
    )
}

pub fn paragraphs(texts: &[impl AsRef<str>], format: Format) -> String {
    let texts: Vec<_> = texts.iter().map(|text| text.as_ref().to_owned()).collect();
    if format == Format::Json {
        return json(&texts);
    }
    blocks(&texts.into_iter().map(Block::Paragraph).collect::<Vec<_>>(), format, false)
}

pub fn blocks(blocks: &[Block], format: Format, has_colour: bool) -> String {
    let mut out = String::new();
    for (index, block) in blocks.iter().enumerate() {
        if matches!(block, Block::List(lines) if lines.is_empty()) {
            continue;
        }
        if index > 0 && (format == Format::Markdown || !belong_together(&blocks[index - 1], block))
        {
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

#[test]
fn columns_line_up_behind_wide_characters() {
    let rows =
        [["\u{5206}\u{6563}", "a"], ["abcd", "b"]].map(|row| row.map(str::to_owned).to_vec());
    assert_eq!(aligned(&rows[0], &rows[1..], printable), "  \u{5206}\u{6563}  a\n  abcd  b\n");
}
