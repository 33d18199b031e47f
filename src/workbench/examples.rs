//! Cases to try. Their hosts and projects are made up.

use super::{Desk, Document, Origin, Role};

#[derive(Clone, Copy)]
pub struct Example {
    pub title: &'static str,
    pub description: &'static str,
    host: Text,
    class: Option<Class>,
    app_versions: Option<Text>,
}

#[derive(Clone, Copy)]
struct Text {
    name: &'static str,
    text: &'static str,
}

#[derive(Clone, Copy)]
struct Class {
    name: &'static str,
    tags: &'static [&'static str],
}

const NEW_MAC: Text =
    Text { name: "sched_request.xml", text: include_str!("examples/request-m2-8.0.xml") };
const APPLE_GPU: &str = "<gpu_type>apple_gpu</gpu_type>";

const fn log(text: &'static str) -> Text {
    Text { name: "event log", text }
}

const fn versions(text: &'static str) -> Option<Text> {
    Some(Text { name: "app versions", text })
}

pub const EXAMPLES: [Example; 8] = [
    Example {
        title: "The class reserves no GPU",
        description: "gpu_type apple looks right, and reserves no GPU.",
        host: NEW_MAC,
        class: Some(Class {
            name: "opencl_apple_gpu",
            tags: &[
                "<gpu_type>apple</gpu_type>",
                "<min_metal_support>0</min_metal_support>",
                "<opencl/>",
            ],
        }),
        app_versions: None,
    },
    Example {
        title: "A log with three projects",
        description: "One sends GPU tasks and two do not, each for its own reason.",
        host: log(include_str!("examples/log-three-projects.txt")),
        class: None,
        app_versions: None,
    },
    Example {
        title: "A Mac on client 7.x",
        description: "Its event log calls the GPU \"Apple M2\".",
        host: log(include_str!("examples/log-m2-7.24.txt")),
        class: Some(Class { name: "opencl_apple_gpu", tags: &[APPLE_GPU, "<opencl/>"] }),
        app_versions: None,
    },
    Example {
        title: "An NVIDIA card below a limit",
        description: "A CUDA class turns a GTX 1060 away.",
        host: log(include_str!("examples/log-gtx-1060.txt")),
        class: Some(Class {
            name: "cuda_turing",
            tags: &[
                "<gpu_type>nvidia</gpu_type>",
                "<cuda/>",
                "<min_nvidia_compcap>705</min_nvidia_compcap>",
            ],
        }),
        app_versions: None,
    },
    Example {
        title: "Only public pages",
        description: "A host's page and the applications page, as a helper has them.",
        host: Text { name: "host page", text: include_str!("examples/host-page.txt") },
        class: None,
        app_versions: Some(Text {
            name: "applications page",
            text: include_str!("examples/apps-page.txt"),
        }),
    },
    Example {
        title: "Chosen, and never sent",
        description: "A correct class whose name misleads the server.",
        host: NEW_MAC,
        class: Some(Class { name: "mac_opencl", tags: &[APPLE_GPU, "<opencl/>"] }),
        app_versions: versions(
            "app,platform,version_num,plan_class\nsieve,arm64-apple-darwin,100,mac_opencl\n",
        ),
    },
    Example {
        title: "A memory limit rejects every Mac",
        description: "Without <opencl/>, memory counts as 0.",
        host: NEW_MAC,
        class: Some(Class {
            name: "metal_apple_gpu",
            tags: &[
                APPLE_GPU,
                "<min_gpu_ram_mb>4096</min_gpu_ram_mb>",
                "<min_metal_support>3</min_metal_support>",
            ],
        }),
        app_versions: None,
    },
    Example {
        title: "A healthy Mac",
        description: "What it looks like when all is well.",
        host: NEW_MAC,
        class: Some(Class {
            name: "opencl_apple_gpu",
            tags: &[APPLE_GPU, "<opencl/>", "<min_gpu_ram_mb>2048</min_gpu_ram_mb>"],
        }),
        app_versions: versions(
            "app,platform,version_num,plan_class\nsieve,arm64-apple-darwin,100,opencl_apple_gpu\n",
        ),
    },
];

impl Example {
    pub fn desk(&self) -> Desk {
        let mut desk = Desk::default();
        desk.put(Document::new(Role::Host, Origin::Example, self.host.text).named(self.host.name));
        if let Some(Class { name, tags }) = self.class {
            let tags: String = tags.iter().map(|tag| format!("    {tag}\n")).collect();
            let spec = format!(
                "<plan_classes>\n  <plan_class>\n    <name>{name}</name>\n{tags}  </plan_class>\n</plan_classes>\n"
            );
            desk.put(Document::new(Role::Spec, Origin::Example, spec));
        }
        if let Some(Text { name, text }) = self.app_versions {
            desk.put(Document::new(Role::AppVersions, Origin::Example, text).named(name));
        }
        desk
    }
}
