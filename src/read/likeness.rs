//! Whether two documents are about one computer. None of this enters the facts.

use super::client_config::Content;
use super::{Computer, Document, Kind};
use crate::host::{Group, Host, Os, Version};

/// What tells one computer from another, as far as a document shows it.
#[derive(Clone, Default, PartialEq)]
pub struct Sketch {
    /// Of the document that is believed first.
    pub kind: Option<Kind>,
    /// A log that shows the client's start.
    pub has_start: bool,
    computer: Computer,
    os: Option<Os>,
    cpu: Option<String>,
    gpus: Vec<(Group, String)>,
    client: Option<Version>,
    memory: Option<f64>,
    /// The apps that an `app_config.xml` names, which tell whose it is.
    pub apps: Vec<String>,
}

/// From the most to the least telling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Other,
    Same,
    /// They differ in what one computer can change.
    Changed,
    Unknown,
}

impl Sketch {
    pub(super) fn of(document: &Document) -> Self {
        let entries = match document.config.as_ref().map(|text| &text.content) {
            Some(Content::Apps(apps)) => &apps.entries[..],
            _ => &[],
        };
        Self {
            kind: Some(document.kind),
            apps: entries.iter().filter_map(|entry| Some(entry.name.clone()?.value)).collect(),
            computer: document.computer.clone(),
            ..Self::of_facts(&document.host)
        }
    }

    /// Those hold no name or id.
    pub fn of_facts(host: &Host) -> Self {
        Self {
            kind: Some(Kind::Facts),
            has_start: !host.machine.client.is_unknown(),
            computer: Computer::default(),
            os: host.os(),
            cpu: host.machine.cpu_name().get().cloned(),
            gpus: host.all_cards().map(|card| (card.group, card.name().to_owned())).collect(),
            client: host.machine.client.value(),
            memory: host.machine.memory.amount(),
            apps: Vec::new(),
        }
    }

    /// A computer has one of each of these at a time, so a second may be another's.
    pub fn describes_computer(&self) -> bool {
        self.kind.is_some_and(|kind| kind <= Kind::CardList)
    }

    pub fn shares_id_with(&self, other: &Self) -> bool {
        self.computer.ids.iter().any(|id| other.computer.ids.contains(id))
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        fn agree<T: PartialEq>(own: &Option<T>, other: &Option<T>) -> Option<bool> {
            own.as_ref().zip(other.as_ref()).map(|(own, other)| own == other)
        }
        let (name, cpu) =
            (agree(&self.computer.name, &other.computer.name), agree(&self.cpu, &other.cpu));
        let (ids, gpus) = (self.ids_agree(other), self.gpus_agree(other));
        // Whoever posts a file may have changed the name in it.
        let name_differs = name == Some(false) && ids.is_none() && self.kind == other.kind;
        if name_differs || [agree(&self.os, &other.os), cpu, ids, gpus].contains(&Some(false)) {
            Likeness::Other
        } else if name == Some(true) || ids == Some(true) {
            Likeness::Same
        } else if [agree(&self.client, &other.client), self.memory_agrees(other)]
            .contains(&Some(false))
        {
            Likeness::Changed
        } else {
            Likeness::Unknown
        }
    }

    /// Each kind of document rounds it in its own way.
    fn memory_agrees(&self, other: &Self) -> Option<bool> {
        self.memory.zip(other.memory).map(|(own, other)| (own - other).abs() < 0.1 * own.max(other))
    }

    /// A request has only the id at its own project.
    fn ids_agree(&self, other: &Self) -> Option<bool> {
        let are_requests = [self.kind, other.kind] == [Some(Kind::Request); 2];
        let are_known = !self.computer.ids.is_empty() && !other.computer.ids.is_empty();
        let is_shared = self.shares_id_with(other);
        (is_shared || are_known && !are_requests).then_some(is_shared)
    }

    /// Each kind of document names a card in its own way, and an old client groups an Apple GPU otherwise.
    fn gpus_agree(&self, other: &Self) -> Option<bool> {
        let is_like = |own: &(Group, String), other_gpu: &(Group, String)| {
            own.1 == other_gpu.1 || own.0 == other_gpu.0 && self.kind != other.kind
        };
        let are_known = !self.gpus.is_empty() && !other.gpus.is_empty();
        are_known
            .then(|| self.gpus.iter().any(|own| other.gpus.iter().any(|gpu| is_like(own, gpu))))
    }
}
