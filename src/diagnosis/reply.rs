//! What one reply shows for one GPU.

use std::cmp::Ordering;

use super::logged::Logged;
use super::{Obstacle, Silence};
use crate::host::{
    Attachment, Coproc, Detail, Exchange, HoldReason, Processor, Seen, ServerMessage,
};
use crate::source::Sorting;

pub struct Reply<'a, 'gpu> {
    pub exchange: &'a Exchange,
    pub attachment: &'a Attachment,
    pub gpu: Option<&'gpu Coproc>,
}

/// What a reply shows for one GPU.
pub enum Word<'a> {
    Brought(Seen<Delivery<'a>>),
    /// The gravest first. Each would stop the GPU by itself.
    Refused(Vec<Seen<Obstacle<'a>>>),
}

#[derive(Clone, Copy)]
pub enum Delivery<'a> {
    /// With several kinds of GPU in one request, a log does not say which of them got tasks.
    Came { count: Option<i64>, is_for_this_gpu: bool },
    /// A state file lists tasks for the GPU.
    OnBoard,
    /// Tasks came for a request that asked for CPU tasks too.
    Mixed {
        count: Option<i64>,
        /// A limit of the project's that this GPU misses. Other GPU tasks may still come.
        warning: Option<&'a ServerMessage>,
    },
}

impl Delivery<'_> {
    pub fn is_for_gpu(self) -> bool {
        !matches!(self, Self::Mixed { .. })
    }
}

/// Whom the tasks of a reply were for.
#[derive(Clone, Copy, PartialEq)]
pub enum Recipient {
    ThisGpu,
    SomeGpu,
    Unclear,
    OthersOnly,
    Nobody,
}

impl<'a> Reply<'a, '_> {
    /// `None` if the reply does not bear on this GPU.
    pub fn word(&self) -> Option<Word<'a>> {
        if self.exchange.messages().any(|(message, _)| message.turns_host_away()) {
            return None;
        }
        let count = self.exchange.tasks().filter(|&count| count != Exchange::UNCOUNTED);
        let (recipient, at) = (self.recipient(), self.exchange.at);
        let is_gpu_only = self.exchange.asks_for_cpu() == Some(false);
        let brought = |what| Word::Brought(Seen { what, at });
        Some(match recipient {
            Recipient::ThisGpu | Recipient::SomeGpu => brought(Delivery::Came {
                count: count.filter(|_| is_gpu_only),
                is_for_this_gpu: recipient == Recipient::ThisGpu,
            }),
            _ if let Some(class) = self.class_without_gpu(recipient != Recipient::Nobody) => {
                Word::Refused(vec![class])
            }
            // The server warns of drivers and classes beside GPU tasks too, so they prove nothing here.
            Recipient::Unclear => brought(Delivery::Mixed { count, warning: self.warning() }),
            _ if let stated @ [_, ..] = &self.stated_reasons(recipient)[..] => {
                Word::Refused(stated.to_vec())
            }
            _ => {
                Word::Refused(vec![Seen { what: Obstacle::Silence(self.silence(recipient)?), at }])
            }
        })
    }

    fn silence(&self, recipient: Recipient) -> Option<Silence> {
        let is_gpu_only = self.exchange.asks_for_cpu() == Some(false);
        Some(match recipient {
            _ if !self.may_ask_for_gpu() => return None,
            Recipient::OthersOnly => Silence::CpuTasksCame,
            _ if self.exchange.tasks().is_none() => return None,
            _ if self.exchange.has(&Detail::ServerSaid(ServerMessage::ClassNeedsContainer)) => {
                Silence::OnlyContainer
            }
            _ if is_gpu_only && !self.attachment.is_anonymous => Silence::GpuOnlyRequest,
            _ => Silence::Unexplained,
        })
    }

    fn explains(&self, message: &ServerMessage) -> bool {
        self.bears_on_gpu(message) && !self.logged().is_about_others(message)
    }

    fn warning(&self) -> Option<&'a ServerMessage> {
        let mut messages = self.exchange.messages().map(|(message, _)| message);
        messages.find(|message| {
            matches!(message, ServerMessage::GpuMemory { .. } | ServerMessage::DriverTooOld { .. })
                && self.bears_on_gpu(message)
        })
    }

    fn logged(&self) -> Logged<'a, '_> {
        Logged { exchange: self.exchange, gpu: self.gpu }
    }

    fn may_ask_for_gpu(&self) -> bool {
        self.exchange.asks_for(self.gpu) != Some(false)
    }

    pub fn recipient(&self) -> Recipient {
        if self.exchange.tasks().unwrap_or(0) <= 0 {
            return Recipient::Nobody;
        }
        let mut is_ruled_out = false;
        for detail in &self.exchange.details {
            match detail.what {
                Detail::TasksFor(processor) if processor.is(self.gpu) => return Recipient::ThisGpu,
                Detail::NothingFor(processor) if processor.is(self.gpu) => is_ruled_out = true,
                _ => {}
            }
        }
        if is_ruled_out || !self.may_ask_for_gpu() {
            return Recipient::OthersOnly;
        }
        match self.exchange.asked.as_deref() {
            Some([_]) => Recipient::ThisGpu,
            Some(asked) if !asked.contains(&Processor::Cpu) => {
                self.by_state_file().unwrap_or(Recipient::SomeGpu)
            }
            _ => self.by_state_file().unwrap_or(Recipient::Unclear),
        }
    }

    /// The client backs off from a processor for which it asked and got nothing.
    fn by_state_file(&self) -> Option<Recipient> {
        let with_tasks =
            self.attachment.exchanges.iter().rfind(|exchange| exchange.tasks() > Some(0))?;
        if !std::ptr::eq(with_tasks, self.exchange) {
            return None;
        }
        let newest = self.attachment.queue.as_ref().map_or(&[][..], |queue| &queue.what.newest);
        let is_backed_off = self.gpu.is_some()
            && self
                .attachment
                .holds_on(self.gpu)
                .any(|hold| matches!(hold.what.reason, HoldReason::BackedOff { .. }));
        if newest.iter().any(|processor| processor.is(self.gpu)) {
            Some(Recipient::ThisGpu)
        } else if is_backed_off || !newest.is_empty() {
            Some(Recipient::OthersOnly)
        } else {
            None
        }
    }

    fn class_without_gpu(&self, tasks_came: bool) -> Option<Seen<Obstacle<'a>>> {
        for detail in &self.exchange.details {
            if let Detail::ReservesNoGpu { class, gpu_type } = &detail.what
                && self.logged().may_be_own(class)
            {
                return Some(Seen {
                    what: Obstacle::ReservesNoGpu { class, gpu_type, tasks_came },
                    at: detail.at,
                });
            }
        }
        let queue = self.attachment.queue.as_ref()?;
        let class = queue.what.gpu_class_on_cpu.as_deref()?;
        let what = Obstacle::ReservesNoGpu { class, gpu_type: "", tasks_came };
        (tasks_came && self.logged().may_be_own(class)).then_some(Seen { what, at: queue.at })
    }

    /// A scheduler's log is more exact than a vague message, and less than a precise one.
    fn stated_reasons(&self, recipient: Recipient) -> Vec<Seen<Obstacle<'a>>> {
        let logged = self.logged();
        let messages = gravest_first(self.exchange, |message| self.explains(message));
        let is_of_interest = recipient == Recipient::Nobody || self.may_ask_for_gpu();
        let is_vague = messages.first().is_none_or(|message| message.what.is_vague());
        let from_log =
            logged.withheld().or(logged.rejection().filter(|_| is_vague && is_of_interest));
        from_log.map_or(messages, |reason| vec![reason])
    }

    fn bears_on_gpu(&self, message: &ServerMessage) -> bool {
        use ServerMessage::*;
        match message {
            _ if message.is_aside() => false,
            _ if let Some(processor) = message.processor() => processor.is(self.gpu),
            GpuRequired { .. } | AppInfoUnknownApp => true,
            // The others explain why the request as a whole brought nothing.
            _ => self.may_ask_for_gpu() && self.exchange.tasks().unwrap_or(0) == 0,
        }
    }
}

pub fn gravest_first(
    exchange: &Exchange,
    counts: impl Fn(&ServerMessage) -> bool,
) -> Vec<Seen<Obstacle<'_>>> {
    let mut messages: Vec<_> = exchange.messages().filter(|(message, _)| counts(message)).collect();
    messages.order_by(|(one, _), (other, _)| one.partial_cmp(other).unwrap_or(Ordering::Equal));
    messages
        .into_iter()
        .map(|(message, at)| Seen { what: Obstacle::ServerSaid(message), at })
        .collect()
}
