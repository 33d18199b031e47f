//! What public pages tell of a project, and what they leave open.

use super::steps::POST_THE_LOG;
use super::{Account, Terms, Why, gates, sentences};
use crate::case::{Case, Project};
use crate::diagnosis::{Unseen, is_offered};
use crate::dispatch::Row;
use crate::host::{Coproc, Listing};

/// The input may hold a log already, but then one without the server's answer.
const ADD_AN_ANSWER: &str = "To see what the server answers, update the project in BOINC Manager. \
                             Then add the new lines of the event log.";

pub fn account(unseen: Unseen, terms: &Terms) -> Account {
    let Terms { project, gpu, computer, .. } = terms;
    let may_have = || format!("The text does not show whether {project} has an app for {gpu}.");
    let (answer, why) = match unseen {
        Unseen::Limits(row) => (
            format!(
                "{} has an app for this GPU and platform. Its limits are not public.",
                project.start
            ),
            Why::new("has an app, limits not public", listed(row, terms), ADD_AN_ANSWER),
        ),
        Unseen::Platform(row) => (
            format!("{} has an app for {gpu} on \"{}\".", project.start, row.version.platform),
            Why::new(
                "platform not known",
                format!("The text does not show whether {computer} has that platform."),
                ADD_AN_ANSWER,
            ),
        ),
        Unseen::Make(row) => (
            may_have(),
            Why::new(
                "class names no GPU",
                format!(
                    "The name of plan class {} does not say which GPUs it is for.",
                    row.version.plan_class
                ),
                ADD_AN_ANSWER,
            ),
        ),
        Unseen::OtherApps => (
            may_have(),
            Why::new(
                "only some apps seen",
                "It lists only some of the apps, and none of those is for this GPU and platform.",
                "Add the project's page apps.php?xml=1, which lists them all.",
            ),
        ),
        Unseen::Buda => (
            may_have(),
            Why::new(
                "BUDA apps not seen",
                "It may run BUDA apps in Docker. \
                 Their plan classes are not among the app versions.",
                "Give the project's folder with its buda_apps, \
                 or update the project and add the new lines of the event log.",
            ),
        ),
    };
    Account { answer, why: why.for_volunteer(POST_THE_LOG) }
}

fn listed(row: &Row, terms: &Terms) -> String {
    let app = format!("For {} it lists {}.", terms.gpu, gates::version(row));
    if !row.version.is_beta && !row.version.settings.is_beta {
        return app;
    }
    sentences(&[
        &app,
        "That is a beta version, \
         which needs \"Run test applications?\" in the project preferences.",
    ])
}

/// For a Mac that would have to upgrade first. Empty unless public pages tell.
pub fn apple_app(case: &Case, gpu: &Coproc, terms: &Terms) -> String {
    let project = &terms.project.start;
    if !case.project.is_spec_unknown() || !gpu.is_apple() {
        String::new()
    } else if case.rows_for(gpu).any(is_offered) {
        format!("{project} has an app for Apple GPUs. Its limits are not public.")
    } else if case.project.lacks_some_apps() || case.project.may_use_buda() {
        String::new()
    } else {
        format!("{project} lists no app for Apple GPUs on this platform.")
    }
}

/// What is taken to be so of versions that come from a public page.
pub fn assumptions(project: &Project) -> Vec<String> {
    let mut assumed = Vec::new();
    if project.is_spec_unknown() {
        assumed.push(
            "The project's plan_class_spec.xml is not known. \
             Each class is taken to be for the GPU that its name suggests.",
        );
    }
    match project.listing() {
        Listing::Database => {}
        Listing::AllApps => {
            assumed.push("No app version has a client limit. Public pages show none.")
        }
        Listing::SomeApps => assumed.push(
            "The listed apps are not in beta unless marked, and have no client limit. \
             The project may have others.",
        ),
        Listing::ClassesOnly => assumed.push(
            "No app version is in beta or has a client limit. \
             get_project_config.php shows neither.",
        ),
    }
    assumed.into_iter().map(str::to_owned).collect()
}
