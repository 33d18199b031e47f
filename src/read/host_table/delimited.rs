//! The host table as `mysql -B` prints it, or as CSV.

use csv::{ReaderBuilder, StringRecord};

use super::layouts::{header, row};
use super::list::Rows;
use super::row::Column;

const DELIMITERS: [u8; 3] = [b'\t', b',', b';'];

pub struct Delimited {
    delimiter: u8,
    header: Vec<Option<Column>>,
    /// The query or a prompt may stand above the header.
    has_begun: bool,
}

impl Delimited {
    pub fn find(head: &str) -> Option<Self> {
        for line in head.lines().take(50) {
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

    /// Says how many bytes it is done with. In CSV, `misc` runs over several lines in quotes.
    pub fn read_whole_rows(&mut self, text: &str, rows: Rows) -> usize {
        let (mut end, mut is_quoted) = (0, false);
        if self.delimiter == b'\t' {
            end = text.rfind('\n').unwrap_or_default();
        } else {
            for at in memchr::memchr2_iter(b'"', b'\n', text.as_bytes()) {
                if text.as_bytes()[at] == b'"' {
                    is_quoted = !is_quoted;
                } else if !is_quoted {
                    end = at;
                }
            }
        }
        self.read(&text[..end], rows);
        end
    }

    pub fn read(&mut self, text: &str, rows: Rows) {
        let mut reader = ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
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
