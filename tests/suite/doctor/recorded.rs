//! Against a mock that answers as a real client did, and that can be made to misbehave.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::common::command::{command, split};
use crate::common::*;
use crate::lifelike::assert_gpu;

const PASSWORD: &str = "open sesame";
/// The MD5 of the nonce `1.5` and the password.
const HASH: &str = "a33fb7eecdad1e3bd8f4f4ce3e3281eb";

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Stalls(&'static str),
    Cuts(&'static str),
}

struct Mock {
    port: u16,
    calls: Arc<Mutex<Vec<String>>>,
}

fn recorded(scenario: &str, call: &str, request: &str) -> Option<String> {
    listing(&format!("lifelike/{scenario}/rpc")).iter().map(|file| text(file)).find_map(
        |recording| {
            let (asked, reply) = recording.split_once('\u{3}')?;
            let url =
                asked.split_once("<url>").map_or("", |(_, rest)| rest.split('<').next().unwrap());
            (asked.contains(&format!("<{call}")) && request.contains(url)).then(|| reply.to_owned())
        },
    )
}

/// As a client answers its own computer.
fn serve(mut stream: TcpStream, scenario: &str, fault: Fault, calls: &Mutex<Vec<String>>) {
    let wrapped =
        |inside: &str| format!("<boinc_gui_rpc_reply>\n{inside}\n</boinc_gui_rpc_reply>\n\u{3}");
    let mut is_authorized = false;
    for request in BufReader::new(stream.try_clone().unwrap()).split(3).map_while(Result::ok) {
        let request = String::from_utf8(request).unwrap();
        let call = request.split(['<', '/', '>']).nth(3).unwrap();
        calls.lock().unwrap().push(call.to_owned());
        is_authorized |= request.contains(HASH);
        let is_open = call.starts_with("get_") && !call.ends_with("_config");
        let reply = match call {
            "auth1" => wrapped("<nonce>1.5</nonce>"),
            _ if !is_authorized && !is_open => wrapped("<unauthorized/>"),
            _ if call.starts_with("get_") => {
                recorded(scenario, call, &request).unwrap_or_else(|| wrapped("<error>no</error>"))
            }
            _ => wrapped("<success/>"),
        };
        match fault {
            Fault::Stalls(stalled) if stalled == call => continue,
            Fault::Cuts(cut) if cut == call => {
                return stream.write_all(&reply.as_bytes()[..reply.len() / 2]).unwrap();
            }
            _ => stream.write_all(reply.as_bytes()).unwrap(),
        }
        if call == "auth2" && !is_authorized {
            return;
        }
    }
}

impl Mock {
    fn start(scenario: &'static str, fault: Fault) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { port: listener.local_addr().unwrap().port(), calls: Arc::default() };
        let calls = mock.calls.clone();
        std::thread::spawn(move || {
            listener.incoming().flatten().for_each(|stream| serve(stream, scenario, fault, &calls))
        });
        mock
    }

    fn doctor(&self, password: &str, words: &str) -> (i32, String, String) {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        write!(file, "{password}\r\n").unwrap();
        let mut doctor =
            command(&format!("doctor --host 127.0.0.1:{} {words} --password-file", self.port));
        split(doctor.arg(file.path()).output().unwrap())
    }

    fn changes(&self) -> Vec<String> {
        let mut calls = self.calls.lock().unwrap().clone();
        calls.retain(|call| !call.starts_with("get_") && !call.starts_with("auth"));
        calls
    }
}

const SCENARIOS: [&str; 5] = ["l01", "l03", "l11", "l33", "l38"];

#[test]
fn every_stop_that_the_running_client_tells_is_found_and_nothing_is_changed() {
    let mut all = String::new();
    for scenario in SCENARIOS {
        let mock = Mock::start(scenario, Fault::None);
        let printed = mock.doctor(PASSWORD, "--format json").1;
        let report: Value = serde_json::from_str(&printed).unwrap();
        let mut rows = table("lifelike/expected.tsv");
        rows.retain(|row| row["scenario"] == scenario);
        rows.sort_by_key(|row| (row["project"].clone(), row["gpu"].clone()));
        for own in rows.chunk_by(|one, next| {
            (&one["project"], &one["gpu"]) == (&next["project"], &next["gpu"])
        }) {
            assert_gpu(&report, "rpc", own);
        }
        let state = text(&format!("lifelike/{scenario}/rpc/get_state.rpc"));
        for tag in ["<domain_name>", "<host_cpid>"] {
            let personal = state.split_once(tag).unwrap().1.split('<').next().unwrap();
            assert!(!printed.contains(personal), "{personal}");
        }
        let (status, checklist, _) = mock.doctor(PASSWORD, "--format text");
        assert_eq!(status == 1, checklist.contains("[!!]"), "{checklist}");
        assert_eq!(mock.changes(), [""; 0]);
        all += &format!("==== {scenario}: status {status}\n{checklist}\n");
    }
    insta::assert_snapshot!(all);
}

#[test]
fn what_fails_gets_a_line_and_the_rest_still_counts() {
    for (password, fault, line) in [
        ("wrong", Fault::None, "refused the password"),
        ("", Fault::None, "were not checked"),
        (PASSWORD, Fault::Cuts("get_messages"), "answer to get_messages was cut off"),
        (PASSWORD, Fault::Stalls("get_cc_status"), "did not answer get_cc_status in time"),
    ] {
        let (status, checklist, _) = Mock::start("l33", fault).doctor(password, "--format text");
        assert!(
            checklist.contains(line) && checklist.contains("are set not to use"),
            "{checklist}"
        );
        assert_eq!(status, 1);
    }
}

#[test]
fn a_closed_port_is_named_as_the_cause() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    // A port that is in use and not listening cannot be another test's.
    let held = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let mock = Mock { port: held.local_addr().unwrap().port(), calls: Arc::default() };
    let (status, _, error) = mock.doctor("", "--format text");
    assert!(status == 2 && error.contains("No client answers at that address"), "{error}");
}

#[test]
fn a_file_on_another_computer_is_shown_and_not_sent() {
    let mock = Mock::start("l38", Fault::None);
    let told = mock.doctor(PASSWORD, "--fix --yes").2;
    assert!(
        told.contains("<gpu_usage>0.5</gpu_usage>") && told.contains("not on this computer"),
        "{told}"
    );
    assert_eq!(mock.changes(), [""; 0]);
}
