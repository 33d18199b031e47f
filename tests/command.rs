//! The command, as a user or a script runs it.

#![allow(clippy::unwrap_used)]

mod common;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use common::*;
use serde_json::Value;

fn command(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_schedlens"));
    command.args(words.split(' ')).current_dir(path("")).stdin(Stdio::null());
    command
}

fn run(words: &str) -> (i32, String, String) {
    split(command(words).output().unwrap())
}

fn split(output: Output) -> (i32, String, String) {
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn exit_statuses() {
    let cases = [
        ("analyze pastes/apple-m4-8211-healthy.txt", 0),
        ("analyze pastes/apple-m2-7x-no-work.txt", 1),
        ("analyze pastes/apple-m4-8211-healthy.txt --class mt --class mt", 3),
        ("lint plan-classes/specs/edit_empty_file.xml", 1),
        ("lint plan-classes/specs/apple_working.xml --server 1.6.2", 0),
        ("explain booked-as-cpu", 0),
    ];
    for (words, status) in cases {
        let (got, out, _) = run(words);
        assert_eq!((got, out.is_empty()), (status, false), "{words}");
    }
}

#[test]
fn what_cannot_run_names_the_cause() {
    let cases = [
        ("analyze nowhere.xml", "nowhere.xml"),
        ("analyze", "the input is empty"),
        ("analyze h200/event_log.txt --set cliant=8", "The keys are: project, client"),
        ("analyze h200/event_log.txt --set client=new", "such as 8.2.15"),
        ("analyze h200/event_log.txt --server 2.0", "1.4, 1.6, master"),
        (
            "analyze h200/event_log.txt --app-versions h200/event_log.txt",
            "app versions: this file is of another kind: event log",
        ),
        ("explain booked-as-gpu", "Did you mean booked-as-cpu"),
        ("fleet dispatch/logs", "no request was found"),
    ];
    for (words, cause) in cases {
        let (status, out, error) = run(words);
        assert!(status == 2 && out.is_empty() && error.contains(cause), "{words}: {error}");
    }
}

#[test]
fn files_come_in_any_order_or_on_standard_input() {
    let files = [
        "dispatch/requests/m2-8.0-gpu.xml",
        "dispatch/specs/recipe.xml",
        "dispatch/app-versions/recipe.tsv",
        "dispatch/prefs/no_apple_gpu.xml",
    ];
    let dispatch = |out: &str| serde_json::from_str::<Value>(out).unwrap()["dispatch"].clone();
    let named = dispatch(
        &run(&format!(
            "analyze {} --spec {} --app-versions {} --prefs {} --format json",
            files[0], files[1], files[2], files[3]
        ))
        .1,
    );
    assert_eq!(named["rows"][0]["gate"], "preference");
    assert_eq!(
        dispatch(
            &run(&format!(
                "analyze {} {} {} {} --format json",
                files[3], files[2], files[1], files[0]
            ))
            .1
        ),
        named
    );
    let mut child = command("analyze - --format json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(&files.map(bytes).concat()).unwrap();
    assert_eq!(dispatch(&split(child.wait_with_output().unwrap()).1), named);
}

#[test]
fn fixing_twice_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (file, base) = (folder.path().join("spec.xml"), text("plan-classes/specs/edit_base.xml"));
    let fix = || split(command("lint --fix").arg(&file).output().unwrap()).1;
    let restored = [
        "bom",
        "bool_empty_pair",
        "bool_unclosed",
        "int_dotted",
        "int_leading_zero",
        "decimal_comma",
        "misspelt_end_tag",
        "missing_value_end_tag",
        "missing_class_end_tag",
        "missing_root_end_tag",
        "nbsp_in_value",
        "quoted_value",
        "root_namespace",
        "uppercase_root",
        "uppercase_tag",
    ];
    let for_review = [
        "misspelt_tag",
        "hash_comment",
        "duplicate_tag",
        "comments",
        "crlf",
        "bad_regex_leading_star",
    ];
    for spec in listing("plan-classes/specs").iter().filter(|name| name.contains("edit_")) {
        let is_among =
            |names: &[&str]| names.iter().any(|name| spec.ends_with(&format!("edit_{name}.xml")));
        fs::write(&file, bytes(spec)).unwrap();
        let (shown, once) = (fix(), fs::read_to_string(&file).unwrap());
        assert_eq!(shown.contains("MADE 0 EDITS"), once == text(spec), "{spec}");
        assert!(
            !is_among(&restored) || once == base && shown.contains("@@ line"),
            "{spec}: {once}"
        );
        assert!(!is_among(&for_review) || once == text(spec), "{spec}");
        assert!(
            fix().contains("MADE 0 EDITS") && fs::read_to_string(&file).unwrap() == once,
            "{spec}"
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_fix_keeps_link_mode_comments_and_line_ends() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("spec.xml"), folder.path().join("link.xml"));
    fs::write(&file, b"<plan_classes>\r\n<!-- caf\xe9 -->\r\n\t<plan_class>\r\n<name>a</name>\r\n</plan_classes>\r\n").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
    symlink(&file, &link).unwrap();
    assert!(command("lint --fix").arg(&link).output().unwrap().status.success());
    assert_eq!(fs::read(&file).unwrap(), b"<plan_classes>\r\n<!-- caf\xe9 -->\r\n\t<plan_class>\r\n<name>a</name>\r\n</plan_class>\r\n</plan_classes>\r\n");
    assert!(
        link.is_symlink() && fs::metadata(&file).unwrap().permissions().mode() & 0o777 == 0o664
    );
}

#[test]
fn colour_obeys_the_environment_and_a_closed_pipe_is_no_error() {
    let has_colour = |variables: &[&str]| {
        let mut command = command("analyze pastes/apple-m2-7x-no-work.txt");
        command
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(
        [
            has_colour(&[]),
            has_colour(&["CLICOLOR_FORCE"]),
            has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])
        ],
        [false, true, false]
    );
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        split(command("completions zsh").stdout(writer).output().unwrap()),
        (0, String::new(), String::new())
    );
    assert!(
        run("completions bash").1.contains("--app-versions")
            && run("analyze --help").1.contains("fpops_p95=1e10")
    );
}

#[cfg(not(feature = "opencl"))]
#[test]
fn probe_says_how_to_get_it() {
    let (status, _, error) = run("probe");
    assert!(status == 2 && error.contains("--features opencl"), "{error}");
}

/// `UPDATE=1 cargo test` writes them anew.
#[test]
fn generated_docs_are_current() {
    let findings = format!(
        "# Findings\n\nGenerated by `schedlens explain --format markdown`. Causes come before their effects.\n\n{}",
        run("explain --format markdown").1
    );
    for (name, content) in [("findings.md", findings), ("report.schema.json", run("schema").1)] {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
        if std::env::var_os("UPDATE").is_some() {
            fs::write(&file, &content).unwrap();
        }
        assert!(
            fs::read_to_string(file).unwrap() == content,
            "docs/{name} is out of date; run UPDATE=1 cargo test"
        );
    }
}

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
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(request("win_rtx3080", 777_003, 1).as_bytes()).unwrap();
    let files = [
        ("9_1_sched_request.xml", request("mac_m1_c7_20", 777_001, 1).into_bytes()),
        ("1_1_sched_request.xml", request("mac_m1_c8_0", 777_001, 2).into_bytes()),
        ("2_1_sched_request.xml", request("mac_m2_c7_24", 0, 1).into_bytes()),
        ("2_2_sched_request.xml", request("mac_m2_c7_24", 0, 1).into_bytes()),
        ("3_1_sched_request.xml.gz", zipped.finish().unwrap()),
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
        serde_json::json!({"name": "opencl_apple_gpu", "accepted": 1, "rejected": 4, "unknown": 0, "reasons": [{"name": "no_gpu", "hosts": 4}]})
    );
    assert_eq!(summary["unserved"][0], serde_json::json!({"name": "Apple M2", "hosts": 2}));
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
            .map(|line| line.replace(folder.path().to_str().unwrap(), ""))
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
