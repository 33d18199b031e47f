//! The changes that open the gate at which an app version stops.

use super::changes::{Change, change, settings, upgrade_client};
use crate::case::{Case, Route, Scenario};
use crate::dispatch::Gate;
use crate::host::Actor;
use crate::host::{AppVersion, Version};
use crate::words::{REREAD_DB, Redundancy, app_version};

pub fn open_gate(case: &Case, route: &Route) -> Vec<Change> {
    let Some(row) = route.row else { return Vec::new() };
    let Some(gate) = row.stopped else { return Vec::new() };
    let version =
        &case.dispatch.as_ref().map_or(row, |dispatch| row.judged(&dispatch.rows)).version;
    let number = app_version(version.version_num);
    let in_database = |words: String, make: fn(&mut AppVersion)| {
        change(case, Actor::Admin, format!("{words}, and {REREAD_DB}"), |scenario| {
            versions(scenario).filter(|row| row.key() == version.key()).for_each(make);
        })
    };
    let allow_beta = || {
        let words = "Allow beta work in the project preferences".to_owned();
        switch_preference(case, words, "allow_beta_work", true)
    };
    match gate {
        Gate::Beta => vec![
            allow_beta(),
            in_database(format!("Take version {number} out of beta"), |row| row.is_beta = false),
            in_database(format!("Deprecate version {number}"), |row| row.is_deprecated = true),
        ],
        Gate::BetaApp => vec![allow_beta()],
        Gate::AppNotSelected => select_app(case, version).into_iter().collect(),
        Gate::Redundancy => vec![switch_redundancy_off(case, version)],
        Gate::Preference(name) => {
            let processor = if name == "no_cpu" { "CPU" } else { "GPU" };
            let words =
                format!("Allow the {processor} in the project preferences, so that {name} is 0");
            vec![switch_preference(case, words, name, false)]
        }
        Gate::NotRequested => {
            let words = "Let the client ask for GPU work".to_owned();
            vec![settings(case, words, &[("asks_for_work", "1")])]
        }
        Gate::ClientTooOld => vec![
            upgrade_client(case, version.min_client as f64),
            in_database(
                format!("Lower min_core_version of version {number} if the app allows it"),
                |row| row.min_client = 0,
            ),
        ],
        Gate::ClientTooNew => {
            let newest = Version::NEWEST_CLIENT.number();
            let words = format!("Raise max_core_version of version {number} to {newest}");
            vec![in_database(words, |row| row.max_client = 0)]
        }
        Gate::Platform | Gate::NotFirstPlatform => {
            publish_for_platform(case, version).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

fn versions(scenario: &mut Scenario) -> impl Iterator<Item = &mut AppVersion> {
    scenario.project.versions.iter_mut().flatten()
}

fn switch_preference(case: &Case, words: String, name: &str, is_on: bool) -> Change {
    change(case, Actor::Volunteer, words, |scenario| {
        scenario.project.preferences.get_or_insert_default().switch(name, is_on);
    })
}

fn select_app(case: &Case, version: &AppVersion) -> Option<Change> {
    let selected = ("app_id".to_owned(), version.settings.id?.to_string());
    let words = format!("Select the app {} in the project preferences", version.app);
    Some(change(case, Actor::Volunteer, words, |scenario| {
        scenario.project.preferences.get_or_insert_default().0.push(selected);
    }))
}

fn switch_redundancy_off(case: &Case, version: &AppVersion) -> Change {
    let words = Redundancy::of(version, &case.view.context.config).switch_off();
    change(case, Actor::Admin, words, |scenario| {
        for row in versions(scenario).filter(|row| row.app == version.app) {
            row.settings.redundancy = 0;
        }
        if let Some(config) = &mut scenario.project.config {
            config.options.retain(|(name, _)| *name != "homogeneous_redundancy");
        }
    })
}

fn publish_for_platform(case: &Case, version: &AppVersion) -> Option<Change> {
    let platform = case.host.machine.platform.text()?.to_owned();
    let words = format!("Publish a version of class {} for {platform}", version.plan_class);
    let published = AppVersion { platform, at: None, ..version.clone() };
    Some(change(case, Actor::Admin, words, |scenario| {
        scenario.project.versions.get_or_insert_default().push(published);
    }))
}
