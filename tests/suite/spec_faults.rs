//! Fixes that really fix, advice that makes no new fault, and traces that show the host.

use crate::common::*;
use schedlens::report::Fix;
use schedlens::{Input, Report, Server};

fn spec_of(classes: &[&str]) -> String {
    let classes: String =
        classes.iter().map(|class| format!("<plan_class>{class}</plan_class>\n")).collect();
    format!("<plan_classes>\n{classes}</plan_classes>\n")
}

fn lint(spec: &str) -> Report {
    analyze(&Input::new().spec(spec))
}

fn fixes(report: &Report) -> impl Iterator<Item = &Fix> {
    report.findings.iter().filter_map(|finding| finding.fix.as_ref())
}

fn applied(spec: &str, fix: &Fix) -> String {
    let (mut spec, mut edits) = (spec.to_owned(), fix.edits.clone());
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.start));
    for edit in edits {
        spec.replace_range(edit.start as usize..edit.end as usize, &edit.text);
    }
    spec
}

/// The spec once no automatic fix is left.
fn mended(spec: &str) -> String {
    let mut spec = spec.to_owned();
    for _ in 0..10 {
        let report = lint(&spec);
        let Some(fix) = fixes(&report).find(|fix| fix.automatic) else { return spec };
        spec = applied(&spec, fix);
    }
    panic!("the fixes never end:\n{spec}");
}

#[test]
fn a_fix_that_leaves_its_finding_is_not_offered() {
    let report = lint(&text("faults/cpu-frac-150.xml"));
    assert_eq!(codes(&report), ["wrong-unit"]);
    assert_eq!(fixes(&report).count(), 0);
}

#[test]
fn a_maximum_is_never_turned_into_a_minimum() {
    for tag in ["max_gpu_ram_mb", "max_ncpus"] {
        let class = format!("<name>cuda</name><gpu_type>nvidia</gpu_type><{tag}>512</{tag}>");
        let report = lint(&spec_of(&[&class]));
        assert_eq!(codes(&report), ["tag-ignored"]);
        assert!(report.findings[0].fix.is_none() && !report.findings[0].advice.contains("min_"));
    }
}

#[test]
fn an_advised_name_is_one_that_no_class_has() {
    let spec = spec_of(&[
        "<name>docker</name><docker/>",
        "<name>docker_cuda</name><docker/>",
        "<name>docker_static</name><docker/>",
    ]);
    let report = lint(&spec);
    let titles: Vec<_> = fixes(&report).map(|fix| fix.title.as_str()).collect();
    assert_eq!(titles, ["Rename it docker_cpu", "Rename it docker_v2"]);
    assert!(report.findings[0].advice.starts_with("Name it docker_cpu,"));
    assert!(report.findings[0].advice.contains("add gpu_type nvidia"));
}

#[test]
fn a_tag_that_swallows_the_end_of_its_class_is_closed() {
    let spec = text("faults/unclosed-flag-last-in-class.xml");
    assert_eq!(mended(&spec), spec.replace("<opencl>", "<opencl/>"));
    assert!(lint(&mended(&spec)).findings.is_empty());
    for (open, closed) in [
        ("<name>a</name><docker>", "<name>a</name><docker/>"),
        ("<name>a</name><max_threads>4", "<name>a</name><max_threads>4</max_threads>"),
        ("<name>a", "<name>a</name>"),
    ] {
        let other = "<name>b</name>";
        assert_eq!(mended(&spec_of(&[open, other])), spec_of(&[closed, other]));
        assert_eq!(mended(&spec_of(&[other, open])), spec_of(&[other, closed]));
    }
}

#[test]
fn an_automatic_fix_is_made_though_it_uncovers_the_next_error() {
    for name in ["capitals", "missing-class-end"] {
        let spec = text(&format!("faults/fix-withheld-{name}.xml"));
        assert!(!codes(&lint(&spec)).contains(&"booked-as-cpu"));
        let after = lint(&mended(&spec));
        assert_eq!(codes(&after)[0], "booked-as-cpu", "{name}");
    }
}

#[test]
fn no_automatic_fix_makes_the_server_refuse_the_spec() {
    let spec = spec_of(&["<name>a</name><OS_REGEX>*Ubuntu</OS_REGEX>"]);
    assert_eq!(mended(&spec), spec);
}

#[test]
fn the_simulated_intel_mac_reports_no_avx2() {
    let losers = |feature: &str| {
        let report =
            lint(&spec_of(&[&format!("<name>a</name><CPU_FEATURE>{feature}</CPU_FEATURE>")]));
        let effects = &fixes(&report).next().unwrap().effects;
        effects.iter().map(|effect| effect.host.clone()).collect::<Vec<_>>()
    };
    assert!(losers("avx2").contains(&"Radeon Pro 5500M on an Intel Mac".to_owned()));
    assert!(!losers("avx2").contains(&"RTX 3060 on Linux".to_owned()));
    assert!(!losers("avx").contains(&"Radeon Pro 5500M on an Intel Mac".to_owned()));
}

#[test]
fn the_trace_shows_the_gpu_type_that_the_host_reports() {
    let host_has = |request: &str, server| {
        let input = paste(bytes(&format!("dispatch/requests/{request}.xml")))
            .spec(spec_of(&["<name>apple_gpu</name><gpu_type>apple_gpu</gpu_type>"]))
            .server(server);
        let check = analyze(&input).plan_classes.remove(0).checks.remove(0);
        assert_eq!((check.id.as_str(), check.result), ("no_gpu", CheckResult::Fail));
        check.actual
    };
    assert_eq!(host_has("m2-7.24-both", Server::V1_6), r#""Apple M2""#);
    assert_eq!(host_has("m2-7.24-both", Server::V1_4), r#""Apple M2" ("Apple" to server 1.4)"#);
    assert_eq!(host_has("m2-8.0-both", Server::V1_4), r#""apple_gpu" (unknown to server 1.4)"#);
}

#[test]
fn a_higher_flops_scale_is_not_advised_for_first_estimates() {
    let explanation = schedlens::explain("apple-flops-underrated").unwrap();
    assert!(explanation.contains("hardly affects the first run-time estimates"));
}
