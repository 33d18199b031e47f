//! Findings at their file and line, for a pull request.

use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::args::Project;
use super::formats::FindingsFormat;
use super::project;
use crate::Report;
use crate::findings;
use crate::fleet::Summary;
use crate::read::Folder;
use crate::report::{Finding, Severity, render};
use crate::words::sentences;

/// What a change does to hosts is no finding, and has this in place of a code.
const HOSTS: &str = "hosts";
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

pub struct Annotations {
    all: Vec<Annotation>,
    /// For what lies in no one file. Code scanning shows no result without one.
    fallback: PathBuf,
}

struct Annotation {
    code: String,
    severity: Severity,
    is_accepted: bool,
    text: String,
    file: PathBuf,
    line: Option<u32>,
}

impl Annotations {
    pub fn of(report: &Report, options: &Project) -> Self {
        let in_folder = |name: &str| Some(options.folder.as_ref()?.join(name));
        let top_file =
            Folder::TOP_FILES.into_iter().filter_map(in_folder).find(|path| path.exists());
        let fallback = (project::spec_file(options).or(top_file).or(options.app_versions.clone()))
            .unwrap_or_else(|| Folder::SPEC.into());
        let annotation = |finding: &Finding| {
            let (file, line) = location(finding, options).unwrap_or((fallback.clone(), None));
            Annotation {
                code: finding.code.clone(),
                severity: finding.severity,
                is_accepted: finding.accepted,
                text: sentences(&[&finding.message, &finding.advice]),
                file,
                line,
            }
        };
        Self { all: report.findings.iter().map(annotation).collect(), fallback }
    }

    pub fn with_hosts(mut self, summary: &Summary) -> Self {
        self.all.push(Annotation {
            code: HOSTS.to_owned(),
            severity: if summary.is_alarming() { Severity::Error } else { Severity::Note },
            is_accepted: false,
            text: sentences(&[&[summary.headline()], &summary.upgrade[..]].concat()),
            file: self.fallback.clone(),
            line: None,
        });
        self
    }

    pub fn render(&self, format: FindingsFormat) -> String {
        if format == FindingsFormat::Sarif {
            return render::json(&self.sarif());
        }
        self.all.iter().map(Annotation::workflow_command).collect()
    }

    fn sarif(&self) -> Value {
        let mut rules = Vec::<Value>::new();
        for Annotation { code, .. } in &self.all {
            let (title, explanation) = findings::rule(code).map_or(
                (
                    "Who gains or loses work",
                    "What the project, or a change of it, means for its hosts.",
                ),
                |rule| (rule.title, rule.explanation),
            );
            if rules.iter().all(|rule| rule["id"] != **code) {
                rules.push(json!({ "id": code, "shortDescription": { "text": title }, "help": { "text": explanation } }));
            }
        }
        let driver =
            json!({ "name": "schedlens", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
        let results: Vec<_> = self.all.iter().map(Annotation::sarif_result).collect();
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{ "tool": { "driver": driver }, "results": results }],
        })
    }
}

fn location(finding: &Finding, options: &Project) -> Option<(PathBuf, Option<u32>)> {
    let in_folder = || {
        let file = finding.file.as_ref()?;
        let given = options.configs.iter().find(|config| config.ends_with(&file.path)).cloned();
        Some((given.or_else(|| Some(options.folder.as_ref()?.join(&file.path)))?, file.line))
    };
    let quoted = |source: &str, file: Option<PathBuf>| {
        let mut places = finding.evidence.iter().filter_map(|evidence| evidence.at.as_ref());
        Some((file?, Some(places.find(|place| place.source == source)?.line)))
    };
    in_folder()
        .or_else(|| quoted("spec", project::spec_file(options)))
        .or_else(|| quoted("app versions", options.app_versions.clone()))
}

/// From the working directory, which in a workflow is the repository's root.
fn relative(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let parts = path.strip_prefix(here).unwrap_or(path).components();
    let path: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl Annotation {
    /// Escaped, so that no name from the project's files can start a command of its own.
    fn workflow_command(&self) -> String {
        let text = |text: &str| {
            render::printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
        };
        let property = |value: &str| text(value).replace(':', "%3A").replace(',', "%2C");
        let level = match self.severity {
            Severity::Error if !self.is_accepted => "error",
            Severity::Warning if !self.is_accepted => "warning",
            _ => "notice",
        };
        let line = self.line.map_or(String::new(), |line| format!(",line={line}"));
        let (file, title) = (property(&relative(&self.file)), property(&self.code));
        format!("::{level} file={file}{line},title={title}::{}\n", text(&self.text))
    }

    fn sarif_result(&self) -> Value {
        let level = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let uri = utf8_percent_encode(&relative(&self.file), ESCAPED_IN_URI).to_string();
        let place = json!({ "artifactLocation": { "uri": uri }, "region": { "startLine": self.line.unwrap_or(1).max(1) } });
        json!({
            "ruleId": self.code,
            "level": level,
            // Brackets would make a link.
            "message": { "text": self.text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") },
            "locations": [{ "physicalLocation": place }],
            "suppressions": if self.is_accepted { json!([{ "kind": "external" }]) } else { json!([]) },
        })
    }
}
