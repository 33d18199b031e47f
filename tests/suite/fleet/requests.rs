//! Folders of saved requests.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::command::*;
use crate::common::*;

fn fleet_folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let request = |name: &str, id: u32, now: u32| {
        let text = text(&format!("plan-classes/hosts/{name}.xml"));
        let set = |text: String, tag: &str, value: u32| {
            let (head, rest) = text.split_once(&format!("<{tag}>")).unwrap();
            format!("{head}<{tag}>{value}{}", &rest[rest.find('<').unwrap()..])
        };
        set(set(text, "hostid", id), "now", now)
    };

    let files = [
        ("9_1_sched_request.xml", request("mac_m1_c7_20", 777_001, 1).into_bytes()),
        ("1_1_sched_request.xml", request("mac_m1_c8_0", 777_001, 2).into_bytes()),
        ("2_1_sched_request.xml", request("mac_m2_c7_24", 0, 1).into_bytes()),
        ("2_2_sched_request.xml", request("mac_m2_c7_24", 0, 1).into_bytes()),
        ("3_1_sched_request.xml.gz", gzipped(request("win_rtx3080", 777_003, 1).as_bytes())),
        (
            "4_1_sched_request.xml",
            request("android_mali", 777_004, 1).replace("Mali-G710 r0p0", "=cmd()").into_bytes(),
        ),
        ("5_1_sched_request.xml", request("win_rtx3080", 777_005, 1).as_bytes()[..900].to_vec()),
        ("1_1_sched_reply.xml", bytes("dispatch/replies/recipe-8x-both.1.6.xml")),
        ("1_1_sched_log", Vec::new()),
    ];
    files.into_iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn fleet(folder: &Path, words: &str) -> (i32, String, String) {
    split(command(&format!("fleet {words}")).arg(folder).output().unwrap())
}

#[test]
fn a_fleet_counts_each_host_once_by_its_newest_request() {
    let folder = fleet_folder();
    let (status, out, _) = fleet(folder.path(), "--spec dispatch/specs/recipe.xml --format json");
    let summary: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(
        (
            status,
            ["hosts", "requests", "unreadable", "skipped", "macs_needing_upgrade"]
                .map(|key| summary[key].as_u64().unwrap())
        ),
        (0, [5, 6, 1, 2, 2])
    );
    assert_eq!(
        summary["classes"][0],
        serde_json::json!({"name": "opencl_apple_gpu", "accepted": 1, "rejected": 4, "unknown": 0, "accepted_credit_share": null, "reasons": [{"name": "no_gpu", "hosts": 4, "credit_share": null}], "reasons_with_gpu": []})
    );
    assert_eq!(
        summary["unserved"][0],
        serde_json::json!({"name": "Apple M2", "hosts": 2, "credit_share": null})
    );
    assert!(
        summary["unreadable_files"][0]["file"].as_str().unwrap().ends_with("5_1_sched_request.xml")
    );
    assert!(fleet(folder.path(), "--format csv").1.contains("model,'=cmd(),,,1"));
}

#[test]
fn a_comparison_names_the_hosts_and_gates_a_deployment() {
    let folder = fleet_folder();
    let compare = |new: &str, rest: &str| {
        fleet(folder.path(), &format!("--spec dispatch/specs/{new}.xml --format csv {rest}"))
    };
    let changes = |out: &str| {
        out.lines()
            .filter(|line| ["gains", "loses", "rebooks"].iter().any(|word| line.starts_with(word)))
            .map(|line| line.replace(folder.path().file_name().unwrap().to_str().unwrap(), ""))
            .collect::<Vec<_>>()
    };
    let (status, out, _) =
        compare("type-apple", "--against dispatch/specs/type-apple_gpu-half.xml");
    assert_eq!(
        (status, changes(&out)),
        (
            1,
            vec![
                "gains,mac_opencl,on cpu,/1_1_sched_request.xml,1".to_owned(),
                "rebooks,opencl_apple_gpu,from apple_gpu to cpu,/1_1_sched_request.xml,1"
                    .to_owned()
            ]
        )
    );
    assert!(!out.contains("777001"));
    let (status, out, _) = compare("recipe", "--against-server 1.4 --host-ids");
    assert_eq!(
        (status, changes(&out)),
        (0, vec!["gains,opencl_apple_gpu,on apple_gpu,host 777001,1".to_owned()])
    );
    assert_eq!(compare("recipe", "--server 1.4 --against-server 1.6").0, 1);
    assert_eq!(changes(&compare("recipe", "--against dispatch/specs/recipe.xml").1), [""; 0]);
}

#[test]
fn a_fleet_is_the_same_for_any_thread_count() {
    for format in ["text", "json", "csv"] {
        let with = |threads: u8| {
            run(&format!(
                "fleet plan-classes/hosts client/captures --spec plan-classes/specs/gpu.xml --against-server 1.4 --format {format} --threads {threads}"
            ))
        };
        assert!(with(1) == with(2) && with(1) == with(7) && with(1).1.len() > 1000);
    }
}

#[test]
fn a_gate_fails_on_what_lint_calls_an_error() {
    let folder = fleet_folder();
    let adds_apple = text("dispatch/specs/recipe.xml").replace(
        "</plan_classes>",
        "<plan_class><name>more_apple_gpu</name><gpu_type>apple</gpu_type><opencl/></plan_class></plan_classes>",
    );
    let new = folder.path().join("plan_class_spec.xml");
    fs::write(&new, adds_apple).unwrap();
    let gate = format!("--spec {} --against dispatch/specs/recipe.xml", new.display());
    let (status, out, _) = fleet(folder.path(), &gate);
    assert!(status == 1 && out.contains("error[booked-as-cpu]"), "{out}");
    assert_eq!(fleet(folder.path(), &format!("{gate} --allow booked-as-cpu:more_apple_gpu")).0, 0);
    assert_eq!(fleet(folder.path(), &format!("{gate} --allow booked-as-cpu:another")).0, 1);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_a_gate_fails_on_a_folder_that_it_cannot_read() {
    use std::os::unix::fs::symlink;
    let (requests, top) = (fleet_folder(), tempfile::tempdir().unwrap());
    symlink(requests.path(), top.path().join("linked")).unwrap();
    symlink(top.path(), top.path().join("back")).unwrap();
    let gate = "--spec dispatch/specs/recipe.xml --against dispatch/specs/recipe.xml";
    let (status, out, _) = fleet(top.path(), gate);
    assert!(status == 0 && out.contains("5 hosts from 6 requests"), "{out}");
    symlink("/nowhere/at/all", top.path().join("unmounted")).unwrap();
    let (status, out, _) = fleet(top.path(), gate);
    assert!(
        status == 1 && out.starts_with("Hosts are missing") && out.contains("unmounted"),
        "{out}"
    );
}

#[test]
fn an_old_spec_that_is_refused_is_no_basis_for_a_comparison() {
    let folder = fleet_folder();
    for old in [
        "plan-classes/specs/edit_empty_file.xml",
        "plan-classes/specs/edit_bom.xml",
        "site/hosts.tsv",
    ] {
        let (status, out, _) =
            fleet(folder.path(), &format!("--spec dispatch/specs/recipe.xml --against {old}"));
        assert!(status == 1 && out.starts_with("The server refuses the old spec"), "{old}: {out}");
    }
}

#[test]
fn other_amounts_are_given_before_and_after() {
    let folder = fleet_folder();
    let words = "--spec dispatch/specs/type-apple_gpu-half.xml --against dispatch/specs/recipe.xml";
    assert!(fleet(folder.path(), words).1.contains("rebooks opencl_apple_gpu  from 1 to 0.5 GPUs"));
}

#[test]
fn a_name_in_capitals_is_read() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("BOB.XML"), bytes("plan-classes/hosts/mac_m1_c8_0.xml")).unwrap();
    assert!(fleet(folder.path(), "--format text").1.contains("1 host from 1 request"));
}
