//! Merges the documents' accounts of a host's GPUs.

use super::notes::{Account, Disagreement};
use crate::client::MOST_COPROCS;
use crate::host::{ClientOptions, Coproc, Fill, Gpu, Group, Host, Use};
use crate::read::{Document, Kind};

/// That there are none is an account too.
pub fn tells_of_gpus(host: &Host) -> bool {
    !host.coprocs.is_empty() || !host.gpus.is_empty() || !host.listed.is_empty()
}

/// The first account is believed. The others complete it, unless they contradict it.
pub fn merge_gpus(documents: &[&Document], host: &mut Host, disagreements: &mut Vec<Disagreement>) {
    let mut accounts = documents.iter().filter(|document| tells_of_gpus(&document.host));
    let Some(first) = accounts.next() else { return };
    host.coprocs.clone_from(&first.host.coprocs);
    host.gpus.clone_from(&first.host.gpus);
    host.listed.clone_from(&first.host.listed);
    let has_probe = documents.iter().any(|document| document.kind == Kind::Probe);
    let may_be_old = !documents.iter().any(|document| document.is_in_place)
        && matches!(first.kind, Kind::ClientState | Kind::InitData | Kind::CoprocInfo);
    host.prefers_inventory = first.host.prefers_inventory || has_probe && may_be_old;

    let options = ClientOptions::shown_by(host);
    for document in accounts {
        let other = &document.host;
        if is_contradicted(host, other, &options) || is_contradicted(other, host, &options) {
            disagreements.push(Disagreement {
                about: "the GPUs",
                accounts: [account(first), account(document)],
            });
        } else {
            complete_cards(host, other);
            add_unseen_groups(host, other);
        }
    }
    for gpu in &mut host.gpus {
        take_logged_state(gpu, documents);
    }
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

/// Whether `one` has a card that `other` would have to show, and does not.
fn is_contradicted(one: &Host, other: &Host, options: &ClientOptions) -> bool {
    // `coproc_info.xml` is written before the client heeds its options.
    let is_left_out = |group: Group| {
        let mut own = one.gpus.iter().filter(|gpu| gpu.card.group == group).peekable();
        own.peek().is_some() && own.all(|gpu| options.leaves_out(group, gpu.number))
    };
    let is_shown = |card: &Coproc| cards(other).any(|shown| is_same_card(shown, card));
    let is_full = other.coprocs.len().max(other.gpus.len()) >= MOST_COPROCS;
    let is_missing = |card: &Coproc| match card.group {
        // Each such card takes a slot of the client's table.
        Group::Other => !is_shown(card) && !is_full,
        // A request describes only the best card of a group.
        group => !cards(one).filter(|own| own.group == group).any(is_shown),
    };
    cards(one).any(|card| {
        other.listed.contains(&card.group) && is_missing(card) && !is_left_out(card.group)
    })
}

fn account(document: &Document) -> Account {
    let names: Vec<_> = cards(&document.host)
        .map(|card| format!("{} as {}", card.name(), card.type_name))
        .collect();
    let value = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    Account { kind: document.kind, value, at: cards(&document.host).find_map(|card| card.at) }
}

fn complete_cards(host: &mut Host, other: &Host) {
    if host.gpus.is_empty() && other.lists_all() {
        host.gpus.clone_from(&other.gpus);
    }
    for card in host.coprocs.iter_mut().chain(host.gpus.iter_mut().map(|gpu| &mut gpu.card)) {
        if let Some(twin) = cards(other).find(|twin| is_same_card(card, twin)) {
            card.fill_from(twin);
        }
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
