//! Syntax colour for the editors. It only has to look right, and decides nothing.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// Longer lines stay plain, so that a text on one line is painted as quickly as any.
const LONGEST: usize = 2000;
const LOG_WORDS: [&str; 4] = ["OpenCL:", "CUDA:", "CAL:", "Coprocessors"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Ink {
    Plain,
    Tag,
    Number,
    Comment,
    Date,
    Project,
}

impl Ink {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub runs: Vec<(Ink, String)>,
}

/// `wanted` is counted from 0.
pub fn lines(text: &str, wanted: Range<usize>) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut is_in_comment = false;
    for (index, line) in text.split('\n').enumerate().take(wanted.end) {
        if index >= wanted.start {
            let runs = runs(line, is_in_comment).into_iter().filter(|(_, run)| !run.is_empty());
            lines.push(Line {
                number: index + 1,
                runs: runs.map(|(ink, run)| (ink, run.to_owned())).collect(),
            });
        }
        let (opens, closes) = (line.rfind("<!--"), line.rfind("-->"));
        if opens != closes {
            is_in_comment = opens > closes;
        }
    }
    lines
}

/// How many columns of date stand before a log's messages.
pub fn date_width(text: &str) -> usize {
    let widths: Vec<_> = text
        .lines()
        .take(12)
        .map(|line| date_of(line).width())
        .filter(|&width| width > 0)
        .collect();
    if widths.len() < 3 { 0 } else { widths.into_iter().min().unwrap_or_default() }
}

/// Up to the end of a time of day near the line's start.
fn date_of(line: &str) -> &str {
    let is_time = |part: &[u8]| {
        matches!(part, [b'0'..=b'9', b':', b'0'..=b'5', _, b':', b'0'..=b'5', b'0'..=b'9'])
    };
    let Some(at) = line.as_bytes().windows(7).take(32).position(is_time) else { return "" };
    let rest = line[at + 7..].trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
    let rest = rest.strip_prefix(" AM").or(rest.strip_prefix(" PM")).unwrap_or(rest);
    &line[..line.len() - rest.trim_start_matches([' ', '\t']).len()]
}

fn runs(line: &str, is_in_comment: bool) -> Vec<(Ink, &str)> {
    let date = date_of(line);
    if line.len() > LONGEST {
        vec![(Ink::Plain, line)]
    } else if date.is_empty() || line.trim_start().starts_with('<') {
        markup(line, is_in_comment)
    } else {
        message(date, &line[date.len()..])
    }
}

fn message<'a>(date: &'a str, rest: &'a str) -> Vec<(Ink, &'a str)> {
    let end = match rest.as_bytes().first() {
        Some(b'[') => rest.find(']'),
        Some(b'|') => rest[1..].find('|').map(|at| at + 1),
        _ => None,
    };
    let (project, words) = rest.split_at(end.map_or(0, |at| at + 1));
    let is_about_gpu = LOG_WORDS.iter().any(|word| words.trim_start().starts_with(word));
    vec![
        (Ink::Date, date),
        (Ink::Project, project),
        (if is_about_gpu { Ink::Tag } else { Ink::Plain }, words),
    ]
}

fn markup(mut rest: &str, mut is_in_comment: bool) -> Vec<(Ink, &str)> {
    let mut runs = Vec::new();
    while !rest.is_empty() {
        let up_to = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let (ink, length) = if is_in_comment || rest.starts_with("<!--") {
            is_in_comment = false;
            (Ink::Comment, up_to("-->"))
        } else if rest.starts_with('<') {
            (Ink::Tag, up_to(">"))
        } else {
            let length = rest.find('<').unwrap_or(rest.len());
            let is_number = rest[..length].trim().parse::<f64>().is_ok();
            (if is_number { Ink::Number } else { Ink::Plain }, length)
        };
        runs.push((ink, &rest[..length]));
        rest = &rest[length..];
    }
    runs
}

#[test]
fn a_comment_that_began_above_the_window_is_still_one() {
    let inks: Vec<_> =
        lines("<!--\n<a> --><b>1</b>", 1..2)[0].runs.iter().map(|(ink, _)| *ink).collect();
    assert_eq!(inks, [Ink::Comment, Ink::Tag, Ink::Number, Ink::Tag]);
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_runs_are_the_text(text in "(1:23:45|<!--|-->|[<>|\\[\\] \u{e9}1\n]){0,24}") {
        let line = |line: Line| line.runs.into_iter().map(|(_, run)| run).collect::<String>();
        assert_eq!(lines(&text, 0..99).into_iter().map(line).collect::<Vec<_>>().join("\n"), text);
    }
}
