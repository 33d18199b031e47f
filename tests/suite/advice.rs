//! Verdicts, remedies and replies, as people read them.

use crate::common::*;
use schedlens::report::{Actor, Stage};
use schedlens::{Format, Input, Report, Server};

fn mac(request: &str) -> Input {
    paste(bytes(&format!("dispatch/requests/{request}.xml")))
}

fn project(input: Input, spec: &str, versions: &str) -> Input {
    let input = input.app_versions(bytes(&format!("dispatch/app-versions/{versions}.tsv")));
    if spec.is_empty() { input } else { input.spec(bytes(&format!("dispatch/specs/{spec}.xml"))) }
}

fn remedies(report: &Report) -> Vec<Vec<(Actor, &str)>> {
    report
        .remedies
        .iter()
        .map(|remedy| {
            remedy.changes.iter().map(|change| (change.actor, change.text.as_str())).collect()
        })
        .collect()
}

fn stop(report: &Report) -> Option<Stage> {
    report.path.iter().find(|step| step.status == StepStatus::Stopped).map(|step| step.stage)
}

#[test]
fn the_text_report() {
    let report = analyze(&project(mac("m2-8.0-both"), "type-apple_gpu", "mac_opencl"));
    insta::assert_snapshot!(report.render(Format::Text));
}

#[test]
fn each_stage_can_be_the_one_where_work_stops() {
    let cases = [
        (
            paste(bytes("pastes/windows-service-install.txt")),
            Some(Stage::Detected),
            Actor::Volunteer,
        ),
        (mac("m2-7.24-both"), Some(Stage::Grouped), Actor::Volunteer),
        (mac("m2-8.0-gpu").server(Server::V1_4), Some(Stage::Grouped), Actor::Admin),
        (
            project(mac("m2-8.0-gpu"), "type-apple_gpu-fp64", "gpu"),
            Some(Stage::PlanClass),
            Actor::Admin,
        ),
        (project(mac("m2-8.0-gpu"), "", "newer-beta"), Some(Stage::Dispatched), Actor::Admin),
        (
            project(mac("m2-8.0-gpu"), "", "gpu").set("library", "8.0.4"),
            Some(Stage::App),
            Actor::Developer,
        ),
        (project(mac("m2-8.0-gpu"), "", "gpu").set("library", "8.2.0"), None, Actor::Nobody),
    ];
    for (input, stage, actor) in cases {
        let report = analyze(&input);
        assert_eq!(
            (stop(&report), report.verdict.actor),
            (stage, actor),
            "{}",
            report.verdict.sentence
        );
    }
}

#[test]
fn a_log_leaves_double_precision_open_until_it_is_supplied() {
    let spec = "<plan_classes><plan_class><name>opencl_amd</name><gpu_type>amd</gpu_type><opencl/><double_precision_fp/></plan_class></plan_classes>";
    let log = text("pastes/quoted-amd-healthy.txt");
    let before_requests =
        log.lines().take_while(|line| !line.contains("Sending scheduler request"));
    let input = paste(before_requests.collect::<Vec<_>>().join("\n")).spec(spec);
    let report = analyze(&input);
    assert_eq!((report.exit_status(), report.verdict.outcome), (3, Outcome::Unknown));
    assert!(
        report.verdict.sentence.contains("double precision")
            && report.verdict.sentence.contains("scheduler request")
    );
    let supplied = ["1", "0"]
        .map(|value| analyze(&input.clone().set("gpu_double_precision", value)).verdict.outcome);
    assert_eq!(supplied, [Outcome::Eligible, Outcome::Refused]);
}

#[test]
fn a_limit_inside_a_logs_rounding_is_unknown() {
    let verdict = |megabytes: u32| {
        let spec = format!(
            "<plan_classes><plan_class><name>x</name><gpu_type>apple_gpu</gpu_type><opencl/><min_gpu_ram_mb>{megabytes}</min_gpu_ram_mb></plan_class></plan_classes>"
        );
        analyze(&paste(bytes("pastes/apple-m4-8211-healthy.txt")).spec(spec))
            .plan_classes
            .remove(0)
            .verdict
    };
    assert_eq!(
        [12_118, 12_124, 12_130].map(verdict),
        [ClassAnswer::Accepted, ClassAnswer::Unknown, ClassAnswer::Rejected]
    );
}

#[test]
fn the_apple_grouping_depends_on_client_and_server() {
    let report = analyze(&mac("m2-7.24-both"));
    let cells: Vec<_> = report
        .host
        .apple_grouping
        .iter()
        .map(|cell| (cell.seen_as.as_deref().unwrap_or("-"), cell.bookable))
        .collect();
    let by_model = [("Apple", false), ("Apple M2", false), ("Apple M2", false)];
    assert_eq!(
        cells,
        [by_model, [("-", false), ("apple_gpu", true), ("apple_gpu", true)], by_model].concat()
    );
}

#[test]
fn regrouping_predicts_what_the_other_client_really_sent() {
    for machine in ["apple-m2", "apple-m4-max", "mali"] {
        for (from, to, client, os) in [
            ("7.20.5", "8.0.4-apple", "8.0.4", "macos"),
            ("8.0.4-apple", "7.20.5", "7.20.5", "macos"),
            ("7.20.5", "8.2.15", "8.2.15", "linux"),
        ] {
            let report = analyze(
                &paste(bytes(&format!("client/captures/{from}/{machine}/sched_request.xml")))
                    .set("client", client)
                    .set("os", os),
            );
            assert!(report.host.predicted);
            assert_same_coprocs(&report, &format!("client/captures/{to}/{machine}"), true);
        }
    }
}

#[test]
fn an_old_mac_on_an_old_server_needs_both_to_upgrade() {
    let report = analyze(&project(mac("m2-7.24-both"), "", "gpu").server(Server::V1_4));
    assert_eq!(
        remedies(&report),
        [[
            (Actor::Volunteer, "Upgrade BOINC for macOS to 8.0.2 or later"),
            (Actor::Admin, "Upgrade the server to 1.6")
        ]]
    );
    let outcomes: Vec<_> = analyze(&project(mac("m2-8.0-gpu"), "", "gpu"))
        .servers
        .iter()
        .map(|on| on.resources[0].outcome)
        .collect();
    assert_eq!(outcomes, [Service::Nothing, Service::GpuJob, Service::GpuJob]);
    let reply = report.render_reply_as(report.usual_voice(), Format::Bbcode);
    assert!(reply.contains("Upgrade BOINC to 8.0.2") && reply.contains("on our side"), "{reply}");
}

#[test]
fn the_last_resort_is_a_class_that_does_accept_the_host() {
    for host in ["mac_m2_c7_24", "linux_asahi_m1", "android_mali"] {
        let input = paste(bytes(&format!("plan-classes/hosts/{host}.xml")));
        let report = analyze(&input);
        assert_eq!(report.remedies.is_empty(), !host.starts_with("mac"));
        let spec =
            format!("<plan_classes>{}</plan_classes>", report.last_resort.unwrap().class.unwrap());
        assert_eq!(analyze(&input.spec(spec)).verdict.outcome, Outcome::BookedAsCpu);
    }
}

#[test]
fn remedies_go_to_whoever_can_make_them() {
    let actors = |input: Input| {
        remedies(&analyze(&input))
            .iter()
            .map(|remedy| remedy.iter().map(|change| change.0).collect())
            .collect::<Vec<Vec<_>>>()
    };
    assert_eq!(
        actors(project(mac("m2-8.0-gpu"), "", "newer-beta")),
        [[Actor::Volunteer], [Actor::Admin], [Actor::Admin]]
    );
    assert_eq!(
        actors(
            project(mac("m2-8.0-gpu"), "", "gpu")
                .preferences(bytes("dispatch/prefs/no_apple_gpu.xml"))
        ),
        [[Actor::Volunteer]]
    );
    assert_eq!(
        actors(project(mac("m2-8.0-gpu"), "type-apple_gpu", "mac_opencl")),
        [[Actor::Admin]]
    );
    let driver = "<plan_classes><plan_class><name>cuda</name><gpu_type>nvidia</gpu_type><cuda/><min_driver_version>58000</min_driver_version></plan_class></plan_classes>";
    let report = analyze(&paste(bytes("plan-classes/hosts/win_rtx3080.xml")).spec(driver));
    assert_eq!(
        remedies(&report),
        [
            [(Actor::Volunteer, "Update the NVIDIA driver to 580.0 or later")],
            [(
                Actor::Admin,
                "In class cuda: set min_driver_version to 55123, if the app allows it"
            )]
        ]
    );
}

#[test]
fn a_fix_says_who_gains_and_who_loses() {
    let report = analyze(
        &mac("m2-8.0-gpu")
            .spec(bytes("plan-classes/specs/edit_int_leading_zero_bad.xml"))
            .class("cpu_new"),
    );
    let fix = report
        .findings
        .iter()
        .find(|finding| finding.code == "tag-ignored")
        .unwrap()
        .fix
        .as_ref()
        .unwrap();
    let losers: Vec<_> = fix
        .effects
        .iter()
        .filter(|effect| effect.after == "rejected")
        .map(|effect| effect.host.as_str())
        .collect();
    assert_eq!(
        (losers, fix.effects.len()),
        (vec!["M1 on 7.x", "M2 on 7.x", "M3 on 7.x", "M4 on 7.x", "M5 on 7.x"], 5)
    );
}

#[test]
fn a_fix_that_would_bring_a_new_error_is_not_offered() {
    let spec = "<plan_classes><plan_class><name>apple_gpu</name><gpu_typo>apple</gpu_typo></plan_class></plan_classes>";
    let has_fix = |spec: &str| {
        analyze(&Input::new().spec(spec))
            .findings
            .iter()
            .any(|finding| finding.code == "tag-ignored" && finding.fix.is_some())
    };
    assert_eq!([has_fix(spec), has_fix(&spec.replace(">apple<", ">apple_gpu<"))], [false, true]);
}

#[test]
fn near_ties_are_left_to_chance_and_the_client_has_the_last_word() {
    let rows =
        analyze(&project(mac("m2-8.0-gpu"), "two-speeds", "two-speeds")).dispatch.unwrap().rows;
    assert_eq!(
        rows.iter().map(|row| (row.status, row.chance)).collect::<Vec<_>>(),
        [(VersionStatus::Outranked, true), (VersionStatus::FrontRunner, true)]
    );
    let spec = "<plan_classes><plan_class><name>metal_native</name><gpu_type>apple_gpu</gpu_type></plan_class></plan_classes>";
    let versions = "app,platform,version_num,plan_class\na,arm64-apple-darwin,1,metal_native\nb,windows_x86_64,1,apple_gpu";
    let report = analyze(&mac("m2-8.0-gpu").spec(spec).app_versions(versions));
    assert!(report.verdict.sentence.contains("client aborts them"), "{}", report.verdict.sentence);
}
