use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "redundancy-excludes-macs",
    actor: Actor::Admin,
    title: "Homogeneous redundancy shuts out Apple Silicon",
    explanation: "\
        Homogeneous redundancy sorts hosts by OS and CPU vendor, and sends nothing to a host that \
        fits no class. Neither of its two types knows the vendor Apple, so no Apple Silicon Mac \
        gets a task of the app. The volunteer is told only if that holds for every app.\n\n\
        Add a class to the scheduler. Or switch it off, both in config.xml and for the app, and \
        run touch reread_db. Results from unlike computers may then fail validation.",
    example: Example {
        wrong: "app,platform,version_num,plan_class,homogeneous_redundancy\nsieve,arm64-apple-darwin,100,,2",
        right: "app,platform,version_num,plan_class,homogeneous_redundancy\nsieve,arm64-apple-darwin,100,,0",
    },
    source: "hr_unknown_class in sched/hr.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    if !case.is_about_project() {
        return;
    }
    let config = &case.view.context.config;
    let for_all = config.number("homogeneous_redundancy").unwrap_or_default() > 0.0;
    for version in case.project.live_versions() {
        if version.platform == "arm64-apple-darwin" && (for_all || version.settings.redundancy > 0)
        {
            let message = format!(
                "No Apple Silicon Mac gets a task of {}, \
                 because homogeneous redundancy has no class for it.",
                version.app
            );
            out.raise(Error, Subject::setting("homogeneous_redundancy", &version.app), message)
                .at(version.at)
                .advice(words::Redundancy::of(version, config).step());
        }
    }
}

#[test]
fn an_app_without_a_version_for_such_macs_loses_nothing() {
    RULE.spares(text(&RULE.example.wrong.replace("arm64-apple-darwin", "windows_x86_64")));
}
