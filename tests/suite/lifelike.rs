//! Real clients that ran for hours: every stop that a log or a data directory tells, and no other.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::command::run;
use crate::common::*;
use serde_json::Value;

/// They say only that no task came, which is true wherever something is wrong.
const VAGUE: [&str; 3] = ["unstated", "not_asking", "backed_off"];

fn report_of(scenario: &str, view: &str) -> Value {
    let folder = format!("lifelike/{scenario}/data");
    let logs = listing(&folder).into_iter().filter(|file| file.contains("stdoutdae"));
    let files = if view == "dir" { folder.clone() } else { logs.collect::<Vec<_>>().join(" ") };
    serde_json::from_str(&run(&format!("analyze {files} --format json")).1).unwrap()
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// The labels go by a project's address, and a report by its name.
fn name_of(row: &Row) -> String {
    let state = text(&format!("lifelike/{}/data/client_state.xml", row["scenario"]));
    let (_, own) = state.split_once(&format!("<master_url>{}<", row["project"])).unwrap();
    own.split_once("<project_name>").unwrap().1.split('<').next().unwrap().to_owned()
}

pub fn assert_gpu(report: &Value, view: &str, rows: &[Row]) {
    let context = format!("{view}: {:?}", rows[0]);
    let project = items(&report["projects"]).find(|one| one["name"] == name_of(&rows[0])).unwrap();
    let is_own = |gpu: &&Value| gpu["group"].is_null() || gpu["group"] == rows[0]["gpu"];
    let gpu = items(&project["gpus"]).find(is_own).unwrap();
    let is_told = |row: &&Row| row["told_by"].split(',').any(|told| told == view);
    for row in rows.iter().filter(is_told) {
        let is_it =
            |problem: &Value| problem["cause"] == row["cause"] && problem["state"] == row["state"];
        if row["cause"] == "-" {
            assert_eq!(gpu["outcome"], "got_work", "{context}");
        } else {
            assert!(
                items(&gpu["problems"]).any(is_it),
                "{context} misses {}: {gpu:#}",
                row["cause"]
            );
        }
    }
    let stops: Vec<_> =
        rows.iter().filter(|row| row["state"] == "current" && row["cause"] != "-").collect();
    let mut fair: BTreeSet<_> = stops.iter().map(|row| row["cause"].as_str()).collect();
    if !stops.is_empty() {
        fair.extend(VAGUE);
    }
    for problem in
        items(&gpu["problems"]).filter(|one| one["state"] == "current" && one["actor"] != "nobody")
    {
        assert!(fair.contains(problem["cause"].as_str().unwrap()), "{context} invents {problem}");
    }
    if matches!(stops[..], [only] if only["told_by"] == "-") {
        assert_eq!(gpu["outcome"], "no_work", "{context}");
    }
}

#[test]
fn every_stop_that_is_told_is_listed_in_its_state() {
    let mut scenarios = BTreeMap::<_, BTreeMap<_, Vec<Row>>>::new();
    for row in table("lifelike/expected.tsv") {
        let pair = (row["project"].clone(), row["gpu"].clone());
        scenarios.entry(row["scenario"].clone()).or_default().entry(pair).or_default().push(row);
    }
    assert_eq!(scenarios.len(), 24);
    for (scenario, pairs) in scenarios {
        let is_harmless =
            |row: &Row| row["state"] == "past" || ["-", "no_gpu_apps"].contains(&&*row["cause"]);
        for view in ["log", "dir"] {
            let report = report_of(&scenario, view);
            pairs.values().for_each(|rows| assert_gpu(&report, view, rows));
            if pairs.values().flatten().all(is_harmless) {
                assert_eq!(report["verdict"]["actor"], "nobody", "{scenario}, {view}");
            }
        }
    }
}

#[test]
fn what_people_read_of_each_directory() {
    let mut all = String::new();
    for scenario in listing("lifelike").into_iter().filter(|name| !name.ends_with(".tsv")) {
        let (status, report, _) = run(&format!("analyze {scenario}/data"));
        let (top, _) = report.split_once("\nGPUS").or(report.split_once("\nREAD")).unwrap();
        all += &format!("==== {scenario}: status {status}\n{top}\n");
    }
    insta::assert_snapshot!(all);
}
