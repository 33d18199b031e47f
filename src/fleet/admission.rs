//! What a change of the configuration does to a host, whatever the classes say.

use crate::dispatch::{HostGate, has_redundancy_class, host_gates, min_client};
use crate::host::all;
use crate::plan::ServerView;

/// Whether the host gets past all that holds for every app.
pub fn is_admitted(view: &ServerView) -> Option<bool> {
    let redundancy = view.context.config.number("homogeneous_redundancy").unwrap_or_default();
    let gates = host_gates(view).map(|(_, passes)| passes);
    all(gates.into_iter().chain([has_redundancy_class(view, redundancy as i64)]))
}

/// Whether a gate that the input leaves open has become narrower.
pub fn may_admit_fewer(old: &ServerView, new: &ServerView) -> bool {
    let (was, is) = (&old.context.config, &new.context.config);
    let bans_more = |option| is.all(option).any(|ban| was.all(option).all(|known| known != ban));
    let is_narrower = |gate| match gate {
        HostGate::ClientTooOld => min_client(is) > min_client(was),
        HostGate::OsBanned => bans_more("ban_os"),
        HostGate::CpuBanned => bans_more("ban_cpu"),
        HostGate::BrokenConfig
        | HostGate::Crashes
        | HostGate::SendsNoJobs
        | HostGate::NoDiskRoom => false,
    };
    host_gates(new).into_iter().any(|(gate, passes)| passes.is_none() && is_narrower(gate))
}
