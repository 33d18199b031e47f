//! The files in which a server saves requests.

/// A server's debug folder holds replies and logs beside the requests.
pub fn may_be_request(file_name: &str) -> bool {
    let name = file_name.strip_suffix(".gz").unwrap_or(file_name);
    name.contains("sched_request")
        || name.ends_with(".xml") && !name.contains("reply") && !name.contains("plan_class_spec")
}
