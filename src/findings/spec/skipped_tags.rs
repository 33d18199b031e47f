//! The part of `tag-ignored` that the server's reader drops.

use super::plain_number::plain_number;
use super::subjects::markup_at;
use super::unknown_tags;
use crate::findings::prelude::*;
use crate::plan::spec::{Fault, Form, Item, Kind};
use crate::source::Span;

/// A known tag that the server does not read as it is written.
struct Loss {
    tag: Tag,
    part: &'static str,
    cause: String,
    advice: String,
    fix: Option<Proposal>,
}

pub fn check(case: &Case, out: &mut Findings) {
    for fault in faults(case) {
        let loss = match &fault.kind {
            FaultKind::UnknownTag { name, end } => {
                unknown_tags::report(case, fault, name.trim_end_matches('/'), *end, out);
                continue;
            }
            FaultKind::WrongEnd { tag, end, value } => {
                wrong_end(case, fault, *tag, end, *value, out);
                continue;
            }
            FaultKind::Unreadable { tag, text } => unreadable(*tag, text, fault.at),
            FaultKind::TooLong(tag) => bad_value(
                *tag,
                "Its value is longer than 255 bytes.",
                "Shorten it, or split the class.",
            ),
            FaultKind::NoValue(tag) if tag.kind() == Kind::Flag => {
                bad_flag(*tag, "An empty pair does not set a flag.", fault.at)
            }
            FaultKind::TagAsValue(tag) if tag.kind() == Kind::Flag => {
                bad_flag(*tag, "It is not closed, and it swallows the next tag too.", fault.at)
            }
            FaultKind::NoValue(tag) => {
                bad_value(*tag, "It has no value.", "Give it a number, or remove it.")
            }
            FaultKind::TagAsValue(tag) => bad_value(
                *tag,
                "It has no value, and it swallows the next tag too.",
                "Give it a value and an end tag.",
            ),
            _ => continue,
        };
        let name = loss.tag.name();
        let message = format!("{} ignores <{name}>. {}", class_of(case, fault), loss.cause);
        out.raise(Warning, markup_at(case, fault, name, loss.part), message)
            .at(fault.at)
            .advice(loss.advice)
            .fix(loss.fix);
    }
}

fn bad_value(tag: Tag, cause: &str, advice: &str) -> Loss {
    Loss { tag, part: "value", cause: cause.to_owned(), advice: advice.to_owned(), fix: None }
}

fn bad_flag(tag: Tag, cause: &str, at: Span) -> Loss {
    let flag = format!("<{}/>", tag.name());
    Loss {
        tag,
        part: "start tag",
        cause: cause.to_owned(),
        advice: format!("Write {flag}."),
        fix: Some(Proposal::automatic(format!("Write {flag}"), [Edit::replace(at, &flag)])),
    }
}

fn unreadable(tag: Tag, text: &str, at: Span) -> Loss {
    const LONGEST_SHOWN: usize = 24;
    let shown =
        if text.len() > LONGEST_SHOWN { "Its value".to_owned() } else { format!("\"{text}\"") };
    let (expected, advice) = match tag.kind() {
        Kind::Flag => ("1 or 0", format!("Write <{}/> to set the flag.", tag.name())),
        Kind::Real => ("a number", "Write only the number, with a point for decimals.".to_owned()),
        _ => ("a whole number", "Write only the number, as plain digits.".to_owned()),
    };
    let cause = if text.starts_with('0') && text.parse::<u64>().is_ok() {
        format!("{shown} starts with a zero, so the server reads it as octal and fails.")
    } else {
        format!("{shown} is not {expected}.")
    };
    Loss { tag, part: "value", cause, advice, fix: plain_number(tag, text, at) }
}

fn wrong_end(case: &Case, fault: &Fault, tag: Tag, end: &Item, value: Span, out: &mut Findings) {
    let class = class_of(case, fault);
    let name = tag.name();
    let end_tag = format!("</{name}>");
    let is_tag = end.form == Form::Tag;
    let is_meant_as_end = is_tag
        && (end.text.starts_with('/') && end.text != "/plan_class"
            || end.text.trim_end_matches('/') == name);
    let holds_raw_sign =
        typed(case, end.at).ends_with(&end_tag) && end.at.range().len() > end_tag.len();
    let advice = if holds_raw_sign {
        "Write < in a value as &lt;.".to_owned()
    } else {
        format!("End the value with {end_tag}.")
    };
    let (cause, fix) = if holds_raw_sign {
        let sign = Span { end: end.at.start + 1, ..end.at };
        let fix = Proposal::automatic("Write &lt;", [Edit::replace(sign, "&lt;")]);
        ("A < in its value starts a tag.", Some(fix))
    } else if is_meant_as_end {
        let fix =
            Proposal::automatic(format!("Write {end_tag}"), [Edit::replace(end.at, &end_tag)]);
        ("Its end tag is wrong.", Some(fix))
    } else if is_tag {
        let fix = Proposal::automatic(format!("Add {end_tag}"), [Edit::after(value, &end_tag)]);
        ("It has no end tag, and it swallows the next tag.", Some(fix))
    } else {
        ("Its value is broken in two.", None)
    };
    // Names keep their text whatever the end tag is.
    let (severity, message) = match tag.kind() {
        Kind::Name if is_meant_as_end => (
            Note,
            format!("{class} has a wrong end tag on <{name}>. The server still reads the value."),
        ),
        Kind::Name => (Warning, format!("{class} is misread after <{name}>. {cause}")),
        _ => (Warning, format!("{class} ignores <{name}>. {cause}")),
    };
    out.raise(severity, markup_at(case, fault, name, "end tag"), message)
        .at(fault.at)
        .advice(advice)
        .fix(fix);
}
