//! What a file's name tells of it.

/// A server's debug folder holds replies and logs beside the requests.
pub fn may_be_request(file_name: &str) -> bool {
    let name = file_name.to_ascii_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    name.contains("sched_request")
        || name.ends_with(".xml") && !name.contains("reply") && !name.contains("plan_class_spec")
}

/// Whether a file is worth a look as a table, an export or a log. In a folder, the many files of a
/// server's debug folder and hidden ones are not.
pub fn may_be_list(file_name: &str, is_in_folder: bool) -> bool {
    let is_of_debugging = file_name.contains("sched_") || file_name.starts_with('.');
    let is_plain_xml =
        may_be_request(file_name) && !file_name.to_ascii_lowercase().starts_with("host");
    !file_name.contains("sched_request") && !(is_in_folder && (is_of_debugging || is_plain_xml))
}
