//! Why an app version is not sent.

use super::three_parts;
use crate::dispatch::{Dispatch, Gate, Row};

pub fn version(row: &Row) -> String {
    let version = &row.version;
    let class = if version.plan_class.is_empty() {
        String::new()
    } else {
        format!(" ({})", version.plan_class)
    };
    format!("{} version {}{class}", version.app, version.version_num)
}

pub fn aborted(interface: &str) -> String {
    format!("the task is sent, but the client aborts it, taking the class name to need {interface}")
}

/// As a clause.
pub fn gate(gate: Gate, row: &Row, dispatch: &Dispatch) -> String {
    let version = &row.version;
    let other = |index: usize| {
        let other = &dispatch.rows[index].version;
        let class = if other.plan_class.is_empty() { "no class" } else { &other.plan_class };
        format!("version {} ({class})", other.version_num)
    };
    let resource = row.resource.label();
    match gate {
        Gate::Deprecated => "it is deprecated".to_owned(),
        Gate::Hidden(by) => format!("the newer {} hides it from every host", other(by)),
        Gate::Platform => format!("the host does not offer platform {}", version.platform),
        Gate::Beta => {
            format!("version {} is beta and the volunteer has not opted in", version.version_num)
        }
        Gate::PlanClass => format!("class {} rejects the host", version.plan_class),
        Gate::Preference(name) => format!("the volunteer's preference {name} is set"),
        Gate::NotRequested if dispatch.wants_work == Some(false) => {
            "the server reads the request as asking for no work".to_owned()
        }
        Gate::NotRequested => format!("the client did not ask for {resource} work"),
        Gate::ClientTooOld => {
            format!("the version needs client {} or later", three_parts(version.min_client as f64))
        }
        Gate::ClientTooNew => format!(
            "the version needs client {} or earlier",
            three_parts(version.max_client as f64)
        ),
        Gate::PrimaryPlatformFirst => "a version for an earlier platform is preferred".to_owned(),
        Gate::Outranked(by) => format!("{} ranks at least as high", other(by)),
        Gate::NoAppsForResource => format!(
            "the version is chosen, but no class name tells the server that the project has {resource} apps"
        ),
    }
}
