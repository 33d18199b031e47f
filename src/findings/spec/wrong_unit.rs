use super::example::one_class;
use super::subjects::{app_version, tag_in, whole_class};
use crate::findings::prelude::*;
use crate::host::{AppVersion, MB, Os};
use crate::plan::spec::{Field, Unit};

pub static RULE: Rule = Rule {
    code: "wrong-unit",
    actor: Actor::Admin,
    title: "A number is in the wrong unit",
    explanation: "\
        A limit in the wrong unit accepts every host, or none.\n\n\
        Versions are packed into whole numbers. OpenCL 1.2 is 102, compute capability 7.5 is \
        705, client 8.2 is 80200, CUDA 12.4 is 12040, and NVIDIA driver 551.23 is 55123. An app \
        version's client limits need all five digits too. Memory is in MB, and speed is in \
        FLOPS.\n\n\
        On a Mac, OS limits use the Darwin number, so macOS 13 is 220000. The server compares \
        the same limit on every system.",
    example: Example {
        wrong: one_class!(
            "<name>opencl_nvidia</name>",
            "<gpu_type>nvidia</gpu_type>",
            "<opencl/>",
            "<min_opencl_version>120</min_opencl_version>"
        ),
        right: one_class!(
            "<name>opencl_nvidia</name>",
            "<gpu_type>nvidia</gpu_type>",
            "<opencl/>",
            "<min_opencl_version>102</min_opencl_version>"
        ),
    },
    source: "PLAN_CLASS_SPEC::check in sched/plan_class_spec.cpp",
    check,
};

struct Slip {
    /// How such a number is written, as a sentence.
    rule: &'static str,
    meant: Option<f64>,
}

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        for field in class.fields.iter().filter(|field| field.number > 0.0) {
            if let Some(found) = slip(case, class, field.tag, field.number) {
                report(case, class, field, &found, out);
            } else if field.tag.unit() == Unit::OsVersion && !is_for_apple(class) {
                limit_on_every_system(case, class, field, out);
            }
        }
    }
    for version in case.project.live_versions() {
        short_client_limits(version, out);
    }
}

fn report(case: &Case, class: &Class, field: &Field, found: &Slip, out: &mut Findings) {
    let message = format!(
        "{} has {} {}, which looks like the wrong unit. {}",
        named(class),
        field.tag.name(),
        field.text,
        found.rule
    );
    let finding = out.raise(Warning, tag_in(class, field.tag), message).at(field.at);
    match found.meant.filter(|&meant| slip(case, class, field.tag, meant).is_none()) {
        Some(meant) => {
            let meant = words::figure(meant, 3);
            finding
                .advice(format!("You probably mean {meant}."))
                .fix(Proposal::set_value(field, &meant))
        }
        None => finding.advice("Write the number in that form."),
    };
}

fn limit_on_every_system(case: &Case, class: &Class, field: &Field, out: &mut Findings) {
    let versions = case.project.live_versions();
    let mut systems = versions
        .filter(|version| version.plan_class == class.name())
        .filter_map(|version| Os::named_in(&version.platform));
    let is_shared = systems.next().is_some_and(|first| systems.any(|other| other != first));
    let message = format!(
        "{} compares {} on every system. Each system numbers its versions differently.",
        named(class),
        field.tag.name()
    );
    out.raise(if is_shared { Warning } else { Note }, whole_class(class), message)
        .at(field.at)
        .advice("Use the class on one system's platforms only.");
}

fn short_client_limits(version: &AppVersion, out: &mut Findings) {
    let is_short = |limit: i64| (1..10_000).contains(&limit);
    let (effect, column, limit) = if is_short(version.max_client) {
        ("rejects every client", "max_core_version", version.max_client)
    } else if is_short(version.min_client) {
        ("accepts clients that are too old", "min_core_version", version.min_client)
    } else {
        return;
    };
    let Some(at) = version.at else { return };
    let message = format!(
        "Version {} of {} for {} {effect}. Its {column} {limit} needs five digits.",
        words::app_version(version.version_num),
        version.app,
        version.platform
    );
    let mut advice = if limit >= 100 {
        format!("Write {}.", limit * 100)
    } else {
        "Client 8.2 is written 80200.".to_owned()
    };
    if is_short(version.max_client) && is_short(version.min_client) {
        advice += " Correct min_core_version too.";
    }
    out.raise(Warning, app_version(version), message).at(at).advice(words::in_database(&advice));
}

fn slip(case: &Case, class: &Class, tag: Tag, number: f64) -> Option<Slip> {
    // 802 is 8.2 without the two digits of its release.
    let with_release = (number >= 100.0).then_some(number * 100.0);
    let (rule, meant) = match tag.unit() {
        Unit::OpenClVersion => ("OpenCL 1.2 is written 102.", Some(repacked(number)?)),
        // NVIDIA's sm_120 is 12.0, but an old spec may mean 1.2.
        Unit::Capability if number == 120.0 => {
            ("Capability 12.0 is written 1200, and 1.2 is written 102.", None)
        }
        Unit::Capability => ("Capability 7.5 is written 705.", Some(repacked(number)?)),
        Unit::ClientVersion if number < 1e4 => ("Client 8.2 is written 80200.", with_release),
        Unit::ThreePartVersion if number < 1e4 => ("Version 7.1 is written 70100.", with_release),
        Unit::CudaVersion if number < 1000.0 => {
            ("CUDA 12.4 is written 12040.", (number < 20.0).then_some(number * 1000.0))
        }
        Unit::DriverVersion if number < 1000.0 && vendor(case, class) == Some(Group::Nvidia) => {
            ("Driver 551.23 is written 55123.", Some(number * 100.0))
        }
        Unit::LibcVersion if number < 100.0 => ("Version 2.35 is written 235.", None),
        Unit::Megabytes if number >= 1e7 => {
            ("Memory is given in MB, not bytes.", Some((number / MB).round()))
        }
        // A task may well use so little, but no limit on a GPU is so low.
        Unit::Megabytes if tag.bound().is_some() && (2.0..=48.0).contains(&number) => {
            ("Memory is given in MB, not GB.", Some(number * 1024.0))
        }
        Unit::Flops if number < 1e6 => ("Speed is given in FLOPS, not GFLOPS.", Some(number * 1e9)),
        Unit::Fraction if number > 1.0 => {
            ("It is a fraction between 0 and 1.", Some(number / 100.0))
        }
        Unit::OsVersion => return marketing_version(class, number),
        _ => return None,
    };
    Some(Slip { rule, meant })
}

/// 705 for 75 or 750, and 700 for 7. `None` if the number is packed as it should be.
fn repacked(number: f64) -> Option<f64> {
    let hundreds = (number / 100.0).floor();
    let rest = number % 100.0;
    match number {
        ..10.0 => Some(number * 100.0),
        ..100.0 => Some((number / 10.0).floor() * 100.0 + number % 10.0),
        _ => (rest >= 10.0 && rest % 10.0 == 0.0).then_some(hundreds * 100.0 + rest / 10.0),
    }
}

/// Darwin 11 to 15 are a decade old, so those numbers almost surely mean macOS releases.
fn marketing_version(class: &Class, number: f64) -> Option<Slip> {
    const DARWIN_AHEAD_BY: f64 = 9.0;
    const FIRST_ON_APPLE_SILICON: f64 = 200_000.0;
    let release = if number < 100.0 { number.floor() } else { (number / 1e4).floor() };
    let is_release = (11.0..=15.0).contains(&release)
        && (number < 100.0 || number % 1e4 == 0.0 || is_for_apple(class));
    let is_suspect =
        is_release || number < 1000.0 || is_for_apple(class) && number < FIRST_ON_APPLE_SILICON;
    is_suspect.then(|| Slip {
        rule: "The limit is a kernel version. macOS 13 is Darwin 22, written 220000.",
        meant: is_release.then_some((release + DARWIN_AHEAD_BY) * 1e4),
    })
}

#[test]
fn a_version_is_packed_as_the_server_packs_it() {
    RULE.fixes(
        class("apple_gpu gpu_type=apple_gpu opencl min_opencl_version=120"),
        "<min_opencl_version>120</min_opencl_version>",
        ">102<",
    );
    RULE.fixes(
        class("cuda gpu_type=nvidia min_nvidia_compcap=75"),
        "<min_nvidia_compcap>75</min_nvidia_compcap>",
        ">705<",
    );
    RULE.fixes(
        class("x min_core_client_version=802"),
        "<min_core_client_version>802</min_core_client_version>",
        ">80200<",
    );
}

#[test]
fn a_macos_release_becomes_its_darwin_number() {
    RULE.fixes(
        class("x min_os_version=140000"),
        "<min_os_version>140000</min_os_version>",
        ">230000<",
    );
}

#[test]
fn an_app_versions_client_limit_needs_five_digits() {
    RULE.fires(Input::new().app_versions(versions("max-core-802")), "rejects every client");
}

#[test]
fn numbers_in_the_right_unit_are_left_alone() {
    RULE.spares(class(
        "apple_gpu gpu_type=apple_gpu opencl min_opencl_version=102 min_os_version=220000",
    ));
    RULE.spares(class("cuda gpu_type=nvidia min_nvidia_compcap=806 max_nvidia_compcap=999"));
}

#[test]
fn no_number_is_advised_that_is_wrong_too() {
    RULE.fixes(class("x cpu_frac=50"), "<cpu_frac>50</cpu_frac>", ">0.5<");
    let finding = RULE.fires(class("x cpu_frac=150"), "between 0 and 1");
    assert!(finding.proposal.is_none() && !finding.advice.contains("1.5"));
}

#[test]
fn a_deprecated_version_does_not_share_an_os_limit() {
    let severity = |deprecated: u8| {
        let versions = format!(
            "app,platform,version_num,plan_class,deprecated\n\
             sieve,arm64-apple-darwin,100,x,0\n\
             sieve,windows_x86_64,100,x,{deprecated}"
        );
        RULE.fires(class("x min_os_version=220000").app_versions(versions), "every system").severity
    };
    assert_eq!([severity(0), severity(1)], [Warning, Note]);
}

#[test]
fn a_capability_with_two_readings_gets_no_fix() {
    let finding = RULE.fires(class("cuda gpu_type=nvidia min_nvidia_compcap=120"), "written 1200");
    assert!(finding.proposal.is_none());
}
