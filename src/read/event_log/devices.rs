//! The `OpenCL:`, `CUDA:` and `CAL:` lines.

use super::message::Message;
use super::topics::Topic;
use crate::error::{Limit, Result};
use crate::host::{Coproc, Fact, GB, Gpu, Group, MB, OpenClCpu, Rough, Use, dotted, dotted_prefix};
use crate::source::{Span, stops_in_bracket, unwrapped};

/// `<group> <n><state>: <name> (<details>)`
struct Line<'a> {
    group_name: &'a str,
    number: i64,
    state: Use,
    name: &'a str,
    details: &'a str,
}

fn split(line: &str, topic: Topic) -> Option<Line<'_>> {
    let opener = if topic == Topic::Cal { "(CAL version" } else { "(driver version" };
    let (head, details) = line.split_once(opener)?;
    // A generic GPU's group is its name, which can hold a colon.
    head.match_indices(':').find_map(|(at, _)| split_at_colon(head, at, details, topic))
}

fn split_at_colon<'a>(
    head: &'a str,
    colon: usize,
    details: &'a str,
    topic: Topic,
) -> Option<Line<'a>> {
    const NOT_USED: &str = "(not used)";
    let mut label = &head[..colon];
    let mut name = head[colon + 1..].trim();
    let mut state = Use::Used;
    if let Some(rest) = label.strip_suffix(NOT_USED).or(label.strip_suffix("(ignored by config)")) {
        label = rest.trim_end();
        state = Use::Unused;
    }
    if let Some(rest) = name.strip_prefix(NOT_USED) {
        name = rest.trim();
        state = Use::Unused;
    }
    let (group_name, number) = label.rsplit_once(' ').unwrap_or(("", label));
    match number.parse() {
        Ok(number) => Some(Line { group_name, number, state, name, details }),
        Err(_) if topic == Topic::OpenCl => None,
        Err(_) => Some(Line { group_name: label, number: 0, state, name, details }),
    }
}

/// Only the details count, since a shortened name can leave a bracket open.
pub fn lacks_its_end(message: &Message) -> bool {
    let details = message.rest().find("(driver").or_else(|| message.rest().find("(CAL"));
    details.is_some_and(|start| stops_in_bracket(&message.rest()[start..]))
}

/// A printed figure, give or take half its last digit.
pub fn rounded(text: &str, units: &[(&str, f64)]) -> Option<Rough> {
    let (number, unit) =
        units.iter().find_map(|(name, unit)| Some((text.strip_suffix(name)?.trim(), unit)))?;
    let decimals = number.split_once('.').map_or(0, |(_, fraction)| fraction.len().min(12));
    let value = number.parse::<f64>().ok()? * unit;
    value.is_finite().then(|| Rough { value, margin: unit / 2.0 / 10f64.powi(decimals as i32) })
}

pub const MEMORY_UNITS: &[(&str, f64)] = &[("MB", MB), ("GB", GB), ("TB", 1024.0 * GB)];

#[derive(Default)]
struct Figures {
    total: Option<Rough>,
    available: Option<Rough>,
    flops: Option<Rough>,
}

/// The texts at the start of the details, if they are all there, and the figures behind them.
fn figures(details: &str) -> (Option<&str>, Figures) {
    let piece = |at: usize| details[at + 2..].split([',', ')']).next().unwrap_or_default();
    let starts = details.match_indices(", ").map(|(at, _)| at);
    let Some(first) = starts.clone().find(|&at| rounded(piece(at), MEMORY_UNITS).is_some()) else {
        return (None, Figures::default());
    };
    let labelled = |label: &str, units: &[(&str, f64)]| {
        let mut pieces = starts.clone().filter(|&at| at > first).map(piece);
        pieces.find_map(|piece| rounded(piece.strip_suffix(label)?, units))
    };
    let speeds = [("MFLOPS", 1e6), ("GFLOPS", 1e9), ("TFLOPS", 1e12), ("PFLOPS", 1e15)];
    let estimated = || rounded(details.split_once("est. ")?.1.split(')').next()?, &speeds);
    let figures = Figures {
        total: rounded(piece(first), MEMORY_UNITS),
        available: labelled(" available", MEMORY_UNITS),
        flops: labelled(" peak", &speeds).or_else(estimated),
    };
    (Some(&details[..first]), figures)
}

/// Adds what a line says to its card: CUDA or CAL and OpenCL describe one card under one number.
/// Returns whether the line could be read.
pub fn add(gpus: &mut Vec<Gpu>, message: &Message, at: Span) -> Result<bool> {
    let text = unwrapped(message.rest());
    let Some(mut line) = split(&text, message.topic) else { return Ok(false) };
    let group = match message.topic {
        Topic::Cuda => Group::Nvidia,
        Topic::Cal => Group::Amd,
        _ => Group::of_log_name(line.group_name),
    };
    let is_unnumbered = message.text.starts_with("CUDA device");
    if is_unnumbered {
        line.number = gpus.len() as i64;
    }
    let is_same =
        |gpu: &Gpu| group != Group::Other && (gpu.card.group, gpu.number) == (group, line.number);
    let index = gpus.iter().position(is_same).unwrap_or_else(|| {
        let card = Coproc { at: Some(at), ..Coproc::new(group, line.group_name) };
        gpus.push(Gpu { number: line.number, state: line.state, card });
        gpus.len() - 1
    });
    Limit::DEVICES.check(gpus.len())?;
    let gpu = &mut gpus[index];
    let card = &mut gpu.card;
    let (texts, figures) = figures(line.details);
    match message.topic {
        Topic::Cuda => cuda(card, texts.unwrap_or_default(), &figures, at),
        Topic::Cal => cal(card, texts, &figures, at),
        _ => opencl(card, &line, texts, &figures, at),
    }
    // The vendor's own interface decides whether a card is used, and what the request says of it.
    let has_native_line = card.cuda.present.is_true() || card.cal.present.is_true();
    if (message.topic == Topic::OpenCl) != has_native_line {
        gpu.state = line.state;
        card.model = Fact::seen(line.name.to_owned(), at);
        card.available_ram = Fact::seen(figures.available, at);
        card.peak_flops = Fact::seen(figures.flops, at);
    }
    Ok(true)
}

fn opencl(card: &mut Coproc, line: &Line, texts: Option<&str>, figures: &Figures, at: Span) {
    let versions = texts.unwrap_or(line.details).split_once(", device version");
    card.has_opencl = Fact::seen(true, at);
    card.opencl.name = Fact::seen(line.name.to_owned(), at);
    card.opencl.driver_version =
        Fact::seen(versions.map(|(driver, _)| driver.trim().to_owned()), at);
    card.opencl.device_version =
        Fact::seen(texts.and(versions).map(|(_, device)| device.trim().to_owned()), at);
    card.opencl.global_memory = Fact::seen(figures.total, at);
}

fn cuda(card: &mut Coproc, texts: &str, figures: &Figures, at: Span) {
    let after = |label: &str| Some(texts.split_once(label)?.1.split(',').next()?.trim());
    let capability = after("compute capability").and_then(dotted::<2>);
    let driver = texts.split(',').next().filter(|_| !texts.is_empty());
    card.cuda.present = Fact::seen(capability != Some([0.0; 2]), at);
    card.cuda.driver = Fact::seen(packed_version(driver, 100.0, 1.0), at);
    card.cuda.version = Fact::seen(packed_version(after("CUDA version"), 1000.0, 10.0), at);
    card.cuda.major = Fact::seen(capability.map(|[major, _]| major as i64), at);
    card.cuda.minor = Fact::seen(capability.map(|[_, minor]| minor as i64), at);
    card.cuda.total_memory = Fact::seen(figures.total, at);
}

/// Old clients print the integer itself. A Mac's three-part driver is packed differently.
fn packed_version(text: Option<&str>, major_step: f64, minor_step: f64) -> Option<i64> {
    match dotted_prefix::<3>(text?) {
        ([whole, ..], 0 | 1) => Some(whole as i64),
        ([major, minor, _], 2) => Some((major * major_step + minor * minor_step) as i64),
        _ => None,
    }
}

fn cal(card: &mut Coproc, version: Option<&str>, figures: &Figures, at: Span) {
    let megabytes = |total: Rough| Rough { value: total.value / MB, margin: total.margin / MB };
    card.cal.present = Fact::seen(version.is_none_or(|version| !version.trim().is_empty()), at);
    card.cal.version = Fact::seen(version.map(|version| version.trim().to_owned()), at);
    card.cal.local_ram_mb = Fact::seen(figures.total.map(megabytes), at);
}

pub fn opencl_cpu(message: &Message, at: Span) -> Option<OpenClCpu> {
    let text = unwrapped(message.rest());
    let (vendor, versions) =
        text.split_once("(OpenCL driver vendor:")?.1.split_once(", driver version")?;
    let device_version =
        versions.split_once(", device version").and_then(|(_, v)| v.strip_suffix(')'));
    let mut cpu = OpenClCpu {
        platform_vendor: Fact::seen(vendor.trim().to_owned(), at),
        ..OpenClCpu::default()
    };
    cpu.opencl.device_version =
        Fact::seen(device_version.map(|version| version.trim().to_owned()), at);
    Some(cpu)
}
