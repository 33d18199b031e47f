//! From what the documents say to the host that the scheduler would see.

use super::Settings;
use crate::client::{self, Client};
use crate::host::{Coproc, Fact, Fill, Gpu, Group, Host, HostEvent, Inventory, Os, Use, Version};

#[derive(Default)]
pub struct Resolved {
    pub host: Host,
    /// As read or set, never guessed.
    pub stated_client: Option<Version>,
    /// The coprocessors are worked out, not reported by this client.
    pub is_predicted: bool,
    /// What the client reported and what the hardware gives now, where the input has both.
    pub comparison: Option<(Vec<Coproc>, Vec<Coproc>)>,
    pub assumptions: Vec<String>,
}

/// The OS as far as it decides how an Apple GPU is grouped.
pub fn os_for_grouping(host: &Host) -> Option<Os> {
    let cards = || host.coprocs.iter().chain(host.gpus.iter().map(|gpu| &gpu.card));
    if cards().any(|card| card.group == Group::AppleGpu) {
        return Some(Os::Macos);
    }
    let devices =
        host.inventory.iter().flat_map(Inventory::devices).map(|(_, device)| &device.opencl);
    let mut drivers = cards().map(|card| &card.opencl).chain(devices);
    let is_apples = drivers.any(|opencl| {
        opencl.extensions.contains("cl_APPLE_") == Some(true)
            || opencl.driver_version.text() == Some("1.2 1.0")
    });
    host.os().or(is_apples.then_some(Os::Macos))
}

pub fn resolve(merged: &Host, settings: &Settings) -> Resolved {
    let mut host = merged.clone();
    let (own_client, own_os) = (host.machine.client.value(), os_for_grouping(&host));
    let stated_client = settings.client.or(own_client);
    let client = Client {
        version: stated_client.unwrap_or(Version::NEWEST_CLIENT),
        os: settings.os.or(own_os),
    };
    let mut assumptions = Vec::new();
    let has_report = !host.coprocs.is_empty() || !host.gpus.is_empty() || !host.listed.is_empty();
    complete(&mut host, own_client);
    let detected = merged.inventory.as_ref().map(|inventory| detect(merged, inventory, client));
    let comparison = detected
        .as_ref()
        .filter(|_| has_report && host.lists_all())
        .map(|now| (host.coprocs.clone(), now.coprocs.clone()));
    let mut is_predicted = false;
    if let Some(detected) = detected.filter(|_| !has_report || host.prefers_inventory) {
        (host, is_predicted) = (detected, true);
        host.machine.client.fill_from(&Fact::inferred(client.version));
        assumptions.push(format!(
            "The GPUs are grouped as client {} would group them, and it asks for work for all.",
            client.version
        ));
        if host.coprocs.iter().any(|card| {
            card.group == Group::Nvidia || card.group == Group::Amd && card.cal.present.is_unknown()
        }) {
            assumptions.push("A real client would also ask CUDA or CAL. That was not done, so those facts are unknown.".to_owned());
        }
        ask_for_work(&mut host, true);
    } else if settings.client.is_some_and(|set| Some(set) != own_client)
        || settings.os.is_some_and(|set| Some(set) != own_os)
    {
        let version = stated_client.unwrap_or(if host.coproc(Group::AppleGpu).is_some() {
            client.version
        } else {
            Version::LAST_CLIENT_7
        });
        client::regroup(&mut host, Client { version, ..client });
        is_predicted = true;
        assumptions.push("The GPUs were regrouped for the client that was set. That is a prediction, not what this host sent.".to_owned());
    }
    set_client_and_os(&mut host, settings);
    if let Some(asks) = settings.asks_for_work {
        ask_for_work(&mut host, asks);
    }
    settings.override_facts(&mut host);
    Resolved { host, stated_client, is_predicted, comparison, assumptions }
}

fn detect(merged: &Host, inventory: &Inventory, client: Client) -> Host {
    let mut host = Host { coprocs: Vec::new(), ..merged.clone() };
    client::detect(inventory, client, &mut host);
    if host.saw(&HostEvent::OpenClSwitchedOff) {
        host.gpus.retain(|gpu| gpu.card.group == Group::Nvidia || gpu.card.metal.present.is_true());
    }
    complete(&mut host, Some(client.version));
    host
}

/// Gives the host both its devices and its coprocessors, whichever the input showed.
pub fn complete(host: &mut Host, client: Option<Version>) {
    client::select(host);
    let reported: Vec<_> = host
        .coprocs
        .iter()
        .filter(|coproc| !coproc.count.is_unknown())
        .map(|coproc| coproc.group)
        .collect();
    let mut derived = client::report(&host.gpus, client);
    derived.retain(|coproc| !reported.contains(&coproc.group));
    host.coprocs.retain(|coproc| {
        reported.contains(&coproc.group) || derived.iter().all(|other| other.group != coproc.group)
    });
    let shown: Vec<_> = host.gpus.iter().map(|gpu| gpu.card.group).collect();
    // A GPU that a log only names has no count, and is no described device.
    for card in host.coprocs.iter().filter(|coproc| !shown.contains(&coproc.group)) {
        let count = card.count.value().unwrap_or(i64::from(!card.model.is_unknown())).min(1024);
        host.gpus.extend((0..count).map(|number| Gpu {
            number,
            state: Use::Used,
            card: card.clone(),
        }));
    }
    if !derived.is_empty() {
        host.coprocs.extend(derived);
        host.coprocs.sort_by_key(|coproc| coproc.group);
    }
}

fn ask_for_work(host: &mut Host, asks: bool) {
    let wish = || Fact::assumed(asks);
    let work = &mut host.work;
    work.declines_all = Fact::assumed(false);
    (work.wants_any_seconds, work.wants_cpu_seconds, work.wants_cpu_instances) =
        (wish(), wish(), wish());
    for coproc in &mut host.coprocs {
        (coproc.wants_seconds, coproc.wants_instances) = (wish(), wish());
    }
}

fn set_client_and_os(host: &mut Host, settings: &Settings) {
    if let Some(client) = settings.client {
        host.machine.client = Fact::assumed(client);
    }
    if let Some(os) = settings.os.filter(|&os| Some(os) != host.os()) {
        let machine = &mut host.machine;
        machine.os = Fact::assumed(os);
        machine.os_name = Fact::assumed(
            ["Darwin", "Linux", "Microsoft Windows", "Android"][os as usize].to_owned(),
        );
        (machine.os_version, machine.platform, machine.alt_platforms) = Default::default();
    }
}
