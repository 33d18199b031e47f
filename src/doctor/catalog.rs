//! Which projects have an app for a GPU, by the client's `all_projects_list.xml`.

use crate::host::{Attachment, Group, Host, site};
use crate::read::unescape;
use crate::source::{between, prefix};

/// The names of those that the host does not run yet.
pub fn projects_for(
    group: Group,
    catalog: &str,
    host: &Host,
    attached: &[Attachment],
) -> Vec<String> {
    let machine = &host.machine;
    let alternates = machine.alt_platforms.get().into_iter().flatten().map(String::as_str);
    let platforms: Vec<_> = machine.platform.text().into_iter().chain(alternates).collect();
    let suits = |entry: &str| {
        let Some((platform, class)) = entry.split_once('[') else { return false };
        let class = class.split(']').next().unwrap_or_default();
        let own =
            Group::of_class_name(class).or(class.contains("Apple_M").then_some(Group::AppleGpu));
        platforms.contains(&platform) && own == Some(group)
    };
    let name = |project: &str| {
        let url = site(between(project, "<url>", "<")?)?;
        let is_new = attached.iter().all(|known| known.url.as_ref() != Some(&url));
        let has_app = between(project, "<platforms>", "</platforms>")?.split("<name>").any(suits);
        let name = between(project, "<name>", "<")?;
        (is_new && has_app).then(|| unescape(prefix(name, 80)).to_string())
    };
    catalog.split("<project>").skip(1).filter_map(name).collect()
}

#[test]
fn a_project_counts_only_with_an_app_for_this_gpu_on_this_platform() {
    let project = |name: &str, entry: &str| {
        format!(
            "<project><name>{name}</name><url>https://{name}.example/</url>\
             <platforms><name>{entry}</name></platforms></project>"
        )
    };
    let catalog = [
        project("fits", "x86_64-pc-linux-gnu[opencl_ati_102]"),
        project("attached", "x86_64-pc-linux-gnu[opencl_amd]"),
        project("windows", "windows_x86_64[opencl_ati_102]"),
        project("native", "x86_64-pc-linux-gnu[native_mt]"),
    ];
    let mut host = Host::default();
    host.machine.platform = crate::host::Fact::inferred("x86_64-pc-linux-gnu".to_owned());
    let attached = [Attachment { url: site("attached.example"), ..Attachment::default() }];
    assert_eq!(projects_for(Group::Amd, &catalog.concat(), &host, &attached), ["fits"]);
}
