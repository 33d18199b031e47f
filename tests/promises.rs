//! What users have stored keeps opening, and the layers keep to their places.

#![allow(clippy::unwrap_used)]

mod common;

use std::path::Path;

use common::*;
use schedlens::Report;

#[test]
fn a_stored_report_opens_whole() {
    let stored = text("../formats/report-1.json");
    let want: serde_json::Value = serde_json::from_str(&stored).unwrap();
    assert_eq!(difference(&json(&Report::from_json(&stored).unwrap()), &want), None);
    assert_eq!(difference(&json(&analyze(&paste(stored.clone()))), &want), None);
    assert!(
        Report::from_json(&stored.replacen("\"schema\": 1", "\"schema\": 2", 1))
            .unwrap_err()
            .to_string()
            .contains("newer")
    );
}

#[test]
fn stored_facts_open_whole() {
    let report = analyze(&paste(bytes("../formats/facts-1.json")));
    assert_eq!(
        (
            report.server.as_str(),
            report.host.client_version.as_deref(),
            report.host.gpus[0].ram_bytes
        ),
        ("master", Some("8.0.4"), Some(11_453_251_584))
    );
    assert_eq!(report.dispatch.unwrap().rows[0].gate.as_deref(), Some("preference"));
    assert!(report.assumptions.contains(&"Set: library = 8.2.0".to_owned()));
}

#[test]
fn a_stored_probe_opens_whole() {
    let report = analyze(&paste(bytes("../formats/probe-1.txt")).set("client", "8.2.15"));
    assert_eq!(
        (report.host.coprocs[0].r#type.as_str(), report.host.coprocs[0].peak_flops),
        ("apple_gpu", Some(80e9))
    );
}

fn sources(path: &Path) -> Vec<String> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.ends_with("testing.rs") || path.ends_with("tests.rs") => Vec::new(),
        Err(_) => vec![
            std::fs::read_to_string(path.with_extension("rs"))
                .unwrap()
                .split("#[cfg(test)]\nmod tests")
                .next()
                .unwrap()
                .to_owned(),
        ],
    }
}

#[test]
fn data_flows_down_the_layers() {
    let layers = [
        "source", "host", "read", "client", "plan", "dispatch", "apps", "case", "words",
        "findings", "fixes", "report", "fleet", "probe", "cli", "web",
    ];
    let core = &layers[..layers.len() - 3];
    for (index, layer) in core.iter().enumerate() {
        let code = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)).concat();
        // Severity, Stage and Actor are vocabulary that findings share with the report.
        let later = layers[index + 1..]
            .iter()
            .filter(|later| **later != "report" || !["findings", "fixes"].contains(layer));
        for banned in later.map(|later| format!("crate::{later}::")).chain(
            ["std::fs", "std::time", "std::env", "std::process", "web_sys"].map(str::to_owned),
        ) {
            assert!(!code.contains(&banned), "{layer} uses {banned}");
        }
    }
}
