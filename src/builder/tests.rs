use super::*;
use crate::case::{Input, Project};
use crate::fixtures::data;
use crate::host::Group;
use crate::plan::Server;

fn on(server: Server) -> Project {
    Project { server, ..Project::default() }
}

fn for_macs(interfaces: &[Interface]) -> Needs {
    Needs { groups: vec![Group::AppleGpu], interfaces: interfaces.to_vec(), ..Needs::default() }
}

#[test]
fn whatever_is_built_lints_clean() {
    let mut specs = 0;
    for (server, choice) in
        Server::ALL.into_iter().flat_map(|server| (0..2048u32).map(move |choice| (server, choice)))
    {
        let is_on = |bit: usize| choice >> bit & 1 == 1;
        let typed = |bit, text: &str| if is_on(bit) { text.to_owned() } else { String::new() };
        let needs = Needs {
            groups: Group::NAMED.into_iter().filter(|&group| is_on(group as usize)).collect(),
            interfaces: [(4, Interface::Metal), (5, Interface::OpenCl), (9, Interface::Cuda)]
                .into_iter()
                .filter(|(bit, _)| is_on(*bit))
                .map(|(_, own)| own)
                .collect(),
            is_in_docker: is_on(10),
            app: String::new(),
            name: typed(6, "sieve"),
            memory_mb: typed(6, "02048"),
            cpu_fraction: typed(6, "0.01"),
            needs_doubles: is_on(7),
            includes_old_macs: is_on(8),
        };
        let built = build(&needs, &on(server));
        if !built.classes.is_empty() {
            specs += 1;
            let (scenario, _) = Input::new().spec(built.spec()).server(server).read().unwrap();
            assert!(scenario.decide(crate::findings::check).unwrap().is_empty(), "{needs:?}");
        }
    }
    assert!(specs > 2000);
}

#[test]
fn the_preferred_interface_wins_and_not_by_chance() {
    for (interfaces, winner) in [
        ([Interface::Metal, Interface::OpenCl], "metal_apple_gpu"),
        ([Interface::OpenCl, Interface::Metal], "opencl_apple_gpu"),
    ] {
        let input = Input::new()
            .document("request", data("dispatch/requests/m2-8.0-gpu.xml"))
            .spec(build(&for_macs(&interfaces), &on(Server::V1_6)).spec())
            .app_versions("app,platform,version_num,plan_class\na,arm64-apple-darwin,1,metal_apple_gpu\na,arm64-apple-darwin,1,opencl_apple_gpu");
        let chosen = input.read().unwrap().0.decide(|case| {
            let row = case
                .dispatch
                .as_ref()
                .unwrap()
                .rows
                .iter()
                .find(|row| row.is_front_runner())
                .unwrap();
            (row.version.plan_class.clone(), row.is_chance)
        });
        assert_eq!(chosen.unwrap(), (winner.to_owned(), false));
    }
}

#[test]
fn a_wrong_number_or_a_misleading_name_builds_nothing() {
    let plain = for_macs(&[Interface::OpenCl]);
    for needs in [
        Needs { memory_mb: "1536.5".to_owned(), ..plain.clone() },
        Needs { memory_mb: "-5".to_owned(), ..plain.clone() },
        Needs { cpu_fraction: "10".to_owned(), ..plain.clone() },
        Needs { name: "native".to_owned(), ..plain.clone() },
        Needs { name: "a__b".to_owned(), ..plain },
    ] {
        let built = build(&needs, &on(Server::V1_6));
        assert!(built.classes.is_empty() && built.problems.len() == 1, "{needs:?}");
    }
}

#[test]
fn a_class_is_added_under_a_name_that_is_free() {
    let recipe = data("dispatch/specs/recipe.xml");
    let spec = format!("{recipe}<!-- </plan_classes> -->\n");
    let project = Project { spec: Some(spec.clone().into_bytes()), ..Project::default() };
    let built =
        build(&Needs { includes_old_macs: true, ..for_macs(&[Interface::OpenCl]) }, &project);
    let names: Vec<_> = built.classes.iter().map(|class| class.name.as_str()).collect();
    assert_eq!(names, ["opencl_apple_gpu_v2", "mac_legacy_v2"]);
    let added = String::from_utf8(built.added_to(spec.as_bytes(), Server::V1_6).unwrap()).unwrap();
    assert!(added.starts_with(recipe.split("</plan_classes>").next().unwrap()));
    assert!(
        added.ends_with("    </plan_class>\n</plan_classes>\n<!-- </plan_classes> -->\n"),
        "{added}"
    );
}
