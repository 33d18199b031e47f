//! From what the documents say to the host that the scheduler would see.

use super::Settings;
use crate::client::{self, Client};
use crate::host::{
    Attachment, Coproc, Fact, Fill, Gpu, Group, Host, HostEvent, Inventory, Processor, Use, Version,
};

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
    let mut host = merged.clone();
    let (own_client, own_os) = (host.machine.client.value(), host.os_for_grouping());
    let stated_client = settings.client.or(own_client);
    let client = Client {
        version: stated_client.unwrap_or(Version::NEWEST_CLIENT),
        os: settings.os.or(own_os),
    };
    let mut assumptions = Vec::new();
    let has_report = !host.coprocs.is_empty() || !host.gpus.is_empty() || !host.listed.is_empty();
    complete(&mut host, own_client);
    if let Some(attachment) = attachment {
        take_request_from(attachment, &mut host);
    }
    let detected = merged.inventory.as_ref().map(|inventory| detect(merged, inventory, client));
    let comparison = detected
        .as_ref()
        .filter(|_| has_report && host.lists_all())
        .map(|now| Comparison { reported: host.coprocs.clone(), present: now.coprocs.clone() });
    let (mut is_predicted, mut is_regrouped) = (false, false);
    if let Some(detected) = detected.filter(|_| !has_report || host.prefers_inventory) {
        (host, is_predicted) = (detected, true);
        host.machine.client.fill_from(&Fact::inferred(client.version));
        assumptions.push(format!(
            "The GPUs are grouped as client {} would group them, and it asks for work for all.",
            client.version
        ));
        if host.leaves_cuda_open() {
            assumptions.push("A real client also asks CUDA, which this input does not show. It could find an NVIDIA GPU that OpenCL does not list.".to_owned());
        }
        if host.coprocs.iter().any(|card| card.group == Group::Amd && card.cal.present.is_unknown())
        {
            assumptions
                .push("A real client also asks CAL, which this input does not show.".to_owned());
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
        (is_predicted, is_regrouped) = (true, true);
        assumptions.push("The GPUs were regrouped for the client that was set. That is a prediction, not what this host sent.".to_owned());
    }
    set_client_and_os(&mut host, settings);
    if let Some(asks) = settings.asks_for_work {
        ask_for_work(&mut host, asks);
    }
    settings.override_facts(&mut host);
    Resolved { host, stated_client, is_predicted, is_regrouped, comparison, assumptions }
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

/// Without a request at hand, the log tells what the client asks this project for.
fn take_request_from(attachment: &Attachment, host: &mut Host) {
    let has_request = host.requested().is_some();
    if attachment.is_anonymous && !has_request && !host.is_anonymous() {
        host.machine.os = Fact::maybe(host.os());
        host.machine.platform = Fact::inferred("anonymous".to_owned());
    }
    let requests = || {
        let latest_first = attachment.exchanges.iter().rev();
        let listed =
            latest_first.filter_map(|exchange| Some((exchange.asked.as_ref()?, exchange.at)));
        listed.filter(|(asked, _)| !asked.is_empty() && !asked.contains(&Processor::AnyGpu))
    };
    let for_gpu = requests().find(|(asked, _)| asked.iter().any(|processor| processor.is(None)));
    let Some((asked, at)) = for_gpu.or(requests().next()) else { return };
    let told = |wish| at.map_or(Fact::inferred(wish), |at| Fact::seen(wish, at));
    let wants_cpu = asked.contains(&Processor::Cpu);
    let work = &mut host.work;
    work.declines_all.fill_from(&told(false));
    work.wants_cpu_seconds.fill_from(&told(wants_cpu));
    work.wants_cpu_instances.fill_from(&told(wants_cpu));
    // On the anonymous platform, work_req_seconds holds the largest request of any processor.
    work.wants_any_seconds.fill_from(&told(wants_cpu || attachment.is_anonymous));
    for card in &mut host.coprocs {
        let wish = told(requests().any(|(asked, _)| asked.contains(&Processor::Gpu(card.group))));
        card.wants_seconds.fill_from(&wish);
        card.wants_instances.fill_from(&wish);
    }
}

/// A host that has run out of tasks, and asks for all kinds.
pub fn make_idle(host: &mut Host) {
    ask_for_work(host, true);
    host.room.tasks = Fact::assumed(Vec::new());
    host.room.backlogs = Fact::assumed(Vec::new());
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
        machine.os_name = Fact::assumed(os.name().to_owned());
        (machine.os_version, machine.platform, machine.alt_platforms) = Default::default();
    }
}
