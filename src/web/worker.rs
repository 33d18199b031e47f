//! Analyses large documents off the main thread.

// wasm-bindgen exports through an unsafe attribute.
#![allow(unsafe_code)]

use std::sync::Arc;

use gloo::timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::wasm_bindgen;

use super::browser;
use crate::report::{Depth, render};
use crate::workbench::Desk;
use crate::workbench::analysis::Computed;

const FAILURE: &str = "The analysis failed, perhaps for lack of memory. Your text is kept; the command can read larger files.";

pub async fn analyse(desk: &Desk) -> Result<Computed, String> {
    // The paste's own frame is long enough.
    TimeoutFuture::new(0).await;
    let texts =
        desk.documents.iter().map(|document| Uint8Array::from(document.bytes.as_slice())).collect();
    let answer = browser::run_in_worker(&render::json(desk), texts).await;
    answer.and_then(|json| parse(&json)).unwrap_or_else(|| Err(FAILURE.to_owned()))
}

/// Takes a [`Desk`] as JSON with its documents' bytes, and gives a `Result` of [`Computed`] as JSON.
#[wasm_bindgen]
pub fn compute_in_worker(desk: &str, texts: Vec<Uint8Array>) -> String {
    let mut desk: Desk = parse(desk).unwrap_or_default();
    for (document, text) in desk.documents.iter_mut().zip(texts) {
        document.bytes = Arc::new(text.to_vec());
    }
    render::json(&Computed::of(&desk.input(), Depth::Full).map_err(|error| error.to_string()))
}

/// Through a `Value`, as saved reports are read, so that one reader of reports serves both.
fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    T::deserialize(&json.parse::<serde_json::Value>().ok()?).ok()
}
