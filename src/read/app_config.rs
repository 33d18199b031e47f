//! A project's `app_config.xml`.

use super::project_parts::app_name;
use super::xml::{Element, stated};
use super::{Document, Kind};
use crate::error::Result;
use crate::host::{AppLimit, Attachment, ConfigFault, HostEvent, record};

/// Directly in `<app>`, the client skips these without a word.
const OF_GPU_VERSIONS: [&str; 2] = ["gpu_usage", "cpu_usage"];
const OF_APP_VERSION: [&str; 4] = ["plan_class", "avg_ncpus", "ngpus", "cmdline"];

pub fn read(config: Element) -> Result<Document> {
    let mut document = Document::of_element(Kind::AppConfig, config);
    let host = &mut document.host;
    for class in config.all("app_version").map(|version| version.text("plan_class")) {
        if let Some(name) = class.text().filter(|name| !name.is_empty()) {
            host.record(HostEvent::AppConfigClass(name.to_owned()), class.span());
        }
    }
    let mut project = Attachment::default();
    let mut add_limit = |limit, at| record(&mut project.app_limits, limit, at);
    for app in config.all("app") {
        for stray in app.children().filter(|child| is_misplaced(child.name())) {
            let fault = ConfigFault::MisplacedInApp { tag: stray.name().to_owned() };
            host.record(HostEvent::ConfigFault(fault), Some(stray.opening()));
        }
        let usage = app
            .child("gpu_versions")
            .map(|versions| stated(versions.real("gpu_usage")))
            .unwrap_or_default();
        if usage.value() == Some(0.0) {
            host.record(HostEvent::AppConfigZeroGpus, usage.span());
        }
        let Some(name) = app_name(app.string("name")) else { continue };
        let (max_concurrent, gpu_usage) = (limit(app, "max_concurrent"), usage.value());
        if max_concurrent.is_some() || gpu_usage.is_some() {
            add_limit(AppLimit { app: Some(name), max_concurrent, gpu_usage }, Some(app.span()));
        }
    }
    if let max_concurrent @ Some(_) = limit(config, "project_max_concurrent") {
        add_limit(AppLimit { max_concurrent, ..AppLimit::default() }, Some(config.opening()));
    }
    if !project.app_limits.is_empty() {
        document.attachments.push(project);
    }
    Ok(document)
}

fn is_misplaced(tag: &str) -> bool {
    OF_GPU_VERSIONS.contains(&tag) || OF_APP_VERSION.contains(&tag)
}

/// 0 is no limit.
fn limit(parent: Element, tag: &str) -> Option<i64> {
    stated(parent.integer(tag)).value().filter(|&limit| limit > 0)
}
