//! What a fleet adds up to, as JSON, blocks or CSV.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Profile, Shift, Survey, Tally};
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
    /// Models that no class books as a GPU.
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
struct Counter(BTreeMap<String, usize>);

impl Counter {
    fn add(&mut self, name: &str, hosts: usize) {
        *self.0.entry(name.to_owned()).or_default() += hosts;
    }

    fn commonest_first(self) -> Vec<Count> {
        let mut counts: Vec<_> =
            self.0.into_iter().map(|(name, hosts)| Count { name, hosts }).collect();
        counts.sort_by_key(|count| std::cmp::Reverse(count.hosts));
        counts
    }
}

impl Summary {
    /// A host id identifies a computer, so hosts go by their file unless `shows_ids` is set.
    pub fn new(survey: &Survey, tally: &Tally, shows_ids: bool) -> Self {
        let mut sizes = vec![0; tally.profiles.len()];
        tally.hosts().for_each(|host| sizes[host.profile] += 1);
        let profiles: Vec<_> = tally
            .profiles
            .iter()
            .map(|(profile, &number)| (profile, sizes[number]))
            .filter(|&(_, size)| size > 0)
            .collect();
        let [mut groups, mut models, mut clients, mut unserved] = Default::default();
        for &(profile, size) in &profiles {
            Counter::add(
                &mut clients,
                &profile.client.map_or("unknown".to_owned(), |client| client.to_string()),
                size,
            );
            if profile.gpus.is_empty() {
                Counter::add(&mut groups, "no GPU", size);
            }
            for (index, (group, model, is_served)) in profile.gpus.iter().enumerate() {
                let is_first = |same: &dyn Fn(&(_, String, bool)) -> bool| {
                    usize::from(!profile.gpus[..index].iter().any(same))
                };
                Counter::add(
                    &mut groups,
                    group.vendor(),
                    size * is_first(&|other| other.0 == *group),
                );
                let once = size * is_first(&|other| other.1 == *model);
                Counter::add(&mut models, model, once);
                if !is_served {
                    Counter::add(&mut unserved, model, once);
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
        blocks.extend(self.spec_refused.then(|| {
            Block::Lead(
                Some(Severity::Error),
                "The server refuses this spec; lint says why.".to_owned(),
            )
        }));
        blocks.push(Block::Paragraph(format!(
            "Macs that need a client upgrade before their GPU can be booked: {}.",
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
            blocks.push(Block::Lead(severity, format!("Hosts with a change: {}. Of those, hosts that lose a class or are booked otherwise: {}.", comparison.hosts_changed, comparison.hosts_harmed)));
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
            ("GPU that no class books", &self.unserved),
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
            counts
                .iter()
                .try_for_each(|count| row([section, &count.name, "", ""], &count.hosts))?;
        }
        for class in &self.classes {
            for (verdict, count) in [
                ("accepted", class.accepted),
                ("rejected", class.rejected),
                ("unknown", class.unknown),
            ] {
                row(["class", &class.name, verdict, ""], &count)?;
            }
            class.reasons.iter().try_for_each(|reason| {
                row(["reason", &class.name, &reason.name, ""], &reason.hosts)
            })?;
        }
        for group in self.comparison.iter().flat_map(|comparison| &comparison.groups) {
            for change in &group.changes {
                group.hosts.iter().try_for_each(|host| {
                    row([change.change, &change.class, &change.detail, host], &1)
                })?;
            }
        }
        self.unreadable_files
            .iter()
            .try_for_each(|bad| row(["unreadable", "", &bad.cause, &bad.file], &1))?;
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
    let (mut by_answer, mut reasons) = (BTreeMap::<u16, usize>::new(), Counter::default());
    profiles
        .iter()
        .for_each(|(profile, size)| *by_answer.entry(profile.answers[index]).or_default() += size);
    let [accepted, unknown] = [0, 1].map(|answer| by_answer.remove(&answer).unwrap_or(0));
    for (&answer, &hosts) in &by_answer {
        reasons.add(rules.checks.get(usize::from(answer) - 2).map_or("", |check| check.id), hosts);
    }
    ClassCount {
        name: rules.name.clone(),
        accepted,
        rejected: by_answer.values().sum(),
        unknown,
        reasons: reasons.commonest_first(),
    }
}

fn compare(survey: &Survey, tally: &Tally, shows_ids: bool) -> Option<Comparison> {
    let against_server = survey.before.as_ref()?.server.to_string();
    let mut shifts_of = vec![None; tally.profiles.len()];
    tally.profiles.iter().for_each(|(profile, &number)| shifts_of[number] = Some(&profile.shifts));
    let mut by_shifts = BTreeMap::<_, Vec<String>>::new();
    for host in tally.hosts() {
        if let Some(shifts) = shifts_of[host.profile].filter(|shifts| !shifts.is_empty()) {
            let id = host.host_id.filter(|_| shows_ids).map(|id| format!("host {id}"));
            by_shifts.entry(shifts).or_default().push(id.unwrap_or_else(|| host.file.to_string()));
        }
    }
    let is_harm =
        |shifts: &[(u16, Shift)]| shifts.iter().any(|(_, shift)| !matches!(shift, Shift::Gains(_)));
    let hosts_harmed =
        by_shifts.iter().filter(|(shifts, _)| is_harm(shifts)).map(|(_, hosts)| hosts.len()).sum();
    let change = |&(class, shift): &(u16, Shift)| {
        let (change, detail) = match shift {
            Shift::Loses => ("loses", String::new()),
            Shift::Gains(resource) => ("gains", format!("on {}", resource.key())),
            Shift::Moves(old, new) => ("rebooks", format!("from {} to {}", old.key(), new.key())),
            Shift::Resizes => ("rebooks", "with other amounts".to_owned()),
            Shift::BecomesUnknown => ("undecided", String::new()),
        };
        Change { class: survey.pairs[usize::from(class)].0.clone(), change, detail }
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
