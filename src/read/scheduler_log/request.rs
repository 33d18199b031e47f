//! The entries of one request, gathered into an exchange.

use super::gate_reason;
use super::versions::{Versions, id_after, note_unknown_class, note_unreadable_spec};
use crate::host::{
    Answer, Attachment, BUDA_WRAPPER, Detail, Exchange, Fact, Group, HostEvent, Processor,
    ServerMessage, Time, Version,
};
use crate::read::{Document, Kind};
use crate::source::Span;

/// A type in `app_info.xml`. The line comes before `Request:`.
const UNKNOWN_TYPE: &str = "UNKNOWN COPROC TYPE ";
const BAD_SPEC: &str = "Error parsing plan class spec file";
/// It follows the GPU's maker, and has no line end.
pub const NOT_IN_WSL: &str = " GPU not supported in WSL";
/// Lines of a request with which an excerpt can begin.
const FIRST_LINES: [&str; 6] =
    ["[version]", "[send_job]", "[quota] [AV#", "Sending reply to [HOST#", UNKNOWN_TYPE, BAD_SPEC];
const MOST_PROCESSORS: usize = 16;

/// One request. A busy log has very many, so this is far smaller than a [`Document`].
pub struct LoggedRequest {
    /// Only to choose a request by; it is never reported.
    pub host_id: Option<i64>,
    pub client: Option<Version>,
    pub at: Span,
    /// By the server's clock.
    pub time: Option<Time>,
    /// Those that it has, asked for or not. Only a debug log tells.
    pub processors: Vec<Processor>,
    request_line: Option<Span>,
    exchange: Exchange,
    versions: Versions,
    is_anonymous: bool,
    /// An Apple GPU that `app_info.xml` names by its model.
    apple_model: Option<(String, Span)>,
    /// How many tasks the log shows for a processor that it lets one tell.
    tasks_placed: i64,
    is_variant_sent: bool,
}

/// A host may be turned away before any `Request:` line, and one process may serve many requests.
pub fn starts_another(line: &str, open: Option<&LoggedRequest>) -> bool {
    let open = open.filter(|request| !request.exchange.is_answered());
    if line.starts_with("Request:") {
        return !open.is_some_and(LoggedRequest::awaits_request_line);
    }
    open.is_none()
        && (FIRST_LINES.iter().any(|start| line.starts_with(start))
            || amount_asked(line).is_some()
            || limited_processor(line).is_some()
            || gate_reason::of_request(line).is_some())
}

impl LoggedRequest {
    pub(super) fn new(at: Span, time: Option<Time>) -> Self {
        Self {
            host_id: None,
            client: None,
            at,
            time,
            processors: Vec::new(),
            request_line: None,
            exchange: Exchange { at: Some(at), ..Exchange::default() },
            versions: Versions::default(),
            is_anonymous: false,
            apple_model: None,
            tasks_placed: 0,
            is_variant_sent: false,
        }
    }

    /// What is wrong with `app_info.xml` or `buda_apps/` is logged before that line.
    fn awaits_request_line(&self) -> bool {
        let has_skipped = self.exchange.has(&Detail::ServerSaid(ServerMessage::BudaFileSkipped));
        self.request_line.is_none() && (self.is_anonymous || has_skipped)
    }

    pub(super) fn add(&mut self, line: &str, at: Span) {
        self.at = self.at.to(at);
        // Most lines of a debug log come again for each job in the cache.
        if let Some(words) =
            line.strip_prefix("[version] ").filter(|words| Versions::is_routine(words))
        {
            return self.versions.add_routine(words, at, &mut self.exchange);
        }
        self.host_id = self.host_id.or_else(|| id_after(line, "[HOST#"));
        let exchange = &mut self.exchange;
        if line.starts_with("Request:") {
            let client = line.split_once("] client ").and_then(|(_, rest)| rest.split(' ').next());
            self.client = client.and_then(Version::parse);
            self.request_line = Some(at);
        } else if let Some(reason) = gate_reason::of_request(line) {
            exchange.note(Detail::ServerSaid(reason), Some(at));
        } else if let Some(words) = line.strip_prefix("[version]") {
            self.versions.add(words.trim(), at, exchange);
        } else if line.starts_with("[send_job] est_dur ") {
            self.place_variant(line.contains("est_gpu_secs"), at);
        } else if let Some(words) = line.strip_prefix("[send_job]") {
            self.versions.add_job(words.trim(), at, exchange);
        } else if line.starts_with("[quota] [AV#") {
            self.versions.add(line.trim_start_matches("[quota] "), at, exchange);
        } else if let Some(processor) = limited_processor(line) {
            let reason = ServerMessage::InProgressLimit;
            exchange.note(Detail::Withheld { processor, reason }, Some(at));
        } else if let Some((processor, is_asked)) = amount_asked(line) {
            let asked = exchange.asked.get_or_insert_default();
            if self.processors.len() < MOST_PROCESSORS {
                self.processors.push(processor);
                asked.extend(is_asked.then_some(processor));
            }
        } else if let Some(words) = line.strip_prefix("[send] Sending app_version ") {
            self.add_task(words, at);
        } else if line.starts_with("[send] Anonymous platform app versions") {
            self.is_anonymous = true;
        } else if let Some(name) = line.strip_prefix(UNKNOWN_TYPE) {
            self.is_anonymous = true;
            self.apple_model =
                apple_model(name).map(|model| (model, at)).or(self.apple_model.take());
        } else if line.starts_with("[send] no app versions for client resources") {
            // The anonymous platform needs none of the project's versions.
            if !self.is_anonymous {
                exchange.note(Detail::ServerSaid(ServerMessage::NoAppForHardware), Some(at));
            }
        } else if let Some(name) = line.strip_suffix(NOT_IN_WSL) {
            let processor = Processor::logged_as(&format!("{name} GPU"));
            exchange
                .note(Detail::Withheld { processor, reason: ServerMessage::GpuNotInWsl }, Some(at));
        } else if let Some(class) = line.strip_prefix("Unknown plan class: ") {
            note_unknown_class(class, exchange, at);
        } else if line.starts_with(BAD_SPEC) {
            note_unreadable_spec(exchange, at);
        } else if line.starts_with("Sending reply") && !exchange.is_answered() {
            exchange.answer = Answer::Replied { tasks: id_after(line, "]:") };
            exchange.at = Some(at);
        }
    }

    /// `words` are the app, two numbers and the class, which may be empty.
    fn add_task(&mut self, words: &str, at: Span) {
        let Some((version, _)) = words.split_once(';') else { return };
        let mut words = version.split_whitespace();
        self.is_variant_sent = words.next() == Some(BUDA_WRAPPER);
        if !self.is_variant_sent
            && let Some(processor) = self.versions.processor_of(words.nth(2).unwrap_or_default())
        {
            self.place_task(processor, at);
        }
    }

    /// A BUDA task is logged with its wrapper's class, and only a later line tells GPU from CPU.
    fn place_variant(&mut self, is_for_gpu: bool, at: Span) {
        if !std::mem::take(&mut self.is_variant_sent) {
            return;
        }
        let asked = self.exchange.asked.iter().flatten().copied();
        let gpus: Vec<_> = asked.filter(|processor| processor.is(None)).collect();
        match gpus[..] {
            _ if !is_for_gpu => self.place_task(Processor::Cpu, at),
            [only] => self.place_task(only, at),
            _ => {}
        }
    }

    fn place_task(&mut self, processor: Processor, at: Span) {
        // A task is only sent for what was asked, so otherwise the class's name misleads.
        if self.exchange.asked.as_ref().is_none_or(|asked| asked.contains(&processor)) {
            self.tasks_placed += 1;
            self.exchange.note(Detail::TasksFor(processor), Some(at));
        }
    }

    pub fn document(&self) -> Document {
        let mut document = Document::new(Kind::SchedulerLog, self.at);
        document.host.machine.client =
            Fact::seen(self.client, self.request_line.unwrap_or(self.at));
        // From 8.0 on the client has no such type, and throws those tasks away.
        if let Some((model, at)) = &self.apple_model
            && self.has_apple_gpu_type() == Some(true)
        {
            document.host.record(HostEvent::MissingType(model.clone()), Some(*at));
        }
        document.attachments.push(self.attachment());
        document
    }

    pub fn attachment(&self) -> Attachment {
        Attachment {
            exchanges: vec![self.finished_exchange()],
            is_anonymous: self.is_anonymous,
            ..Attachment::default()
        }
    }

    fn has_apple_gpu_type(&self) -> Option<bool> {
        self.client.map(|client| client >= Version::APPLE_GROUP)
    }

    fn finished_exchange(&self) -> Exchange {
        let mut exchange = self.exchange.clone();
        self.versions.note_rejection(&mut exchange);
        if exchange.tasks().is_some_and(|count| (1..=self.tasks_placed).contains(&count)) {
            note_unserved(&mut exchange);
        }
        // An excerpt may stop before the reply, and still tell what was decided.
        let tasks = exchange.tasks().or((self.tasks_placed > 0).then_some(Exchange::UNCOUNTED));
        // Without debug lines, a request that only reports looks like one that was refused.
        let is_mute = exchange.asked.is_none() && exchange.details.is_empty() && tasks == Some(0);
        exchange.answer = Answer::Replied { tasks: tasks.filter(|_| !is_mute) };

        let no_apple_gpu = Detail::GpuAbsent(Group::AppleGpu);
        if let Some(absent) = exchange.details.iter().find(|detail| detail.what == no_apple_gpu)
            && self.has_apple_gpu_type() == Some(false)
        {
            let processor = Processor::Gpu(Group::AppleGpu);
            let at = absent.at;
            exchange.note(
                Detail::Withheld { processor, reason: ServerMessage::AppleGpuUnreported },
                at,
            );
        }
        exchange
    }
}

/// Where every task is accounted for, the other GPUs got none.
fn note_unserved(exchange: &mut Exchange) {
    for processor in Group::NAMED.map(Processor::Gpu) {
        if !exchange.has(&Detail::TasksFor(processor)) {
            exchange.note(Detail::NothingFor(processor), exchange.at);
        }
    }
}

/// A processor, and whether the request asks for its tasks.
fn amount_asked(line: &str) -> Option<(Processor, bool)> {
    let (name, amount) = line.strip_prefix("[send] ")?.split_once(": req ")?;
    Some((Processor::logged_as(name), !amount.starts_with("0.00 sec, 0.00")))
}

fn limited_processor(line: &str) -> Option<Processor> {
    let (name, _) =
        line.strip_prefix("[quota] reached limit on ")?.split_once(" jobs in progress")?;
    Some(Processor::logged_as(name))
}

/// Built anew from its parts, so that nothing else of the line is kept.
fn apple_model(name: &str) -> Option<String> {
    let mut words = name.strip_prefix("Apple M")?.split(' ');
    let generation: u8 = words.next()?.parse().ok()?;
    Some(match words.next() {
        Some(size @ ("Pro" | "Max" | "Ultra")) => format!("Apple M{generation} {size}"),
        _ => format!("Apple M{generation}"),
    })
}
