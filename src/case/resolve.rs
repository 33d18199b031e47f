//! From what the documents say to the host that the scheduler would see.

use super::Settings;
use super::merge_gpus::tells_of_gpus;
use super::work::{ask_for_work, take_request_from};
use crate::client::{self, Client};
use crate::error::Limit;
use crate::host::{
    Attachment, ClientOptions, Coproc, Fact, Fill, Gpu, Group, Host, HostEvent, Inventory, Use,
    Version,
};
use crate::source::Sorting;

#[derive(Default)]
pub struct Resolved {
    pub host: Host,
    /// As read or set, never guessed.
    pub stated_client: Option<Version>,
    /// The coprocessors are worked out, not reported by this client.
    pub is_predicted: bool,
    /// They are those of another client or OS than the input's, so its exchanges do not apply.
    pub is_regrouped: bool,
    pub comparison: Option<Comparison>,
    pub assumptions: Vec<String>,
}

/// Where the input has both the client's report and the driver's list.
pub struct Comparison {
    pub reported: Vec<Coproc>,
    /// What the client would make of the hardware now.
    pub present: Vec<Coproc>,
}

pub fn resolve(merged: &Host, attachment: Option<&Attachment>, settings: &Settings) -> Resolved {
    let own_client = merged.machine.client.value();
    let own_os = merged.os_for_grouping();
    let stated_client = settings.client.or(own_client);
    let client = Client {
        version: stated_client.unwrap_or(Version::NEWEST_CLIENT),
        os: settings.os.or(own_os),
    };

    let mut resolved = Resolved { host: merged.clone(), stated_client, ..Resolved::default() };
    complete(&mut resolved.host, own_client);
    if let Some(attachment) = attachment {
        take_request_from(attachment, &mut resolved.host);
    }

    let has_report = tells_of_gpus(merged);
    let detected = merged.inventory.as_ref().map(|inventory| detect(merged, inventory, client));
    if let Some(detected) = &detected
        && has_report
        && resolved.host.lists_all()
    {
        resolved.comparison = Some(Comparison {
            reported: resolved.host.coprocs.clone(),
            present: detected.coprocs.clone(),
        });
    }
    if let Some(detected) = detected
        && (!has_report || merged.prefers_inventory)
    {
        resolved.predict(detected, client.version);
    } else if stated_client != own_client || client.os != own_os {
        resolved.regroup(client);
    }

    apply_settings(&mut resolved.host, settings);
    resolved
}

impl Resolved {
    /// Goes by what the client would make of the drivers' list.
    fn predict(&mut self, mut host: Host, client: Version) {
        host.machine.client.fill_from(&Fact::inferred(client));
        self.assume(&format!(
            "The GPUs are grouped as client {client} would group them, and it asks for work for all."
        ));
        if host.leaves_cuda_open() {
            self.assume(
                "A real client also asks CUDA, which this input does not show. \
                It could find an NVIDIA GPU that OpenCL does not list.",
            );
        }
        let may_have_cal =
            |card: &Coproc| card.group == Group::Amd && card.cal.present.is_unknown();
        if host.coprocs.iter().any(may_have_cal) {
            self.assume("A real client also asks CAL, which this input does not show.");
        }
        ask_for_work(&mut host, true);
        self.host = host;
        self.is_predicted = true;
    }

    /// Groups the reported GPUs as another client, or the same on another OS, would.
    fn regroup(&mut self, mut client: Client) {
        // Where only the OS was set, nothing but an Apple group shows that the client is new.
        if self.stated_client.is_none() && self.host.coproc(Group::AppleGpu).is_none() {
            client.version = Version::LAST_CLIENT_7;
        }
        client::regroup(&mut self.host, client);
        self.is_predicted = true;
        self.is_regrouped = true;
        self.assume(
            "The GPUs were regrouped for the client that was set. \
            That is a prediction, not what this host sent.",
        );
    }

    fn assume(&mut self, sentence: &str) {
        self.assumptions.push(sentence.to_owned());
    }
}

fn detect(merged: &Host, inventory: &Inventory, client: Client) -> Host {
    let mut host = Host { coprocs: Vec::new(), ..merged.clone() };
    client::detect(inventory, client, &mut host);
    if host.saw(&HostEvent::OpenClSwitchedOff) {
        let may_have_cuda =
            |card: &Coproc| card.group == Group::Nvidia && !card.cuda.present.is_false();
        host.gpus.retain(|gpu| may_have_cuda(&gpu.card) || gpu.card.metal.present.is_true());
    }
    complete(&mut host, Some(client.version));
    host
}

/// Gives the host both its devices and its coprocessors, whichever the input showed.
fn complete(host: &mut Host, client: Option<Version>) {
    let options = ClientOptions::shown_by(host);
    client::select(&mut host.gpus, &options);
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
    for card in host.coprocs.iter().filter(|coproc| !shown.contains(&coproc.group)) {
        // A GPU that a log only names has no count, and is no described device.
        let count = card.count.value().unwrap_or(i64::from(!card.model.is_unknown()));
        for number in 0..count.min(Limit::DEVICES.max as i64) {
            host.gpus.push(Gpu { number, state: Use::Used, card: card.clone() });
        }
    }
    if !derived.is_empty() {
        host.coprocs.extend(derived);
        host.coprocs.order_by_key(|coproc| coproc.group);
    }
}

fn apply_settings(host: &mut Host, settings: &Settings) {
    if let Some(client) = settings.client {
        host.machine.client = Fact::assumed(client);
    }
    if let Some(os) = settings.os.filter(|&os| Some(os) != host.os()) {
        let machine = &mut host.machine;
        machine.os = Fact::assumed(os);
        machine.os_name = Fact::assumed(os.name().to_owned());
        machine.os_version = Fact::default();
        machine.platform = Fact::default();
        machine.alt_platforms = Fact::default();
    }
    if let Some(asks) = settings.asks_for_work {
        ask_for_work(host, asks);
    }
    settings.override_facts(host);
}
