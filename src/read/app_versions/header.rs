//! A table's header line, and the rows below it as app versions.

use strum::EnumCount;

use super::column::Column;
use crate::host::{AppSettings, AppVersion};

/// Spaces come last: they are what a terminal or a forum makes of tabs.
const SEPARATORS: [u8; 5] = [b'\t', b'|', b',', b';', b' '];

fn cells(line: &str, separator: u8) -> Vec<String> {
    let line = match separator {
        b' ' => return line.split_whitespace().map(str::to_owned).collect(),
        b'|' => line
            .trim()
            .strip_prefix('|')
            .map_or(line, |inner| inner.strip_suffix('|').unwrap_or(inner)),
        _ => line,
    };
    if !line.contains('"') {
        return line.split(char::from(separator)).map(|cell| cell.trim().to_owned()).collect();
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .from_reader(line.as_bytes());
    let record = reader.records().next().and_then(|record| record.ok()).unwrap_or_default();
    record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect()
}

pub struct Header<'a> {
    pub line: &'a str,
    separator: u8,
    width: usize,
    /// Where each [`Column`] stands.
    places: [Option<usize>; Column::COUNT],
}

impl<'a> Header<'a> {
    /// If the line names at least two of the columns.
    pub fn of(line: &'a str) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| Self::parted_by(separator, line))
    }

    fn parted_by(separator: u8, line: &'a str) -> Option<Self> {
        let headings = cells(line, separator);
        let mut places = [None; Column::COUNT];
        for (place, heading) in headings.iter().enumerate() {
            if let Some(column) = Column::headed(heading) {
                places[column as usize].get_or_insert(place);
            }
        }
        let width = headings.len();
        let known = places.iter().flatten().count();
        // Prose has spaces too, and may well name an app and a platform.
        let fewest = if separator == b' ' { 2.max(width / 2 + 1) } else { 2 };
        (known >= fewest).then_some(Self { line, separator, width, places })
    }

    fn place(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }

    /// The required columns that it lacks.
    pub fn missing(&self) -> impl Iterator<Item = Column> {
        Column::REQUIRED.into_iter().filter(|&column| self.place(column).is_none())
    }

    pub fn row(&self, line: &str) -> Vec<String> {
        let mut row = cells(line, self.separator);
        // Spaces do not show an empty cell, and only the plan class can be empty.
        if self.separator == b' '
            && row.len() + 1 == self.width
            && let Some(place) = self.place(Column::PlanClass)
        {
            row.insert(place, String::new());
        }
        row
    }

    /// As against a prompt or prose. A damaged row is still a row.
    pub fn is_row(&self, line: &str) -> bool {
        let row = self.row(line);
        if self.separator != b' ' {
            return row.len() > 1;
        }
        self.cell(&row, Column::VersionNum).starts_with(|c: char| c.is_ascii_digit())
    }

    /// The row's version, or what is wrong with it.
    pub fn version(&self, line: &str) -> Result<AppVersion, String> {
        let row = self.row(line);
        if !self.fits(&row) {
            return Err(format!("{} columns where the header has {}", row.len(), self.width));
        }
        let name = |column: Column| match self.cell(&row, column) {
            "" => Err(format!("{} is empty", column.name())),
            name => Ok(name.to_owned()),
        };
        let number = |column| whole_number(self.cell(&row, column), column);
        let flag = |column| number(column).map(|number| number != 0);
        Ok(AppVersion {
            app: name(Column::App)?,
            platform: name(Column::Platform)?,
            version_num: number(Column::VersionNum)?,
            plan_class: self.cell(&row, Column::PlanClass).to_owned(),
            min_client: number(Column::MinCoreVersion)?,
            max_client: number(Column::MaxCoreVersion)?,
            is_beta: flag(Column::Beta)?,
            is_deprecated: flag(Column::Deprecated)?,
            settings: AppSettings {
                id: Some(number(Column::AppId)?).filter(|&id| id > 0),
                is_beta: flag(Column::AppBeta)?,
                min_version: number(Column::AppMinVersion)?,
                redundancy: number(Column::HomogeneousRedundancy)?,
                keeps_one_version: flag(Column::HomogeneousAppVersion)?,
                is_non_cpu_intensive: flag(Column::NonCpuIntensive)?,
            },
            ..AppVersion::default()
        })
    }

    /// Whether the row reaches every known column, and holds nothing beyond the header's last.
    fn fits(&self, row: &[String]) -> bool {
        let needed = self.places.iter().flatten().max().map_or(0, |last| last + 1);
        // An editor may have trimmed the tab before an empty last column.
        let is_trimmed =
            self.place(Column::PlanClass) == Some(row.len()) && row.len() + 1 == needed;
        (row.len() >= needed || is_trimmed) && row.iter().skip(self.width).all(String::is_empty)
    }

    /// Empty if the cell is null or absent.
    fn cell<'r>(&self, row: &'r [String], column: Column) -> &'r str {
        let cell = self.place(column).and_then(|place| row.get(place)).map_or("", String::as_str);
        if ["NULL", "\\N"].contains(&cell) { "" } else { cell }
    }
}

fn whole_number(cell: &str, column: Column) -> Result<i64, String> {
    match cell.to_ascii_lowercase().as_str() {
        "" if !Column::REQUIRED.contains(&column) => Ok(0),
        "false" if column.takes_truth_values() => Ok(0),
        "true" if column.takes_truth_values() => Ok(1),
        digits => {
            let digits = digits.strip_suffix(".0").unwrap_or(digits);
            digits.parse().map_err(|_| format!("{} must be a whole number", column.name()))
        }
    }
}
