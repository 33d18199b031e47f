//! Which computer a new document is from, and which older one it replaces.

use std::collections::HashSet;

use super::Desk;
use super::state::is_about_one_host;
use crate::read::{Kind, Likeness, config, glance};
use crate::workbench::{Document, Origin, Role, Side};

impl Desk {
    /// A mix of two computers gives a wrong answer, so a second document of a kind is taken for
    /// another's unless something shows that it is not.
    pub(super) fn is_of_another_computer(&self, new: &[Document], replaced: Option<&str>) -> bool {
        let old = || self.documents.iter().filter(|document| document.role == Role::Host);
        let pairs = || new.iter().flat_map(|new| old().map(move |old| (&old.sketch, &new.sketch)));
        let is_second = pairs().any(|(old, new)| old.kind == new.kind && new.describes_computer())
            || old().any(|old| Some(&*old.name) == replaced && old.sketch.describes_computer())
                && new.iter().any(|new| new.sketch.describes_computer());
        match pairs().map(|(old, new)| old.likeness(new)).min() {
            Some(Likeness::Other) => true,
            Some(Likeness::Unknown) => is_second,
            Some(Likeness::Same) | None => false,
        }
    }

    /// With the volunteer's preferences. The document that is named stays.
    pub(super) fn forget_host(&mut self, kept: Option<&str>) {
        self.documents.retain(|own| {
            Some(&*own.name) == kept
                || own.role.side() != Side::Host && own.role != Role::Preferences
        });
        self.set_aside.clear();
    }

    /// What was supposed of the last host, or chosen among its projects.
    pub(super) fn forget_settings(&mut self) {
        self.settings.retain(|(key, _)| !is_about_one_host(key));
    }

    /// A newer copy of a file takes the older one's place, also in a data directory.
    pub(super) fn make_way_for(&mut self, new: &mut Document) {
        self.documents.retain(|old| old.origin != Origin::Example || !old.role.yields_to(new.role));
        let copies: Vec<_> = (0..self.documents.len())
            .filter(|&index| is_copy(&self.documents[index], new))
            .collect();
        // Each project has an app_config.xml of its own, and the likest is the one that was corrected.
        let Some(&index) =
            copies.iter().max_by_key(|&&index| shared_lines(&self.documents[index], new))
        else {
            return;
        };
        let old = self.documents.remove(index);
        if old.entry.is_some() {
            (new.name, new.entry) = (old.name, old.entry);
        }
    }
}

fn is_copy(old: &Document, new: &Document) -> bool {
    let (Role::Host, Role::Host) = (old.role, new.role) else {
        return [old.role, new.role] == [Role::Config; 2]
            && config::is_main_file(&old.bytes) == config::is_main_file(&new.bytes);
    };
    let is_named = |name: &str| old.entry.as_ref().map_or(old.label(), |entry| &entry.name) == name;
    match new.sketch.kind {
        Some(Kind::EventLog) => {
            let is_earlier_part = is_named("stdoutdae.old") || new.label() == "stdoutdae.old";
            old.sketch.kind == new.sketch.kind && new.sketch.has_start && !is_earlier_part
        }
        Some(Kind::Request) => {
            old.sketch.kind == new.sketch.kind && old.sketch.shares_id_with(&new.sketch)
        }
        // A computer has several of each.
        Some(
            Kind::TaskOutput
            | Kind::Reply
            | Kind::ClientStatus
            | Kind::CardList
            | Kind::ComputingPreferences,
        )
        | None => new.origin == Origin::File && is_named(new.label()),
        Some(kind) => old.sketch.kind == Some(kind) || is_named(kind.name()),
    }
}

fn lines(document: &Document) -> HashSet<&[u8]> {
    glance::start_of(&document.bytes).split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect()
}

fn shared_lines(one: &Document, other: &Document) -> usize {
    let known = lines(one);
    lines(other).into_iter().filter(|line| known.contains(line)).count()
}
