use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "quota-unset",
    actor: Actor::Admin,
    title: "The daily quota is 0",
    explanation: "\
        Without daily_result_quota in config.xml, the quota is 0 rather than unlimited. A host's \
        first request for an app version is still served, so a quick test passes. Its later \
        requests get nothing, and a request for GPU tasks alone is not even told why.\n\n\
        Set the option. A new project has 500.",
    example: Example {
        wrong: "<boinc><config></config></boinc>",
        right: "<boinc><config><daily_result_quota>500</daily_result_quota></config></boinc>",
    },
    source: "daily_quota_exceeded in sched/sched_version.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let config = &case.view.context.config;
    if config.has_main_file
        && !config.is_broken
        && config.number("daily_result_quota").unwrap_or_default() <= 0.0
    {
        let message = "Each host gets tasks only once. \
                       config.xml has no daily_result_quota above 0, \
                       and the server takes that as a quota of 0.";
        out.raise(Error, Subject::Input("daily_result_quota"), message)
            .advice("Add <daily_result_quota>500</daily_result_quota>.");
    }
}

#[test]
fn config_aux_alone_says_nothing_of_the_quota() {
    RULE.spares(text("<config><max_jobs_in_progress></max_jobs_in_progress></config>"));
}
