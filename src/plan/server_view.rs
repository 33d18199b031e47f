//! The figures that a server takes from a request.

use std::cell::OnceCell;

use super::check::{Memory, Quantity, Selector};
use super::{Context, Resource, Server};
use crate::client::{FALLBACK_FLOPS, is_plausible};
use crate::host::{
    Coproc, Fact, Group, Host, MB, OpenCl, Rough, dotted, dotted_prefix, opencl_revision,
};
use crate::source::prefix;

/// A figure that lies between two ends. `value` is NaN when nothing singles out one in between.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub value: f64,
    pub high: f64,
}

impl Interval {
    pub(super) fn times(self, factor: f64) -> Self {
        Self { low: self.low * factor, value: self.value * factor, high: self.high * factor }
    }
}

impl From<f64> for Interval {
    fn from(value: f64) -> Self {
        Self { low: value, value, high: value }
    }
}

impl From<Rough> for Interval {
    fn from(rough: Rough) -> Self {
        Self { low: rough.low().max(rough.value.min(0.0)), value: rough.value, high: rough.high() }
    }
}

/// What looking up a class's device gave.
#[derive(Clone, Copy)]
pub enum Device<'a> {
    Found(&'a Coproc),
    Absent,
    Unknown,
}

impl<'a> Device<'a> {
    pub fn found(self) -> Option<&'a Coproc> {
        match self {
            Self::Found(gpu) => Some(gpu),
            Self::Absent | Self::Unknown => None,
        }
    }

    /// A device that is not found is absent only if the input lists all that could be it.
    fn of(found: Option<(&str, &'a Coproc)>, is_settled: bool) -> Self {
        match found {
            Some((_, gpu)) => Self::Found(gpu),
            None if is_settled => Self::Absent,
            None => Self::Unknown,
        }
    }
}

/// One host as one server sees it.
pub struct ServerView<'a> {
    pub host: &'a Host,
    pub server: Server,
    pub context: &'a Context,
    features: OnceCell<Option<String>>,
    pub(super) capability: OnceCell<Option<Interval>>,
}

impl<'a> ServerView<'a> {
    pub fn new(host: &'a Host, server: Server, context: &'a Context) -> Self {
        Self { host, server, context, features: OnceCell::new(), capability: OnceCell::new() }
    }

    /// In request order, under the types that this server gives them.
    pub fn devices(&self) -> impl Iterator<Item = (&'a str, &'a Coproc)> {
        let server = self.server;
        self.host.coprocs.iter().filter_map(move |coproc| Some((server.type_seen(coproc)?, coproc)))
    }

    pub fn find(&self, selector: &Selector) -> Device<'a> {
        match selector {
            Selector::None => Device::Absent,
            Selector::Group(group) => {
                let found = self.devices().find(|(_, gpu)| gpu.group == *group);
                Device::of(found, self.is_settled(*group))
            }
            Selector::Type(name) => {
                let found = self.devices().find(|(seen, _)| seen == name);
                Device::of(found, self.is_type_settled(name))
            }
            Selector::Regex(pattern) => {
                for (seen, gpu) in self.devices() {
                    match pattern.is_match(seen) {
                        Some(true) => return Device::Found(gpu),
                        Some(false) => {}
                        None => return Device::Unknown,
                    }
                }
                Device::of(None, self.host.lists_all())
            }
        }
    }

    fn is_settled(&self, group: Group) -> bool {
        !self.server.schedules(Resource::of(group)) || self.host.is_settled(group)
    }

    fn is_type_settled(&self, name: &str) -> bool {
        let group = Group::of_type(name);
        // A Mac has one GPU of Apple's, so no second one can go by another name.
        let is_ruled_out =
            || name.starts_with("Apple") && self.host.coprocs.iter().any(Coproc::is_apple);
        self.is_settled(group) || group == Group::Other && is_ruled_out()
    }

    /// `p_fpops`, or the project's median, capped by the project's fastest hosts. NaN if unknown.
    pub fn cpu_flops(&self) -> f64 {
        let flops = match self.host.machine.cpu_flops.value() {
            Some(own) if own > 0.0 => Some(own),
            Some(_) => self.context.median_flops,
            None => None,
        };
        let cap = self.context.top_flops.map_or(f64::INFINITY, |top| 1.1 * top);
        flops.map_or(f64::NAN, |flops| flops.min(cap))
    }

    pub fn cpus(&self) -> Fact<Interval> {
        let machine = &self.host.machine;
        let preferred = self.context.preferences.number("max_cpus").filter(|&most| most >= 1.0);
        let most =
            self.context.config.number("max_ncpus").filter(|&most| most >= 1.0).unwrap_or(64.0);
        let limited =
            |cpus: f64| cpus.floor().clamp(1.0, most).min(preferred.unwrap_or(most).floor());
        machine.cpus.map(|&count| match (count as f64, machine.max_cpus_percent.value()) {
            (count, Some(percent)) if percent != 0.0 && percent < 100.0 => {
                limited(count * percent / 100.0).into()
            }
            (count, Some(_)) => limited(count).into(),
            (count, None) => Interval { low: 1.0, value: f64::NAN, high: limited(count) },
        })
    }

    pub fn usable_ram(&self) -> Fact<Interval> {
        let machine = &self.host.machine;
        machine.memory.map(|&memory| {
            let all = if memory.value > 0.0 { Interval::from(memory) } else { 64e6.into() };
            match machine.ram_busy_percent.value().zip(machine.ram_idle_percent.value()) {
                Some((busy, idle)) if busy > 0.0 && idle > 0.0 => {
                    all.times((busy.max(idle) / 100.0).min(1.0))
                }
                Some(_) => all,
                None => Interval { low: 0.0, value: f64::NAN, high: all.high },
            }
        })
    }

    /// As much of `p_features` as this server keeps.
    pub fn raw_features(&self) -> Option<&'a str> {
        Some(prefix(self.host.machine.cpu_features.text()?, self.server.traits().feature_bytes))
    }

    /// The text that `cpu_feature` searches. Old clients list features in the model's brackets.
    pub fn features(&self) -> Option<&str> {
        let build = || {
            let model = self.host.machine.cpu_model.text().unwrap_or_default();
            let bracketed =
                model.rsplit_once('[').and_then(|(_, tail)| Some(tail.split_once(']')?.0));
            let padded = format!(" {} {} ", self.raw_features()?, bracketed.unwrap_or_default());
            Some(padded.to_ascii_lowercase())
        };
        self.features.get_or_init(build).as_deref()
    }

    /// 0 where the server cannot read it.
    fn os_version(&self) -> Fact<Interval> {
        let machine = &self.host.machine;
        machine.os_version.and_then(|version| {
            let name = machine.os_name.text()?;
            let number = if name.contains("Darwin") || name.contains("Android") {
                three_parts(version)
            } else if name.contains("Windows") {
                let parts = version.rsplit_once('(').and_then(|(_, tail)| dotted(tail));
                parts.map(|[a, b, c, d]| a * 1e8 + b * 1e6 + c * 100.0 + d)
            } else if name.contains("Linux") {
                three_parts(version.split_once('[').map_or(version, |(_, kernel)| kernel))
            } else {
                None
            };
            Some(number.unwrap_or(0.0).into())
        })
    }

    /// Unknown without a device, for a quantity that belongs to one.
    pub fn measure(&self, quantity: Quantity, device: Option<&Coproc>) -> Fact<Interval> {
        let machine = &self.host.machine;
        let given = |value: Option<f64>| Fact::maybe(value.map(Interval::from));
        match (quantity, device) {
            (Quantity::UserId, _) => given(self.context.user_id),
            (Quantity::WorkUnitId, _) => given(self.context.work_unit_id),
            (Quantity::Batch, _) => given(self.context.batch),
            (Quantity::Cpus, _) => self.cpus(),
            (Quantity::UsableRam, _) => self.usable_ram(),
            (Quantity::OsVersion, _) => self.os_version(),
            (Quantity::AndroidVersion, _) => read_or_zero(&machine.os_version, android_version),
            (Quantity::Libc, _) => read_or_zero(&machine.os_version, libc_version),
            (Quantity::Client, _) => machine.client.map(|client| client.number().into()),
            (Quantity::VirtualBox, _) => read_or_zero(&machine.virtualbox, three_parts),
            (Quantity::DistroVersion, _) => machine.wsl.map(|distros| {
                let boincs = distros.iter().find(|distro| distro.is_boincs);
                boincs.map_or(0.0, |distro| distro.version).into()
            }),
            (Quantity::Memory(Memory::Unread), _) => given(Some(0.0)),
            (_, None) => Fact::default(),
            (Quantity::CalTarget, Some(gpu)) => exactly(&gpu.cal.target),
            (Quantity::CalVersion, Some(gpu)) => read_or_zero(&gpu.cal.version, cal_version),
            (Quantity::Capability, Some(gpu)) => gpu
                .cuda
                .major
                .and_then(|&major| {
                    Some((major as f64 * 100.0 + gpu.cuda.minor.value()? as f64).into())
                })
                .or_else(|| self.inferred_capability(gpu)),
            (Quantity::CudaVersion, Some(gpu)) => {
                exactly(&gpu.cuda.version).or_else(|| self.inferred_cuda_version(gpu))
            }
            (Quantity::CudaDriver, Some(gpu)) => exactly(&gpu.cuda.driver),
            (Quantity::Metal, Some(gpu)) => exactly(&gpu.metal.level),
            (Quantity::OpenClVersion | Quantity::OpenClRevision, Some(gpu)) => {
                measure_opencl(quantity, &gpu.opencl)
            }
            (Quantity::Memory(kind), Some(gpu)) => {
                memory(kind, gpu).or_else(|| self.inferred_memory(kind, gpu))
            }
            (Quantity::GpuFlops, Some(gpu)) => self.gpu_flops(gpu).map(|&flops| {
                // A log rounds a slow GPU down to 0, which the request does not.
                let is_kept = is_plausible(flops.value) || flops.value == 0.0 && flops.margin > 0.0;
                if is_kept { flops.into() } else { FALLBACK_FLOPS.into() }
            }),
        }
    }
}

fn exactly(fact: &Fact<i64>) -> Fact<Interval> {
    fact.map(|&number| (number as f64).into())
}

/// The server takes a version that it cannot read for 0.
fn read_or_zero(text: &Fact<String>, read: fn(&str) -> Option<f64>) -> Fact<Interval> {
    text.map(|text| read(text).unwrap_or(0.0).into())
}

fn three_parts(text: &str) -> Option<f64> {
    dotted(text).map(|[a, b, c]| a * 1e4 + b * 100.0 + c)
}

fn android_version(os_version: &str) -> Option<f64> {
    let ([a, b, c], _) = dotted_prefix(os_version.split_once("(Android ")?.1);
    Some(a * 1e4 + b * 100.0 + c)
}

fn libc_version(os_version: &str) -> Option<f64> {
    dotted(os_version.split_once("|libc ")?.1).map(|[major, minor]| major * 100.0 + minor)
}

fn cal_version(text: &str) -> Option<f64> {
    dotted(text).map(|[a, b, c]| a * 1e7 + b * 1e4 + c)
}

pub fn measure_opencl(quantity: Quantity, opencl: &OpenCl) -> Fact<Interval> {
    if quantity == Quantity::OpenClVersion {
        return opencl.version().map(|&version| version.into());
    }
    // A log cuts the text at 64 characters, and the revision stands at its end. A project's
    // database keeps only the start.
    let may_be_cut =
        |text: &str| (text.len() >= 63 || opencl.is_summary()) && opencl.extensions.is_unknown();
    opencl.device_version.and_then(|text| (!may_be_cut(text)).then(|| opencl_revision(text).into()))
}

fn memory(kind: Memory, gpu: &Coproc) -> Fact<Interval> {
    let is_zero = gpu.available_ram.amount() == Some(0.0);
    let bytes = match kind {
        Memory::OpenCl => gpu.opencl.global_memory.clone(),
        Memory::Available if is_zero && gpu.group == Group::Amd => {
            gpu.cal.local_ram_mb.map(|ram| Rough { value: ram.value * MB, margin: ram.margin * MB })
        }
        Memory::Available if !is_zero => gpu.available_ram.clone(),
        _ => gpu.cuda.total_memory.clone(),
    };
    bytes.map(|&bytes| bytes.into())
}
