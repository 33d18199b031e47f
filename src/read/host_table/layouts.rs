//! The three ways in which `mysql` prints rows: with tabs, boxed, and one column a line.

use std::ops::Range;

use super::row::{Column, Row};
use crate::error::{Error, Result};
use crate::source::{end_in, mentions, offset_in, range_in};

pub struct Table<'a> {
    pub range: Range<usize>,
    pub rows: Vec<Row<'a>>,
}

/// Values hold bars too, but without spaces around them.
const BAR: &str = " | ";

pub fn find(text: &str) -> Result<Option<Table<'_>>> {
    if !mentions(text, &["misc", "serialnum", "os_name", "p_model", "OS_NAME"]) {
        return Ok(None);
    }
    let first_mark = text.lines().find(|line| is_row_mark(line));
    if let Some(table) = first_mark.and_then(|mark| vertical(text, mark)) {
        return Ok(Some(table));
    }
    for line in text.lines() {
        if let Some(header) = header(line.split('\t')) {
            return Ok(Some(with_tabs(text, line, &header)));
        }
        if let Some(header) = inside_box(line).and_then(|inside| header(inside.split(BAR))) {
            return Ok(Some(boxed(text, line, &header)));
        }
        let is_names = line.bytes().all(|byte| byte.is_ascii_lowercase() || b"_ ".contains(&byte));
        if is_names && line.contains("os_name") && header(line.split(' ')).is_some() {
            return Err(Error::damaged(
                "the host table has lost its tabs. Give it as a file, or end the query with \\G",
            ));
        }
    }
    Ok(None)
}

pub fn header<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<Vec<Option<Column>>> {
    Column::are_of_host_table(names.clone().filter_map(Column::named))
        .then(|| names.map(Column::named).collect())
}

/// `None` unless there is a cell for each column: otherwise a personal one could take its place.
pub fn row<'a>(
    header: &[Option<Column>],
    mut cells: impl Iterator<Item = &'a str>,
) -> Option<Row<'a>> {
    let mut row = Row::default();
    for column in header {
        let cell = cells.next()?;
        if let Some(column) = *column {
            // The header again, from a second query.
            if Column::named(cell) == Some(column) {
                return None;
            }
            row.set(column, cell);
        }
    }
    cells.next().is_none().then_some(row)
}

impl<'a> Table<'a> {
    fn starting_with(text: &str, line: &str) -> Self {
        Self { range: range_in(text, line), rows: Vec::new() }
    }

    /// Whether the text that it was found in ends inside a row.
    #[cfg(feature = "shell")]
    pub fn is_cut_off(&self, text: &str) -> bool {
        let rest = text[self.range.end..].trim_start();
        let has_lower_border = rest.lines().any(|line| line.starts_with("+-"));
        if has_lower_border {
            return false;
        }
        let (Some(first), Some(last)) = (self.rows.first(), self.rows.last()) else { return false };
        let starts_another_row = rest.starts_with(['|', '*']);
        starts_another_row
            || last.has_unclosed_cell()
            || last.columns().count() < first.columns().count()
    }
}

fn with_tabs<'a>(text: &'a str, first: &str, header: &[Option<Column>]) -> Table<'a> {
    let mut table = Table::starting_with(text, first);
    for line in text[table.range.end..].lines() {
        if let Some(row) = row(header, line.split('\t')) {
            table.rows.push(row);
            table.range.end = end_in(text, line);
        }
    }
    table
}

fn inside_box(lines: &str) -> Option<&str> {
    lines.trim().strip_prefix("| ")?.strip_suffix(" |")
}

/// A row runs over several lines, since `misc` does.
fn boxed<'a>(text: &'a str, first: &str, header: &[Option<Column>]) -> Table<'a> {
    let mut table = Table::starting_with(text, first);
    let mut start = None;
    for line in text[table.range.end..].lines().map(str::trim) {
        if line.starts_with("| ") {
            start = Some(offset_in(text, line));
        }
        if line.ends_with(" |")
            && let Some(start) = start.take()
            && let Some(inside) = inside_box(&text[start..end_in(text, line)])
            && let Some(row) = row(header, inside.split(BAR))
        {
            table.rows.push(row);
            table.range.end = end_in(text, line);
        }
    }
    table
}

/// `*** 1. row ***`
fn is_row_mark(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('*') && line.trim_matches(['*', ' ']).ends_with(". row")
}

fn vertical<'a>(text: &'a str, first: &str) -> Option<Table<'a>> {
    let mut table = Table::starting_with(text, first);
    let mut row = Row::default();
    let mut row_start = table.range.start;
    let mut row_end = 0;
    let mut json_start = None;
    // A last mark closes the last row.
    for line in text[table.range.end..].lines().chain(["* 0. row *"]) {
        if is_row_mark(line) {
            if Column::are_of_host_table(row.columns()) {
                let start = if table.rows.is_empty() { row_start } else { table.range.start };
                table.range = start..row_end;
                table.rows.push(row);
            }
            row = Row::default();
            row_start = offset_in(text, line);
            json_start = None;
        } else if let Some(start) = json_start.filter(|_| line.trim() == "}") {
            // The last brace is the outer one.
            row_end = end_in(text, line);
            row.set(Column::Misc, &text[start..row_end]);
        } else if let Some((name, value)) = line.split_once(':')
            && let Some(column) = Column::named(name)
            && row.get(column).is_none()
        {
            row.set(column, value);
            row_end = end_in(text, line);
            json_start = (column == Column::Misc).then(|| offset_in(text, value));
        }
    }
    (!table.rows.is_empty()).then_some(table)
}

/// The statistics export, which `export` reads.
pub fn starts_export(text: &str) -> bool {
    let inside = text.split_once("<hosts>").map(|(_, inside)| inside.trim_start());
    inside.is_some_and(|inside| inside.starts_with("<host>") || inside.starts_with("</hosts>"))
}
