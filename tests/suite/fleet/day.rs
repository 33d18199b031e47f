//! A real scheduler's day: who got no work, and why.

use serde_json::Value;

use super::{DAY_FILES, ids, inflated, scratch_file, summary};
use crate::common::command::{command, gzipped, run, split};
use crate::common::*;
use crate::lifelike::items;

/// What is said of a host: `-` for GPU tasks, and otherwise the causes.
fn said(observed: &Value, host: &str) -> Vec<String> {
    let own =
        items(&observed["outcomes"]).filter(|entry| ids(entry).contains(&host.parse().unwrap()));
    let word = |entry: &Value| {
        if entry["outcome"] == "got_work" {
            Some("-".to_owned())
        } else {
            entry["cause"].as_str().map(str::to_owned)
        }
    };
    own.filter_map(word).collect()
}

#[test]
fn each_log_gives_every_cause_that_it_tells_and_no_other() {
    let truth = table("day/truth.tsv");
    for flags in ["default", "debug"] {
        let observed = &summary(&format!("day/{flags}/scheduler.log.gz --host-ids"))["observed"];
        assert_eq!((&observed["requests"], &observed["hosts"]), (&611.into(), &158.into()));
        for row in &truth {
            let said = said(observed, &row["host"]);
            let is_fair = |cause: &String, row: &Row| {
                *cause == row["cause"] || *cause == row["also_fair"] && cause != "-"
            };
            assert!(
                row[&format!("{flags}_tells")] == "0"
                    || said.iter().any(|cause| is_fair(cause, row)),
                "{flags}: {row:?}: {said:?}"
            );
            let rows = || truth.iter().filter(|other| other["host"] == row["host"]);
            let is_true = |cause| {
                ["unstated", "not_asking"].contains(&String::as_str(cause))
                    || rows().any(|row| is_fair(cause, row))
            };
            assert!(said.iter().all(is_true), "{flags}: {row:?}: {said:?}");
        }
    }
}

#[test]
fn the_table_and_the_files_supply_what_a_default_log_lacks_in_any_order() {
    let whole =
        summary(&format!("day/default/scheduler.log.gz day/hosts.tsv {DAY_FILES} --host-ids"));
    assert_eq!(
        whole,
        summary(&format!("day/hosts.tsv day/default/scheduler.log.gz {DAY_FILES} --host-ids"))
    );
    let observed = &whole["observed"];
    for row in table("day/truth.tsv") {
        let said = said(observed, &row["host"]);
        if ["plan_class", "booked_as_cpu", "no_gpu", "no_gpu_apps"].contains(&&*row["cause"]) {
            assert!(said.contains(&row["cause"]), "{row:?}: {said:?}");
        }
    }
    let is_of_class = |entry: &&Value| entry["cause"] == "plan_class";
    assert!(
        items(&observed["outcomes"]).filter(is_of_class).all(|entry| entry["predicted"] == true)
    );
}

#[test]
fn hosts_are_pointed_out_where_the_files_are_not_those_that_the_server_ran() {
    let words =
        "day/debug/scheduler.log.gz day/hosts.tsv --app-versions day/app-versions.tsv --spec";
    let disagreements =
        |spec: &str| summary(&format!("{words} {spec}"))["observed"]["disagreements"].clone();
    assert_eq!(disagreements("day/plan_class_spec.xml"), serde_json::json!([]));
    let (_file, stricter) =
        scratch_file(text("day/plan_class_spec.xml").replace(">2500<", ">25000<"));
    assert_eq!(disagreements(&stricter)[0]["logged"], "got_work");
}

#[test]
fn logs_add_up_in_any_order_and_one_that_is_cut_says_so_first() {
    let log = inflated("day/default/scheduler.log.gz");
    let middle = log[..log.len() / 2].rfind("seconds\n").unwrap() + "seconds\n".len();
    let [(_one, first), (_other, second)] =
        [&log[..middle], &log[middle..]].map(|part| scratch_file(part.replace('\n', "\r\n")));
    assert_eq!(summary(&format!("{second} {first}")), summary("day/default/scheduler.log.gz"));
    let packed = gzipped(log.as_bytes());
    let (_cut, cut) = scratch_file(&packed[..packed.len() / 2]);
    let printed = run(&format!("fleet {cut}")).1;
    assert!(
        printed.starts_with("Hosts are missing") && printed.contains("WHAT HAPPENED"),
        "{printed}"
    );
}

#[test]
fn a_folder_and_a_pipe_give_what_the_files_give() {
    let expected = summary(&format!("day/hosts.tsv day/default/scheduler.log.gz {DAY_FILES}"));
    let folder = copy_of(&["day/default"]);
    std::fs::write(folder.path().join("host.gz"), gzipped(&bytes("day/hosts.tsv"))).unwrap();
    assert_eq!(summary(&format!("{} {DAY_FILES}", folder.path().display())), expected);
    let mut piped =
        command(&format!("fleet - day/default/scheduler.log.gz {DAY_FILES} --format json"));
    let printed =
        split(piped.stdin(std::fs::File::open(path("day/hosts.tsv")).unwrap()).output().unwrap()).1;
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), expected);
    assert!(run("fleet day/plan_class_spec.xml").2.contains("Give it with --spec"));
}

#[test]
fn no_output_has_an_id_a_key_or_markup_from_the_data() {
    let (_file, hosts) =
        scratch_file(text("day/hosts.tsv").replace("Radeon RX 6600", "<script>alert(1)</script>"));
    for format in ["text", "json", "csv", "html"] {
        let printed =
            run(&format!("fleet day/debug/scheduler.log.gz {hosts} {DAY_FILES} --format {format}"))
                .1;
        assert!(printed.contains("alert(1)") && (format != "html" || !printed.contains("<script")));
        for personal in ["4891", "203.0.113", "ffffffff", "host_ids"] {
            assert!(!printed.contains(personal), "{format}: {personal}");
        }
    }
}

#[test]
fn what_an_admin_reads_of_the_day() {
    insta::assert_snapshot!(
        run(&format!("fleet day/debug/scheduler.log.gz day/hosts.tsv {DAY_FILES}")).1
    );
}
