//! The page's text as lines of label and value.

use super::gpu_line;
use crate::read::host_summary::GpuSummary;
use crate::source::{end_in, offset_in};

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    CpuType,
    /// As server 1.4 words it, or translated.
    Processors,
    Cores,
    Coprocessors,
    Virtualization,
    Docker,
    OperatingSystem,
    Client,
    Memory,
    Speed,
    /// A row that is not read.
    Other,
}

const ENGLISH: [(&str, Label); 10] = [
    ("CPU type", Label::CpuType),
    ("Number of processors", Label::Processors),
    ("Number of cores", Label::Cores),
    ("Coprocessors", Label::Coprocessors),
    ("Virtualization", Label::Virtualization),
    ("Docker", Label::Docker),
    ("Operating System", Label::OperatingSystem),
    ("BOINC version", Label::Client),
    ("Memory", Label::Memory),
    ("Measured floating point speed", Label::Speed),
];

const LONGEST_VALUE: usize = 2000;
const MOST_LABEL_WORDS: usize = 10;

pub struct Line<'a> {
    pub whole: &'a str,
    pub label: Option<Label>,
    /// The whole line, if it has no label.
    pub value: &'a str,
}

/// Copied text has a tab or spaces behind a label. What is left of HTML has a tab behind every
/// cell, and may have the value on the next line.
pub fn split(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::<Line>::new();
    let mut starts_row = true;
    let mut awaits_value = false;
    for raw in text.lines() {
        let mut whole = raw.trim();
        if whole.is_empty() {
            starts_row = true;
            awaits_value = false;
            continue;
        }
        let is_one_cell = !whole.contains('\t');
        if awaits_value
            && is_one_cell
            && let Some(label) = lines.pop()
        {
            whole = &text[offset_in(text, label.whole)..end_in(text, whole)];
        }
        awaits_value = starts_row && is_one_cell && raw.trim_end_matches(' ').ends_with('\t');
        starts_row = false;
        lines.push(Line::new(whole));
    }
    lines
}

impl<'a> Line<'a> {
    fn new(whole: &'a str) -> Self {
        for (words, label) in ENGLISH {
            if let Some(rest) =
                whole.strip_prefix(words).filter(|rest| rest.starts_with([' ', '\t']))
            {
                // A translated label can begin like an English one.
                let value = rest.split_once('\t').map_or(rest, |(_, value)| value).trim_start();
                if !rest.contains('\t') || rest.trim_start() == value {
                    return Self { whole, label: Some(label), value };
                }
            }
        }
        match whole.split_once('\t') {
            Some((_, value)) if !value.trim_start().contains('\t') => {
                Self { whole, label: Some(Label::Other), value: value.trim_start() }
            }
            _ => Self { whole, label: None, value: whole },
        }
    }

    pub fn gpus(&self) -> Option<Vec<GpuSummary<'a>>> {
        let may_hold_gpus = matches!(self.label, None | Some(Label::Coprocessors));
        if may_hold_gpus && self.value.len() <= LONGEST_VALUE {
            gpu_line::parse(self.value)
        } else {
            None
        }
    }

    /// The row's value, if it has this form. Where the tab is lost, any space may end the label.
    pub fn value_like(&self, has_form: impl Fn(&str) -> bool) -> Option<&'a str> {
        if self.value.len() > LONGEST_VALUE {
            return None;
        }
        if self.label.is_some() {
            return has_form(self.value).then_some(self.value);
        }
        let mut rest = self.whole;
        for _ in 0..MOST_LABEL_WORDS {
            rest = rest.split_once(' ')?.1.trim_start();
            if has_form(rest) {
                return Some(rest);
            }
        }
        None
    }
}
