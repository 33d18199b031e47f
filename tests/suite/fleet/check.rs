//! A project's folder before it is deployed.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::project::*;
use super::tables::{GEFORCE, NEW_MAC, OLD_MAC, old_table};
use crate::common::command::*;
use crate::common::*;

#[test]
fn a_correct_project_passes_with_no_warning() {
    let project = Project::correct();
    assert_eq!(project.problems(), (0, Vec::new()));
    let (status, out) = project.against(&Project::correct(), "");
    assert_eq!((status, first_line(&out)), (0, "Nothing changes for any simulated host."));
}

#[test]
fn each_destructive_edit_fails_with_its_own_finding() {
    let correct = Project::correct;
    let cases = [
        (correct().edited(">0<", ">102400<"), "class-unreachable"),
        (correct().edited(">53000<", ">93000<"), "class-unreachable"),
        (correct().edited(">53000<", ">930<"), "wrong-unit"),
        (correct().edited(">apple_gpu<", ">apple<"), "booked-as-cpu"),
        (correct().edited(">mt<", ">mtx<"), "class-undefined"),
        (
            correct().moved(APPLE, "apps/sieve/1.10/windows_x86_64__opencl_apple_gpu"),
            "version-misplaced",
        ),
        (correct().moved(APPLE, "apps/sieve/1.10/arm64-apple-darwin"), "class-unused"),
        (correct().with("config.xml", "<boinc><config></config></boinc>"), "quota-unset"),
        (correct().with("config.xml", &CONFIG.replace("</config>", "")), "config-unreadable"),
        (
            correct().with("config.xml", &CONFIG.replace("<config>", "<config><dont_send_jobs/>")),
            "sending-off",
        ),
        (
            correct().with("apps/sieve/1.11/windows_x86_64__cuda/a", "").with(
                "apps/sieve/1.11/windows_x86_64__cuda/version.xml",
                "<version><beta/></version>",
            ),
            "version-hidden",
        ),
    ];
    for (project, code) in cases {
        let (status, codes) = project.problems();
        assert!(status == 1 && codes.iter().any(|own| own == code), "{code}: {codes:?}");
    }
}

#[test]
fn a_folder_that_update_versions_skips_or_misreads_is_named() {
    let correct = Project::correct;
    let cases = [
        (correct().moved(APPLE, &APPLE.replace("__", "_")), "You probably mean arm64-apple-darwin"),
        (correct().moved(APPLE, &format!("{APPLE}__v2")), "gets the class opencl_apple_gpu."),
        (correct().moved("apps/sieve/1.05", "apps/sieve/v1.05"), "not a version number"),
        (correct().moved("apps/sieve/1.05", "apps/seive/1.05"), "apps/seive stops update_versions"),
        (
            correct().with("apps/sieve/1.5/windows_x86_64__mt/other.exe", ""),
            "the same version number",
        ),
        (correct().with(&format!("{APPLE}/kernels.cl"), ""), "none marked as the main program"),
        (
            correct().with(&format!("{CUDA}/version.xml"), "<version><file></version>"),
            "not well-formed",
        ),
        (
            correct().moved(&format!("{CUDA}/sieve.exe"), &format!("{CUDA}/sieve2.exe")),
            "\"sieve.exe\", which is not there",
        ),
    ];
    for (project, words) in cases {
        let (status, out) = project.check("");
        assert!(
            status == 1 && out.contains("[folder-misread]") && out.contains(words),
            "{words}: {out}"
        );
    }
}

#[test]
fn an_upgrade_of_the_server_is_told_in_one_line() {
    let rows = [
        (0, 5, "Apple M1", NEW_MAC),
        (3, 5, "Apple M4", NEW_MAC),
        (90, 5, "Apple M4", NEW_MAC),
        (1, 5, "Apple M2", OLD_MAC),
        (2, 5, "i7", GEFORCE),
    ];
    let project = Project::correct().with("hosts.tsv", &old_table(&rows));
    let hosts = project.at("hosts.tsv");
    let (status, out) =
        project.check(&format!("--server 1.6 --against-server 1.4 --hosts {}", hosts.display()));
    assert_eq!(
        (status, first_line(&out)),
        (0, "2 active Macs gain GPU tasks. 1 more needs BOINC 8. No host loses work.")
    );
}

#[test]
fn a_loss_or_another_booking_fails_unless_it_is_allowed() {
    let old = Project::correct();
    let (status, out) = Project::correct().edited(">0<", ">8192<").against(&old, "");
    assert_eq!((status, first_line(&out)), (1, "1 simulated host loses work."));
    assert!(
        out.contains("loses sieve (opencl_apple_gpu)  on apple_gpu") && out.contains("M1 on 8.x"),
        "{out}"
    );
    assert_eq!(
        Project::correct()
            .edited(">0<", ">8192<")
            .against(&old, "--allow loses:opencl_apple_gpu")
            .0,
        0
    );

    let fewer_threads = Project::correct().edited(">16<", ">4<");
    let (status, out) = fewer_threads.against(&old, "--allow loses");
    assert!(status == 1 && out.contains("rebooks sieve (mt)  from 8-16 to 4 CPUs"), "{out}");
    assert!(first_line(&out).contains("What a task reserves changes on"), "{out}");
    assert_eq!(fewer_threads.against(&old, "--allow rebooks:mt").0, 0);
}

#[test]
fn a_class_that_is_renamed_with_its_versions_costs_no_work() {
    let renamed =
        Project::correct().edited(">cuda<", ">cuda_12<").moved(CUDA, &format!("{CUDA}_12"));
    let (status, out) = renamed.against(&Project::correct(), "");
    assert!(status == 0 && out.contains("Removing a folder does not do that"), "{out}");
}

#[test]
fn removing_all_versions_is_a_loss_but_giving_only_a_spec_is_not() {
    let (old, new) = (Project::correct(), Project::correct());
    fs::remove_dir_all(new.at("apps")).unwrap();
    let (status, out) = new.against(&old, "");
    assert!(status == 1 && first_line(&out).ends_with("hosts lose work."), "{out}");

    let mut fleet = command("fleet site/host-table-1.6.tsv --spec");
    fleet.arg(new.at("plan_class_spec.xml")).arg("--against").arg(old.at(""));
    let (status, out, _) = split(fleet.output().unwrap());
    assert!(status == 0 && !out.contains("deprecated"), "{out}");
}

#[test]
fn an_accepted_finding_is_shown_and_does_not_count() {
    let project = Project::correct().edited(">0<", ">102400<");
    let (status, out) = project.check("--allow class-unreachable:opencl_apple_gpu");
    assert!(status == 0 && out.contains("accepted warning[class-unreachable]"), "{out}");
    assert_eq!(project.check("--allow class-unreachable:cuda").0, 1);
    let (status, out) = project.check("--allow class-unreachabel");
    assert!(status == 2 && out.contains("Did you mean class-unreachable?"), "{out}");
}

/// Opening a pipe that nobody writes to would never return.
#[cfg(unix)]
#[test]
fn neither_keys_nor_programs_are_opened_and_no_password_is_shown() {
    let project = Project::correct().with("keys/upload_private", "");
    fs::remove_file(project.at(&format!("{APPLE}/sieve"))).unwrap();
    for path in ["keys/code_sign_private", &format!("{APPLE}/sieve")] {
        assert!(
            std::process::Command::new("mkfifo").arg(project.at(path)).status().unwrap().success()
        );
    }
    for format in ["text", "json", "markdown", "bbcode"] {
        let (status, out) = project.check(&format!("--format {format}"));
        assert!(status == 0 && !out.contains("planted-secret"), "{out}");
    }
}

#[test]
fn the_other_commands_take_the_folder_and_options_override_it() {
    let project = Project::correct();
    let folder = project.0.path().display();
    let verdict = |more: &str| {
        let (_, out, _) = run(&format!(
            "analyze dispatch/requests/m2-8.0-gpu.xml --project {folder} --format json{more}"
        ));
        serde_json::from_str::<Value>(&out).unwrap()["dispatch"]["versions"][0]["version_num"]
            .clone()
    };
    assert_eq!(
        [verdict(""), verdict(" --app-versions dispatch/app-versions/recipe.tsv")],
        [110, 100]
    );
    assert_eq!(run(&format!("lint --project {folder}")).0, 0);
}

#[test]
fn what_is_no_project_is_refused() {
    for (folder, words) in
        [(path("faults"), "not a project's folder"), (path("README.md"), "this is a file")]
    {
        let (status, _, error) = split(command("check").arg(folder).output().unwrap());
        assert!(status == 2 && error.contains(words), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn the_documented_gates_pass_a_gain_and_stop_a_loss() {
    let docs = fs::read_to_string(path("../../docs/deploying.md")).unwrap();
    let recipes: Vec<_> =
        docs.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let [in_ci, hook] = recipes[..] else { panic!("{recipes:?}") };
    let binaries = PathBuf::from(env!("CARGO_BIN_EXE_schedlens")).with_file_name("");
    let passes = |project: &Project, script: &str| {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-ec", script]).current_dir(project.0.path());
        shell.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        shell.env("TMPDIR", project.at(".git")).output().unwrap().status.success()
    };
    let commit =
        "git -c user.name=a -c user.email=a@example.org -c commit.gpgsign=false commit -qam change";
    let mut project = Project::correct();
    assert!(passes(
        &project,
        &format!("git init -q; git add -A; {commit}; git update-ref refs/remotes/origin/main HEAD")
    ));
    project = project.with(".git/hooks/pre-commit", hook);
    assert!(passes(&project, "chmod +x .git/hooks/pre-commit"));
    for (driver, is_harmless) in [(">40000<", true), (">58000<", false)] {
        project = project.edited(">53000<", driver);
        assert_eq!([passes(&project, in_ci), passes(&project, commit)], [is_harmless; 2]);
    }
}
