//! One GPU as `gpu_desc` words it.

use crate::host::{GB, Group, MB, Rough, leading_integer};
use crate::read::host_summary::{GpuSummary, opencl_version, whole_megabytes};
use crate::read::model_name::vendor_group;

/// The words that server 1.4 puts before a model.
const VENDORS: [(&str, Group); 4] = [
    ("NVIDIA ", Group::Nvidia),
    ("AMD ", Group::Amd),
    ("INTEL ", Group::IntelGpu),
    ("OpenCL GPU ", Group::Other),
];

/// The GPUs of one line. A list of computers has them all on one, with commas between.
pub fn parse(line: &str) -> Option<Vec<GpuSummary<'_>>> {
    if let Some(gpu) = with_semicolons(line) {
        return Some(vec![gpu]);
    }
    let mut gpus = Vec::new();
    let mut rest = line;
    loop {
        let memory_end = rest.find("MB)")?;
        let Some(comma) = rest[memory_end..].find(", ") else {
            gpus.push(with_vendor(rest)?);
            return Some(gpus);
        };
        let (first, others) = rest.split_at(memory_end + comma);
        gpus.push(with_vendor(first)?);
        rest = &others[", ".len()..];
    }
}

/// Server 1.4: `[2] NVIDIA GeForce GTX 970 (4095MB) driver: 551.23 OpenCL: 3.0`
fn with_vendor(line: &str) -> Option<GpuSummary<'_>> {
    let (count, line) = match line.strip_prefix('[').and_then(leading_integer) {
        Some((count, rest)) => (count, rest.strip_prefix("] ")?),
        None => (1, line),
    };
    let (group, line) =
        VENDORS.iter().find_map(|(word, group)| Some((*group, line.strip_prefix(word)?)))?;
    let (head, tail) = line.split_once("MB)")?;
    let (model, megabytes) = head.rsplit_once('(')?;
    let model = model.trim_end();
    let (tail, opencl) = tail.split_once(" OpenCL: ").map_or((tail, None), |(a, b)| (a, Some(b)));
    let driver = if tail.is_empty() { None } else { Some(tail.strip_prefix(" driver: ")?) };
    let memory = Some(whole_megabytes(megabytes)?);
    // A generic GPU's OpenCL version stands where the driver would.
    let (driver, opencl) = if group == Group::Other { (None, driver) } else { (driver, opencl) };
    let opencl = opencl.and_then(opencl_version);
    GpuSummary { group, count, model, memory, driver, opencl }.if_plausible()
}

/// Later servers: `1 Apple M2; 10922MB RAM; Driver: 3; OpenCL: 102`
fn with_semicolons(line: &str) -> Option<GpuSummary<'_>> {
    let (count, rest) = leading_integer(line)?;
    let (model, details) = rest.strip_prefix(' ')?.split_once("; ")?;
    let labelled = |label| details.split("; ").find_map(|detail| detail.strip_prefix(label));
    let memory = details.split("; ").find_map(|detail| memory(detail.strip_suffix(" RAM")?));
    let driver = labelled("Driver: ");
    let opencl = labelled("OpenCL: ").and_then(opencl_version);
    if memory.is_none() && driver.is_none() {
        return None;
    }
    // These servers name no group. A generic GPU has its device version for a driver, and of the
    // others only AMD's go by a bare code name. Server 1.6 can lack the name of Intel's.
    let group = match vendor_group(model) {
        _ if driver.is_some_and(|driver| driver.starts_with("OpenCL")) => Group::Other,
        Some(group) => group,
        None if driver.is_some_and(|driver| driver.parse::<u32>().is_ok()) => Group::Nvidia,
        None if model.is_empty() => Group::IntelGpu,
        None => Group::Amd,
    };
    GpuSummary { group, count, model, memory, driver, opencl }.if_plausible()
}

/// `10922MB`, or with up to two decimals `10.67 GB` or `1,024.00 MB`.
pub fn memory(text: &str) -> Option<Rough> {
    let Some((number, unit)) = text.split_once(' ') else {
        return whole_megabytes(text.strip_suffix("MB")?);
    };
    let unit = match unit {
        "MB" => MB,
        "GB" => GB,
        _ => return None,
    };
    let value = number.replace(',', "").parse::<f64>().ok()? * unit;
    value.is_finite().then_some(Rough { value, margin: unit / 200.0 + MB })
}

/// Whether a later server's line shows neither a vendor nor that the GPU is a generic one.
pub fn hides_group(line: &str) -> bool {
    with_semicolons(line)
        .is_some_and(|gpu| vendor_group(gpu.model).is_none() && gpu.group != Group::Other)
}

/// Whether the line is from server 1.6 or later.
pub fn is_from_later_server(line: &str) -> bool {
    with_semicolons(line).is_some()
}
