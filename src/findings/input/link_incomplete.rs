use crate::findings::prelude::*;
use crate::stored::LeftOut;

pub static RULE: Rule = Rule {
    code: "link-incomplete",
    actor: Actor::Admin,
    title: "The link lacks something that its sender had",
    explanation: "\
        A link or facts file holds the project's files only if its sender chose so, and never a \
        user id or its folder. Where documents disagreed, it holds only the one that was believed. The verdict \
        can then differ from the one that the sender saw.\n\n\
        Add what is missing, or ask for a link that holds it.",
    example: Example {
        wrong: r#"{"schedlens_facts": 2, "host": {}, "left_out": ["project_files"]}"#,
        right: r#"{"schedlens_facts": 2, "host": {}, "spec": "<plan_classes></plan_classes>"}"#,
    },
    source: "none, as this is about the input",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for &part in &case.scenario.notes.left_out {
        let (severity, is_supplied, advice) = match part {
            LeftOut::ProjectFiles => (
                Warning,
                case.project.spec.is_some() || case.project.versions.is_some(),
                "Add them, or ask for a link that includes them.",
            ),
            LeftOut::ProjectFolder => {
                (Warning, case.project.is_whole, "Open the folder, or ask for the report.")
            }
            LeftOut::UserId => {
                (Note, case.view.context.user_id.is_some(), "Set user_id if a plan class tests it.")
            }
            LeftOut::OtherAccounts => {
                (Warning, false, "Ask the sender whether all the documents are from one computer.")
            }
        };
        if !is_supplied {
            let what = words::left_out(part);
            out.raise(
                severity,
                Subject::Input(what),
                format!("The link lacks {what}, so its sender may have seen another verdict."),
            )
            .advice(advice);
        }
    }
}

#[test]
fn files_that_the_reader_adds_make_up_for_it() {
    RULE.fires(text(RULE.example.wrong), "the project's files");
    RULE.spares(text(RULE.example.wrong).spec("<plan_classes></plan_classes>"));
}
