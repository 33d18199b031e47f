//! Text inside a document is no document: a task can print anything, a spec and a log included.

use crate::source::Sorting;
use std::ops::Range;

use memchr::memmem;

/// What each `<stderr_out>` and `<stderr_txt>` holds. One that is cut off ends with its paragraph.
pub fn task_output(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for name in ["stderr_out", "stderr_txt"] {
        for Content { range, is_closed } in contents(text, name) {
            let content = &text[range.clone()];
            if is_closed {
                ranges.push(range);
            } else if content.trim_start_matches(' ').starts_with('\n') {
                let length = content.find("\n\n").unwrap_or(content.len());
                ranges.push(range.start..range.start + length);
            }
        }
    }
    ranges.order_by_key(|range| range.start);
    ranges.dedup_by(|inner, outer| {
        let is_inside = inner.start <= outer.end;
        if is_inside {
            outer.end = outer.end.max(inner.end);
        }
        is_inside
    });
    ranges
}

/// What the client's and the scheduler's files hold, where their end is in view.
pub fn in_host_files(text: &str) -> Vec<Range<usize>> {
    if memchr::memchr(b'<', text.as_bytes()).is_none() {
        return Vec::new();
    }
    let roots = ["scheduler_request", "scheduler_reply", "client_state", "app_init_data"];
    let all = roots.into_iter().flat_map(|name| contents(text, name));
    all.filter(|content| content.is_closed).map(|content| content.range).collect()
}

struct Content {
    /// Without an end tag, up to the next element of the same name.
    range: Range<usize>,
    is_closed: bool,
}

fn contents(text: &str, name: &str) -> Vec<Content> {
    let (opening, closing) = (format!("<{name}>"), format!("</{name}>"));
    let tags: Vec<_> = memmem::find_iter(text.as_bytes(), &opening).collect();
    let mut contents = Vec::new();
    for (index, tag) in tags.iter().enumerate() {
        let start = tag + opening.len();
        let limit = tags.get(index + 1).copied().unwrap_or(text.len());
        let length = text[start..limit].find(&closing);
        let end = length.map_or(limit, |length| start + length);
        contents.push(Content { range: start..end, is_closed: length.is_some() });
    }
    contents
}

#[cfg(test)]
mod tests {
    use crate::host::{HostEvent, Version};
    use crate::read::Kind;
    use crate::read::testing::{document, kinds};

    const CLASS: &str = "<plan_class><name>x</name><gpu_type>nvidia</gpu_type></plan_class>";
    const OTHER_DOCUMENTS: &str = "<coproc><type>X</type><count>1</count></coproc>\n\
        12-Jun-2025 09:15:00 [---] Starting BOINC client version 8.0.2 for windows_x86_64\n\
        [version] Checking plan class 'x'\n\
        app,platform,version_num,plan_class\n\
        process exited with code 1\n";

    #[test]
    fn a_results_stderr_belongs_to_the_file_that_holds_it() {
        let result = format!("<result>\n<stderr_out>\n{CLASS}\n{OTHER_DOCUMENTS}");
        for (root, kind) in
            [("scheduler_request", Kind::Request), ("client_state", Kind::ClientState)]
        {
            let cut_off = format!("<{root}>\n<platform_name>p</platform_name>\n{result}");
            assert_eq!(kinds(&cut_off), [kind]);
            assert_eq!(kinds(&format!("{cut_off}</stderr_out>\n</result>\n</{root}>")), [kind]);
        }
    }

    #[test]
    fn a_tasks_stderr_is_only_the_tasks_output() {
        let stderr = format!("<stderr_txt>\n{CLASS}\n{OTHER_DOCUMENTS}</stderr_txt>");
        let pasted = format!("<core_client_version>7.20.5</core_client_version>\n{stderr}");
        for text in [format!("<result><stderr_out>{pasted}</stderr_out></result>"), pasted] {
            assert_eq!(kinds(&text), [Kind::TaskOutput]);
            let host = document(&text).host;
            assert_eq!(host.machine.client.value(), Some(Version(7, 20, 5)));
            assert!(host.saw(&HostEvent::TaskFailed { exit_code: Some(1) }));
        }
    }

    #[test]
    fn a_class_in_a_servers_message_is_no_spec() {
        let reply = format!("<scheduler_reply><message>{CLASS}</message></scheduler_reply>");
        assert_eq!(kinds(&reply), [Kind::Reply]);
        assert_eq!(kinds(&format!("{reply}\n{CLASS}")), [Kind::Reply, Kind::Spec]);
    }

    #[test]
    fn a_log_behind_a_cut_off_stderr_is_read() {
        let text = "<stderr_txt>\nSIGSEGV: segmentation violation\n\nNo usable GPUs found";
        assert_eq!(kinds(text), [Kind::EventLog, Kind::TaskOutput]);
        assert_eq!(kinds("I have no <stderr_txt> yet.\nNo usable GPUs found"), [Kind::EventLog]);
    }
}
