//! `schedlens explain`, from the same rules that the page shows.

use crate::Format;
use crate::error::{Error, Result};
use crate::findings::{RULES, Rule, rule};
use crate::report::blocks::{Block, rule_page, table};
use crate::report::render;

fn entry(rule: &Rule) -> Vec<Block> {
    let mut blocks = vec![Block::Lead(None, format!("{}: {}", rule.code, rule.title))];
    blocks.extend(rule_page(rule));
    blocks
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
        let nearest =
            RULES.iter().map(|rule| rule.code).min_by_key(|known| strsim::levenshtein(known, code));
        Error::bad_option(format!(
            "no finding is called {code}. Did you mean {}? `schedlens explain` lists them all",
            nearest.unwrap_or_default()
        ))
    })
}

pub fn text(code: Option<&str>, format: Format) -> Result<String> {
    let chosen = code.map(find).transpose()?;
    Ok(match (chosen, format) {
        (Some(rule), Format::Json) => render::json(&as_json(rule)),
        (None, Format::Json) => {
            render::json(&RULES.iter().map(|rule| as_json(rule)).collect::<Vec<_>>())
        }
        (Some(rule), _) => render::blocks(&entry(rule), format, true),
        (None, Format::Text) => {
            let rows = RULES.iter().map(|rule| vec![rule.code.to_owned(), rule.title.to_owned()]);
            render::blocks(&[table(&["Code", "Meaning"], rows.collect())], format, true)
        }
        (None, _) => render::blocks(
            &RULES.iter().flat_map(|rule| entry(rule)).collect::<Vec<_>>(),
            format,
            false,
        ),
    })
}
