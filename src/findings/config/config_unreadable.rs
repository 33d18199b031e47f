use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "config-unreadable",
    actor: Actor::Admin,
    title: "The server cannot read its configuration",
    explanation: "\
        The scheduler reads config.xml and config_aux.xml before it looks at a request. If it \
        does not reach </config> in one of them, it stops, and no host gets a task.\n\n\
        The end tag may be missing, or lie in a comment that is never closed.",
    example: Example {
        wrong: "<boinc><config><!-- per day <daily_result_quota>500</daily_result_quota></config></boinc>",
        right: "<boinc><config><!-- per day --><daily_result_quota>500</daily_result_quota></config></boinc>",
    },
    source: "SCHED_CONFIG::parse in sched/sched_config.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    if case.is_about_project() && case.view.context.config.is_broken {
        let message = "No host gets a task. The scheduler stops on every request, \
                       because it finds no </config> in config.xml or config_aux.xml.";
        out.raise(Error, Subject::Input("config"), message)
            .advice("Add </config>, or close the comment or tag that hides it.");
    }
}

#[test]
fn either_file_may_lack_its_end() {
    for file in ["<boinc><config></boinc>", "<config><max_jobs_in_progress>"] {
        RULE.fires(Input::new().config(file), "no </config>");
    }
}
