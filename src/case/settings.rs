//! `--set`: what the input cannot say, and what-ifs.

use super::keys::{KEYS, is_packed_version, number, switch};
use super::overrides::{is_override, override_fact, override_gpu};
use crate::apps::AppSettings;
use crate::error::{Error, Result};
use crate::host::{Host, Os, Version};
use crate::plan::Context;

/// These identify a person or a computer, and are never written out again.
const PERSONAL_KEYS: [&str; 2] = ["user_id", "host"];

/// Whether the key makes the host other than its documents say.
pub fn is_what_if(key: &str) -> bool {
    ["client", "os", "asks_for_work"].contains(&key)
        || KEYS.iter().any(|(known, example, _)| *known == key && is_override(key, example))
}

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub project: Option<String>,
    pub venue: Option<String>,
    pub client: Option<Version>,
    pub os: Option<Os>,
    /// Counted from 0.
    pub request: Option<usize>,
    pub host_id: Option<i64>,
    pub asks_for_work: Option<bool>,
    pub context: Context,
    pub apps: AppSettings,
    /// Each key with its last value.
    pairs: Vec<(String, String)>,
}

impl Settings {
    pub fn new<'a>(pairs: impl Iterator<Item = &'a (String, String)>) -> Result<Self> {
        Self::over_stored(&[], pairs)
    }

    /// A facts file or link must keep opening, so its values need not be plausible.
    pub fn over_stored<'a>(
        stored: &[(String, String)],
        given: impl Iterator<Item = &'a (String, String)>,
    ) -> Result<Self> {
        let mut settings = Self::default();
        for (key, value) in stored {
            settings.set_as_written(key, value.trim())?;
        }
        for (key, value) in given {
            settings.set(key, value.trim())?;
        }
        Ok(settings)
    }

    #[cfg(feature = "shell")]
    pub fn with_client(client: Version) -> Self {
        Self { client: Some(client), ..Self::default() }
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        if is_packed_version(key, value) {
            return Err(Error::bad_option(format!(
                "{key}={value} is too high for a version. Write it with its dot, and not as a spec does"
            )));
        }
        self.set_as_written(key, value)
    }

    fn set_as_written(&mut self, key: &str, value: &str) -> Result<()> {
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

    /// `None` if the value does not suit the key.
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
            // `override_facts` takes these from the pairs.
            _ if is_override(key, value) => {}
            _ => return None,
        }
        Some(())
    }

    /// What was set, apart from personal ids.
    pub fn shown(&self) -> impl Iterator<Item = &(String, String)> {
        self.pairs.iter().filter(|(key, _)| !PERSONAL_KEYS.contains(&key.as_str()))
    }

    pub fn what_ifs(&self) -> impl Iterator<Item = &(String, String)> {
        self.pairs.iter().filter(|(key, _)| is_what_if(key))
    }

    pub fn without_what_ifs(&self) -> Result<Self> {
        let others: Vec<_> =
            self.pairs.iter().filter(|(key, _)| !is_what_if(key)).cloned().collect();
        Self::over_stored(&others, [].iter())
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

#[test]
fn every_documented_key_takes_its_example() {
    for (key, example, _) in KEYS {
        assert_eq!(Settings::default().set(key, example), Ok(()), "{key}");
    }
    assert!(Settings::default().set("gpu_ram_mb", "lots").is_err());
}

#[test]
fn a_version_that_lacks_its_dot_is_refused_unless_it_was_stored() {
    let is_taken = |key, value| Settings::default().set(key, value).is_ok();
    assert!(!is_taken("nvidia_driver", "55054") && !is_taken("compute_capability", "86"));
    assert!(is_taken("nvidia_driver", "550") && is_taken("compute_capability", "12"));
    assert!(is_taken("compute_capability", "99.0"));
    let stored = [("nvidia_driver".to_owned(), "55054".to_owned())];
    assert!(Settings::over_stored(&stored, [].iter()).is_ok());
}
