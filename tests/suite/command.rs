//! The command, as a user or a script runs it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use crate::common::command::*;
use crate::common::*;
use serde_json::Value;

#[test]
fn exit_statuses() {
    let cases = [
        ("analyze pastes/apple-m4-8211-healthy.txt", 0),
        ("analyze pastes/apple-m2-7x-no-work.txt", 1),
        ("analyze pastes/apple-m4-8211-healthy.txt --class mt --class mt", 3),
        ("lint plan-classes/specs/edit_empty_file.xml", 1),
        ("lint plan-classes/specs/apple_working.xml --server 1.6.2", 0),
        ("explain booked-as-cpu", 0),
    ];
    for (words, status) in cases {
        let (got, out, _) = run(words);
        assert_eq!((got, out.is_empty()), (status, false), "{words}");
    }
}

#[test]
fn what_cannot_run_names_the_cause() {
    let cases = [
        ("analyze nowhere.xml", "nowhere.xml"),
        ("analyze", "the input is empty"),
        ("analyze h200/event_log.txt --set cliant=8", "The keys are: project, client"),
        ("analyze h200/event_log.txt --set client=new", "such as 8.2.15"),
        ("analyze h200/event_log.txt --server 2.0", "1.4, 1.6, master"),
        (
            "analyze h200/event_log.txt --app-versions h200/event_log.txt",
            "app versions: this file is of another kind: event log",
        ),
        ("analyze h200/clinfo.txt --spec h200/event_log.txt --reply", "another kind: event log"),
        ("lint dispatch/requests/m2-8.0-gpu.xml", "another kind: scheduler request"),
        ("explain booked-as-gpu", "Did you mean booked-as-cpu"),
        ("explain booked", "Did you mean booked-as-cpu"),
        ("check site --allow lose", "Did you mean loses"),
        ("lint site", "with --project, or to `schedlens check`"),
        ("analyze pastes", "schedlens fleet"),
        ("analyze h200/event_log.txt --project Einstein", "--set project=NAME"),
        ("fleet client/machines", "no request was found"),
    ];
    for (words, cause) in cases {
        let (status, out, error) = run(words);
        assert!(status == 2 && out.is_empty() && error.contains(cause), "{words}: {error}");
    }
}

#[test]
fn files_come_in_any_order_or_on_standard_input() {
    let files = [
        "dispatch/requests/m2-8.0-gpu.xml",
        "dispatch/specs/recipe.xml",
        "dispatch/app-versions/recipe.tsv",
        "dispatch/prefs/no_apple_gpu.xml",
    ];
    let dispatch = |out: &str| serde_json::from_str::<Value>(out).unwrap()["dispatch"].clone();
    let named = dispatch(
        &run(&format!(
            "analyze {} --spec {} --app-versions {} --prefs {} --format json",
            files[0], files[1], files[2], files[3]
        ))
        .1,
    );
    assert_eq!(named["rows"][0]["gate"], "preference");
    assert_eq!(
        dispatch(
            &run(&format!(
                "analyze {} {} {} {} --format json",
                files[3], files[2], files[1], files[0]
            ))
            .1
        ),
        named
    );
    let mut child = command("analyze - --format json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(&files.map(bytes).concat()).unwrap();
    assert_eq!(dispatch(&split(child.wait_with_output().unwrap()).1), named);
}

#[test]
fn a_reply_leaves_out_what_ifs_and_says_so() {
    let reply = "analyze dispatch/requests/linux-nvidia-8.0-gpu.xml --project site --reply";
    let real = run(reply);
    let (status, out, error) = run(&format!("{reply} --set compute_capability=1.3"));
    assert_eq!((status, out, String::new()), real);
    assert!(error.contains("without compute_capability = 1.3"), "{error}");
    assert_eq!(run(&format!("{reply} --set compute_capability=high")).0, 2);
}

#[test]
fn fixing_twice_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (file, base) = (folder.path().join("spec.xml"), text("plan-classes/specs/edit_base.xml"));
    let fix = || split(command("lint --fix").arg(&file).output().unwrap()).1;
    let restored = [
        "bom",
        "bool_empty_pair",
        "bool_unclosed",
        "int_dotted",
        "int_leading_zero",
        "decimal_comma",
        "misspelt_end_tag",
        "missing_value_end_tag",
        "missing_class_end_tag",
        "missing_root_end_tag",
        "nbsp_in_value",
        "quoted_value",
        "root_namespace",
        "uppercase_root",
        "uppercase_tag",
    ];
    let for_review = [
        "misspelt_tag",
        "hash_comment",
        "duplicate_tag",
        "comments",
        "crlf",
        "bad_regex_leading_star",
    ];
    for spec in listing("plan-classes/specs").iter().filter(|name| name.contains("edit_")) {
        let is_among =
            |names: &[&str]| names.iter().any(|name| spec.ends_with(&format!("edit_{name}.xml")));
        fs::write(&file, bytes(spec)).unwrap();
        let (shown, once) = (fix(), fs::read_to_string(&file).unwrap());
        assert_eq!(shown.contains("MADE 0 EDITS"), once == text(spec), "{spec}");
        assert!(
            !is_among(&restored) || once == base && shown.contains("@@ line"),
            "{spec}: {once}"
        );
        assert!(!is_among(&for_review) || once == text(spec), "{spec}");
        assert!(
            fix().contains("MADE 0 EDITS") && fs::read_to_string(&file).unwrap() == once,
            "{spec}"
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_fix_lists_its_edits_beside_json_or_a_reply() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("spec.xml");
    for words in ["lint --fix --format json", "lint --fix --reply"] {
        fs::write(&file, bytes("plan-classes/specs/edit_bom.xml")).unwrap();
        let (_, out, error) = split(command(words).arg(&file).output().unwrap());
        assert!(error.contains("MADE 1 EDIT") && !out.contains("MADE"), "{words}: {error}");
    }
}

#[cfg(unix)]
#[test]
fn a_fix_keeps_link_mode_comments_and_line_ends() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("spec.xml"), folder.path().join("link.xml"));
    fs::write(&file, b"<plan_classes>\r\n<!-- caf\xe9 -->\r\n\t<plan_class>\r\n<name>a</name>\r\n</plan_classes>\r\n").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
    symlink(&file, &link).unwrap();
    assert!(command("lint --fix").arg(&link).output().unwrap().status.success());
    assert_eq!(fs::read(&file).unwrap(), b"<plan_classes>\r\n<!-- caf\xe9 -->\r\n\t<plan_class>\r\n<name>a</name>\r\n</plan_class>\r\n</plan_classes>\r\n");
    assert!(
        link.is_symlink() && fs::metadata(&file).unwrap().permissions().mode() & 0o777 == 0o664
    );
}

#[test]
fn colour_obeys_the_environment_and_a_closed_pipe_is_no_error() {
    let has_colour = |variables: &[&str]| {
        let mut command = command("analyze pastes/apple-m2-7x-no-work.txt");
        command
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(
        [
            has_colour(&[]),
            has_colour(&["CLICOLOR_FORCE"]),
            has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])
        ],
        [false, true, false]
    );
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        split(command("completions zsh").stdout(writer).output().unwrap()),
        (0, String::new(), String::new())
    );
    assert!(
        run("completions bash").1.contains("--app-versions")
            && run("analyze --help").1.contains("fpops_p95=1e10")
    );
}

#[cfg(not(feature = "opencl"))]
#[test]
fn probe_says_how_to_get_it() {
    let (status, _, error) = run("probe");
    assert!(status == 2 && error.contains("--features opencl"), "{error}");
}

/// `UPDATE=1 scripts/test native` writes them anew.
#[test]
fn generated_docs_are_current() {
    let findings = format!(
        "# Findings\n\nGenerated by `schedlens explain --format markdown`. Causes come before their effects.\n\n{}",
        run("explain --format markdown").1
    );
    for (name, content) in [("findings.md", findings), ("report.schema.json", run("schema").1)] {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
        if std::env::var_os("UPDATE").is_some() {
            fs::write(&file, &content).unwrap();
        }
        assert!(
            fs::read_to_string(file).unwrap() == content,
            "docs/{name} is out of date; run UPDATE=1 scripts/test native"
        );
    }
}

#[test]
fn a_post_in_prose_gets_a_reply_that_asks_for_the_log() {
    let post = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&post, "My new card gets no work since Tuesday. Any ideas?").unwrap();
    let (status, reply, error) =
        split(command("analyze --reply").arg(post.path()).output().unwrap());
    assert!(status == 2 && error.contains("nothing in the input was recognised"), "{error}");
    assert!(
        reply.contains("3. Choose Tools, Event Log") && reply.contains("account key"),
        "{reply}"
    );
}
