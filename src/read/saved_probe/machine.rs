//! The sections `[machine]`, `[display]` and `[coproc]`.

use super::syntax::amount;
use crate::host::{Coproc, DisplayAdapter, Fact, Group, Host, HostEvent, Os, Rough};
use crate::source::Span;

pub fn tell_machine(host: &mut Host, key: &str, value: String, at: Span) {
    let machine = &mut host.machine;
    match (key, value.as_str()) {
        ("os", name) => {
            machine.os = Fact::seen(Os::ALL.into_iter().find(|os| os.key() == name), at)
        }
        ("os_name", _) => machine.os_name = Fact::seen(value, at),
        ("os_version", _) => machine.os_version = Fact::seen(value, at),
        ("platform", _) => machine.platform = Fact::seen(value, at),
        ("alt_platforms", names) => {
            let names: Vec<_> = names.split_whitespace().take(64).map(str::to_owned).collect();
            machine.alt_platforms = Fact::seen(names, at);
        }
        ("cpu_vendor", _) => machine.cpu_vendor = Fact::seen(value, at),
        ("cpu_model", _) => machine.cpu_model = Fact::seen(value, at),
        ("cpu_features", _) => {
            machine.cpu_features = Fact::seen(value, at);
            machine.cpu_features_cut = Fact::inferred(false);
        }
        ("cpus", count) => machine.cpus = Fact::seen(count.parse::<i64>().ok(), at),
        ("memory", bytes) => machine.memory = Fact::seen(amount(bytes).map(Rough::exact), at),
        ("rosetta", "in_use") => host.record(HostEvent::UnderRosetta, Some(at)),
        ("rosetta", "missing") => host.record(HostEvent::NoRosetta, Some(at)),
        _ => {}
    }
}

pub fn tell_display(display: &mut DisplayAdapter, key: &str, value: String, at: Span) {
    display.at = display.at.map(|start| start.to(at));
    match key {
        "model" => display.model = value,
        "vendor" => display.vendor = Some(value),
        "cores" => display.cores = value.parse().ok(),
        "metal" => display.metal = value.parse().ok(),
        "memory" => display.memory = amount(&value),
        _ => {}
    }
}

pub fn tell_coproc(coproc: &mut Coproc, key: &str, value: String, at: Span) {
    coproc.at = coproc.at.map(|start| start.to(at));
    match key {
        "group" => coproc.group = vendor_group(&value).unwrap_or_default(),
        "type" => coproc.type_name = value,
        "model" => coproc.model = Fact::seen(value, at),
        "count" => coproc.count = Fact::seen(value.parse::<i64>().ok(), at),
        "peak_flops" => coproc.peak_flops = Fact::seen(amount(&value).map(Rough::exact), at),
        "has_opencl" => coproc.has_opencl = Fact::seen(value.parse::<bool>().ok(), at),
        "opencl_name" => coproc.opencl.name = Fact::seen(value, at),
        "opencl_driver" => coproc.opencl.driver_version = Fact::seen(value, at),
        "opencl_memory" => {
            coproc.opencl.global_memory = Fact::seen(amount(&value).map(Rough::exact), at)
        }
        _ => {}
    }
}

pub fn vendor_group(vendor: &str) -> Option<Group> {
    Group::NAMED.into_iter().find(|group| group.vendor() == vendor)
}
