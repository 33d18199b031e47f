//! Tables as `mysql -B` prints them, or as CSV, in pieces.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

/// The first line that `recognise` takes for a header, and its delimiter.
pub fn find_header<T>(head: &str, recognise: impl Fn(&[&str]) -> Option<T>) -> Option<(u8, T)> {
    /// The query or a prompt may stand above it.
    const MOST_LINES_ABOVE: usize = 50;
    head.lines().take(MOST_LINES_ABOVE).find_map(|line| {
        [b'\t', b',', b';'].into_iter().find_map(|delimiter| {
            let names =
                line.split(char::from(delimiter)).map(|name| name.trim_matches('"').trim_end());
            let names: Vec<_> = names.collect();
            // The query names the columns too, but with a space before each.
            let is_names = names.iter().all(|name| !name.contains(' '));
            Some((delimiter, recognise(&names).filter(|_| is_names)?))
        })
    })
}

/// The records of a piece of text, which may end inside one.
pub struct Records<'a> {
    text: &'a [u8],
    reader: Reader,
    /// The bytes of the text up to the end of the last whole record.
    pub done: usize,
    cells: Vec<u8>,
    cell_ends: Vec<usize>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        Self {
            text: text.as_bytes(),
            reader: ReaderBuilder::new().delimiter(delimiter).build(),
            done: 0,
            cells: vec![0; text.len()],
            cell_ends: vec![0; memchr::memchr_iter(delimiter, text.as_bytes()).count() + 2],
        }
    }

    pub fn next_whole(&mut self) -> Option<Vec<&str>> {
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
    pub fn unended(&mut self) -> Option<Vec<&str>> {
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
