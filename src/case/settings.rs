//! `--set`: what the input cannot say, and what-ifs.

use crate::apps::AppSettings;
use crate::error::{Error, Result};
use crate::host::{Coproc, Fact, Group, Host, MB, Os, Rough, Version, packed_driver};
use crate::plan::Context;

/// Each key with an example of its value and what it means.
pub const KEYS: &[(&str, &str, &str)] = &[
    ("project", "Alpha@Home", "the project of a log or state file that the verdict is about"),
    ("client", "8.2.15", "client version"),
    ("os", "macos", "macos, linux, windows or android"),
    ("library", "8.2.0", "BOINC release that the app was built with"),
    ("gpu_double_precision", "1", "the GPU has double precision"),
    ("gpu_ram_mb", "8192", "GPU memory"),
    ("gpu_flops", "2e12", "GPU peak speed"),
    ("has_opencl", "1", "the GPU has an OpenCL driver"),
    ("opencl_version", "1.2", "the GPU's OpenCL version"),
    ("metal", "3", "Metal level"),
    ("compute_capability", "8.6", "NVIDIA compute capability"),
    ("cuda_version", "12.4", "CUDA version"),
    ("nvidia_driver", "550.54", "NVIDIA driver version"),
    ("cpus", "8", "CPUs that BOINC may use"),
    ("cpu_flops", "4e9", "speed of one CPU"),
    ("cpu_vendor", "Apple", "CPU vendor"),
    ("cpu_model", "Apple M2", "CPU model"),
    ("cpu_features", "sse2 avx2", "CPU features"),
    ("ram_mb", "16384", "memory that BOINC may use"),
    ("os_version", "23.4.0", "OS version as a request gives it"),
    ("platform", "arm64-apple-darwin", "primary platform"),
    ("virtualbox", "7.0.14", "VirtualBox version, or empty"),
    ("docker", "5.5.2", "Docker or Podman version, or empty"),
    ("asks_for_work", "1", "the client asks for work for every resource"),
    ("user_id", "42", "the volunteer's user id"),
    ("wu_id", "5000", "the job's id"),
    ("batch", "20", "the job's batch"),
    ("venue", "home", "the host's location, which picks among the preferences"),
    ("job_memory_bytes", "2e9", "a job's rsc_memory_bound"),
    ("job_disk_bytes", "1e9", "its rsc_disk_bound"),
    ("job_fpops", "1e15", "its rsc_fpops_est"),
    ("job_deadline_seconds", "604800", "its delay_bound"),
    ("job_bandwidth", "1e6", "its rsc_bandwidth_bound"),
    ("fpops_median", "4e9", "the project's median CPU speed"),
    ("fpops_p95", "1e10", "its 95th percentile, which caps CPU speed"),
    ("prefer_primary_platform", "1", "that option of config.xml"),
    ("request", "2", "which of several requests to analyse"),
    ("host", "1234", "the host id to pick from a scheduler log or host table"),
    ("app_device", "0", "the app's --device argument"),
    ("nbody_bodies", "40000", "bodies in a MilkyWay@home N-body job"),
    ("nbody_single", "1", "N-body is a single-precision build"),
    ("nbody_lua_potential", "1", "the N-body job has a custom Lua potential"),
    ("gromacs_gpu_id", "0", "a GROMACS device id to check"),
    ("gromacs_force_cpu", "1", "GMX_OCL_FORCE_CPU is set"),
    ("gromacs_skip_check", "1", "GROMACS's compatibility check is off"),
    ("gromacs_wavefront64", "1", "GMX_OCL_FORCE_AMD_WAVEFRONT64 is set"),
    ("gromacs_cluster_size", "4", "the cluster size that GROMACS was built with"),
];

/// These identify a person or a computer, and are never written out again.
const PERSONAL_KEYS: [&str; 2] = ["user_id", "host"];

/// Whether the key makes the host other than its documents say.
pub fn is_what_if(key: &str) -> bool {
    let example =
        KEYS.iter().find(|(known, ..)| *known == key).map_or("", |(_, example, _)| example);
    ["client", "os", "asks_for_work"].contains(&key)
        || override_fact(key, example, &mut Host::default()).is_some()
        || override_gpu(key, example, &mut Coproc::default()).is_some()
}

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub project: Option<String>,
    pub venue: Option<String>,
    pub client: Option<Version>,
    pub os: Option<Os>,
    pub request: Option<usize>,
    pub host_id: Option<i64>,
    pub asks_for_work: Option<bool>,
    pub context: Context,
    pub apps: AppSettings,
    pairs: Vec<(String, String)>,
}

fn number(value: &str) -> Option<f64> {
    value.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

fn switch(value: &str) -> Option<bool> {
    match value {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

impl Settings {
    pub fn new<'a>(pairs: impl Iterator<Item = &'a (String, String)>) -> Result<Self> {
        let mut settings = Self::default();
        for (key, value) in pairs {
            settings.set(key, value.trim())?;
        }
        Ok(settings)
    }

    pub fn with_client(client: Version) -> Self {
        Self { client: Some(client), ..Self::default() }
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let Some((_, example, meaning)) = KEYS.iter().find(|(known, ..)| *known == key) else {
            let known: Vec<_> = KEYS.iter().map(|(key, ..)| *key).collect();
            return Err(Error::bad_option(format!(
                "unknown setting \"{}\". The keys are: {}",
                key.escape_debug(),
                known.join(", ")
            )));
        };
        if let Some(outcome) = self.apps.set(key, value) {
            outcome?;
        } else if self.store(key, value).is_none() {
            return Err(Error::bad_option(format!(
                "{key} ({meaning}) takes a value such as {example}"
            )));
        }
        self.pairs.retain(|(known, _)| known != key);
        self.pairs.push((key.to_owned(), value.to_owned()));
        Ok(())
    }

    fn store(&mut self, key: &str, value: &str) -> Option<()> {
        let context = &mut self.context;
        match key {
            "project" => self.project = Some(value.to_owned()).filter(|name| !name.is_empty()),
            "client" => self.client = Some(Version::parse(value)?),
            "os" => {
                self.os = Some(Os::ALL.into_iter().find(|os| os.key().eq_ignore_ascii_case(value))?)
            }
            "request" => self.request = Some(value.parse::<usize>().ok()?.checked_sub(1)?),
            "host" => self.host_id = Some(value.parse().ok()?),
            "asks_for_work" => self.asks_for_work = Some(switch(value)?),
            "user_id" => context.user_id = Some(number(value)?),
            "wu_id" => context.work_unit_id = Some(number(value)?),
            "batch" => context.batch = Some(number(value)?),
            "venue" => self.venue = Some(value.to_owned()),
            "job_memory_bytes" => context.job.memory = Some(number(value)?),
            "job_disk_bytes" => context.job.disk = Some(number(value)?),
            "job_fpops" => context.job.operations = Some(number(value)?),
            "job_deadline_seconds" => context.job.seconds = Some(number(value)?),
            "job_bandwidth" => context.job.bandwidth = Some(number(value)?),
            "fpops_median" => context.median_flops = Some(number(value)?),
            "fpops_p95" => context.top_flops = Some(number(value)?),
            "prefer_primary_platform" => context.prefers_primary_platform = switch(value)?,
            _ => {
                return override_fact(key, value, &mut Host::default()).or(override_gpu(
                    key,
                    value,
                    &mut Coproc::default(),
                ));
            }
        }
        Some(())
    }

    /// What was set, apart from personal ids.
    pub fn shown(&self) -> impl Iterator<Item = &(String, String)> {
        self.pairs.iter().filter(|(key, _)| !PERSONAL_KEYS.contains(&key.as_str()))
    }

    pub fn override_facts(&self, host: &mut Host) {
        // A change of has_opencl forgets what OpenCL said, so it comes before the other settings.
        let (first, rest): (Vec<_>, Vec<_>) =
            self.pairs.iter().partition(|(key, _)| key == "has_opencl");
        for (key, value) in first.into_iter().chain(rest) {
            override_fact(key, value, host);
            for card in host.coprocs.iter_mut().chain(host.gpus.iter_mut().map(|gpu| &mut gpu.card))
            {
                override_gpu(key, value, card);
            }
        }
    }
}

fn override_fact(key: &str, value: &str, host: &mut Host) -> Option<()> {
    let (machine, text) = (&mut host.machine, Fact::assumed(value.to_owned()));
    match key {
        "cpus" => {
            (machine.cpus, machine.max_cpus_percent) =
                (Fact::assumed(value.parse().ok().filter(|&cpus| cpus > 0)?), Fact::assumed(0.0))
        }
        "cpu_flops" => machine.cpu_flops = Fact::assumed(number(value)?),
        "cpu_vendor" => machine.cpu_vendor = text,
        "cpu_model" => machine.cpu_model = text,
        "cpu_features" => {
            (machine.cpu_features, machine.cpu_features_cut) = (text, Fact::assumed(false))
        }
        "ram_mb" => {
            machine.memory = Fact::assumed(Rough::exact(number(value)? * MB));
            (machine.ram_busy_percent, machine.ram_idle_percent) =
                (Fact::assumed(0.0), Fact::assumed(0.0));
        }
        "os_version" => machine.os_version = text,
        "platform" => machine.platform = text,
        "virtualbox" => machine.virtualbox = text,
        "docker" => machine.docker = text,
        _ => return None,
    }
    Some(())
}

fn override_gpu(key: &str, value: &str, card: &mut Coproc) -> Option<()> {
    let pair = || {
        Version::parse(value).map(|Version(major, minor, _)| (i64::from(major), i64::from(minor)))
    };
    match key {
        "gpu_double_precision" => card.opencl.double_precision = Fact::assumed(switch(value)?),
        "gpu_ram_mb" => {
            let bytes = Fact::assumed(Rough::exact(number(value)? * MB));
            (card.opencl.global_memory, card.cuda.total_memory, card.available_ram) =
                (bytes.clone(), bytes.clone(), bytes);
        }
        "gpu_flops" => card.peak_flops = Fact::assumed(Rough::exact(number(value)?)),
        "has_opencl" => {
            let has_opencl = switch(value)?;
            if card.has_opencl.value() != Some(has_opencl) {
                card.opencl = Default::default();
            }
            card.has_opencl = Fact::assumed(has_opencl);
        }
        "opencl_version" => {
            card.opencl.device_version =
                Fact::assumed(pair().map(|(a, b)| format!("OpenCL {a}.{b}"))?)
        }
        "metal" => {
            let level = value.parse().ok().filter(|&level| level >= 0)?;
            (card.metal.level, card.metal.present) =
                (Fact::assumed(level), Fact::assumed(level > 0));
        }
        "compute_capability" => {
            (card.cuda.major, card.cuda.minor) =
                pair().map(|(a, b)| (Fact::assumed(a), Fact::assumed(b)))?
        }
        "cuda_version" => {
            card.cuda.version =
                Fact::assumed(pair().map(|(major, minor)| major * 1000 + minor * 10)?);
            card.cuda.present = Fact::assumed(card.group == Group::Nvidia);
        }
        "nvidia_driver" => {
            let Version(major, minor, _) = Version::parse(value)?;
            card.cuda.driver = Fact::assumed(packed_driver(major.into(), minor.into()) as i64);
        }
        _ => return None,
    }
    Some(())
}

#[test]
fn every_documented_key_takes_its_example() {
    for (key, example, _) in KEYS {
        assert_eq!(Settings::default().set(key, example), Ok(()), "{key}");
    }
    assert!(Settings::default().set("gpu_ram_mb", "lots").is_err());
}
