use crate::findings::prelude::*;
use crate::host::{ConfigFault, ConfigFile};

pub static RULE: Rule = Rule {
    code: "config-error",
    actor: Actor::Volunteer,
    title: "The client skips part of a configuration file",
    explanation: "\
        The client skips a tag that it does not know, and one that stands in the wrong place. \
        Every option of cc_config.xml belongs inside <options>. It drops an exclusion whose URL \
        is not exactly that of an attached project, and it stops reading app_config.xml at a syntax \
        error.\n\n\
        Correct the file and restart BOINC. The start of the event log lists the settings that \
        took effect, each behind \"Config:\".",
    example: Example {
        wrong: "\
            <cc_config>\n\
            <use_all_gpus>1</use_all_gpus>\n\
            </cc_config>",
        right: "\
            <cc_config>\n\
            <options><use_all_gpus>1</use_all_gpus></options>\n\
            </cc_config>",
    },
    source: "CC_CONFIG::parse_client in client/log_flags.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let mut faults = Vec::new();
    for (what, at) in events(case) {
        if let HostEvent::ConfigFault(fault) = what {
            faults.push((fault, at));
        }
    }
    // The log calls a misplaced tag unrecognised, and the file tells why.
    faults.sort_by_key(|(fault, _)| !matches!(fault, ConfigFault::Misplaced { .. }));
    for (fault, at) in faults {
        out.raise(Warning, subject(fault), message(fault))
            .seen(at, "skipped by the client")
            .advice(advice(fault));
    }
}

fn subject(fault: &ConfigFault) -> Subject {
    match fault {
        ConfigFault::Misplaced { tag }
        | ConfigFault::MisplacedInApp { tag }
        | ConfigFault::UnknownTag { tag, .. } => Subject::setting(tag, ""),
        ConfigFault::Malformed { file } => Subject::setting(&file.to_string(), ""),
        ConfigFault::NotFound => Subject::setting("cc_config", ""),
        ConfigFault::ExclusionUnreadable => Subject::setting("exclude_gpu", ""),
        ConfigFault::ExclusionUrlUnknown => Subject::setting("url", ""),
        ConfigFault::ExclusionAppUnknown => Subject::setting("app", ""),
    }
}

fn message(fault: &ConfigFault) -> String {
    match fault {
        ConfigFault::Misplaced { tag } => {
            format!("BOINC skips <{tag}> in cc_config.xml, because it stands outside <options>.")
        }
        ConfigFault::MisplacedInApp { tag } => {
            format!("BOINC skips <{tag}> in app_config.xml, because it stands directly in <app>.")
        }
        ConfigFault::UnknownTag { file, tag } => format!("BOINC skips <{tag}> in {file}."),
        ConfigFault::NotFound => {
            "BOINC has not found cc_config.xml, so that file has no effect.".to_owned()
        }
        ConfigFault::Malformed { file } => format!("BOINC cannot read all of {file}."),
        ConfigFault::ExclusionUnreadable => {
            "BOINC drops an <exclude_gpu> entry of cc_config.xml that it cannot read.".to_owned()
        }
        ConfigFault::ExclusionUrlUnknown => "An exclusion in cc_config.xml has no effect, \
             because its URL is not that of an attached project."
            .to_owned(),
        ConfigFault::ExclusionAppUnknown => {
            "An exclusion in cc_config.xml has no effect, because the project has no such app."
                .to_owned()
        }
    }
}

fn advice(fault: &ConfigFault) -> &'static str {
    match fault {
        ConfigFault::Misplaced { .. } => "Move it inside <options>, then restart BOINC.",
        ConfigFault::MisplacedInApp { .. } => {
            "Put gpu_usage and cpu_usage inside <gpu_versions>, and the other tags inside \
             <app_version>. Then restart BOINC."
        }
        ConfigFault::UnknownTag { file: ConfigFile::Client, .. } => {
            "Check its spelling, and that it stands inside <options> or <log_flags>. \
             Then restart BOINC."
        }
        ConfigFault::UnknownTag { .. } => "Check its spelling and its place, then restart BOINC.",
        ConfigFault::Malformed { .. } => {
            "Correct the XML, save it as plain text, and restart BOINC."
        }
        ConfigFault::ExclusionUnreadable => {
            "Give the entry a <url>, close all its tags, and restart BOINC."
        }
        ConfigFault::NotFound => {
            "Put it into the data directory that the event log names, \
             see that its name does not end in .txt, and restart BOINC."
        }
        ConfigFault::ExclusionUrlUnknown => {
            "Copy the URL from the start of the event log, then restart BOINC."
        }
        ConfigFault::ExclusionAppUnknown => {
            "Use one of the short names that the event log lists, then restart BOINC."
        }
    }
}

#[test]
fn the_file_explains_what_the_log_calls_unrecognised() {
    let log = "Unrecognized tag in cc_config.xml: <use_all_gpus>";
    RULE.fires(text(log), "skips <use_all_gpus>");
    let both = text(&format!("{log}\n{}", RULE.example.wrong));
    assert_eq!(RULE.fires(both, "outside <options>").evidence.len(), 2);
}
