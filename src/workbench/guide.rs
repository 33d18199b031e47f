//! The reference: the Apple guide from the docs, and every finding.

use crate::findings::RULES;
use crate::report::blocks::{self, Block};

const APPLE_GUIDE: &str = include_str!("../../docs/apple-gpus.md");

#[derive(Clone, PartialEq)]
pub struct Article {
    /// A finding's code. The guide's sections have none.
    pub code: Option<&'static str>,
    pub title: String,
    pub blocks: Vec<Block>,
}

impl Article {
    /// Whether it holds every word, in any case.
    pub fn matches(&self, search: &str) -> bool {
        let text = crate::report::render::blocks(&self.blocks, crate::report::Format::Text, false);
        let text =
            format!("{} {} {text}", self.code.unwrap_or_default(), self.title).to_ascii_lowercase();
        search.to_ascii_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}

pub fn findings() -> Vec<Article> {
    RULES
        .iter()
        .map(|rule| Article {
            code: Some(rule.code),
            title: rule.title.to_owned(),
            blocks: blocks::rule_page(rule),
        })
        .collect()
}

/// The guide uses only paragraphs, tables and fences, with no empty line in a fence.
pub fn apple() -> Vec<Article> {
    let article = |section: &str| {
        let (title, body) = section.split_once('\n').unwrap_or_default();
        Article {
            code: None,
            title: title.to_owned(),
            blocks: body.trim().split("\n\n").map(block).collect(),
        }
    };
    APPLE_GUIDE.split("\n## ").skip(1).map(article).collect()
}

fn block(markdown: &str) -> Block {
    if let Some(fenced) = markdown.strip_prefix("```") {
        return Block::Code(
            fenced.split_once('\n').unwrap_or_default().1.trim_end_matches('`').to_owned(),
        );
    }
    let plain = markdown.replace('`', "");
    if !plain.starts_with('|') {
        return Block::Paragraph(plain.replace('\n', " "));
    }
    let cells =
        |line: &str| line.trim_matches('|').split('|').map(|cell| cell.trim().to_owned()).collect();
    let mut lines = plain.lines();
    Block::Table {
        header: lines.next().map(cells).unwrap_or_default(),
        rows: lines.skip(1).map(cells).collect(),
    }
}

#[test]
fn the_guide_uses_no_markdown_that_would_show_as_text() {
    let guide = apple();
    assert!(
        guide.len() >= 4
            && guide[1].matches("MIN_GPU_RAM_MB rejects")
            && !guide[1].matches("gromacs")
    );
    for block in guide.iter().flat_map(|article| &article.blocks) {
        match block {
            Block::Paragraph(words) => assert!(
                !["](", "**", "#", "|", "<plan_class>"].iter().any(|mark| words.contains(mark)),
                "{words}"
            ),
            Block::Table { header, rows } => {
                assert!(rows.iter().all(|row| row.len() == header.len()))
            }
            _ => {}
        }
    }
}
