//! What a server keeps of one coprocessor.

use crate::host::{Coproc, Fact, Group, MB, Rough, dotted, dotted_prefix};
use crate::source::Span;

const LONGEST_MODEL: usize = 255;
/// 100.00. A smaller number at the end of a paste is the first digits of a driver.
const OLDEST_CUDA_DRIVER: i64 = 10_000;

pub struct GpuSummary<'a> {
    pub group: Group,
    pub count: i64,
    pub model: &'a str,
    pub memory: Option<Rough>,
    pub driver: Option<&'a str>,
    /// Major and minor. A GPU without OpenCL has none.
    pub opencl: Option<[f64; 2]>,
}

/// The server cuts the figure down to whole megabytes.
pub fn whole_megabytes(number: &str) -> Option<Rough> {
    let megabytes = f64::from(number.parse::<u32>().ok()?);
    let margin = if megabytes > 0.0 { MB / 2.0 } else { 0.0 };
    Some(Rough { value: megabytes * MB + margin, margin })
}

/// A server stores 0 or nothing for a driver that it was not told of.
pub fn stored_driver(text: &str) -> Option<&str> {
    (!["", "0"].contains(&text)).then_some(text)
}

/// `102`, `1.02` or `1.2`.
pub fn opencl_version(text: &str) -> Option<[f64; 2]> {
    match dotted_prefix(text) {
        ([packed, _], 1) if packed >= 100.0 => Some([(packed / 100.0).floor(), packed % 100.0]),
        (version, 2) => Some(version),
        _ => None,
    }
}

impl GpuSummary<'_> {
    pub fn if_plausible(self) -> Option<Self> {
        // A generic GPU's model is its type.
        let has_type = self.group != Group::Other || !self.model.is_empty();
        (self.count > 0 && has_type && self.model.len() <= LONGEST_MODEL).then_some(self)
    }

    pub fn count(&self) -> usize {
        usize::try_from(self.count).unwrap_or(usize::MAX)
    }

    /// Prose can name a model and its memory, but has no such details behind them.
    pub fn is_unmistakable(&self) -> bool {
        self.memory.is_some() && (self.driver.is_some() || self.opencl.is_some())
    }

    /// `is_whole` tells that the summary was not cut, so that what it lacks does not exist.
    pub fn coproc(&self, at: Span, is_whole: bool) -> Coproc {
        let mut card = Coproc { at: Some(at), ..Coproc::new(self.group, self.model) };
        let driver = self.driver.map(|driver| crate::source::prefix(driver, LONGEST_MODEL));
        card.model = Fact::seen((!self.model.is_empty()).then(|| self.model.to_owned()), at);
        card.count = Fact::seen(self.count, at);
        // Without CAL, OpenCL found an AMD GPU, and the server could not read its version.
        let may_hide_opencl = self.group == Group::Amd && driver.is_none();
        if self.opencl.is_some() || is_whole && !may_hide_opencl {
            card.has_opencl = Fact::seen(self.opencl.is_some(), at);
        }
        // The dots stand for the vendor's part of the text, which holds the driver's revision.
        let version = self.opencl.map(|[major, minor]| format!("OpenCL {major}.{minor} ..."));
        card.opencl.device_version = Fact::seen(version, at);
        let number = driver.and_then(|driver| driver.parse::<i64>().ok());
        match self.group {
            Group::Nvidia => {
                let dotted =
                    driver.and_then(dotted).map(|[major, minor]| (major * 100.0 + minor) as i64);
                let may_be_cut = !is_whole && self.opencl.is_none();
                let number = number.filter(|&number| !may_be_cut || number >= OLDEST_CUDA_DRIVER);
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
