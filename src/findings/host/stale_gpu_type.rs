use crate::diagnosis::{TaskFault, missing_types};
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "stale-gpu-type",
    actor: Actor::Volunteer,
    title: "Work names a GPU type that this client lacks",
    explanation: "\
        GPU types must match exactly. \"Apple M2\" exists only on 7.x or off macOS, apple_gpu \
        only on a Mac with 8.x, and \"Apple\" on neither. A task that names another type is \
        aborted, discarded, or kept and never run.\n\n\
        After a client upgrade, update the project to report finished tasks. Then abort only those \
        that need the old type, which loses their work. In app_info.xml, or in a version edited by \
        hand, write the type that the client reports.",
    example: Example {
        wrong: "\
            Starting BOINC client version 8.0.4 for arm64-apple-darwin\n\
            OpenCL: Apple GPU 0: Apple M2 (driver version 1.2 1.0, device version OpenCL 1.2, 10923MB, 10923MB available, 80 GFLOPS peak)\n\
            Host name: mac\n\
            <app_info><app_version><coproc>\n\
            <type>Apple M2</type> <count>1</count>\n\
            </coproc></app_version></app_info>",
        right: "\
            Starting BOINC client version 8.0.4 for arm64-apple-darwin\n\
            OpenCL: Apple GPU 0: Apple M2 (driver version 1.2 1.0, device version OpenCL 1.2, 10923MB, 10923MB available, 80 GFLOPS peak)\n\
            Host name: mac\n\
            <app_info><app_version><coproc>\n\
            <type>apple_gpu</type> <count>1</count>\n\
            </coproc></app_version></app_info>",
    },
    source: "APP_VERSION::parse in client/client_types.cpp",
    check,
};

/// Where no task is known to be lost by it now.
fn check(case: &Case, out: &mut Findings) {
    for missing in missing_types(case.host) {
        let fault = TaskFault::MissingType {
            name: Some(missing.what),
            is_in_app_info: case.host.is_anonymous(),
        };
        out.explain(
            Warning,
            Subject::GpuType(missing.what.to_owned()),
            words::task_fault(fault, case.host),
            missing.at,
        );
    }
}

#[test]
fn an_upgrade_leaves_versions_of_the_old_type() {
    assert_eq!(RULE.fires(paste("apple-m1-800-missing-coproc"), "\"Apple M1\"").severity, Error);
}

#[test]
fn app_info_must_name_the_clients_type() {
    let with_app_info = |folder: &str| {
        capture(&format!("{folder}/sched_request.xml"))
            .document("app_info", data(&format!("client/captures/{folder}/app_info.xml")))
    };
    RULE.fires(with_app_info("8.2.15-apple/apple-m2--app-info-model-name"), "\"Apple M2\"");
    RULE.spares(with_app_info("8.2.15-apple/apple-m2--app-info-apple_gpu"));
}
