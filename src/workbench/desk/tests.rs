use super::*;
use crate::fixtures::data;
use crate::read::Folder;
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
        "dispatch/requests/m2-8.0-gpu.xml",
        "dispatch/specs/recipe.xml",
        "pastes/apple-m2-7x-no-work.txt",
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
        assert!(desk == fresh && step.if_same_computer.is_some(), "{last}, then {next}");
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
            open(&mut desk, &format!("lifelike/l03/data/{name}")).if_same_computer.is_none(),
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
