use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "sending-off",
    actor: Actor::Admin,
    title: "The server is set to send no tasks",
    explanation: "\
        With dont_send_jobs in config.xml, the scheduler still takes finished tasks, and sends no \
        new ones to any host.\n\n\
        Remove the option. If the pause is intended, accept the finding with --allow sending-off.",
    example: Example {
        wrong: "<boinc><config><daily_result_quota>500</daily_result_quota><dont_send_jobs/></config></boinc>",
        right: "<boinc><config><daily_result_quota>500</daily_result_quota></config></boinc>",
    },
    source: "process_request in sched/handle_request.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    if case.is_about_project() && case.view.context.config.is_on("dont_send_jobs") {
        let message = "No host gets a task, because config.xml has dont_send_jobs.";
        out.raise(Error, Subject::Input("dont_send_jobs"), message)
            .in_file("config.xml", None)
            .advice("Remove dont_send_jobs from config.xml.");
    }
}

#[test]
fn a_value_of_0_leaves_sending_on() {
    RULE.spares(text("<config><dont_send_jobs>0</dont_send_jobs></config>"));
}
