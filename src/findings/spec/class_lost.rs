use super::subjects::whole_class;
use crate::findings::prelude::*;
use crate::plan::spec::Fault;
use crate::source::Span;

pub static RULE: Rule = Rule {
    code: "class-lost",
    actor: Actor::Admin,
    title: "The server does not see a class",
    explanation: "\
        The server does not read a class that the file seems to define. App versions of that \
        class are never sent.\n\n\
        A missing </plan_class> merges two classes under the later name. A start tag must be \
        <plan_class> in lower case, with no slash in an attribute. A name must be a <name> \
        element, not an attribute. The server stops reading at the first </plan_classes>.",
    example: Example {
        wrong: "\
<plan_classes>
  <plan_class>
    <name>mt</name>
    <max_threads>8</max_threads>
  <plan_class>
    <name>avx</name>
    <cpu_feature>avx</cpu_feature>
  </plan_class>
</plan_classes>
",
        right: "\
<plan_classes>
  <plan_class>
    <name>mt</name>
    <max_threads>8</max_threads>
  </plan_class>
  <plan_class>
    <name>avx</name>
    <cpu_feature>avx</cpu_feature>
  </plan_class>
</plan_classes>
",
    },
    source: "PLAN_CLASS_SPECS::parse_specs in sched/plan_class_spec.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let Some(spec) = case.spec else { return };
    for fault in faults(case) {
        match fault.kind {
            FaultKind::NotAClass { end } => wrong_start_tag(case, fault.at, end, out),
            FaultKind::Merged { is_end_swallowed } => merged(case, fault, is_end_swallowed, out),
            FaultKind::AfterEnd => after_root(case, fault.at, out),
            FaultKind::OutsideClass(tag) => outside_class(tag, fault.at, out),
            _ => {}
        }
    }
    for class in classes(case).filter(|class| class.name().is_empty()) {
        nameless(case, class, out);
    }
    if let Some(end) = spec.end
        && spec.classes.is_empty()
        && spec.faults.is_empty()
    {
        let message = "The spec defines no class. It still switches the built-in classes off.";
        out.raise(Warning, Subject::Spec("root"), message)
            .at(end)
            .advice("Delete the file, or define the classes that the app versions use.");
    }
}

fn wrong_start_tag(case: &Case, start: Span, end: Option<Span>, out: &mut Findings) {
    let message = "The server skips a class. Its start tag does not read as <plan_class>.";
    let finding = out.raise(Error, Subject::Spec("start tag of a class"), message);
    finding.at(start).advice("Write <plan_class> in lower case, with no slash in an attribute.");
    if !typed(case, start).ends_with("/>") {
        let mut edits = vec![Edit::replace(start, "<plan_class>")];
        edits.extend(end.map(|end| Edit::replace(end, "</plan_class>")));
        finding.fix(Proposal::automatic("Write <plan_class>", edits));
    }
}

fn merged(case: &Case, fault: &Fault, is_end_swallowed: bool, out: &mut Findings) {
    let Some(class) = home_of(case, fault) else { return };
    let cause = if is_end_swallowed {
        "An unclosed tag swallows that class's </plan_class>."
    } else {
        "That class has no </plan_class>."
    };
    let message = format!("{} is merged with the class before it. {cause}", named(class));
    let finding = out.raise(Error, whole_class(class), message).at(fault.at);
    if is_end_swallowed {
        finding.advice("Close the last tag of the earlier class.");
    } else {
        let edit = Edit::before(spec_bytes(case), fault.at, "</plan_class>");
        finding
            .advice("End the earlier class with </plan_class>.")
            .fix(Proposal::automatic("Close the class before it", [edit]));
    }
}

fn after_root(case: &Case, at: Span, out: &mut Findings) {
    let message = "The server never reads the classes after the first </plan_classes>.";
    out.raise(Error, Subject::Spec("classes after the root"), message)
        .at(at)
        .advice("Keep all classes inside one <plan_classes>.")
        .fix(join_roots(case));
}

fn outside_class(tag: Tag, at: Span, out: &mut Findings) {
    let message = format!(
        "The server skips <{}> and the tags after it. They are outside any class.",
        tag.name()
    );
    out.raise(Warning, Subject::Spec("tags outside a class"), message).at(at).advice(
        "Move them into a class, or remove them. \
         A comment ends at the first -->, even inside another comment.",
    );
}

fn nameless(case: &Case, class: &Class, out: &mut Findings) {
    let message = "A class has no <name>, so no app version can use it.";
    let finding = out.raise(Error, Subject::Spec("name of a class"), message);
    finding.at(class.opening).advice("Add a <name> element. The server does not read attributes.");
    if let Some(name) = name_attribute(&typed(case, class.opening)) {
        let edit = Edit::replace(class.opening, &format!("<plan_class><name>{name}</name>"));
        finding.fix(Proposal::automatic("Move the name into <name>", [edit]));
    }
}

fn name_attribute(start_tag: &str) -> Option<&str> {
    let mut starts = start_tag.match_indices("name=").map(|(start, _)| start);
    let start = starts.find(|&start| start_tag[..start].ends_with(char::is_whitespace))?;
    start_tag[start..].split(['"', '\'']).nth(1)
}

/// Where the file goes on with a second root, the two tags between can go.
fn join_roots(case: &Case) -> Option<Proposal> {
    let end = case.spec?.end?;
    let bytes = spec_bytes(case);
    let start = bytes.len() - bytes[end.range().end..].trim_ascii_start().len();
    let second = Span::new(end.source, start..start + "<plan_classes>".len());
    (typed(case, second) == "<plan_classes>").then(|| {
        Proposal::review(
            "Join the two roots",
            [Edit::remove(bytes, end), Edit::remove(bytes, second)],
        )
    })
}

#[test]
fn a_slash_in_an_attribute_is_taken_out() {
    RULE.fixes(
        edited("attribute_with_slash"),
        "<plan_class doc=\"https://foldsim.example/gpu\">",
        "<plan_class>\n        <name>gpu_cuda",
    );
}

#[test]
fn a_class_without_an_end_tag_is_closed() {
    RULE.fixes(
        edited("missing_class_end_tag"),
        "<plan_class>",
        "</cpu_frac>\n    </plan_class>\n    <plan_class>",
    );
}

#[test]
fn two_roots_are_joined() {
    RULE.fixes(
        edited("class_after_root_end"),
        "<plan_class>",
        "</cpu_frac>\n    </plan_class>\n    <plan_class>",
    );
}

#[test]
fn a_name_attribute_becomes_an_element() {
    RULE.fixes(
        edited("name_as_attribute"),
        "<plan_class name=\"gpu_cuda\">",
        "<name>gpu_cuda</name>",
    );
}

#[test]
fn another_attribute_is_not_taken_for_the_name() {
    assert_eq!(name_attribute(r#"<plan_class app_name="sieve">"#), None);
    assert_eq!(name_attribute(r#"<plan_class app_name="sieve" name="mt">"#), Some("mt"));
}

#[test]
fn an_empty_root_still_replaces_the_built_in_classes() {
    RULE.fires(edited("no_classes"), "defines no class");
}

#[test]
fn an_attribute_without_a_slash_is_harmless() {
    RULE.spares(edited("attribute"));
}

#[test]
fn a_misspelt_end_tag_is_mended_with_its_start_tag() {
    let capitals = spec("mt").replace("plan_class>", "PLAN_CLASS>");
    RULE.fixes(Input::new().spec(capitals), "<PLAN_CLASS>", &spec("mt"));
}
