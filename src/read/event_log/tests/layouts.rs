//! Writes one log in every layout, and checks that all read alike.

use crate::host::{Attachment, Host};
use crate::read::testing::document;

/// A log's line. The client's own have no project.
pub struct Line<'a> {
    pub project: &'a str,
    pub message: &'a str,
}

struct Entry<'a> {
    number: usize,
    /// Minute and second.
    clock: String,
    project: &'a str,
    message: &'a str,
}

const LAYOUTS: [fn(&Entry) -> String; 20] = [
    stdout,
    |entry| format!("Jun 12 21:{} pc boinc[1432]: {}", entry.clock, stdout(entry)),
    |entry| format!("2025-06-12T21:{}.123456+02:00 pc boinc[7]: {}", entry.clock, stdout(entry)),
    |entry| format!("Jun 12 21:{} pc boinc: {}", entry.clock, stdout(entry)),
    |Entry { number, clock, project, message }| {
        format!("{number}: 12-Jun-2025 21:{clock} (user notification) [{project}] {message}")
    },
    |entry| manager(entry, "6/12/2025 9:{} PM"),
    |entry| manager(entry, "12.06.2025 21:{}"),
    |entry| manager(entry, "Thu 12 Jun 2025 09:{} PM CEST"),
    |entry| manager(entry, "Thu Jun 12 21:{} 2025"),
    |entry| manager(entry, "12/06/2025 9:{} p. m."),
    |entry| manager(entry, "2025. 6. 12. 오후 9:{}"),
    |entry| manager(entry, "2025年06月12日 星期四 21时15分00秒"),
    |entry| manager(entry, "Чт 12 июн 2025 21:{}"),
    |Entry { clock, project, message, .. }| format!("6/12/2009 9:{clock} PM\t{project}\t{message}"),
    boinc_tasks,
    |entry| format!("pc\t{}", boinc_tasks(entry)),
    |entry| format!("{}pc", boinc_tasks(entry)),
    |entry| rpc(entry, "\n"),
    |entry| rpc(entry, ""),
    |entry| rpc(entry, "").replace('\n', ""),
];

fn stdout(Entry { clock, project, message, .. }: &Entry) -> String {
    let project = if project.is_empty() { "---" } else { project };
    format!("12-Jun-2025 21:{clock} [{project}] {message}")
}

fn manager(entry: &Entry, time: &str) -> String {
    format!("{} | {} | {}", time.replace("{}", &entry.clock), entry.project, entry.message)
}

fn boinc_tasks(Entry { number, clock, project, message }: &Entry) -> String {
    format!("{number}\t{project}\t6/12/2025 9:{clock} PM\t{message}\t")
}

fn rpc(Entry { number, project, message, .. }: &Entry, gap: &str) -> String {
    format!(
        "<msg>\n <project>{project}</project>\n <pri>1</pri>\n <seqno>{number}</seqno>\n \
         <body><![CDATA[{gap}{message}{gap}]]></body>\n <time>{}</time>\n</msg>",
        1_749_719_700 + number
    )
}

/// What the lines say, without their places. Every layout must agree, in either order.
pub fn read(lines: &[Line]) -> (Host, Vec<Attachment>) {
    let mut agreed: Option<(Host, Vec<Attachment>)> = None;
    for layout in LAYOUTS {
        let write = |(index, &Line { project, message }): (usize, &Line)| {
            let clock = format!("{:02}:{:02}", 15 + index / 60, index % 60);
            layout(&Entry { number: index + 1, clock, project, message })
        };
        let mut written: Vec<_> = lines.iter().enumerate().map(write).collect();
        let shows_order = !written[0].contains("21时");
        for _ in 0..if shows_order { 2 } else { 1 } {
            let text = written.join("\n");
            let mut document = document(&text);
            document.host.gpus.sort_by_key(|gpu| gpu.number);
            let facts = crate::stored::unplaced(&document.host, &document.attachments);
            let (host, attachments) = agreed.get_or_insert_with(|| facts.clone());
            assert_eq!(facts.1, *attachments, "\n{text}");
            assert_eq!(facts.0, *host, "\n{text}");
            written.reverse();
        }
    }
    agreed.unwrap()
}

pub fn of_project<'a>(project: &'a str, messages: &[&'a str]) -> Vec<Line<'a>> {
    messages.iter().map(|message| Line { project, message }).collect()
}

#[test]
fn a_layout_gives_the_lines_time_or_none() {
    let entry = Entry {
        number: 1,
        clock: "15:07".to_owned(),
        project: "Alpha",
        message: "work fetch suspended by user",
    };
    let time_in = |layout: fn(&Entry) -> String| {
        document(&layout(&entry)).attachments[0].history.episodes[0].times.first
    };
    let times = LAYOUTS.map(time_in);
    assert!(
        times.iter().flatten().all(|time| time.to_string() == "2025-06-12T21:15:07"),
        "{times:?}"
    );
    // The others can be read in two ways, name no month that is known, or are in UTC.
    let with_time: Vec<_> = (0..times.len()).filter(|&index| times[index].is_some()).collect();
    assert_eq!(with_time, [0, 1, 2, 3, 4, 6, 7, 8, 10]);
}
