//! What fails, by the result table.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::{ids, inflated, scratch_file, summary};
use crate::common::command::run;
use crate::common::*;
use crate::lifelike::items;

fn words(project: &str) -> String {
    let folder = format!("outcomes/{project}");
    format!(
        "{folder}/results.tsv.gz {folder}/hosts.tsv.gz --spec {folder}/plan_class_spec.xml --app-versions {folder}/app-versions.tsv"
    )
}

#[test]
fn what_was_planted_is_found_with_its_hosts_and_tasks_and_nothing_else() {
    for project in ["a", "quiet"] {
        let found = summary(&format!("{} --host-ids", words(project)))["failures"].clone();
        let truth: Value =
            serde_json::from_str(&text(&format!("outcomes/{project}/truth.json"))).unwrap();
        let essence = |one: &Value| {
            let keys = [
                "kind",
                "app",
                "version_num",
                "plan_class",
                "attribute",
                "failed",
                "total",
                "class_can_select",
            ];
            (keys.map(|key| one[key].to_string()), ids(one))
        };
        let [mut got, mut expected] =
            [&found, &truth].map(|all| items(all).map(essence).collect::<Vec<_>>());
        got.sort();
        expected.sort();
        assert_eq!(got, expected);
    }
}

#[test]
fn what_an_admin_reads_of_failures() {
    let printed = run(&format!("fleet {}", words("a"))).1;
    insta::assert_snapshot!(printed.split_once("\nCLASSES").unwrap().0);
}

#[test]
fn a_damaged_row_stops_nothing_and_the_first_line_says_so() {
    let table = inflated("outcomes/quiet/results.tsv.gz").replace('\t', ",").replacen(
        "\n",
        "\n1,2,broken\n",
        1,
    );
    let (_file, table) = scratch_file(format!("\u{feff}{table}"));
    let printed = run(&format!("fleet {table} outcomes/quiet/hosts.tsv.gz")).1;
    assert!(
        printed.starts_with("1 of 11800 results could not be read.")
            && printed.contains("112 workunits"),
        "{printed}"
    );
    let (_file, narrow) = scratch_file("hostid\toutcome\n1\t3\n");
    assert!(run(&format!("fleet {narrow}")).2.contains("lacks columns"));
}

/// A host's system, card and client, each by its number.
type Kind = [usize; 3];

/// The clusters that are found where the hosts of `fails` fail most tasks, and the others few.
fn clusters(hosts: &[(Kind, u64)], fails: impl Fn(Kind) -> bool) -> Vec<(String, bool)> {
    let mut table = "id\tos_name\tos_version\tmisc\n".to_owned();
    let mut results =
        "hostid\tworkunitid\tapp\tversion_num\tplan_class\toutcome\tvalidate_state\texit_status\n"
            .to_owned();
    for (&(kind @ [system, card, client], luck), id) in hosts.iter().zip(1..) {
        let os = [
            "Microsoft Windows 10\t(10.00.19045.00)",
            "Microsoft Windows 11\t(10.00.22631.00)",
            "Linux Debian\t[6.1.0]",
        ][system];
        let model = ["Radeon RX 580", "Radeon RX 6600", "Radeon RX 7600"][card];
        let gpu = json!({"type": "amd", "model": model, "count": 1, "ram_mb": 8192, "opencl_version": "200", "driver_version": ""});
        let client = ["7.24.1", "8.0.2", "8.2.4"][client];
        table += &format!("{id}\t{os}\t{}\n", json!({"client_version": client, "gpus": [gpu]}));
        for task in 0..10 {
            let has_failed = (luck >> (6 * task)) % 64 < if fails(kind) { 50 } else { 2 };
            let ending = if has_failed { "3\t2\t1" } else { "1\t1\t0" };
            results += &format!("{id}\t{}\tfold\t100\topencl_amd\t{ending}\n", 10 * id + task);
        }
    }
    let [(_one, table), (_other, results)] = [table, results].map(scratch_file);
    let found = summary(&format!("{table} {results}"))["failures"].clone();
    items(&found)
        .map(|one| (one["group"].as_str().unwrap().to_owned(), one["class_can_select"] == true))
        .collect()
}

#[test]
fn on_any_fleet_a_planted_group_is_named_and_chance_is_not() {
    let config = Config {
        cases: 6,
        rng_seed: RngSeed::Fixed(23),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let fleets = prop::collection::vec((prop::array::uniform3(0..3_usize), any::<u64>()), 300);
    let check = |hosts: Vec<(Kind, u64)>| {
        let named = |group: &str, can_select| vec![(group.to_owned(), can_select)];
        prop_assert_eq!(clusters(&hosts, |_| false), []);
        prop_assert_eq!(clusters(&hosts, |_| true), named("hosts of every kind", false));
        prop_assert_eq!(
            clusters(&hosts, |[.., client]| client == 0),
            named("client 7.24.1 or less", true)
        );
        prop_assert_eq!(
            clusters(&hosts, |[system, ..]| system == 1),
            named("Windows 10.0.22631 or more", true)
        );
        let both = clusters(&hosts, |[system, card, _]| system == 2 && card == 1);
        prop_assert!(
            matches!(&both[..], [(group, false)] if group.contains("RX 6000") && group.contains("linux")),
            "{both:?}"
        );
        Ok(())
    };
    TestRunner::new(config).run(&fleets, check).unwrap();
}
