//! Inputs as people paste them, against model-labelled expectations.

use crate::common::*;
use regex_lite::Regex;
use schedlens::Report;
use serde_json::Value;

fn list<'a>(label: &'a Value, name: &str) -> &'a [Value] {
    label[name].as_array().map_or(&[], Vec::as_slice)
}

fn is_said(pattern: &Value, words: &str) -> bool {
    let pattern = pattern.as_str().unwrap();
    Regex::new(&format!("(?m){pattern}")).unwrap().is_match(words)
}

fn assert_host(report: &Report, label: &Value, name: &str) {
    let host = &json(report)["host"];
    assert_eq!(host["client_version"], label["client_version"], "{name}");
    assert_eq!(report.host.gpus.len(), list(label, "gpus").len(), "{name}");
    for (got, want) in list(host, "gpus").iter().zip(list(label, "gpus")) {
        for key in ["model", "group", "used", "opencl_version"] {
            assert_eq!(got[key], want[key], "{name}");
        }
        match (got["ram_bytes"].as_f64(), want["ram_mb"].as_f64()) {
            (Some(bytes), Some(mb)) => assert!((bytes / 1_048_576.0 - mb).abs() <= 6.0, "{name}"),
            (got, want) => assert_eq!(got, want, "{name}"),
        }
    }
}

fn assert_findings(report: &Report, label: &Value, name: &str) {
    let has = |code: &Value| codes(report).contains(&code.as_str().unwrap());
    assert!(list(label, "codes").iter().all(has), "{name}: {:?}", codes(report));
    assert!(!list(label, "not_codes").iter().any(has), "{name}: {:?}", codes(report));
    assert!(!list(label, "should_flag").is_empty() || report.exit_status() != 1, "{name}");
    if let Some(actor) = label.get("actor") {
        assert_eq!(json(report)["verdict"]["actor"], *actor, "{name}");
    }
}

fn assert_words(report: &Report, label: &Value, name: &str) {
    let verdict = &report.verdict.sentence;
    let mut said = verdict.clone();
    for finding in &report.findings {
        said += &format!("\n{}", finding.message);
    }
    for pattern in list(label, "says") {
        assert!(is_said(pattern, &said), "{name} does not say {pattern}");
    }
    for pattern in list(label, "not_says") {
        assert!(!is_said(pattern, &said), "{name} says {pattern}");
    }
    for pattern in list(label, "verdict_says") {
        assert!(is_said(pattern, verdict), "the verdict of {name} lacks {pattern}");
    }
}

#[test]
fn pastes_give_their_labels() {
    let files = [listing("pastes"), listing("field")].concat();
    for name in files.iter().filter(|name| name.ends_with(".json")) {
        let label: Value = serde_json::from_str(&text(name)).unwrap();
        let report = analyze(&paste(bytes(&name.replace(".json", ".txt"))));
        assert_host(&report, &label, name);
        assert_findings(&report, &label, name);
        assert_words(&report, &label, name);
    }
}

#[test]
fn a_healthy_paste_has_status_0() {
    for name in listing("pastes").iter().filter(|name| name.ends_with("healthy.txt")) {
        assert_eq!(analyze(&paste(bytes(name))).exit_status(), 0, "{name}");
    }
}
