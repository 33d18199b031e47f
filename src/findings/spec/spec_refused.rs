use super::example::one_class;
use super::subjects::markup_at;
use crate::findings::edit::line_end;
use crate::findings::prelude::*;
use crate::plan::spec::{Fault, Refusal};
use crate::source::{SourceId, Span};

pub static RULE: Rule = Rule {
    code: "spec-refused",
    actor: Actor::Admin,
    title: "The server refuses the whole spec",
    explanation: "\
        No app version with a plan class is sent to any host. The server cannot read the file, \
        and the file has already replaced the built-in classes.\n\n\
        The server's reader is not an XML parser. The file must start with <plan_classes>, after \
        at most one XML declaration. It must reach </plan_classes>, and every regex must \
        compile. A byte order mark, a DOCTYPE, text before the root, or an xmlns attribute with \
        a URL is enough to make it fail.",
    example: Example {
        wrong: one_class!("<name>ryzen</name>", "<cpu_model_regex>*Ryzen*</cpu_model_regex>"),
        right: one_class!("<name>ryzen</name>", "<cpu_model_regex>Ryzen</cpu_model_regex>"),
    },
    source: "PLAN_CLASS_SPECS::parse_specs in sched/plan_class_spec.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for fault in faults(case) {
        let FaultKind::Refused(refusal) = &fault.kind else { continue };
        let message = format!(
            "The server refuses the spec, so every class rejects every host. {}",
            cause(refusal)
        );
        let finding = out.raise(Error, subject(case, fault, refusal), message);
        finding.advice(advice(refusal)).fix(repair(case, refusal, fault.at));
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

fn subject(case: &Case, fault: &Fault, refusal: &Refusal) -> Subject {
    Subject::Spec(match refusal {
        Refusal::BadRegex { tag, .. } => return markup_at(case, fault, tag.name(), "value"),
        Refusal::ByteOrderMark | Refusal::Utf16 => "encoding",
        Refusal::BeforeRoot => "text before the root",
        Refusal::Empty | Refusal::MisspeltRoot | Refusal::NoRoot | Refusal::NoSpec => "root",
        Refusal::UnclosedComment => "comment",
        Refusal::UnclosedClass { .. } => "end of the last class",
        Refusal::UnclosedRoot => "end of the root",
    })
}

fn cause(refusal: &Refusal) -> String {
    let cause = match refusal {
        Refusal::BadRegex { tag, why } => {
            return format!("Its {} does not compile: {why}.", tag.name());
        }
        Refusal::Empty => "The file is empty.",
        Refusal::ByteOrderMark => "The file starts with a byte order mark.",
        Refusal::Utf16 => "The file is saved as UTF-16.",
        Refusal::BeforeRoot => "Something comes before <plan_classes>.",
        Refusal::MisspeltRoot => "The root is not exactly <plan_classes>.",
        Refusal::NoRoot => "The file has no <plan_classes> root.",
        Refusal::NoSpec => "The file has no <plan_classes> root and defines no class.",
        Refusal::UnclosedComment => "A comment is never closed.",
        Refusal::UnclosedClass { is_end_swallowed: true } => {
            "An unclosed tag swallows the last </plan_class>."
        }
        Refusal::UnclosedClass { is_end_swallowed: false } => {
            "The last class has no </plan_class>."
        }
        Refusal::UnclosedRoot => "The file ends without </plan_classes>.",
    };
    cause.to_owned()
}

fn advice(refusal: &Refusal) -> &'static str {
    match refusal {
        Refusal::Empty => "Delete the file to use the built-in classes, or define classes in it.",
        Refusal::ByteOrderMark | Refusal::Utf16 => "Save it as UTF-8 without a byte order mark.",
        Refusal::BeforeRoot => "Remove it. Only comments and one XML declaration may come first.",
        Refusal::MisspeltRoot => {
            "Write <plan_classes> in lower case, with no slash in an attribute."
        }
        Refusal::NoRoot => "Put <plan_classes> and </plan_classes> around the classes.",
        Refusal::NoSpec => {
            "Check that this is plan_class_spec.xml. Give a request or a log as the host."
        }
        Refusal::UnclosedComment => "End the comment with -->.",
        Refusal::UnclosedClass { is_end_swallowed: true } => "Close the last tag of the class.",
        Refusal::UnclosedClass { is_end_swallowed: false } => "End the class with </plan_class>.",
        Refusal::UnclosedRoot => "Add </plan_classes>, and check that the file is not cut off.",
        Refusal::BadRegex { .. } => {
            "Write a POSIX extended regex. It needs no wildcard at the start."
        }
    }
}

fn repair(case: &Case, refusal: &Refusal, at: Span) -> Option<Proposal> {
    let bytes = spec_bytes(case);
    let text = typed(case, at);
    let (title, edits) = match refusal {
        Refusal::BadRegex { .. } => return as_posix(&text, at),
        Refusal::ByteOrderMark => ("Remove the byte order mark", vec![Edit::replace(at, "")]),
        Refusal::BeforeRoot if may_become_comment(&text) => (
            "Turn it into a comment",
            vec![Edit::replace(Span { end: at.start, ..at }, "<!-- "), Edit::after(at, " -->")],
        ),
        Refusal::MisspeltRoot if !text.ends_with("/>") => {
            ("Write <plan_classes>", vec![Edit::replace(at, "<plan_classes>")])
        }
        Refusal::NoRoot
            if text == "<plan_class>" && bytes[..at.range().start].trim_ascii().is_empty() =>
        {
            ("Add the root", vec![Edit::before(bytes, at, "<plan_classes>"), close_root(bytes)])
        }
        Refusal::UnclosedComment => ("Close the comment", vec![complete_arrow(bytes, at)?]),
        Refusal::UnclosedClass { is_end_swallowed: false } if text == "</plan_classes>" => {
            ("Close the class", vec![Edit::before(bytes, at, "</plan_class>")])
        }
        Refusal::UnclosedRoot
            if text.eq_ignore_ascii_case("</plan_classes>")
                || text == "<plan_classes>" && classes(case).next().is_some() =>
        {
            ("Write </plan_classes>", vec![Edit::replace(at, "</plan_classes>")])
        }
        Refusal::UnclosedRoot => ("Close the root", vec![close_root(bytes)]),
        _ => return None,
    };
    Some(Proposal::automatic(title, edits))
}

/// A comment cannot hold `--`, and a class or a long text may well be meant to count.
fn may_become_comment(text: &str) -> bool {
    const TOO_LONG: usize = 400;
    !text.contains("--") && !text.contains("<plan_class>") && text.len() < TOO_LONG
}

fn close_root(bytes: &[u8]) -> Edit {
    let content = Span::new(SourceId::Spec, 0..bytes.trim_ascii_end().len());
    Edit::after(content, &format!("{}</plan_classes>", line_end(bytes)))
}

/// Where the line that opens a comment ends in `->`, adds the missing hyphen.
fn complete_arrow(bytes: &[u8], opening: Span) -> Option<Edit> {
    let start = opening.range().end;
    let line = bytes[start..].split(|&byte| byte == b'\n').next()?.trim_ascii_end();
    let arrow = start + line.strip_suffix(b"->")?.len();
    Some(Edit::replace(Span::new(opening.source, arrow..arrow), "-"))
}

/// For a shell's wildcards, or Perl's `(?:`.
fn as_posix(pattern: &str, at: Span) -> Option<Proposal> {
    let plain = if pattern.starts_with('*') {
        pattern.trim_matches('*').to_owned()
    } else {
        pattern.replace("(?:", "(")
    };
    (plain != pattern)
        .then(|| Proposal::review(format!("Write {plain}"), [Edit::replace(at, &plain)]))
}

#[test]
fn what_comes_before_the_root_is_put_out_of_the_way() {
    RULE.fixes(edited("bom"), "\u{feff}", "<plan_classes>");
    RULE.fixes(edited("doctype"), "<!DOCTYPE plan_classes>", "<!-- <!DOCTYPE plan_classes> -->");
}

#[test]
fn the_root_is_mended_or_added() {
    RULE.fixes(edited("uppercase_root"), "<PLAN_CLASSES>", "<plan_classes>");
    RULE.fixes(edited("uppercase_root"), "</PLAN_CLASSES>", "</plan_classes>");
    RULE.fixes(edited("no_root"), "<plan_class>", "</plan_classes>");
}

#[test]
fn what_is_left_open_is_closed() {
    RULE.fixes(edited("comment_unclosed"), "<!--", "check this -->");
    RULE.fixes(
        edited("missing_last_class_end_tag"),
        "</plan_classes>",
        "</plan_class>\n</plan_classes>",
    );
    RULE.fixes(edited("missing_root_end_tag"), "</plan_class>", "</plan_class>\n</plan_classes>\n");
}

#[test]
fn a_root_tag_is_taken_for_the_end_only_after_a_class() {
    let comment_and_root = format!("<!-- {} -->\n<plan_classes>\n", "licence ".repeat(20));
    RULE.fixes(
        Input::new().spec(comment_and_root),
        "<plan_classes>",
        "<plan_classes>\n</plan_classes>",
    );
    let without_slash = spec("mt").replace("</plan_classes>", "<plan_classes>");
    RULE.fixes(Input::new().spec(without_slash), "<plan_classes>", &spec("mt"));
}

#[test]
fn a_shell_wildcard_becomes_a_regex() {
    RULE.fixes(edited("bad_regex_leading_star"), "*Ryzen*", ">Ryzen<");
}

#[test]
fn another_file_gets_only_this_finding() {
    let request = Input::new().spec("<scheduler_request><plan_class>mt</plan_class>");
    RULE.fires(request.clone(), "defines no class");
    assert_eq!(findings(&request).len(), 1);
}

#[test]
fn an_xml_declaration_may_come_first() {
    RULE.spares(edited("xml_declaration"));
}
