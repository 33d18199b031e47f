//! The host table as `mysql -B` prints it, or as CSV.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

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

/// The records of a piece of text, which may end inside one.
struct Records<'a> {
    text: &'a [u8],
    reader: Reader,
    /// The bytes of the text up to the end of the last whole record.
    done: usize,
    cells: Vec<u8>,
    cell_ends: Vec<usize>,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        Self {
            text: text.as_bytes(),
            reader: ReaderBuilder::new().delimiter(delimiter).build(),
            done: 0,
            cells: vec![0; text.len()],
            cell_ends: vec![0; memchr::memchr_iter(delimiter, text.as_bytes()).count() + 2],
        }
    }

    fn next_whole(&mut self) -> Option<Vec<&str>> {
        // To the reader, no input means the end of the file.
        let rest = self.text.get(self.done..).filter(|rest| !rest.is_empty())?;
        let (result, read, _, count) =
            self.reader.read_record(rest, &mut self.cells, &mut self.cell_ends);
        if result != ReadRecordResult::Record {
            return None;
        }
        self.done += read;
        Some(self.first_cells(count))
    }

    /// For a text that holds no whole record.
    fn unended(&mut self) -> Option<Vec<&str>> {
        let (_, _, _, count) =
            self.reader.read_record(self.text, &mut self.cells, &mut self.cell_ends);
        let (_, _, _, last) =
            self.reader.read_record(&[], &mut self.cells, &mut self.cell_ends[count..]);
        (last > 0).then(|| self.first_cells(count + last))
    }

    fn first_cells(&self, count: usize) -> Vec<&str> {
        let starts = std::iter::once(&0).chain(&self.cell_ends);
        let cell = |(&start, &end)| str::from_utf8(&self.cells[start..end]).unwrap_or_default();
        starts.zip(&self.cell_ends[..count]).map(cell).collect()
    }
}
