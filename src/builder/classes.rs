//! The classes, under names that nothing in the project has.

use super::{Interface, Needs};
use crate::case::Project;
use crate::findings::{Edit, apply};
use crate::fixes::class_text::{CPU_TASK_COSTS, OLD_MAC_CLASS, element, old_mac_tags};
use crate::host::{BUDA_WRAPPER, Group};
use crate::plan::{Resource, Server, Spec};
use crate::words::app_version;

#[derive(Clone, PartialEq, Default)]
pub struct Built {
    pub classes: Vec<BuiltClass>,
    /// The app whose versions are published. For a Docker app that is the wrapper.
    pub app: String,
    /// Such as `1.01`.
    pub version: String,
    /// The name of the BUDA app, if the classes are for its variants.
    pub docker_app: Option<String>,
    /// What is wrong with the needs. Nothing is built until it is mended.
    pub problems: Vec<String>,
    /// What could not be done, and what to know about the rest.
    pub remarks: Vec<&'static str>,
    pub(super) is_first_spec: bool,
}

#[derive(Clone, PartialEq)]
pub struct BuiltClass {
    pub name: String,
    tags: Vec<String>,
    /// Those to publish a version for. A variant has none.
    pub platforms: Vec<&'static str>,
}

const APPLE_PLATFORM: &str = "arm64-apple-darwin";
const LINUX: &str = "x86_64-pc-linux-gnu";
const PC_PLATFORMS: [&str; 2] = ["windows_x86_64", LINUX];
/// As a Darwin number. It brought Metal 3.
const MACOS_13: &str = "220000";

const METAL_MEMORY: &str = "Without OpenCL the server cannot test an Apple GPU's memory, \
    so for Metal the amount is only reserved.";

const WHICH_WINS: &str = "\
    The server sends the version that it projects to be fastest, and picks at random between \
    close ones. So the other class has projected_flops_scale 0.25. Once enough tasks of both \
    have finished, their measured speed decides.";

const NOT_ON_WINDOWS: &str = "Only Linux hosts get it. On Windows the server wants a WSL distro \
    that reports the GPU, and no released client has one.";

pub fn build(needs: &Needs, project: &Project) -> Built {
    let own_app = if needs.app.is_empty() { "APP" } else { &needs.app };
    let app = if needs.is_in_docker { BUDA_WRAPPER } else { own_app };
    let of_app = project.versions.iter().flatten().filter(|version| version.app == app);
    let next = of_app
        .map(|own| own.version_num.saturating_add(1).max(own.settings.min_version))
        .max()
        .unwrap_or(100);
    let mut built = Built {
        app: app.to_owned(),
        version: app_version(next),
        docker_app: needs.is_in_docker.then(|| own_app.to_owned()),
        problems: needs.problems(project),
        is_first_spec: project.spec.is_none(),
        ..Built::default()
    };
    if !built.problems.is_empty() {
        return built;
    }
    for group in Group::NAMED.into_iter().filter(|group| needs.groups.contains(group)) {
        built.add_gpu_classes(group, needs, project);
        if group == Group::AppleGpu
            && needs.includes_old_macs
            && !needs.needs_doubles
            && !needs.is_in_docker
        {
            let (name, tags) = (OLD_MAC_CLASS.to_owned(), old_mac_tags(project.server));
            built.add(BuiltClass { name, tags, platforms: vec![APPLE_PLATFORM] }, project);
            built.remark(CPU_TASK_COSTS);
        }
    }
    if needs.is_in_docker && !built.classes.is_empty() {
        built.remark(NOT_ON_WINDOWS);
        if !project.live_versions().any(|own| own.app == BUDA_WRAPPER && own.platform == LINUX) {
            let tags = vec!["<docker/>".to_owned()];
            built.add(
                BuiltClass { name: "docker".to_owned(), tags, platforms: vec![LINUX] },
                project,
            );
        }
    }
    built
}

fn tags(group: Group, interface: Interface, needs: &Needs) -> Vec<String> {
    let valued =
        |tag: &str, value: &str| (!value.is_empty()).then(|| format!("<{tag}>{value}</{tag}>"));
    let flag = |tag: &str, is_on: bool| is_on.then(|| format!("<{tag}/>"));
    // The server would read a leading zero as octal.
    let memory = needs.memory_mb.trim_start_matches(['0', '+']);
    let own = match interface {
        Interface::Metal => {
            [valued("min_os_version", MACOS_13), valued("gpu_ram_used_mb", memory), None, None]
        }
        // Every card that a CUDA driver of today supports has double precision.
        Interface::Cuda => [flag("cuda", true), valued("min_gpu_ram_mb", memory), None, None],
        Interface::OpenCl => [
            flag("opencl", true),
            valued("min_opencl_version", "102"),
            valued("min_gpu_ram_mb", memory),
            flag("double_precision_fp", needs.needs_doubles),
        ],
    };
    let first = [flag("docker", needs.is_in_docker), valued("gpu_type", Resource::of(group).key())];
    first
        .into_iter()
        .chain(own)
        .chain([valued("cpu_frac", &needs.cpu_fraction)])
        .flatten()
        .collect()
}

fn name(group: Group, interface: Interface, needs: &Needs) -> String {
    let container = if needs.is_in_docker { "docker_" } else { "" };
    let prefix = match interface {
        Interface::OpenCl => "opencl",
        Interface::Metal => "metal",
        Interface::Cuda => "cuda",
    };
    let name = format!("{container}{prefix}_{}_{}", Resource::of(group).key(), needs.name);
    name.trim_end_matches('_').to_owned()
}

impl Built {
    /// One for each interface that these GPUs can be sent.
    fn add_gpu_classes(&mut self, group: Group, needs: &Needs, project: &Project) {
        let mut is_second_choice = false;
        for &interface in &needs.interfaces {
            if let Some(obstacle) = needs.obstacle(group, interface, project.server) {
                self.remark(obstacle);
                continue;
            }
            let mut tags = tags(group, interface, needs);
            if is_second_choice {
                tags.push("<projected_flops_scale>0.25</projected_flops_scale>".to_owned());
                self.remark(WHICH_WINS);
            }
            let platforms = match group {
                _ if needs.is_in_docker => Vec::new(),
                Group::AppleGpu => vec![APPLE_PLATFORM],
                _ => self.pc_platforms(project),
            };
            self.add(BuiltClass { name: name(group, interface, needs), tags, platforms }, project);
            if interface == Interface::Metal && !needs.memory_mb.is_empty() {
                self.remark(METAL_MEMORY);
            }
            is_second_choice = true;
        }
    }

    /// Those that the app is built for already, or else both.
    fn pc_platforms(&self, project: &Project) -> Vec<&'static str> {
        let is_served = |name: &&str| {
            project.live_versions().any(|own| own.app == self.app && own.platform == *name)
        };
        let served: Vec<_> = PC_PLATFORMS.into_iter().filter(is_served).collect();
        if served.is_empty() { PC_PLATFORMS.to_vec() } else { served }
    }

    /// Under a name of its own, since a beta version would hide an older one of its class from all.
    fn add(&mut self, mut class: BuiltClass, project: &Project) {
        let spec = project.parse_spec().ok().flatten();
        let is_taken = |name: &str| {
            spec.as_ref().is_some_and(|spec| spec.class(name).is_some())
                || project.used_classes().any(|used| used == name)
        };
        let (wanted, mut number) = (class.name.clone(), 1);
        while is_taken(&class.name) {
            number += 1;
            class.name = format!("{wanted}_v{number}");
        }
        self.classes.push(class);
    }

    fn remark(&mut self, remark: &'static str) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    fn elements(&self) -> String {
        let elements: Vec<_> =
            self.classes.iter().map(|class| element(&class.name, &class.tags)).collect();
        elements.join("\n")
    }

    /// A spec of these classes alone.
    pub fn spec(&self) -> String {
        format!(
            "<plan_classes>\n    {}\n</plan_classes>\n",
            self.elements().replace('\n', "\n    ")
        )
    }

    /// The spec with these classes at its end and nothing else changed, or why that cannot be.
    pub fn added_to(&self, spec: &[u8], server: Server) -> Result<Vec<u8>, String> {
        let parse = |bytes: &[u8]| Spec::parse(bytes, server).map_err(|error| error.to_string());
        let indented = format!("    {}", self.elements().replace('\n', "\n    "));
        let after = parse(spec)?.end.map(|end| apply(spec, &[Edit::before(spec, end, &indented)]));
        let is_read = |after: &Vec<u8>| {
            parse(after).is_ok_and(|read| {
                read.refusal().is_none()
                    && self.classes.iter().all(|class| read.class(&class.name).is_some())
            })
        };
        after.filter(is_read).ok_or_else(|| {
            "The server would not read a class at the end of your spec. Mend its findings first.".to_owned()
        })
    }
}
