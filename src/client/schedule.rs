//! Which GPU tasks run, and where, when the client starts afresh with the files as they are.
//!
//! It gives out the devices first and applies its limits afterwards, so a task that a limit removes
//! leaves its place empty: `assign_coprocs` and `enforce_run_list` in `cpu_sched.cpp`.

use super::select;
use crate::host::{
    Activity, Attachment, Batch, ClientOptions, Exclusion, Gpu, HoldReason, Host, HostEvent, Pause,
    PauseReason, Processor, ProjectEvent, Use, Version,
};
use crate::source::{Sorting, Span};

/// More tasks of one version are not looked at.
const MOST_TASKS: i64 = 400;
const ROUNDING: f64 = 1e-6;

pub struct DeviceLoad<'a> {
    pub device: &'a Gpu,
    pub tasks: u32,
    /// Why no more run.
    pub curb: Option<Curb>,
    /// The project whose tasks it keeps off, by its place among them, and the setting.
    pub project: Option<usize>,
    pub at: Option<Span>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Curb {
    SwitchedOff,
    LeftOut,
    Suspended,
    NoTasks,
    /// An exclusion without a type covers that number of every vendor.
    Excluded {
        hits_other_vendors: bool,
    },
    LacksInterface,
    /// Each task is booked for this many devices.
    ShareTooLarge(f64),
    /// One more task would fit if the share were a little smaller.
    ShareJustOver(f64),
    MaxConcurrent(i64),
    Cpus {
        usable: i64,
    },
    Memory,
}

/// A batch as the configuration makes it.
struct Job<'a> {
    project: usize,
    attachment: &'a Attachment,
    batch: &'a Batch,
    gpus: f64,
    cpus: f64,
    share_at: Option<Span>,
}

struct Round<'a> {
    host: &'a Host,
    options: ClientOptions,
    has_file: bool,
    loads: Vec<DeviceLoad<'a>>,
    /// The part of each device that is given out. `None` for one that is not used.
    taken: Vec<Option<f64>>,
}

/// Empty without a state file that has tasks.
pub fn tasks_at_once<'a>(host: &'a Host, projects: &'a [Attachment]) -> Vec<DeviceLoad<'a>> {
    if projects.iter().all(|project| project.queue.is_none()) {
        return Vec::new();
    }
    let mut round = Round::new(host);
    let is_suspended = |project: &Attachment| {
        project.holds.iter().any(|hold| hold.what.reason == HoldReason::ProjectSuspended)
    };
    let active = projects.iter().enumerate().filter(|(_, project)| !is_suspended(project));
    let jobs: Vec<_> = active
        .flat_map(|(number, project)| {
            project.batches().map(move |batch| Job::new(number, project, batch))
        })
        .collect();
    // Projects take turns, and NVIDIA's tasks come before AMD's and Intel's.
    let mut tasks: Vec<_> = jobs
        .iter()
        .flat_map(|job| (0..job.batch.tasks.min(MOST_TASKS)).map(move |turn| (turn, job)))
        .collect();
    tasks.order_by_key(|(turn, job)| {
        (if let Processor::Gpu(group) = job.batch.processor { Some(group) } else { None }, *turn)
    });
    let placed: Vec<_> =
        tasks.iter().filter_map(|&(_, job)| Some((job, round.place(job)?))).collect();
    round.apply_limits(&placed);
    round.explain_idle(&jobs);
    round.loads
}

impl<'a> Job<'a> {
    fn new(project: usize, attachment: &'a Attachment, batch: &'a Batch) -> Self {
        let limits = || attachment.app_limits.iter().rev().filter(|limit| limit.what.covers(batch));
        let share = limits().find_map(|limit| Some((limit.what.gpu_usage?, limit.at)));
        let (gpus, share_at) = share.unwrap_or((batch.gpus, None));
        let cpus = limits().find_map(|limit| limit.what.cpu_usage).unwrap_or(batch.cpus);
        Self {
            project,
            attachment,
            batch,
            gpus: if gpus > 0.0 { gpus } else { 1.0 },
            cpus,
            share_at,
        }
    }

    fn is_for(&self, device: &Gpu) -> bool {
        self.batch.processor.is(Some(&device.card))
    }
}

impl<'a> Round<'a> {
    fn new(host: &'a Host) -> Self {
        let in_file = ClientOptions::in_file(host);
        let options = in_file.cloned().unwrap_or_else(|| ClientOptions::shown_by(host));
        let mut devices = host.gpus.clone();
        if in_file.is_some() {
            devices.iter_mut().for_each(|device| device.state = Use::Undecided);
            select(&mut devices, &options);
        }
        let is_paused = [Activity::Computing, Activity::Gpu].into_iter().any(|activity| {
            host.saw(&HostEvent::Paused(Pause { activity, reason: PauseReason::UserRequest }))
        });
        let curb = |device: &Gpu| {
            let card = &device.card;
            let needs_opencl = !card.cuda.present.is_true() && !card.metal.present.is_true();
            match device.is_used() {
                _ if options.leaves_out(card.group, device.number)
                    || options.has_no_opencl && needs_opencl =>
                {
                    Some(Curb::SwitchedOff)
                }
                false if !options.declared.contains(&card.group) => Some(Curb::LeftOut),
                _ => is_paused.then_some(Curb::Suspended),
            }
        };
        let load = |(device, selected)| DeviceLoad {
            device,
            tasks: 0,
            curb: curb(selected),
            project: None,
            at: None,
        };
        let mut loads: Vec<_> = host.gpus.iter().zip(&devices).map(load).collect();
        loads.order_by_key(|load| (load.device.card.group, load.device.number));
        let taken = loads.iter().map(|load| load.curb.is_none().then_some(0.0)).collect();
        Self { host, options, has_file: in_file.is_some(), loads, taken }
    }

    /// What keeps the job off a device of its vendor.
    fn barrier(&self, job: &Job, device: &Gpu) -> Option<(Curb, Option<Span>)> {
        let (card, class) = (&device.card, &job.batch.class);
        let is_declared = self.options.declared.contains(&card.group);
        if class.contains("opencl")
            && (is_declared || self.options.has_no_opencl || card.has_opencl.is_false())
            || class.contains("cuda") && (is_declared || card.cuda.present.is_false())
        {
            return Some((Curb::LacksInterface, None));
        }
        let covers = |exclusion: &Exclusion| {
            exclusion.gpu_type.as_ref().is_none_or(|name| card.is_of_type(name))
                && exclusion.device.is_none_or(|number| number == device.number)
                && (exclusion.is_for_all_apps || exclusion.app.as_ref() == Some(&job.batch.app))
        };
        let is_current = |exclusion: &Exclusion| {
            !self.has_file
                || job.attachment.event(&ProjectEvent::ExcludedByFile(exclusion.clone())).is_some()
        };
        let exclusion = job
            .attachment
            .exclusions
            .iter()
            .find(|one| covers(&one.what) && is_current(&one.what))?;
        let Exclusion { gpu_type, device: number, .. } = &exclusion.what;
        let is_of_other_vendor =
            |other: &Gpu| other.card.group != card.group && Some(other.number) == *number;
        let hits_other_vendors =
            gpu_type.is_none() && self.host.gpus.iter().any(is_of_other_vendor);
        Some((Curb::Excluded { hits_other_vendors }, exclusion.at))
    }

    /// Returns the devices that the task gets. The first card fills before the second gets anything.
    fn place(&mut self, job: &Job) -> Option<Vec<usize>> {
        let open =
            self.loads.iter().zip(&self.taken).enumerate().filter_map(|(index, (load, taken))| {
                Some((index, (*taken)?))
                    .filter(|_| job.is_for(load.device) && self.barrier(job, load.device).is_none())
            });
        let mut open: Vec<_> =
            open.filter(|(_, taken)| taken + job.gpus.min(1.0) <= 1.0 + ROUNDING).collect();
        open.order_by_key(|&(_, taken)| taken == 0.0);
        let wanted = job.gpus.ceil() as usize;
        let fits = job.gpus < 1.0 || job.gpus.fract() == 0.0;
        let devices: Vec<_> =
            open.get(..wanted).filter(|_| fits)?.iter().map(|&(index, _)| index).collect();
        if let [(index, taken)] = open[..]
            && self.loses_last_fifth(job, taken)
        {
            self.curb(&[index], Curb::ShareJustOver(job.gpus), job, job.share_at);
            return None;
        }
        for &index in &devices {
            self.taken[index] = self.taken[index].map(|taken| taken + job.gpus.min(1.0));
        }
        Some(devices)
    }

    /// Measured on 8.2.15: its sum of fifths comes out just above the number of devices.
    fn loses_last_fifth(&self, job: &Job, taken: f64) -> bool {
        job.gpus == 0.2 && taken > 0.7 && self.host.machine.client.value() >= Some(Version(8, 0, 0))
    }

    fn apply_limits(&mut self, placed: &[(&Job, Vec<usize>)]) {
        let mut running = Vec::<&Job>::new();
        for (job, devices) in placed {
            if let Some((curb, at)) = self.limit(job, &running) {
                self.curb(devices, curb, job, at);
                continue;
            }
            running.push(job);
            for &index in devices {
                self.loads[index].tasks += 1;
            }
            let one_more = (1.0 / job.gpus).ceil() * job.gpus;
            if job.gpus < 0.5
                && (1.0 + ROUNDING..1.03).contains(&one_more)
                && job.share_at.is_some()
            {
                self.curb(devices, Curb::ShareJustOver(job.gpus), job, job.share_at);
            }
        }
    }

    fn limit(&self, job: &Job, running: &[&Job]) -> Option<(Curb, Option<Span>)> {
        for limit in job.attachment.app_limits.iter().filter(|limit| limit.what.covers(job.batch)) {
            let counted = running
                .iter()
                .filter(|other| other.project == job.project && limit.what.covers(other.batch));
            if let Some(most) =
                limit.what.max_concurrent.filter(|&most| counted.count() as i64 >= most)
            {
                return Some((Curb::MaxConcurrent(most), limit.at));
            }
        }
        let cpus: f64 = running.iter().map(|other| other.cpus).sum();
        if let Some(usable) = self.exceeded_cpus(cpus, job.cpus) {
            return Some((Curb::Cpus { usable }, job.share_at));
        }
        let memory: f64 = running.iter().chain([&job]).map(|job| job.batch.memory).sum();
        self.usable_memory().filter(|&usable| memory > usable).map(|_| (Curb::Memory, job.share_at))
    }

    /// The usable CPUs, if they leave no room for `more`.
    fn exceeded_cpus(&self, booked: f64, more: f64) -> Option<i64> {
        let machine = &self.host.machine;
        let real = machine.cpus.value()? as f64;
        let percent =
            machine.max_cpus_percent.value().filter(|&percent| percent > 0.0).unwrap_or(100.0);
        let usable = (self.options.cpus.map_or(real, |cpus| cpus as f64) * percent.min(100.0)
            / 100.0)
            .floor()
            .max(1.0);
        let is_strict = usable < real && machine.client.value() >= Some(Version(8, 2, 14));
        let total = booked + more - ROUNDING;
        let is_over = if is_strict {
            total > usable
        } else {
            booked + ROUNDING >= usable && total > usable + 1.0
        };
        is_over.then_some(usable as i64)
    }

    /// The larger of the two limits, since nothing tells whether the computer is in use.
    fn usable_memory(&self) -> Option<f64> {
        let machine = &self.host.machine;
        let percent = machine
            .ram_idle_percent
            .value()?
            .max(machine.ram_busy_percent.value().unwrap_or_default());
        Some(machine.memory.amount()? * percent / 100.0).filter(|&bytes| bytes > 0.0)
    }

    /// A limit says more than a share that is a little too large.
    fn curb(&mut self, devices: &[usize], curb: Curb, job: &Job, at: Option<Span>) {
        for &index in devices {
            let load = &mut self.loads[index];
            if matches!(load.curb, None | Some(Curb::ShareJustOver(_))) {
                (load.curb, load.project, load.at) = (Some(curb), Some(job.project), at);
            }
        }
    }

    fn explain_idle(&mut self, jobs: &[Job]) {
        for index in 0..self.loads.len() {
            let DeviceLoad { device, tasks: 0, curb: None, .. } = self.loads[index] else {
                continue;
            };
            let own = || jobs.iter().filter(|job| job.is_for(device));
            let too_large = own().find(|job| job.gpus > 1.0 && self.barrier(job, device).is_none());
            let barred = own().find_map(|job| Some((job, self.barrier(job, device)?)));
            match too_large
                .map(|job| (job, (Curb::ShareTooLarge(job.gpus), job.share_at)))
                .or(barred)
            {
                Some((job, (curb, at))) => self.curb(&[index], curb, job, at),
                None => self.loads[index].curb = Some(Curb::NoTasks),
            }
        }
    }
}
