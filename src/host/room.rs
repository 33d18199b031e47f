//! What a request says of the host's room for more work.

use super::Group;
use super::fact::facts;

facts! {
    /// Amounts of disk are in bytes.
    Room {
        disk_free: f64,
        disk_total: f64,
        disk_used_by_boinc: f64,
        disk_to_leave: f64,
        /// 0 is no limit.
        disk_most: f64,
        disk_most_percent: f64,
        /// In bytes a second, or 0 if not measured.
        download_speed: f64,
        /// The share of all time in which CPU tasks run.
        cpu_share: f64,
        gpu_share: f64,
        backlogs: Vec<Backlog>,
        tasks: Vec<HeldTasks>,
        wishes: Vec<Wish>,
    }
}

/// How long a processor is busy with the tasks that it has.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Backlog {
    /// `None` for the CPU.
    pub group: Option<Group>,
    pub seconds: f64,
}

/// How much work a request asks for, for one processor.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Wish {
    /// `None` for the CPU.
    pub group: Option<Group>,
    pub seconds: f64,
    pub idle_devices: f64,
}

/// This project's tasks in progress, of one app version.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct HeldTasks {
    /// The place in the request's own list of app versions.
    pub version: Option<i64>,
    pub plan_class: String,
    pub count: i64,
}
