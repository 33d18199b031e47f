//! What one reply shows for one GPU.

use std::cmp::Ordering;

use super::logged::Logged;
use super::{Reason, Silence};
use crate::host::{
    Attachment, Coproc, Detail, Exchange, HoldReason, Processor, Seen, ServerMessage,
};

pub struct Reply<'a, 'gpu> {
    pub exchange: &'a Exchange,
    pub attachment: &'a Attachment,
    pub gpu: Option<&'gpu Coproc>,
}

/// Whom the tasks of a reply were for.
#[derive(PartialEq)]
pub enum Delivery {
    ThisGpu,
    SomeGpu,
    Unclear,
    OthersOnly,
    Nothing,
}

impl<'a> Reply<'a, '_> {
    /// `None` if the reply does not bear on this GPU.
    pub fn reason(&self) -> Option<Seen<Reason<'a>>> {
        if self.exchange.messages().any(|(message, _)| message.turns_host_away()) {
            return None;
        }
        let count = self.exchange.tasks().filter(|&count| count != Exchange::UNCOUNTED);
        let delivery = self.delivery();
        let is_gpu_only = self.exchange.asks_for_cpu() == Some(false);
        let reason = match delivery {
            Delivery::ThisGpu | Delivery::SomeGpu => Reason::TasksCame {
                count: if is_gpu_only { count } else { None },
                is_for_this_gpu: delivery == Delivery::ThisGpu,
            },
            _ if let Some(unreserved) = self.class_without_gpu(delivery != Delivery::Nothing) => {
                return Some(unreserved);
            }
            // The server warns of drivers and classes beside GPU tasks too, so they prove nothing here.
            Delivery::Unclear => {
                Reason::MixedTasks { count, is_eligible: false, warning: self.warning() }
            }
            _ if let Some(stated) = self.stated_reason(&delivery) => return Some(stated),
            _ if !self.may_ask_for_gpu() => return None,
            Delivery::OthersOnly => Reason::Silence(Silence::CpuTasksCame),
            Delivery::Nothing if self.exchange.tasks().is_none() => return None,
            Delivery::Nothing
                if self.exchange.has(&Detail::ServerSaid(ServerMessage::ClassNeedsContainer)) =>
            {
                Reason::Silence(Silence::OnlyContainer)
            }
            Delivery::Nothing if is_gpu_only && !self.attachment.is_anonymous => {
                Reason::Silence(Silence::GpuOnlyRequest)
            }
            Delivery::Nothing => Reason::Silence(Silence::Unexplained),
        };
        Some(Seen { what: reason, at: self.exchange.at })
    }

    /// All that bear on this GPU, the gravest first.
    pub fn messages(&self) -> Vec<Seen<Reason<'a>>> {
        let mut messages: Vec<_> =
            self.exchange.messages().filter(|(message, _)| self.explains(message)).collect();
        messages.sort_by(|(one, _), (other, _)| one.partial_cmp(other).unwrap_or(Ordering::Equal));
        messages
            .into_iter()
            .map(|(message, at)| Seen { what: Reason::ServerSaid(message), at })
            .collect()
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

    pub fn delivery(&self) -> Delivery {
        if self.exchange.tasks().unwrap_or(0) <= 0 {
            return Delivery::Nothing;
        }
        let mut is_ruled_out = false;
        for detail in &self.exchange.details {
            match detail.what {
                Detail::TasksFor(processor) if processor.is(self.gpu) => return Delivery::ThisGpu,
                Detail::NothingFor(processor) if processor.is(self.gpu) => is_ruled_out = true,
                _ => {}
            }
        }
        if is_ruled_out || !self.may_ask_for_gpu() {
            return Delivery::OthersOnly;
        }
        match self.exchange.asked.as_deref() {
            Some([_]) => Delivery::ThisGpu,
            Some(asked) if !asked.contains(&Processor::Cpu) => {
                self.by_state_file().unwrap_or(Delivery::SomeGpu)
            }
            _ => self.by_state_file().unwrap_or(Delivery::Unclear),
        }
    }

    /// The client backs off from a processor for which it asked and got nothing.
    fn by_state_file(&self) -> Option<Delivery> {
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
            Some(Delivery::ThisGpu)
        } else if is_backed_off || !newest.is_empty() {
            Some(Delivery::OthersOnly)
        } else {
            None
        }
    }

    fn class_without_gpu(&self, tasks_came: bool) -> Option<Seen<Reason<'a>>> {
        for detail in &self.exchange.details {
            if let Detail::ReservesNoGpu { class, gpu_type } = &detail.what
                && self.logged().may_be_own(class)
            {
                return Some(Seen {
                    what: Reason::ReservesNoGpu { class, gpu_type, tasks_came },
                    at: detail.at,
                });
            }
        }
        let queue = self.attachment.queue.as_ref()?;
        let class = queue.what.gpu_class_on_cpu.as_deref()?;
        let what = Reason::ReservesNoGpu { class, gpu_type: "", tasks_came };
        (tasks_came && self.logged().may_be_own(class)).then_some(Seen { what, at: queue.at })
    }

    /// A scheduler's log is more exact than a vague message, and less than a precise one.
    fn stated_reason(&self, delivery: &Delivery) -> Option<Seen<Reason<'a>>> {
        let logged = self.logged();
        if let Some(withheld) = logged.withheld() {
            return Some(withheld);
        }
        let message = self.messages().into_iter().next();
        if message.as_ref().is_some_and(|message| !message.what.is_vague()) {
            return message;
        }
        let is_of_interest = *delivery == Delivery::Nothing || self.may_ask_for_gpu();
        if is_of_interest { logged.rejection().or(message) } else { message }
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

pub fn gravest_message(
    exchange: &Exchange,
    counts: impl Fn(&ServerMessage) -> bool,
) -> Option<Seen<Reason<'_>>> {
    let messages = exchange.messages().filter(|(message, _)| counts(message));
    let (message, at) =
        messages.reduce(|gravest, next| if next.0 < gravest.0 { next } else { gravest })?;
    Some(Seen { what: Reason::ServerSaid(message), at })
}
