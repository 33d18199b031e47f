//! The host table as `mysql -B` prints it, or as CSV.

use super::layouts::{header, row};
use super::list::Rows;
use super::row::Column;
use crate::read::records::{Records, find_header};

pub struct Delimited {
    delimiter: u8,
    header: Vec<Option<Column>>,
    /// The query or a prompt may stand above the header.
    has_begun: bool,
}

impl Delimited {
    pub fn find(head: &str) -> Option<Self> {
        let (delimiter, header) = find_header(head, |names| header(names.iter().copied()))?;
        Some(Self { delimiter, header, has_begun: false })
    }

    /// Says how many bytes it is done with.
    pub fn read_whole_rows(&mut self, text: &str, rows: Rows) -> usize {
        let mut records = Records::new(text, self.delimiter);
        while let Some(cells) = records.next_whole() {
            self.take(&cells, rows);
        }
        records.done
    }

    /// What follows the last line break may be a whole row, or a prompt. Says whether it is only
    /// the start of a row.
    pub fn read_last_line(&mut self, line: &str, rows: Rows) -> bool {
        let mut records = Records::new(line, self.delimiter);
        let Some(cells) = records.unended() else { return false };
        let is_bare_id = matches!(cells[..], [id] if id.parse::<u64>().is_ok());
        let is_cut_off = match row(&self.header, cells.iter().copied()) {
            Some(row) => row.has_unclosed_cell(),
            None => cells.len() < self.header.len() && (cells.len() > 1 || is_bare_id),
        };
        if !is_cut_off {
            self.take(&cells, rows);
        }
        is_cut_off
    }

    fn take(&mut self, cells: &[&str], rows: Rows) {
        if cells.iter().copied().map(Column::named).eq(self.header.iter().copied()) {
            self.has_begun = true;
        } else if self.has_begun && cells.len() > 1 {
            rows(row(&self.header, cells.iter().copied()).as_ref());
        }
    }
}
