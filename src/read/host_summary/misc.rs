//! The column `host.misc`, in which servers from 1.6 keep the client and its GPUs as JSON.

use serde_json::Value;

use super::gpu::{GpuSummary, opencl_version, stored_driver, whole_megabytes};
use crate::host::{Fact, Group, Host, Version};
use crate::source::{Span, prefix};

/// Adds what the text tells. `None` if it is no such JSON: the server does not escape its values.
pub fn read(text: &str, at: Span, host: &mut Host) -> Option<()> {
    let misc = serde_json::Deserializer::from_str(text).into_iter::<Value>().next()?.ok()?;
    let machine = &mut host.machine;
    machine.client = Fact::seen(Version::parse(misc["client_version"].as_str()?), at);
    // Only a row that was converted from `serialnum` has a brand. It holds no more than that did.
    let is_converted = misc.get("client_brand").is_some();
    let version_of = |program: &str| {
        let version = misc.get(program).map_or(Some(""), |found| found["version"].as_str());
        Fact::seen(version.map(|version| prefix(version, 80).to_owned()), at)
    };
    machine.virtualbox = version_of("vbox");
    let is_enabled = misc["vbox"]["hw_accel_enabled"].as_bool();
    machine.vm_extensions_disabled = Fact::seen(is_enabled.map(|is_enabled| !is_enabled), at);
    if !is_converted {
        let is_set = |switch: &str| Fact::seen(misc["config"][switch].as_bool() == Some(true), at);
        machine.docker = version_of("docker");
        machine.docker_switched_off = is_set("dont_use_docker");
        machine.wsl_switched_off = is_set("dont_use_wsl");
    }

    let entries = match misc.get("gpus") {
        Some(gpus) => gpus.as_array()?.as_slice(),
        None => &[],
    };
    let mut is_whole = true;
    for entry in entries {
        let has_all = entry["driver_version"].is_string() && entry["opencl_version"].is_string();
        match gpu(entry) {
            Some(gpu) => host.coprocs.push(gpu.coproc(at, has_all)),
            None => is_whole = false,
        }
    }
    if is_whole {
        super::list_all(host, !is_converted);
    }
    Some(())
}

fn gpu(entry: &Value) -> Option<GpuSummary<'_>> {
    let driver = entry["driver_version"].as_str().and_then(stored_driver);
    // Case matters: master gives a generic GPU its vendor's name, so a 7.x Mac has `Apple`.
    let group = match entry["type"].as_str()? {
        _ if driver.is_some_and(|driver| driver.starts_with("OpenCL")) => Group::Other,
        "nvidia" => Group::Nvidia,
        "amd" => Group::Amd,
        "intel" => Group::IntelGpu,
        "apple" => Group::AppleGpu,
        "opencl" | "Apple" => Group::Other,
        _ => return None,
    };
    GpuSummary {
        group,
        count: entry["count"].as_i64()?,
        model: entry["model"].as_str()?,
        memory: entry["ram_mb"].as_i64().and_then(|number| whole_megabytes(&number.to_string())),
        driver,
        opencl: entry["opencl_version"].as_str().and_then(opencl_version),
    }
    .if_plausible()
}
