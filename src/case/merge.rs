//! Merges what several documents say about one host, and notes where they disagree.

use crate::client::MOST_COPROCS;
use crate::host::{Coproc, Fact, Fill, Gpu, Group, Host, Use};
use crate::read::{Document, Kind};
use crate::source::Span;
use crate::stored::LeftOut;

/// What the reading itself gives cause to say.
#[derive(Debug, Clone, Default)]
pub struct Notes {
    pub secret: Option<Span>,
    pub cuts: Vec<(Kind, Option<Span>)>,
    /// Of a link or facts file.
    pub left_out: Vec<LeftOut>,
    pub disagreements: Vec<Disagreement>,
}

/// The account that is believed comes first.
#[derive(Debug, Clone)]
pub struct Disagreement {
    pub about: &'static str,
    pub accounts: [Account; 2],
}

/// What one document says.
#[derive(Debug, Clone)]
pub struct Account {
    pub kind: Kind,
    pub value: String,
    pub at: Option<Span>,
}

/// The host, if any document describes one.
pub fn merge(documents: &[Document], secret: Option<Span>) -> (Option<Host>, Notes) {
    let cuts = documents
        .iter()
        .filter_map(|document| Some((document.kind, Some(document.cut_at?))))
        .collect();
    let mut notes = Notes { secret, cuts, ..Notes::default() };
    let about_host: Vec<_> =
        documents.iter().filter(|document| document.kind < Kind::Spec).collect();
    let host = (!about_host.is_empty()).then(|| merged(&about_host, &mut notes.disagreements));
    (host, notes)
}

fn merged(documents: &[&Document], disagreements: &mut Vec<Disagreement>) -> Host {
    let mut host = Host::default();
    for other in documents.iter().map(|document| &document.host) {
        host.machine.fill_from(&other.machine);
        host.work.fill_from(&other.work);
        host.room.fill_from(&other.room);
        host.task = host.task.or_else(|| other.task.clone());
        for event in &other.events {
            host.record(event.what.clone(), event.at);
        }
        match (&mut host.inventory, &other.inventory) {
            // A file from system_profiler stands in for the one that a probe ran.
            (Some(own), Some(other)) if other.displays.is_some() => {
                own.displays.clone_from(&other.displays)
            }
            (own @ None, other) => own.clone_from(other),
            _ => {}
        }
    }
    // Only a request can say that the host is anonymous to this project, unless there is none.
    if let Some(own) = documents
        .iter()
        .find(|d| d.kind == Kind::AppInfo)
        .filter(|_| documents[0].kind > Kind::RequestFragment)
    {
        host.machine.os = Fact::maybe(host.os());
        host.machine.platform = own.host.machine.platform.clone();
    }
    type Wording = fn(&Host) -> Fact<String>;
    let facts: [(_, Wording); 2] = [
        ("the client version", |host| host.machine.client.map(ToString::to_string)),
        ("the CPU", |host| {
            host.machine.cpu_model.map(|model| {
                model
                    .split('[')
                    .next()
                    .unwrap_or_default()
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
            })
        }),
    ];
    for (about, fact) in facts {
        let accounts = documents.iter().map(|document| (document.kind, fact(&document.host)));
        let mut accounts = accounts.filter_map(|(kind, fact)| {
            Some(Account { kind, value: fact.get()?.clone(), at: fact.span() })
        });
        if let Some(first) = accounts.next()
            && let Some(second) = accounts.find(|other| other.value != first.value)
        {
            disagreements.push(Disagreement { about, accounts: [first, second] });
        }
    }
    merge_gpus(documents, &mut host, disagreements);
    host
}

fn cards(host: &Host) -> impl Iterator<Item = &Coproc> {
    let used = host.gpus.iter().filter(|gpu| gpu.state != Use::Unused);
    host.coprocs.iter().chain(used.map(|gpu| &gpu.card))
}

/// A log cuts a name at 64 characters.
fn is_same_card(a: &Coproc, b: &Coproc) -> bool {
    let is_nameless = |card: &Coproc| card.name() == card.group.log_name();
    a.group == b.group
        && (a.name().starts_with(b.name())
            || b.name().starts_with(a.name())
            || is_nameless(a)
            || is_nameless(b))
}

fn is_contradicted(one: &Host, other: &Host) -> bool {
    cards(one).any(|card| {
        let is_known = cards(other).any(|known| is_same_card(known, card));
        // A request describes only the best card of a group.
        let stands_for_it = card.group != Group::Other
            && cards(one)
                .filter(|own| own.group == card.group)
                .any(|own| cards(other).any(|rival| is_same_card(own, rival)));
        let is_full = other.coprocs.len().max(other.gpus.len()) >= MOST_COPROCS;
        let found_no_slot = card.group == Group::Other && is_full;
        other.listed.contains(&card.group) && !is_known && !stands_for_it && !found_no_slot
    })
}

fn merge_gpus(documents: &[&Document], host: &mut Host, disagreements: &mut Vec<Disagreement>) {
    let tells =
        |host: &Host| !host.coprocs.is_empty() || !host.gpus.is_empty() || !host.listed.is_empty();
    let mut accounts = documents.iter().filter(|document| tells(&document.host));
    let Some(first) = accounts.next() else { return };
    (host.coprocs, host.gpus, host.listed) =
        (first.host.coprocs.clone(), first.host.gpus.clone(), first.host.listed.clone());
    let has_probe = documents.iter().any(|document| document.kind == Kind::Probe);
    host.prefers_inventory = first.host.prefers_inventory
        || has_probe && matches!(first.kind, Kind::ClientState | Kind::InitData | Kind::CoprocInfo);
    for document in accounts {
        let other = &document.host;
        if is_contradicted(host, other) || is_contradicted(other, host) {
            let account = |document: &Document| {
                let names: Vec<_> = cards(&document.host)
                    .map(|card| format!("{} as {}", card.name(), card.type_name))
                    .collect();
                let at = cards(&document.host).find_map(|card| card.at);
                let value = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
                Account { kind: document.kind, value, at }
            };
            disagreements.push(Disagreement {
                about: "the GPUs",
                accounts: [account(first), account(document)],
            });
            continue;
        }
        if host.gpus.is_empty() && other.lists_all() {
            host.gpus.clone_from(&other.gpus);
        }
        for card in host.coprocs.iter_mut().chain(host.gpus.iter_mut().map(|gpu| &mut gpu.card)) {
            if let Some(twin) = cards(other).find(|twin| is_same_card(card, twin)) {
                card.fill_from(twin);
            }
        }
        add_unseen_groups(host, other);
    }
    for gpu in &mut host.gpus {
        take_logged_state(gpu, documents);
    }
}

fn add_unseen_groups(host: &mut Host, other: &Host) {
    for group in Group::ALL {
        if !host.listed.contains(&group) && !cards(host).any(|card| card.group == group) {
            host.coprocs.extend(other.coprocs.iter().filter(|card| card.group == group).cloned());
            if !host.gpus.iter().any(|gpu| gpu.card.group == group) {
                host.gpus.extend(other.gpus.iter().filter(|gpu| gpu.card.group == group).cloned());
            }
            host.listed.extend(other.listed.iter().filter(|&&listed| listed == group));
        }
    }
}

/// A log knows the configuration that `coproc_info.xml` does not.
fn take_logged_state(gpu: &mut Gpu, documents: &[&Document]) {
    let logs = documents.iter().filter(|document| document.kind == Kind::EventLog);
    let mut logged = logs.flat_map(|document| &document.host.gpus);
    if gpu.state == Use::Undecided
        && let Some(twin) =
            logged.find(|twin| twin.number == gpu.number && is_same_card(&twin.card, &gpu.card))
    {
        gpu.state = twin.state;
    }
}
