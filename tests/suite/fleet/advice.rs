//! Advice, and comparisons on a real table.

use serde_json::Value;

use super::{DAY_FILES, scratch_file, summary};
use crate::common::command::run;
use crate::common::*;
use crate::lifelike::items;

#[test]
fn each_edit_gains_and_loses_what_it_says_once_it_is_applied() {
    let mut applied = 0;
    for (folder, data) in [
        ("day", "day/hosts.tsv"),
        ("outcomes/a", "outcomes/a/hosts.tsv.gz outcomes/a/results.tsv.gz"),
    ] {
        let (old, words) = (
            format!("{folder}/plan_class_spec.xml"),
            format!("{data} --app-versions {folder}/app-versions.tsv"),
        );
        let all = summary(&format!("{words} --spec {old}"));
        assert!(
            items(&all["advice"]).map(|advice| -advice["teraflops"].as_f64().unwrap()).is_sorted()
        );
        for (advice, number) in items(&all["advice"]).zip(1..) {
            let (_file, spec) = scratch_file(bytes(&old));
            let (status, _, error) = run(&format!("fleet {words} --spec {spec} --apply {number}"));
            if advice["edits"] == serde_json::json!([]) {
                assert!(status == 2 && error.contains("needs a new app version"), "{error}");
                assert_eq!(std::fs::read(&spec).unwrap(), bytes(&old));
                continue;
            }
            let comparison =
                &summary(&format!("{words} --spec {spec} --against {old}"))["comparison"];
            let compared = (&comparison["hosts_gaining_gpu_tasks"], &comparison["hosts_losing"]);
            assert_eq!((&advice["gains"], &advice["loses"]), compared, "{advice}");
            applied += 1;
        }
    }
    assert_eq!(applied, 8);
}

#[test]
fn a_platform_without_a_version_is_advice() {
    let versions = text("day/app-versions.tsv").replace(
        "sieve\twindows_x86_64\t212\topencl_amd",
        "sieve\tx86_64-pc-linux-gnu\t211\topencl_amd",
    );
    let (_file, versions) = scratch_file(versions);
    let all =
        summary(&format!("day/hosts.tsv --spec day/plan_class_spec.xml --app-versions {versions}"));
    let is_it = |advice: &Value| {
        advice["title"] == "Publish sieve with class opencl_amd for windows_x86_64"
    };
    assert!(items(&all["advice"]).any(is_it), "{:#}", all["advice"]);
    assert_eq!(
        summary(&format!("day/hosts.tsv {DAY_FILES} --no-advice"))["advice"],
        serde_json::json!([])
    );
}

/// The status, and each change as its effect and class.
fn compared(old: &str, new: &str, versions: Option<&str>) -> (i32, Vec<String>) {
    let [(_old, old), (_new, new)] = [old, new].map(scratch_file);
    let mut words = format!("day/hosts.tsv --spec {new} --against {old}");
    words.extend(versions.map(|file| format!(" --app-versions {file}")));
    let comparison = &summary(&words)["comparison"];
    let totals =
        if versions.is_some() { &comparison["tasks"]["totals"] } else { &comparison["totals"] };
    let line = |total: &Value| {
        format!("{} {}", total["effect"].as_str().unwrap(), total["class"].as_str().unwrap())
    };
    (run(&format!("fleet {words}")).0, items(totals).map(line).collect())
}

fn mended_spec() -> String {
    text("day/plan_class_spec.xml").replace("<gpu_type>apple<", "<gpu_type>apple_gpu<")
}

#[test]
fn mending_the_trap_passes_the_gate() {
    let (status, rows) =
        compared(&text("day/plan_class_spec.xml"), &mended_spec(), Some("day/app-versions.tsv"));
    assert!(status == 0 && rows.contains(&"gains opencl_apple_gpu".to_owned()), "{rows:?}");
}

#[test]
fn a_changed_memory_limit_is_one_row_for_each_change_and_only_raising_it_fails_the_gate() {
    let with_limit = |megabytes: &str| {
        compared(&mended_spec(), &mended_spec().replace(">3000<", megabytes), None)
    };
    let rows = |effects: &[&str]| {
        effects.iter().map(|effect| format!("{effect} cuda120")).collect::<Vec<_>>()
    };
    assert_eq!(with_limit(">2000<"), (0, rows(&["rebooks", "gains"])));
    assert_eq!(with_limit(">3500<"), (1, rows(&["may lose", "rebooks"])));
}

#[test]
fn beside_a_new_class_the_unchanged_one_gains_nothing() {
    let new_class = "<plan_class>\n<name>cuda90</name>\n<gpu_type>nvidia</gpu_type>\n<cuda/>\n</plan_class>\n</plan_classes>";
    let spec = text("day/plan_class_spec.xml").replace("</plan_classes>", new_class);
    let new_version = "sieve\twindows_x86_64\t214\tcuda90\t0\t0\t0\t0\t1\t0\t0\t0\t0\t0\n";
    let (_file, versions) = scratch_file(text("day/app-versions.tsv") + new_version);
    let (_, rows) = compared(&text("day/plan_class_spec.xml"), &spec, Some(&versions));
    assert!(
        rows.contains(&"gains cuda90".to_owned()) && rows.iter().all(|row| row.ends_with("cuda90")),
        "{rows:?}"
    );
}
