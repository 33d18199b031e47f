//! The same hardware under another client.

use super::{Client, flops};
use crate::host::{Coproc, Fact, Group, Host, Metal};
use crate::source::Sorting;

/// Predicts how another client would report what this one did.
pub fn regroup(host: &mut Host, client: Client) {
    let has_left = |card: &Coproc| {
        card.group == Group::AppleGpu && !client.has_apple_group() && card.has_opencl.is_false()
    };
    host.coprocs.retain(|card| !has_left(card));
    host.gpus.retain(|gpu| !has_left(&gpu.card));
    for card in host.coprocs.iter_mut().chain(host.gpus.iter_mut().map(|gpu| &mut gpu.card)) {
        regroup_card(card, client);
    }
    host.coprocs.order_by_key(|coproc| coproc.group);
}

fn regroup_card(card: &mut Coproc, client: Client) {
    let old_group = card.group;
    if card.is_apple() {
        let name = card.opencl.name.text().unwrap_or(card.name()).to_owned();
        card.group = if client.has_apple_group() { Group::AppleGpu } else { Group::Other };
        card.type_name = Coproc::new(card.group, &name).type_name;
    }
    if card.group != old_group {
        card.metal = Metal::default();
        card.available_ram = card.opencl.global_memory.clone();
    }
    let is_new_nvidia = card.group == Group::Nvidia && card.opencl.nv_major.value() >= Some(9);
    if card.group != old_group || card.group == Group::Other || is_new_nvidia {
        card.peak_flops = Fact::maybe(flops::reported(card, client.version));
    }
}
