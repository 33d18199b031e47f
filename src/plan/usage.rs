//! What an accepted class books. A figure that depends on something unknown is NaN.

use super::Resource;
use super::check::{Condition, Memory, Quantity};
use super::server_view::{Device, Interval, ServerView};
use crate::host::{Coproc, Fact, MB};

#[derive(Debug, Clone)]
pub enum Booking {
    Gpu(GpuBooking),
    Cpu(CpuBooking),
}

/// For a class that found a device, even one that is then booked on the CPU.
#[derive(Debug, Clone, PartialEq)]
pub struct GpuBooking {
    pub resource: Resource,
    pub memory: Memory,
    pub gpu_ram: f64,
    pub gpus: f64,
    pub utilization_tag: String,
    pub speed_scale: f64,
    pub cpu_fraction: f64,
    /// 0 lets the server work it out.
    pub cpus: f64,
    pub projection_scale: f64,
    /// Built-in classes take an implausible speed as it is, and leave their scale out of the peak.
    pub is_builtin: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CpuBooking {
    /// 0 lets the server work it out.
    pub fixed_cpus: f64,
    pub max_threads: f64,
    /// VirtualBox gets one CPU without hardware acceleration.
    pub needs_acceleration: bool,
    pub base_memory: f64,
    pub memory_per_cpu: f64,
    /// How `--nthreads` is printed, if it is.
    pub thread_decimals: Option<usize>,
    pub projection_scale: f64,
    pub peak_scale: f64,
    /// A built-in class writes the whole command line; a spec class appends to one.
    pub is_builtin: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Usage {
    pub resource: Resource,
    pub gpus: f64,
    pub cpus: f64,
    pub gpu_ram: f64,
    pub memory: f64,
    pub projected_flops: f64,
    pub peak_flops: f64,
    pub command_line: Option<String>,
}

impl Usage {
    /// What a version without a class reserves. Its speed is left unknown.
    #[cfg(feature = "shell")]
    pub fn one_cpu() -> Self {
        Self {
            resource: Resource::Cpu,
            gpus: 0.0,
            cpus: 1.0,
            gpu_ram: 0.0,
            memory: 0.0,
            projected_flops: f64::NAN,
            peak_flops: f64::NAN,
            command_line: Some(String::new()),
        }
    }
}

fn value(figure: Fact<Interval>) -> f64 {
    figure.value().map_or(f64::NAN, |figure| figure.value)
}

/// Unlike `f64::min`, this keeps an unknown unknown.
fn smaller(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { a.min(b) }
}

impl Booking {
    pub fn resource(&self) -> Resource {
        match self {
            Self::Gpu(booking) => booking.resource,
            Self::Cpu(_) => Resource::Cpu,
        }
    }

    /// Whether the two reserve the same on any host. The speed that they project is no reservation.
    #[cfg(feature = "shell")]
    pub fn reserves_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Gpu(own), Self::Gpu(other)) => {
                *own == GpuBooking { projection_scale: own.projection_scale, ..other.clone() }
            }
            (Self::Cpu(own), Self::Cpu(other)) => {
                let CpuBooking { projection_scale, peak_scale, .. } = *own;
                *own == CpuBooking { projection_scale, peak_scale, ..*other }
            }
            _ => false,
        }
    }

    pub fn usage(&self, view: &ServerView, device: Device) -> Usage {
        match self {
            Self::Gpu(booking) => booking.usage(view, device.found()),
            Self::Cpu(booking) => booking.usage(view),
        }
    }
}

impl GpuBooking {
    fn share(&self, view: &ServerView, gpu: Option<&Coproc>) -> f64 {
        let preferred = view.context.preferences.number(&self.utilization_tag);
        let utilization = preferred.filter(|&share| share != 0.0).unwrap_or(1.0);
        if self.gpus < 0.0 {
            let memory = value(view.measure(Quantity::Memory(self.memory), gpu));
            (memory / self.gpu_ram).floor() * self.gpu_ram / memory
        } else if self.gpus > 0.0 {
            self.gpus * utilization
        } else {
            utilization
        }
    }

    fn usage(&self, view: &ServerView, gpu: Option<&Coproc>) -> Usage {
        let device_flops = match gpu {
            Some(gpu) if self.is_builtin => view.gpu_flops(gpu).amount().unwrap_or(f64::NAN),
            _ => value(view.measure(Quantity::GpuFlops, gpu)),
        };
        let share = self.share(view, gpu);
        let cpu_flops = view.cpu_flops();
        let fraction = self.cpu_fraction;
        let gpu_flops = self.speed_scale * share * device_flops;
        let blend = fraction * gpu_flops + (1.0 - fraction) * cpu_flops;
        let cpus = if self.cpus != 0.0 { self.cpus } else { fraction * gpu_flops / blend };
        Usage {
            resource: self.resource,
            gpus: if self.resource == Resource::Cpu { 0.0 } else { share },
            cpus,
            gpu_ram: self.gpu_ram,
            memory: 0.0,
            projected_flops: self.projection_scale * cpu_flops * gpu_flops / blend,
            peak_flops: if self.is_builtin { device_flops } else { gpu_flops } + cpus * cpu_flops,
            command_line: Some(String::new()),
        }
    }
}

impl CpuBooking {
    fn usage(&self, view: &ServerView) -> Usage {
        let may_thread = if self.needs_acceleration {
            view.holds(&Condition::Accelerated, Device::Absent).passes
        } else {
            Some(true)
        };
        let cpus = match may_thread {
            _ if self.fixed_cpus != 0.0 => self.fixed_cpus,
            Some(true) => self.threads(view),
            Some(false) => 1.0,
            None => f64::NAN,
        };
        let reserves_memory =
            self.memory_per_cpu != 0.0 && self.fixed_cpus == 0.0 && may_thread == Some(true);
        let memory = reserves_memory.then_some(self.base_memory + cpus * self.memory_per_cpu);
        let is_memory_unknown = may_thread.is_none() && self.memory_per_cpu != 0.0;
        let flops = |scale: f64| if scale == 0.0 { 0.0 } else { view.cpu_flops() * cpus * scale };
        Usage {
            resource: Resource::Cpu,
            gpus: 0.0,
            cpus,
            gpu_ram: 0.0,
            memory: if is_memory_unknown { f64::NAN } else { memory.unwrap_or(0.0) },
            projected_flops: flops(self.projection_scale),
            peak_flops: flops(self.peak_scale),
            command_line: self.command_line(cpus, memory, may_thread),
        }
    }

    /// As many as the class, the host's CPUs and its memory allow.
    fn threads(&self, view: &ServerView) -> f64 {
        let threads = if self.max_threads <= 1.0 {
            self.max_threads
        } else {
            smaller(self.max_threads, value(view.cpus()))
        };
        if self.memory_per_cpu == 0.0 {
            return threads;
        }
        let room = value(view.usable_ram()) - self.base_memory;
        smaller(threads, (room / self.memory_per_cpu).trunc())
    }

    /// `None` where it depends on a number of CPUs that is not known.
    fn command_line(
        &self,
        cpus: f64,
        memory: Option<f64>,
        may_thread: Option<bool>,
    ) -> Option<String> {
        if cpus.is_nan() && (self.thread_decimals.is_some() || self.memory_per_cpu != 0.0) {
            return None;
        }
        let mut words = String::new();
        if let Some(memory) = memory {
            words = format!(" --memory_size_mb {:.0}", memory / MB);
        }
        let omits_threads = self.is_builtin && may_thread == Some(false);
        if !omits_threads && let Some(decimals) = self.thread_decimals {
            let space = if self.is_builtin { "" } else { " " };
            words += &format!("{space}--nthreads {:.decimals$}", cpus.trunc());
        }
        Some(words)
    }
}
