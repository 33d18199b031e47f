//! A report, a facts file or a link, each of which stands for a whole desk.

use std::mem::take;

use super::Desk;
use crate::error::Result;
use crate::read::own_files::{self, Saved};
use crate::read::{Sketch, glance};
use crate::stored::{self, Facts};
use crate::workbench::document::as_text;
use crate::workbench::{Document, Origin, Role};

impl Desk {
    pub fn of_link(fragment: &str) -> Result<Self> {
        stored::from_fragment(fragment).map(Self::of_facts)
    }

    /// `None` for any other text, and for a damaged one, whose analysis then names the damage.
    pub(super) fn of_saved_case(recognised: Option<Role>, bytes: &[u8]) -> Option<Self> {
        match recognised {
            Some(Role::SavedReport) => {
                let report =
                    Document::new(Role::SavedReport, Origin::File, as_text(bytes.to_vec()));
                Some(Self { documents: vec![report], ..Self::default() })
            }
            Some(_) => match own_files::saved_json(glance::start_of(bytes))
                .and_then(|_| own_files::saved_json(bytes))?
            {
                Ok(Saved::Facts(json)) => Facts::from_json(json).ok().map(Self::of_facts),
                _ => None,
            },
            None => Self::of_link(&own_files::link(bytes)?).ok(),
        }
    }

    /// What is in force is put where it can be seen and changed.
    fn of_facts(mut facts: Facts) -> Self {
        let mut desk = Self {
            server: Some(facts.server.clone()),
            settings: take(&mut facts.settings),
            ..Self::default()
        };
        let files = take(&mut facts.files);
        for (role, text) in [
            (Role::Spec, files.spec),
            (Role::AppVersions, files.app_versions),
            (Role::Preferences, files.preferences),
            (Role::Config, facts.config.take()),
        ] {
            if let Some(text) = text {
                desk.put(Document::new(role, Origin::File, text));
            }
        }
        if facts.host.is_some()
            || !facts.classes.is_empty()
            || !facts.left_out.is_empty()
            || facts.buda_apps.is_some()
        {
            let sketch = facts.host.as_ref().map(Sketch::of_facts).unwrap_or_default();
            let mut host = Document::new(Role::Host, Origin::File, facts.into_json());
            host.sketch = sketch;
            desk.put(host.named("shared facts"));
        }
        desk
    }
}
