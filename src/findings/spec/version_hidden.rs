use super::subjects::app_version;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "version-hidden",
    actor: Actor::Admin,
    title: "A newer app version hides a working one",
    explanation: "\
        Hosts that cannot use the newest app version get nothing, although an older one would \
        work. The server keeps only the highest version number of each app, platform and plan \
        class. It does this before it looks at any host. That matters when the newest version is \
        beta, or accepts fewer client versions.\n\n\
        Deprecate the newer version, and run touch reread_db. To keep offering it, publish it again \
        under a class name of its own.",
    example: Example {
        wrong: "\
app,platform,version_num,plan_class,beta,deprecated
sieve,windows_x86_64,100,opencl_nvidia,0,0
sieve,windows_x86_64,110,opencl_nvidia,1,0
",
        right: "\
app,platform,version_num,plan_class,beta,deprecated
sieve,windows_x86_64,100,opencl_nvidia,0,0
sieve,windows_x86_64,110,opencl_nvidia_beta,1,0
",
    },
    source: "SCHED_SHMEM::scan_tables in sched/sched_shmem.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let Some(versions) = &case.project.versions else { return };
    // Whoever has only the public page cannot act on it.
    let severity = if case.project.is_spec_unknown() { Note } else { Warning };
    for (old, hider) in versions.iter().zip(crate::dispatch::hidden_by(versions)) {
        let Some(new) = hider.map(|index| &versions[index]) else { continue };
        let losers = if new.is_beta && !old.is_beta {
            "Volunteers who do not accept beta work"
        } else if new.min_client > old.min_client {
            "Older clients"
        } else if new.max_client != 0 && (old.max_client == 0 || new.max_client < old.max_client) {
            "Newer clients"
        } else {
            continue;
        };
        let message = format!(
            "Version {} of {} for {} hides its older versions. {losers} get none of them.",
            words::app_version(new.version_num),
            new.app,
            new.platform
        );
        out.raise(severity, app_version(new), message).at(new.at).at(old.at).advice(
            words::in_database(
                "Publish the newer version under a class name of its own. \
                 If it is in the database under this name, deprecate it there.",
            ),
        );
    }
}

#[test]
fn a_beta_version_hides_the_released_one() {
    RULE.fires(Input::new().app_versions(versions("newer-beta")), "beta");
}

#[test]
fn a_version_for_new_clients_hides_the_one_for_old_clients() {
    RULE.fires(Input::new().app_versions(versions("newer-needs-8.2")), "Older clients");
}

#[test]
fn a_deprecated_version_hides_nothing() {
    RULE.spares(Input::new().app_versions(versions("newer-deprecated")));
}
