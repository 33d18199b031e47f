//! Attachments and history in format 3. Once it is released, no literal or type here changes.
//!
//! What they hold is stored under the names of its variants, so that a new message needs no line
//! here. `tests/formats/facts-3.json` holds each variant, and so guards those names.

use super::mirror::{Mirror, Unplaced, record, unchanged};
use crate::host::{
    self, Answer, Detail, HoldReason, HostEvent, Processor, ProjectEvent, Time, Trouble,
};

unchanged!(Answer, Detail, HoldReason, HostEvent, Processor, ProjectEvent, Trouble);

record! { Attachment = host::Attachment {
    "name" name: Option<String>,
    "url" url: Option<String>,
    "master_url" master_url: Option<String>,
    "is_hearsay" is_hearsay: bool,
    "is_anonymous" is_anonymous: bool,
    "holds" holds: Vec<Unplaced<Hold>>,
    "exclusions" exclusions: Vec<Unplaced<Exclusion>>,
    "events" events: Vec<Unplaced<ProjectEvent>>,
    "exchanges" exchanges: Vec<Exchange>,
    "queue" queue: Option<Unplaced<Queue>>,
    "app_limits" app_limits: Vec<Unplaced<AppLimit>>,
    "supplies" supplies: Vec<Supply>,
    "history" history: History,
} }

record! { AppLimit = host::AppLimit {
    "app" app: Option<String>,
    "class" class: Option<String>,
    "cpu_usage" cpu_usage: Option<f64>,
    "max_concurrent" max_concurrent: Option<i64>,
    "gpu_usage" gpu_usage: Option<f64>,
} }

record! { Supply = host::Supply {
    "processor" processor: Processor,
    "has_come" has_come: bool,
    "empty_replies" empty_replies: Times,
    "mixed_replies" mixed_replies: i64,
} }

record! { History = host::History {
    "episodes" episodes: Vec<Episode>,
} without marks }

record! { Episode = host::Episode {
    "trouble" trouble: Trouble,
    "processor" processor: Option<Processor>,
    "times" times: Times,
} }

record! { Times = host::Times {
    "first" first: Option<Time>,
    "last" last: Option<Time>,
    "count" count: i64,
} without first_at, last_at, ended }

record! { Hold = host::Hold {
    "processor" processor: Option<Processor>,
    "reason" reason: HoldReason,
} }

record! { Exclusion = host::Exclusion {
    "gpu_type" gpu_type: Option<String>,
    "device" device: Option<i64>,
    "is_for_all_apps" is_for_all_apps: bool,
    "app" app: Option<String>,
} }

record! { Batch = host::Batch {
    "app" app: String,
    "processor" processor: Processor,
    "class" class: String,
    "tasks" tasks: i64,
    "running" running: i64,
    "gpus" gpus: f64,
    "cpus" cpus: f64,
    "memory" memory: f64,
} }

record! { Queue = host::Queue {
    "held" held: Vec<Processor>,
    "newest" newest: Vec<Processor>,
    "succeeded" succeeded: Vec<Processor>,
    "gpu_class_on_cpu" gpu_class_on_cpu: Option<String>,
    "batches" batches: Vec<Batch>,
} }

record! { Exchange = host::Exchange {
    "asked" asked: Option<Vec<Processor>>,
    "answer" answer: Answer,
    "details" details: Vec<Unplaced<Detail>>,
} without at }
