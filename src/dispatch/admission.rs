//! The gates that hold for every app version: `process_request`, `hr_unknown_class` and `send_work`.

use super::job::disk_room;
use crate::host::{Config, Fact, any};
use crate::plan::ServerView;
use crate::plan::regex::Pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum HostGate {
    BrokenConfig,
    Crashes,
    ClientTooOld,
    OsBanned,
    CpuBanned,
    SendsNoJobs,
    NoDiskRoom,
}

impl HostGate {
    /// The scheduler ends the request here, so its reply names no resources.
    pub(super) fn ends_request(self) -> bool {
        self < Self::SendsNoJobs
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::BrokenConfig => "config_unreadable",
            Self::Crashes => "scheduler_crashes",
            Self::ClientTooOld => "min_core_client_version",
            Self::OsBanned => "ban_os",
            Self::CpuBanned => "ban_cpu",
            Self::SendsNoJobs => "dont_send_jobs",
            Self::NoDiskRoom => "no_disk_room",
        }
    }
}

/// Whether the host passes each, in the scheduler's order.
pub fn host_gates(view: &ServerView) -> [(HostGate, Option<bool>); 7] {
    let (config, machine) = (&view.context.config, &view.host.machine);
    let is_new_enough = match min_client(config) {
        Some(least) => machine.client.value().map(|client| client.number() >= least),
        None => Some(true),
    };
    let is_allowed = |option, first, second| is_banned(config, option, first, second).map(|is| !is);
    [
        (HostGate::BrokenConfig, Some(!config.is_broken)),
        (HostGate::Crashes, Some(view.server.crash(view.buda_apps()).is_none())),
        (HostGate::ClientTooOld, is_new_enough),
        (HostGate::OsBanned, is_allowed("ban_os", &machine.os_name, &machine.os_version)),
        (HostGate::CpuBanned, is_allowed("ban_cpu", &machine.cpu_vendor, &machine.cpu_model)),
        (HostGate::SendsNoJobs, Some(!config.is_on("dont_send_jobs"))),
        // Where the input does not tell, the report lists the disk as unseen.
        (HostGate::NoDiskRoom, Some(disk_room(view).is_none_or(|room| room > 0.0))),
    ]
}

/// 802 is read as 80200.
pub fn min_client(config: &Config) -> Option<f64> {
    let least = config.number("min_core_client_version").filter(|&least| least > 0.0)?;
    Some(if least < 10_000.0 { least * 100.0 } else { least })
}

/// The two texts are matched with a tab between them. A bad regex is skipped.
fn is_banned(
    config: &Config,
    option: &str,
    first: &Fact<String>,
    second: &Fact<String>,
) -> Option<bool> {
    let text = first.get().zip(second.get()).map(|(first, second)| format!("{first}\t{second}"));
    let patterns = config.all(option).filter_map(|source| Pattern::new(source).ok());
    any(patterns.map(|pattern| pattern.is_match(text.as_ref()?)))
}

/// Whether homogeneous redundancy of this type has a class for the host. 0 is off.
pub fn has_redundancy_class(view: &ServerView, redundancy: i64) -> Option<bool> {
    const SYSTEMS: [&str; 5] = ["linux", "windows", "darwin", "freebsd", "android"];
    let machine = &view.host.machine;
    let vendor_is = |vendors: &[&str]| {
        let own = machine.cpu_vendor.get()?.to_ascii_lowercase();
        Some(vendors.iter().any(|vendor| own.contains(vendor)))
    };
    if !(1..=2).contains(&redundancy) {
        return Some(true);
    }
    let name = machine.os_name.get()?.to_ascii_lowercase();
    match SYSTEMS.into_iter().find(|system| name.contains(system)) {
        None => Some(false),
        Some(_) if redundancy == 1 => vendor_is(&["intel", "amd", "macintosh", "arm"]),
        Some("darwin") => vendor_is(&["intel", "amd", "macintosh"]),
        Some(system) => Some(["linux", "windows"].contains(&system)),
    }
}
