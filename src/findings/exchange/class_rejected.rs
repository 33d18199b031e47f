use crate::findings::prelude::*;
use crate::plan::Verdict;

pub static RULE: Rule = Rule {
    code: "class-rejected",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "The classes meant for this GPU all reject it",
    explanation: "\
        Every class of the project whose name or gpu_type names this GPU's vendor or model \
        rejects it, or a scheduler log shows a rejection. The trace of each class gives the \
        failing check with the required and the actual value. BOINC's usual built-in classes, \
        shown when no class is named, raise no finding.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for route in case
        .routes()
        .into_iter()
        .filter(|_| case.project.names_classes() && !case.host.is_anonymous())
    {
        let meant: Vec<_> = case.decisions_for(route.gpu).collect();
        let is_rejected = !meant.is_empty()
            && meant.iter().all(|decision| matches!(decision.verdict, Verdict::Rejected(_)));
        let Some(decision) =
            route.decision.or(meant.first().map(|first| **first)).filter(|_| is_rejected)
        else {
            continue;
        };
        let Some(check) = decision.deciding_check() else { continue };
        let answer = case.view.answer(&check.test, decision.device);
        let others = if meant.len() > 1 {
            format!(", as do the {} others meant for it", meant.len() - 1)
        } else {
            String::new()
        };
        let reason = words::failure(check, &decision.rules.selector, &answer, decision.device);
        let is_volunteers = words::can_volunteer_meet(check, decision.device);
        let finding = out.add(
            Warning,
            format!(
                "Class {} rejects {}{others}: it {reason}.",
                decision.rules.name,
                route.gpu.name()
            ),
        );
        match answer.span() {
            Some(at) => finding.seen(Some(at), words::actual(check, &answer, decision.device)),
            None => finding
                .seen(route.gpu.at, format!("{} as {}", route.gpu.name(), route.gpu.type_name)),
        };
        finding.at(check.at);
        finding.by(if is_volunteers { Actor::Volunteer } else { Actor::Admin }).advice(match is_volunteers {
            true => "The volunteer can upgrade to meet this; otherwise relax the class if the app allows it.",
            false if route.gpu.group == Group::Other => "No change to the class can book this GPU; the cause is how the client reports it.",
            false if case.server.type_seen(route.gpu).is_none() => "No change to the class can book this GPU; upgrade the server to 1.6.",
            false => "Relax the class if the app can run on this GPU, or add a class for it.",
        });
    }
    let got_work = case.host.saw(&HostEvent::TasksSent);
    for (what, at) in events(case) {
        let HostEvent::ClassRejected(class, reason) = what else { continue };
        let class = if class.is_empty() { "a class".to_owned() } else { format!("class {class}") };
        let reason = if reason.is_empty() { "no reason is logged" } else { reason };
        out.add(
            if got_work { Note } else { Warning },
            format!("The scheduler's log shows that {class} rejected the host: {reason}."),
        )
        .seen(at, reason)
        .advice("Add the host's request and the spec to see every check.")
        .stops_work(!got_work && case.host.coprocs.is_empty());
    }
}

#[test]
fn cases() {
    let doubles = || spec("opencl_apple_gpu gpu_type=apple_gpu opencl double_precision_fp");
    RULE.fires(paste("xml-fenced-metal-zero").spec(doubles()), "needs double precision");
    RULE.fires(paste("scheduler-log-os-regex"), "didn't match regexp");
    RULE.spares(paste("apple-m4-8211-healthy").spec(doubles()));
    RULE.spares(host("win_rtx3080").spec(doubles()));
    RULE.spares(text(&data("dispatch/logs/apple-8x-both.master.log")));
}
