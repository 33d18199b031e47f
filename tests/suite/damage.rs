//! A text gives the same report however it was saved, quoted or mailed.

use crate::common::*;

fn wrapped(text: &str, width: usize) -> String {
    let mut out = String::new();
    for line in text.lines() {
        let mut used = 0;
        for word in line.split(' ') {
            let breaks = used > 0 && used + 1 + word.len() > width && !word.is_empty();
            out += if breaks {
                "\n"
            } else if used > 0 || word.is_empty() {
                " "
            } else {
                ""
            };
            used = if breaks { word.len() } else { used + 1 + word.len() };
            out += word;
        }
        out += "\n";
    }
    out
}

fn chopped(text: &str, width: usize, mark: &str) -> String {
    let chop = |line: &str| {
        line.chars()
            .collect::<Vec<_>>()
            .chunks(width)
            .map(String::from_iter)
            .collect::<Vec<_>>()
            .join(mark)
    };
    text.lines().map(|line| chop(line) + "\n").collect()
}

fn prefixed(text: &str, prefix: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

fn markdown(text: &str) -> String {
    let mut text = text.to_owned();
    for mark in ['\\', '_', '*', '[', ']', '<', '|'] {
        text = text.replace(mark, &format!("\\{mark}"));
    }
    text
}

fn rewritings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let texts = [
        ("CRLF and a byte order mark", marked.clone()),
        ("CR", text.replace('\n', "\r")),
        ("no last line break", text.trim_end().to_owned()),
        ("trailing spaces", text.replace('\n', "  \n")),
        ("blank lines between", text.replace('\n', "\n\n")),
        ("no-break spaces", text.replace(' ', "\u{a0}")),
        (
            "prose",
            format!(
                "Hi, no tasks since 3 days (OS: unknown). Here it is:\n{text}Any ideas? Thanks\n"
            ),
        ),
        ("a fence", format!("Look:\n```xml\n{text}```\nthanks")),
        ("BBCode", format!("[quote=a]Post it[/quote]Here[code]{text}[/code]Bye")),
        ("escaped for Markdown", markdown(text)),
        ("indented", prefixed(text, "    ")),
        ("quoted twice", prefixed(text, "> > ")),
        ("HTML", format!("<pre>{}</pre>", escaped(text))),
        ("HTML with br", escaped(text).replace('\n', "<br />")),
        ("HTML escaped twice", escaped(&escaped(text).replace('\n', "<br>\n"))),
        ("HTML with nbsp", escaped(text).replace("  ", "&nbsp; ").replace('\n', "<br>\n")),
        ("one line", text.replace('\n', " ")),
        ("wrapped at 72", wrapped(text, 72)),
        ("wrapped at 60, then quoted", prefixed(&wrapped(text, 60), "> ")),
        ("quoted, then wrapped at 78", wrapped(&prefixed(text, "> "), 78)),
        ("chopped by a terminal", chopped(text, 80, "\n")),
        ("quoted-printable", chopped(&text.replace('=', "=3D"), 75, "=\n")),
        (
            "terminal colours",
            text.lines().map(|line| format!("\u{1b}[0;32m{line}\u{1b}[0m\n")).collect(),
        ),
    ];
    let wide = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
    let latin1 = format!("Gr\u{fc}\u{df}e\n\n{text}").chars().map(|c| c as u8).collect();
    let encodings = [
        ("UTF-16 LE", wide(u16::to_le_bytes)),
        ("UTF-16 BE", wide(u16::to_be_bytes)),
        ("Latin-1", latin1),
    ];
    texts.into_iter().map(|(name, text)| (name, text.into_bytes())).chain(encodings).collect()
}

fn assert_survives(files: &[&str]) {
    let mut failures = Vec::new();
    for file in files {
        let spec = bytes("plan-classes/specs/apple_working.xml");
        let read = |bytes: Vec<u8>| {
            schedlens::analyze(&paste(bytes).spec(spec.clone())).map(|report| substance(&report))
        };
        let clean = read(bytes(file)).unwrap();
        for (name, damaged) in rewritings(&text(file)) {
            let problem = read(damaged)
                .map_or_else(|error| Some(error.to_string()), |report| difference(&report, &clean));
            failures.extend(problem.map(|problem| format!("{file}, {name}: {problem}")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn xml_survives() {
    assert_survives(&[
        "client/captures/8.2.15-apple/apple-m2/sched_request.xml",
        "client/captures/8.2.15/odd-strings/sched_request.xml",
        "client/captures/7.20.5/nvidia-unequal--cuda/coproc_info.xml",
        "client/captures/7.20.5/intel-mac/client_state.xml",
        "plan-classes/hosts/win_three_vendors_wsl_gpu.xml",
        "dispatch/replies/builtin-7x-both.master.xml",
    ]);
}

#[test]
fn logs_survive() {
    assert_survives(&[
        "client/captures/8.2.15-apple/intel-mac/event_log.txt",
        "client/captures/7.20.5/nvidia-unequal--cuda/get_messages.txt",
        "client/captures/8.2.15-apple/apple-m2--upgrade-from-7.20.5/event_log.txt",
        "pastes/apple-m2-7x-no-work.txt",
        "pastes/apple-m1-800-missing-coproc.txt",
        "pastes/apple-exclude-gpu-bad-type.txt",
        "pastes/apple-no-rosetta-platform.txt",
        "pastes/apple-two-starts-upgraded-healthy.txt",
        "pastes/android-mali.txt",
        "pastes/boinctasks-reversed-mixed-nvidia.txt",
        "pastes/german-driver-too-old.txt",
        "pastes/intel-mac-two-vendors-healthy.txt",
        "pastes/mesa-same-card-twice.txt",
        "pastes/nvidia-4gb-cap-second-unused.txt",
        "pastes/windows-service-install.txt",
        "dispatch/logs/model-opencl-7x-both.1.6.log",
    ]);
}

#[test]
fn device_listings_survive() {
    assert_survives(&[
        "client/machines/apple-m2.system_profiler.txt",
        "client/captures/8.2.15/nvidia-unequal--cuda/get_host_info.txt",
        "h200/clinfo-raw.txt",
        "h200/clinfo.txt",
        "../formats/probe-1.txt",
        "../formats/probe-1-run.txt",
    ]);
}

#[test]
fn a_log_reads_the_same_behind_any_prefix_and_in_either_order() {
    let log = text("client/captures/8.2.15-apple/intel-mac/event_log.txt");
    let entries = || {
        log.lines().map(|line| {
            line[21..]
                .strip_prefix('[')
                .and_then(|rest| rest.split_once("] "))
                .unwrap_or(("---", &line[21..]))
        })
    };
    let shapes: [fn(&str, &str) -> String; 5] = [
        |project, words| {
            format!(
                "2026\u{5e74}12\u{6708}25\u{65e5} \u{4e0a}\u{5348}11:52:30 | {project} | {words}\n"
            )
        },
        |project, words| format!("25.12.2026 11.52.30 | {project} | {words}\n"),
        |project, words| {
            format!("Dec 25 11:52:30 pc boinc[12]: 25-Dec-2026 11:52:30 [{project}] {words}\n")
        },
        |project, words| {
            format!(
                "<msg>\n <project>{project}</project>\n <pri>1</pri>\n <body><![CDATA[\n{words}\n]]></body>\n <time>1</time>\n</msg>\n"
            )
        },
        |_, words| format!("{words}\n"),
    ];
    // The shapes have a time of their own, or none.
    let substance = |report: &schedlens::Report| {
        let mut report = report.clone();
        let gpus = report.projects.iter_mut().flat_map(|project| &mut project.gpus);
        for problem in gpus.flat_map(|gpu| &mut gpu.problems) {
            (problem.first_seen, problem.last_seen) = (None, None);
        }
        substance(&report)
    };
    let clean = analyze(&paste(log.clone()));
    for shape in shapes {
        let lines: Vec<_> = entries().map(|(project, words)| shape(project, words)).collect();
        let report = analyze(&paste(lines.concat()));
        // Where no line carries the project's name, it goes by its address.
        let named = substance(&report).to_string().replace("127.0.0.1/demo", "Demo Project");
        let named = named.replace("http://Demo Project", "http://127.0.0.1/demo");
        assert_eq!(
            difference(&serde_json::from_str(&named).unwrap(), &substance(&clean)),
            None,
            "{}",
            lines[0]
        );
        let reversed = analyze(&paste(lines.into_iter().rev().collect::<String>()));
        assert_eq!(
            (&reversed.host.coprocs, codes(&reversed)),
            (&clean.host.coprocs, codes(&clean))
        );
    }
}

const LONG_LINED_LOGS: [&str; 3] = [
    "client/captures/8.2.15-apple/intel-mac/event_log.txt",
    "pastes/apple-m2-7x-no-work.txt",
    "pastes/nvidia-4gb-cap-second-unused.txt",
];

fn cut_short(text: &str, width: usize) -> String {
    text.lines().map(|line| line.chars().take(width).collect::<String>() + "\n").collect()
}

#[test]
fn a_log_is_unfolded_at_any_width() {
    for log in LONG_LINED_LOGS.map(text) {
        let clean = substance(&analyze(&paste(log.clone())));
        for width in (40..260).step_by(10) {
            let folded = substance(&analyze(&paste(chopped(&log, width, "\n"))));
            assert_eq!(difference(&folded, &clean), None, "{width}");
        }
    }
}

#[test]
fn lines_that_are_cut_short_are_named_as_the_cause() {
    let names_the_cause = |text: String| match schedlens::analyze(&paste(text)) {
        Ok(report) => report.inputs[0].remarks.join(" ").contains("cut short at one column"),
        Err(error) => error.to_string().contains("cut short at one column"),
    };
    for log in LONG_LINED_LOGS.map(text) {
        assert!(!names_the_cause(log.clone()));
        for width in (50..=140).step_by(10) {
            assert!(names_the_cause(cut_short(&log, width)), "{width}");
        }
    }
    assert!(names_the_cause(cut_short(&text("dispatch/logs/model-opencl-7x-both.1.6.log"), 72)));
}

#[test]
fn a_device_line_without_its_end_is_noticed_beside_longer_prose() {
    for file in [LONG_LINED_LOGS[2], "pastes/amd-absurd-flops.txt"] {
        let log = cut_short(&text(file), 170);
        let report = analyze(&paste(format!("{}\n\n{log}", "Please help. ".repeat(20))));
        assert!(codes(&report).contains(&"input-cut-off"), "{file}");
    }
}

#[test]
fn evidence_points_into_the_text_as_pasted() {
    let pasted = prefixed(&escaped(&text("pastes/xml-plan-gpu-type-apple.txt")), "> ");
    let report = analyze(&paste(pasted.clone()));
    let finding = report.findings.iter().find(|finding| finding.code == "booked-as-cpu").unwrap();
    let underlined = finding.evidence.iter().map(|evidence| {
        evidence.at.as_ref().map(|at| &pasted[at.start as usize..at.end as usize]).unwrap()
    });
    assert_eq!(
        underlined.collect::<Vec<_>>(),
        ["&lt;gpu_type&gt;apple&lt;/gpu_type&gt;", "&lt;coproc_apple_gpu&gt;"]
    );
}

#[test]
fn a_spec_on_its_own_is_never_repaired_but_a_fragment_is_completed() {
    assert!(
        codes(&analyze(&paste(bytes("plan-classes/specs/edit_bom.xml")))).contains(&"spec-refused")
    );
    let report = analyze(&paste(
        "\u{feff}Ours:\n> <plan_class><name>mt</name>\n> <max_threads>4</max_threads></plan_class>",
    ));
    assert_eq!(
        (codes(&report).len(), report.inputs[0].remarks[0].starts_with("completed")),
        (0, true)
    );
}

#[test]
fn old_clients_device_lines_are_read() {
    let log = "NVIDIA GPU 0: GeForce GTX 260 (driver version 19107, CUDA version 2030, compute capability 1.3, 896MB, 537 GFLOPS peak)\n\
        CAL: ATI GPU 0: (not used) Radeon HD 4800 (CAL version 1.4.1385, 512MB, 480MB available, 2000 GFLOPS peak)\n\
        OpenCL: Mali-400 0: Mali-400 (driver version 1, device version OpenCL 1.1, 0.25GB, 0.25GB available, 800.00 MFLOPS peak)";
    let report = analyze(&paste(log).class("cuda23"));
    let gpus: Vec<_> = report
        .host
        .gpus
        .iter()
        .map(|gpu| {
            (gpu.model.as_str(), gpu.used, gpu.ram_bytes.unwrap() >> 20, gpu.peak_flops.unwrap())
        })
        .collect();
    assert_eq!(
        gpus,
        [
            ("GeForce GTX 260", true, 896, 537e9),
            ("Radeon HD 4800", false, 512, 2e12),
            ("Mali-400", true, 256, 8e8)
        ]
    );
}

#[test]
fn a_scheduler_log_is_split_by_request() {
    let first = text("dispatch/logs/model-opencl-7x-both.1.6.log");
    let second = text("dispatch/logs/recipe-8x-both.master.log").replace("HOST#1", "HOST#987654");
    let mixed: String = second
        .lines()
        .zip(first.lines().map(Some).chain(std::iter::repeat(None)))
        .flat_map(|(b, a)| a.into_iter().chain([b]))
        .map(|line| format!("{line}\n"))
        .collect();
    let client = |input| analyze(&input).host.client_version.unwrap();
    assert_eq!(
        [
            client(paste(mixed.clone())),
            client(paste(mixed.clone()).set("request", "1")),
            client(paste(mixed.clone()).set("host", "1"))
        ],
        ["8.0.4", "7.24.1", "7.24.1"]
    );
    assert!(
        analyze(&paste(mixed.clone()).set("request", "1"))
            .verdict
            .sentence
            .contains("the GPU has no OpenCL")
    );
    assert!(
        !analyze(&paste(mixed).set("host", "987654"))
            .render(schedlens::Format::Json)
            .contains("987654")
    );
}
