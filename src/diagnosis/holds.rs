//! Why the client does not ask a project for a GPU's tasks.

use super::Obstacle;
use crate::host::{Attachment, Coproc, Exclusion, HoldReason, Host, HostEvent, ProjectEvent, Seen};
use crate::source::Sorting;

/// How far a hold can be believed against what the server last did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    /// Somebody must change something, whatever the server would answer.
    Firm,
    /// The server's word from an earlier reply. It stands unless the host is turned away.
    NoApps,
    /// The client is content for now. That ends "got work", but explains no refusal.
    Idle,
    /// It follows from the last exchange, and so counts only where none was seen.
    Aftermath,
}

impl Strength {
    pub fn of(reason: HoldReason) -> Self {
        use HoldReason::*;
        match reason {
            _ if reason.is_firm() => Self::Firm,
            NoApps => Self::NoApps,
            RequestsFailing { .. } | BackedOff { .. } | BufferFull | Waiting => Self::Aftermath,
            _ => Self::Idle,
        }
    }
}

/// The holds on one GPU at one project, in the order in which they must be mended.
pub fn on(
    gpu: Option<&Coproc>,
    attachment: &Attachment,
    host: &Host,
    has_request: bool,
) -> Vec<Seen<HoldReason>> {
    let mut holds: Vec<_> =
        attachment.holds_on(gpu).map(|hold| hold.clone().map(|hold| hold.reason)).collect();
    let exclusion = total_exclusion(gpu, attachment, host)
        .or_else(|| stranding_exclusion(gpu, attachment, host));
    holds.extend(exclusion.map(|exclusion| Seen { what: HoldReason::Excluded, at: exclusion.at }));
    let declines = &host.work.declines_all;
    if has_request && declines.is_true() {
        holds.push(Seen { what: HoldReason::NoNewTasks, at: declines.span() });
    }
    holds.order_by_key(|hold| hold.what);
    holds
}

/// Client 7.20 gives no reason when `max_concurrent` keeps it from asking.
pub fn idle(
    reason: HoldReason,
    attachment: &Attachment,
    had_tasks: bool,
    had_any: bool,
) -> Obstacle<'static> {
    let has_limit = attachment
        .events
        .iter()
        .any(|event| matches!(event.what, ProjectEvent::ConcurrencyLimit(_)));
    match reason {
        HoldReason::Unstated if has_limit && (had_tasks || had_any) => {
            Obstacle::Held(HoldReason::MaxConcurrent)
        }
        _ => Obstacle::Unneeded { reason, had_tasks },
    }
}

pub fn aftermath(reason: HoldReason, had_tasks: bool) -> Obstacle<'static> {
    match reason {
        HoldReason::BufferFull | HoldReason::Waiting => Obstacle::Unneeded { reason, had_tasks },
        _ => Obstacle::Held(reason),
    }
}

/// Whether the client has the type that an exclusion names, as far as the input tells.
pub fn is_in_effect(exclusion: &Exclusion, host: &Host) -> bool {
    exclusion.gpu_type.as_ref().is_none_or(|name| {
        host.has_type(name) != Some(false) && !host.saw(&HostEvent::BadExclusionType(name.clone()))
    })
}

pub fn exclusions_of<'a>(
    gpu: Option<&Coproc>,
    attachment: &'a Attachment,
    host: &Host,
) -> impl Iterator<Item = &'a Seen<Exclusion>> {
    attachment.exclusions.iter().filter(move |exclusion| {
        let name = exclusion.what.gpu_type.as_ref();
        let is_about_gpu = name.zip(gpu).is_none_or(|(name, gpu)| gpu.is_of_type(name));
        is_about_gpu && is_in_effect(&exclusion.what, host)
    })
}

/// Tasks that an exclusion leaves no device are said to miss their GPU, as if it were gone.
pub fn stranding_exclusion<'a>(
    gpu: Option<&Coproc>,
    attachment: &'a Attachment,
    host: &Host,
) -> Option<&'a Seen<Exclusion>> {
    attachment.event(&ProjectEvent::TasksLackGpu)?;
    exclusions_of(gpu, attachment, host).next()
}

/// An exclusion, if they together leave no device of this kind for any app.
fn total_exclusion<'a>(
    gpu: Option<&Coproc>,
    attachment: &'a Attachment,
    host: &Host,
) -> Option<&'a Seen<Exclusion>> {
    let exclusions: Vec<_> = exclusions_of(gpu, attachment, host)
        .filter(|exclusion| exclusion.what.is_for_all_apps)
        .collect();
    let is_excluded = |number| {
        exclusions.iter().any(|exclusion| exclusion.what.device.is_none_or(|own| own == number))
    };
    let is_same_kind = |group| gpu.is_none_or(|gpu| gpu.group == group);
    let mut devices = host
        .gpus
        .iter()
        .filter(|device| device.is_used() && is_same_kind(device.card.group))
        .peekable();
    let is_total = match devices.peek() {
        Some(_) => devices.all(|device| is_excluded(device.number)),
        None => exclusions.iter().any(|exclusion| exclusion.what.device.is_none()),
    };
    exclusions.first().copied().filter(|_| is_total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::Group;

    #[test]
    fn excluding_one_generic_gpu_leaves_the_other() {
        let coprocs = ["Mali-G610", "V3D"].map(|name| Coproc::new(Group::Other, name)).to_vec();
        let host = Host { coprocs, ..Host::default() };
        let what = Exclusion {
            gpu_type: Some("V3D".to_owned()),
            device: None,
            is_for_all_apps: true,
            app: None,
        };
        let attachment =
            Attachment { exclusions: vec![Seen { what, at: None }], ..Attachment::default() };
        assert!(total_exclusion(Some(&host.coprocs[0]), &attachment, &host).is_none());
        assert!(total_exclusion(Some(&host.coprocs[1]), &attachment, &host).is_some());
    }
}
