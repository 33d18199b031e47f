use super::*;
use crate::fixtures::data;
use crate::read::Folder;
use crate::workbench::examples::EXAMPLES;
use crate::workbench::{Role, Side};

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
