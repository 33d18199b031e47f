use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "class-lost",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "A class is not there for the server",
    explanation: "\
        The server does not see a class as written. A start tag with a slash in an attribute is \
        no class; a missing </plan_class> merges two classes under the later name; reading stops \
        at the first </plan_classes>; and a name given as an attribute is no name. App versions \
        of a lost class are never sent.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let (Some(spec), bytes) = (case.spec, spec_bytes(case)) else { return };
    for fault in faults(case) {
        let (severity, message, advice, fix) = match fault.kind {
            FaultKind::NotAClass => {
                let is_empty_element = typed(case, fault.at).ends_with("/>");
                let fix = (!is_empty_element).then(|| {
                    Proposal::automatic(
                        "Write <plan_class>",
                        [Edit::replace(fault.at, "<plan_class>")],
                    )
                });
                (Error, "The server skips a class, because its start tag does not read as <plan_class>.".to_owned(), "Use lower case, and no attribute that holds a slash.", fix)
            }
            FaultKind::Merged => {
                let fix = Proposal::automatic(
                    "Close the class before it",
                    [Edit::before(bytes, fault.at, "</plan_class>")],
                );
                (
                    Error,
                    format!(
                        "{} has swallowed the class before it, which has no </plan_class>.",
                        class_of(case, fault)
                    ),
                    "Close each class.",
                    Some(fix),
                )
            }
            FaultKind::AfterEnd => (
                Error,
                "The server never reads the classes behind the first </plan_classes>.".to_owned(),
                "Keep all classes in one root.",
                join_roots(case),
            ),
            FaultKind::OutsideClass(tag) => (
                Warning,
                format!(
                    "The server skips <{}> and the tags after it, which stand outside any class.",
                    tag.name()
                ),
                "A comment ends at the first -->, even inside another comment.",
                None,
            ),
            _ => continue,
        };
        out.add(severity, message).at(fault.at).advice(advice).fix(fix);
    }
    for class in classes(case).filter(|class| class.name().is_empty()) {
        let opening = typed(case, class.opening);
        let name = opening.split_once("name=").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
        let fix = name.map(|name| {
            Proposal::automatic(
                "Move the name into <name>",
                [Edit::replace(class.opening, &format!("<plan_class><name>{name}</name>"))],
            )
        });
        out.add(Error, "A class has no <name>, so no app version can use it.")
            .at(class.opening)
            .advice("Attributes are not read; add a <name> element.")
            .fix(fix);
    }
    if let Some(end) = spec.end.filter(|_| spec.classes.is_empty() && spec.faults.is_empty()) {
        out.add(Warning, "The spec defines no class, yet it switches the built-in classes off.")
            .at(end)
            .advice("Delete the file, or define the classes that the app versions use.");
    }
}

/// Where the file goes on with a second root, the two tags between can go.
fn join_roots(case: &Case) -> Option<Proposal> {
    let (end, bytes) = (case.spec?.end?, spec_bytes(case));
    let start = bytes.len() - bytes[end.range().end..].trim_ascii_start().len();
    let second = crate::source::Span::new(end.source, start..start + "<plan_classes>".len());
    (typed(case, second) == "<plan_classes>").then(|| {
        Proposal::review(
            "Join the two roots",
            [Edit::remove(bytes, end), Edit::remove(bytes, second)],
        )
    })
}

#[test]
fn cases() {
    RULE.fixes(
        edited("attribute_with_slash"),
        "<plan_class doc=\"https://foldsim.example/gpu\">",
        "<plan_class>\n        <name>gpu_cuda",
    );
    RULE.fixes(
        edited("missing_class_end_tag"),
        "<plan_class>",
        "</cpu_frac>\n    </plan_class>\n    <plan_class>",
    );
    RULE.fixes(
        edited("class_after_root_end"),
        "<plan_class>",
        "</cpu_frac>\n    </plan_class>\n    <plan_class>",
    );
    RULE.fixes(
        edited("name_as_attribute"),
        "<plan_class name=\"gpu_cuda\">",
        "<name>gpu_cuda</name>",
    );
    RULE.fires(edited("no_classes"), "defines no class");
    RULE.spares(edited("attribute"));
}
