//! No panic, no leak, no markup, and a refusal at each limit.

use std::cell::RefCell;

use crate::common::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use regex_lite::Regex;
use schedlens::{Classifier, Format, Input, Report, Server};
use serde_json::Value;

const FORMATS: [Format; 4] = [Format::Text, Format::Json, Format::Markdown, Format::Bbcode];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5036), failure_persistence: None, ..Config::default() }
}

fn assert_places_inside(value: &Value, length: u64) {
    if let (Some(start), Some(end)) = (value["start"].as_u64(), value["end"].as_u64()) {
        assert!(start <= end && end <= length, "{value}");
    }
    let children = value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|fields| fields.values()));
    children.for_each(|child| assert_places_inside(child, length));
}

fn exercise(input: &Input, length: usize) -> Option<Report> {
    let report = schedlens::analyze(input).ok()?;
    assert_places_inside(&json(&report), length as u64);
    assert!(!report.render(Format::Markdown).is_empty());
    Some(report)
}

fn fixtures() -> Vec<String> {
    let folders = [
        "pastes",
        "h200",
        "plan-classes/hosts",
        "dispatch/logs",
        "dispatch/replies",
        "dispatch/app-versions",
        "../formats",
    ];
    let all = folders
        .iter()
        .flat_map(|folder| listing(folder))
        .chain(captures().iter().flat_map(|capture| listing(capture)).collect::<Vec<_>>());
    all.filter(|name| path(name).is_file())
        .filter(|name| !name.starts_with("pastes") || name.ends_with(".txt"))
        .collect()
}

/// A place, how much to take out, and what to put in.
fn wounds() -> impl Strategy<Value = Vec<(prop::sample::Index, usize, Vec<u8>)>> {
    let pieces = [
        "<",
        ">",
        "</",
        "&",
        "\n",
        "\"",
        "<!--",
        "<coproc>",
        "\u{20ac}",
        "-",
        "99999999999999999999",
        "1e308",
        "12:00:00",
        "[code]",
        "(",
        "\u{1b}[",
    ];
    let insert = prop_oneof![
        prop::sample::select(pieces.to_vec()).prop_map(|piece| piece.as_bytes().to_vec()),
        prop::collection::vec(any::<u8>(), 0..3)
    ];
    prop::collection::vec(
        (any::<prop::sample::Index>(), prop_oneof![0..3usize, 0..400usize], insert),
        1..6,
    )
}

fn wounded(mut bytes: Vec<u8>, wounds: Vec<(prop::sample::Index, usize, Vec<u8>)>) -> Vec<u8> {
    for (place, length, insert) in wounds {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..(start + length).min(bytes.len()), insert);
    }
    bytes
}

/// Documents in which every secret or personal value is marked.
fn marked_documents() -> Vec<String> {
    let personal_element = Regex::new(
        "(?s)<(authenticator|domain_name|ip_addr|host_cpid|cross_project_id|user_name|team_name|\
         email_hash|external_cpid|distro_name|source_project)>.*?</",
    )
    .unwrap();
    let mut documents = Vec::new();
    for file in [
        "plan-classes/hosts/win_three_vendors_wsl_gpu.xml",
        "client/captures/8.2.15-apple/apple-m2/client_state.xml",
        "dispatch/replies/builtin-7x-both.master.xml",
    ] {
        documents
            .push(personal_element.replace_all(&text(file), "<$1>PRIVATEVALUE</").into_owned());
    }
    let mut log = text("client/captures/8.2.15-apple/apple-m2--upgrade-from-7.20.5/event_log.txt");
    for value in ["example-host", "/var/lib/boinc", "job_1"] {
        log = log.replace(value, "PRIVATEVALUE");
    }
    documents.push(log);
    documents.push(
        text("dispatch/logs/model-opencl-7x-both.1.6.log").replace("192.0.2.10", "PRIVATEVALUE"),
    );
    assert!(documents.iter().all(|document| document.contains("PRIVATEVALUE")));
    documents
}

fn assert_no_leak(input: &Input) {
    let shown = match schedlens::analyze(input) {
        Ok(report) => FORMATS
            .map(|format| {
                report.render_all(format) + &report.render_reply_as(report.usual_voice(), format)
            })
            .concat(),
        Err(error) => error.to_string(),
    };
    assert_eq!(shown.lines().find(|line| line.contains("PRIVATEVALUE")), None);
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_spec_gives_no_panic_and_no_stray_span(file in prop::sample::select(listing("plan-classes/specs")).prop_filter("small", |name| name.contains("edit_")), wounds in wounds()) {
        let bytes = wounded(bytes(&file), wounds);
        exercise(&Input::new().spec(bytes.clone()).server(Server::Master), bytes.len()).unwrap();
    }

    #[test]
    fn damage_never_lets_a_personal_value_out(document in prop::sample::select(marked_documents()), wounds in wounds(), joins_lines: bool) {
        let document = if joins_lines { document.replace('\n', " ") } else { document };
        let bytes = wounded(document.into_bytes(), wounds);
        assert_no_leak(&paste(bytes).spec(crate::common::bytes("plan-classes/specs/apple_working.xml")));
    }
}

/// A refusal is a fair answer to damage, but it exercises little. So most inputs must be read.
fn assert_mostly_read(were_read: &[bool]) {
    let read = were_read.iter().filter(|&&was_read| was_read).count();
    println!("{read} of {} were read", were_read.len());
    assert!(2 * read > were_read.len());
}

#[test]
fn a_damaged_document_gives_no_panic_and_no_stray_span() {
    let were_read = RefCell::new(Vec::new());
    let cases = (prop::sample::select(fixtures()), wounds());
    let result = TestRunner::new(seeded(1500)).run(&cases, |(file, wounds)| {
        let bytes = wounded(bytes(&file), wounds);
        were_read.borrow_mut().push(exercise(&paste(bytes.clone()), bytes.len()).is_some());
        Ok(())
    });
    result.unwrap();
    assert_mostly_read(&were_read.borrow());
}

#[test]
fn every_fixture_can_be_cut() {
    let mut were_read = Vec::new();
    for (index, file) in fixtures().iter().enumerate() {
        let bytes = bytes(file);
        // Short files are cut at every byte, long ones at a stride that differs from file to file.
        let stride = if bytes.len() < 800 && file.starts_with("pastes") {
            1
        } else {
            bytes.len() / 5 + index % 7 + 1
        };
        for cut in (index % stride..bytes.len()).step_by(stride) {
            for part in [&bytes[..cut], &bytes[cut..]] {
                were_read.push(exercise(&paste(part), part.len()).is_some());
            }
        }
    }
    assert_mostly_read(&were_read);
}

#[test]
fn cutting_a_request_never_gives_the_opposite_verdict() {
    let specs = ["gpu", "apple", "cpu_os", "virtual"]
        .map(|spec| bytes(&format!("plan-classes/specs/{spec}.xml")));
    let mut compared = 0;
    for (index, file) in listing("plan-classes/hosts").iter().enumerate() {
        let request = bytes(file);
        let project = Input::new().spec(specs[index % 4].clone()).server(SERVERS[index % 3]);
        let whole = Classifier::new(&project).unwrap().classify(&request).unwrap();
        for cut in (index * 37 % 900..request.len()).step_by(900) {
            for part in [&request[..cut], &request[cut..]] {
                let Ok(report) = schedlens::analyze(&project.clone().document("part", part)) else {
                    continue;
                };
                for (class, accepts) in report
                    .plan_classes
                    .iter()
                    .zip(&whole)
                    .filter(|(class, _)| class.verdict != ClassAnswer::Unknown)
                {
                    assert_eq!(
                        Some(class.verdict == ClassAnswer::Accepted),
                        *accepts,
                        "{file} at {cut}: {class:#?}"
                    );
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn a_personal_value_stays_in_whichever_box_it_was_put() {
    for document in
        marked_documents().into_iter().flat_map(|document| [document.replace('\n', ""), document])
    {
        let host = || paste(bytes("pastes/apple-m4-8211-healthy.txt"));
        let in_spec =
            format!("<plan_classes><plan_class><name>a</name><opencl>true</opencl>{document}");
        for input in [
            paste(document.clone()),
            host().spec(document.clone()),
            host().spec(in_spec),
            host().app_versions(document.clone()),
            host().preferences(document),
        ] {
            assert_no_leak(&input);
        }
    }
}

#[test]
fn pasted_text_stays_text() {
    let name =
        "&lt;img src=x&gt; [url=http://e.example]x[/url] **b** [l](u) `c` |d| &#27;[31m&#155;";
    let request = text("client/captures/7.20.5/mali/sched_request.xml")
        .replace("Mali-G610 r0p0", &name.replace('[', "&#91;").replace('`', "&#96;"));
    let report = analyze(&paste(request).spec("<plan_classes><plan_class><name>\u{1b}]0;x\u{7}```[/code]</name><opencl>true</opencl></plan_class></plan_classes>"));
    assert!(report.host.gpus[0].model.starts_with("<img src=x> [url="));
    for format in FORMATS {
        assert!(!report.render(format).contains(['\u{1b}', '\u{9b}', '\u{7}']), "{format:?}");
    }
    let markdown = report.render(Format::Markdown);
    assert!(
        ["<img", "**b**", "[l](u)", "http://", " |d|"]
            .iter()
            .all(|markup| !markdown.contains(markup)),
        "{markdown}"
    );
    let bbcode = report.render(Format::Bbcode);
    assert!(
        !bbcode.contains("[url")
            && bbcode.matches("[/code]").count() == bbcode.matches("[code]").count(),
        "{bbcode}"
    );
}

#[test]
fn each_limit_gives_a_refusal_that_names_it() {
    let device = "OpenCL: X 0: X (driver version 1, device version OpenCL 1.2, 1MB, 1MB available, 1 GFLOPS peak)\n";
    let projects: String = (0..257)
        .map(|number| {
            format!("07-Dec-2022 09:20:00 [Project {number}] Requesting new tasks for CPU\n")
        })
        .collect();
    let cases = [
        (paste(projects), "256 projects"),
        (paste(device).preferences(vec![b' '; (4 << 20) + 1]), "4 MiB for preferences"),
        (paste("<scheduler_request></scheduler_request>\n".repeat(1025)), "1,024 documents"),
        (paste(vec![b' '; (64 << 20) + 1]), "64 MiB"),
        (Input::new().spec(vec![b' '; (4 << 20) + 1]), "4 MiB"),
        (
            Input::new()
                .spec(format!("<plan_classes>{}", "<plan_class></plan_class>".repeat(10_001))),
            "10,000 classes",
        ),
        (
            Input::new().spec(format!("<plan_classes><plan_class>{}", "<x/>".repeat(20_001))),
            "20,000 misread tags",
        ),
        (paste(device.repeat(1025)), "1,024 devices"),
        (paste("<coproc_cuda><count>2000000000</count></coproc_cuda>"), "1,024 devices"),
        (paste(format!("<scheduler_request>{}", "<a>".repeat(300))), "256 levels"),
    ];
    for (input, limit) in cases {
        assert!(schedlens::analyze(&input).unwrap_err().to_string().contains(limit), "{limit}");
    }
    assert_eq!(analyze(&paste(device.repeat(1024))).host.gpus.len(), 1024);
}

#[test]
fn unusable_input_is_told_what_was_expected() {
    for input in ["", " \n", "hello", "<html><body>404</body></html>"] {
        assert!(
            schedlens::analyze(&paste(input))
                .unwrap_err()
                .to_string()
                .contains("sched_request_*.xml"),
            "{input}"
        );
    }
}

/// What the fuzzers have found.
#[test]
fn old_crashes_stay_fixed() {
    for file in listing("../crashes") {
        let bytes = bytes(&file);
        exercise(&paste(bytes.clone()), bytes.len());
        exercise(&Input::new().spec(bytes.clone()).server(Server::Master), bytes.len()).unwrap();
    }
}
