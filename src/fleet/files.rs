//! What a file's name tells of it.

/// A server's debug folder holds replies and logs beside the requests.
pub fn may_be_request(file_name: &str) -> bool {
    let name = file_name.to_ascii_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    name.contains("sched_request")
        || name.ends_with(".xml") && !name.contains("reply") && !name.contains("plan_class_spec")
}

/// Whether a file that the user picked is worth a look as a host table or an export.
pub fn may_be_list(file_name: &str) -> bool {
    !file_name.contains("sched_request")
}
