use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "version-hidden",
    stage: Stage::Dispatched,
    actor: Actor::Admin,
    title: "A newer version hides a working one",
    explanation: "\
        The server keeps only the highest version number of each app, platform and class, before \
        it looks at any host. If that version is beta or needs a narrower range of clients, \
        hosts that it turns away get nothing: the older version is gone for everybody.\n\n\
        Publish the newer version under another class name, or deprecate it.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let Some(versions) = &case.project.versions else { return };
    for (old, hider) in versions.iter().zip(crate::dispatch::hidden_by(versions)) {
        let Some(new) = hider.map(|index| &versions[index]) else { continue };
        let losers = if new.is_beta && !old.is_beta {
            "volunteers who have not opted in to beta work"
        } else if new.min_client > old.min_client {
            "older clients"
        } else if new.max_client != 0 && (old.max_client == 0 || new.max_client < old.max_client) {
            "newer clients"
        } else {
            continue;
        };
        let finding = out.add(
            Warning,
            format!(
                "Version {} of {} for {} hides its older versions, so {losers} get neither.",
                new.version_num, new.app, new.platform
            ),
        );
        finding.advice("Give the newer version a class name of its own, or deprecate it.");
        finding.at(new.at).at(old.at);
    }
}

#[test]
fn cases() {
    RULE.fires(Input::new().app_versions(versions("newer-beta")), "beta");
    RULE.fires(Input::new().app_versions(versions("newer-needs-8.2")), "older clients");
    RULE.spares(Input::new().app_versions(versions("newer-deprecated")));
}
