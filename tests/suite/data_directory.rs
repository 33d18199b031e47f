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
    assert!(status == 2 && error.contains("stdoutdae.old that of another"), "{error}");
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
