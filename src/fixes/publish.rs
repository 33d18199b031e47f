//! A first class and app version for a GPU that has none.

use super::changes::{Change, change};
use super::{changed, class_text};
use crate::case::Case;
use crate::findings::{Edit, Proposal};
use crate::host::Actor;
use crate::host::{AppVersion, Coproc, Group};
use crate::plan::Resource;

/// Only the first few apps are worth a trial each.
const MOST_APPS: usize = 4;

/// The class asks for no more than the GPU has, so that it is one step. A version is held to the
/// gates of its app, so there is a change for each app.
pub fn add_class(case: &Case, gpu: &Coproc) -> Vec<Change> {
    let gpu_type = Resource::of(gpu.group).key();
    let (name, definition) = first_class(case, gpu.group);
    let publish = |version: Option<AppVersion>| {
        let of_app = version.as_ref().map_or(String::new(), |own| format!(" for app {}", own.app));
        let words = match definition {
            Some(_) => format!(
                "Add a class {name} with gpu_type {gpu_type} and <opencl/>, \
                 and publish a version of it{of_app}"
            ),
            None => format!("Publish a version of class {name}{of_app}"),
        };
        change(case, Actor::Admin, words, |scenario| {
            if let Some(definition) = &definition {
                *scenario = changed(scenario, definition);
            }
            let project = &mut scenario.project;
            if let Some(versions) = &mut project.versions {
                versions.extend(version);
            } else if project.spec.is_none() || !project.classes.is_empty() {
                project.classes.push(name.clone());
            }
        })
    };
    if case.project.versions.is_none() {
        return vec![publish(None)];
    }
    new_versions(case, &name).into_iter().map(Some).map(publish).collect()
}

/// The name of a plain OpenCL class for this vendor, and the edit that defines it.
pub fn first_class(case: &Case, group: Group) -> (String, Option<Proposal>) {
    let gpu_type = Resource::of(group).key();
    let name = match (case.spec, group) {
        // The built-in check looks for "ati" in the name, and the guess at the resource for "amd".
        (None, Group::Amd) => "opencl_ati_amd".to_owned(),
        _ => format!("opencl_{gpu_type}"),
    };
    let definition = definition(case, &name, gpu_type);
    (name, definition)
}

/// `None` where the class is built in, or in the spec already.
fn definition(case: &Case, name: &str, gpu_type: &str) -> Option<Proposal> {
    let spec = case.spec.filter(|spec| spec.class(name).is_none())?;
    let tags = [format!("<gpu_type>{gpu_type}</gpu_type>"), "<opencl/>".to_owned()];
    let element = class_text::element(name, &tags);
    Some(Proposal::review("", [Edit::before(case.project.spec.as_deref()?, spec.end?, &element)]))
}

fn new_versions(case: &Case, class: &str) -> Vec<AppVersion> {
    let Some(platform) = case.host.machine.platform.text() else { return Vec::new() };
    let mut versions = Vec::<AppVersion>::new();
    for old in case.project.live_versions() {
        if versions.len() < MOST_APPS && versions.iter().all(|new| new.app != old.app) {
            versions.push(AppVersion {
                app: old.app.clone(),
                platform: platform.to_owned(),
                version_num: old.version_num.max(old.settings.min_version),
                plan_class: class.to_owned(),
                settings: old.settings,
                ..AppVersion::default()
            });
        }
    }
    versions
}
