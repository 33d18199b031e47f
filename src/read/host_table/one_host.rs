//! The one row of a pasted table that is analysed.

use super::layouts;
use super::row::{Column, Row};
use crate::error::{Error, Result};
use crate::read::paste::{Found, Paste};

pub fn read(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    if layouts::starts_export(text.as_str()) {
        return Err(Error::wrong_kind(
            "this is an export of many hosts. Give it to fleet, or to Fleet in the page",
        ));
    }
    let Some(table) = layouts::find(text.as_str())? else { return Ok(Found::default()) };
    let row = choose(&table.rows, paste.wanted_host)?;
    Ok(Found {
        documents: vec![row.document(text, text.span(table.range.clone()))?],
        host_id: row.id(),
        taken: vec![table.range],
        ..Found::default()
    })
}

/// No message gives an id, which is personal.
fn choose<'a>(rows: &'a [Row<'a>], wanted: Option<i64>) -> Result<&'a Row<'a>> {
    let has_ids = rows.iter().any(|row| row.get(Column::Id).is_some());
    match (rows, wanted) {
        ([], _) => Err(Error::damaged(
            "the host table has no whole row. Copy whole lines, or end the query with \\G",
        )),
        (_, Some(_)) if has_ids => rows.iter().rfind(|row| row.id() == wanted).ok_or_else(|| {
            Error::bad_option("no row of the host table is of the host that was asked for")
        }),
        ([row], _) => Ok(row),
        _ => Err(Error::bad_option(format!(
            "the host table has {} rows. Give them all to fleet, or {}name one with --set host=ID",
            rows.len(),
            if has_ids { "" } else { "add the column id and " },
        ))),
    }
}
