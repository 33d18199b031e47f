//! The doctor's checklist, and what success looks like.

use super::Block;
use crate::report::{Mark, Report};

pub fn checklist(report: &Report) -> Vec<Block> {
    if report.checklist.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec![Block::Checklist(report.checklist.clone())];
    if report.checklist.iter().any(|line| line.mark == Mark::Fault) {
        let ending = "Run this again afterwards. It has worked when no line has [!!] and a GPU task is running.";
        blocks.push(Block::Paragraph(ending.to_owned()));
    }
    blocks
}
