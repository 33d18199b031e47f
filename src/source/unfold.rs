//! Joins lines that were broken at a column rather than at a space.

use super::offset_in;
use super::rewrite::Rewrite;

/// A terminal breaks every long line at the same column; wrapping at spaces leaves a ragged edge.
pub fn fixed_width(rewrite: &mut Rewrite) {
    let text = rewrite.text;
    let width = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    if !(40..=200).contains(&width) {
        return;
    }
    let is_full = |line: &str| line.chars().count() == width;
    let (mut split_words, mut ragged) = (0, 0);
    for (line, next) in text.lines().zip(text.lines().skip(1)) {
        let runs_on = next.starts_with(|c: char| c.is_ascii_lowercase() || "_/>".contains(c));
        let is_quoted = line.starts_with('>') && next.starts_with('>');
        if runs_on && is_full(line) && !is_quoted {
            split_words += 1;
        } else if runs_on && line.len() > width * 2 / 3 {
            ragged += 1;
        }
    }
    let is_terminal = [80, 100, 120, 132].contains(&width)
        && text.lines().filter(|line| is_full(line)).count() + split_words >= 3;
    if split_words < 2 && !is_terminal || ragged > 0 {
        return;
    }
    for line in text.lines().filter(|line| is_full(line)) {
        let end = offset_in(text, line) + line.len();
        rewrite.replace(end..(end + 1).min(text.len()), "");
    }
}
