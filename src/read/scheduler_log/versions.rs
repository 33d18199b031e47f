//! Follows the scheduler's search for an app version, to tell which processor each line is about.

use std::collections::BTreeMap;

use super::{class_reason, gate_reason};
use crate::host::{Detail, Exchange, Group, Processor, ServerMessage, leading_integer};
use crate::source::Span;

/// Far more than a project has.
const MOST_VERSIONS: usize = 500;

/// Lines that show that the scheduler is done with a class.
const AFTER_CLASS: &[&str] =
    &["Best ", "returning", "get_app_version", "looking for", "Comparing", "Not selected"];

#[derive(Default)]
pub struct Versions {
    /// The class that is being checked. A version without one is for the CPU.
    checking: Option<String>,
    /// Why that class failed, if it has.
    reason: Option<(String, Span)>,
    /// An excerpt may start behind the line that names a class.
    is_search_seen: bool,
    /// By the version's id.
    classes: BTreeMap<i64, String>,
    /// Where the log says what a class is for, which its name only suggests.
    processors: BTreeMap<String, Processor>,
    /// The class of the version that the jobs are tried with.
    chosen: Option<String>,
    /// A job needs a 64-bit version, and none has been looked at since.
    wants_64_bits: Option<Span>,
}

impl Versions {
    pub fn processor_of(&self, class: &str) -> Option<Processor> {
        if let Some(&processor) = self.processors.get(class) {
            Some(processor)
        } else if class.is_empty() || Group::is_cpu_class_name(class) {
            Some(Processor::Cpu)
        } else {
            Group::of_class_name(class).map(Processor::Gpu)
        }
    }

    /// `words` follow `[version]`, or `[quota]` in a line about a version.
    pub fn add(&mut self, words: &str, at: Span, exchange: &mut Exchange) {
        if let Some(class) = name_between(words, "Checking plan class '", '\'') {
            self.end_class(exchange);
            self.checking = Some(class);
            self.wants_64_bits = None;
            if words.contains(" bad 1") {
                note_unreadable_spec(exchange, at);
            }
        } else if let Some((id, rest)) = words.strip_prefix("[AV#").and_then(leading_integer) {
            self.add_verdict(id, rest.trim_start_matches([']', ' ']), at, exchange);
        } else if let Some((_, gpu_type)) = words.split_once("unknown GPU supplied:") {
            let class = self.checking.clone().unwrap_or_default();
            self.learn(&class, Processor::Cpu);
            // Nothing marks the end of the type, so only its first word is certain.
            let gpu_type = plain_name(gpu_type.split_whitespace().next().unwrap_or_default());
            exchange.note(Detail::ReservesNoGpu { class, gpu_type }, Some(at));
        } else if let Some(id) = id_after(words, "Best app version is now AV") {
            self.reason = None;
            self.class_of(id);
            self.checking = None;
            self.wants_64_bits = None;
        } else if words.starts_with("job needs 64-bit app version") {
            self.wants_64_bits = Some(at);
        } else if AFTER_CLASS.iter().any(|start| words.starts_with(start)) {
            self.add_routine(words, at, exchange);
        } else if let Some(reason) = class_reason::recognise(words) {
            self.reason = Some((reason, at));
            let group = self.checking.as_deref().and_then(Group::of_class_name);
            if let Some(group) = group.filter(|_| class_reason::finds_no_gpu(words)) {
                exchange.note(Detail::GpuAbsent(group), Some(at));
            }
        }
    }

    /// `words` follow `[send_job]`.
    pub fn add_job(&self, words: &str, at: Span, exchange: &mut Exchange) {
        if let Some(reason) = gate_reason::of_job(words) {
            self.note_stop(self.chosen.as_deref(), reason, at, exchange);
        }
    }

    pub fn is_routine(words: &str) -> bool {
        words.starts_with("get_app_version") || words.starts_with("returning cached")
    }

    pub fn add_routine(&mut self, words: &str, at: Span, exchange: &mut Exchange) {
        self.end_class(exchange);
        self.add_outcome(words, at, exchange);
    }

    /// Of the class that is being checked.
    pub fn note_rejection(&self, exchange: &mut Exchange) {
        if let Some((reason, at)) = self.reason.clone() {
            let class = self.checking.clone().unwrap_or_default();
            exchange.note(Detail::ClassRejected { class, reason }, Some(at));
        }
    }

    fn end_class(&mut self, exchange: &mut Exchange) {
        self.note_rejection(exchange);
        (self.checking, self.reason) = (None, None);
    }

    /// What became of one version. Any word but a rejection shows that its class passed.
    fn add_verdict(&mut self, id: i64, words: &str, at: Span, exchange: &mut Exchange) {
        self.wants_64_bits = None;
        if words.contains("returned false") {
            self.checking = name_between(words, "app_plan(", ')').or(self.checking.take());
            self.reason.get_or_insert((String::new(), at));
            return self.end_class(exchange);
        }
        // Some servers do not log "returned false", so this line may be about the next version.
        if self.reason.is_some() {
            self.end_class(exchange);
        }
        let class = self.class_of(id);
        self.checking = None;
        if let Some((name, _)) =
            words.strip_prefix("Don't need ").and_then(|rest| rest.split_once(" jobs"))
        {
            self.learn(&class.unwrap_or_default(), Processor::logged_as(name));
        } else if let Some((_, name)) = words.split_once("version - user prefs say no ") {
            let processor = Processor::logged_as(name);
            let reason = ServerMessage::SwitchedOff { processor };
            exchange.note(Detail::Withheld { processor, reason }, Some(at));
        } else if let Some(reason) = gate_reason::of_version(words) {
            self.note_stop(class.as_deref(), reason, at, exchange);
        }
    }

    fn add_outcome(&mut self, words: &str, at: Span, exchange: &mut Exchange) {
        if words.starts_with("looking for") {
            self.is_search_seen = true;
        } else if words.starts_with("returning NULL") {
            if let Some(at) = self.wants_64_bits.take() {
                exchange.note(Detail::ServerSaid(ServerMessage::Needs64Bits), Some(at));
            }
        } else if words.starts_with("Best version of") || words.starts_with("returning cached") {
            self.wants_64_bits = None;
            let id = words.rsplit_once('#').and_then(|(_, id)| leading_integer(id));
            let chosen = id.and_then(|(id, _)| self.classes.get(&id));
            if chosen == self.chosen.as_ref() {
                return;
            }
            self.chosen = chosen.cloned();
            if let Some(processor) = self.chosen.as_ref().and_then(|own| self.processor_of(own)) {
                exchange.note(Detail::VersionFor(processor), Some(at));
            }
        }
    }

    /// The first line about a version follows the check of its class, if it has one.
    fn class_of(&mut self, id: i64) -> Option<String> {
        if let Some(class) = self.classes.get(&id) {
            return Some(class.clone());
        }
        let class = self.checking.clone().or(self.is_search_seen.then(String::new))?;
        if self.classes.len() < MOST_VERSIONS {
            self.classes.insert(id, class.clone());
        }
        Some(class)
    }

    fn learn(&mut self, class: &str, processor: Processor) {
        if !class.is_empty() && self.processors.len() < MOST_VERSIONS {
            self.processors.insert(class.to_owned(), processor);
        }
    }

    fn note_stop(
        &self,
        class: Option<&str>,
        reason: ServerMessage,
        at: Span,
        exchange: &mut Exchange,
    ) {
        let detail = match class.and_then(|class| self.processor_of(class)) {
            Some(processor) => Detail::Withheld { processor, reason },
            // One version's need of a newer client does not turn the host away.
            None if reason.turns_host_away() => {
                Detail::ServerSaid(ServerMessage::ClassNeedsNewerClient)
            }
            None => Detail::ServerSaid(reason),
        };
        exchange.note(detail, Some(at));
    }
}

/// Every class then fails, so what is sent is for the CPU.
pub fn note_unreadable_spec(exchange: &mut Exchange, at: Span) {
    let processor = Processor::AnyGpu;
    let reason = ServerMessage::SpecUnreadable;
    exchange.note(Detail::Withheld { processor, reason }, Some(at));
    exchange.note(Detail::NothingFor(processor), Some(at));
}

pub fn note_unknown_class(name: &str, exchange: &mut Exchange, at: Span) {
    let class = plain_name(name.split_whitespace().next().unwrap_or_default());
    let reason = "the server does not know the class".to_owned();
    exchange.note(Detail::ClassRejected { class, reason }, Some(at));
}

pub fn id_after(words: &str, label: &str) -> Option<i64> {
    leading_integer(words.split_once(label)?.1).map(|(id, _)| id)
}

fn name_between(words: &str, open: &str, close: char) -> Option<String> {
    Some(plain_name(words.split_once(open)?.1.split_once(close)?.0))
}

/// A class or a GPU type. Anything else has come from around the log.
fn plain_name(text: &str) -> String {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || " _-.+()".contains(character);
    let name = text.trim();
    if name.len() <= 64 && name.chars().all(is_plain) { name.to_owned() } else { String::new() }
}
