//! What the tests share.

pub mod command;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use schedlens::report::{
    CheckResult, ClassAnswer, Outcome, Service, StepStatus, VersionStatus,
};
use schedlens::{Format, Input, Report, Server};
use serde_json::Value;

pub const SERVERS: [Server; 3] = [Server::V1_4, Server::V1_6, Server::Master];

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(relative)
}

pub fn bytes(relative: &str) -> Vec<u8> {
    std::fs::read(path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
}

pub fn text(relative: &str) -> String {
    String::from_utf8(bytes(relative)).unwrap()
}

/// The entries of a folder, as paths that [`bytes`] takes.
pub fn listing(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(path(folder)).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| format!("{folder}/{}", entry.unwrap().file_name().to_string_lossy()))
        .collect();
    names.sort();
    names
}

pub fn captures() -> Vec<String> {
    listing("client/captures").iter().flat_map(|client| listing(client)).collect()
}

pub type Row = BTreeMap<String, String>;

pub fn table(relative: &str) -> Vec<Row> {
    let text = text(relative);
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let header: Vec<_> = lines.next().unwrap().collect();
    lines.map(|cells| header.iter().cloned().zip(cells).collect()).collect()
}

pub fn paste(bytes: impl Into<Vec<u8>>) -> Input {
    Input::new().document("paste", bytes)
}

/// As the Manager copies it. Each line is a project, a bar and a message.
pub fn event_log(parts: &[&str]) -> String {
    let mut log = String::new();
    for (second, line) in parts.join("\n").lines().enumerate() {
        let (project, message) = line.split_once('|').unwrap();
        log += &format!("14.03.2025 10:00:{second:02} | {project} | {message}\n");
    }
    log
}

pub fn analyze(input: &Input) -> Report {
    schedlens::analyze(input).unwrap()
}

pub fn codes(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.code.as_str()).collect()
}

pub fn json(report: &Report) -> Value {
    serde_json::from_str(&report.render(Format::Json)).unwrap()
}

/// The report without what depends on where in the text things stand.
pub fn substance(report: &Report) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|name, _| {
                    !["at", "host_at", "spec_at", "inputs"].contains(&name.as_str())
                });
                fields.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            // A line break may stand for several spaces.
            Value::String(text) => *text = text.split_whitespace().collect::<Vec<_>>().join(" "),
            _ => {}
        }
    }
    let mut value = json(report);
    strip(&mut value);
    value
}

/// The first place at which two values differ.
pub fn difference(got: &Value, want: &Value) -> Option<String> {
    match (got, want) {
        _ if got == want => None,
        (Value::Object(a), Value::Object(b)) => b.iter().find_map(|(name, want)| {
            Some(format!(".{name}{}", difference(a.get(name).unwrap_or(&Value::Null), want)?))
        }),
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).find_map(|(got, want)| difference(got, want))
        }
        _ => Some(format!(": {:.300} is not {:.300}", got.to_string(), want.to_string())),
    }
}

pub fn is_close(got: Option<f64>, want: f64, tolerance: f64) -> bool {
    got.map_or(want.is_nan(), |got| (got - want).abs() <= tolerance * want.abs())
}

/// Each coprocessor's type, count and speed, read from a request without schedlens.
pub fn requested_coprocs(request: &str) -> Vec<(String, i64, f64)> {
    let list = request
        .split_once("<coprocs>")
        .map_or("", |(_, rest)| rest.split("</coprocs>").next().unwrap());
    let coproc = |element: &str| {
        let field = |tag: &str| {
            element.split_once(&format!("<{tag}>")).unwrap().1.split('<').next().unwrap().to_owned()
        };
        let types = [
            ("_cuda", "NVIDIA"),
            ("_ati", "ATI"),
            ("_intel_gpu", "intel_gpu"),
            ("_apple_gpu", "apple_gpu"),
        ];
        let name = types
            .iter()
            .find(|(suffix, _)| element.starts_with(suffix))
            .map_or_else(|| field("type"), |(_, name)| (*name).to_owned());
        (name, field("count").parse().unwrap(), field("peak_flops").parse().unwrap())
    };
    list.split("\n<coproc").skip(1).map(coproc).collect()
}

pub fn assert_same_coprocs(report: &Report, capture: &str, with_flops: bool) {
    let want = requested_coprocs(&text(&format!("{capture}/sched_request.xml")));
    let got: Vec<_> =
        report.host.coprocs.iter().map(|coproc| (coproc.r#type.clone(), coproc.count)).collect();
    assert_eq!(
        got,
        want.iter().map(|(name, count, _)| (name.clone(), Some(*count))).collect::<Vec<_>>(),
        "{capture}"
    );
    for (got, want) in report.host.coprocs.iter().zip(want).filter(|_| with_flops) {
        assert!(is_close(got.peak_flops, want.2, 1e-6), "{capture}: {got:?}");
    }
}

/// The folders laid over one another, in a place that a test may change.
pub fn copy_of(layers: &[&str]) -> tempfile::TempDir {
    let copy = tempfile::tempdir().unwrap();
    for root in layers.iter().map(|layer| path(layer)) {
        for entry in walkdir::WalkDir::new(&root).min_depth(1) {
            let source = entry.unwrap().into_path();
            let target = copy.path().join(source.strip_prefix(&root).unwrap());
            if source.is_dir() {
                std::fs::create_dir_all(target).unwrap();
            } else {
                std::fs::write(target, std::fs::read(source).unwrap()).unwrap();
            }
        }
    }
    copy
}
