use std::collections::BTreeSet;

use super::example::one_class;
use super::subjects::{tag_in, whole_class};
use crate::findings::prelude::*;
use crate::host::Os;
use crate::plan::spec::{Field, Kind};

pub static RULE: Rule = Rule {
    code: "regex-never-matches",
    actor: Actor::Admin,
    title: "A pattern misses the hosts that it describes",
    explanation: "\
        The class rejects hosts that it should accept.\n\n\
        os_regex searches only the OS version, such as \"25.6.0\". That never contains \
        \"Darwin\" or \"Windows\". Choose the OS by the app version's platform.\n\n\
        Regexes are POSIX. \\d is the letter d, (R) is a group, and [:digit:] needs a second \
        pair of brackets. \"^Apple\" as a gpu_type_regex misses 8.x Macs, whose type is \
        apple_gpu.\n\n\
        cpu_feature must be a whole flag in lower case. SSE3 is pni, and AVX-512 is avx512f. \
        Macs never report avx2 or later features, even when the CPU has them.",
    example: Example {
        wrong: one_class!(
            "<name>m_series</name>",
            "<cpu_model_regex>^Apple M\\d</cpu_model_regex>"
        ),
        right: one_class!(
            "<name>m_series</name>",
            "<cpu_model_regex>^Apple M[0-9]</cpu_model_regex>"
        ),
    },
    source: "PLAN_CLASS_SPEC::check in sched/plan_class_spec.cpp",
    check,
};

/// A pattern that says something else than its writer thinks.
struct Slip {
    why: &'static str,
    meant: String,
}

fn check(case: &Case, out: &mut Findings) {
    let mut on_macs = BTreeSet::new();
    for version in case.project.live_versions() {
        if Os::named_in(&version.platform) == Some(Os::Macos) {
            on_macs.insert(version.plan_class.as_str());
        }
    }
    for class in classes(case) {
        for field in class.fields.iter().filter(|field| !is_overwritten(class, field)) {
            check_pattern(case, class, field, out);
        }
        let is_for_macs = match case.project.versions {
            Some(_) => on_macs.contains(class.name()),
            None => case.host.os() == Some(Os::Macos) || is_named_for_macs(class),
        };
        if is_for_macs {
            features_that_macs_omit(class, out);
        }
    }
}

fn is_overwritten(class: &Class, field: &Field) -> bool {
    !field.tag.is_repeatable() && class.field(field.tag).is_some_and(|last| last.at != field.at)
}

fn check_pattern(case: &Case, class: &Class, field: &Field, out: &mut Findings) {
    let name = named(class);
    let text = &field.text;
    if field.tag == Tag::OsRegex && names_only_systems(field) {
        let message = format!(
            "{name} rejects every host. \
             Its os_regex \"{text}\" is compared with the OS version, not the OS name."
        );
        out.raise(Error, tag_in(class, field.tag), message)
            .at(field.at)
            .advice("Remove it, and choose the OS by the app version's platform.")
            .fix(Proposal::remove(spec_bytes(case), field));
    } else if let Some(Slip { why, meant }) = slip(field, &typed(case, field.value_at)) {
        let tag = field.tag.name();
        let message = format!("{name} misses the hosts that {tag} \"{text}\" describes. {why}");
        out.raise(Warning, tag_in(class, field.tag), message)
            .at(field.at)
            .advice(format!("Write {meant}."))
            .fix(Proposal::set_value(field, &meant));
    } else if field.tag == Tag::GpuTypeRegex
        && text.contains("Apple")
        && matches_none_of(field, &["apple_gpu"])
    {
        let message = format!("{name} misses 8.x Macs. Their GPU type is apple_gpu.");
        out.raise(Note, tag_in(class, Tag::GpuType), message)
            .at(field.at)
            .advice("Give them a class with gpu_type apple_gpu.");
    }
}

fn is_named_for_macs(class: &Class) -> bool {
    let name = class.name().to_ascii_lowercase();
    let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
    words.any(|word| ["mac", "macos", "osx", "darwin", "apple"].contains(&word))
}

/// The client reads only `machdep.cpu.features`, which lacks the features of CPUID leaf 7.
fn features_that_macs_omit(class: &Class, out: &mut Findings) {
    for field in class.all(Tag::CpuFeature) {
        let feature = field.text.as_str();
        if ["avx2", "bmi1", "bmi2", "adx"].contains(&feature) || feature.starts_with("avx512") {
            let message = format!(
                "{} rejects every Mac. \
                 The Mac client never reports {feature}, even when the CPU has it.",
                named(class)
            );
            out.raise(Note, whole_class(class), message)
                .at(field.at)
                .advice("Give Macs a class without this feature, and let the app check for it.");
        }
    }
}

/// Linux and Android versions do hold the system's name.
fn names_only_systems(field: &Field) -> bool {
    let names = ["darwin", "windows", "microsoft", "mac os", "macos"];
    let versions = [
        "23.4.0",
        "Core x64 Edition, (10.00.19045.00)",
        "Ubuntu 24.04 LTS [6.8.0-45-generic|libc 2.39]",
    ];
    let text = field.text.to_ascii_lowercase();
    let names_system = |branch: &str| names.iter().any(|name| branch.contains(name));
    text.split('|').all(names_system) && matches_none_of(field, &versions)
}

/// False also where the pattern cannot be evaluated.
fn matches_none_of(field: &Field, texts: &[&str]) -> bool {
    let Some(pattern) = &field.pattern else { return false };
    texts.iter().all(|text| pattern.is_match(text) == Some(false))
}

fn slip(field: &Field, typed: &str) -> Option<Slip> {
    if field.tag == Tag::CpuFeature {
        feature_slip(typed)
    } else if field.tag.kind() == Kind::Regex && field.pattern.is_some() {
        regex_slip(typed)
    } else {
        None
    }
}

fn feature_slip(typed: &str) -> Option<Slip> {
    let lower = typed.to_ascii_lowercase();
    let flag = match lower.as_str() {
        "sse3" => "pni",
        "avx512" | "avx-512" => "avx512f",
        "sse4.1" => "sse4_1",
        "sse4.2" => "sse4_2",
        "fma3" => "fma",
        _ if lower == typed => return None,
        _ => return Some(Slip { why: "Features are compared in lower case.", meant: lower }),
    };
    Some(Slip { why: "Clients list that feature under another name.", meant: flag.to_owned() })
}

/// Names the first slip and mends them all, or the mended pattern would still miss.
fn regex_slip(typed: &str) -> Option<Slip> {
    let posix = without_perl_classes(typed);
    let bracketed = with_classes_in_brackets(&posix);
    let escaped = bracketed.replace("(R)", "\\(R\\)").replace("(TM)", "\\(TM\\)");
    let why = if posix != typed {
        "POSIX reads escapes such as \\d as plain letters."
    } else if bracketed != posix {
        "A class such as [:digit:] needs a second pair of brackets."
    } else if escaped != bracketed {
        "Parentheses make a group unless they are escaped."
    } else {
        return None;
    };
    Some(Slip { why, meant: escaped })
}

fn with_classes_in_brackets(pattern: &str) -> String {
    let mut pattern = pattern.to_owned();
    for class in ["[:digit:]", "[:alpha:]", "[:alnum:]", "[:space:]"] {
        let starts: Vec<_> = pattern.rmatch_indices(class).map(|(start, _)| start).collect();
        for start in starts {
            if !ends_inside_set(&pattern[..start]) {
                pattern.replace_range(start..start + class.len(), &format!("[{class}]"));
            }
        }
    }
    pattern
}

fn without_perl_classes(pattern: &str) -> String {
    let mut out = String::new();
    let mut characters = pattern.char_indices();
    while let Some((start, character)) = characters.next() {
        if character != '\\' {
            out.push(character);
            continue;
        }
        let is_in_set = ends_inside_set(&pattern[..start]);
        match characters.next().map(|(_, escaped)| escaped) {
            Some('d') if is_in_set => out += "0-9",
            Some('d') => out += "[0-9]",
            Some('D') if !is_in_set => out += "[^0-9]",
            Some('A') if !is_in_set => out += "^",
            Some('z' | 'Z') if !is_in_set => out += "$",
            escaped => {
                out.push(character);
                out.extend(escaped);
            }
        }
    }
    out
}

/// Whether the start of a pattern leaves a set open, as its writer reads it.
fn ends_inside_set(start: &str) -> bool {
    // 2 inside a named class, as in [[:alpha:]].
    let mut brackets = 0_usize;
    let mut characters = start.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => {
                characters.next();
            }
            '[' if brackets == 0 => {
                brackets = 1;
                // A ] that comes first is a member of the set.
                characters.next_if_eq(&'^');
                characters.next_if_eq(&']');
            }
            '[' if characters.peek() == Some(&':') => brackets += 1,
            ']' if brackets > 0 => brackets -= 1,
            _ => {}
        }
    }
    brackets > 0
}

#[test]
fn os_regex_does_not_see_the_systems_name() {
    RULE.fixes(class("x os_regex=Darwin"), "<os_regex>Darwin</os_regex>", "</name>\n</plan_class>");
}

#[test]
fn patterns_are_rewritten_as_posix() {
    RULE.fixes(
        class("x cpu_model_regex=M\\d"),
        "<cpu_model_regex>M\\d</cpu_model_regex>",
        "M[0-9]",
    );
    RULE.fixes(
        class("x cpu_model_regex=M[:digit:]"),
        "<cpu_model_regex>M[:digit:]</cpu_model_regex>",
        "M[[:digit:]]",
    );
    RULE.fixes(
        class("x cpu_model_regex=Intel(R)~Core"),
        "<cpu_model_regex>Intel(R) Core</cpu_model_regex>",
        "Intel\\(R\\) Core",
    );
}

#[test]
fn features_are_named_as_clients_list_them() {
    RULE.fixes(class("x cpu_feature=AVX2"), "<cpu_feature>AVX2</cpu_feature>", ">avx2<");
    RULE.fixes(class("x cpu_feature=sse3"), "<cpu_feature>sse3</cpu_feature>", ">pni<");
}

#[test]
fn working_patterns_are_left_alone() {
    RULE.spares(class(
        "x os_regex=Ubuntu|Windows cpu_model_regex=Intel\\(R\\)~M[[:digit:]] cpu_feature=avx2",
    ));
}

#[test]
fn one_fix_mends_every_slip_in_a_pattern() {
    RULE.fixes(
        class(r"x cpu_model_regex=Core(TM)~i\d-[:digit:][[:digit:]]"),
        r"<cpu_model_regex>Core(TM) i\d-[:digit:][[:digit:]]</cpu_model_regex>",
        r">Core\(TM\) i[0-9]-[[:digit:]][[:digit:]]<",
    );
}

#[test]
fn a_class_that_asks_macs_for_avx2_gets_a_note() {
    let on = |platform: &str| {
        let versions = format!("app,platform,version_num,plan_class\nsieve,{platform},100,simd");
        class("simd cpu_feature=avx2").app_versions(versions)
    };
    assert_eq!(RULE.fires(on("x86_64-apple-darwin"), "never reports avx2").severity, Note);
    RULE.fires(class("mac_simd cpu_feature=avx512f"), "never reports avx512f");
    RULE.spares(on("windows_x86_64"));
    RULE.spares(class("mac_simd cpu_feature=avx"));
}

#[test]
fn only_the_last_of_a_repeated_pattern_counts() {
    RULE.spares(class("x os_regex=Darwin os_regex=^2"));
    RULE.fires(class("x os_regex=^2 os_regex=Darwin"), "rejects every host");
    RULE.fires(class("x cpu_feature=AVX2 cpu_feature=fma"), "lower case");
}

#[test]
fn a_named_class_does_not_end_its_set() {
    assert_eq!(without_perl_classes(r"[[:alpha:]\d]\d"), "[[:alpha:]0-9][0-9]");
    assert_eq!(without_perl_classes(r"[:alpha:]\d"), "[:alpha:][0-9]");
}

#[test]
fn a_bracket_that_comes_first_does_not_end_its_set() {
    assert_eq!(without_perl_classes(r"[]\d][^]\d]\d"), "[]0-9][^]0-9][0-9]");
    assert_eq!(with_classes_in_brackets("[][:digit:]]"), "[][:digit:]]");
}
