//! The client's latest exchange with each project: what it asked for and what it got.

use super::messages::{Message, Topic};
use crate::host::{Coproc, Fact, Group, Host, HostEvent, Notice, Reluctance, leading_integer};
use crate::source::{Span, Text, prefix, unwrapped};

#[derive(Default)]
struct Exchange {
    /// Only to tell projects apart; it is never reported.
    project: String,
    asked: Option<(Vec<String>, Span)>,
    events: Vec<(HostEvent, Span)>,
    is_complete: bool,
    /// How many more lines may be the server's own words.
    open_lines: u8,
}

fn project_of(message: &Message) -> String {
    let origin = prefix(message.origin, 200);
    let cell = origin.rsplit('|').nth(1).or_else(|| origin.rsplit_once('[')?.1.split(']').next());
    cell.unwrap_or_default().trim().to_owned()
}

pub fn read(text: &Text, messages: &[Message], host: &mut Host) {
    const MOST_PROJECTS: usize = 100;
    let (mut latest, mut current) = (Vec::<Exchange>::new(), Exchange::default());
    let mut keep = |exchange: Exchange| {
        if exchange.asked.is_some() || !exchange.events.is_empty() {
            // A later report of finished tasks does not undo a refusal.
            let replaces = |old: &Exchange| {
                old.project == exchange.project && (exchange.asked.is_some() || old.asked.is_none())
            };
            latest.retain(|old| !replaces(old));
            latest.drain(..latest.len().saturating_sub(MOST_PROJECTS));
            latest.push(exchange);
        }
    };
    for message in messages {
        let is_request =
            matches!(message.topic, Topic::Requesting | Topic::NotRequesting | Topic::Completed);
        if message.topic == Topic::Sending || is_request && current.is_complete {
            keep(std::mem::take(&mut current));
        }
        if is_request {
            current.project = project_of(message);
        }
        current.add(text, message);
    }
    keep(current);
    for (what, at) in latest.iter().flat_map(|exchange| &exchange.events) {
        host.record(what.clone(), Some(*at));
    }
    for (names, at) in latest.iter().filter_map(|exchange| exchange.asked.as_ref()) {
        note_unlogged_gpus(names, *at, host);
    }
    if let Some((names, at)) = latest.last().and_then(|last| last.asked.as_ref()) {
        let is_one_project = latest.iter().all(|other| {
            other.project == latest[latest.len() - 1].project || other.project.starts_with("http")
        });
        if is_one_project {
            note_wishes(names, *at, host);
        }
    }
}

impl Exchange {
    fn add(&mut self, text: &Text, message: &Message) {
        let at = || text.span_of(message.text);
        match message.topic {
            Topic::Requesting => {
                let names = unwrapped(message.rest);
                let names = names.strip_prefix("for ").unwrap_or(&names).split(" and ");
                self.asked =
                    Some((names.take(16).map(|name| name.trim().to_owned()).collect(), at()));
            }
            Topic::NotRequesting => {
                self.events = reasons(&unwrapped(message.rest))
                    .into_iter()
                    .map(|what| (what, at()))
                    .collect();
            }
            Topic::Completed => {
                self.is_complete = true;
                let got =
                    message.rest.split_once("got").and_then(|(_, count)| leading_integer(count));
                let asked_gpu = self
                    .asked
                    .iter()
                    .flat_map(|(names, _)| names)
                    .any(|name| !["CPU", ""].contains(&&**name));
                match got {
                    Some((0, _)) => {
                        self.events.push((HostEvent::NothingSent(asked_gpu), at()));
                        self.open_lines = 8;
                    }
                    Some(_) => self.events.push((HostEvent::TasksSent, at())),
                    None => {}
                }
            }
            Topic::WrongPlatform if self.events.len() < 32 => {
                self.events.extend(server_message(message.text).map(|what| (what, at())));
            }
            Topic::Other if self.open_lines > 0 && message.second_of_day.is_some() => {
                self.open_lines -= 1;
                let is_from_project =
                    !self.project.is_empty() && message.text.contains(&self.project);
                let words = message.text.split_once(&self.project).map_or("", |(_, words)| words);
                let words = words.trim_start_matches([']', '|', ' ']);
                let what = server_message(words).filter(|_| is_from_project);
                self.events.extend(what.map(|what| (what, text.span_of(words))));
            }
            Topic::Boundary if message.text.starts_with("Project requested") => self.open_lines = 0,
            _ => {}
        }
    }
}

/// Sorts a server's message by words that survive translation.
pub fn server_message(message: &str) -> Option<HostEvent> {
    let message = unwrapped(prefix(message, 600));
    let is_platform = |word: &&str| {
        ["-apple-darwin", "-linux-", "windows_"].iter().any(|sign| word.contains(sign))
            && !word.contains("__")
    };
    if let Some(platform) = message.split([' ', '"']).find(is_platform) {
        return Some(HostEvent::PlatformRefused(platform.trim_end_matches('.').to_owned()));
    }
    let kinds: [(Notice, &[&str]); 6] = [
        (
            Notice::UpgradeDriver,
            &[
                "driver",
                "treiber",
                "pilote",
                "controlador",
                "sterownik",
                "stuurprogramma",
                "\u{440}\u{430}\u{439}\u{432}\u{435}\u{440}",
                "\u{9a71}\u{52a8}",
            ],
        ),
        (Notice::Preferences, &["preferen", "einstellungen", "pr\u{e9}f\u{e9}rences", "voorkeur"]),
        (
            Notice::UpgradeClient,
            &["newer version", "newer boinc", "neuere boinc", "neuere version"],
        ),
        (Notice::GpuRequired, &["is required to run", "wird ben\u{f6}tigt", "est n\u{e9}cessaire"]),
        (Notice::Limit, &["limit", "quota", "too recent"]),
        (
            Notice::NoTasksAvailable,
            &[
                "no tasks available",
                "no tasks are available",
                "no work available",
                "no work is available",
            ],
        ),
    ];
    let lower = message.to_ascii_lowercase();
    let notice = kinds.iter().find(|(_, words)| words.iter().any(|word| lower.contains(word)));
    let says_nothing =
        lower.is_empty() || lower.ends_with("no tasks sent") || lower.ends_with("no work sent");
    (!says_nothing)
        .then(|| HostEvent::ServerSaid(notice.map_or(Notice::Unrecognised, |(notice, _)| *notice)))
}

pub fn reluctance(reason: &str) -> Reluctance {
    let kinds: [(Reluctance, &[&str]); 8] = [
        (Reluctance::CacheFull, &["cache full", "too many", "max_concurrent", "max concurrent"]),
        (Reluctance::NoNewTasks, &["no new tasks"]),
        (Reluctance::Suspended, &["suspended"]),
        (Reluctance::Preferences, &["preferences", "account manager"]),
        (Reluctance::Configuration, &["configuration", "cc_config"]),
        (Reluctance::GpusNotUsable, &["not usable"]),
        (Reluctance::OtherProjectFirst, &["highest priority", "resource share"]),
        (Reluctance::Waiting, &["back", "deferred", "stalled", "pending"]),
    ];
    let kind = kinds.iter().find(|(_, words)| words.iter().any(|word| reason.contains(word)));
    kind.map_or(Reluctance::Unstated, |(kind, _)| *kind)
}

/// `: don't need (CPU: job cache full; Apple GPU: no applications)`, or one reason for all.
fn reasons(text: &str) -> Vec<HostEvent> {
    let list = text.split_once("need (").and_then(|(_, list)| list.rsplit_once(')'));
    let Some((list, _)) = list.filter(|(list, _)| list.contains(':')) else {
        return vec![HostEvent::NotAsking(String::new(), reluctance(text))];
    };
    let gpus = list.split(';').take(16).filter_map(|item| item.rsplit_once(':'));
    let gpus = gpus
        .map(|(name, reason)| (name.trim().to_owned(), reason))
        .filter(|(name, _)| name != "CPU");
    gpus.map(|(name, reason)| match reason.contains("no applications") {
        true => HostEvent::ProjectLacksApps(name),
        false => HostEvent::NotAsking(name, reluctance(reason)),
    })
    .collect()
}

/// An excerpt may lack the device lines, and an Apple GPU with only Metal has none.
fn note_unlogged_gpus(names: &[String], at: Span, host: &mut Host) {
    for name in names {
        let group = Group::of_log_name(name);
        let is_apple_model = name.starts_with("Apple M") && host.gpus.is_empty();
        let is_known = host
            .gpus
            .iter()
            .map(|gpu| &gpu.card)
            .chain(&host.coprocs)
            .any(|card| card.group == group);
        if (group != Group::Other || is_apple_model) && !is_known {
            let mut coproc = Coproc { at: Some(at), ..Coproc::new(group, name) };
            if group == Group::AppleGpu && host.listed.contains(&Group::Other) {
                coproc.count = Fact::inferred(1);
                coproc.has_opencl = Fact::seen(false, at);
                coproc.metal.present = Fact::inferred(true);
            }
            host.coprocs.push(coproc);
        }
    }
}

fn note_wishes(names: &[String], at: Span, host: &mut Host) {
    let wants = |name: &str| Fact::seen(names.iter().any(|asked| asked == name), at);
    if names.iter().any(|name| name == "GPU") || names == [""] {
        return;
    }
    host.work.declines_all = Fact::seen(false, at);
    host.work.wants_any_seconds = wants("CPU");
    host.work.wants_cpu_seconds = wants("CPU");
    host.work.wants_cpu_instances = wants("CPU");
    for card in host.gpus.iter_mut().map(|gpu| &mut gpu.card).chain(&mut host.coprocs) {
        let is_asked = |name: &String| match card.group {
            Group::Other => *name == card.type_name,
            group => Group::of_log_name(name) == group,
        };
        let wanted = Fact::seen(names.iter().any(is_asked), at);
        (card.wants_seconds, card.wants_instances) = (wanted.clone(), wanted);
    }
}
