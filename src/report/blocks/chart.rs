//! A table with bars. Text shows the table alone.

use super::Block;

#[derive(Clone, PartialEq)]
pub struct Chart {
    pub header: Vec<String>,
    /// The colour of each series, by its name in the style sheet.
    pub tones: &'static [&'static str],
    pub rows: Vec<ChartRow>,
    /// The rows are periods, and are drawn side by side.
    pub is_over_time: bool,
}

#[derive(Clone, PartialEq)]
pub struct ChartRow {
    pub label: String,
    pub cells: Vec<String>,
    /// One for each series.
    pub values: Vec<usize>,
}

/// In hundredths of the drawing.
pub struct Segment {
    pub start: f64,
    pub length: f64,
    pub tone: &'static str,
}

impl ChartRow {
    pub fn of(label: String, values: &[usize]) -> Self {
        Self {
            label,
            cells: values.iter().map(usize::to_string).collect(),
            values: values.to_vec(),
        }
    }

    pub fn texts(&self) -> Vec<String> {
        std::iter::once(&self.label).chain(&self.cells).cloned().collect()
    }
}

impl Chart {
    pub fn bars(header: &[&str], tones: &'static [&'static str], rows: Vec<ChartRow>) -> Self {
        Self {
            header: header.iter().map(|&title| title.to_owned()).collect(),
            tones,
            rows,
            is_over_time: false,
        }
    }

    pub fn table(&self) -> Block {
        Block::Table {
            header: self.header.clone(),
            rows: self.rows.iter().map(ChartRow::texts).collect(),
        }
    }

    /// The sum of the longest row.
    pub fn most(&self) -> usize {
        self.rows.iter().map(|row| row.values.iter().sum()).max().unwrap_or_default()
    }

    pub fn segments(&self, row: &ChartRow) -> Vec<Segment> {
        let (most, mut end) = (self.most().max(1) as f64, 0.0);
        let segment = |(&value, &tone): (&usize, &&'static str)| {
            let (start, length) = (end, (1e4 * value as f64 / most).round() / 100.0);
            end += length;
            (value > 0).then_some(Segment { start, length, tone })
        };
        row.values.iter().zip(self.tones).filter_map(segment).collect()
    }

    /// Each series' name and tone, where the columns are the series.
    pub fn legend(&self) -> impl Iterator<Item = (&String, &'static str)> {
        self.header.iter().skip(1).zip(self.tones.iter().copied())
    }

    /// Of a chart over time: where it starts and ends, and how high it is.
    pub fn caption(&self) -> String {
        let label = |row: Option<&ChartRow>| row.map_or(String::new(), |row| row.label.clone());
        format!(
            "{} {} to {}. The highest column is {}.",
            self.header[0],
            label(self.rows.first()),
            label(self.rows.last()),
            self.most()
        )
    }
}
