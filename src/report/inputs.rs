//! What was read, and what was taken to be so.

use super::places::Places;
use super::{Reading, Request};
use crate::case::{Case, Input, Intake};
use crate::read::{Document, Kind};
use crate::source::{Sorting, SourceId};
use crate::words;

const HUGE_LOG: &str = "the log is huge, so requests are counted only in the part around this one";

pub fn documents(input: &Input, intake: &Intake, places: &Places) -> Vec<Reading> {
    let reading = &intake.reading;
    let mut logged = intake.request.logged.map(|index| reading.logged_requests[index].document());
    if let Some(document) = &mut logged {
        document.note_lines_cut_short(&reading.cut_short);
    }
    let of_projects = reading.of_projects.iter().map(|file| &file.document);
    let mut documents: Vec<_> =
        reading.documents.iter().chain(of_projects).chain(&logged).collect();
    documents.order_by_key(|document| (document.at.source, document.at.start));
    let mut described = Vec::new();
    for of_source in documents.chunk_by(|one, next| one.at.source == next.at.source) {
        let source = of_source[0].at.source;
        let repaired = repairs(intake, source);
        let is_excerpt = matches!(source, SourceId::Paste(index) if input.documents[usize::from(index)].offset.is_some());
        // Text between documents is counted once, with the first of them.
        let mut skipped =
            reading.skipped.iter().find(|(own, _)| *own == source).map(|(_, lines)| *lines);
        for document in of_source {
            let Some(at) = places.place(Some(document.at)) else { continue };
            let mut remarks = remarks(document, skipped.take());
            if is_excerpt {
                remarks.push(HUGE_LOG.to_owned());
            }
            let kind = document.kind.name().to_owned();
            described.push(Reading { kind, at, repaired: repaired.clone(), remarks });
        }
    }
    described
}

fn repairs(intake: &Intake, source: SourceId) -> Vec<String> {
    let of_source = intake.reading.repairs.iter().filter(|(own, _)| *own == source);
    of_source.flat_map(|(_, repairs)| repairs).map(|&repair| repair.to_owned()).collect()
}

fn remarks(document: &Document, skipped_lines: Option<usize>) -> Vec<String> {
    let mut remarks = document.remarks.clone();
    if document.cut_at.is_some() {
        remarks.push("cut off or damaged".to_owned());
    }
    if let Some(lines) = skipped_lines {
        remarks.push(format!("{} of other text skipped", words::count(lines, "line")));
    }
    remarks
}

/// The latest ones and the chosen one, where there is a choice.
pub fn requests(intake: &Intake, places: &Places) -> Vec<Request> {
    const MOST: usize = 200;
    let reading = &intake.reading;
    let all: Vec<_> = if reading.logged_requests.len() > 1 {
        reading.logged_requests.iter().map(|request| (request.client, request.at)).collect()
    } else {
        let files = reading.documents.iter().filter(|document| document.kind == Kind::Request);
        files.map(|document| (document.host.machine.client.value(), document.at)).collect()
    };
    if all.len() < 2 {
        return Vec::new();
    }
    let mut listed = Vec::new();
    for (index, &(client, at)) in all.iter().enumerate() {
        let chosen = index == intake.request.number;
        if chosen || index + MOST >= all.len() {
            listed.push(Request {
                number: index as u32 + 1,
                client_version: client.map(|client| client.to_string()),
                line: places.place(Some(at)).map_or(0, |place| place.line),
                chosen,
            });
        }
    }
    listed
}

pub fn assumptions(case: &Case) -> Vec<String> {
    let options =
        if case.project.config.is_some() { "the given options" } else { "default options" };
    let mut assumed =
        vec![format!("The server is version {}, unchanged, with {options}.", case.server)];
    assumed.extend(words::public_assumptions(case.project));
    if case.project.spec.is_none() && !case.project.is_spec_unknown() {
        assumed.push(
            "The project has no plan_class_spec.xml, so the built-in classes apply.".to_owned(),
        );
    }
    if case.project.preferences.is_some() {
        assumed.push(
            "The preferences are those of the venue that a reply or a setting names, \
            or else the default ones."
                .to_owned(),
        );
    } else if case.has_host() {
        assumed.push("The volunteer has set no project preference.".to_owned());
    }
    if case.has_host() && case.view.context.top_flops.is_none() {
        assumed.push("CPU speed is not capped, as fpops_p95 is not set.".to_owned());
    }
    let mut classes = case.decisions.iter().filter(|class| class.device.found().is_some());
    if classes.any(|class| class.trace(case.view).iter().any(crate::plan::Answer::is_by_model)) {
        assumed.push(
            "What is marked as inferred is taken from the card's name, driver and total memory."
                .to_owned(),
        );
    }
    assumed.extend(case.resolved.assumptions.iter().cloned());
    for (key, value) in case.scenario.settings.shown() {
        assumed.push(format!("Set: {key} = {value}"));
    }
    assumed
}
