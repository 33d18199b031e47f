use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "input-has-secret",
    actor: Actor::Volunteer,
    title: "The paste holds an account key",
    explanation: "\
        Every scheduler request, and init_data.xml, holds the volunteer's account key, which \
        gives access to the account. client_state.xml can hold a proxy password. schedlens puts \
        neither into any report or link.\n\n\
        Share the report or a link, not the file. If the file was posted in public, treat the \
        account as exposed.",
    example: Example {
        wrong: "\
            <scheduler_request>\n\
            <authenticator>0123456789abcdef0123456789abcdef</authenticator>\n\
            </scheduler_request>",
        right: "OpenCL: Apple GPU 0: Apple M2 (driver version 1.2 1.0, device version OpenCL 1.2, 10923MB, 10923MB available, 80 GFLOPS peak)",
    },
    source: "CLIENT_STATE::make_scheduler_request in client/cs_scheduler.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    if let Some(at) = case.scenario.notes.secret {
        out.raise(
            Note,
            Subject::Input("secret"),
            "The input holds an account key or password. No report or link does.",
        )
        .seen(Some(at), "(not shown)")
        .advice("Do not post the file itself. Share the report instead.");
    }
}

#[test]
fn a_whole_request_holds_the_key() {
    RULE.fires(host("win_rtx3080"), "account key");
}

#[test]
fn a_key_that_was_removed_is_none() {
    RULE.spares(paste("xml-request-m3-healthy"));
}

#[test]
fn so_does_an_account_file_that_is_given_as_the_preferences() {
    let account = data("client-config/hosts/one-amd/account_pulsar.example.org.xml");
    RULE.fires(paste("xml-request-m3-healthy").preferences(account), "account key");
}
