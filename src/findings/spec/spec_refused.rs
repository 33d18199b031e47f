use crate::findings::edit::line_end;
use crate::findings::prelude::*;
use crate::plan::spec::Refusal;
use crate::source::Span;

pub static RULE: Rule = Rule {
    code: "spec-refused",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "The server refuses the whole spec",
    explanation: "\
        The server's reader is not an XML parser. The first thing in the file must be \
        <plan_classes>, after at most an XML declaration; the file must reach </plan_classes>; \
        and every regex must compile. Otherwise the file is refused, and since it has replaced \
        the built-in classes, every version with a plan class is rejected for every host.\n\n\
        A byte order mark, a DOCTYPE, text before the root and an xmlns attribute with a URL all \
        refuse it.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for fault in faults(case) {
        let FaultKind::Refused(refusal) = &fault.kind else { continue };
        let (cause, advice) = match refusal {
            Refusal::Empty => (
                "it is empty".into(),
                "Delete the file to use the built-in classes, or define classes in it.",
            ),
            Refusal::ByteOrderMark => {
                ("it starts with a byte order mark".into(), "Save it as UTF-8 without one.")
            }
            Refusal::Utf16 => {
                ("it is saved as UTF-16".into(), "Save it as UTF-8 without a byte order mark.")
            }
            Refusal::BeforeRoot => (
                "something stands before <plan_classes>".into(),
                "Only comments and one XML declaration may come first.",
            ),
            Refusal::MisspeltRoot => (
                "its root is not exactly <plan_classes>".into(),
                "Use lower case, and no attribute that holds a slash.",
            ),
            Refusal::NoRoot => (
                "it has no <plan_classes> root".into(),
                "Put <plan_classes> and </plan_classes> around the classes.",
            ),
            Refusal::NoSpec => (
                "it has no <plan_classes> root and defines no class".into(),
                "Check that this is plan_class_spec.xml. A request or log is given as the host.",
            ),
            Refusal::UnclosedComment => {
                ("a comment is never closed".into(), "End the comment with -->.")
            }
            Refusal::UnclosedClass => {
                ("the last class has no </plan_class>".into(), "Close the class.")
            }
            Refusal::UnclosedRoot => (
                "it ends without </plan_classes>".into(),
                "Close the root, and check that the file is not cut off.",
            ),
            Refusal::BadRegex { tag, why } => (
                format!("a {} does not compile ({why})", tag.name()),
                "Write a POSIX extended regex. It is unanchored, so it needs no leading wildcard.",
            ),
        };
        let cause: String = cause;
        let finding = out.add(
            Error,
            format!("The server refuses the spec and rejects every class, because {cause}."),
        );
        finding.advice(advice).stops_work(true).fix(repair(case, refusal, fault.at));
        // What is not a spec at all may be somebody's log.
        match refusal {
            Refusal::Empty
            | Refusal::ByteOrderMark
            | Refusal::Utf16
            | Refusal::NoRoot
            | Refusal::NoSpec
            | Refusal::BeforeRoot => finding.seen(Some(fault.at), "the start of the file"),
            _ => finding.at(fault.at),
        };
    }
}

fn repair(case: &Case, refusal: &Refusal, at: Span) -> Option<Proposal> {
    let (bytes, text) = (spec_bytes(case), typed(case, at));
    let content_end = Span::new(at.source, 0..bytes.trim_ascii_end().len());
    let close_root = Edit::after(content_end, &format!("{}</plan_classes>", line_end(bytes)));
    Some(match refusal {
        Refusal::ByteOrderMark => {
            Proposal::automatic("Remove the byte order mark", [Edit::replace(at, "")])
        }
        Refusal::BeforeRoot
            if !text.contains("--") && !text.contains("<plan_class>") && text.len() < 400 =>
        {
            Proposal::automatic(
                "Turn it into a comment",
                [Edit::replace(Span { end: at.start, ..at }, "<!-- "), Edit::after(at, " -->")],
            )
        }
        Refusal::MisspeltRoot if !text.ends_with("/>") => {
            Proposal::automatic("Write <plan_classes>", [Edit::replace(at, "<plan_classes>")])
        }
        Refusal::NoRoot
            if text == "<plan_class>" && bytes[..at.range().start].trim_ascii().is_empty() =>
        {
            Proposal::automatic(
                "Add the root",
                [Edit::before(bytes, at, "<plan_classes>"), close_root],
            )
        }
        Refusal::UnclosedComment => {
            let line =
                bytes[at.range().end..].split(|&byte| byte == b'\n').next()?.trim_ascii_end();
            let arrow = at.range().end + line.strip_suffix(b"->")?.len();
            Proposal::automatic(
                "Close the comment",
                [Edit::replace(Span::new(at.source, arrow..arrow), "-")],
            )
        }
        Refusal::UnclosedClass if text == "</plan_classes>" => {
            Proposal::automatic("Close the class", [Edit::before(bytes, at, "</plan_class>")])
        }
        Refusal::UnclosedRoot
            if text.eq_ignore_ascii_case("</plan_classes>")
                || text == "<plan_classes>" && at.start > 100 =>
        {
            Proposal::automatic("Write </plan_classes>", [Edit::replace(at, "</plan_classes>")])
        }
        Refusal::UnclosedRoot => Proposal::automatic("Close the root", [close_root]),
        Refusal::BadRegex { .. } => {
            let plain = if text.starts_with('*') {
                text.trim_matches('*').to_owned()
            } else {
                text.replace("(?:", "(")
            };
            (plain != text)
                .then(|| Proposal::review(format!("Write {plain}"), [Edit::replace(at, &plain)]))?
        }
        _ => return None,
    })
}

#[test]
fn cases() {
    RULE.fixes(edited("bom"), "\u{feff}", "<plan_classes>");
    RULE.fixes(edited("doctype"), "<!DOCTYPE plan_classes>", "<!-- <!DOCTYPE plan_classes> -->");
    RULE.fixes(edited("uppercase_root"), "<PLAN_CLASSES>", "<plan_classes>");
    RULE.fixes(edited("uppercase_root"), "</PLAN_CLASSES>", "</plan_classes>");
    RULE.fixes(edited("no_root"), "<plan_class>", "</plan_classes>");
    RULE.fixes(edited("comment_unclosed"), "<!--", "check this -->");
    RULE.fixes(
        edited("missing_last_class_end_tag"),
        "</plan_classes>",
        "</plan_class>\n</plan_classes>",
    );
    RULE.fixes(edited("missing_root_end_tag"), "</plan_class>", "</plan_class>\n</plan_classes>\n");
    RULE.fixes(edited("bad_regex_leading_star"), "*Ryzen*", ">Ryzen<");
    let request = Input::new().spec("<scheduler_request><plan_class>mt</plan_class>");
    RULE.fires(request.clone(), "defines no class");
    assert_eq!(findings(&request).len(), 1);
    RULE.spares(edited("xml_declaration"));
}
