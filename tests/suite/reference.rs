//! Replays what real BOINC servers and clients answered.

use std::collections::BTreeMap;

use crate::common::*;
use schedlens::report::{PlanClass, Severity};
use schedlens::{Classifier, Input, Server};

fn assert_same_answer(class: &PlanClass, row: &Row) {
    let context = format!("{row:?}\n{class:?}");
    assert_eq!(
        class.verdict,
        if row["accepted"] == "1" { ClassAnswer::Accepted } else { ClassAnswer::Rejected },
        "{context}"
    );
    match &class.usage {
        None if row["stopped_at"].is_empty() => {}
        None => assert_eq!(class.stopped_at.as_ref(), Some(&row["stopped_at"]), "{context}"),
        Some(usage) => {
            assert_eq!(
                (&usage.resource, usage.cmdline.as_ref()),
                (&row["resource"], Some(&row["cmdline"])),
                "{context}"
            );
            let figures = [
                ("gpu_usage", usage.gpu_usage),
                ("avg_ncpus", usage.avg_ncpus),
                ("gpu_ram", usage.gpu_ram),
                ("mem_usage", usage.mem_usage),
                ("projected_flops", usage.projected_flops),
                ("peak_flops", usage.peak_flops),
            ];
            for (column, figure) in figures {
                assert!(
                    is_close(figure, row[column].parse().unwrap(), 1e-9),
                    "{column} of {context}"
                );
            }
        }
    }
}

/// The trace must give the server's answer, and the fast verdict the trace's.
fn replay_plan_rows(server: &str) {
    let mut groups = BTreeMap::<_, Vec<Row>>::new();
    for row in table(&format!("plan-classes/expected/{server}.tsv")) {
        groups.entry((row["host"].clone(), row["spec"].clone())).or_default().push(row);
    }
    let mut agreed = 0;
    let mut left_open = 0;
    for ((host, spec), rows) in groups {
        let settings = [
            ("user_id", "42"),
            ("wu_id", "5000"),
            ("batch", "20"),
            ("fpops_median", "4e9"),
            ("fpops_p95", "1e10"),
        ];
        let mut project = Input::new()
            .server(server.parse().unwrap())
            .preferences(bytes("plan-classes/prefs.xml"));
        project = settings.into_iter().fold(project, |input, (key, value)| input.set(key, value));
        project = rows.iter().fold(project, |input, row| input.class(&row["class"]));
        if spec != "-" {
            project = project.spec(bytes(&format!("plan-classes/specs/{spec}")));
        }
        let request = bytes(&format!("plan-classes/hosts/{host}"));
        let fast = Classifier::new(&project).unwrap().classify(&request).unwrap();
        let report = analyze(&project.document("request", request));
        for row in &rows {
            let index =
                report.plan_classes.iter().position(|class| class.name == row["class"]).unwrap();
            let class = &report.plan_classes[index];
            assert_eq!(
                fast[index],
                (class.verdict != ClassAnswer::Unknown)
                    .then_some(class.verdict == ClassAnswer::Accepted)
            );
            let failed = class.checks.iter().find(|check| check.result == CheckResult::Fail);
            assert_eq!(failed.map(|check| &check.id), class.stopped_at.as_ref());
            // A back-reference that could match is the one thing that is left open.
            if class.name.starts_with("backref") && class.verdict == ClassAnswer::Unknown {
                left_open += 1;
            } else {
                assert_same_answer(class, row);
                agreed += 1;
            }
        }
    }
    assert_eq!((agreed, left_open), (15_995, 24));
}

#[test]
fn plan_rows_of_server_1_4() {
    replay_plan_rows("1.4");
}

#[test]
fn plan_rows_of_server_1_6() {
    replay_plan_rows("1.6");
}

#[test]
fn plan_rows_of_master() {
    replay_plan_rows("master");
}

#[test]
fn each_server_finds_the_same_classes_in_each_spec() {
    for row in table("plan-classes/expected/specs.tsv") {
        let input = paste(bytes("plan-classes/hosts/android_old.xml"))
            .server(row["server"].parse().unwrap());
        let report = analyze(&input.spec(bytes(&format!("plan-classes/specs/{}", row["spec"]))));
        assert_eq!(codes(&report).contains(&"spec-refused"), row["status"] == "refused", "{row:?}");
        if row["classes"].is_empty() {
            continue;
        }
        // The server keeps a class of a repeated name, and never reaches it.
        let mut names = Vec::new();
        for name in row["classes"].split(',') {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        assert_eq!(report.plan_classes.iter().map(|class| &class.name).collect::<Vec<_>>(), names);
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SentVersion {
    platform: String,
    version_num: String,
    plan_class: String,
    resource: String,
}

impl SentVersion {
    /// From the columns whose names start with `prefix`.
    fn measured(row: &Row, prefix: &str, coproc_type: &str) -> Option<Self> {
        let cell = |column: &str| row[&format!("{prefix}{column}")].clone();
        let resource = match coproc_type {
            "-" => "cpu",
            "NVIDIA" => "nvidia",
            "ATI" => "amd",
            other => other,
        };
        (cell("version_num") != "-").then(|| Self {
            platform: cell("platform"),
            version_num: cell("version_num"),
            plan_class: cell("plan_class").replace('-', ""),
            resource: resource.to_owned(),
        })
    }
}

fn dispatch_input(row: &Row) -> Input {
    let file = |column: &str| bytes(&format!("dispatch/{}", row[column]));
    let mut input = paste(file("request"))
        .app_versions(file("app_versions"))
        .server(row["server"].parse().unwrap());
    if row["spec"] != "-" {
        input = input.spec(file("spec"));
    }
    if row["prefs"] != "-" {
        input = input.preferences(file("prefs"));
    }
    if row["config"] != "-" {
        input = input.set(&row["config"], "1");
    }
    input.set("fpops_median", "3.3e9").set("fpops_p95", "3.3e9")
}

#[test]
fn each_server_sends_the_versions_that_it_was_seen_to_send() {
    let rows = table("dispatch/expected.tsv");
    assert_eq!(rows.len(), 207);
    for (row, details) in rows.iter().zip(table("dispatch/details.tsv")) {
        let dispatch = analyze(&dispatch_input(row)).dispatch.unwrap();
        let context = format!("{} on {}: {dispatch:#?}", row["scenario"], row["server"]);
        // An anonymous-platform reply names no resource.
        let is_anonymous = row["scenario"].starts_with("anonymous");

        let mut want = Vec::new();
        want.extend(SentVersion::measured(row, "", &row["reply_coproc_type"]));
        want.extend(SentVersion::measured(&details, "second_", &details["second_coproc_type"]));
        want.sort();
        let mut got = Vec::new();
        for version in &dispatch.versions {
            got.push(SentVersion {
                platform: version.platform.clone(),
                version_num: version.version_num.to_string(),
                plan_class: version.plan_class.clone(),
                resource: if is_anonymous { "cpu".to_owned() } else { version.resource.clone() },
            });
        }
        got.sort();

        assert_eq!(got, want, "{context}");
        assert_eq!(dispatch.verdict == Outcome::Eligible, row["sent"] == "1", "{context}");
        if !is_anonymous {
            let without_apps = details["no_rsc_apps"].trim_matches('-');
            assert_eq!(dispatch.no_rsc_apps.join(","), without_apps, "{context}");
        }
    }
}

#[test]
fn lint_flags_each_harmful_edit_and_no_harmless_one() {
    let count = |spec: &str, least: Severity| {
        let report = analyze(
            &Input::new().server(Server::Master).spec(bytes(&format!("plan-classes/specs/{spec}"))),
        );
        let mut counts = BTreeMap::<String, usize>::new();
        report
            .findings
            .iter()
            .filter(|f| f.severity >= least)
            .for_each(|f| *counts.entry(f.code.clone()).or_default() += 1);
        counts
    };
    for row in table("plan-classes/expected/lint.tsv") {
        let least = if row["expect"] == "flagged" { Severity::Warning } else { Severity::Error };
        let base = count(&row["base"], least);
        let adds =
            count(&row["spec"], least).iter().any(|(code, count)| Some(count) > base.get(code));
        assert_eq!(adds, row["expect"] == "flagged", "{row:?}");
    }
}

#[test]
fn lint_names_every_trap_and_spares_the_recipes() {
    let traps = [
        (
            "apple",
            "apple agpu_ram cap_apple model_m2 cap_apple_cl model_m2_cl re_cap re_with_agpu metal_flag_only agpu_cl_120 apple_fp64 agpu_cl_fp64 agpu_driver agpu_suffix",
        ),
        ("apple_metal", "agpu_metal9"),
        (
            "gpu",
            "nv_upper ati_upper_cl amd_upper intel_upper nv_cuda_no_type nv_cuda_no_flag nv_cl_no_flag intel_ram_no_cl amd_ram caldrv_min_past intel_prefix nvdrv_min_past nv_cc_two_digit nv_fill nv_fill_no_ram mali_exact re_mobile_cl",
        ),
        ("virtual", "vb_no_flag wsl_libc docker_nv_no_api vb32"),
        (
            "cpu_os",
            "client_short feat_upper feat_part feat_sse3 os_name_in_regex darwin_min_at os_macos_marketing mt_no_max mem_base_only mt_fixed",
        ),
        ("regex", "plain_parens perl_digit bare_posix_class"),
    ];
    let lint = |path: &str| analyze(&Input::new().server(Server::Master).spec(bytes(path)));
    for (spec, classes) in traps {
        let report = lint(&format!("plan-classes/specs/{spec}.xml"));
        let about_content =
            report.findings.iter().filter(|finding| finding.code != "name-implies-other-resource");
        for class in classes.split(' ') {
            assert!(
                about_content
                    .clone()
                    .any(|finding| finding.message.starts_with(&format!("Class {class} "))),
                "{class}"
            );
        }
    }
    for recipe in [
        "plan-classes/specs/apple_working.xml",
        "dispatch/specs/recipe.xml",
        "dispatch/specs/amd.xml",
        "dispatch/specs/nvidia-only.xml",
    ] {
        assert_eq!(lint(recipe).findings, [], "{recipe}");
    }
}

#[test]
fn every_file_of_a_capture_gives_the_requests_coprocessors() {
    for capture in
        captures().iter().filter(|capture| !capture.contains("--") || capture.ends_with("--cuda"))
    {
        for name in [
            "sched_request.xml",
            "client_state.xml",
            "coproc_info.xml",
            "event_log.txt",
            "get_messages.txt",
        ] {
            if path(&format!("{capture}/{name}")).exists() {
                assert_same_coprocs(
                    &analyze(&paste(bytes(&format!("{capture}/{name}")))),
                    capture,
                    name.ends_with(".xml"),
                );
            }
        }
    }
}

#[test]
fn the_files_of_one_host_agree_with_each_other() {
    for capture in
        captures().iter().filter(|capture| !capture.contains("--")).chain([&"h200".to_owned()])
    {
        let together: Vec<_> = listing(capture).iter().map(|file| text(file)).collect();
        let report = analyze(&paste(together.join("\n")));
        assert_same_coprocs(&report, capture, true);
        assert!(
            !codes(&report).iter().any(|code| [
                "documents-disagree",
                "client-differs",
                "input-cut-off"
            ]
            .contains(code)),
            "{capture}: {:#?}",
            report.findings
        );
    }
}

#[test]
fn a_log_never_contradicts_its_request() {
    let specs = ["apple", "apple_metal", "gpu", "cpu_os", "virtual"]
        .map(|spec| Some(bytes(&format!("plan-classes/specs/{spec}.xml"))));
    let (mut certain, mut unknown) = (0, 0);
    for capture in captures()
        .iter()
        .chain([&"h200".to_owned()])
        .filter(|capture| path(&format!("{capture}/sched_request.xml")).exists())
    {
        for spec in specs.iter().chain([&None]) {
            let project =
                spec.iter().cloned().fold(Input::new().server(Server::Master), Input::spec);
            let from_request = Classifier::new(&project)
                .unwrap()
                .classify(&bytes(&format!("{capture}/sched_request.xml")))
                .unwrap();
            let from_log =
                analyze(&project.document("log", bytes(&format!("{capture}/event_log.txt"))));
            for (class, accepts) in from_log.plan_classes.iter().zip(from_request) {
                if class.verdict == ClassAnswer::Unknown {
                    assert!(class.checks.iter().any(|check| check.settled_by.is_some()));
                    unknown += 1;
                } else {
                    assert_eq!(
                        Some(class.verdict == ClassAnswer::Accepted),
                        accepts,
                        "{capture}: {class:#?}"
                    );
                    certain += 1;
                }
            }
        }
    }
    println!("{certain} certain, {unknown} unknown");
    assert!(certain > 10 * unknown && unknown > 0);
}
