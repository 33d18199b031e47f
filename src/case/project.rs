//! One project: its server and its files.

use crate::dispatch::guessed_resources;
use crate::error::{Limit, Result};
use crate::host::{AppVersion, BudaApp, Config, FolderFault, Listing, Preferences, Variant};
use crate::plan::{self, Resource, Rules, Server, Spec, builtin};

#[derive(Clone, Default)]
pub struct Project {
    pub server: Server,
    pub spec: Option<Vec<u8>>,
    pub versions: Option<Vec<AppVersion>>,
    /// Otherwise the versions are only those of `apps/`, and the database may have more.
    pub has_table: bool,
    /// The volunteer's preferences, as this project's database holds them.
    pub preferences: Option<Preferences>,
    pub config: Option<Config>,
    /// `None` where the project's folder is not seen, or lacks them.
    pub buda_apps: Option<Vec<BudaApp>>,
    /// The classes that the user asked for by name.
    pub classes: Vec<String>,
    /// What `update_versions` would stumble over in the project's folder.
    pub folder_faults: Vec<FolderFault>,
    /// All its files are given, to be checked as a whole.
    pub is_whole: bool,
}

/// A project's classes as the server runs them.
pub struct Compiled {
    pub spec: Option<Spec>,
    /// The classes to show, and after them any others that app versions use.
    pub rules: Vec<Rules>,
    /// How many of them are to show.
    pub shown: usize,
}

impl Project {
    pub fn parse_spec(&self) -> Result<Option<Spec>> {
        self.spec.as_deref().map(|bytes| Spec::parse(bytes, self.server)).transpose()
    }

    /// Whether the project's own classes are known, rather than BOINC's usual ones standing in.
    pub fn names_classes(&self) -> bool {
        self.has_files() || !self.classes.is_empty()
    }

    /// Whether a spec, app versions or BUDA apps are given.
    pub fn has_files(&self) -> bool {
        self.spec.is_some() || self.versions.is_some() || self.buda_apps.is_some()
    }

    /// Those that the server can send.
    pub fn variants(&self) -> impl Iterator<Item = (&BudaApp, &Variant)> {
        self.server.variants(self.buda_apps.as_deref().unwrap_or_default())
    }

    /// By app versions and variants. A class may come more than once.
    pub fn used_classes(&self) -> impl Iterator<Item = &str> {
        let of_variants = self.variants().map(|(_, variant)| variant.class.as_str());
        let of_versions = self.live_versions().map(|version| version.plan_class.as_str());
        of_versions.chain(of_variants).filter(|name| !name.is_empty())
    }

    /// Those that the server takes the project to have apps for.
    pub fn guessed_resources(&self) -> Vec<Resource> {
        let versions = self.versions.as_deref().unwrap_or_default();
        guessed_resources(versions, self.buda_apps.as_deref().unwrap_or_default(), self.server)
    }

    pub fn live_versions(&self) -> impl Iterator<Item = &AppVersion> {
        self.versions.iter().flatten().filter(|version| !version.is_deprecated)
    }

    pub fn listing(&self) -> Listing {
        self.versions.iter().flatten().next().map_or(Listing::Database, |version| version.listing)
    }

    /// Whoever gives the database's table would give the spec too. Public pages come without it.
    pub fn is_spec_unknown(&self) -> bool {
        self.spec.is_none() && self.listing() != Listing::Database
    }

    pub fn lacks_some_apps(&self) -> bool {
        self.listing() == Listing::SomeApps
    }

    /// Whether a class that no version names is known to be unused.
    pub fn shows_every_version(&self) -> bool {
        self.has_table && !self.lacks_some_apps() && !self.may_use_buda()
    }

    /// Whether it may have BUDA apps that are not seen. They keep their classes outside the table.
    pub fn may_use_buda(&self) -> bool {
        let is_named_buda = |version: &AppVersion| {
            let app = version.app.to_ascii_lowercase();
            app.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word == "buda")
        };
        // Public pages may give only an app's long name, or none.
        let may_be_wrapper = |version: &AppVersion| {
            let app = version.app.to_ascii_lowercase();
            let is_unnamed = version.listing != Listing::Database || app.contains("wrapper");
            app.contains("docker") || is_unnamed && version.plan_class.contains("docker")
        };
        let has_only_wrappers =
            self.live_versions().next().is_some() && self.live_versions().all(may_be_wrapper);
        self.buda_apps.is_none() && (self.live_versions().any(is_named_buda) || has_only_wrappers)
    }

    pub fn compile(&self) -> Result<Compiled> {
        let spec = self.parse_spec()?;
        let mut names: Vec<&str> = self.classes.iter().map(String::as_str).collect();
        if let Some(spec) = &spec
            && self.classes.is_empty()
        {
            names.extend(spec.classes.iter().map(|class| class.name()));
        }
        names.extend(self.used_classes());
        if !self.names_classes() {
            names.extend(builtin::USUAL);
        }
        let rules = if self.is_spec_unknown() {
            plan::unseen_rules(names.into_iter())
        } else {
            plan::rules(names.into_iter(), spec.as_ref(), self.server)
        };
        Limit::CLASSES.check(rules.len())?;
        let is_shown = |one: &&Rules| self.classes.is_empty() || self.classes.contains(&one.name);
        Ok(Compiled { shown: rules.iter().take_while(is_shown).count(), rules, spec })
    }
}
