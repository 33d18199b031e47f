//! One analysis for the page, the same on the main thread and in the worker.

// wasm-bindgen exports through an unsafe attribute.
#![allow(unsafe_code)]

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::host::ProjectFiles;
use crate::report::{self, Depth, PlanClass};
use crate::stored::LeftOut;
use crate::{Input, Report};

/// The name of the host's box in a report's places.
pub const PASTE: &str = "paste";

/// The host's text, the spec, the app versions and the preferences.
pub type Texts = [Arc<Vec<u8>>; 4];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub server: Option<String>,
    pub settings: Vec<(String, String)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Computed {
    pub report: Report,
    pub is_full: bool,
    /// The classes of the paste's other requests.
    pub other_hosts: Vec<(String, Vec<PlanClass>)>,
    /// What a link would hold, without and with the project's files.
    pub facts: Option<[Shared; 2]>,
    /// The spec and app versions in force, which may have come from inside the paste.
    pub project: [Option<Vec<u8>>; 2],
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub json: String,
    pub left_out: Vec<LeftOut>,
}

pub fn input(texts: &Texts, options: &Options) -> Input {
    let [host, spec, app_versions, preferences] =
        texts.each_ref().map(|text| (!text.trim_ascii().is_empty()).then(|| text.to_vec()));
    Input {
        documents: Vec::from_iter(host.map(|bytes| (PASTE.to_owned(), bytes))),
        files: ProjectFiles { spec, app_versions, preferences },

        server: options.server.as_ref().and_then(|server| server.parse().ok()),
        settings: options.settings.clone(),
        ..Input::default()
    }
}

pub fn compute(input: &Input, depth: Depth) -> Result<Computed, String> {
    let bare = |report| Computed {
        report,
        is_full: true,
        other_hosts: Vec::new(),
        facts: None,
        project: [None, None],
    };
    if let Some(saved) = report::saved_report(input) {
        return saved.map(bare).map_err(|error| error.to_string());
    }
    let (scenario, intake) = input.read().map_err(|error| error.to_string())?;
    let report =
        report::describe(input, &scenario, &intake, depth).map_err(|error| error.to_string())?;
    let is_full = depth == Depth::Full;
    let is_small = input.documents.iter().all(|(_, bytes)| bytes.len() < 1 << 20);
    let others = report
        .requests
        .iter()
        .filter(|request| is_full && is_small && !request.chosen)
        .take(6)
        .filter_map(|request| {
            let other = report::analyze(
                &input.clone().set("request", request.number.to_string()),
                Depth::Quick,
            )
            .ok()?;
            Some((format!("Request {}", request.number), other.plan_classes))
        });
    Ok(Computed {
        is_full,
        other_hosts: others.collect(),
        facts: is_full.then(|| {
            [false, true].map(|with_project| Shared {
                json: scenario.facts(with_project).into_json(),
                left_out: scenario.left_out(with_project),
            })
        }),
        project: [
            scenario.project.spec.clone(),
            intake.reading.files.app_versions.map(|file| file.bytes),
        ],
        ..bare(report)
    })
}

/// Takes [`Options`] and gives a `Result` of [`Computed`], both as JSON.
#[wasm_bindgen]
pub fn compute_in_worker(options: &str, texts: Vec<js_sys::Uint8Array>) -> String {
    let texts = std::array::from_fn(|slot| {
        Arc::new(texts.get(slot).map(js_sys::Uint8Array::to_vec).unwrap_or_default())
    });
    let options = options.parse::<serde_json::Value>().and_then(serde_json::from_value);
    let computed = compute(&input(&texts, &options.unwrap_or_default()), Depth::Full);
    report::render::json(&computed)
}
