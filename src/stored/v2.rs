//! Format 2 is format 3 without history. It differs only in how it holds what befell a task, and a `gpu_usage` of 0.

use serde_json::{Value, json};

use crate::host::{ConfigFault, HostEvent};

/// Its project events that format 3 calls mishaps, under the same names.
const MISHAPS: [&str; 6] = [
    "output_absent",
    "download_failed",
    "over_time_limit",
    "over_memory_limit",
    "over_disk_limit",
    "task_postponed",
];

pub fn zero_gpus() -> HostEvent {
    HostEvent::ConfigFault(ConfigFault::UsageIncomplete { tag: "gpu_usage".to_owned() })
}

pub fn migrate(file: &mut Value) {
    let events = file.pointer_mut("/host/events").and_then(Value::as_array_mut);
    for event in events.into_iter().flatten().filter(|event| *event == "app_config_zero_gpus") {
        *event = json!(zero_gpus());
    }
    let attachments = file.get_mut("attachments").and_then(Value::as_array_mut);
    let lists = attachments.into_iter().flatten().filter_map(|project| project.get_mut("events"));
    for event in lists.filter_map(Value::as_array_mut).flatten() {
        if event.as_str().is_some_and(|name| MISHAPS.contains(&name)) {
            *event = json!({"setback": {"mishap": event, "in_a_row": 1}});
        }
    }
}
