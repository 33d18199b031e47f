//! What the project knows and the request does not hold.

use crate::source::Span;

/// The volunteer's project preferences: each element's name and text, in file order.
#[derive(Debug, Clone, Default)]
pub struct Preferences(pub Vec<(String, String)>);

impl Preferences {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(tag, _)| tag == name).map(|(_, text)| text.as_str())
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.text(name)?.parse().ok()
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.text(name)
            .is_some_and(|text| text.is_empty() || self.number(name).is_some_and(|n| n != 0.0))
    }

    /// Of switches that refuse a processor, the first that is present decides.
    pub fn refusal(&self, switches: &[&'static str]) -> Option<&'static str> {
        let first = switches.iter().copied().find(|name| self.text(name).is_some())?;
        self.is_on(first).then_some(first)
    }

    /// Empty if the volunteer runs every app.
    pub fn selected_apps(&self) -> Vec<i64> {
        if self.is_on("allow_non_preferred_apps") {
            return Vec::new();
        }
        let ids = self.0.iter().filter(|(tag, _)| tag == "app_id");
        ids.filter_map(|(_, id)| id.parse().ok()).collect()
    }

    pub fn switch(&mut self, name: &str, is_on: bool) {
        self.0.insert(0, (name.to_owned(), u8::from(is_on).to_string()));
    }
}

/// One row of the project's `app_version` table.
#[derive(Debug, Clone, Default)]
pub struct AppVersion {
    pub app: String,
    pub platform: String,
    pub version_num: i64,
    pub plan_class: String,
    pub min_client: i64,
    pub max_client: i64,
    pub is_beta: bool,
    pub is_deprecated: bool,
    pub settings: AppSettings,
    pub listing: Listing,
    /// `platform` is a long name that the project has edited, so the short one is not known.
    pub is_platform_unknown: bool,
    pub at: Option<Span>,
}

impl AppVersion {
    /// The database has one row for each app, platform, class and number.
    pub fn key(&self) -> (&str, &str, &str, i64) {
        (&self.app, &self.platform, &self.plan_class, self.version_num)
    }
}

/// What a version was read from. All but the first are public pages, which show no class's limits.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Listing {
    #[default]
    Database,
    AllApps,
    /// The page of one app, or a part of a page.
    SomeApps,
    /// Every pair of platform and class, without apps or version numbers.
    ClassesOnly,
}

/// From the version's row of the `app` table. Where the input lacks them, they are the defaults.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct AppSettings {
    /// What a volunteer's choice of apps names.
    pub id: Option<i64>,
    pub is_beta: bool,
    pub min_version: i64,
    /// The type of homogeneous redundancy, or 0.
    pub redundancy: i64,
    /// `homogeneous_app_version`
    pub keeps_one_version: bool,
    pub is_non_cpu_intensive: bool,
}

/// The files that describe a project, at any stage of reading.
#[derive(Clone, Default, PartialEq)]
pub struct ProjectFiles<T> {
    pub spec: Option<T>,
    pub app_versions: Option<T>,
    pub preferences: Option<T>,
}

impl<T> ProjectFiles<T> {
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> ProjectFiles<U> {
        ProjectFiles {
            spec: self.spec.as_ref().map(&convert),
            app_versions: self.app_versions.as_ref().map(&convert),
            preferences: self.preferences.as_ref().map(&convert),
        }
    }

    /// Each file of these, or else of the fallback.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            spec: self.spec.or(fallback.spec),
            app_versions: self.app_versions.or(fallback.app_versions),
            preferences: self.preferences.or(fallback.preferences),
        }
    }
}
