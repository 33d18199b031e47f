//! What else a server's upgrade changes, as far as it bears on this project.

use super::survey::Side;
use crate::host::Os;
use crate::plan::spec::{Class, Tag};
use crate::plan::{Rules, Selector, Server, Spec};
use crate::words::and_list;

/// Nothing for the same server, or for an older one.
pub fn notes(before: &Side, now: &Side) -> Vec<String> {
    let (old, new) = (before.scenario.project.server, now.scenario.project.server);
    if old >= new {
        return Vec::new();
    }
    let mut notes = changed_tags(now, old, new);
    if old < Server::V1_6 {
        notes.extend(on_leaving_1_4(now));
    }
    if new == Server::Master {
        notes.extend(on_reaching_master(now));
    }
    notes
}

/// Each server's own reading of the spec holds only the tags that it knows.
fn changed_tags(now: &Side, old: Server, new: Server) -> Vec<String> {
    let bytes = now.scenario.project.spec.as_deref().unwrap_or_default();
    let mut notes = Vec::new();
    for (knows, ignores, effect) in [
        (old, new, "is ignored from now on, so its restriction is gone"),
        (new, old, "starts to count"),
    ] {
        let Ok(spec) = Spec::parse(bytes, knows) else { continue };
        for tag in Tag::all().filter(|tag| tag.is_known_to(knows) && !tag.is_known_to(ignores)) {
            let users = spec.classes.iter().filter(|class| class.field(tag).is_some());
            let names: Vec<_> = users.map(Class::name).collect();
            if !names.is_empty() {
                notes.push(format!("In {}, {} {effect}.", and_list(&names), tag.name()));
            }
        }
    }
    notes
}

fn classes_that(now: &Side, test: impl Fn(&Rules) -> bool) -> Option<String> {
    let names: Vec<_> =
        now.classes().iter().filter(|rules| test(rules)).map(|rules| &rules.name).collect();
    (!names.is_empty()).then(|| and_list(&names))
}

fn on_leaving_1_4(now: &Side) -> Vec<String> {
    let mut notes = Vec::new();
    let is_for_old_type =
        |rules: &Rules| matches!(&rules.selector, Selector::Type(name) if name == "Apple");
    let serves_macs = now
        .scenario
        .project
        .live_versions()
        .any(|own| Os::named_in(&own.platform) == Some(Os::Macos));
    if let Some(names) = classes_that(now, is_for_old_type) {
        notes.push(format!(
            "In {names}, the gpu_type Apple matches nothing any more. Write apple_gpu."
        ));
    } else if serves_macs && classes_that(now, |rules| rules.name.contains("apple_gpu")).is_none() {
        notes.push(
            "Apple GPUs can now be reserved. `schedlens new apple` writes a class for them."
                .to_owned(),
        );
    }
    notes.push(
        "The column host.serialnum is no longer updated. The GPUs are in host.misc, as JSON, \
         so change your queries and the readers of your export."
            .to_owned(),
    );
    notes.push(
        "Run html/ops/hostinfo.php once, before you start the project. \
         It overwrites every host.misc from serialnum."
            .to_owned(),
    );
    notes
}

fn on_reaching_master(now: &Side) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(names) =
        classes_that(now, |rules| rules.checks.iter().any(|check| check.id == "wsl_gpu"))
    {
        notes.push(format!(
            "On Windows, {names} now needs <cuda/> or <opencl/>, and a WSL distro that reports the GPU. \
             No released client reports one."
        ));
    }
    if classes_that(now, |rules| matches!(rules.selector, Selector::Type(_) | Selector::Regex(_)))
        .is_some()
    {
        notes.push(
            "In host.misc, a GPU of another maker is now named by its OpenCL vendor.".to_owned(),
        );
    }
    notes.push(
        "The database updates 27031 and 27032 shorten name columns and convert tables to utf8mb4, \
         host among them. Back up first."
            .to_owned(),
    );
    notes
}
