use super::example::one_class;
use super::subjects::markup_at;
use crate::findings::prelude::*;
use crate::plan::spec::{Fault, Field};
use crate::source::Span;

pub static RULE: Rule = Rule {
    code: "still-active",
    actor: Actor::Admin,
    title: "Something that looks disabled still counts",
    explanation: "\
        The server still obeys a tag that looks switched off. Only <!-- and --> make a comment. \
        The server skips a # as stray text and reads the tag after it. It skips an unknown \
        element such as <disabled>, but reads the tags inside.",
    example: Example {
        wrong: one_class!(
            "<name>mt</name>",
            "<max_threads>8</max_threads>",
            "# <min_ncpus>4</min_ncpus>"
        ),
        right: one_class!(
            "<name>mt</name>",
            "<max_threads>8</max_threads>",
            "<!-- <min_ncpus>4</min_ncpus> -->"
        ),
    },
    source: "PLAN_CLASS_SPEC::parse in sched/plan_class_spec.cpp",
    check,
};

const ADVICE: &str = "Put <!-- and --> around what should not count.";
const FIX: &str = "Make it a real comment";

fn check(case: &Case, out: &mut Findings) {
    for fault in faults(case) {
        match &fault.kind {
            FaultKind::FalseComment(mark) => false_comment(case, fault, *mark, out),
            FaultKind::Wrapper(name) => wrapper(case, fault, name, out),
            _ => {}
        }
    }
}

fn false_comment(case: &Case, fault: &Fault, mark: Span, out: &mut Findings) {
    let start_tag = typed(case, fault.at);
    let message = format!(
        "{} still obeys {start_tag}. \"{}\" does not start a comment.",
        class_of(case, fault),
        typed(case, mark).lines().next_back().unwrap_or_default().trim()
    );
    let fix = field_at(case, fault).map(|field| {
        Proposal::review(FIX, [Edit::replace(mark, "<!--"), Edit::after(field.at, " -->")])
    });
    let subject = markup_at(case, fault, start_tag.trim_matches(['<', '/', '>']), "comment mark");
    out.raise(Warning, subject, message).at(fault.at).advice(ADVICE).fix(fix);
}

fn field_at<'a>(case: &Case<'a>, fault: &Fault) -> Option<&'a Field> {
    let fields = &home_of(case, fault)?.fields;
    fields.get(fields.binary_search_by_key(&fault.at.start, |field| field.at.start).ok()?)
}

fn wrapper(case: &Case, fault: &Fault, name: &str, out: &mut Findings) {
    let message = format!(
        "{} still obeys the tags inside <{name}>. The server skips only <{name}> itself.",
        class_of(case, fault)
    );
    let finding = out.raise(Warning, markup_at(case, fault, name, "wrapper"), message);
    finding.at(fault.at).advice(ADVICE);
    let end_tag = format!("</{name}>");
    let inside = fault.at.range().end;
    if let Some(length) = memchr::memmem::find(&spec_bytes(case)[inside..], end_tag.as_bytes()) {
        let end = Span::new(fault.at.source, inside + length..inside + length + end_tag.len());
        finding.fix(Proposal::review(
            FIX,
            [Edit::replace(fault.at, "<!-- "), Edit::replace(end, " -->")],
        ));
    }
}

#[test]
fn a_hash_mark_becomes_a_comment() {
    RULE.fixes(
        edited("hash_comment"),
        "<min_nvidia_compcap>",
        "<!-- <min_nvidia_compcap>900</min_nvidia_compcap> -->",
    );
}

#[test]
fn a_wrapper_becomes_a_comment() {
    RULE.fixes(
        edited("wrapper_element"),
        "<disabled>",
        "<!-- <min_nvidia_compcap>900</min_nvidia_compcap> -->",
    );
}

#[test]
fn real_comments_are_left_alone() {
    RULE.spares(edited("comments"));
}
