//! What a fleet adds up to, as JSON, blocks or CSV.

use std::collections::BTreeMap;

use serde::Serialize;

use super::profile::{ClassAnswer, ClassShift, Shift};
use super::{Profile, Survey, Tally};
use crate::report::blocks::{Block, table};
use crate::report::{SCHEMA, Severity};
use crate::words;

#[derive(Clone, PartialEq, Serialize)]
pub struct Summary {
    schema: u32,
    server: String,
    pub hosts: usize,
    requests: usize,
    pub unreadable: usize,
    skipped: usize,
    spec_refused: bool,
    macs_needing_upgrade: usize,
    pub groups: Vec<Count>,
    pub models: Vec<Count>,
    pub clients: Vec<Count>,
    /// Models that no class reserves as a GPU.
    pub unserved: Vec<Count>,
    pub classes: Vec<ClassCount>,
    comparison: Option<Comparison>,
    unreadable_files: Vec<BadFile>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Count {
    pub name: String,
    pub hosts: usize,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct ClassCount {
    pub name: String,
    pub accepted: usize,
    pub rejected: usize,
    pub unknown: usize,
    /// By `stopped_at`, commonest first.
    reasons: Vec<Count>,
}

#[derive(Clone, PartialEq, Serialize)]
struct BadFile {
    file: String,
    cause: String,
}

#[derive(Clone, PartialEq, Serialize)]
struct Comparison {
    against_server: String,
    hosts_changed: usize,
    /// Hosts that lose a class, may lose one, or have its booking changed.
    hosts_harmed: usize,
    groups: Vec<Changed>,
}

/// Hosts to which exactly the same things happen.
#[derive(Clone, PartialEq, Serialize)]
struct Changed {
    changes: Vec<Change>,
    hosts: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize)]
struct Change {
    class: String,
    change: &'static str,
    detail: String,
}

#[derive(Default)]
struct Counter {
    hosts: BTreeMap<String, usize>,
}

impl Counter {
    fn add(&mut self, name: &str, hosts: usize) {
        *self.hosts.entry(name.to_owned()).or_default() += hosts;
    }

    fn commonest_first(self) -> Vec<Count> {
        let mut counts: Vec<_> =
            self.hosts.into_iter().map(|(name, hosts)| Count { name, hosts }).collect();
        counts.sort_by_key(|count| std::cmp::Reverse(count.hosts));
        counts
    }
}

impl Summary {
    /// A host id identifies a computer, so hosts go by their file unless `shows_ids` is set.
    pub fn new(survey: &Survey, tally: &Tally, shows_ids: bool) -> Self {
        let mut sizes = vec![0; tally.profiles.len()];
        for host in tally.hosts() {
            sizes[host.profile] += 1;
        }
        let profiles: Vec<_> = tally
            .profiles
            .iter()
            .map(|(profile, &number)| (profile, sizes[number]))
            .filter(|&(_, size)| size > 0)
            .collect();
        let [mut groups, mut models, mut clients, mut unserved]: [Counter; 4] = Default::default();
        for &(profile, size) in &profiles {
            clients.add(
                &profile.client.map_or("unknown".to_owned(), |client| client.to_string()),
                size,
            );
            if profile.gpus.is_empty() {
                groups.add("no GPU", size);
            }
            for (index, gpu) in profile.gpus.iter().enumerate() {
                let earlier = &profile.gpus[..index];
                if earlier.iter().all(|other| other.group != gpu.group) {
                    groups.add(gpu.group.vendor(), size);
                }
                if earlier.iter().all(|other| other.model != gpu.model) {
                    models.add(&gpu.model, size);
                    if !gpu.is_served {
                        unserved.add(&gpu.model, size);
                    }
                }
            }
        }
        Self {
            schema: SCHEMA,
            server: survey.now.server.to_string(),
            hosts: sizes.iter().sum(),
            requests: tally.requests,
            unreadable: tally.unreadable.len(),
            skipped: tally.skipped,
            spec_refused: survey.now.is_refused,
            macs_needing_upgrade: profiles
                .iter()
                .filter(|(profile, _)| profile.is_old_mac)
                .map(|(_, size)| size)
                .sum(),
            groups: groups.commonest_first(),
            models: models.commonest_first(),
            clients: clients.commonest_first(),
            unserved: unserved.commonest_first(),
            classes: (0..survey.now.rules.len())
                .map(|index| class_count(survey, index, &profiles))
                .collect(),
            comparison: compare(survey, tally, shows_ids),
            unreadable_files: tally
                .unreadable
                .iter()
                .map(|(file, cause)| BadFile { file: file.clone(), cause: cause.clone() })
                .collect(),
        }
    }

    /// Gains alone do not hold up a deployment.
    pub fn blocks_deployment(&self) -> bool {
        self.spec_refused
            || self.comparison.as_ref().is_some_and(|comparison| comparison.hosts_harmed > 0)
    }

    /// The headline, the comparison and the bad files, with up to `most` names in a list.
    pub fn overview(&self, most: usize) -> Vec<Block> {
        let counts = [
            (self.hosts, "host"),
            (self.requests, "request"),
            (self.unreadable, "unreadable file"),
            (self.skipped, "other file"),
        ];
        let [hosts, requests, unreadable, skipped] =
            counts.map(|(number, noun)| words::count(number, noun));
        let mut blocks = vec![Block::Lead(
            None,
            format!(
                "{hosts} from {requests}, on server {}; {unreadable}, {skipped} skipped.",
                self.server
            ),
        )];
        if self.spec_refused {
            let refusal = "The server refuses this spec; lint says why.".to_owned();
            blocks.push(Block::Lead(Some(Severity::Error), refusal));
        }
        blocks.push(Block::Paragraph(format!(
            "Macs that need a client upgrade before their GPU can be reserved: {}.",
            self.macs_needing_upgrade
        )));
        let shortened = |lines: &mut dyn ExactSizeIterator<Item = String>| {
            let more = lines
                .len()
                .checked_sub(most + 1)
                .map(|more| format!("and {} more, which the JSON and CSV list", more + 1));
            Block::List(lines.take(most).chain(more).collect())
        };
        if let Some(comparison) = &self.comparison {
            let severity = (comparison.hosts_harmed > 0).then_some(Severity::Warning);
            blocks.push(Block::Heading("Comparison".to_owned()));
            blocks.push(Block::Lead(severity, format!("Hosts with a change: {}. Of those, hosts that lose a class or reserve other amounts: {}.", comparison.hosts_changed, comparison.hosts_harmed)));
            for group in &comparison.groups {
                let changes: Vec<_> = group
                    .changes
                    .iter()
                    .map(|change| {
                        format!("{} {} {}", change.change, change.class, change.detail)
                            .trim()
                            .to_owned()
                    })
                    .collect();
                blocks.push(Block::Lead(
                    None,
                    format!("{}: {}", words::count(group.hosts.len(), "host"), changes.join("; ")),
                ));
                blocks.push(shortened(&mut group.hosts.iter().cloned()));
            }
        }
        if self.unreadable > 0 {
            blocks.push(Block::Heading("Unreadable".to_owned()));
            blocks.push(shortened(
                &mut self.unreadable_files.iter().map(|bad| format!("{}: {}", bad.file, bad.cause)),
            ));
        }
        blocks
    }

    pub fn breakdowns(&self) -> [(&'static str, &[Count]); 4] {
        [
            ("Group", &self.groups),
            ("Model", &self.models),
            ("Client", &self.clients),
            ("GPU that no class reserves", &self.unserved),
        ]
    }

    pub fn blocks(&self) -> Vec<Block> {
        let mut blocks = self.overview(20);
        let class = |class: &ClassCount| {
            [
                class.name.clone(),
                class.accepted.to_string(),
                class.rejected.to_string(),
                class.unknown.to_string(),
                class.commonest_reasons(),
            ]
            .to_vec()
        };
        blocks.push(Block::Heading("Classes".to_owned()));
        blocks.push(table(
            &["Class", "Accepted", "Rejected", "Unknown", "Commonest reasons against"],
            self.classes.iter().map(class).collect(),
        ));
        blocks.push(Block::Heading("Hosts".to_owned()));
        for (title, counts) in
            self.breakdowns().into_iter().filter(|(_, counts)| !counts.is_empty())
        {
            let more =
                counts.len().checked_sub(21).map(|more| vec![format!("and {} more", more + 1)]);
            blocks.push(table(
                &[title, "Hosts"],
                counts
                    .iter()
                    .take(20)
                    .map(|count| vec![count.name.clone(), count.hosts.to_string()])
                    .chain(more)
                    .collect(),
            ));
        }
        blocks
    }

    /// One long table: `section,name,detail,host,count`.
    pub fn write_csv(&self, out: impl std::io::Write) -> std::io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        let mut row = |cells: [&str; 4], count: &dyn ToString| {
            writer.write_record(cells.map(defused).iter().chain([&count.to_string()]))
        };
        row(["section", "name", "detail", "host"], &"count")?;
        for (name, count) in [
            ("hosts", self.hosts),
            ("requests", self.requests),
            ("unreadable", self.unreadable),
            ("macs_needing_upgrade", self.macs_needing_upgrade),
        ] {
            row(["total", name, "", ""], &count)?;
        }
        for (section, (_, counts)) in
            ["group", "model", "client", "unserved"].into_iter().zip(self.breakdowns())
        {
            for count in counts {
                row([section, &count.name, "", ""], &count.hosts)?;
            }
        }
        for class in &self.classes {
            for (verdict, count) in [
                ("accepted", class.accepted),
                ("rejected", class.rejected),
                ("unknown", class.unknown),
            ] {
                row(["class", &class.name, verdict, ""], &count)?;
            }
            for reason in &class.reasons {
                row(["reason", &class.name, &reason.name, ""], &reason.hosts)?;
            }
        }
        for group in self.comparison.iter().flat_map(|comparison| &comparison.groups) {
            for change in &group.changes {
                for host in &group.hosts {
                    row([change.change, &change.class, &change.detail, host], &1)?;
                }
            }
        }
        for bad in &self.unreadable_files {
            row(["unreadable", "", &bad.cause, &bad.file], &1)?;
        }
        writer.flush()
    }
}

impl ClassCount {
    pub fn commonest_reasons(&self) -> String {
        let reasons: Vec<_> = self
            .reasons
            .iter()
            .take(3)
            .map(|reason| format!("{} ({})", reason.name, reason.hosts))
            .collect();
        reasons.join(", ")
    }
}

/// A spreadsheet runs a cell that starts like a formula.
fn defused(cell: &str) -> String {
    let cell = crate::report::render::printable(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

fn class_count(survey: &Survey, index: usize, profiles: &[(&Profile, usize)]) -> ClassCount {
    let rules = &survey.now.rules[index];
    let (mut accepted, mut unknown, mut rejected) = (0, 0, 0);
    let mut reasons = Counter::default();
    for &(profile, size) in profiles {
        match profile.answers[index] {
            ClassAnswer::Accepted => accepted += size,
            ClassAnswer::Unknown => unknown += size,
            ClassAnswer::Rejected { check } => {
                rejected += size;
                reasons
                    .add(rules.checks.get(usize::from(check)).map_or("", |check| check.id), size);
            }
        }
    }
    ClassCount {
        name: rules.name.clone(),
        accepted,
        rejected,
        unknown,
        reasons: reasons.commonest_first(),
    }
}

fn compare(survey: &Survey, tally: &Tally, shows_ids: bool) -> Option<Comparison> {
    let against_server = survey.before.as_ref()?.server.to_string();
    let mut shifts_of = vec![None; tally.profiles.len()];
    for (profile, &number) in &tally.profiles {
        shifts_of[number] = Some(&profile.shifts);
    }
    let mut by_shifts = BTreeMap::<_, Vec<String>>::new();
    for host in tally.hosts() {
        if let Some(shifts) = shifts_of[host.profile].filter(|shifts| !shifts.is_empty()) {
            let id = host.host_id.filter(|_| shows_ids).map(|id| format!("host {id}"));
            by_shifts.entry(shifts).or_default().push(id.unwrap_or_else(|| host.file.to_string()));
        }
    }
    let is_harm =
        |shifts: &[ClassShift]| shifts.iter().any(|one| !matches!(one.shift, Shift::Gains(_)));
    let hosts_harmed =
        by_shifts.iter().filter(|(shifts, _)| is_harm(shifts)).map(|(_, hosts)| hosts.len()).sum();
    let change = |&ClassShift { class, shift }: &ClassShift| {
        let (change, detail) = match shift {
            Shift::Loses => ("loses", String::new()),
            Shift::Gains(resource) => ("gains", format!("on {}", resource.key())),
            Shift::Moves { from, to } => {
                ("rebooks", format!("from {} to {}", from.key(), to.key()))
            }
            Shift::Resizes => ("rebooks", "with other amounts".to_owned()),
            Shift::BecomesUnknown => ("undecided", String::new()),
        };
        Change { class: survey.compared[usize::from(class)].name.clone(), change, detail }
    };
    let changed = |(shifts, mut hosts): (&Vec<_>, Vec<String>)| {
        hosts.sort();
        Changed { changes: shifts.iter().map(change).collect(), hosts }
    };
    let groups: Vec<_> = by_shifts.into_iter().map(changed).collect();
    Some(Comparison {
        against_server,
        hosts_changed: groups.iter().map(|group| group.hosts.len()).sum(),
        hosts_harmed,
        groups,
    })
}
