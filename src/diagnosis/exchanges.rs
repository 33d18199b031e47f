//! What a project's replies show for one GPU.

use super::reply::{Delivery, Reply, gravest_message};
use super::{Reason, Silence};
use crate::host::{Answer, Attachment, Coproc, Exchange, Seen, ServerMessage};

/// The last request failed, or the server would not deal with the host at all.
pub fn turned_away(attachment: &Attachment) -> Option<Seen<Reason<'_>>> {
    let last = attachment.exchanges.iter().rfind(|exchange| exchange.answer != Answer::Unseen)?;
    if let Answer::Failed(failure) = last.answer {
        return Some(Seen { what: Reason::Failed(failure), at: last.at });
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
    if !is_mute(&last) {
        return Some(last);
    }
    let earlier = words.find(|word| !is_mute(word));
    earlier.filter(|earlier| matches!(earlier.what, Reason::ServerSaid(_))).or(Some(last))
}

/// Whether any reply in the input brought tasks for this GPU.
pub fn ever_delivered(attachment: &Attachment, gpu: Option<&Coproc>) -> bool {
    attachment
        .exchanges
        .iter()
        .any(|exchange| Reply { exchange, attachment, gpu }.delivery() == Delivery::ThisGpu)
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
