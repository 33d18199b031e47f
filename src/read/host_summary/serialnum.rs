//! The column `host.serialnum`, in which servers up to 1.4 keep the client and its GPUs:
//! `[BOINC|8.0.2][CUDA|NVIDIA GeForce RTX 4070|1|12281MB|55123|300][vbox|7.0.14|1|1]`

use super::gpu::{GpuSummary, opencl_version, stored_driver, whole_megabytes};
use crate::host::{Fact, Group, Host, Version};
use crate::source::{Span, prefix};

/// The column is cut at about 254 bytes, so a text this long may have lost groups.
const SURELY_WHOLE: usize = 250;

/// Adds what the text tells. `None` if it has no whole group. The OS must be read first.
pub fn read(text: &str, at: Span, host: &mut Host) -> Option<()> {
    let inner = text.strip_prefix('[')?;
    // A model can hold brackets, so only `][` parts the groups.
    let (groups, mut is_whole) = match inner.strip_suffix(']') {
        Some(groups) => (groups, text.len() < SURELY_WHOLE),
        None => (inner.rsplit_once("][")?.0, false),
    };
    for group in groups.split("][") {
        let fields: Vec<_> = group.split('|').collect();
        let machine = &mut host.machine;
        match fields[..] {
            ["BOINC", version, ..] => machine.client = Fact::seen(Version::parse(version), at),
            ["vbox", version, ref flags @ ..] => {
                machine.virtualbox = Fact::seen(prefix(version, 80).to_owned(), at);
                let is_disabled = flags.get(1).map(|&enabled| enabled == "0");
                machine.vm_extensions_disabled = Fact::seen(is_disabled, at);
            }
            _ => match gpu(&fields) {
                Some((gpu, has_all)) => host.coprocs.push(gpu.coproc(at, has_all)),
                None => is_whole = false,
            },
        }
    }
    if is_whole && !host.machine.client.is_unknown() {
        if host.machine.virtualbox.is_unknown() {
            host.machine.virtualbox = Fact::seen(String::new(), at);
        }
        super::list_all(host, false);
    }
    Some(())
}

/// Also says whether the group has all its fields, which an old row may not.
fn gpu<'a>(fields: &[&'a str]) -> Option<(GpuSummary<'a>, bool)> {
    let &[name, model, count, memory, ref rest @ ..] = fields else { return None };
    let group = match name {
        "CUDA" => Group::Nvidia,
        "CAL" => Group::Amd,
        "INTEL" => Group::IntelGpu,
        "opencl_gpu" => Group::Other,
        _ => return None,
    };
    // A generic GPU has no driver field.
    let (driver, opencl) =
        if group == Group::Other { (None, rest.first()) } else { (rest.first(), rest.get(1)) };
    let gpu = GpuSummary {
        group,
        count: count.parse().ok()?,
        model,
        memory: Some(whole_megabytes(memory.strip_suffix("MB")?)?),
        driver: driver.and_then(|driver| stored_driver(driver)),
        opencl: opencl.and_then(|version| opencl_version(version)),
    };
    Some((gpu.if_plausible()?, opencl.is_some()))
}
