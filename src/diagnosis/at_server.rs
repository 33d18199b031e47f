//! What a server's log, or its files, say of one GPU. For many hosts, so without the rest of a diagnosis.

use super::prediction::predict;
use super::reply::Word;
use super::{GpuWork, Obstacle, exchanges};
use crate::case::Case;
use crate::host::{Attachment, Cause, Coproc, Group};

/// Without a group, for whatever GPU the host may have.
pub fn as_logged(request: &Attachment, group: Option<Group>) -> (GpuWork, Option<Cause>) {
    let gpu = group.map(|group| Coproc::new(group, ""));
    let stopped = |obstacle: Obstacle| (GpuWork::NoWork, Some(obstacle.cause_and_actor().0));
    if let Some(refusal) = exchanges::turned_away(request) {
        return stopped(refusal.what);
    }
    let is_unasked =
        request.exchanges.iter().all(|exchange| exchange.asks_for(gpu.as_ref()) == Some(false));
    match exchanges::last_word(request, gpu.as_ref()) {
        Some(Word::Brought(delivery)) if delivery.what.is_for_gpu() => (GpuWork::GotWork, None),
        Some(Word::Refused(obstacles)) if !obstacles.is_empty() => stopped(obstacles[0].what),
        None if is_unasked => (GpuWork::NoWork, Some(Cause::NotAsking)),
        _ => (GpuWork::Unknown, None),
    }
}

/// Why a stock server would send this GPU nothing, if it would not.
pub fn predicted_cause<'a>(case: &'a Case<'a>, gpu: &'a Coproc) -> Option<Cause> {
    Some(predict(case, Some(&case.route(gpu)), true).refusal()?.cause_and_actor().0)
}
