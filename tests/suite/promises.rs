//! What users have stored keeps opening.

use std::io::Read;

use crate::common::*;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use schedlens::Report;
use serde_json::Value;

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

/// The first value of `want` that `got` does not hold. An added field is no loss.
fn loss(got: &Value, want: &Value) -> Option<String> {
    match (got, want) {
        (Value::Object(_), Value::Object(fields)) => fields
            .iter()
            .find_map(|(name, want)| Some(format!(".{name}{}", loss(&got[name], want)?))),
        (Value::Array(got), Value::Array(want)) if got.len() == want.len() => {
            got.iter().zip(want).find_map(|(got, want)| loss(got, want))
        }
        _ => difference(got, want),
    }
}

fn facts_in_link(fragment: &str) -> Vec<u8> {
    let deflated = URL_SAFE_NO_PAD.decode(fragment.strip_prefix("v1.").unwrap()).unwrap();
    let mut facts = Vec::new();
    flate2::read::ZlibDecoder::new(&deflated[..]).read_to_end(&mut facts).unwrap();
    facts
}

#[test]
fn released_links_keep_their_host_verdicts_and_findings() {
    for line in text("../formats/released/links.jsonl").lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        let name = &row["name"];
        let report = analyze(&paste(facts_in_link(row["fragment"].as_str().unwrap())));
        let got = json(&report);
        assert_eq!(loss(&got["host"], &row["host"]), None, "{name}");
        assert_eq!(got["dispatch"]["verdict"], row["dispatch"], "{name}");
        for (class, verdict) in row["classes"].as_object().unwrap() {
            let found = report.plan_classes.iter().find(|found| found.name == *class).unwrap();
            assert_eq!(found.verdict.to_string(), *verdict, "{name}");
        }
        for code in row["codes"].as_array().unwrap() {
            assert!(codes(&report).contains(&code.as_str().unwrap()), "{name} lost {code}");
        }
    }
}

#[test]
fn released_reports_are_written_again_with_every_value() {
    for file in listing("../formats/released/reports") {
        let stored = serde_json::from_str(&text(&file)).unwrap();
        assert_eq!(loss(&json(&analyze(&paste(bytes(&file)))), &stored), None, "{file}");
    }
}

#[test]
fn released_probes_give_the_same_host() {
    let files = listing("../formats/released/probes");
    for file in files.iter().filter(|file| file.ends_with(".txt")) {
        let host = serde_json::from_str(&text(&file.replace(".txt", ".json"))).unwrap();
        let report = analyze(&paste(bytes(file)).set("client", "8.2.15"));
        assert_eq!(loss(&json(&report)["host"], &host), None, "{file}");
    }
}

#[test]
fn a_report_with_values_of_a_later_release_opens_and_is_written_again_whole() {
    let log = paste(bytes("planted/s74/event_log.txt"));
    let input = log.app_versions(bytes("dispatch/app-versions/gpu.tsv"));
    let saved = json(&analyze(&input));
    for place in [
        "/verdict/outcome",
        "/verdict/cause",
        "/verdict/actor",
        "/projects/0/outcome",
        "/path/0/stage",
        "/path/0/status",
        "/findings/0/severity",
        "/findings/0/code",
        "/replies/usual",
        "/host/gpus/0/group",
        "/plan_classes/0/verdict",
        "/plan_classes/0/checks/0/result",
        "/dispatch/rows/0/status",
        "/servers/0/resources/0/outcome",
        "/aside/0",
    ] {
        let mut later = saved.clone();
        *later.pointer_mut(place).expect(place) = "of_a_later_release".into();
        later["a_later_field"] = 1.into();
        let report = Report::from_json(&later.to_string()).expect(place);
        assert_eq!(json(&report), later, "{place}");
        assert!(report.render(schedlens::Format::Text).contains(&report.verdict.sentence));
    }
}
