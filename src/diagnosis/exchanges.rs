//! What a project's replies show for one GPU.

use super::logged::Logged;
use super::reply::{Recipient, Reply, Word, gravest_first};
use super::{Delivery, Obstacle, Silence};
use crate::host::{
    Answer, Attachment, Coproc, Exchange, Failure, HoldReason, ProjectEvent, Seen, ServerMessage,
};
use crate::source::Span;

/// The last request failed, or the server would not deal with the host at all.
pub fn turned_away(attachment: &Attachment) -> Option<Seen<Obstacle<'_>>> {
    let last = attachment.exchanges.iter().rfind(|exchange| exchange.answer != Answer::Unseen)?;
    if let Answer::Failed(failure) = last.answer {
        let is_on_host = matches!(failure, Failure::HostOffline | Failure::ProxyNotFound);
        let has_moved = attachment.event(&ProjectEvent::Moved).is_some() && !is_on_host;
        let what = if has_moved { Obstacle::Moved } else { Obstacle::Failed(failure) };
        return Some(Seen { what, at: last.at });
    }
    gravest_first(last, ServerMessage::turns_host_away).into_iter().next()
}

/// From the last reply that bears on this GPU. One that cannot tell yields to an earlier refusal.
pub fn last_word<'a>(attachment: &'a Attachment, gpu: Option<&Coproc>) -> Option<Word<'a>> {
    let answered = attachment.exchanges.iter().rev().filter(|exchange| exchange.is_answered());
    let mut words = answered.filter_map(|exchange| Reply { exchange, attachment, gpu }.word());
    let last = words.next()?;
    if let Some(supply) = attachment.supply_for(gpu).filter(|supply| supply.is_dry())
        && let Some(at) = last.feeds_only_others_at()
    {
        let drought = Silence::Drought { requests: supply.empty_replies.count };
        return Some(Word::Refused(vec![Seen { what: Obstacle::Silence(drought), at }]));
    }
    let earlier = last.is_mute().then(|| words.find(|word| !word.is_mute())).flatten();
    earlier
        .filter(|earlier| matches!(earlier.gravest(), Some(Obstacle::ServerSaid(_))))
        .or(Some(last))
}

impl<'a> Word<'a> {
    fn gravest(&self) -> Option<Obstacle<'a>> {
        if let Self::Refused(obstacles) = self { Some(obstacles.first()?.what) } else { None }
    }

    fn is_mute(&self) -> bool {
        matches!(self, Self::Brought(Seen { what: Delivery::Mixed { warning: Some(_), .. }, .. }))
            || matches!(
                self.gravest(),
                Some(
                    Obstacle::Silence(Silence::GpuOnlyRequest)
                        | Obstacle::ServerSaid(ServerMessage::TooRecent { .. })
                )
            )
    }

    /// The place of a reply whose tasks may all be for other processors, and that gives no reason.
    fn feeds_only_others_at(&self) -> Option<Option<Span>> {
        match (self, self.gravest()) {
            (Self::Brought(Seen { what: Delivery::Mixed { warning: None, .. }, at }), _) => {
                Some(*at)
            }
            (Self::Refused(obstacles), Some(Obstacle::Silence(Silence::CpuTasksCame))) => {
                Some(obstacles[0].at)
            }
            _ => None,
        }
    }
}

/// The tasks that a state file holds for this GPU.
pub fn on_board<'a>(attachment: &Attachment, gpu: Option<&Coproc>) -> Option<Seen<Delivery<'a>>> {
    let queue = attachment.queue.as_ref()?;
    let has_tasks = queue.what.held.iter().any(|processor| processor.is(gpu));
    has_tasks.then_some(Seen { what: Delivery::OnBoard, at: queue.at })
}

/// Whether the input shows that tasks have come for this GPU, at any time.
pub fn had_tasks(attachment: &Attachment, gpu: Option<&Coproc>) -> bool {
    let is_delivery =
        |exchange| Reply { exchange, attachment, gpu }.recipient() == Recipient::ThisGpu;
    on_board(attachment, gpu).is_some()
        || attachment.supply_for(gpu).is_some_and(|supply| supply.has_come)
        || attachment.exchanges.iter().any(is_delivery)
}

/// False only where the input shows that the project is used for other work.
pub fn may_feed(attachment: &Attachment, gpu: Option<&Coproc>) -> bool {
    let has_no_apps = attachment.holds_on(gpu).any(|hold| hold.what.reason == HoldReason::NoApps);
    let is_dry = attachment.supply_for(gpu).is_some_and(|supply| supply.is_dry());
    had_tasks(attachment, gpu)
        || !has_no_apps && !is_dry && request_for_others(attachment, gpu).is_none()
}

/// The last request left this GPU out. If its reply found too little disk or memory, a GPU's tasks
/// are taken to need as much, unless the server's log traces that to CPU tasks.
pub fn passed_over<'a>(
    attachment: &'a Attachment,
    gpu: Option<&Coproc>,
) -> Option<Seen<Obstacle<'a>>> {
    use ServerMessage::{Disk, Memory, NoDiskSpace};
    let exchange = request_for_others(attachment, gpu)?;
    let lacks_room = |message: &ServerMessage| {
        matches!(message, Disk { .. } | NoDiskSpace | Memory { .. })
            && exchange.tasks() == Some(0)
            && !Logged { exchange, gpu: None }.is_about_others(message)
    };
    let unasked = Obstacle::Unneeded { reason: HoldReason::Unstated, had_tasks: false };
    gravest_first(exchange, lacks_room)
        .into_iter()
        .next()
        .or(Some(Seen { what: unasked, at: exchange.at }))
}

/// The last request that asked for work, where that work was not for this GPU.
fn request_for_others<'a>(
    attachment: &'a Attachment,
    gpu: Option<&Coproc>,
) -> Option<&'a Exchange> {
    let asks_for_work =
        |exchange: &&Exchange| exchange.asked.as_ref().is_some_and(|asked| !asked.is_empty());
    attachment
        .exchanges
        .iter()
        .rfind(asks_for_work)
        .filter(|last| last.asks_for(gpu) == Some(false))
}
