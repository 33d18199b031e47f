//! Lines that end at a column rather than at a space: folded, or cut short.
//!
//! A terminal ends every long line at the same column. Wrapping at spaces leaves a ragged edge,
//! and is left to the readers.

use std::collections::{HashMap, HashSet};

use super::end_in;
use super::rewrite::Rewrite;
use super::slices::sample;

/// Narrower than any window.
const NARROWEST: usize = 40;
/// RFC 5322 has mail wrapped within this many columns.
const WIDEST_MAIL: usize = 78;

/// A line that reaches the text's last column, and the two behind it.
struct FullLine<'a> {
    line: &'a str,
    next: &'a str,
    after_next: &'a str,
}

/// The right edge of a text.
struct Edge<'a> {
    width: usize,
    lines: Vec<FullLine<'a>>,
    /// Of the lines that follow no full line, and so are not the rest of one.
    openings: Openings,
}

impl<'a> Edge<'a> {
    /// Unless it is ragged, or the text is a single line.
    fn of(text: &'a str) -> Option<Self> {
        let width = text.lines().map(|line| line.chars().count()).max()?;
        if width < NARROWEST || text.lines().nth(1).is_none() {
            return None;
        }
        let mut edge = Self { width, lines: Vec::new(), openings: Openings::default() };
        edge.openings.add(text);
        let mut lines = text.lines();
        let mut ragged = 0;
        while let Some(line) = lines.next() {
            let mut following = lines.clone();
            let next = following.next().unwrap_or_default();
            let length = line.chars().count();
            if length == width {
                // The lines of a boxed table are equally long by nature.
                if line.trim_start_matches(['>', ' ']).starts_with("+--") && line.ends_with("--+") {
                    return None;
                }
                let after_next = following.next().unwrap_or_default();
                edge.lines.push(FullLine { line, next, after_next });
                continue;
            }
            let word = next.split(' ').next().unwrap_or_default();
            let runs_on = word.starts_with(char::is_lowercase) || closes_bracket(next);
            if runs_on && length > width * 2 / 3 && length + word.len() >= width {
                ragged += 1;
            }
            edge.openings.add(next);
        }
        // Now and then a line looks wrapped by chance.
        (4 * ragged < edge.lines.len()).then_some(edge)
    }

    /// Most full lines are followed by something that this text's lines seldom begin with.
    fn is_folded(&self) -> bool {
        let mut behind_full = Openings::default();
        for full in &self.lines {
            behind_full.add(full.next);
        }
        let runs_on = |FullLine { line, next, .. }: &&FullLine| {
            let is_quoted = line.starts_with('>') && next.starts_with('>');
            let is_unusual = 4.0 * self.openings.share(next) < behind_full.share(next);
            let tabs = line.matches('\t').count();
            let is_next_row = tabs > 1 && tabs == next.matches('\t').count();
            !next.is_empty() && !is_quoted && !is_next_row && (is_unusual || closes_bracket(next))
        };
        let broken: Vec<_> = self.lines.iter().filter(runs_on).collect();
        let Some(first) = broken.first() else { return false };
        // Padding up to the edge shows no fold.
        if 2 * broken.len() < self.lines.len()
            || broken.iter().all(|full| full.line.ends_with("  "))
        {
            return false;
        }
        broken.iter().any(|other| other.next != first.next) || self.is_lone_fold(first)
    }

    /// One break alone may as well be a mail's, or the true end of the longest line.
    fn is_lone_fold(&self, FullLine { line, next, after_next }: &FullLine) -> bool {
        let (Some(before), Some(behind)) = (line.chars().next_back(), next.chars().next()) else {
            return false;
        };
        let is_between_words = (behind.is_alphanumeric() || behind == '(')
            && (before.is_alphanumeric() || ",:)".contains(before))
            && shape(before) != shape(behind);
        let is_between_entries =
            line.starts_with(char::is_numeric) && opening(line) == opening(after_next);
        self.width > WIDEST_MAIL
            && !is_between_words
            && (is_between_entries || closes_bracket(next))
    }
}

/// How often lines begin in each way.
#[derive(Default)]
struct Openings {
    counts: HashMap<Opening, u32>,
    total: u32,
}

impl Openings {
    fn add(&mut self, line: &str) {
        *self.counts.entry(opening(line)).or_default() += 1;
        self.total += 1;
    }

    fn share(&self, line: &str) -> f64 {
        self.counts.get(&opening(line)).map_or(0.0, |&n| f64::from(n) / f64::from(self.total))
    }
}

/// How a line begins, which dates, tags and labels share with their like.
#[derive(PartialEq, Eq, Hash)]
struct Opening {
    indent: usize,
    shapes: [char; 3],
}

fn opening(line: &str) -> Opening {
    let words = line.trim_start_matches(' ');
    let mut shapes = words.chars().map(shape);
    Opening {
        indent: line.len() - words.len(),
        shapes: std::array::from_fn(|_| shapes.next().unwrap_or('\n')),
    }
}

fn shape(character: char) -> char {
    match character {
        _ if character.is_numeric() => '0',
        _ if character.is_uppercase() => 'A',
        _ if character.is_alphabetic() => 'a',
        _ => character,
    }
}

fn closes_bracket(line: &str) -> bool {
    line.matches(')').count() > line.matches('(').count()
}

/// A whole line can leave a bracket open too, in a name that a driver shortened.
pub fn stops_in_bracket(line: &str) -> bool {
    line.matches('(').count() > line.matches(')').count() && !line.trim_end().ends_with(')')
}

/// Joins the lines that a terminal folded.
pub fn fixed_width(rewrite: &mut Rewrite) {
    let text = rewrite.text;
    let folded = |text| Edge::of(text).filter(Edge::is_folded);
    let Some(edge) = folded(sample(text)).and_then(|_| folded(text)) else { return };
    for FullLine { line, .. } in edge.lines {
        let end = end_in(text, line);
        rewrite.replace(end..(end + 1).min(text.len()), "");
    }
}

/// The lines that have lost their end, in a text that is no longer folded.
pub fn cut_short(text: &str) -> Vec<&str> {
    if unfinished(sample(text)).is_empty() { Vec::new() } else { unfinished(text) }
}

fn unfinished(text: &str) -> Vec<&str> {
    let Some(Edge { lines, .. }) = Edge::of(text) else { return Vec::new() };
    let is_unfinished = |full: &FullLine| stops_in_bracket(full.line) && !closes_bracket(full.next);
    // Lines that are equally long by nature are of one kind, and end alike or in a number.
    let ending = |full: &FullLine| full.line.chars().next_back().filter(|c| !c.is_numeric());
    let endings: HashSet<_> = lines.iter().map(ending).collect();
    if endings.len() < 3 && !lines.iter().any(is_unfinished) {
        return Vec::new();
    }
    lines.iter().map(|full| full.line).collect()
}
