//! Writes classes that do what they say, from an application's needs.

use crate::findings::line_end;
use crate::fixes::class_text::{CPU_TASK_COSTS, OLD_MAC_CLASS, element, old_mac_class};
use crate::host::Group;
use crate::plan::{Resource, Server, Spec};

/// The numbers and names are as typed, and may be empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Needs {
    pub groups: Vec<Group>,
    /// Of two, the first is preferred where a host passes both.
    pub interfaces: Vec<Interface>,
    pub app: String,
    /// Sets these classes apart from others for the same GPU.
    pub name: String,
    pub memory_mb: String,
    pub cpu_fraction: String,
    pub needs_doubles: bool,
    /// Also send the program, as a CPU task, to Macs whose GPU no class can reserve.
    pub includes_old_macs: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Interface {
    OpenCl,
    Metal,
}

#[derive(Clone, PartialEq, Default)]
pub struct Built {
    pub classes: Vec<BuiltClass>,
    /// What is wrong with the needs. Nothing is built until it is mended.
    pub problems: Vec<String>,
    /// What could not be done, and what to know about the rest.
    pub remarks: Vec<&'static str>,
}

#[derive(Clone, PartialEq)]
pub struct BuiltClass {
    pub name: String,
    element: String,
    /// Where `update_versions` looks for its programs.
    pub folders: Vec<String>,
}

const APPLE_PLATFORMS: &[&str] = &["arm64-apple-darwin"];
const PC_PLATFORMS: &[&str] = &["windows_x86_64", "x86_64-pc-linux-gnu"];

/// As a Darwin number. It brought Metal 3.
const MACOS_13: &str = "220000";

const METAL_MEMORY: &str = "Without OpenCL the server cannot test an Apple GPU's memory, \
    so for Metal the amount is only reserved.";

const WHICH_WINS: &str = "\
    The server sends the version that it projects to be fastest, and picks at random between \
    close ones. So the other class has projected_flops_scale 0.25. Once enough tasks of both \
    have finished, their measured speed decides.";

pub fn build(needs: &Needs, server: Server) -> Built {
    let mut built = Built { problems: problems(needs, server), ..Built::default() };
    if !built.problems.is_empty() {
        return built;
    }
    for group in Group::NAMED.into_iter().filter(|group| needs.groups.contains(group)) {
        built.add_gpu_classes(group, needs, server);
        if group == Group::AppleGpu && needs.includes_old_macs && !needs.needs_doubles {
            built.classes.push(BuiltClass {
                name: OLD_MAC_CLASS.to_owned(),
                element: old_mac_class(server),
                folders: folders(needs, APPLE_PLATFORMS, OLD_MAC_CLASS),
            });
            built.remark(CPU_TASK_COSTS);
        }
    }
    built
}

fn problems(needs: &Needs, server: Server) -> Vec<String> {
    let mut problems = Vec::new();
    if !needs.memory_mb.is_empty()
        && !needs.memory_mb.parse::<u32>().is_ok_and(|megabytes| megabytes >= 64)
    {
        problems.push("GPU memory must be a whole number of MB, from 64 up.".to_owned());
    }
    if !needs.cpu_fraction.is_empty()
        && !needs.cpu_fraction.parse::<f64>().is_ok_and(|share| share > 0.0 && share < 1.0)
    {
        problems.push("cpu_frac must lie between 0 and 1, such as 0.01.".to_owned());
    }
    for (what, name) in [("app", &needs.app), ("class", &needs.name)] {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
        if !is_plain || name.contains("__") || name.starts_with(['_', '.']) || name.len() > 64 {
            problems.push(format!(
                "The {what}'s name may hold up to 64 letters and digits, \
                 with single underscores between them."
            ));
        }
    }
    let (guess, word) = server.guess(&needs.name);
    let is_misleading = |group: &Group| {
        guess != Resource::Cpu && guess != Resource::of(*group) || ["cuda", "ati"].contains(&word)
    };
    if needs.groups.iter().any(is_misleading) || needs.name.contains("opencl") {
        let word = if word.is_empty() { "opencl" } else { word };
        problems.push(format!(
            "Server and client read meaning into the \"{word}\" in this name. Choose another."
        ));
    }
    problems
}

fn obstacle(
    group: Group,
    interface: Interface,
    needs: &Needs,
    server: Server,
) -> Option<&'static str> {
    if group != Group::AppleGpu {
        (interface == Interface::Metal).then_some(
            "BOINC reports Metal only for Apple GPUs, so the other vendors get no Metal class.",
        )
    } else if needs.needs_doubles {
        Some("No Apple GPU has double precision, so Apple is left out.")
    } else if !server.traits().knows_apple_gpu {
        Some(
            "Server 1.4 cannot reserve an Apple GPU. \
             Upgrade it, or send Macs the program as a CPU task.",
        )
    } else {
        None
    }
}

fn gpu_class(
    group: Group,
    interface: Interface,
    needs: &Needs,
    is_second_choice: bool,
) -> BuiltClass {
    let gpu_type = Resource::of(group).key();
    let valued =
        |tag: &str, value: &str| (!value.is_empty()).then(|| format!("<{tag}>{value}</{tag}>"));
    // The server would read a leading zero as octal.
    let memory = needs.memory_mb.trim_start_matches(['0', '+']);
    let mut tags = vec![format!("<gpu_type>{gpu_type}</gpu_type>")];
    if interface == Interface::Metal {
        tags.extend(valued("min_os_version", MACOS_13));
        tags.extend(valued("gpu_ram_used_mb", memory));
    } else {
        tags.push("<opencl/>".to_owned());
        tags.extend(valued("min_opencl_version", "102"));
        tags.extend(valued("min_gpu_ram_mb", memory));
        if needs.needs_doubles {
            tags.push("<double_precision_fp/>".to_owned());
        }
    }
    tags.extend(valued("cpu_frac", &needs.cpu_fraction));
    if is_second_choice {
        tags.extend(valued("projected_flops_scale", "0.25"));
    }
    let prefix = if interface == Interface::Metal { "metal" } else { "opencl" };
    let name = format!("{prefix}_{gpu_type}_{}", needs.name).trim_end_matches('_').to_owned();
    let platforms = if group == Group::AppleGpu { APPLE_PLATFORMS } else { PC_PLATFORMS };
    BuiltClass { element: element(&name, &tags), folders: folders(needs, platforms, &name), name }
}

fn folders(needs: &Needs, platforms: &[&str], class: &str) -> Vec<String> {
    let app = if needs.app.is_empty() { "APP" } else { &needs.app };
    platforms.iter().map(|platform| format!("apps/{app}/1.00/{platform}__{class}/")).collect()
}

impl Built {
    /// One for each interface that these GPUs can be sent.
    fn add_gpu_classes(&mut self, group: Group, needs: &Needs, server: Server) {
        let mut is_second_choice = false;
        for &interface in &needs.interfaces {
            if let Some(obstacle) = obstacle(group, interface, needs, server) {
                self.remark(obstacle);
                continue;
            }
            self.classes.push(gpu_class(group, interface, needs, is_second_choice));
            if is_second_choice {
                self.remark(WHICH_WINS);
            }
            if interface == Interface::Metal && !needs.memory_mb.is_empty() {
                self.remark(METAL_MEMORY);
            }
            is_second_choice = true;
        }
    }

    fn remark(&mut self, remark: &'static str) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    fn elements(&self, line_end: &str) -> String {
        self.classes
            .iter()
            .flat_map(|class| class.element.lines())
            .map(|line| format!("    {line}{line_end}"))
            .collect()
    }

    /// A spec of these classes alone.
    pub fn spec(&self) -> String {
        format!("<plan_classes>\n{}</plan_classes>\n", self.elements("\n"))
    }

    /// The spec with these classes at its end and nothing else changed, or why that cannot be.
    pub fn added_to(&self, spec: &[u8], server: Server) -> Result<Vec<u8>, String> {
        let parse = |bytes: &[u8]| Spec::parse(bytes, server).map_err(|error| error.to_string());
        let before = parse(spec)?;
        if let Some(taken) = self.classes.iter().find(|class| before.class(&class.name).is_some()) {
            return Err(format!(
                "Your spec already has a class {}. Give the new one a name.",
                taken.name
            ));
        }
        let end = memchr::memmem::rfind(spec, b"</plan_classes>").unwrap_or(spec.len());
        let after = [&spec[..end], self.elements(line_end(spec)).as_bytes(), &spec[end..]].concat();
        let read = parse(&after)?;
        if read.refusal().is_some()
            || self.classes.iter().any(|class| read.class(&class.name).is_none())
        {
            return Err("The server would not read a class at the end of your spec. \
                 Mend its findings first."
                .to_owned());
        }
        Ok(after)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Input;
    use crate::fixtures::data;

    fn for_macs(interfaces: &[Interface]) -> Needs {
        Needs { groups: vec![Group::AppleGpu], interfaces: interfaces.to_vec(), ..Needs::default() }
    }

    #[test]
    fn whatever_is_built_lints_clean() {
        let mut specs = 0;
        for (server, choice) in Server::ALL
            .into_iter()
            .flat_map(|server| (0..512u32).map(move |choice| (server, choice)))
        {
            let is_on = |bit: usize| choice >> bit & 1 == 1;
            let typed = |bit, text: &str| if is_on(bit) { text.to_owned() } else { String::new() };
            let needs = Needs {
                groups: Group::NAMED.into_iter().filter(|&group| is_on(group as usize)).collect(),
                interfaces: [(4, Interface::Metal), (5, Interface::OpenCl)]
                    .into_iter()
                    .filter(|(bit, _)| is_on(*bit))
                    .map(|(_, own)| own)
                    .collect(),
                app: String::new(),
                name: typed(6, "sieve"),
                memory_mb: typed(6, "02048"),
                cpu_fraction: typed(6, "0.01"),
                needs_doubles: is_on(7),
                includes_old_macs: is_on(8),
            };
            let built = build(&needs, server);
            if !built.classes.is_empty() {
                specs += 1;
                let (scenario, _) = Input::new().spec(built.spec()).server(server).read().unwrap();
                assert!(scenario.decide(crate::findings::check).unwrap().is_empty(), "{needs:?}");
            }
        }
        assert!(specs > 700);
    }

    #[test]
    fn the_preferred_interface_wins_and_not_by_chance() {
        for (interfaces, winner) in [
            ([Interface::Metal, Interface::OpenCl], "metal_apple_gpu"),
            ([Interface::OpenCl, Interface::Metal], "opencl_apple_gpu"),
        ] {
            let input = Input::new()
                .document("request", data("dispatch/requests/m2-8.0-gpu.xml"))
                .spec(build(&for_macs(&interfaces), Server::V1_6).spec())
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
            let built = build(&needs, Server::V1_6);
            assert!(built.classes.is_empty() && built.problems.len() == 1, "{needs:?}");
        }
    }

    #[test]
    fn a_class_is_added_unless_its_name_is_taken() {
        let spec = data("dispatch/specs/recipe.xml");
        let add =
            |needs: &Needs| build(needs, Server::V1_6).added_to(spec.as_bytes(), Server::V1_6);
        let plain = for_macs(&[Interface::OpenCl]);
        assert!(add(&plain).unwrap_err().contains("already has a class opencl_apple_gpu"));
        let added =
            String::from_utf8(add(&Needs { name: "v2".to_owned(), ..plain }).unwrap()).unwrap();
        assert!(
            added.starts_with(spec.split("</plan_classes>").next().unwrap())
                && added.contains("opencl_apple_gpu_v2")
        );
    }
}
