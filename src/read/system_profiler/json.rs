//! `system_profiler -json`. A JSON parser would refuse text that is cut off or wrapped.

use super::adapters::{LONGEST_MODEL, document, memory, metal, vendor};
use crate::error::{Limit, Result};
use crate::host::DisplayAdapter;
use crate::read::Document;
use crate::source::{Text, offset_in, unwrapped};

const KEY: &str = "\"SPDisplaysDataType\"";
/// Inside the list and one of its objects. Screens, with their serial numbers, lie deeper.
const ADAPTER_DEPTH: usize = 2;

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    let mut rest = text.as_str();
    while let Some(start) = memchr::memmem::find(rest.as_bytes(), KEY.as_bytes()) {
        rest = &rest[start + KEY.len()..];
        let (mut adapters, is_whole) = list(text, &mut rest)?;
        adapters.retain(|adapter| !adapter.model.is_empty());
        documents.extend(document(adapters, is_whole));
        Limit::DOCUMENTS.check(documents.len())?;
    }
    Ok(documents)
}

/// Reads as far as the text looks like JSON, and says whether that was to the end of the list.
fn list(text: &Text, rest: &mut &str) -> Result<(Vec<DisplayAdapter>, bool)> {
    let mut adapters = Vec::<DisplayAdapter>::new();
    let mut depth = 0;
    let mut key = "";
    let mut is_value = false;
    loop {
        *rest = rest.trim_start();
        let mut length = 1;
        match rest.as_bytes().first() {
            Some(b'[' | b'{') => {
                depth += 1;
                Limit::NESTING.check(depth)?;
                if depth == ADAPTER_DEPTH {
                    adapters.push(DisplayAdapter {
                        at: Some(text.span_of(&rest[..1])),
                        ..DisplayAdapter::default()
                    });
                    Limit::DEVICES.check(adapters.len())?;
                }
            }
            Some(b']' | b'}') if depth <= 1 => return Ok((adapters, true)),
            Some(b']' | b'}') => depth -= 1,
            Some(b'"') if depth > 0 && !rest.starts_with(KEY) => {
                let Some(string) = quoted(rest) else { break };
                length = string.len() + 2;
                match adapters.last_mut() {
                    Some(adapter) if is_value && depth == ADAPTER_DEPTH => {
                        adapter.at = adapter.at.map(|start| start.to(text.span_of(string)));
                        tell(adapter, key, string);
                    }
                    _ => key = string,
                }
            }
            Some(b':' | b',' | b'-' | b'.' | b'0'..=b'9') => {}
            _ => match ["true", "false", "null"].iter().find(|word| rest.starts_with(**word)) {
                Some(word) => length = word.len(),
                None => break,
            },
        }
        is_value = rest.starts_with(':');
        *rest = &rest[length..];
    }
    Ok((adapters, false))
}

/// The inside of the string that `text` starts with, escapes and all.
fn quoted(text: &str) -> Option<&str> {
    let mut rest = text.get(1..)?;
    loop {
        rest = &rest[rest.find(['"', '\\'])?..];
        if rest.starts_with('"') {
            return Some(&text[1..offset_in(text, rest)]);
        }
        rest = rest.get(2..)?;
    }
}

fn tell(adapter: &mut DisplayAdapter, key: &str, value: &str) {
    match key {
        "sppci_model" if value.len() <= LONGEST_MODEL && value.lines().count() <= 2 => {
            adapter.model = unwrapped(value).replace('\\', "");
        }
        "sppci_cores" => adapter.cores = value.parse().ok(),
        "spdisplays_vendor" => adapter.vendor = vendor(value),
        "spdisplays_vram" | "spdisplays_vram_shared" | "_spdisplays_vram" => {
            adapter.memory = memory(value)
        }
        "spdisplays_mtlgpufamilysupport" => adapter.metal = metal(value, "spdisplays_metal"),
        _ => {}
    }
}
