//! The tables of `apps.php`. Copied text has a line for each row, and saved HTML one for each cell.

use std::ops::Range;

use super::listed::{Listed, add};
use super::page_row::{self, BETA, Row};
use crate::error::Result;
use crate::host::{AppVersion, Listing};
use crate::source::{Text, mentions, range_in};

/// No row is longer, and a longer line is not looked into.
const LONGEST_LINE: usize = 1000;

struct Line {
    /// Without tags.
    words: String,
    range: Range<usize>,
}

/// Master's `apps.php`, whose headings are not translated.
pub fn lists_only_apps(text: &str) -> bool {
    mentions(text, &["Click for details"]) && text.contains("Recent average GFLOPS")
}

pub fn read(text: &Text) -> Result<Option<Listed>> {
    let all = text.as_str();
    // A client's log names that zone too, but never behind a time.
    let mut zones = memchr::memmem::find_iter(all.as_bytes(), " UTC");
    if !zones.any(|at| all[..at].trim_end().ends_with(|c: char| c.is_ascii_digit())) {
        return Ok(None);
    }
    let mut page = Page::default();
    for line in all.lines().filter(|line| line.len() <= LONGEST_LINE) {
        let words = without_tags(line);
        if !words.is_empty() {
            page.add(text, Line { words, range: range_in(all, line) })?;
        }
    }
    let Page { mut versions, parts, is_partial, above: below, .. } = page;
    // A whole page ends with the sum of all versions' speeds.
    let is_partial = is_partial || !below.iter().any(|line| line.words.contains("FLOPS"));
    // Other pages have dated rows too, but neither these names nor this unit.
    let has_stock_platform = versions.iter().any(|version| !version.is_platform_unknown);
    if versions.is_empty() || !has_stock_platform && !all.contains(" GigaFLOPS") {
        return Ok(None);
    }
    for version in &mut versions {
        version.listing = if is_partial { Listing::SomeApps } else { Listing::AllApps };
    }
    Ok(Some(Listed { versions, parts }))
}

fn without_tags(line: &str) -> String {
    let mut pieces = line.split('<');
    let mut words = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        words.push(' ');
        words += piece.split_once('>').map_or(piece, |(_, behind)| behind);
    }
    words.trim().to_owned()
}

#[derive(Default)]
struct Page {
    versions: Vec<AppVersion>,
    parts: Vec<Range<usize>>,
    /// The lines since the last row.
    above: Vec<Line>,
    app: String,
    is_app_beta: bool,
    /// A dated line behind a row was not understood, and may be a row itself.
    has_gap: bool,
    is_partial: bool,
}

impl Page {
    fn add(&mut self, text: &Text, line: Line) -> Result<()> {
        let Some(cells) = page_row::before_date(&line.words) else {
            self.add_other(line);
            return Ok(());
        };
        let own_lines = if cells.is_empty() { self.lines_of_cells() } else { 0 };
        let first = self.above.len() - own_lines;
        let mut joined = String::new();
        for cell in &self.above[first..] {
            joined += &cell.words;
            joined.push(' ');
        }
        let Some(row) = page_row::parse(&(joined + &cells)) else {
            self.has_gap = !self.versions.is_empty();
            self.above.push(line);
            return Ok(());
        };
        let start = self.above.get(first).map_or(line.range.start, |cell| cell.range.start);
        self.above.truncate(first);
        self.follow_heading(&row, own_lines > 0, start);
        self.above.clear();
        if let Some(part) = self.parts.last_mut() {
            part.end = line.range.end;
        }
        let holds_more_rows = line.words.matches(" UTC").count() > 1;
        self.is_partial |= row.has_id || self.has_gap || holds_more_rows;
        let mut version = row.version;
        version.app = self.app.clone();
        version.settings.is_beta = self.is_app_beta;
        version.at = Some(text.span(start..line.range.end));
        add(&mut self.versions, version)
    }

    /// The page's closing line goes with its table, since it tells what the table is.
    fn add_other(&mut self, line: Line) {
        if let Some(part) = self.parts.last_mut()
            && self.above.len() <= 1
            && self.above.iter().all(|cell| cell.words.starts_with(|c: char| c.is_ascii_digit()))
            && line.words.ends_with(" GigaFLOPS")
        {
            part.end = line.range.end;
        }
        self.above.push(line);
    }

    /// How many of the lines above a lone date are cells of its row.
    fn lines_of_cells(&self) -> usize {
        let back =
            |count: usize| Some(&self.above.get(self.above.len().checked_sub(count)?)?.words);
        let is_version = |count: &usize| {
            back(*count)
                .and_then(|cell| page_row::version_number(cell.split(' ').next()?))
                .is_some()
        };
        // A class may stand behind the version. The platform stands before it, and perhaps an id.
        let Some(version) = (1..=2).find(is_version) else { return 0 };
        let has_id = back(version + 2).is_some_and(|cell| page_row::is_number(cell));
        self.above.len().min(version + 1 + usize::from(has_id))
    }

    /// Begins another app if headings stand above the row.
    fn follow_heading(&mut self, row: &Row, has_line_for_each_cell: bool, row_start: usize) {
        let lines_below_name = match (row.has_id, has_line_for_each_cell) {
            (true, _) => 2,
            (false, true) => 4,
            (false, false) => 1,
        };
        let headings =
            self.above.len().checked_sub(lines_below_name + 1).map(|at| &self.above[at..]);
        if headings.is_none() && !self.parts.is_empty() {
            return;
        }
        let name = headings.and_then(app_name);
        self.parts.push(name.map_or(row_start, |line| line.range.start)..row_start);
        self.is_app_beta = name.is_some_and(|line| line.words.ends_with(BETA));
        self.app = match name {
            Some(line) => line.words.trim_end_matches(BETA).trim_end().to_owned(),
            None => format!("app {}", self.parts.len()),
        };
    }
}

/// A copy may begin below the name. What stands there instead may be a personal row of a host's page.
fn app_name(headings: &[Line]) -> Option<&Line> {
    let (name, columns) = headings.split_first()?;
    let is_label = |line: &Line| !line.words.contains(|c: char| c.is_ascii_digit() || c == ':');
    let words: usize = columns.iter().map(|line| line.words.split_whitespace().count()).sum();
    let is_name = name.words.len() <= 120 && !name.words.contains('\t');
    (is_name && words >= 4 && columns.iter().all(is_label)).then_some(name)
}
