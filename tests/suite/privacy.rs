//! Only recognised data reaches a report, a reply, a diff or a link, whatever stands around it.

use crate::common::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use schedlens::{Format, Input, Voice};

const FORMATS: [Format; 4] = [Format::Text, Format::Json, Format::Markdown, Format::Bbcode];

/// A part of each of: a name, an address, a path and a password.
const MARKS: [&str; 4] = ["Wombatson", "203.0.113", "quokka", "hunter2"];

const STRAY_LINES: [&str; 12] = [
    "Regards, Ann Wombatson",
    "Ann Wombatson <ann@quokka.example> wrote:",
    "ann@quokka:~/projects/x$ ",
    "C:\\Users\\quokka> type log.txt",
    "Last login from 203.0.113.9",
    "/home/quokka/boinc/stdoutdae.txt",
    "my password is hunter2",
    "<!-- Ann Wombatson, 203.0.113.9, hunter2 -->",
    "<db_passwd>hunter2</db_passwd>",
    "<config><db_host>203.0.113.9</db_host><db_passwd>hunter2</db_passwd></config>",
    "25-Dec-2026 11:50:53 [---] Data directory: /home/quokka",
    "25-Dec-2026 11:50:53 [---] Host name: Wombatson",
];

/// What `grep -H` and `grep -n` put before every line.
const PREFIXES: [&str; 3] = ["", "/home/quokka/log.txt:", "/home/quokka/log.txt:17:"];

#[derive(Debug, Clone, Copy)]
enum Slot {
    Document,
    Spec,
    AppVersions,
    Preferences,
    Config,
}

/// Every kind of document, by at least one file.
fn documents() -> Vec<String> {
    let mut files = vec![
        "planted/s78/event_log.txt",
        "planted/s78/client_state.xml",
        "dispatch/requests/m2-8.0-both.xml",
        "dispatch/replies/builtin-7x-both.master.xml",
        "dispatch/logs/model-opencl-7x-both.1.6.log",
        "dispatch/app-versions/newer-beta.tsv",
        "dispatch/prefs/no_apple_gpu.xml",
        "gates/configs/ban-two.xml",
        "gates/config-aux/sieve-gpu-2.xml",
        "dispatch/specs/type-apple.xml",
        "client/machines/apple-m2.system_profiler.txt",
        "faults/scheduler-prompt.log",
        "site/hosts/1.6-02-owner.html",
        "site/hosts/1.6-09-de.txt",
        "site/hosts/master-05-owner.txt",
        "site/host-row.tsv",
        "site/host-row-vertical.txt",
        "../formats/probe-1.txt",
        "../formats/facts-1.json",
        "../formats/link-1.txt",
    ]
    .into_iter()
    .map(str::to_owned)
    .collect::<Vec<_>>();
    for folder in ["pastes", "field", "h200"] {
        files.extend(listing(folder).into_iter().filter(|file| !file.ends_with(".json")));
    }
    files.extend(listing("client/captures/8.2.15-apple/apple-m2"));
    files.extend(listing("plan-classes/specs").into_iter().filter(|file| file.contains("edit_")));
    files
}

fn outputs(input: &Input) -> String {
    let report = match schedlens::analyze(input) {
        Ok(report) => report,
        Err(error) => return error.to_string(),
    };
    let mut shown = input.to_facts(true).unwrap_or_default();
    for format in FORMATS {
        shown += &report.render_all(format);
        shown += &report.render_reply_as(Voice::Admin, format);
        shown += &report.render_reply_as(Voice::Helper, format);
    }
    shown
}

fn leak(input: &Input) -> Option<String> {
    let shown = outputs(input);
    let at = MARKS.iter().find_map(|mark| shown.find(mark))?;
    Some(format!("{:.240}", &shown[shown.floor_char_boundary(at.saturating_sub(160))..]))
}

/// The text in one slot, and ordinary files in those that it needs to be looked at.
fn given_as(slot: Slot, text: String) -> Input {
    let mac = paste(bytes("dispatch/requests/m2-8.0-both.xml"));
    match slot {
        Slot::Document => paste(text),
        Slot::Spec => mac.spec(text),
        Slot::Config => mac.config(text),
        Slot::AppVersions => mac.app_versions(text),
        Slot::Preferences => mac.preferences(text).spec(bytes("dispatch/specs/type-apple_gpu.xml")),
    }
}

fn slots() -> impl Strategy<Value = Slot> {
    select(vec![
        Slot::Document,
        Slot::Document,
        Slot::Document,
        Slot::Spec,
        Slot::Spec,
        Slot::AppVersions,
        Slot::Preferences,
        Slot::Config,
    ])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6000, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn stray_text_around_and_inside_any_document_reaches_no_output(
        file in select(documents()),
        slot in slots(),
        prefix in select(PREFIXES.to_vec()),
        around in [select(STRAY_LINES.to_vec()), select(STRAY_LINES.to_vec())],
        inside in proptest::collection::vec((any::<Index>(), select(STRAY_LINES.to_vec())), 0..4),
    ) {
        let original = String::from_utf8_lossy(&bytes(&file)).into_owned();
        let mut lines: Vec<_> = original.lines().map(|line| format!("{prefix}{line}")).collect();
        for (place, line) in inside {
            lines.insert(place.index(lines.len() + 1), line.to_owned());
        }
        let text = format!("{}\n{}\n{}", around[0], lines.join("\n"), around[1]);
        prop_assert_eq!(leak(&given_as(slot, text)), None);
    }
}

#[test]
fn text_behind_a_tag_or_inside_it_reaches_no_output() {
    let note = "ask Wombatson, pw hunter2";
    for (class, flag) in [
        ("<plan_class>".to_owned(), format!("<opencl>true</opencl> {note}")),
        ("<plan_class>".to_owned(), format!("<opencl/> {note}<cuda>yes</cuda>")),
        ("<plan_class>".to_owned(), format!("<opencl note=\"{note}\">true</opencl>")),
        ("<plan_class from=\"/home/quokka/a.xml\">".to_owned(), "<opencl/>".to_owned()),
    ] {
        let spec = format!(
            "<plan_classes>\n{class}<name>x</name><gpu_type>nvidia</gpu_type>\n{flag}\n</plan_class></plan_classes>"
        );
        let input = Input::new().spec(spec);
        assert!(analyze(&input).findings.iter().any(|finding| finding.fix.is_some()), "{flag}");
        assert_eq!(leak(&input), None);
    }
}

#[test]
fn the_marks_are_seen_where_they_are_data() {
    let spec = text("dispatch/specs/type-apple.xml").replace("opencl_apple_gpu", "quokka");
    assert!(leak(&Input::new().spec(spec)).is_some());
}

#[test]
fn a_prompt_behind_a_scheduler_log_changes_nothing() {
    let log = text("faults/scheduler-prompt.log");
    let (clean, _) = log.rsplit_once("someone@").unwrap();
    let verdict = analyze(&paste(log.as_str())).verdict;
    assert_eq!(verdict, analyze(&paste(clean)).verdict);
    assert!(verdict.sentence.contains("mac_legacy") && verdict.sentence.contains("no OpenCL"));
}

#[test]
fn no_output_names_the_user_that_a_class_is_for() {
    let spec = "<plan_classes><plan_class><name>x</name><user_id>471147</user_id><user_id>471147</user_id></plan_class></plan_classes>";
    let shown = outputs(&given_as(Slot::Spec, spec.to_owned()).set("user_id", "829982"));
    assert!(shown.contains("user_id") && !shown.contains("471147") && !shown.contains("829982"));
}

#[test]
fn other_columns_of_app_versions_are_not_quoted() {
    let versions =
        "app,platform,version_num,plan_class,note\na,arm64-apple-darwin,1,undefined,ask Wombatson";
    let input = Input::new().app_versions(versions);
    assert!(codes(&analyze(&input)).contains(&"class-undefined"));
    assert_eq!(leak(&input), None);
}

#[test]
fn the_personal_fields_of_an_owners_page_and_a_host_row_reach_no_output() {
    let personal = [
        "example-host",
        "host-a",
        "box-af89",
        "Example Phone",
        "192.0.2.",
        "127.0.1.1",
        "a05fc4a4",
    ];
    for file in [
        "site/hosts/1.6-02-owner.html",
        "site/hosts/1.6-29-owner.txt",
        "site/hosts/master-05-owner.txt",
        "site/host-row.tsv",
        "site/host-row-vertical.txt",
    ] {
        let marked = personal.iter().fold(text(file), |text, field| text.replace(field, "quokka"));
        let input = paste(marked.as_str()).spec(bytes("site/plan_class_spec.xml"));
        assert!(marked.contains("quokka") && schedlens::analyze(&input).is_ok(), "{file}");
        assert_eq!(leak(&input), None, "{file}");
    }
}

#[test]
fn no_report_of_the_command_holds_a_files_name_or_path() {
    use crate::common::command::{command, split};

    let scratch = tempfile::tempdir().unwrap();
    let home = scratch.path().join("quokka");
    std::fs::create_dir_all(home.join("requests")).unwrap();
    let request = "dispatch/requests/m2-8.0-both.xml";
    let table = bytes("site/host-table-1.6.tsv");
    for (name, bytes) in [
        ("Ann Wombatson.txt", bytes("pastes/german-driver-too-old.txt")),
        ("sched_request_Wombatson.xml", bytes(request)),
        ("Wombatson.json", bytes("../formats/facts-1.json")),
        ("Wombatson.xml", bytes("dispatch/specs/type-apple.xml")),
        ("requests/1_0_sched_request.xml", bytes(request)),
        ("requests/2_0_sched_request.xml", Vec::new()),
        ("hosts.tsv", table[..table.len() - 50].to_vec()),
    ] {
        std::fs::write(home.join(name), bytes).unwrap();
    }
    let shown = |words: &str, files: &[&str]| {
        let paths = files.iter().map(|name| home.join(name));
        let (status, out, error) = split(command(words).args(paths).output().unwrap());
        assert!(
            status != 2 && !MARKS.iter().any(|mark| out.contains(mark)),
            "{words}: {out}{error}"
        );
        out
    };
    let documents =
        ["Ann Wombatson.txt", "sched_request_Wombatson.xml", "Wombatson.json", "Wombatson.xml"];
    for format in ["text", "json", "markdown", "bbcode"] {
        assert!(
            shown(&format!("analyze --all --format {format}"), &documents).contains("event log")
        );
        shown(&format!("lint --format {format}"), &["Wombatson.xml"]);
    }
    for format in ["text", "json", "csv"] {
        let words = format!("fleet --against-server 1.4 --format {format}");
        let out = shown(&words, &["requests", "hosts.tsv"]);
        assert!(
            out.contains("requests/1_0_sched_request.xml") && out.contains("hosts.tsv"),
            "{out}"
        );
    }
}
