//! The running client's answer to `get_cc_status`.

use super::paste::{Found, Paste};
use super::{Document, Kind};
use crate::error::Result;
use crate::host::{Activity, HostEvent, Pause, PauseReason};
use crate::source::between;

pub fn read(paste: &Paste) -> Result<Found> {
    let Some(status) = between(paste.text.as_str(), "<cc_status>", "</cc_status>") else {
        return Ok(Found::default());
    };
    let mut document = Document::new(Kind::ClientStatus, paste.text.span_of(status));
    let field = |tag: &str| {
        let value = between(status, &format!("<{tag}>"), "<")?;
        Some((value.trim().parse().ok()?, paste.text.span_of(value)))
    };
    let mut is_all_paused = false;
    for (activity, name) in
        [(Activity::Computing, "task"), (Activity::Gpu, "gpu"), (Activity::Network, "network")]
    {
        const NEVER: i64 = 3;
        let by_hand = field(&format!("{name}_mode")).filter(|(mode, _)| *mode == NEVER);
        // While all computing is suspended, the other reasons are not kept up to date.
        let stated = field(&format!("{name}_suspend_reason")).filter(|_| !is_all_paused);
        let pause = by_hand
            .map(|(_, at)| (PauseReason::UserRequest, at))
            .or_else(|| stated.and_then(|(code, at)| Some((reason(code)?, at))));
        if let Some((reason, at)) = pause {
            is_all_paused |= activity == Activity::Computing;
            document.host.record(HostEvent::Paused(Pause { activity, reason }), Some(at));
        }
    }
    Ok(vec![document].into())
}

/// `None` also for what passes by itself: benchmarks, throttling and the delay at the start.
fn reason(code: i64) -> Option<PauseReason> {
    Some(match code {
        0 | 16 | 64 | 256 => return None,
        1 => PauseReason::Battery,
        2 => PauseReason::ComputerInUse,
        4 => PauseReason::UserRequest,
        8 => PauseReason::TimeOfDay,
        32 => PauseReason::DiskSpace,
        128 => PauseReason::ComputerIdle,
        512 => PauseReason::ExclusiveApp,
        1024 => PauseReason::CpuBusy,
        2048 => PauseReason::TransferLimit,
        4096 => PauseReason::System,
        _ => PauseReason::Other,
    })
}

#[test]
fn a_stale_reason_and_throttling_are_no_pause() {
    let pauses = |task: u32, gpu: u32| {
        let text = format!(
            "<cc_status>\n<task_suspend_reason>{task}</task_suspend_reason>\n\
             <gpu_suspend_reason>{gpu}</gpu_suspend_reason>\n</cc_status>"
        );
        let events = super::testing::document(&text).host.events;
        events.into_iter().map(|event| event.what).collect::<Vec<_>>()
    };
    let paused = |activity, reason| [HostEvent::Paused(Pause { activity, reason })];
    assert_eq!(pauses(64, 2), paused(Activity::Gpu, PauseReason::ComputerInUse));
    assert_eq!(pauses(1, 2), paused(Activity::Computing, PauseReason::Battery));
    assert_eq!(pauses(0, 0), []);
}
