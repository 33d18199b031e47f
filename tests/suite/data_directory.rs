//! A client's data directory, as a folder or a zip file, and whose documents are whose.

use std::fs;
use std::io::Write;

use crate::common::command::run;
use crate::common::*;
use serde_json::Value;

const CRASHING: &str = "lifelike/l16/data";

fn files_of(folder: &str) -> Vec<(String, Vec<u8>)> {
    let files = listing(folder).into_iter().filter(|file| path(file).is_file());
    files.map(|file| (file.rsplit('/').next().unwrap().to_owned(), bytes(&file))).collect()
}

fn report_of(words: &str) -> Value {
    let (_, report, error) = run(&format!("analyze {words} --format json"));
    serde_json::from_str(&report).expect(&error)
}

fn zipped(files: &[(String, Vec<u8>)]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut zip = zip::ZipWriter::new(file.as_file());
    for (name, bytes) in files {
        zip.start_file(
            format!("Jane Doe\\BOINC\\{name}"),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
    file
}

#[test]
fn a_zip_gives_the_diagnosis_of_its_folder_and_none_of_its_names() {
    let mut files = files_of(CRASHING);
    files.push(("sched_reply_Jane's laptop.xml".to_owned(), b"hello".to_vec()));
    let zip = zipped(&files);
    let (report, of_folder) = (report_of(zip.path().to_str().unwrap()), report_of(CRASHING));
    assert_eq!(report["verdict"]["cause"], "task_failed");
    assert_eq!(
        (&report["verdict"], &report["projects"]),
        (&of_folder["verdict"], &of_folder["projects"])
    );
    assert!(!report.to_string().contains("Jane"));
}

#[test]
fn a_zip_that_is_cut_or_holds_something_else_is_named_as_such() {
    let other = zipped(&[("notes.txt".to_owned(), b"hello".to_vec())]);
    let cut = zipped(&files_of(CRASHING));
    cut.as_file().set_len(2000).unwrap();
    for (file, cause) in [(other, "holds no data directory"), (cut, "damaged or cut short")] {
        let (status, _, error) = run(&format!("analyze {}", file.path().display()));
        assert!(status == 2 && error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files_of(CRASHING) {
        let is_spoilt = name == "client_state.xml";
        fs::write(folder.path().join(name), if is_spoilt { vec![0; 500] } else { bytes }).unwrap();
    }
    let report = report_of(folder.path().to_str().unwrap());
    assert_eq!(report["verdict"]["cause"], "task_failed");
    assert!(
        report["set_aside"].to_string().contains("client_state.xml: "),
        "{}",
        report["set_aside"]
    );
}

#[test]
fn no_secret_of_a_directory_reaches_any_format() {
    for scenario in ["l03", "l21", "l38"] {
        let folder = format!("lifelike/{scenario}/data");
        let mut secrets = vec![text(&format!("{folder}/gui_rpc_auth.cfg")).trim().to_owned()];
        for (_, bytes) in files_of(&folder) {
            let file = String::from_utf8(bytes).unwrap();
            for tag in ["<authenticator>", "<domain_name>"] {
                secrets.extend(
                    file.split_once(tag)
                        .map(|(_, rest)| rest.split('<').next().unwrap().to_owned()),
                );
            }
        }
        assert!(secrets.len() > 3);
        for format in ["text", "json", "markdown", "bbcode"] {
            let (_, report, error) = run(&format!("analyze {folder} --all --format {format}"));
            assert!(error.is_empty() && secrets.iter().all(|secret| !report.contains(secret)));
        }
    }
}

#[test]
fn logs_of_two_computers_are_refused_and_those_of_one_are_not() {
    let (status, _, error) =
        run("analyze lifelike/l16/data/stdoutdae.txt lifelike/l18/data/stdoutdae.old");
    assert!(status == 2 && error.contains("stdoutdae.old is from another"), "{error}");
    assert_eq!(run("analyze lifelike/l18/data/stdoutdae.txt lifelike/l18/data/stdoutdae.old").0, 0);
}

#[test]
fn the_logs_computer_id_picks_its_request_from_a_scheduler_log() {
    let log = text("faults/host999-event-log.txt");
    let with_server_log = |log: &str| {
        analyze(&paste(log).document("server", bytes("faults/host999-then-host1-scheduler.log")))
    };
    let chosen = with_server_log(&log).requests.into_iter().find(|request| request.chosen);
    assert_eq!(chosen.unwrap().number, 1);
    let stranger = with_server_log(&log.replace("ID 999", "ID 777"));
    assert!(stranger.set_aside[0].contains("no request from this computer"));
    assert!(stranger.inputs.iter().all(|input| input.kind != "scheduler log"));
}

#[test]
fn the_later_of_two_logs_counts_in_either_order() {
    for pair in [
        ["pastes/german-driver-too-old.txt", "faults/old-2023-scheduler.log"],
        ["faults/yy-new.txt", "faults/yy-old.txt"],
    ] {
        let alone = &report_of(pair[0])["verdict"];
        for [one, other] in [pair, [pair[1], pair[0]]] {
            let both = &report_of(&format!("{one} {other}"))["verdict"];
            assert_eq!(
                (&both["outcome"], &both["cause"]),
                (&alone["outcome"], &alone["cause"]),
                "{one}"
            );
        }
    }
}

/// A copy that a test can change, without the log, as a Linux package leaves it.
fn without_log(scenario: &str) -> tempfile::TempDir {
    let copy = copy_of(&[&format!("lifelike/{scenario}/data")]);
    fs::remove_file(copy.path().join("stdoutdae.txt")).unwrap();
    copy
}

fn first_cause(folder: &tempfile::TempDir) -> Value {
    report_of(folder.path().to_str().unwrap())["verdict"]["cause"].clone()
}

#[test]
fn without_a_log_the_slots_and_the_last_request_show_what_befalls_the_tasks() {
    assert_eq!(first_cause(&without_log("l09")), "task_postponed");
    assert_eq!(first_cause(&without_log("l02")), "download_failed");
    assert_eq!(first_cause(&without_log("l07")), Value::Null);
}

#[test]
fn a_slots_output_counts_for_its_own_project_and_only_for_a_gpu_task() {
    let with_complaint_in = |slot: u32| {
        let folder = without_log("l09");
        let slots = folder.path().join("slots");
        fs::remove_dir_all(&slots).unwrap();
        fs::create_dir_all(slots.join(slot.to_string())).unwrap();
        let complaint =
            "../../projects/x/app: error while loading shared libraries: libz.so.1: cannot open";
        fs::write(slots.join(format!("{slot}/stderr.txt")), complaint).unwrap();
        report_of(folder.path().to_str().unwrap())["verdict"].clone()
    };
    let (of_gpu, of_cpu) = (with_complaint_in(0), with_complaint_in(2));
    assert_eq!((&of_gpu["project"], &of_gpu["cause"]), (&"FoldGrid".into(), &"task_failed".into()));
    assert_eq!(of_cpu["actor"], "nobody");
}

#[test]
fn an_app_info_without_the_gpu_keeps_it_from_that_project() {
    let folder = without_log("l20");
    let project = folder.path().join("projects/pulsar.example.org");
    fs::create_dir_all(&project).unwrap();
    let own = "<app_info><app_version><app_name>a</app_name></app_version></app_info>";
    fs::write(project.join("app_info.xml"), own).unwrap();
    fs::remove_file(folder.path().join("sched_reply_pulsar.example.org.xml")).ok();
    assert_eq!(first_cause(&folder), "app_info");
}

#[test]
fn a_log_is_refused_beside_another_computers_state_or_log() {
    let (log, state) =
        (text("lifelike/l11/data/stdoutdae.txt"), text("lifelike/l11/data/client_state.xml"));
    let name = state.split_once("<domain_name>").unwrap().1.split('<').next().unwrap();
    let renamed = state.replace(name, "elsewhere");
    let stranger = renamed.replace("<hostid>", "<hostid>9");
    assert!(schedlens::analyze(&paste(&*log).document("state", renamed)).is_ok());
    let refusal = schedlens::analyze(&paste(&*log).document("state", stranger)).unwrap_err();
    assert!(refusal.to_string().contains("state is from another"), "{refusal}");

    let other = log.replace(name, "elsewhere").replace("Computer ID ", "Computer ID 9");
    let refusal = schedlens::analyze(&paste(log + &other)).unwrap_err();
    assert!(refusal.to_string().contains("two computers"), "{refusal}");
}
