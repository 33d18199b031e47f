//! The host's part of the report.

use super::{Coproc, Gpu, Grouping, Host};
use crate::case::Case;
use crate::client::{self, Client};
use crate::host::{self, Group, Os, Ungrouped, Version};
use crate::plan::Server;

pub fn describe(case: &Case) -> Host {
    let machine = &case.host.machine;
    let os = machine
        .os_name
        .text()
        .map(|name| format!("{name} {}", machine.os_version.text().unwrap_or_default()));
    let coproc = |coproc: &host::Coproc| Coproc {
        r#type: coproc.type_name.clone(),
        count: coproc.count.value(),
        peak_flops: coproc.peak_flops.amount(),
    };
    Host {
        client_version: case.resolved.stated_client.map(|client| client.to_string()),
        os: os.map(|os| os.trim().to_owned()),
        platform: machine.platform.get().cloned(),
        cpu: machine.cpu_model.get().cloned(),
        predicted: case.resolved.is_predicted,
        gpus: case.host.gpus.iter().map(gpu).collect(),
        coprocs: case.host.coprocs.iter().map(coproc).collect(),
        apple_grouping: case
            .host
            .coprocs
            .iter()
            .find(|gpu| gpu.is_apple())
            .map(|gpu| apple_grouping(case, gpu))
            .unwrap_or_default(),
    }
}

fn gpu(gpu: &host::Gpu) -> Gpu {
    let card = &gpu.card;
    let has_opencl = !card.has_opencl.is_false();
    Gpu {
        model: if card.group == Group::Other && card.type_name.is_empty() {
            String::new()
        } else {
            card.name().to_owned()
        },
        group: card.group,
        used: gpu.is_used(),
        has_opencl: card.has_opencl.value(),
        opencl_version: card
            .opencl
            .version()
            .value()
            .filter(|&version| has_opencl && version > 0.0)
            .map(|version| version as i64),
        ram_bytes: card.memory().map(|bytes| bytes.round() as u64),
        double_precision: card.opencl.double_precision.value().filter(|_| has_opencl),
        peak_flops: card.peak_flops.amount(),
    }
}

fn apple_grouping(case: &Case, gpu: &host::Coproc) -> Vec<Grouping> {
    let own = case.host.why_ungrouped(gpu);
    let clients = [
        ("macOS, client before 8.0", Version::LAST_CLIENT_7, Os::Macos, Some(Ungrouped::OldMac)),
        ("macOS, client from 8.0", Version::NEWEST_CLIENT, Os::Macos, None),
        (
            "Linux (Asahi), any client",
            Version::NEWEST_CLIENT,
            Os::Linux,
            Some(Ungrouped::AppleOffMacos),
        ),
    ];
    let mut rows = Vec::new();
    for (label, version, os, ungrouped) in clients {
        let group =
            client::group_of_vendor("Apple", Client { version, os: Some(os) }.has_apple_group());
        let reported = host::Coproc::new(group, gpu.name());
        rows.extend(Server::ALL.map(|server| Grouping {
            client: label.to_owned(),
            reported_as: reported.type_name.clone(),
            server: server.to_string(),
            seen_as: server.type_seen(&reported).map(str::to_owned),
            bookable: group == Group::AppleGpu && server.type_seen(&reported).is_some(),
            current: ungrouped == own && server == case.server,
        }));
    }
    rows
}
