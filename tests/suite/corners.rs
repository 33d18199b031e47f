//! What real schedulers answered where many things were varied at once.

use crate::common::*;
use schedlens::report::{Actor, Cause, Outcome, VersionStatus};
use schedlens::{Input, Report};

/// With the job's size, unless `with_size` is false.
pub fn measured_case(folder: &str, row: &Row, with_size: bool) -> Input {
    type Slot = fn(Input, Vec<u8>) -> Input;
    let slots: [(&str, Slot); 5] = [
        ("spec.xml", Input::spec),
        ("app-versions.tsv", Input::app_versions),
        ("prefs.xml", Input::preferences),
        ("config.xml", Input::config),
        ("config_aux.xml", Input::config),
    ];
    let mut input = paste(bytes(&format!("{folder}/request.xml")))
        .server(row["server"].parse().unwrap())
        .set("fpops_median", "3.3e9")
        .set("fpops_p95", "3.3e9");
    for (name, give) in slots {
        if let Ok(bytes) = std::fs::read(path(&format!("{folder}/{name}"))) {
            input = give(input, bytes);
        }
    }
    let sizes = row["settings"].split(' ').filter_map(|pair| pair.split_once('='));
    sizes.filter(|_| with_size).fold(input, |input, (key, value)| input.set(key, value))
}

/// The verdict, the resources that get tasks, and `no_rsc_apps`.
pub fn assert_dispatch(report: &Report, row: &Row) {
    let sorted = |words: Vec<&str>| {
        let mut words: Vec<_> =
            words.into_iter().filter(|word| *word != "-").map(str::to_owned).collect();
        words.sort();
        words
    };
    let dispatch = report.dispatch.as_ref().unwrap();
    let verdict = if row["sent"] == "1" { Outcome::Eligible } else { Outcome::Refused };
    assert_eq!(dispatch.verdict, verdict, "{row:?}");
    let mut served = sorted(dispatch.versions.iter().map(|version| &*version.resource).collect());
    served.dedup();
    let measured = row["jobs"].split(' ').filter_map(|jobs| jobs.split(':').next());
    assert_eq!(served, sorted(measured.collect()), "{row:?}");
    assert_eq!(
        sorted(dispatch.no_rsc_apps.iter().map(String::as_str).collect()),
        sorted(row["no_rsc_apps"].split([' ', '|']).filter(|word| !word.is_empty()).collect()),
        "{row:?}"
    );
}

fn case(name: &str, with_size: bool) -> Input {
    let row = table("corners-2/expected.tsv").into_iter().find(|row| row["case"] == name).unwrap();
    measured_case(&format!("corners-2/{name}"), &row, with_size)
}

fn nvidia_problem(report: &Report) -> Option<(Cause, Actor)> {
    let verdict = &report.verdict;
    Some((verdict.cause?, verdict.actor)).filter(|_| verdict.sentence.starts_with("NVIDIA"))
}

#[test]
fn each_case_answers_as_the_real_scheduler_did() {
    for row in table("corners-2/expected.tsv") {
        let report = analyze(&measured_case(&format!("corners-2/{}", row["case"]), &row, true));
        assert_dispatch(&report, &row);
        let is_told = report.findings.iter().any(|finding| finding.code == "room-taken");
        assert_eq!(is_told, row["kind"] == "shared_room" && row["role"] == "case", "{row:?}");
    }
}

#[test]
fn the_card_that_goes_without_is_told_who_can_make_room() {
    let problem = |name| nvidia_problem(&analyze(&case(name, true)));
    assert_eq!(
        problem("first-gpu-takes-total-limit"),
        Some((Cause::InProgressLimit, Actor::Admin))
    );
    assert_eq!(problem("first-gpu-takes-disk"), Some((Cause::Disk, Actor::Volunteer)));
    assert_eq!(problem("first-gpu-takes-disk-control"), None);
}

#[test]
fn without_a_jobs_size_a_shared_limit_leaves_the_later_card_open() {
    let dispatch = analyze(&case("first-gpu-takes-total-limit", false)).dispatch.unwrap();
    let nvidia = dispatch.rows.iter().find(|row| row.resource == "nvidia").unwrap();
    assert_eq!(
        (nvidia.status, nvidia.gate.as_deref()),
        (VersionStatus::Unknown, Some("room_taken"))
    );
}

#[test]
fn with_locality_scheduling_the_answer_is_unknown() {
    let local = case("first-gpu-takes-disk-control", true)
        .config("<config><locality_scheduling/></config>");
    assert_eq!(analyze(&local).dispatch.unwrap().verdict, Outcome::Unknown);
}
