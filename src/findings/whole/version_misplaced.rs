use std::collections::BTreeMap;

use super::trial::{closest_obstacle, simulated_views};
use crate::findings::prelude::*;
use crate::findings::spec::app_version;
use crate::plan::ServerView;

pub static RULE: Rule = Rule {
    code: "version-misplaced",
    actor: Actor::Admin,
    title: "An app version is on a platform where its class cannot apply",
    explanation: "\
        A host gets a version only if it has the version's platform and passes its class. Here \
        some simulated hosts have the platform and others pass the class, but none does both, as \
        with an Apple GPU class under Windows. The version is never sent.\n\n\
        Only check looks for this.",
    example: Example {
        wrong: "app,platform,version_num,plan_class\nsieve,arm64-apple-darwin,100,opencl_nvidia\n",
        right: "app,platform,version_num,plan_class\nsieve,windows_x86_64,100,opencl_nvidia\n",
    },
    source: "get_app_version in sched/sched_version.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    if !case.project.is_whole {
        return;
    }
    let views = simulated_views(case);
    let everywhere: Vec<_> = views.iter().collect();
    let mut reachable = BTreeMap::new();
    for rules in case.decisions.iter().map(|decision| decision.rules) {
        if closest_obstacle(rules, &everywhere).is_none() {
            reachable.insert(rules.name.as_str(), rules);
        }
    }
    for version in case.project.live_versions() {
        let Some(rules) = reachable.get(version.plan_class.as_str()) else { continue };
        let on_platform: Vec<_> =
            views.iter().filter(|view| has_platform(view, &version.platform)).collect();
        let Some(obstacle) = closest_obstacle(rules, &on_platform) else { continue };
        let message = format!(
            "Version {} of {} for {} reaches no simulated host. \
             Its class {} needs {}, which none on that platform has.",
            words::app_version(version.version_num),
            version.app,
            version.platform,
            version.plan_class,
            words::requirement(obstacle.check, &rules.selector)
        );
        out.raise(Warning, app_version(version), message)
            .at(version.at)
            .at(obstacle.check.at)
            .advice("Publish it under the platform that it was built for, or under another class.");
    }
}

fn has_platform(view: &ServerView, platform: &str) -> bool {
    let machine = &view.host.machine;
    let mut own =
        machine.platform.get().into_iter().chain(machine.alt_platforms.get().into_iter().flatten());
    own.any(|name| name == platform)
}

#[cfg(test)]
fn published(class_shorthand: &str, platform: &str) -> Input {
    let name = class_shorthand.split(' ').next().unwrap();
    whole(class(class_shorthand))
        .app_versions(format!("app,platform,version_num,plan_class\na,{platform},1,{name}"))
}

#[test]
fn windows_has_no_apple_gpu() {
    RULE.fires(
        published("apple_gpu gpu_type=apple_gpu opencl", "windows_x86_64"),
        "needs a GPU of type",
    );
}

#[test]
fn an_intel_mac_never_reports_avx2() {
    RULE.fires(published("avx2 cpu_feature=avx2", "x86_64-apple-darwin"), "avx2");
}

#[test]
fn rosetta_and_32_bit_platforms_count() {
    RULE.spares(published("apple_gpu gpu_type=apple_gpu opencl", "x86_64-apple-darwin"));
    RULE.spares(published("cuda gpu_type=nvidia", "windows_intelx86"));
}

#[test]
fn a_platform_that_is_not_simulated_is_not_judged() {
    RULE.spares(published("cuda gpu_type=nvidia", "x86_64-pc-freebsd"));
}
