//! Which of a scheduler log's reasons are about one GPU. The log tells of every processor at once.

use super::Obstacle;
use crate::host::{Cause, Coproc, Detail, Exchange, Group, Processor, Seen, ServerMessage};
use crate::source::Span;

pub struct Logged<'a, 'gpu> {
    pub exchange: &'a Exchange,
    pub gpu: Option<&'gpu Coproc>,
}

impl<'a> Logged<'a, '_> {
    /// Whether a class may be for this GPU, by its name.
    pub fn may_be_own(&self, class: &str) -> bool {
        Group::of_class_name(class).is_none_or(|group| self.is_own(Processor::Gpu(group)))
    }

    /// Why tasks were kept from this GPU.
    pub fn withheld(&self) -> Option<Seen<Obstacle<'a>>> {
        let own = self.stops().filter(|&(processor, reason, _)| self.stops_gpu(processor, reason));
        let (_, reason, at) =
            own.reduce(|gravest, next| if next.1 < gravest.1 { next } else { gravest })?;
        // The message to the volunteer has the quota before it is scaled, which shows failures.
        let quota = self.exchange.messages().find(|(message, _)| {
            *reason == ServerMessage::QuotaUsed && cause(message) == cause(reason)
        });
        let (reason, at) = quota.unwrap_or((reason, at));
        Some(Seen { what: Obstacle::ServerSaid(reason), at })
    }

    /// Whether the log traces a message to the tasks of other processors alone.
    pub fn is_about_others(&self, message: &ServerMessage) -> bool {
        let mut alike =
            self.stops().filter(|(_, reason, _)| cause(reason) == cause(message)).peekable();
        alike.peek().is_some() && alike.all(|(processor, ..)| !self.is_own(processor))
    }

    /// A class that is named for a GPU of the host comes first, and one for an absent GPU last.
    pub fn rejection(&self) -> Option<Seen<Obstacle<'a>>> {
        let rejections = self.exchange.details.iter().filter_map(|detail| match &detail.what {
            Detail::ClassRejected { class, reason } if self.may_explain(class) => {
                Some((class, reason, detail.at))
            }
            _ => None,
        });
        let (class, reason, at) = rejections.min_by_key(|(class, ..)| {
            let group = Group::of_class_name(class);
            (group.is_some_and(|group| self.is_absent(group)), group.is_none())
        })?;
        Some(Seen { what: Obstacle::LoggedRejection { class, reason }, at })
    }

    fn stops(
        &self,
    ) -> impl Iterator<Item = (Processor, &'a ServerMessage, Option<Span>)> + use<'a> {
        self.exchange.details.iter().filter_map(|detail| match &detail.what {
            Detail::Withheld { processor, reason } => Some((*processor, reason, detail.at)),
            _ => None,
        })
    }

    fn stops_gpu(&self, processor: Processor, reason: &ServerMessage) -> bool {
        use ServerMessage::*;
        let may_ask = self.exchange.asks_for(self.gpu) != Some(false);
        self.is_own(processor)
            && match reason {
                // These are why the client does not ask.
                SwitchedOff { .. } => true,
                AppleGpuUnreported => !self.has_version() && !self.has_other_rejection(),
                ClientTooOld | ClientTooNew => {
                    may_ask && !self.exchange.has(&Detail::VersionFor(processor))
                }
                _ => may_ask,
            }
    }

    /// A rejection explains nothing if another version for the same GPU passed.
    fn may_explain(&self, class: &str) -> bool {
        let is_made_up_for = match Group::of_class_name(class) {
            Some(group) if !self.is_absent(group) => {
                self.exchange.has(&Detail::VersionFor(Processor::Gpu(group)))
            }
            _ => self.has_version(),
        };
        self.may_be_own(class) && !Group::is_cpu_class_name(class) && !is_made_up_for
    }

    /// Whether a class failed that may be for a GPU which the request does hold.
    fn has_other_rejection(&self) -> bool {
        self.exchange.details.iter().any(|detail| match &detail.what {
            Detail::ClassRejected { class, .. } => {
                self.may_explain(class)
                    && Group::of_class_name(class).is_none_or(|group| !self.is_absent(group))
            }
            _ => false,
        })
    }

    fn has_version(&self) -> bool {
        self.exchange.details.iter().any(
            |detail| matches!(detail.what, Detail::VersionFor(processor) if self.is_own(processor)),
        )
    }

    fn is_absent(&self, group: Group) -> bool {
        self.exchange.has(&Detail::GpuAbsent(group))
    }

    /// Where the input names no GPU, the request's GPUs are the ones in question.
    fn is_own(&self, processor: Processor) -> bool {
        let Processor::Gpu(group) = processor else { return processor.is(self.gpu) };
        match (self.gpu, &self.exchange.asked) {
            (Some(gpu), _) => gpu.group == group || gpu.is_apple() && group == Group::AppleGpu,
            (None, Some(asked)) if asked.iter().any(|processor| processor.is(None)) => {
                asked.contains(&processor)
            }
            (None, _) => true,
        }
    }
}

fn cause(message: &ServerMessage) -> Cause {
    message.cause_and_actor().0
}
