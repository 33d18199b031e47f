use std::collections::HashSet;

use crate::findings::prelude::*;
use crate::findings::spec::whole_class;

pub static RULE: Rule = Rule {
    code: "class-unused",
    actor: Actor::Admin,
    title: "A class has no app version",
    explanation: "\
        The spec defines a class that no app version names, so it sends nothing. Often the \
        version's folder lacks the two underscores and the class behind its platform. A GPU \
        program is then sent to every host of that platform as a CPU task.\n\n\
        Only check looks for this. A version may also be in the database alone, and its hosts would \
        lose it with the class. BUDA apps name their classes in buda_apps/, so where that \
        is not seen it is a note.",
    example: Example {
        wrong: "\
<plan_classes><plan_class><name>mt</name><max_threads>8</max_threads></plan_class></plan_classes>

app,platform,version_num,plan_class
sieve,windows_x86_64,100,
",
        right: "\
<plan_classes><plan_class><name>mt</name><max_threads>8</max_threads></plan_class></plan_classes>

app,platform,version_num,plan_class
sieve,windows_x86_64,100,mt
",
    },
    source: "parse_platform_name in tools/update_versions",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let project = case.project;
    if !project.is_whole || project.versions.is_none() {
        return;
    }
    let variants = project.buda_apps.iter().flatten().flat_map(|app| &app.variants);
    let of_skipped_variants = variants.map(|variant| variant.class.as_str());
    let used: HashSet<_> = project.used_classes().chain(of_skipped_variants).collect();
    let severity = if project.may_use_buda() { Note } else { Warning };
    for class in
        classes(case).filter(|class| !class.name().is_empty() && !used.contains(class.name()))
    {
        let name = class.name();
        let publish = format!("Publish one under apps/APP/VERSION/PLATFORM__{name}/");
        let (message, advice) = if project.shows_every_version() {
            (
                format!("Class {name} sends nothing, because no app version names it."),
                format!("{publish}, or remove the class."),
            )
        } else {
            (
                format!(
                    "Class {name} may send nothing: none of the app versions seen here names it."
                ),
                format!(
                    "{publish}. Remove the class only if neither the database nor a BUDA app \
                     uses it. Give the database's versions with --app-versions."
                ),
            )
        };
        out.raise(severity, whole_class(class), message).at(class.name_at()).advice(advice);
    }
}

#[test]
fn without_any_app_versions_nothing_is_known() {
    RULE.spares(whole(class("mt max_threads=8")));
}
