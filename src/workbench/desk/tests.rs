use super::*;
use crate::fixtures::data;
use crate::read::data_directory::DataDirectory;
use crate::read::{Entry, Folder};
use crate::report::Depth;
use crate::workbench::examples::EXAMPLES;
use crate::workbench::{Document, Role, Side};

fn roles(desk: &Desk) -> Vec<Role> {
    desk.documents.iter().map(|document| document.role).collect()
}

fn with(files: &[&str]) -> Desk {
    let mut desk = Desk::default();
    for file in files {
        desk.add(None, data(file).into_bytes(), Side::Host);
    }
    desk
}

#[test]
fn each_document_goes_to_its_side_and_adds_to_what_is_there() {
    let desk = with(&[
        "client/captures/8.2.15-apple/apple-m2/sched_request.xml",
        "dispatch/specs/recipe.xml",
        "client/captures/8.2.15-apple/apple-m2/event_log.txt",
        "site/1.6/apps.txt",
    ]);
    assert_eq!(roles(&desk), [Role::Host, Role::Spec, Role::Host, Role::AppVersions]);
    assert_eq!(desk.input().documents[1].name, "paste (2)");
}

#[test]
fn a_second_spec_is_in_force_until_it_is_removed() {
    let mut desk = with(&["dispatch/specs/recipe.xml", "dispatch/specs/type-apple.xml"]);
    assert_eq!(desk.input().files.spec, Some(data("dispatch/specs/type-apple.xml").into_bytes()));
    desk.remove("plan_class_spec.xml (2)");
    assert_eq!(desk.input().files.spec, Some(data("dispatch/specs/recipe.xml").into_bytes()));
}

#[test]
fn a_request_pasted_over_a_spec_leaves_the_spec() {
    let mut desk = with(&["dispatch/specs/recipe.xml"]);
    desk.edit(Some(Folder::SPEC), &data("dispatch/requests/m2-8.0-gpu.xml"), Side::Project);
    assert_eq!(roles(&desk), [Role::Spec, Role::Host]);
}

#[test]
fn another_host_is_free_of_the_example_and_its_what_ifs_but_a_small_edit_keeps_them() {
    let mut desk = EXAMPLES[0].desk();
    desk.set("client", Some("7.24.1".to_owned()));
    desk.set("job_memory_bytes", Some("1".to_owned()));
    let host = desk.documents[0].clone();
    desk.edit(Some(&host.name), &format!("{} ", String::from_utf8_lossy(&host.bytes)), Side::Host);
    assert_eq!((roles(&desk), desk.settings.len()), (vec![Role::Host, Role::Spec], 2));
    desk.edit(Some(&host.name), &data("pastes/apple-m2-7x-no-work.txt"), Side::Host);
    assert_eq!(
        (roles(&desk), desk.setting("client"), desk.settings.len()),
        (vec![Role::Host], None, 1)
    );
}

fn labels(desk: &Desk) -> Vec<&str> {
    desk.documents.iter().map(Document::label).collect()
}

fn open(desk: &mut Desk, path: &str) -> Step {
    desk.add(path.rsplit('/').next(), data(path).into_bytes(), Side::Host)
}

fn report(desk: &Desk) -> crate::report::Report {
    crate::report::analyze(&desk.input(), Depth::Quick).unwrap()
}

#[test]
fn whichever_volunteer_came_before_leaves_no_trace() {
    let hosts =
        ["planted/s78", "planted/s28", "planted/s84"].map(|own| format!("{own}/event_log.txt"));
    let others = [
        "lifelike/l03/data/stdoutdae.txt",
        "pastes/german-driver-too-old.txt",
        "pastes/apple-m2-7x-no-work.txt",
    ];
    let logs: Vec<_> = hosts.iter().map(String::as_str).chain(others).collect();
    for (last, next) in logs
        .iter()
        .flat_map(|last| logs.iter().map(move |next| (last, next)))
        .filter(|(a, b)| a != b)
    {
        let mut desk = with(&["dispatch/specs/recipe.xml"]);
        let mut fresh = desk.clone();
        open(&mut desk, last);
        desk.add(
            None,
            b"<project_preferences><no_cuda>1</no_cuda></project_preferences>".to_vec(),
            Side::Host,
        );
        desk.set("project", Some("Alpha".to_owned()));
        let step = open(&mut desk, next);
        open(&mut fresh, next);
        assert!(
            desk == fresh && step.guess.is_some_and(|guess| !guess.is_same_computer),
            "{last}, then {next}"
        );
    }
}

#[test]
fn more_of_the_same_computer_adds_up_and_a_corrected_file_replaces_the_old() {
    let mut desk = Desk::default();
    for name in [
        "stdoutdae.txt",
        "client_state.xml",
        "cc_config.xml",
        "client_state.xml",
        "cc_config.xml",
        "stdoutdae.txt",
    ] {
        assert!(
            open(&mut desk, &format!("lifelike/l03/data/{name}"))
                .guess
                .is_none_or(|guess| guess.is_same_computer),
            "{name}"
        );
    }
    assert_eq!(labels(&desk), ["client_state.xml", "cc_config.xml", "stdoutdae.txt"]);

    let mut desk = with(&["dispatch/specs/recipe.xml"]);
    let limits = "<config><max_jobs_in_progress></max_jobs_in_progress></config>";
    for text in [
        "<config><dont_send_jobs/></config>",
        limits,
        "<config><daily_result_quota>9</daily_result_quota></config>",
    ] {
        desk.add(None, text.into(), Side::Project);
    }
    assert_eq!(
        (desk.documents.len(), report(&desk).verdict.actor),
        (3, crate::host::Actor::Nobody)
    );
}

#[test]
fn stray_text_on_the_projects_side_is_no_spec_until_it_becomes_one() {
    let mut desk = with(&["dispatch/requests/m2-8.0-gpu.xml"]);
    let alone = report(&desk).verdict.sentence;
    for text in [
        "https://example.org/",
        "<boinc><app><name>a</name></app></boinc>",
        &data("site/master/apps.txt"),
    ] {
        let step = desk.add(None, text.into(), Side::Project);
        assert_eq!((report(&desk).verdict.sentence, desk.faults().len()), (alone.clone(), 1));
        desk.remove(&step.document.unwrap());
    }
    let mut shown = None;
    let spec = "<plan_classes></plan_classes>";
    for length in 1..=spec.len() {
        shown = desk.edit(shown.as_deref(), &spec[..length], Side::Project).document;
    }
    assert_eq!(roles(&desk), [Role::Host, Role::Spec]);
}

#[test]
fn a_log_that_is_pasted_into_an_example_puts_it_away_and_a_tag_does_not() {
    let mut desk = EXAMPLES[0].desk();
    let shown = desk.documents[0].name.clone();
    assert!(desk.paste(Some(Folder::SPEC), b"<opencl/>".to_vec(), Side::Project).is_none());
    desk.paste(Some(&shown), data("pastes/german-driver-too-old.txt").into_bytes(), Side::Host)
        .unwrap();
    assert_eq!(labels(&desk), ["paste"]);
}

#[test]
fn a_document_that_does_not_show_whose_it_is_can_be_parted_from_the_others() {
    let mut desk = with(&["pastes/apple-m4-8211-healthy.txt"]);
    let config = b"<cc_config><options><no_gpus>1</no_gpus></options></cc_config>";
    let guess = desk.add(None, config.to_vec(), Side::Host).guess.unwrap();
    assert!(guess.is_same_computer);
    assert_eq!((desk.documents.len(), guess.otherwise.documents.len()), (2, 1));
}

#[test]
fn without_a_name_or_id_another_client_version_means_another_computer() {
    for [last, next] in [
        ["pastes/remote-desktop.txt", "field/task-stderr.txt"],
        ["pastes/apple-m2-7x-no-work.txt", "dispatch/requests/m2-8.0-gpu.xml"],
    ] {
        let mut desk = with(&[last]);
        let guess = open(&mut desk, next).guess.unwrap();
        assert!(!guess.is_same_computer && desk.documents.len() == 1, "{next}");
    }
}

#[test]
fn an_app_config_replaces_only_the_one_that_is_known_to_be_its_projects() {
    let of_app = |app: &str, most: u32| {
        format!(
            "<app_config><app><name>{app}</name><max_concurrent>{most}</max_concurrent></app></app_config>"
        )
    };
    let mut directory = DataDirectory::default();
    for project in ["first", "second"] {
        let entry = Entry {
            name: "app_config.xml".to_owned(),
            project: Some(project.to_owned()),
            slot: None,
        };
        directory.files.push((entry, of_app(project, 1).into()));
    }
    let mut desk = Desk::default();
    desk.put_data_directory(directory);
    let mut add = |text: String| {
        let notice = desk.add(Some("app_config.xml"), text.into(), Side::Host).notice;
        let project = desk.documents.last().unwrap().entry.clone().and_then(|entry| entry.project);
        (desk.documents.len(), project, notice.is_some())
    };
    assert_eq!(add(of_app("first", 2)), (2, Some("first".to_owned()), false));
    let nameless = "<app_config><project_max_concurrent>3</project_max_concurrent></app_config>";
    assert_eq!(add(nameless.to_owned()), (3, None, true));
}

#[test]
fn the_table_of_app_versions_stays_with_its_folder() {
    let mut desk = with(&["day/app-versions.tsv"]);
    for (folder, stays) in [("mine/", true), ("mine/", true), ("other/", false)] {
        desk.put_folder(folder, Folder::default());
        assert_eq!(desk.in_force(Role::AppVersions).is_some(), stays, "{folder}");
    }
}

#[test]
fn a_password_that_the_screen_masks_outlasts_an_edit_and_a_mend() {
    let file = "<cc_config><options>\n<use_all_gpus>true</use_all_gpus>\n\
        <proxy_info>\n<http_user_passwd>sesame</http_user_passwd>\n</proxy_info>\n</options></cc_config>\n";
    let entry = Entry { name: "cc_config.xml".to_owned(), project: None, slot: None };
    let mut desk = Desk::default();
    desk.put_data_directory(DataDirectory {
        files: vec![(entry, file.into())],
        set_aside: Vec::new(),
    });
    let shown = crate::workbench::splice::shown(&desk.documents[0].on_screen());
    assert_eq!(shown, file.replace("sesame", "******"));
    desk.edit(Some("cc_config.xml"), &(shown + "\n"), Side::Host);
    let mended = crate::fixes::config::mended_files(&desk.input(), &[]).unwrap();
    assert_eq!(String::from_utf8_lossy(&mended[0].new), file.replace("true", "1") + "\n");
}
