use crate::findings::prelude::*;
use crate::host::ConfigFault;
use crate::source::Sorting;

pub static RULE: Rule = Rule {
    code: "config-error",
    actor: Actor::Volunteer,
    title: "The client does not take a configuration file as it is written",
    explanation: "\
        The client reads cc_config.xml and app_config.xml one tag at a time, and is no XML parser. \
        A byte order mark makes it reject a file. It skips a tag that it does not know, that stands \
        in the wrong place, or whose value is no plain number, and often logs nothing. A missing end \
        tag can cost the rest of cc_config.xml, and all of app_config.xml.\n\n\
        Beside client_state.xml, each URL, type, app and plan class is checked too. \
        \"schedlens doctor --fix\" and the page mend what was plainly meant.",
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
    // The log has two vague words for many faults, and the file tells which it is.
    faults.order_by_key(|(fault, _)| {
        matches!(fault, ConfigFault::UnknownTag { .. } | ConfigFault::Malformed { .. })
    });
    let setup = words::Setup::of(case.host);
    for (fault, at) in faults {
        out.explain(Warning, subject(fault), words::config_fault(fault, setup), at);
    }
}

fn subject(fault: &ConfigFault) -> Subject {
    use ConfigFault::*;
    let file = fault.file().to_string();
    match fault {
        Misplaced { tag }
        | MisplacedInApp { tag }
        | UnknownTag { tag, .. }
        | Unreadable { tag, .. } => Subject::setting(tag, file),
        Rejected { .. } | Malformed { .. } | Unclosed { .. } => Subject::setting(&file, ""),
        other => Subject::setting(&file, format!("{other:?}")),
    }
}

#[test]
fn the_file_explains_what_the_log_calls_unrecognised() {
    let log = "Unrecognized tag in cc_config.xml: <use_all_gpus>";
    RULE.fires(text(log), "skips <use_all_gpus>");
    let both = text(&format!("{log}\n{}", RULE.example.wrong));
    assert_eq!(RULE.fires(both, "outside <options>").evidence.len(), 2);
}
