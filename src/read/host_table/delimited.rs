//! The host table as `mysql -B` prints it, or as CSV.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::layouts::{header, row};
use super::list::Rows;
use super::row::Column;

const DELIMITERS: [u8; 3] = [b'\t', b',', b';'];
/// How far down the header is looked for.
const MOST_LINES_ABOVE: usize = 50;

pub struct Delimited {
    delimiter: u8,
    header: Vec<Option<Column>>,
    /// The query or a prompt may stand above the header.
    has_begun: bool,
}

impl Delimited {
    pub fn find(head: &str) -> Option<Self> {
        for line in head.lines().take(MOST_LINES_ABOVE) {
            for delimiter in DELIMITERS {
                let names = line.split(char::from(delimiter)).map(|name| name.trim_matches('"'));
                // The query names the columns too, but with spaces between them.
                let is_names = names.clone().all(|name| !name.contains(' '));
                if let Some(header) = header(names).filter(|_| is_names) {
                    return Some(Self { delimiter, header, has_begun: false });
                }
            }
        }
        None
    }

    /// Says how many bytes it is done with.
    pub fn read_whole_rows(&mut self, text: &str, rows: Rows) -> usize {
        let end =
            if self.delimiter == b'\t' { text.rfind('\n') } else { last_unquoted_break(text) };
        let end = end.unwrap_or_default();
        self.read(&text[..end], rows);
        end
    }

    /// Whether what follows the last line break is only the start of a row. It may also be a
    /// whole row, or a prompt.
    pub fn is_cut_off(&self, last_line: &str) -> bool {
        let Some(Ok(record)) = self.reader(last_line).into_records().next() else { return false };
        let is_bare_id = record.as_slice().parse::<u64>().is_ok();
        match row(&self.header, record.iter()) {
            Some(row) => row.has_unclosed_cell(),
            None => record.len() < self.header.len() && (record.len() > 1 || is_bare_id),
        }
    }

    fn reader<'a>(&self, text: &'a str) -> Reader<&'a [u8]> {
        ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes())
    }

    pub fn read(&mut self, text: &str, rows: Rows) {
        let mut reader = self.reader(text);
        let mut record = StringRecord::new();
        while reader.read_record(&mut record).unwrap_or(false) {
            if record.iter().map(Column::named).eq(self.header.iter().copied()) {
                self.has_begun = true;
            } else if self.has_begun && record.len() > 1 {
                rows(row(&self.header, record.iter()).as_ref());
            }
        }
    }
}

/// In CSV, `misc` runs over several lines in quotes.
fn last_unquoted_break(text: &str) -> Option<usize> {
    let mut last = None;
    let mut is_quoted = false;
    for at in memchr::memchr2_iter(b'"', b'\n', text.as_bytes()) {
        if text.as_bytes()[at] == b'"' {
            is_quoted = !is_quoted;
        } else if !is_quoted {
            last = Some(at);
        }
    }
    last
}
