//! What a project's replies show for one GPU.

use super::logged::Logged;
use super::reply::{Delivery, Reply, gravest_message};
use super::{Reason, Silence};
use crate::host::{
    Answer, Attachment, Coproc, Exchange, Failure, HoldReason, ProjectEvent, Seen, ServerMessage,
};

/// The last request failed, or the server would not deal with the host at all.
pub fn turned_away(attachment: &Attachment) -> Option<Seen<Reason<'_>>> {
    let last = attachment.exchanges.iter().rfind(|exchange| exchange.answer != Answer::Unseen)?;
    if let Answer::Failed(failure) = last.answer {
        let is_on_host = matches!(failure, Failure::HostOffline | Failure::ProxyNotFound);
        let has_moved = attachment.event(&ProjectEvent::Moved).is_some() && !is_on_host;
        let what = if has_moved { Reason::Moved } else { Reason::Failed(failure) };
        return Some(Seen { what, at: last.at });
    }
    gravest_message(last, ServerMessage::turns_host_away)
}

/// From the last reply that bears on this GPU. One that cannot tell yields to an earlier refusal.
pub fn last_word<'a>(attachment: &'a Attachment, gpu: Option<&Coproc>) -> Option<Seen<Reason<'a>>> {
    let answered = attachment.exchanges.iter().rev().filter(|exchange| exchange.is_answered());
    let mut words = answered.filter_map(|exchange| Reply { exchange, attachment, gpu }.reason());
    let is_mute = |word: &Seen<Reason>| {
        matches!(
            word.what,
            Reason::Silence(Silence::GpuOnlyRequest)
                | Reason::ServerSaid(ServerMessage::TooRecent { .. })
                | Reason::MixedTasks { warning: Some(_), .. }
        )
    };
    let last = words.next()?;
    if let Reason::MixedTasks { warning: None, .. } | Reason::Silence(Silence::CpuTasksCame) =
        last.what
        && let Some(supply) = attachment.supply_for(gpu).filter(|supply| supply.is_dry())
    {
        let drought = Silence::Drought { requests: supply.empty_replies.count };
        return Some(Seen { what: Reason::Silence(drought), ..last });
    }
    if !is_mute(&last) {
        return Some(last);
    }
    let earlier = words.find(|word| !is_mute(word));
    earlier.filter(|earlier| matches!(earlier.what, Reason::ServerSaid(_))).or(Some(last))
}

/// The other reasons that the reply of this word names. Each would stop the GPU by itself.
pub fn said_beside<'a>(
    word: &Seen<Reason>,
    attachment: &'a Attachment,
    gpu: Option<&Coproc>,
) -> Vec<Seen<Reason<'a>>> {
    let Reason::ServerSaid(said) = word.what else { return Vec::new() };
    let holds_it =
        |exchange: &&Exchange| exchange.messages().any(|(one, _)| std::ptr::eq(one, said));
    let exchange = attachment.exchanges.iter().find(holds_it);
    exchange.map(|exchange| Reply { exchange, attachment, gpu }.messages()).unwrap_or_default()
}

/// The tasks that a state file holds for this GPU.
pub fn queued<'a>(attachment: &Attachment, gpu: Option<&Coproc>) -> Option<Seen<Reason<'a>>> {
    let queue = attachment.queue.as_ref()?;
    let has_tasks = queue.what.held.iter().any(|processor| processor.is(gpu));
    has_tasks.then_some(Seen { what: Reason::HoldsTasks, at: queue.at })
}

/// Whether the input shows that tasks have come for this GPU, at any time.
pub fn had_tasks(attachment: &Attachment, gpu: Option<&Coproc>) -> bool {
    let is_delivery =
        |exchange| Reply { exchange, attachment, gpu }.delivery() == Delivery::ThisGpu;
    queued(attachment, gpu).is_some()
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

/// The disk or memory that a reply without tasks found too small. Unless the server's log traces it
/// to CPU tasks, a GPU's are taken to need as much.
pub fn lack_of_room(exchange: &Exchange) -> Option<Seen<Reason<'_>>> {
    use ServerMessage::{Disk, Memory, NoDiskSpace};
    let is_room =
        |message: &ServerMessage| matches!(message, Disk { .. } | NoDiskSpace | Memory { .. });
    let is_of_gpu_too =
        |message: &ServerMessage| !Logged { exchange, gpu: None }.is_about_others(message);
    gravest_message(exchange, |message| is_room(message) && is_of_gpu_too(message))
        .filter(|_| exchange.tasks() == Some(0))
}

/// The last request that asked for work, where that work was not for this GPU.
pub fn request_for_others<'a>(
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
