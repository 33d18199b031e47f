use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "still-active",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "Something meant as disabled still counts",
    explanation: "\
        Only <!-- and --> make a comment. The server skips a # as stray text, and skips an \
        unknown element but not its children.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for fault in faults(case) {
        let class = class_of(case, fault);
        let (message, fix) = match &fault.kind {
            FaultKind::FalseComment(mark) => {
                let field = home_of(case, fault).and_then(|Class { fields, .. }| {
                    let at = fields.binary_search_by_key(&fault.at.start, |field| field.at.start);
                    fields.get(at.ok()?)
                });
                let fix = field.map(|field| {
                    Proposal::review(
                        "Make it a real comment",
                        [Edit::replace(*mark, "<!--"), Edit::after(field.at, " -->")],
                    )
                });
                (
                    format!(
                        "{class} still obeys {}: \"{}\" starts no comment.",
                        typed(case, fault.at),
                        typed(case, *mark).lines().next_back().unwrap_or_default().trim()
                    ),
                    fix,
                )
            }
            FaultKind::Wrapper(name) => {
                let end_tag = format!("</{name}>");
                let end = memchr::memmem::find(
                    &spec_bytes(case)[fault.at.range().end..],
                    end_tag.as_bytes(),
                );
                let end = end.map(|ahead| fault.at.range().end + ahead).map(|start| {
                    crate::source::Span::new(fault.at.source, start..start + end_tag.len())
                });
                let fix = end.map(|end| {
                    Proposal::review(
                        "Make it a real comment",
                        [Edit::replace(fault.at, "<!-- "), Edit::replace(end, " -->")],
                    )
                });
                (
                    format!(
                        "{class} still obeys the tags inside <{name}>: the server skips the wrapper, not its children."
                    ),
                    fix,
                )
            }
            _ => continue,
        };
        out.add(Warning, message)
            .at(fault.at)
            .advice("Put <!-- and --> around what should not count.")
            .fix(fix);
    }
}

#[test]
fn cases() {
    RULE.fixes(
        edited("hash_comment"),
        "<min_nvidia_compcap>",
        "<!-- <min_nvidia_compcap>900</min_nvidia_compcap> -->",
    );
    RULE.fixes(
        edited("wrapper_element"),
        "<disabled>",
        "<!-- <min_nvidia_compcap>900</min_nvidia_compcap> -->",
    );
    RULE.spares(edited("comments"));
}
