//! Which computer a new document is from, and which older one it replaces.

use std::collections::HashSet;

use super::Desk;
use super::state::is_about_one_host;
use crate::read::{Kind, Likeness, config, glance};
use crate::workbench::{Document, Origin, Role, Side};

const WHOSE_APP_CONFIG: &str = "That app_config.xml does not show which project's it is, and \
    replaced none. Save it in the project's folder, and open BOINC's folder again.";

/// The computer that new documents are from.
#[derive(PartialEq)]
pub(super) enum Whose {
    This,
    LikelyThis,
    Another,
}

impl Desk {
    /// A mix of two computers gives a wrong answer, so a second document of a kind is taken for
    /// another's unless something shows that it is not.
    pub(super) fn whose(&self, new: &[Document], replaced: Option<&str>) -> Whose {
        let old = || self.documents.iter().filter(|document| document.role == Role::Host);
        let new = || new.iter().filter(|new| new.role == Role::Host && new.sketch.kind.is_some());
        let pairs = || new().flat_map(|new| old().map(move |old| (old, new)));
        let is_second = |(old, new): (&Document, &Document)| {
            let [own, other] = [&old.sketch, &new.sketch];
            let takes_its_place = Some(&*old.name) == replaced && own.describes_computer();
            other.describes_computer() && (own.kind == other.kind || takes_its_place)
        };
        let is_correction =
            |(old, new): (&Document, _)| Some(&*old.name) == replaced || is_copy(old, new);
        match pairs().map(|(old, new)| old.sketch.likeness(&new.sketch)).min() {
            Some(Likeness::Other | Likeness::Changed) => Whose::Another,
            Some(Likeness::Unknown) if pairs().any(is_second) => Whose::Another,
            Some(Likeness::Unknown) if !pairs().any(is_correction) => Whose::LikelyThis,
            _ => Whose::This,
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

    /// A newer copy of a file takes the older one's place, also in a data directory. Gives a notice
    /// where it cannot tell which.
    pub(super) fn make_way_for(&mut self, new: &mut Document) -> Option<&'static str> {
        self.documents.retain(|old| old.origin != Origin::Example || !old.role.yields_to(new.role));
        let mut copies: Vec<_> =
            self.documents.iter().enumerate().filter(|(_, old)| is_copy(old, new)).collect();
        // Each project has an app_config.xml of its own.
        if new.sketch.kind == Some(Kind::AppConfig) {
            let apps = &new.sketch.apps;
            if apps.is_empty() && copies.len() > 1 {
                return Some(WHOSE_APP_CONFIG);
            }
            let is_only = copies.len() == 1;
            copies.retain(|(_, old)| {
                is_only && (apps.is_empty() || old.entry.is_none())
                    || apps.iter().any(|app| old.sketch.apps.contains(app))
            });
        }
        let &(index, _) = copies.iter().max_by_key(|(_, old)| shared_lines(old, new))?;
        let old = self.documents.remove(index);
        if old.entry.is_some() {
            (new.name, new.entry) = (old.name, old.entry);
        }
        None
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
