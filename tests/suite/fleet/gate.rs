//! The gate passes only what it has seen to be harmless, and judges what the server would do.

use super::project::*;
use super::tables::{GEFORCE, NEW_MAC, old_table, on};
use crate::common::*;

const TABLE: &str = "app,platform,version_num,plan_class
sieve,arm64-apple-darwin,110,opencl_apple_gpu
sieve,windows_x86_64,110,cuda
sieve,windows_x86_64,105,mt
";
const AMD_CLASS: &str = "<plan_class><name>opencl_amd</name><gpu_type>amd</gpu_type><opencl/></plan_class></plan_classes>";

impl Project {
    /// The option that gives these rows as the database's.
    fn table(&self, rows: &str) -> String {
        std::fs::write(self.at("versions.csv"), rows).unwrap();
        format!("--app-versions {}", self.at("versions.csv").display())
    }

    fn with_app(self, tags: &str) -> Self {
        self.with("project.xml", &format!("<boinc><app><name>sieve</name>{tags}</app></boinc>"))
    }
}

#[track_caller]
fn assert_fails((status, out): (i32, String), words: &str) {
    let lead = first_line(&out);
    assert!(status == 1 && lead.contains(words), "{out}");
    assert!(!lead.contains("Nothing changes") && !lead.contains("No host loses"), "{out}");
}

#[track_caller]
fn assert_changes_nothing((status, out): (i32, String)) -> String {
    assert!(status == 0 && out.starts_with("Nothing changes"), "{out}");
    out
}

#[test]
fn a_class_without_a_folder_may_be_in_use_until_the_database_shows_that_it_is_not() {
    let with_class = |class: &str| Project::correct().edited("</plan_classes>", class);
    let (old, new) = (with_class(AMD_CLASS), Project::correct());
    assert!(old.check("").1.contains("Remove the class only if neither the database"));
    assert!(old.check(&old.table(TABLE)).1.contains("or remove the class."));

    assert_fails(new.against(&old, ""), "may lose work");
    let tightened = with_class(
        &AMD_CLASS.replace("<opencl/>", "<opencl/><min_gpu_ram_mb>9000</min_gpu_ram_mb>"),
    );
    assert_fails(tightened.against(&old, "--allow class-unused"), "may lose work");
    assert_eq!(new.against(&old, "--allow loses:opencl_amd").0, 0);
    assert_changes_nothing(new.against(&old, &new.table(TABLE)));
    let in_use = new.table(&format!("{TABLE}sieve,windows_x86_64,100,opencl_amd"));
    assert_fails(new.against(&old, &in_use), "lose work");
}

#[test]
fn a_first_spec_may_switch_off_classes_that_the_database_uses() {
    let (old, new) = (Project::correct(), Project::correct());
    std::fs::remove_file(old.at("plan_class_spec.xml")).unwrap();
    assert_fails(new.against(&old, ""), "switches off the built-in classes");
    assert!(!new.against(&old, &new.table(TABLE)).1.contains("switches off the built-in"));
}

#[test]
fn simulated_hosts_do_not_show_that_a_narrower_project_loses_nobody() {
    let old = Project::correct();
    let newer_driver = Project::correct().edited(">53000<", ">53001<");
    assert_fails(newer_driver.against(&old, ""), "Real hosts may lose cuda");
    assert_changes_nothing(newer_driver.against(&old, "--allow loses:cuda"));

    let client_7 = CONFIG
        .replace("<config>", "<config><min_core_client_version>70000</min_core_client_version>");
    assert_fails(Project::correct().with("config.xml", &client_7).against(&old, ""), "Real hosts");

    let with_freebsd = Project::correct().with("apps/sieve/1.10/x86_64-pc-freebsd/sieve", "");
    assert_fails(old.against(&with_freebsd, ""), "Real hosts may lose a version without a class");
}

#[test]
fn a_wider_or_mended_class_passes_on_simulated_hosts() {
    let correct = Project::correct;
    for old in [correct().edited(">53000<", ">58000<"), correct().edited(">apple_gpu<", ">metal<")]
    {
        let (status, out) = correct().against(&old, "");
        assert!(status == 0 && first_line(&out).contains("gain"), "{out}");
    }
}

#[test]
fn a_configuration_that_turns_hosts_away_fails_even_without_app_versions() {
    for option in [
        "<min_core_client_version>90000</min_core_client_version>",
        "<ban_os>Windows</ban_os>",
        "<homogeneous_redundancy>1</homogeneous_redundancy>",
    ] {
        let config = CONFIG.replace("<config>", &format!("<config>{option}"));
        let (old, new) = (Project::correct(), Project::correct().with("config.xml", &config));
        let hidden = format!("--config {}", new.at("config.xml").display());
        assert_fails(new.against(&old, &hidden), "configuration files apply to both sides");
        assert!(!old.against(&old, &hidden).1.contains("both sides"));
        for project in [&old, &new] {
            std::fs::remove_dir_all(project.at("apps")).unwrap();
        }
        assert_fails(new.against(&old, ""), "lose a class");
    }
}

#[test]
fn the_folders_changes_count_beside_the_databases_versions() {
    let old = Project::correct();
    let table = old.table(TABLE);
    let beta = "apps/sieve/1.11/windows_x86_64__cuda";
    let hiding = Project::correct()
        .with(&format!("{beta}/sieve_111.exe"), "")
        .with(&format!("{beta}/version.xml"), "<version><beta/></version>");
    assert_fails(hiding.against(&old, &table), "lose work");
    assert!(hiding.check(&table).1.contains("[version-hidden]"));

    let too_high = Project::correct().with_app("<min_version>200</min_version>");
    assert_fails(too_high.against(&old, &table), "lose work");
    assert_fails(too_high.against(&old, ""), "lose work");
}

#[test]
fn more_than_a_few_damaged_hosts_fail_the_gate() {
    let gate = "--spec site/plan_class_spec.xml --against site/plan_class_spec.xml";
    let with = |whole: usize, damaged: usize, words: &str| {
        let table =
            old_table(&[(0, 1, "Apple M2", NEW_MAC), (0, 1, "i7", GEFORCE)].repeat(whole / 2));
        let (header, rows) = table.split_once('\n').unwrap();
        let (status, out, _) =
            on(format!("{header}\n{}{rows}", "9\t1790000000\t1\n".repeat(damaged)), words);
        (status, out)
    };
    assert_fails(with(2, 32, gate), "32 of 34 hosts could not be read");
    assert_fails(with(300, 4, gate), "4 of 304 hosts could not be read");
    for (whole, damaged) in [(34, 1), (300, 3)] {
        assert!(
            first_line(&assert_changes_nothing(with(whole, damaged, gate)))
                .contains("could be read")
        );
    }

    let (status, out) = with(2, 32, "--spec site/plan_class_spec.xml");
    assert!(status == 0 && out.starts_with("32 of 34 hosts could not be read"), "{out}");
    let table = bytes("site/host-table-1.6.tsv");
    let (_, out, _) = on(&table[..table.len() - 50], "--spec site/plan_class_spec.xml");
    assert!(out.starts_with("Hosts are missing"), "{out}");
}

#[test]
fn a_version_with_a_subfolder_is_published() {
    let listed = "<version><file><physical_name>sieve.exe</physical_name><main_program/></file>\
        <file><physical_name>lib/k.cl</physical_name></file></version>";
    let lacking = Project::correct().with(&format!("{CUDA}/version.xml"), listed);
    assert!(lacking.check("").1.contains("\"lib/k.cl\", which is not there"));
    let project =
        lacking.with(&format!("{CUDA}/lib/k.cl"), "").with(&format!("{APPLE}/doc/a/b.txt"), "");
    assert_eq!(project.problems(), (0, Vec::new()));
    assert_changes_nothing(project.against(&Project::correct(), "--allow folder-misread"));
}

#[test]
fn an_edit_that_the_server_never_reads_has_no_effect_and_is_told_what_would() {
    let correct = Project::correct;
    let beta = || correct().with(&format!("{APPLE}/version.xml"), "<version><beta/></version>");
    let broken = correct().with(&format!("{APPLE}/version.xml"), "<version>");
    for (old, new) in [
        (correct(), correct().with_app("<beta>1</beta>")),
        (correct(), correct().with_app("<homogeneous_redundancy>1</homogeneous_redundancy>")),
        (correct(), beta()),
        (beta(), correct()),
        (correct(), broken),
    ] {
        let out = assert_changes_nothing(new.against(&old, ""));
        assert!(out.contains("has no effect") && out.contains("touch reread_db"), "{out}");

        let sides =
            format!("--project {} --against {}", new.at("").display(), old.at("").display());
        let (status, out, _) = on(bytes("site/host-table-1.6.tsv"), &sides);
        assert!(assert_changes_nothing((status, out)).contains("has no effect"));
    }
}
