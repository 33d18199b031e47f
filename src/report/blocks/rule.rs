//! A finding's page in the reference.

use super::Block;
use crate::findings::Rule;

pub fn rule_page(rule: &Rule) -> Vec<Block> {
    let paragraph = |words: &str| Block::Paragraph(words.to_owned());
    let mut blocks: Vec<_> = rule.explanation.split("\n\n").map(paragraph).collect();
    blocks.extend([
        paragraph("Example:"),
        Block::Code(rule.example.wrong.to_owned()),
        paragraph("Instead:"),
        Block::Code(rule.example.right.to_owned()),
        Block::Paragraph(format!("In BOINC: {}", rule.source)),
    ]);
    blocks
}
