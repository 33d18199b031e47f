//! One GPU as `gpu_desc` words it.

use crate::host::{Coproc, Fact, GB, Group, MB, Rough, dotted, dotted_prefix, leading_integer};
use crate::read::model_name::vendor_group;
use crate::source::Span;

const LONGEST_MODEL: usize = 255;

/// The words that server 1.4 puts before a model.
const VENDORS: [(&str, Group); 4] = [
    ("NVIDIA ", Group::Nvidia),
    ("AMD ", Group::Amd),
    ("INTEL ", Group::IntelGpu),
    ("OpenCL GPU ", Group::Other),
];

pub struct GpuLine<'a> {
    group: Group,
    count: i64,
    model: &'a str,
    memory: Option<Rough>,
    driver: Option<&'a str>,
    /// Major and minor. The page leaves it out for a GPU without OpenCL.
    opencl: Option<[f64; 2]>,
}

/// The GPUs of one line. A list of computers has them all on one, with commas between.
pub fn parse(line: &str) -> Option<Vec<GpuLine<'_>>> {
    if let Some(gpu) = with_semicolons(line) {
        return Some(vec![gpu]);
    }
    let (mut gpus, mut rest) = (Vec::new(), line);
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
fn with_vendor(line: &str) -> Option<GpuLine<'_>> {
    let (count, line) = match line.strip_prefix('[').and_then(leading_integer) {
        Some((count, rest)) => (count, rest.strip_prefix("] ")?),
        None => (1, line),
    };
    let (group, line) =
        VENDORS.iter().find_map(|(word, group)| Some((*group, line.strip_prefix(word)?)))?;
    let (head, tail) = line.split_once("MB)")?;
    let (model, megabytes) = head.rsplit_once(" (")?;
    let (tail, opencl) = tail.split_once(" OpenCL: ").map_or((tail, None), |(a, b)| (a, Some(b)));
    let driver = if tail.is_empty() { None } else { Some(tail.strip_prefix(" driver: ")?) };
    let memory = Some(whole_megabytes(megabytes)?);
    // A generic GPU's OpenCL version stands where the driver would.
    let (driver, opencl) = if group == Group::Other { (None, driver) } else { (driver, opencl) };
    let opencl = opencl.and_then(opencl_version);
    GpuLine { group, count, model, memory, driver, opencl }.if_plausible()
}

/// Later servers: `1 Apple M2; 10922MB RAM; Driver: 3; OpenCL: 102`
fn with_semicolons(line: &str) -> Option<GpuLine<'_>> {
    let (count, rest) = leading_integer(line)?;
    let (model, details) = rest.strip_prefix(' ')?.split_once("; ")?;
    let labelled = |label| details.split("; ").find_map(|detail| detail.strip_prefix(label));
    let memory = details.split("; ").find_map(|detail| memory(detail.strip_suffix(" RAM")?));
    let (driver, opencl) = (labelled("Driver: "), labelled("OpenCL: ").and_then(opencl_version));
    if memory.is_none() && driver.is_none() {
        return None;
    }
    // These servers name no group. A generic GPU has its device version for a driver, and of the
    // others only AMD's go by a bare code name.
    let group = match vendor_group(model) {
        _ if driver.is_some_and(|driver| driver.starts_with("OpenCL")) => Group::Other,
        Some(group) => group,
        None if driver.is_some_and(|driver| driver.parse::<u32>().is_ok()) => Group::Nvidia,
        None if opencl.is_some() => Group::Amd,
        None => Group::Other,
    };
    GpuLine { group, count, model, memory, driver, opencl }.if_plausible()
}

/// The server cuts the figure down to whole megabytes.
fn whole_megabytes(number: &str) -> Option<Rough> {
    let megabytes = f64::from(number.parse::<u32>().ok()?);
    let margin = if megabytes > 0.0 { MB / 2.0 } else { 0.0 };
    Some(Rough { value: megabytes * MB + margin, margin })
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

/// `102`, `1.02` or `1.2`.
fn opencl_version(text: &str) -> Option<[f64; 2]> {
    match dotted_prefix(text) {
        ([packed, _], 1) if packed >= 100.0 => Some([(packed / 100.0).floor(), packed % 100.0]),
        (version, 2) => Some(version),
        _ => None,
    }
}

impl GpuLine<'_> {
    fn if_plausible(self) -> Option<Self> {
        (self.count > 0 && (1..=LONGEST_MODEL).contains(&self.model.len())).then_some(self)
    }

    pub fn count(&self) -> usize {
        usize::try_from(self.count).unwrap_or(usize::MAX)
    }

    /// Prose can name a model and its memory, but has no such details behind them.
    pub fn is_unmistakable(&self) -> bool {
        self.memory.is_some() && (self.driver.is_some() || self.opencl.is_some())
    }

    /// `is_whole` tells that the line was not cut, so that what it lacks does not exist.
    pub fn coproc(&self, at: Span, is_whole: bool) -> Coproc {
        let mut card = Coproc { at: Some(at), ..Coproc::new(self.group, self.model) };
        let driver = self.driver.map(|driver| crate::source::prefix(driver, LONGEST_MODEL));
        card.model = Fact::seen(self.model.to_owned(), at);
        card.count = Fact::seen(self.count, at);
        if self.opencl.is_some() || is_whole {
            card.has_opencl = Fact::seen(self.opencl.is_some(), at);
        }
        let version = self.opencl.map(|[major, minor]| format!("OpenCL {major}.{minor}"));
        card.opencl.device_version = Fact::seen(version, at);
        let number = driver.and_then(|driver| driver.parse::<i64>().ok());
        match self.group {
            Group::Nvidia => {
                let dotted =
                    driver.and_then(dotted).map(|[major, minor]| (major * 100.0 + minor) as i64);
                card.cuda.driver = Fact::seen(number.or(dotted), at);
                card.cuda.present = card.cuda.driver.map(|_| true);
                card.cuda.total_memory = Fact::seen(self.memory, at);
            }
            Group::Amd => {
                let megabytes =
                    |bytes: Rough| Rough { value: bytes.value / MB, margin: bytes.margin / MB };
                card.cal.version = Fact::seen(driver.map(str::to_owned), at);
                card.cal.present = card.cal.version.map(|_| true);
                card.cal.local_ram_mb = Fact::seen(self.memory.map(megabytes), at);
            }
            Group::IntelGpu => {
                card.opencl.driver_version = Fact::seen(driver.map(str::to_owned), at);
                card.opencl.global_memory = Fact::seen(self.memory, at);
            }
            Group::AppleGpu => {
                // The Metal level is shown as the driver, unless it is 0.
                card.metal.level = Fact::seen(number.or(is_whole.then_some(0)), at);
                card.metal.present = card.metal.level.map(|&level| level > 0);
                card.opencl.global_memory = Fact::seen(self.memory, at);
            }
            Group::Other => card.opencl.global_memory = Fact::seen(self.memory, at),
        }
        card
    }
}
