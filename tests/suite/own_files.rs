//! A report, facts file, link or probe is a document like any other.

use crate::common::*;
use schedlens::{ErrorKind, Format, Input, Server};
use serde_json::Value;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

fn with_margin(text: &str, margin: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}\n")).collect()
}

/// As people and Windows save and quote a file.
fn rewritten(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let escaped =
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    let mut forms = vec![
        ("PowerShell", utf16(&crlf, u16::to_le_bytes)),
        ("big-endian", utf16(text, u16::to_be_bytes)),
        ("Notepad", format!("\u{feff}{crlf}").into()),
        ("fenced", format!("Here {{it}} is:\n\n```json\n{text}\n```\nThanks").into()),
        ("BBCode", format!("See [code]{text}[/code] for more").into()),
        ("quoted", format!("You wrote:\n{}", with_margin(text, "> > ")).into()),
        ("indented", with_margin(text, "    ").into()),
        ("HTML", format!("<pre>{escaped}</pre>").into()),
    ];
    if let Ok(value) = serde_json::from_str::<Value>(text) {
        forms.push(("sorted keys on one line", value.to_string().into()));
        forms.push(("sorted keys", format!("{value:#}").into()));
    }
    forms
}

fn old_mac() -> Input {
    paste(bytes("planted/s74/event_log.txt")).spec(bytes("dispatch/specs/type-apple.xml"))
}

#[test]
fn every_stored_format_opens_the_same_however_it_was_saved() {
    let link = format!("https://example.org/lens/{}", text("../formats/link-1.txt").trim());
    let mut files =
        vec![link, analyze(&old_mac()).render(Format::Json), old_mac().to_facts(true).unwrap()];
    for name in ["facts-1.json", "facts-2.json", "facts-3.json", "report-1.json", "probe-1.txt"] {
        files.push(text(&format!("../formats/{name}")));
    }
    files.extend(listing("../formats/released/reports").iter().map(|file| text(file)));
    for file in files {
        let clean = substance(&analyze(&paste(file.as_str())));
        for (form, bytes) in rewritten(&file) {
            let report = schedlens::analyze(&paste(bytes))
                .unwrap_or_else(|error| panic!("{form}: {error} in {file:.60}"));
            assert_eq!(difference(&substance(&report), &clean), None, "{form}: {file:.60}");
        }
    }
}

#[test]
fn a_link_opens_although_a_mail_program_broke_it() {
    let link = text("../formats/link-1.txt");
    let pieces: Vec<_> = link.trim().as_bytes().chunks(72).map(String::from_utf8_lossy).collect();
    let broken = format!("> {}\n\nThanks a lot", pieces.join("\n> "));
    assert_eq!(analyze(&paste(broken)).verdict, analyze(&paste(link.as_str())).verdict);
    assert!(matches!(refusal(&paste(&link[..200])), ErrorKind::Damaged(_)));
}

fn refusal(input: &Input) -> ErrorKind {
    schedlens::analyze(input).unwrap_err().kind().clone()
}

#[test]
fn a_stored_file_that_is_cut_off_is_refused_and_not_half_read() {
    for file in [analyze(&old_mac()).render(Format::Json), old_mac().to_facts(true).unwrap()] {
        let cut = &file[..file.len() - 30];
        assert!(matches!(refusal(&paste(cut)), ErrorKind::Damaged(_)), "{cut:.60}");
    }
}

#[test]
fn a_report_for_people_is_recognised() {
    let lint = Input::new().spec(bytes("dispatch/specs/type-apple_gpu.xml"));
    let pastes = listing("pastes").into_iter().filter(|file| file.ends_with(".txt"));
    for input in pastes.map(|file| paste(bytes(&file))).chain([lint, old_mac()]) {
        for format in [Format::Text, Format::Markdown, Format::Bbcode] {
            let written = analyze(&input).render_all(format);
            assert!(
                matches!(refusal(&paste(written.as_str())), ErrorKind::WrongKind(_)),
                "{written}"
            );
        }
    }
}

#[test]
fn options_that_cannot_apply_to_a_saved_report_are_refused() {
    let report = paste(bytes("../formats/report-1.json"));
    let inputs = [
        report.clone().server(Server::V1_4),
        report.clone().set("client", "8.2.15"),
        report.clone().spec("<plan_classes/>"),
        report.clone().class("mt"),
        report.document("log", bytes("h200/event_log.txt")),
    ];
    for input in inputs {
        assert!(
            matches!(refusal(&input), ErrorKind::BadOption(words) if words.contains("saved report is fixed"))
        );
    }
}

fn assert_reader_sees_the_same(input: &Input, name: &str) {
    let Ok(sent) = schedlens::analyze(input) else { return };
    let read = analyze(&paste(input.to_facts(true).unwrap()));
    if !codes(&read).contains(&"link-incomplete") {
        assert_eq!((&read.verdict, &read.projects), (&sent.verdict, &sent.projects), "{name}");
        let answers = |report: &schedlens::Report| {
            report.plan_classes.iter().map(|class| class.verdict).collect::<Vec<_>>()
        };
        assert_eq!(answers(&read), answers(&sent), "{name}");
    }
}

#[test]
fn the_reader_of_a_link_gets_the_senders_verdict() {
    let scenarios = listing("planted").into_iter().filter(|name| !name.ends_with(".tsv"));
    let folders =
        ["pastes", "field", "h200", "dispatch/logs", "dispatch/replies"].map(str::to_owned);
    let entries = folders.into_iter().chain(scenarios).flat_map(|folder| listing(&folder));
    for file in entries.filter(|entry| path(entry).is_file()) {
        assert_reader_sees_the_same(&paste(bytes(&file)), &file);
    }
    let request = bytes("dispatch/requests/m2-8.0-both.xml");
    for cut in (200..request.len()).step_by(150) {
        assert_reader_sees_the_same(&paste(&request[..cut]), &format!("cut at {cut}"));
    }
    for spec in listing("plan-classes/specs").iter().filter(|spec| !spec.contains("utf16")) {
        assert_reader_sees_the_same(&paste(request.clone()).spec(bytes(spec)), spec);
    }
}

#[test]
fn the_reader_is_told_when_the_projects_files_were_left_out() {
    let read = |with_files| analyze(&paste(old_mac().to_facts(with_files).unwrap()));
    assert!(codes(&read(false)).contains(&"link-incomplete"));
    assert!(!codes(&read(true)).contains(&"link-incomplete"));
}

#[test]
fn a_what_if_is_marked_in_every_format_and_the_reply_is_about_the_real_host() {
    let old_mac = paste(bytes("planted/s74/gpuniverse/sched_request.xml"));
    let (real, supposed) = (analyze(&old_mac), old_mac.set("client", "8.2.15"));
    let reopened = paste(analyze(&supposed).render(Format::Json));
    let linked = paste(supposed.to_facts(true).unwrap());
    for input in [supposed, reopened, linked] {
        let report = analyze(&input);
        assert_ne!(report.verdict.outcome, real.verdict.outcome);
        assert_eq!((&report.reply, &report.replies), (&real.reply, &real.replies));
        assert_eq!(report.what_ifs, ["client = 8.2.15"]);
        for format in [Format::Text, Format::Markdown, Format::Bbcode] {
            assert!(report.render(format).starts_with("What if client"), "{format:?}");
        }
    }
    assert!(real.what_ifs.is_empty());
}
