//! `schedlens explain`, from the same rules that the page shows.

use anyhow::{Result, anyhow};

use crate::Format;
use crate::findings::{RULES, Rule, rule};
use crate::report::blocks::{Block, rule_page, table};
use crate::report::render;

fn entry(rule: &Rule) -> Vec<Block> {
    let mut blocks = vec![Block::Lead(None, format!("{}: {}", rule.code, rule.title))];
    blocks.extend(rule_page(rule));
    blocks
}

/// Its heading is the bare code, so that `findings.md#CODE` is its address.
fn section(rule: &Rule) -> String {
    let mut blocks = vec![Block::Lead(None, rule.title.to_owned())];
    blocks.extend(rule_page(rule));
    format!("## {}\n\n{}", rule.code, render::blocks(&blocks, Format::Markdown, false))
}

fn as_json(rule: &Rule) -> serde_json::Value {
    serde_json::json!({
        "code": rule.code,
        "title": rule.title,
        "explanation": rule.explanation,
        "example": rule.example.wrong,
        "instead": rule.example.right,
        "source": rule.source,
    })
}

fn find(code: &str) -> Result<&'static Rule> {
    rule(code).ok_or_else(|| {
        anyhow!(
            "no finding is called {code}. Did you mean {}? `schedlens explain` lists them all",
            Rule::nearest_code(code, &[])
        )
    })
}

pub fn text(code: Option<&str>, format: Format) -> Result<String> {
    match code {
        Some(code) => Ok(one(find(code)?, format)),
        None => Ok(all(format)),
    }
}

fn one(rule: &Rule, format: Format) -> String {
    match format {
        Format::Json => render::json(&as_json(rule)),
        _ => render::blocks(&entry(rule), format, true),
    }
}

/// A terminal gets an index, and the other formats the whole reference.
fn all(format: Format) -> String {
    let rules = RULES.iter().copied();
    match format {
        Format::Json => render::json(&rules.map(as_json).collect::<Vec<_>>()),
        Format::Text => {
            let rows = rules.map(|rule| vec![rule.code.to_owned(), rule.title.to_owned()]);
            render::blocks(&[table(&["Code", "Meaning"], rows.collect())], format, true)
        }
        Format::Markdown => rules.map(section).collect::<Vec<_>>().join("\n"),
        _ => render::blocks(&rules.flat_map(entry).collect::<Vec<_>>(), format, false),
    }
}
