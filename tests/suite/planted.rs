//! Real clients on real schedulers, with one known fault or none at each project.

use crate::common::*;
use schedlens::report::{Actor, Cause};
use schedlens::{Format, Input, Voice};
use serde_json::Value;

/// What a volunteer has in hand, and the column of `told_by` that says whether it tells the cause.
const VIEWS: [(&str, &[&str]); 3] = [
    ("log", &["event_log.txt"]),
    ("log", &["get_messages.txt"]),
    ("state", &["event_log.txt", "client_state.xml"]),
];

fn input(scenario: &str, names: &[&str]) -> Option<Input> {
    let mut input = Input::new();
    for name in names {
        input =
            input.document(*name, std::fs::read(path(&format!("planted/{scenario}/{name}"))).ok()?);
    }
    Some(input)
}

fn log(scenario: &str) -> Input {
    input(scenario, &["event_log.txt"]).unwrap()
}

fn holds(cell: &str, value: &str) -> bool {
    cell.split('|').any(|own| own == value)
}

/// The planted cause where the view tells it, and elsewhere no wrong one.
fn misjudgement(row: &Row, view: &str, project: &Value) -> Option<&'static str> {
    let is_told = holds(&row["told_by"], view);
    let (cause, outcome) =
        (project["cause"].as_str().unwrap_or("-"), project["outcome"].as_str().unwrap());
    if row["cause"] == "-" {
        let is_right = cause == "-" && (outcome == "got_work" || outcome == "unknown" && !is_told);
        return (!is_right).then_some("a healthy project is not called so");
    }
    let is_modest = !is_told && holds("-|unstated|not_asking|backed_off", cause);
    let is_fair = cause == row["cause"] || cause != "-" && holds(&row["also_fair"], cause);
    let may_look_fed = row["outcome"] == "got_work" || row["cause"] == "booked_as_cpu" && !is_told;
    if !is_fair && !is_modest {
        Some("wrong cause")
    } else if is_told
        && cause == row["cause"]
        && !holds(&row["actor"], project["actor"].as_str().unwrap())
    {
        Some("wrong actor")
    } else if !may_look_fed && (outcome == "got_work" || is_told && outcome == "unknown") {
        Some("wrong outcome")
    } else {
        None
    }
}

#[test]
fn each_project_gets_its_planted_cause() {
    let mut judged = 0;
    for row in table("planted/expected.tsv") {
        for (view, names) in VIEWS {
            let Some(input) = input(&row["scenario"], names) else { continue };
            let report = json(&analyze(&input));
            let projects = report["projects"].as_array().unwrap();
            let project =
                projects.iter().find(|project| project["name"] == row["project"]).unwrap();
            assert_eq!(misjudgement(&row, view, project), None, "{row:?} {names:?}: {project}");
            assert!(!report.to_string().contains("planted"), "{row:?} leaks");
            judged += 1;
        }
    }
    assert!(judged > 200);
}

#[test]
fn the_verdict_is_about_a_project_where_something_is_wrong() {
    let rows = table("planted/expected.tsv");
    for scenario in rows.chunk_by(|one, next| one["scenario"] == next["scenario"]) {
        let name = &scenario[0]["scenario"];
        let faults: Vec<_> = scenario.iter().filter(|row| row["cause"] != "-").collect();
        let is_plain = |row: &&Row| {
            holds(&row["told_by"], "log") && !holds("no_gpu_apps|cache_full", &row["cause"])
        };
        let verdict = &json(&analyze(&log(name)))["verdict"];
        if faults.is_empty() {
            assert_eq!(verdict["actor"], "nobody", "{name}");
        } else if faults.iter().all(is_plain) {
            let cause = verdict["cause"].as_str().unwrap();
            assert!(
                faults.iter().any(|row| row["cause"] == cause || holds(&row["also_fair"], cause)),
                "{name}"
            );
        }
    }
}

#[test]
fn a_project_has_the_same_cause_under_another_name() {
    for row in table("planted/expected.tsv") {
        let original = text(&format!("planted/{}/event_log.txt", row["scenario"]));
        let causes = |log: String| -> Vec<_> {
            analyze(&paste(log))
                .projects
                .iter()
                .map(|project| (project.cause, project.outcome))
                .collect()
        };
        for name in ["No GPU tasks", "Ünïcode [at] Home: 2", "CUDA"] {
            assert_eq!(
                causes(original.replace(&row["project"], name)),
                causes(original.clone()),
                "{row:?} as {name}"
            );
        }
    }
}

#[test]
fn a_chosen_project_has_the_verdict_and_the_reply() {
    let report = analyze(&log("s78").set("project", "driver"));
    let verdict = &report.verdict;
    assert_eq!(verdict.project.as_deref(), Some("driver genes"));
    assert_eq!((verdict.cause, verdict.actor), (Some(Cause::NoNewTasks), Actor::Volunteer));
    assert!(
        report
            .render_reply_as(report.usual_voice(), Format::Text)
            .contains("does not ask our project")
    );
    assert!(
        report.render_reply_as(Voice::Helper, Format::Text).contains("does not ask driver genes")
    );
    assert_eq!(analyze(&log("s78").set("project", "Orbit Watch")).exit_status(), 0);

    let error = schedlens::analyze(&log("s78").set("project", "Rosetta")).unwrap_err();
    assert!(error.to_string().contains("ClimateGrid, driver genes, Orbit Watch"));
}

#[test]
fn a_log_of_three_projects() {
    insta::assert_snapshot!(analyze(&log("s78")).render(Format::Text));
}

#[test]
fn replies() {
    let mut replies = String::new();
    for folder in listing("planted").iter().filter(|name| !name.ends_with(".tsv")) {
        let report = analyze(&paste(bytes(&format!("{folder}/event_log.txt"))));
        replies += &format!("==== {folder}\n{}\n", report.reply.join("\n"));
    }
    insta::assert_snapshot!(replies);
}
