//! What each server makes of a project's `buda_apps/`.

use super::{Server, ServerView};
use crate::host::{BudaApp, Flaw, Variant};

/// Why the scheduler dies on every request.
#[derive(Clone, Copy)]
pub enum Crash<'a> {
    /// Server 1.6 counts a variant's class in memory that it has not yet attached.
    OnClass(&'a BudaApp, &'a Variant),
    /// Of the app's own file, if there is no variant.
    OnField(&'a BudaApp, Option<&'a Variant>, &'a str),
}

impl Server {
    pub(crate) fn flaw_of(self, app: &BudaApp) -> Option<&Flaw> {
        let of_quorum = app.flaw_of_quorum.as_ref().filter(|_| self.traits().reads_buda_quorum);
        match (&app.flaw, of_quorum) {
            (Some(Flaw::WrongType(_) | Flaw::OtherName), Some(flaw)) | (None, Some(flaw)) => {
                Some(flaw)
            }
            (flaw, _) => flaw.as_ref(),
        }
    }

    /// Those that it can send.
    pub(crate) fn variants(self, apps: &[BudaApp]) -> impl Iterator<Item = (&BudaApp, &Variant)> {
        let read =
            apps.iter().filter(move |app| self.traits().knows_buda && self.flaw_of(app).is_none());
        read.flat_map(|app| app.variants.iter().map(move |variant| (app, variant)))
            .filter(|(_, variant)| variant.flaw.is_none())
    }

    pub(crate) fn crash(self, apps: &[BudaApp]) -> Option<Crash<'_>> {
        fn mistyped(flaw: Option<&Flaw>) -> Option<&str> {
            if let Some(Flaw::WrongType(field)) = flaw { Some(field) } else { None }
        }
        for app in apps.iter().filter(|_| self.traits().knows_buda) {
            let flaw = self.flaw_of(app);
            if let Some(field) = mistyped(flaw) {
                return Some(Crash::OnField(app, None, field));
            }
            for variant in app.variants.iter().filter(|_| flaw.is_none()) {
                if let Some(field) = mistyped(variant.flaw.as_ref()) {
                    return Some(Crash::OnField(app, Some(variant), field));
                }
            }
        }
        let (app, variant) = self.variants(apps).find(|(_, variant)| !variant.class.is_empty())?;
        self.traits().crashes_on_buda_class.then_some(Crash::OnClass(app, variant))
    }
}

impl Crash<'_> {
    pub fn file(self) -> String {
        match self {
            Self::OnClass(app, variant) | Self::OnField(app, Some(variant), _) => {
                app.file_of(variant)
            }
            Self::OnField(app, None, _) => app.file(),
        }
    }
}

impl<'a> ServerView<'a> {
    pub fn buda_apps(&self) -> &'a [BudaApp] {
        self.context.buda_apps.as_deref().unwrap_or_default()
    }
}
