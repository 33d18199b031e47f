//! What is given as app versions or preferences.

use crate::common::*;
use schedlens::{ErrorKind, Input};

fn host() -> Input {
    paste(bytes("h200/sched_request.xml"))
}

#[test]
fn a_file_of_another_kind_is_named_but_not_quoted() {
    let config =
        "<?xml version=\"1.0\"?>\n<boinc><config><db_passwd>hunter2</db_passwd></config></boinc>";
    let files = [
        (config.to_owned(), "a project's config.xml"),
        ("<global_preferences><max_cpus>2</max_cpus></global_preferences>".into(), "computing"),
        ("<cc_config><options><no_gpus>1</no_gpus></options></cc_config>".into(), "cc_config.xml"),
        ("<hunter2>hunter2</hunter2>".into(), "XML"),
        ("{\"password\": \"hunter2\"}".into(), "JSON"),
        ("hunter2".into(), "Expected"),
        (text("h200/sched_request.xml"), "scheduler request"),
        (text("h200/event_log.txt"), "event log"),
        (text("plan-classes/specs/apple_working.xml"), "plan class spec"),
        (text("dispatch/logs/model-opencl-7x-both.1.6.log"), "scheduler log"),
    ];
    for (file, name) in files {
        assert_refused(&host().preferences(file.clone()), name);
        assert_refused(&host().app_versions(file), name);
    }
    assert_refused(
        &host().preferences(bytes("dispatch/app-versions/gpu.tsv")),
        "kind: app versions",
    );
    assert_refused(&host().app_versions(bytes("dispatch/prefs/beta.xml")), "project preferences");
}

fn assert_refused(input: &Input, name: &str) {
    let error = schedlens::analyze(input).unwrap_err();
    let message = error.to_string();
    assert!(matches!(error.kind(), ErrorKind::WrongKind(_)), "{message}");
    assert!(message.contains(name) && !message.contains("hunter2"), "{message}");
}

fn versions(count: usize) -> String {
    let header = "app\tplatform\tversion_num\tplan_class\tdeprecated\n".to_owned();
    let row = |number| format!("sieve\tx86_64-pc-linux-gnu\t{number}\topencl_nvidia_101\t1\n");
    header + &(1..=count).map(row).collect::<String>()
}

#[test]
fn app_versions_are_limited_by_their_number() {
    let table = versions(90_000);
    assert!(table.len() > 4 << 20);
    for input in [host().app_versions(table.clone()), host().document("table", table)] {
        schedlens::Classifier::new(&input).unwrap();
    }
    let error = schedlens::analyze(&host().app_versions(versions(100_001))).unwrap_err();
    assert_eq!(*error.kind(), ErrorKind::OverLimit("100,000 app versions"));
}
