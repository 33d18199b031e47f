//! The host's part of the report.

use super::{Coproc, Gpu, Grouping, Host};
use crate::case::Case;
use crate::client::{self, Client};
use crate::host::{self, Group, Machine, Os, Ungrouped, Version};
use crate::plan::Server;

/// A row of the table on Apple GPUs.
struct AppleClient {
    label: &'static str,
    client: Client,
    /// Why it reports the GPU under its model name, if it does.
    ungrouped: Option<Ungrouped>,
}

const APPLE_CLIENTS: [AppleClient; 3] = [
    AppleClient {
        label: "macOS, client before 8.0",
        client: Client { version: Version::LAST_CLIENT_7, os: Some(Os::Macos) },
        ungrouped: Some(Ungrouped::OldMac),
    },
    AppleClient {
        label: "macOS, client from 8.0",
        client: Client { version: Version::NEWEST_CLIENT, os: Some(Os::Macos) },
        ungrouped: None,
    },
    AppleClient {
        label: "Linux (Asahi), any client",
        client: Client { version: Version::NEWEST_CLIENT, os: Some(Os::Linux) },
        ungrouped: Some(Ungrouped::AppleOffMacos),
    },
];

pub fn describe(case: &Case) -> Host {
    let machine = &case.host.machine;
    let apple_gpu = case.host.coprocs.iter().find(|gpu| gpu.is_apple());
    Host {
        client_version: case.resolved.stated_client.map(|client| client.to_string()),
        os: os(machine),
        platform: machine.platform.get().cloned(),
        cpu: machine.cpu_model.get().cloned(),
        predicted: case.resolved.is_predicted,
        gpus: case.host.gpus.iter().map(gpu).collect(),
        coprocs: case.host.coprocs.iter().map(coproc).collect(),
        apple_grouping: apple_gpu.map(|gpu| apple_grouping(case, gpu)).unwrap_or_default(),
    }
}

fn os(machine: &Machine) -> Option<String> {
    let name = machine.os_name.text()?;
    let version = machine.os_version.text().unwrap_or_default();
    Some(format!("{name} {version}").trim().to_owned())
}

fn coproc(coproc: &host::Coproc) -> Coproc {
    Coproc {
        r#type: coproc.type_name.clone(),
        count: coproc.count.value(),
        peak_flops: coproc.peak_flops.amount(),
    }
}

fn gpu(gpu: &host::Gpu) -> Gpu {
    let card = &gpu.card;
    let is_nameless = card.group == Group::Other && card.type_name.is_empty();
    let may_have_opencl = !card.has_opencl.is_false();
    let version = card.opencl.version().value().filter(|&version| may_have_opencl && version > 0.0);
    Gpu {
        model: if is_nameless { String::new() } else { card.name().to_owned() },
        group: card.group,
        used: gpu.is_used(),
        has_opencl: card.has_opencl.value(),
        opencl_version: version.map(|version| version as i64),
        ram_bytes: card.memory().map(|bytes| bytes.round() as u64),
        double_precision: card.opencl.double_precision.value().filter(|_| may_have_opencl),
        peak_flops: card.peak_flops.amount(),
    }
}

fn apple_grouping(case: &Case, gpu: &host::Coproc) -> Vec<Grouping> {
    let own = case.host.why_ungrouped(gpu);
    let mut rows = Vec::new();
    for AppleClient { label, client, ungrouped } in APPLE_CLIENTS {
        let group = client::group_of_vendor("Apple", client.has_apple_group());
        let reported = host::Coproc::new(group, gpu.name());
        for server in Server::ALL {
            let seen_as = server.type_seen(&reported);
            rows.push(Grouping {
                client: label.to_owned(),
                reported_as: reported.type_name.clone(),
                server: server.to_string(),
                seen_as: seen_as.map(str::to_owned),
                bookable: group == Group::AppleGpu && seen_as.is_some(),
                current: ungrouped == own && server == case.server,
            });
        }
    }
    rows
}
