//! From a new class to the pull request.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::command::{command, split};

const PROJECT_LIST: &str = "<boinc>\r\n  <app><name>sieve</name></app>\r\n  \
    <platform><name>x86_64-pc-linux-gnu</name></platform>\r\n</boinc>\r\n";
const TRAP: &str = "<plan_classes>\n<plan_class>\n<name>metal_apple_gpu</name>\n\
    <gpu_type>apple</gpu_type>\n<max_threads>010</max_threads>\n</plan_class>\n</plan_classes>\n";

fn write(project: &TempDir, path: &str, text: &str) {
    let path = project.path().join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

fn with_one_cpu_app() -> TempDir {
    let project = tempfile::tempdir().unwrap();
    write(&project, "project.xml", PROJECT_LIST);
    write(&project, "apps/sieve/1.09/x86_64-pc-linux-gnu/sieve_109", "program");
    project
}

fn run_in(project: &TempDir, words: &str) -> (i32, String, String) {
    split(command(words).current_dir(project).output().unwrap())
}

fn files(folder: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match std::fs::read_to_string(entry.path()) {
            Ok(text) => _ = found.insert(name, text),
            Err(_) => found.extend(
                files(&entry.path())
                    .into_iter()
                    .map(|(path, text)| (format!("{name}/{path}"), text)),
            ),
        }
    }
    found
}

/// Puts a program where each `version.xml` wants one.
fn add_programs(project: &TempDir) {
    for (path, text) in files(project.path()) {
        if let Some(folder) = path.strip_suffix("version.xml") {
            let name = text.split("physical_name>").nth(1).unwrap().trim_end_matches("</");
            write(project, &format!("{folder}{name}"), "program");
        }
    }
}

#[test]
fn the_guide_leads_from_a_cpu_app_to_a_metal_version_and_a_docker_variant() {
    let project = with_one_cpu_app();
    let (status, out, _) = run_in(&project, "new apple");
    assert_eq!(status, 0);
    insta::assert_snapshot!("new_apple", out);
    assert!(
        files(project.path())["apps/sieve/1.10/arm64-apple-darwin__metal_apple_gpu/version.xml"]
            .contains("<beta/>")
    );
    assert_eq!(run_in(&project, "check .").0, 1);
    assert_eq!(run_in(&project, "check . --without-programs").0, 0);
    add_programs(&project);
    assert_eq!(run_in(&project, "check .").0, 0);

    let before = files(project.path());
    let (status, _, error) = run_in(&project, "new docker --app fold");
    assert!(status == 2 && error.contains("crashes for every host"), "{error}");
    assert_eq!(files(project.path()), before);

    let (_, out, _) = run_in(&project, "new docker --app fold --server master");
    insta::assert_snapshot!("new_docker", out);
    add_programs(&project);
    let variant = json!({
        "cpu_type": "intel",
        "plan_class": "docker_cuda_nvidia",
        "file_infos": "",
        "file_refs": "<file_ref><open_name>job.toml</open_name></file_ref>",
    });
    write(
        &project,
        "buda_apps/fold/desc.json",
        r#"{"name": "fold", "min_nsuccess": 1, "max_total": 2}"#,
    );
    write(&project, "buda_apps/fold/intel_docker_cuda_nvidia/variant.json", &variant.to_string());
    let (status, out, _) = run_in(&project, "check . --server master");
    assert_eq!(status, 0, "{out}");
    assert!(run_in(&project, "check .").1.contains("scheduler-crashes"));
}

#[test]
fn every_kind_passes_check_and_overwrites_nothing() {
    let project = with_one_cpu_app();
    for kind in [
        "cuda --memory 2048",
        "opencl --doubles",
        "apple --old-macs --interface metal,opencl",
        "cuda",
    ] {
        let before = files(project.path());
        assert_eq!(run_in(&project, &format!("new {kind} --dry-run")).0, 0);
        assert_eq!(files(project.path()), before);
        let (_, out, error) = run_in(&project, &format!("new {kind}"));
        assert!(out.contains("simulated hosts: "), "{kind}: {out}{error}");
        let after = files(project.path());
        for (path, old) in before {
            let mut lines = after[&path].lines();
            assert!(old.lines().all(|line| lines.any(|own| own == line)), "{path}");
        }
        add_programs(&project);
        let (status, out, _) = run_in(&project, "check .");
        assert_eq!(status, 0, "{kind}: {out}");
    }
    assert!(project.path().join("apps/sieve/1.13/x86_64-pc-linux-gnu__cuda_nvidia_v2").exists());
}

#[test]
fn new_stops_where_it_would_guess_or_switch_a_class_off() {
    let project = with_one_cpu_app();
    assert!(run_in(&project, "new cuda --app seive").2.contains("no app seive, only sieve"));
    write(&project, "apps/nbody/2.00/x86_64-pc-linux-gnu__mt/nbody", "program");
    let before = files(project.path());
    assert!(run_in(&project, "new cuda").2.contains("nbody and sieve. Choose one"));
    assert!(run_in(&project, "new cuda --app sieve").2.contains("the project uses mt"));
    assert_eq!(files(project.path()), before);
}

#[test]
fn findings_are_annotated_at_their_file_and_line() {
    let project = tempfile::tempdir().unwrap();
    write(&project, "a,b/plan_class_spec.xml", TRAP);
    write(&project, "a,b/buda_apps/x\n::stop/desc.json", "{\n\n,");
    let (status, out, _) = run_in(&project, "check ./a,b --format github");
    assert_eq!(status, 1);
    assert!(
        out.contains("::error file=a%2Cb/plan_class_spec.xml,line=4,title=booked-as-cpu::"),
        "{out}"
    );
    assert!(out.contains("/desc.json,line=3,title=buda-misread::"), "{out}");
    assert!(out.lines().all(|line| line.contains(" file=a%2Cb/")), "{out}");

    let (_, out, _) =
        run_in(&project, "lint a,b/plan_class_spec.xml --format sarif --allow booked-as-cpu");
    let run = &serde_json::from_str::<Value>(&out).unwrap()["runs"][0];
    let results = run["results"].as_array().unwrap();
    let result = results.iter().find(|own| own["ruleId"] == "booked-as-cpu").unwrap();
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "a%2Cb/plan_class_spec.xml"}, "region": {"startLine": 4}})
    );
    assert_eq!(result["suppressions"][0]["kind"], "external");
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(results.iter().all(|own| rules.iter().any(|rule| rule["id"] == own["ruleId"])));
}

#[test]
fn check_mends_the_spec_and_keeps_json_apart_from_the_edits() {
    let project = tempfile::tempdir().unwrap();
    write(&project, "plan_class_spec.xml", TRAP);
    let (_, out, aside) = run_in(&project, "check . --fix --format json");
    assert!(files(project.path())["plan_class_spec.xml"].contains(">10<"));
    assert!(
        aside.contains("MADE 1 EDIT") && serde_json::from_str::<Value>(&out).is_ok(),
        "{aside}"
    );
}

#[test]
fn the_action_fails_a_change_that_loses_hosts() {
    let project = with_one_cpu_app();
    run_in(&project, "new cuda");
    let binaries =
        Path::new(env!("CARGO_BIN_EXE_schedlens")).parent().unwrap().display().to_string();
    let shell = |script: &str| {
        let mut shell = Command::new("bash");
        shell
            .args(["-ec", script])
            .current_dir(&project)
            .env("PATH", format!("{binaries}:{}", env!("PATH")));
        shell.envs([
            ("PROJECT", "."),
            ("AGAINST", "HEAD"),
            ("SERVER", "1.6"),
            ("ARGUMENTS", "--without-programs"),
        ]);
        split(shell.output().unwrap())
    };
    let action = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/lib/check-in-workflow");
    shell("git init -q; git add .; git -c user.name=a -c user.email=a@example.org commit -qm a");
    assert_eq!(shell(action).0, 0);
    let spec = std::fs::read_to_string(project.path().join("plan_class_spec.xml")).unwrap();
    write(
        &project,
        "plan_class_spec.xml",
        &spec.replace("<cuda/>", "<cuda/><min_gpu_ram_mb>8000</min_gpu_ram_mb>"),
    );
    let (status, out, _) = shell(action);
    assert!(status == 1 && out.contains("::error file=plan_class_spec.xml,title=hosts::"), "{out}");
}

#[test]
fn an_upgrade_ends_with_what_bears_on_the_project() {
    let project = tempfile::tempdir().unwrap();
    let notes = |spec: &str, servers: &str| {
        write(
            &project,
            "plan_class_spec.xml",
            &format!("<plan_classes><plan_class><name>a</name>{spec}</plan_class></plan_classes>"),
        );
        let (_, out, _) = run_in(&project, &format!("check . {servers}"));
        out.split("WHAT ELSE CHANGES")
            .nth(1)
            .unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let from_1_4 = notes("<host_summary_regex>x</host_summary_regex>", "--against-server 1.4");
    assert!(
        from_1_4.contains("In a, host_summary_regex is ignored")
            && from_1_4.contains("hostinfo.php"),
        "{from_1_4}"
    );
    assert!(!from_1_4.contains("docker") && !from_1_4.contains("utf8mb4"), "{from_1_4}");
    let to_master =
        notes("<docker/><gpu_type>nvidia</gpu_type>", "--against-server 1.6 --server master");
    assert!(
        to_master.contains("On Windows, a now needs") && !to_master.contains("serialnum"),
        "{to_master}"
    );
    assert_eq!(notes("<docker/>", "--against-server master"), "");
}
