use crate::findings::prelude::*;
use crate::plan::spec::{Field, Kind};

pub static RULE: Rule = Rule {
    code: "regex-never-matches",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "A pattern cannot match what it means to",
    explanation: "\
        os_regex is tested against the OS version only, such as \"25.6.0\", which never holds \
        \"Darwin\" or \"Windows\". Regexes are POSIX: \\d is the letter d, (R) is a group, and \
        [:digit:] needs a second pair of brackets. cpu_feature must be a whole lower-case flag: \
        SSE3 is pni, and AVX-512 is avx512f. \"^Apple\" as a gpu_type_regex misses 8.x Macs, \
        whose type is apple_gpu.\n\n\
        Choose the OS by the app version's platform.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        for field in &class.fields {
            let (name, tag, text) = (named(class), field.tag.name(), &field.text);
            if field.tag == Tag::OsRegex && names_only_systems(field) {
                out.add(Error, format!("{name} rejects every host: os_regex \"{text}\" cannot match, as only the OS version is searched, not its name."))
                    .at(field.at)
                    .advice("Remove it, and choose the OS by the app version's platform.")
                    .fix(Proposal::remove(spec_bytes(case), field));
            } else if let Some((why, meant)) = slip(field, &typed(case, field.value_at)) {
                out.add(
                    Warning,
                    format!("{name} misses the hosts that {tag} \"{text}\" means: {why}."),
                )
                .at(field.at)
                .advice(format!("Write {meant}."))
                .fix(Proposal::set_value(field, &meant));
            } else if field.tag == Tag::GpuTypeRegex
                && text.contains("Apple")
                && field
                    .pattern
                    .as_ref()
                    .is_some_and(|pattern| pattern.is_match("apple_gpu") == Some(false))
            {
                out.add(Note, format!("{name} misses 8.x Macs, whose GPU type is apple_gpu."))
                    .at(field.at)
                    .advice("Give them a class with gpu_type apple_gpu.");
            }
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
    field
        .text
        .split('|')
        .all(|branch| names.iter().any(|name| branch.to_ascii_lowercase().contains(name)))
        && field.pattern.as_ref().is_some_and(|pattern| {
            versions.iter().all(|version| pattern.is_match(version) == Some(false))
        })
}

fn slip(field: &Field, typed: &str) -> Option<(&'static str, String)> {
    if field.tag == Tag::CpuFeature {
        let lower = typed.to_ascii_lowercase();
        let renamed = [
            ("sse3", "pni"),
            ("avx512", "avx512f"),
            ("avx-512", "avx512f"),
            ("sse4.1", "sse4_1"),
            ("sse4.2", "sse4_2"),
            ("fma3", "fma"),
        ];
        return match renamed.into_iter().find(|(wrong, _)| *wrong == lower) {
            Some((_, flag)) => {
                Some(("clients list that feature under another name", flag.to_owned()))
            }
            None => (lower != typed).then_some(("features are compared in lower case", lower)),
        };
    }
    if field.tag.kind() != Kind::Regex || field.pattern.is_none() {
        return None;
    }
    let posix = without_perl_classes(typed);
    let is_bare = |class: &&str| {
        typed
            .match_indices(*class)
            .any(|(at, _)| typed[..at].matches('[').count() <= typed[..at].matches(']').count())
    };
    if posix != typed {
        Some(("POSIX reads \\d and its kin as plain letters", posix))
    } else if let Some(class) =
        ["[:digit:]", "[:alpha:]", "[:alnum:]", "[:space:]"].into_iter().find(is_bare)
    {
        Some((
            "a bare class name is a set of its letters",
            typed.replace(class, &format!("[{class}]")),
        ))
    } else {
        let escaped = typed.replace("(R)", "\\(R\\)").replace("(TM)", "\\(TM\\)");
        (escaped != typed).then_some(("brackets make a group unless they are escaped", escaped))
    }
}

fn without_perl_classes(pattern: &str) -> String {
    let (mut out, mut characters, mut is_in_set) = (String::new(), pattern.chars(), false);
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        match (character, escaped, is_in_set) {
            (_, Some('d'), true) => out += "0-9",
            (_, Some('d'), false) => out += "[0-9]",
            (_, Some('D'), false) => out += "[^0-9]",
            (_, Some('A'), false) => out += "^",
            (_, Some('z' | 'Z'), false) => out += "$",
            _ => {
                is_in_set = character == '[' || is_in_set && character != ']';
                out.push(character);
                out.extend(escaped);
            }
        }
    }
    out
}

#[test]
fn cases() {
    RULE.fixes(class("x os_regex=Darwin"), "<os_regex>Darwin</os_regex>", "</name>\n</plan_class>");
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
    RULE.fixes(class("x cpu_feature=AVX2"), "<cpu_feature>AVX2</cpu_feature>", ">avx2<");
    RULE.fixes(class("x cpu_feature=sse3"), "<cpu_feature>sse3</cpu_feature>", ">pni<");
    RULE.spares(class(
        "x os_regex=Ubuntu|Windows cpu_model_regex=Intel\\(R\\)~M[[:digit:]] cpu_feature=avx2",
    ));
}
