//! The figures that a server takes from a request.

use std::cell::OnceCell;

use super::Server;
use super::check::{Memory, Quantity, Selector};
use crate::client::{FALLBACK_FLOPS, is_plausible};
use crate::host::{
    Config, Coproc, Fact, Group, Host, MB, OpenCl, Preferences, Rough, dotted, dotted_prefix,
    opencl_revision,
};
use crate::source::prefix;

/// What the scheduler uses and no request holds.
#[derive(Debug, Clone, Default)]
pub struct Context {
    pub user_id: Option<f64>,
    pub work_unit_id: Option<f64>,
    pub batch: Option<f64>,
    pub median_flops: Option<f64>,
    pub top_flops: Option<f64>,
    pub prefers_primary_platform: bool,
    pub preferences: Preferences,
    pub config: Config,
    pub job: Job,
}

/// The bounds of a job, as far as the user gave them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Job {
    pub memory: Option<f64>,
    pub disk: Option<f64>,
    pub operations: Option<f64>,
    pub seconds: Option<f64>,
    pub bandwidth: Option<f64>,
}

/// A figure that lies between two ends. `value` is NaN when nothing singles out one in between.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub value: f64,
    pub high: f64,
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

/// One host as one server sees it.
pub struct ServerView<'a> {
    pub host: &'a Host,
    pub server: Server,
    pub context: &'a Context,
    features: OnceCell<Option<String>>,
}

fn whole(fact: &Fact<i64>) -> Fact<Interval> {
    fact.map(|&number| (number as f64).into())
}

fn three_parts(text: &str) -> Option<f64> {
    dotted(text).map(|[a, b, c]| a * 1e4 + b * 100.0 + c)
}

impl<'a> ServerView<'a> {
    pub fn new(host: &'a Host, server: Server, context: &'a Context) -> Self {
        Self { host, server, context, features: OnceCell::new() }
    }

    /// In request order, under the types that this server gives them.
    pub fn devices(&self) -> impl Iterator<Item = (&'a str, &'a Coproc)> {
        let server = self.server;
        self.host.coprocs.iter().filter_map(move |coproc| Some((server.type_seen(coproc)?, coproc)))
    }

    pub fn find(&self, selector: &Selector) -> Device<'a> {
        let (found, is_settled) = match selector {
            Selector::None => (None, true),
            Selector::Group(group) => {
                (self.devices().find(|(_, c)| c.group == *group), self.is_settled(*group))
            }
            Selector::Type(name) => {
                (self.devices().find(|(seen, _)| seen == name), self.is_type_settled(name))
            }
            Selector::Regex(pattern) => {
                let first = self
                    .devices()
                    .map(|device| (device, pattern.is_match(device.0)))
                    .find(|(_, hit)| *hit != Some(false));
                match first {
                    Some((_, None)) => return Device::Unknown,
                    _ => (first.map(|(device, _)| device), self.host.lists_all()),
                }
            }
        };
        match found {
            Some((_, coproc)) => Device::Found(coproc),
            None if is_settled => Device::Absent,
            None => Device::Unknown,
        }
    }

    fn is_settled(&self, group: Group) -> bool {
        !self.server.schedules(super::Resource::of(group)) || self.host.is_settled(group)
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
        let own = self.host.machine.cpu_flops.value();
        let flops =
            own.and_then(|own| if own > 0.0 { Some(own) } else { self.context.median_flops });
        flops.map_or(f64::NAN, |flops| {
            flops.min(self.context.top_flops.map_or(f64::INFINITY, |top| 1.1 * top))
        })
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
                    let share = (busy.max(idle) / 100.0).min(1.0);
                    Interval {
                        low: all.low * share,
                        value: all.value * share,
                        high: all.high * share,
                    }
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
            Some(
                format!(" {} {} ", self.raw_features()?, bracketed.unwrap_or_default())
                    .to_ascii_lowercase(),
            )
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
        let from_text = |text: &Fact<String>, read: fn(&str) -> Option<f64>| {
            text.map(|t| read(t).unwrap_or(0.0).into())
        };
        match (quantity, device) {
            (Quantity::UserId, _) => given(self.context.user_id),
            (Quantity::WorkUnitId, _) => given(self.context.work_unit_id),
            (Quantity::Batch, _) => given(self.context.batch),
            (Quantity::Cpus, _) => self.cpus(),
            (Quantity::UsableRam, _) => self.usable_ram(),
            (Quantity::OsVersion, _) => self.os_version(),
            (Quantity::AndroidVersion, _) => from_text(&machine.os_version, |text| {
                let ([a, b, c], _) = dotted_prefix(text.split_once("(Android ")?.1);
                Some(a * 1e4 + b * 100.0 + c)
            }),
            (Quantity::Libc, _) => from_text(&machine.os_version, |text| {
                dotted(text.split_once("|libc ")?.1).map(|[major, minor]| major * 100.0 + minor)
            }),
            (Quantity::Client, _) => machine.client.map(|client| client.number().into()),
            (Quantity::VirtualBox, _) => from_text(&machine.virtualbox, three_parts),
            (Quantity::DistroVersion, _) => machine.wsl.map(|distros| {
                distros
                    .iter()
                    .find(|distro| distro.is_boincs)
                    .map_or(0.0, |distro| distro.version)
                    .into()
            }),
            (Quantity::Memory(Memory::Unread), _) => given(Some(0.0)),
            (_, None) => Fact::default(),
            (Quantity::CalTarget, Some(gpu)) => whole(&gpu.cal.target),
            (Quantity::CalVersion, Some(gpu)) => from_text(&gpu.cal.version, |text| {
                dotted(text).map(|[a, b, c]| a * 1e7 + b * 1e4 + c)
            }),
            (Quantity::Capability, Some(gpu)) => gpu.cuda.major.and_then(|&major| {
                Some((major as f64 * 100.0 + gpu.cuda.minor.value()? as f64).into())
            }),
            (Quantity::CudaVersion, Some(gpu)) => whole(&gpu.cuda.version),
            (Quantity::CudaDriver, Some(gpu)) => whole(&gpu.cuda.driver),
            (Quantity::Metal, Some(gpu)) => whole(&gpu.metal.level),
            (Quantity::OpenClVersion | Quantity::OpenClRevision, Some(gpu)) => {
                measure_opencl(quantity, &gpu.opencl)
            }
            (Quantity::Memory(kind), Some(gpu)) => memory(kind, gpu),
            (Quantity::GpuFlops, Some(gpu)) => self.gpu_flops(gpu).map(|&flops| {
                let is_surely_good =
                    is_plausible(flops.value) || flops.value == 0.0 && flops.margin > 0.0;
                if is_surely_good { flops.into() } else { FALLBACK_FLOPS.into() }
            }),
        }
    }
}

pub fn measure_opencl(quantity: Quantity, opencl: &OpenCl) -> Fact<Interval> {
    if quantity == Quantity::OpenClVersion {
        return opencl.version().map(|&version| version.into());
    }
    // A log cuts the text at 64 characters, and the revision stands at its end. A project's
    // database keeps only the start.
    let may_be_cut =
        |text: &str| (text.len() >= 63 || text.ends_with("...")) && opencl.extensions.is_unknown();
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
