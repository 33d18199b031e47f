use crate::findings::prelude::*;
use crate::host::Batch;

pub static RULE: Rule = Rule {
    code: "config-pending",
    actor: Actor::Volunteer,
    title: "BOINC has not yet applied a configuration file",
    explanation: "\
        The cc_config.xml in a data directory holds other settings than the event log shows, or \
        app_config.xml holds other shares than the state file. \"Read config files\" applies a new \
        exclusion and limits. The choice of devices needs a restart, although the client echoes \
        those options at a re-read. From client 8.2.9 on, running tasks keep their old share too.",
    example: Example {
        wrong: "\
            <client_state><project><master_url>https://example.org/</master_url></project>\n\
            <app><name>a</name><user_friendly_name>A</user_friendly_name></app>\n\
            <app_version><app_name>a</app_name><coproc><type>NVIDIA</type><count>1</count></coproc></app_version>\n\
            <result><state>2</state></result></client_state>\n\
            <app_config><app><name>a</name>\n\
            <gpu_versions><gpu_usage>0.5</gpu_usage><cpu_usage>1</cpu_usage></gpu_versions></app></app_config>",
        right: "<cc_config><options></options></cc_config>",
    },
    source: "read_config_file in client/log_flags.cpp, and check_app_config in client/app_config.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let restart = words::capitalised(&words::Setup::of(case.host).restart()) + ".";
    for (what, at) in events(case) {
        if let &HostEvent::ConfigPending { needs_restart } = what {
            out.raise(
                Note,
                Subject::setting("cc_config", ""),
                "cc_config.xml has changed since BOINC read it.",
            )
            .seen(at, "not yet in force")
            .advice(if needs_restart {
                restart.clone()
            } else {
                words::read_config_files()
            });
        }
    }
    for (number, project) in attachments(case) {
        let differs = |batch: &Batch| {
            let limit = project
                .app_limits
                .iter()
                .rfind(|limit| limit.what.covers(batch) && limit.what.gpu_usage.is_some())?;
            limit.what.gpu_usage.filter(|usage| (usage - batch.gpus).abs() > 1e-5).map(|_| limit.at)
        };
        if let Some(at) = project.batches().find_map(differs) {
            let message =
                "The tasks do not have the share of a GPU that app_config.xml gives them yet.";
            out.raise(Note, Subject::setting("app_config", number), message)
                .seen(at, "not yet in force")
                .advice(&restart);
        }
    }
}
