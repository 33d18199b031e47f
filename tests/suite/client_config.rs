//! The client's two configuration files: what real clients ran with each, and the cures.

use std::path::Path;

use schedlens::Report;

use crate::common::command::{command, split};
use crate::common::*;

pub fn configured(row: &Row) -> tempfile::TempDir {
    copy_of(&[
        &format!("client-config/hosts/{}", row["host"]),
        &format!("client-config/cases/{}", row["case"]),
    ])
}

fn report_of(directory: &Path) -> Report {
    Report::from_json(&split(command("analyze --format json").arg(directory).output().unwrap()).1)
        .unwrap()
}

fn running(report: &Report) -> Vec<String> {
    let devices = json(report)["tasks_at_once"].as_array().unwrap().clone();
    let describe = |one: &serde_json::Value| {
        format!("{}:{}={}", one["group"].as_str().unwrap(), one["device"], one["tasks"])
    };
    let mut devices: Vec<_> = devices.iter().map(describe).collect();
    devices.sort();
    devices
}

fn tasks(report: &Report) -> u32 {
    report.tasks_at_once.iter().map(|device| device.tasks).sum()
}

#[test]
fn as_many_tasks_run_as_with_the_real_client_and_its_complaints_are_told() {
    let rows = table("client-config/expected.tsv");
    assert_eq!(rows.len(), 75);
    for row in rows {
        let report = report_of(configured(&row).path());
        let mut measured: Vec<_> = row["running"].split(' ').collect();
        measured.sort();
        assert_eq!(running(&report), measured, "{row:?}");
        assert!(!codes(&report).contains(&"documents-disagree"), "{row:?}");
        let is_silent = row["note"].starts_with("clean");
        if is_silent == (row["as_meant"] == "1") {
            assert_eq!(codes(&report).contains(&"config-error"), !is_silent, "{row:?}");
        }
    }
}

#[test]
fn a_file_that_works_as_meant_gets_no_mend_that_costs_tasks_and_a_mend_does_what_it_says() {
    let mut mended = 0;
    for row in table("client-config/expected.tsv") {
        let directory = configured(&row);
        let before = report_of(directory.path());
        let Some(last) = before.config_fixes.last() else { continue };
        let fix = command("doctor --offline --fix --yes --data-dir").arg(directory.path()).output();
        let told = split(fix.unwrap()).2;
        assert!(told.contains("Done.") && !told.contains("did not work"), "{row:?}: {told}");
        let after = report_of(directory.path());
        for device in &after.tasks_at_once {
            assert!(last.effect.contains(&format!("{} task", device.tasks)), "{row:?}: {last:?}");
        }
        assert_eq!(after.config_fixes, [], "{row:?}");
        assert!(row["as_meant"] == "0" || tasks(&after) >= tasks(&before), "{row:?}: {told}");
        mended += 1;
    }
    assert!(mended >= 40, "{mended}");
}

#[test]
fn each_wish_is_granted_and_only_with_fix() {
    for (host, wish, expected) in [
        ("two-unequal", "--use-all-gpus", ["nvidia:0=1", "nvidia:1=1"]),
        ("two-equal", "--tasks-per-gpu Prime=3", ["nvidia:0=3", "nvidia:1=3"]),
        ("two-equal", "--exclude Prime=nvidia:1", ["nvidia:0=1", "nvidia:1=0"]),
    ] {
        let directory = copy_of(&[&format!("client-config/hosts/{host}")]);
        std::fs::create_dir_all(directory.path().join("projects/www.primes.example.net_sieve"))
            .unwrap();
        let before = running(&report_of(directory.path()));
        let ask = |more: &str| {
            let mut doctor = command(&format!("doctor --offline {wish} {more}--data-dir"));
            let told = split(doctor.arg(directory.path()).output().unwrap()).2;
            (running(&report_of(directory.path())), told)
        };
        assert_eq!(ask("").0, before);
        assert_eq!(ask("--fix ").0, before, "without an answer");
        let (after, told) = ask("--fix --yes ");
        assert_eq!(after, expected, "{told}");
    }
}

#[test]
fn no_damage_to_a_file_panics_or_mends_without_end() {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};
    let state = bytes("client-config/hosts/two-unequal/client_state.xml");
    let pieces = [
        "<cc_config>",
        "</cc_config>",
        "<options>",
        "</options>",
        "<use_all_gpus>",
        "</use_all_gpus>",
        "1",
        "0,5",
        "<exclude_gpu>",
        "</exclude_gpu>",
        "<app_config>",
        "</app_config>",
        "<app>",
        "</app>",
        "<name>gfn</name>",
        "<gpu_usage>",
        "</gpu_usage>",
        "<!--",
        "-->",
        "\n",
        "\u{feff}",
        "é",
        "<",
        ">",
    ];
    let config = Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..Config::default()
    };
    let files =
        (prop::bool::ANY, prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..14));
    let check = |(is_apps, parts): (bool, Vec<&str>)| {
        let name = if is_apps { "app_config.xml" } else { "cc_config.xml" };
        let report = analyze(&paste(state.clone()).document(name, parts.concat()));
        prop_assert!(report.config_fixes.len() <= 1 && !report.tasks_at_once.is_empty());
        Ok(())
    };
    TestRunner::new(config).run(&files, check).unwrap();
}

#[test]
fn a_mended_file_is_no_cure_until_the_client_has_it() {
    for (host, step) in [("l01", "Read config files"), ("l38", "Restart BOINC")] {
        let directory = copy_of(&[&format!("lifelike/{host}/data")]);
        let before = report_of(directory.path()).verdict;
        let fix = command("doctor --offline --fix --yes --data-dir").arg(directory.path()).output();
        assert!(split(fix.unwrap()).2.contains("Done."));
        let after = report_of(directory.path());
        assert_eq!((after.verdict.cause, after.verdict.actor), (before.cause, before.actor));
        assert!(after.verdict.sentence.contains(step), "{}", after.verdict.sentence);
        assert_eq!(after.config_fixes, []);
    }
}

#[test]
fn an_exclusion_for_a_project_that_was_added_during_the_log_is_seen_to_be_read() {
    let report = report_of(&path("lifelike/l32/data"));
    assert!(!codes(&report).contains(&"config-pending"), "{:?}", codes(&report));
}
