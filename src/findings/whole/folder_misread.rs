use crate::findings::Severity;
use crate::findings::prelude::*;
use crate::host::{FolderFault, FolderProblem};

pub static RULE: Rule = Rule {
    code: "folder-misread",
    actor: Actor::Admin,
    title: "update_versions skips or misreads a folder",
    explanation: "\
        update_versions makes an app version of each apps/APP/VERSION/PLATFORM__CLASS folder. It \
        skips one whose platform is not in the database, whose version is not a number, or that \
        has several files and not exactly one main program. It stops at an app that is not in the \
        database, and at a version.xml that is not well-formed.\n\n\
        The database is not seen here. project.xml stands in for it, so an app or platform that \
        was added in another way is only a warning.\n\n\
        Two edits have no effect, and get a note. The version.xml of a published version is never \
        read again. And of an app in project.xml, xadd takes only the names and min_version.",
    example: Example {
        wrong: "apps/sieve/1.10/arm64-apple-darwin_opencl_apple_gpu/sieve_110\n",
        right: "apps/sieve/1.10/arm64-apple-darwin__opencl_apple_gpu/sieve_110\n",
    },
    source: "process_version in tools/update_versions",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for FolderFault { path, problem } in &case.project.folder_faults {
        let (effect, advice) = describe(problem);
        let (file, line) = location(path, problem);
        let part = match problem {
            FolderProblem::UnlistedPlatform { .. } => "platform",
            FolderProblem::ClassCutShort { .. } => "class",
            _ => "content",
        };
        out.raise(
            severity(problem),
            Subject::Folder { path: path.clone(), part },
            format!("{path} {effect}"),
        )
        .in_file(file, line)
        .advice(advice);
    }
}

fn location(path: &str, problem: &FolderProblem) -> (String, Option<u32>) {
    use FolderProblem::*;
    let version_file = format!("{path}/version.xml");
    match *problem {
        UnreadSettings { .. } => ("project.xml".to_owned(), None),
        BrokenProjectList { line } => (path.to_owned(), Some(line)),
        BrokenVersionFile { line } => (version_file, Some(line)),
        MissingFile { .. } | EditedAfterPublishing => (version_file, None),
        _ => (path.to_owned(), None),
    }
}

fn severity(problem: &FolderProblem) -> Severity {
    use FolderProblem::*;
    match problem {
        EditedAfterPublishing | UnreadSettings { .. } => Note,
        // A folder such as `old` is more likely put aside than misnamed.
        NotAVersionNumber => Warning,
        UnlistedApp { .. } | UnlistedPlatform { .. } | ClassCutShort { .. } => Warning,
        SameVersionAs { .. }
        | BrokenVersionFile { .. }
        | BrokenProjectList { .. }
        | MissingFile { .. }
        | NoFiles
        | MainPrograms { .. } => Error,
    }
}

/// What follows the folder's path, and the advice.
fn describe(problem: &FolderProblem) -> (String, String) {
    let skipped =
        |cause: &str, advice: &str| (format!("is skipped, because {cause}."), advice.to_owned());
    match problem {
        FolderProblem::UnlistedApp { .. } => (
            "stops update_versions, unless the database has that app. \
             project.xml does not list it."
                .to_owned(),
            "Correct the name, or add the app to project.xml and run bin/xadd.".to_owned(),
        ),
        FolderProblem::UnlistedPlatform { platform, meant } => (
            format!(
                "is skipped, unless the database has the platform {platform}. \
                 It is not among the project's known platforms."
            ),
            match meant {
                Some(meant) => {
                    format!("You probably mean {meant}. A class follows it behind two underscores.")
                }
                None => "Correct the name, or add the platform to project.xml and run bin/xadd."
                    .to_owned(),
            },
        ),
        FolderProblem::NotAVersionNumber => {
            skipped("its name is not a version number", "Name it like 1.10.")
        }
        FolderProblem::ClassCutShort { class } => (
            format!(
                "gets the class {class}. What follows the second pair of underscores is dropped."
            ),
            "Use single underscores within a class name.".to_owned(),
        ),
        FolderProblem::SameVersionAs { path } => (
            format!("and {path} come to the same version number, so only one is added."),
            "Give one a higher number. 1.5 is read as 1.05, not as 1.50.".to_owned(),
        ),
        FolderProblem::BrokenProjectList { line } => (
            format!("stops bin/xadd, because it is not well-formed at line {line}."),
            "Mend the file's tags.".to_owned(),
        ),
        FolderProblem::BrokenVersionFile { line } => (
            format!(
                "stops update_versions, because its version.xml is not well-formed at line {line}."
            ),
            "Mend the file's tags.".to_owned(),
        ),
        FolderProblem::MissingFile { name } => skipped(
            &format!("its version.xml lists the file \"{name}\", which is not there"),
            "Add the file, or correct its physical_name.",
        ),
        FolderProblem::EditedAfterPublishing => (
            "is published already, so the edit of its version.xml has no effect.".to_owned(),
            words::in_database(
                "Publish it under a higher number, or change its beta mark in \
                 html/ops/manage_app_versions.php.",
            ),
        ),
        FolderProblem::UnreadSettings { tags } => (
            format!(
                "has {}. That has no effect, as bin/xadd does not read it.",
                words::and_list(tags)
            ),
            words::in_database("Set it in the app's row of the database."),
        ),
        FolderProblem::NoFiles => {
            skipped("it holds no program", "Put the program in it, or remove it.")
        }
        FolderProblem::MainPrograms { count } => {
            let how_many = if *count == 0 { "none" } else { "more than one" };
            skipped(
                &format!("it has several files and {how_many} marked as the main program"),
                "Mark exactly one with <main_program/> in version.xml.",
            )
        }
    }
}
