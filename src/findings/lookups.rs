//! Ways into a case that several rules share.

use crate::case::Case;
use crate::host::{Attachment, Detail, Event, Exclusion, Group, HostEvent, Seen};
use crate::plan::spec::{Class, Fault, Tag};
use crate::plan::{Selector, compile};
use crate::source::Span;

pub fn events<'a>(case: &Case<'a>) -> impl Iterator<Item = (&'a HostEvent, Option<Span>)> {
    case.host.events.iter().map(|Event { what, at }| (what, *at))
}

pub fn classes<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Class> {
    case.spec.into_iter().flat_map(|spec| &spec.classes)
}

pub fn faults<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Fault> {
    case.spec.into_iter().flat_map(|spec| &spec.faults)
}

pub fn spec_bytes<'a>(case: &Case<'a>) -> &'a [u8] {
    case.project.spec.as_deref().unwrap_or_default()
}

/// The spec's text at that place, before any decoding.
pub fn typed(case: &Case, at: Span) -> String {
    String::from_utf8_lossy(spec_bytes(case).get(at.range()).unwrap_or_default()).into_owned()
}

/// "Class x", for the start of a sentence.
pub fn named(class: &Class) -> String {
    if class.name().is_empty() {
        "A class without a name".to_owned()
    } else {
        format!("Class {}", class.name())
    }
}

/// "Class x" or "The spec", for the start of a sentence.
pub fn class_of(case: &Case, fault: &Fault) -> String {
    home_of(case, fault).map_or("The spec".to_owned(), named)
}

/// The class that a fault lies in.
pub fn home_of<'a>(case: &Case<'a>, fault: &Fault) -> Option<&'a Class> {
    case.spec?.classes.get(fault.class?)
}

pub fn selector(case: &Case, class: &Class) -> Selector {
    compile::selector(class, case.server)
}

/// The named group that a class's `gpu_type` reaches with the vendor's own checks.
pub fn vendor(case: &Case, class: &Class) -> Option<Group> {
    if let Selector::Group(group) = selector(case, class) { Some(group) } else { None }
}

pub fn has_device(case: &Case, class: &Class) -> bool {
    !matches!(selector(case, class), Selector::None)
}

/// Without its first letter, the word is also found in a regex such as `[Aa]pple`.
pub fn is_for_apple(class: &Class) -> bool {
    [Tag::GpuType, Tag::GpuTypeRegex]
        .iter()
        .any(|&tag| class.text(tag).to_ascii_lowercase().contains("pple"))
}

/// Each with its place among the host's projects.
pub fn attachments<'a>(case: &Case<'a>) -> impl Iterator<Item = (usize, &'a Attachment)> {
    case.scenario.attachments.all.iter().enumerate()
}

/// What the last exchange with each project shows.
pub fn last_details<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Seen<Detail>> {
    attachments(case)
        .filter_map(|(_, attachment)| attachment.exchanges.last())
        .flat_map(|exchange| &exchange.details)
}

/// Also of projects that only `cc_config.xml` names.
pub fn exclusions<'a>(
    case: &Case<'a>,
) -> impl Iterator<Item = (&'a Attachment, &'a Seen<Exclusion>)> {
    let attachments = &case.scenario.attachments;
    let projects = attachments.all.iter().chain(&attachments.hearsay);
    projects
        .flat_map(|project| project.exclusions.iter().map(move |exclusion| (project, exclusion)))
}
