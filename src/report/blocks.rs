//! A report as headings, paragraphs and tables, which every format and the page then draw.

use super::{Finding, Fix, Place, PlanClass, Reading, Report, Served, Severity, Usage};
use crate::words::{self, figure};

#[derive(Clone, PartialEq)]
pub enum Block {
    Heading(String),
    /// A line to stand out, coloured by severity where there is colour.
    Lead(Option<Severity>, String),
    Paragraph(String),
    List(Vec<String>),
    /// A header and rows.
    Table(Vec<String>, Vec<Vec<String>>),
    Code(String),
}

pub fn table(header: &[&str], rows: Vec<Vec<String>>) -> Block {
    Block::Table(header.iter().map(|&cell| cell.to_owned()).collect(), rows)
}

fn or_unknown(text: Option<String>) -> String {
    text.unwrap_or_else(|| "unknown".to_owned())
}

fn spaced(key: &str) -> String {
    key.replace('_', " ")
}

/// `with_all` adds the traces of other hosts' classes and every application table.
pub fn report(report: &Report, with_all: bool) -> Vec<Block> {
    let mut blocks = vec![Block::Lead(None, report.verdict.sentence.clone())];
    let steps: Vec<_> = report
        .path
        .iter()
        .map(|step| format!("{} ({})", step.stage.word(), spaced(&step.status)))
        .collect();
    blocks.extend((!steps.is_empty()).then(|| Block::Paragraph(steps.join(" > "))));
    let mut application = apps(report);
    if !with_all {
        application.truncate(1);
    }
    let sections = [
        ("Findings", report.findings.iter().flat_map(finding).collect()),
        ("What would make it eligible", remedies(report)),
        ("GPUs", gpus(report)),
        ("Plan classes", classes(report, with_all)),
        ("Dispatch", dispatch(report)),
        ("On each server", servers(report)),
        ("Applications", application),
        ("Read", Vec::from_iter((!report.inputs.is_empty()).then(|| Block::List(inputs(report))))),
        ("Assumed", vec![Block::List(report.assumptions.clone())]),
    ];
    for (title, section) in sections.into_iter().filter(|(_, section)| !section.is_empty()) {
        blocks.push(Block::Heading(title.to_owned()));
        blocks.extend(section);
    }
    blocks
}

pub fn place(at: &Place) -> String {
    format!("{}, line {}", at.source, at.line)
}

fn finding(finding: &Finding) -> Vec<Block> {
    let lead = format!("{}[{}]: {}", finding.severity.word(), finding.code, finding.message);
    let evidence = finding.evidence.iter().map(|evidence| match &evidence.at {
        Some(at) => format!("{}: {}", place(at), evidence.text),
        None => evidence.text.clone(),
    });
    let mut lines: Vec<_> = evidence.collect();
    lines.push(format!("help ({}): {}", finding.actor.word(), finding.advice));
    if let Some(fix) = &finding.fix {
        lines.push(format!(
            "fix ({}): {}",
            if fix.automatic { "lint --fix applies it" } else { "for review" },
            fix.title
        ));
        lines.extend(effects(fix));
    }
    let diff = finding.fix.iter().map(|fix| Block::Code(fix.diff.clone()));
    [Block::Lead(Some(finding.severity), lead), Block::List(lines)]
        .into_iter()
        .chain(diff)
        .collect()
}

/// Hosts with the same change in one line.
pub fn effects(fix: &Fix) -> Vec<String> {
    let mut groups = Vec::<(String, Vec<&str>)>::new();
    for effect in &fix.effects {
        let change = match (effect.before.as_str(), effect.after.as_str()) {
            (_, "rejected") => format!("would lose {}", effect.class),
            (_, "unknown") => format!("would be undecided for {}", effect.class),
            ("rejected" | "unknown", resource) => {
                format!("would gain {} (on {resource})", effect.class)
            }
            (old, new) => format!("would have {} booked on {new}, not {old}", effect.class),
        };
        match groups.iter_mut().find(|(known, _)| *known == change) {
            Some((_, hosts)) => hosts.push(&effect.host),
            None => groups.push((change, vec![&effect.host])),
        }
    }
    let summary = match groups.len() {
        0 => Some("no pasted or simulated host gains or loses a class".to_owned()),
        9.. => Some(format!("and {} more such changes", groups.len() - 8)),
        _ => None,
    };
    let lines =
        groups.iter().take(8).map(|(change, hosts)| format!("{} {change}", words::list(hosts)));
    lines
        .chain(summary)
        .chain(fix.verdict_after.iter().map(|verdict| format!("afterwards: {verdict}")))
        .collect()
}

pub fn remedies(report: &Report) -> Vec<Block> {
    let lines: Vec<_> = report
        .remedies
        .iter()
        .map(|remedy| {
            let changes: Vec<_> = remedy
                .changes
                .iter()
                .map(|change| {
                    format!("{}: {}", words::capitalised(change.actor.word()), change.text)
                })
                .collect();
            changes.join(". And ")
                + if remedy.certain {
                    "."
                } else {
                    ". (The input does not tell whether that is enough.)"
                }
        })
        .collect();
    let mut blocks =
        Vec::from_iter((lines.len() > 1).then(|| Block::Paragraph("Any one of these:".to_owned())));
    blocks.extend((!lines.is_empty()).then_some(Block::List(lines)));
    if let Some(resort) = &report.last_resort {
        blocks.push(Block::Paragraph(resort.text.clone()));
        blocks.extend(resort.class.clone().map(Block::Code));
    }
    blocks
}

pub fn gpus(report: &Report) -> Vec<Block> {
    let host = &report.host;
    let client = host.client_version.as_ref().map(|client| format!("Client {client}"));
    let facts: Vec<_> =
        [&client, &host.platform, &host.os, &host.cpu].into_iter().flatten().cloned().collect();
    let mut blocks =
        Vec::from_iter((!facts.is_empty()).then(|| Block::Paragraph(facts.join("; "))));
    let yes_no = |is: bool| if is { "yes" } else { "no" }.to_owned();
    let row = |gpu: &super::Gpu| {
        vec![
            gpu.model.clone(),
            gpu.group.vendor().to_owned(),
            yes_no(gpu.used),
            or_unknown(gpu.opencl_version.map(|version| words::two_parts(version as f64))),
            or_unknown(gpu.ram_bytes.map(|bytes| words::gigabytes(bytes as f64))),
            or_unknown(gpu.double_precision.map(yes_no)),
            or_unknown(gpu.peak_flops.map(words::flops)),
        ]
    };
    if !host.gpus.is_empty() {
        blocks.push(table(
            &["GPU", "Group", "Used", "OpenCL", "Memory", "Doubles", "Rated"],
            host.gpus.iter().map(row).collect(),
        ));
    }
    let coprocs: Vec<_> = host
        .coprocs
        .iter()
        .map(|coproc| {
            format!(
                "{} x {}",
                coproc.count.map_or("?".to_owned(), |count| count.to_string()),
                coproc.r#type
            )
        })
        .collect();
    if !coprocs.is_empty() {
        blocks.push(Block::Paragraph(format!(
            "The client {} {}.",
            if host.predicted { "would report" } else { "reports" },
            coprocs.join(", ")
        )));
    }
    let grouping = host.apple_grouping.chunk_by(|a, b| a.client == b.client).map(|cells| {
        let cell = |cell: &super::Grouping| {
            let seen = cell.seen_as.as_ref().map_or("dropped".to_owned(), |name| {
                format!("{name}, {}", if cell.bookable { "GPU" } else { "CPU only" })
            });
            if cell.current { format!("{seen} (this host)") } else { seen }
        };
        [cells[0].client.clone(), cells[0].reported_as.clone()]
            .into_iter()
            .chain(cells.iter().map(cell))
            .collect()
    });
    if !host.apple_grouping.is_empty() {
        blocks.push(table(
            &["Apple grouping", "Reported as", "Server 1.4", "Server 1.6", "master"],
            grouping.collect(),
        ));
    }
    blocks
}

pub fn usage(usage: &Usage) -> String {
    let amount = |value: Option<f64>| figure(value.unwrap_or(f64::NAN), 3);
    let mut parts = Vec::from_iter(
        (usage.resource != "cpu")
            .then(|| format!("{} x {}", amount(usage.gpu_usage), usage.resource)),
    );
    parts.push(format!("CPUs {}", amount(usage.avg_ncpus)));
    for (label, bytes) in [("GPU memory", usage.gpu_ram), ("memory", usage.mem_usage)] {
        parts.extend(
            (bytes != Some(0.0))
                .then(|| format!("{label} {}", or_unknown(bytes.map(words::megabytes)))),
        );
    }
    parts.push(format!("projected speed {}", or_unknown(usage.projected_flops.map(words::flops))));
    parts.push(format!("peak {}", or_unknown(usage.peak_flops.map(words::flops))));
    parts.extend(
        (usage.cmdline.as_deref() != Some(""))
            .then(|| format!("command line {}", or_unknown(usage.cmdline.clone()).trim())),
    );
    format!("books {}{}", if usage.resource == "cpu" { "no GPU, " } else { "" }, parts.join(", "))
}

/// The result of each check, saying where the scheduler stops.
pub fn results(class: &PlanClass) -> Vec<&'static str> {
    let stop = class.checks.iter().position(|check| check.result == "fail").unwrap_or(usize::MAX);
    let result = |(index, check): (usize, &super::Check)| match check.result.as_str() {
        "fail" if index == stop => "fails: stops here",
        "fail" => "would also fail",
        "pass" if index > stop => "would pass",
        "pass" => "passes",
        "skipped" => "skipped",
        _ => "unknown",
    };
    class.checks.iter().enumerate().map(result).collect()
}

fn classes(report: &Report, with_all: bool) -> Vec<Block> {
    let (others, own): (Vec<_>, Vec<_>) =
        report.plan_classes.iter().partition(|class| class.for_other_hosts && !with_all);
    let mut blocks = Vec::new();
    for class in own {
        blocks.push(Block::Lead(None, format!("{}: {}", class.name, class.verdict)));
        let checks =
            class.checks.iter().zip(results(class)).filter(|(_, result)| *result != "skipped").map(
                |(check, result)| {
                    let settle = check
                        .settled_by
                        .as_ref()
                        .filter(|_| class.verdict == "unknown")
                        .map_or(String::new(), |settle| format!(" ({settle})"));
                    let actual = if ["yes", "unknown"].contains(&check.actual.as_str()) {
                        String::new()
                    } else {
                        format!("; has {}", check.actual)
                    };
                    format!("{result}: needs {}{actual}{settle}", check.required)
                },
            );
        blocks.push(Block::List(checks.chain(class.usage.iter().map(usage)).collect()));
    }
    for verdict in ["rejected", "unknown"] {
        let names: Vec<_> = others
            .iter()
            .filter(|class| class.verdict == verdict)
            .map(|class| class.name.as_str())
            .collect();
        blocks.extend((!names.is_empty()).then(|| {
            Block::Paragraph(format!("For other GPUs, and {verdict}: {}.", names.join(", ")))
        }));
    }
    blocks
}

fn outcome(served: &Served) -> &str {
    match served.outcome.as_str() {
        "gpu_job" => "GPU job",
        "booked_as_cpu" => "GPU program booked as CPU",
        "cpu_job" => "CPU job",
        other => other,
    }
}

pub fn dispatch(report: &Report) -> Vec<Block> {
    let Some(dispatch) = &report.dispatch else { return Vec::new() };
    let row = |row: &super::AppVersion| {
        let chance = if row.chance { " (by chance)" } else { "" };
        let status = format!("{}{chance}", row.status.replace('_', "-"));
        vec![
            format!("{} {}", row.app, row.version_num),
            row.platform.clone(),
            row.plan_class.clone(),
            status,
            row.reason.clone().unwrap_or_else(|| format!("books {}", row.resource)),
        ]
    };
    let mut lines: Vec<_> = dispatch
        .resources
        .iter()
        .map(|one| format!("{}: {}, {}", one.resource, outcome(one), one.reason))
        .collect();
    lines.extend((!dispatch.no_rsc_apps.is_empty()).then(|| {
        format!(
            "The reply tells the client to stop asking for: {}",
            dispatch.no_rsc_apps.join(", ")
        )
    }));
    vec![
        Block::List(lines),
        table(
            &["Version", "Platform", "Class", "Status", "Why"],
            dispatch.rows.iter().map(row).collect(),
        ),
        Block::Paragraph(format!("No paste can show {}.", dispatch.unseen.join("; "))),
    ]
}

pub fn servers(report: &Report) -> Vec<Block> {
    let Some(first) = report.servers.first().filter(|first| !first.resources.is_empty()) else {
        return Vec::new();
    };
    let header = std::iter::once("Resource".to_owned())
        .chain(report.servers.iter().map(|on| format!("Server {}", on.server)));
    let (mut rows, mut differences) = (Vec::new(), Vec::new());
    for (index, one) in first.resources.iter().enumerate() {
        let across: Vec<_> = report
            .servers
            .iter()
            .filter_map(|on| Some((&on.server, on.resources.get(index)?)))
            .collect();
        let own = across.iter().find(|(server, _)| **server == report.server).map(|(_, own)| *own);
        let unlike = across.iter().filter(|(_, other)| Some(*other) != own);
        differences.extend(
            unlike.map(|(server, other)| format!("{} on {server}: {}", one.resource, other.reason)),
        );
        rows.push(
            std::iter::once(one.resource.as_str())
                .chain(across.iter().map(|(_, other)| outcome(other)))
                .map(str::to_owned)
                .collect(),
        );
    }
    vec![Block::Table(header.collect(), rows), Block::List(differences)]
}

/// The comparison comes first, without a title.
pub fn apps(report: &Report) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (title, header, rows) in
        crate::apps::tables(&report.apps).into_iter().filter(|(.., rows)| !rows.is_empty())
    {
        blocks.extend((!blocks.is_empty()).then(|| Block::Lead(None, title.to_owned())));
        blocks.push(table(&header, rows));
    }
    blocks.extend(
        (!blocks.is_empty() && !report.apps.assumed.is_empty())
            .then(|| Block::List(report.apps.assumed.clone())),
    );
    blocks
}

pub fn reading(input: &Reading) -> String {
    let repaired =
        (!input.repaired.is_empty()).then(|| format!("repaired: {}", input.repaired.join(", ")));
    let details: Vec<_> = input.remarks.iter().cloned().chain(repaired).collect();
    if details.is_empty() {
        input.kind.clone()
    } else {
        format!("{} ({})", input.kind, details.join("; "))
    }
}

fn inputs(report: &Report) -> Vec<String> {
    let chosen = report.requests.iter().find(|request| request.chosen).zip(report.requests.last());
    let choice = chosen.map(|(chosen, last)| {
        format!(
            "request {} of {} was analysed; choose another with --set request=N or --set host=ID",
            chosen.number, last.number
        )
    });
    report
        .inputs
        .iter()
        .map(|input| format!("{}: {}", place(&input.at), reading(input)))
        .chain(choice)
        .collect()
}
