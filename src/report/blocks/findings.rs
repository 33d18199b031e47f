//! Findings, their fixes, and the changes that would make a GPU eligible.

use super::{Block, Excerpts, Extent, place};
use crate::findings::rule;
use crate::report::{Effect, Evidence, Finding, Fix, Remedy, Report};
use crate::words::{self, capitalised, sentences};

#[cfg(feature = "cli")]
pub fn findings(report: &Report, extent: Extent, excerpts: Excerpts) -> Vec<Block> {
    let shown = report.findings.iter().filter(|finding| extent.shows(finding.aside));
    shown.flat_map(|one| finding(one, excerpts)).collect()
}

pub fn beside_verdict(report: &Report, extent: Extent, excerpts: Excerpts) -> Vec<Block> {
    let shown =
        report.findings.iter().filter(|own| extent.shows(own.aside || own.only_backs_verdict()));
    shown.flat_map(|one| finding(one, excerpts)).collect()
}

/// A line for each finding that has nothing to add but its evidence.
pub fn of_verdict(report: &Report, extent: Extent) -> Vec<Block> {
    let line = |finding: &Finding| {
        let told = |own: &Evidence| match &own.at {
            Some(at) => format!("{}: {}", place(at), own.text),
            None => own.text.clone(),
        };
        let evidence: Vec<_> = finding.evidence.iter().map(told).collect();
        let words =
            if evidence.is_empty() { finding.heading().to_owned() } else { evidence.join("; ") };
        Block::Lead(
            Some(finding.severity),
            format!("{}[{}]: {words}", finding.severity.word(), finding.code),
        )
    };
    let own = report.findings.iter().filter(|own| own.only_backs_verdict() && !own.aside);
    own.filter(|_| extent == Extent::Relevant).map(line).collect()
}

impl Finding {
    fn only_backs_verdict(&self) -> bool {
        let quotes_spec = |own: &Evidence| own.at.as_ref().is_some_and(|at| at.source == "spec");
        self.in_verdict
            && !self.accepted
            && self.fix.is_none()
            && !self.evidence.iter().any(quotes_spec)
    }

    /// What the verdict has said is not said again.
    pub(crate) fn heading(&self) -> &str {
        match rule(&self.code) {
            Some(rule) if self.in_verdict => rule.title,
            _ => &self.message,
        }
    }

    pub(crate) fn unsaid_advice(&self) -> Option<&str> {
        (!self.in_verdict && !self.advice.is_empty()).then_some(&self.advice)
    }
}

fn finding(finding: &Finding, excerpts: Excerpts) -> Vec<Block> {
    let lead = format!("{}[{}]: {}", finding.severity.word(), finding.code, finding.heading());
    if finding.accepted {
        return vec![Block::Lead(None, format!("accepted {lead}"))];
    }
    let mut blocks = vec![Block::Lead(Some(finding.severity), lead)];
    let mut lines = Vec::new();
    for evidence in &finding.evidence {
        let excerpt = excerpts(evidence);
        let is_shown = excerpt.as_ref().is_some_and(|excerpt| excerpt.shows_text);
        lines.push(match &evidence.at {
            Some(at) if is_shown => format!("{}:", place(at)),
            Some(at) => format!("{}: {}", place(at), evidence.text),
            None => evidence.text.clone(),
        });
        if let Some(excerpt) = excerpt {
            blocks.extend([Block::List(std::mem::take(&mut lines)), Block::Code(excerpt.drawing)]);
        }
    }
    if let Some(advice) = finding.unsaid_advice() {
        lines.push(format!("{}{advice}", finding.actor.address()));
    }
    if let Some(fix) = &finding.fix {
        let kind = if fix.automatic { "lint --fix applies it" } else { "for review" };
        lines.push(format!("Fix ({kind}): {}", fix.title));
        lines.extend(effects(fix));
    }
    blocks.push(Block::List(lines));
    blocks.extend(finding.fix.as_ref().map(|fix| Block::Code(fix.diff.clone())));
    blocks
}

/// Hosts with the same change stand in one line.
pub fn effects(fix: &Fix) -> Vec<String> {
    const MOST: usize = 8;
    let mut groups = Vec::<(String, Vec<&str>)>::new();
    for effect in &fix.effects {
        let host = &effect.host;
        let change = change(effect);
        match groups.iter_mut().find(|(known, _)| *known == change) {
            Some((_, hosts)) => hosts.push(host),
            None => groups.push((change, vec![host])),
        }
    }
    let line = |(change, hosts): &(String, Vec<&str>)| {
        capitalised(&format!("{} {change}.", words::list(hosts)))
    };
    let mut lines: Vec<_> = groups.iter().take(MOST).map(line).collect();
    if groups.is_empty() {
        lines.push("No pasted or simulated host gains or loses a class.".to_owned());
    } else if groups.len() > MOST {
        lines.push(format!("And {} more such changes.", groups.len() - MOST));
    }
    if let Some(renaming) = &fix.renames {
        lines.push(format!(
            "The app versions of {} must be published again, under {}.",
            renaming.from, renaming.to
        ));
    }
    lines.extend(fix.verdict_after.as_ref().map(|verdict| format!("Afterwards: {verdict}")));
    lines
}

fn change(effect: &Effect) -> String {
    let Effect { class, before, after, .. } = effect;
    // A class that accepts the host is given by the resource that it reserves.
    let is_no_resource = |standing: &str| matches!(standing, "rejected" | "unknown");
    match after.as_str() {
        "rejected" => format!("would lose {class}"),
        "unknown" => format!("would be undecided for {class}"),
        _ if is_no_resource(before) => format!("would gain {class} (on {after})"),
        _ => format!("would run {class} on {after}, not {before}"),
    }
}

pub fn remedies(report: &Report, extent: Extent) -> Vec<Block> {
    let mut blocks = Vec::new();
    if report.remedies.len() > 1 {
        blocks.push(Block::Paragraph("Any one of these:".to_owned()));
    }
    if !report.remedies.is_empty() {
        blocks.push(Block::List(report.remedies.iter().map(remedy).collect()));
    }
    // Without the project's files, the reader is no admin, and has a remedy of their own.
    let is_aside = !report.verdict.checked && !report.remedies.is_empty();
    if let Some(resort) = report.last_resort.as_ref().filter(|_| extent.shows(is_aside)) {
        blocks.push(Block::Paragraph(resort.text.clone()));
        blocks.extend(resort.class.clone().map(Block::Code));
    }
    blocks
}

fn remedy(remedy: &Remedy) -> String {
    let mut parts: Vec<_> = remedy
        .changes
        .iter()
        .map(|change| format!("{}{}.", change.actor.address(), change.text))
        .collect();
    if !remedy.certain {
        parts.push("The input does not tell whether that is enough.".to_owned());
    }
    sentences(&parts)
}
