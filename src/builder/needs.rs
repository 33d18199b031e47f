//! What the application needs, and what is wrong with that.

use std::collections::HashSet;

use crate::case::Project;
use crate::host::Group;
use crate::plan::{Resource, Server};
use crate::words::and_list;

/// The numbers and names are as typed, and may be empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Needs {
    pub groups: Vec<Group>,
    /// Of two, the first is preferred where a host passes both.
    pub interfaces: Vec<Interface>,
    /// It is a variant of a BUDA app.
    pub is_in_docker: bool,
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
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Interface {
    #[cfg_attr(feature = "cli", value(name = "opencl"))]
    OpenCl,
    Metal,
    Cuda,
}

impl Needs {
    pub(super) fn problems(&self, project: &Project) -> Vec<String> {
        let mut problems = self.slips(project.server);
        let traits = project.server.traits();
        if self.is_in_docker && (!traits.knows_buda || traits.crashes_on_buda_class) {
            let fault = if traits.knows_buda {
                "crashes for every host on a variant with a plan class"
            } else {
                "has no BUDA"
            };
            problems.push(format!(
                "Server {} {fault}. A Docker app for a GPU needs master, or 1.6 with BOINC's commit \
                 90ad85c092. If yours is one of them, choose the server master.",
                project.server
            ));
        }
        let used: HashSet<_> = project.used_classes().collect();
        if project.spec.is_none() && !used.is_empty() && !project.is_spec_unknown() {
            problems.push(format!(
                "A first spec switches off the built-in classes, and the project uses {}. \
                 Define those in plan_class_spec.xml first.",
                and_list(&Vec::from_iter(used))
            ));
        }
        problems
    }

    fn slips(&self, server: Server) -> Vec<String> {
        let mut problems = Vec::new();
        if !self.memory_mb.is_empty()
            && !self.memory_mb.parse::<u32>().is_ok_and(|megabytes| megabytes >= 64)
        {
            problems.push("GPU memory must be a whole number of MB, from 64 up.".to_owned());
        }
        if !self.cpu_fraction.is_empty()
            && !self.cpu_fraction.parse::<f64>().is_ok_and(|share| share > 0.0 && share < 1.0)
        {
            problems.push("cpu_frac must lie between 0 and 1, such as 0.01.".to_owned());
        }
        for (what, name) in [("app", &self.app), ("class", &self.name)] {
            let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
            if !is_plain || name.contains("__") || name.starts_with(['_', '.']) || name.len() > 64 {
                problems.push(format!(
                    "The {what}'s name may hold up to 64 letters and digits, \
                 with single underscores between them."
                ));
            }
        }
        let (guess, word) = server.guess(&self.name);
        let is_misleading = |group: &Group| {
            guess != Resource::Cpu && guess != Resource::of(*group)
                || ["cuda", "ati"].contains(&word)
        };
        if self.groups.iter().any(is_misleading) || self.name.contains("opencl") {
            let word = if word.is_empty() { "opencl" } else { word };
            problems.push(format!(
                "Server and client read meaning into the \"{word}\" in this name. Choose another."
            ));
        }
        problems
    }

    /// Why these GPUs get no class for that interface.
    pub(super) fn obstacle(
        &self,
        group: Group,
        interface: Interface,
        server: Server,
    ) -> Option<&'static str> {
        match (group, interface) {
            (Group::AppleGpu, _) if self.is_in_docker => {
                Some("A container on a Mac has no Metal or OpenCL, so Apple is left out.")
            }
            (Group::Nvidia, Interface::Cuda) => None,
            (_, Interface::Cuda) => {
                Some("Only NVIDIA GPUs have CUDA, so the other vendors get no CUDA class.")
            }
            (Group::AppleGpu, _) if self.needs_doubles => {
                Some("No Apple GPU has double precision, so Apple is left out.")
            }
            (Group::AppleGpu, _) if !server.traits().knows_apple_gpu => Some(
                "Server 1.4 cannot reserve an Apple GPU. \
                 Upgrade it, or send Macs the program as a CPU task.",
            ),
            (Group::AppleGpu, _) | (_, Interface::OpenCl) => None,
            (_, Interface::Metal) => Some(
                "BOINC reports Metal only for Apple GPUs, so the other vendors get no Metal class.",
            ),
        }
    }
}
