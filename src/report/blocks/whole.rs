//! The sections of a report, in order.

use super::{
    Block, Excerpts, Extent, checklist, classes, configuration, dispatch, findings, host, place,
    projects,
};
use crate::report::StepStatus;
use crate::report::{Evidence, Part, Reading, Report};
use crate::words::count;

pub fn report(report: &Report, extent: Extent) -> Vec<Block> {
    report_with_excerpts(report, extent, &|_| None)
}

pub fn report_with_excerpts(report: &Report, extent: Extent, excerpts: Excerpts) -> Vec<Block> {
    let part = |part: Part, blocks: Vec<Block>| {
        if extent.shows(report.aside.contains(&part)) { blocks } else { Vec::new() }
    };
    let sections = [
        ("Projects", projects::projects(report)),
        ("Problems", projects::problems(report)),
        ("Findings", findings::beside_verdict(report, extent, excerpts)),
        ("Tasks at once", configuration::tasks_at_once(report, extent)),
        ("What doctor --fix would mend", configuration::config_fixes(report)),
        ("What would make it eligible", findings::remedies(report, extent)),
        ("GPUs", host::gpus(report)),
        ("Plan classes", classes::classes(report, extent)),
        ("App versions", dispatch::dispatch(report, extent)),
        ("On each server", part(Part::Servers, dispatch::servers(report))),
        ("Applications", part(Part::Apps, host::apps(report, extent))),
        ("Read", inputs(report, extent)),
        ("Assumed", part(Part::Assumptions, vec![Block::List(report.assumptions.clone())])),
    ];
    let mut blocks: Vec<_> = report.supposition().map(Block::Paragraph).into_iter().collect();
    blocks.extend(checklist::checklist(report));
    blocks.push(Block::Lead(None, report.verdict.sentence.clone()));
    blocks.extend(report.verdict.who_acts().map(Block::Paragraph));
    blocks.extend(findings::of_verdict(report, extent));
    let is_untold =
        |file: &&Evidence| !report.set_aside.iter().any(|told| told.ends_with(&file.text));
    blocks
        .extend(report.unread.iter().filter(is_untold).map(|file| Block::Paragraph(unread(file))));
    blocks.extend(path(report));
    blocks.extend(report.highlights.iter().cloned().map(Block::Paragraph));
    for (title, section) in sections {
        if !section.is_empty() {
            blocks.push(Block::Heading(title.to_owned()));
            blocks.extend(section);
        }
    }
    blocks
}

fn path(report: &Report) -> Option<Block> {
    let reached = report.path.iter().filter(|step| step.status != StepStatus::NotReached);
    let steps: Vec<_> =
        reached.map(|step| format!("{} ({})", step.stage.word(), step.status.word())).collect();
    (!steps.is_empty()).then(|| Block::Paragraph(steps.join(" > ")))
}

pub fn unread(file: &Evidence) -> String {
    let name = file.at.as_ref().map_or("A file", |at| &at.source);
    format!("Not read: {name}: {}", file.text.trim_end_matches('.')) + "."
}

/// Of a whole folder, only the files with something to say.
fn inputs(report: &Report, extent: Extent) -> Vec<Block> {
    const MOST_PLAIN: usize = 4;
    let is_brief = extent == Extent::Relevant && report.inputs.len() > MOST_PLAIN;
    let (plain, remarkable): (Vec<_>, Vec<_>) = report
        .inputs
        .iter()
        .partition(|input| is_brief && input.remarks.is_empty() && input.repaired.is_empty());
    let line = |input: &Reading| format!("{}: {}", place(&input.at), host::reading(input));
    let mut lines: Vec<_> = remarkable.into_iter().map(line).collect();
    if !plain.is_empty() {
        lines.push(count(plain.len(), if lines.is_empty() { "document" } else { "more document" }));
    }
    lines.extend(report.set_aside.iter().map(|file| format!("Set aside: {file}")));
    if let Some(chosen) = report.requests.iter().find(|request| request.chosen)
        && let Some(last) = report.requests.last()
    {
        lines.push(format!(
            "This is request {} of {}. Choose another with --set request=N or --set host=ID.",
            chosen.number, last.number
        ));
    }
    if lines.is_empty() { Vec::new() } else { vec![Block::List(lines)] }
}

/// For the command, which has that option.
#[cfg(feature = "cli")]
pub fn left_out(report: &Report) -> Option<Block> {
    let versions = report.dispatch.iter().flat_map(|dispatch| &dispatch.rows);
    let counts = [
        (report.findings.iter().filter(|finding| finding.aside).count(), "note"),
        (report.plan_classes.iter().filter(|class| class.aside).count(), "plan class"),
        (versions.filter(|version| version.aside).count(), "app version"),
    ];
    let mut parts: Vec<_> = counts
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(number, noun))
        .collect();
    if !host::apps(report, Extent::All).is_empty() {
        parts.push("what applications make of the GPU".to_owned());
    }
    (!parts.is_empty())
        .then(|| Block::Paragraph(format!("With --all: {}.", crate::words::and_list(&parts))))
}
