//! Writes classes that do what they say, from an application's needs.

use crate::host::Group;
use crate::plan::{Resource, Server};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Needs {
    pub groups: Vec<Group>,
    pub uses_metal: bool,
    pub memory_mb: u32,
    pub needs_doubles: bool,
    /// Also send the program, as a CPU task, to Macs whose GPU no class can reserve.
    pub includes_old_macs: bool,
}

#[derive(Clone, PartialEq)]
pub struct Built {
    pub spec: String,
    /// What could not be done, and why.
    pub remarks: Vec<&'static str>,
}

pub const CPU_TASK_COSTS: &str = "Such a task comes only if the host asks for CPU tasks. \
    It reserves one core, so BOINC runs one for each core on the single GPU. A plain CPU version of the same app \
    outranks it. Setting max_threads to 64 cures both, but reserves every core.";

pub fn element(name: &str, tags: &[String]) -> String {
    let lines: String = tags.iter().map(|tag| format!("    {tag}\n")).collect();
    format!("<plan_class>\n    <name>{name}</name>\n{lines}</plan_class>")
}

/// The class's name and its element.
pub fn gpu_class(group: Group, needs: &Needs) -> (String, String) {
    let gpu_type = Resource::of(group).key();
    let mut tags = vec![format!("<gpu_type>{gpu_type}</gpu_type>")];
    let memory = |tag: &str| {
        (needs.memory_mb > 0).then(|| format!("<{tag}>{}</{tag}>", needs.memory_mb.max(64)))
    };
    if needs.uses_metal {
        tags.push("<min_os_version>220000</min_os_version>".to_owned());
        tags.extend(memory("gpu_ram_used_mb"));
    } else {
        tags.extend(
            ["<opencl/>", "<min_opencl_version>102</min_opencl_version>"].map(str::to_owned),
        );
        tags.extend(memory("min_gpu_ram_mb"));
        tags.extend(needs.needs_doubles.then(|| "<double_precision_fp/>".to_owned()));
    }
    let name = format!("{}_{gpu_type}", if needs.uses_metal { "metal" } else { "opencl" });
    (name.clone(), element(&name, &tags))
}

/// On server 1.4 no Mac's GPU can be reserved, so there it has no client limit.
pub fn old_mac_class(server: Server) -> String {
    let mut tags = vec!["<cpu_model_regex>^Apple M</cpu_model_regex>".to_owned()];
    tags.extend(
        server
            .traits()
            .knows_apple_gpu
            .then(|| "<max_core_client_version>79999</max_core_client_version>".to_owned()),
    );
    element("mac_legacy", &tags)
}

pub fn build(needs: &Needs, server: Server) -> Built {
    let (mut classes, mut remarks) = (Vec::new(), Vec::new());
    for group in Group::NAMED.into_iter().filter(|group| needs.groups.contains(group)) {
        let is_apple = group == Group::AppleGpu;
        let obstacle = match is_apple {
            false if needs.uses_metal => {
                Some("BOINC reports Metal only for Apple GPUs, so the other vendors are left out.")
            }
            true if needs.needs_doubles => {
                Some("No Apple GPU has double precision, so Apple is left out.")
            }
            true if !server.traits().knows_apple_gpu => Some(
                "Server 1.4 cannot reserve an Apple GPU. Upgrade it, or send Macs the program as a CPU task.",
            ),
            _ => None,
        };
        match obstacle {
            Some(remark) if !remarks.contains(&remark) => remarks.push(remark),
            Some(_) => {}
            None => classes.push(gpu_class(group, needs).1),
        }
        if is_apple && needs.includes_old_macs && !needs.needs_doubles {
            classes.push(old_mac_class(server));
            remarks.push(CPU_TASK_COSTS);
        }
    }
    if needs.uses_metal && needs.memory_mb > 0 {
        remarks.push("Without OpenCL the server cannot test an Apple GPU's memory, so the amount is only reserved.");
    }
    let body: String = classes
        .iter()
        .flat_map(|class| class.lines())
        .map(|line| format!("    {line}\n"))
        .collect();
    Built {
        spec: if body.is_empty() {
            body
        } else {
            format!("<plan_classes>\n{body}</plan_classes>\n")
        },
        remarks,
    }
}

#[test]
fn whatever_is_built_lints_clean() {
    let mut specs = 0;
    for (server, choice) in
        Server::ALL.into_iter().flat_map(|server| (0..256u32).map(move |choice| (server, choice)))
    {
        let is_on = |bit: usize| choice >> bit & 1 == 1;
        let groups = Group::NAMED.into_iter().filter(|&group| is_on(group as usize)).collect();
        let needs = Needs {
            groups,
            uses_metal: is_on(4),
            memory_mb: if is_on(5) { 2048 } else { 0 },
            needs_doubles: is_on(6),
            includes_old_macs: is_on(7),
        };
        let built = build(&needs, server);
        if !built.spec.is_empty() {
            specs += 1;
            let (scenario, _) =
                crate::case::Input::new().spec(built.spec).server(server).read().unwrap();
            assert!(scenario.decide(crate::findings::check).unwrap().is_empty(), "{needs:?}");
        }
    }
    assert!(specs > 400);
}
