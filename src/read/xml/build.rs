//! Builds the element tree from quick-xml's events, carrying on behind any damage.

use memchr::memmem;
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::error::{Limit, Result};
use crate::source::prefix;

pub struct Node<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub start: u32,
    pub end: u32,
    /// The index behind this node's last descendant.
    pub next: u32,
    pub is_closed: bool,
    /// Something inside it is missing.
    pub has_gap: bool,
}

impl<'a> Node<'a> {
    fn close(&mut self, value: &'a str, end: usize) {
        self.value = value;
        self.end = end as u32;
        self.is_closed = true;
    }
}

const LONGEST_TAG: usize = 300;
/// The depth of a document's root.
const ROOT: u8 = 1;

/// How deep each element with children belongs. Opening one ends any that is as deep or deeper,
/// which must have been cut off. The children of other elements count as their parent's.
fn depth_of(name: &str) -> Option<u8> {
    Some(match name {
        "scheduler_request" | "scheduler_reply" | "client_state" | "app_init_data" | "app_info" => {
            ROOT
        }
        "host_info"
        | "working_global_preferences"
        | "app_versions"
        | "alt_platform"
        | "app"
        | "project_preferences" => 2,
        "coprocs" | "global_preferences" | "wsl" | "app_version" | "rsc_backoff_interval" => 3,
        "coproc" | "coproc_cuda" | "coproc_ati" | "coproc_intel_gpu" | "coproc_apple_gpu"
        | "nvidia_opencl" | "ati_opencl" | "intel_gpu_opencl" | "apple_gpu_opencl"
        | "other_opencl" | "distro" | "venue" | "opencl_cpu_prop" => 4,
        "coproc_opencl" | "opencl_cpu_info" | "wsl_gpu" => 5,
        _ => return None,
    })
}

/// Elements that hold free text or habits, and nothing that a scheduler's choice depends on.
fn unread_end_tag(name: &str) -> Option<&'static str> {
    Some(match name {
        "time_stats" => "</time_stats>",
        "net_stats" => "</net_stats>",
        "disk_usage" => "</disk_usage>",
        "other_results" => "</other_results>",
        "in_progress_results" => "</in_progress_results>",
        "result" => "</result>",
        "workunit" => "</workunit>",
        "file_info" => "</file_info>",
        "file_ref" => "</file_ref>",
        "msg_from_host" => "</msg_from_host>",
        "client_opaque" => "</client_opaque>",
        _ => return None,
    })
}

#[derive(Clone, Copy)]
struct OpenElement {
    index: usize,
    depth: u8,
}

struct Builder<'a> {
    text: &'a str,
    nodes: Vec<Node<'a>>,
    /// The paste itself comes first.
    open: Vec<OpenElement>,
    /// Whether the last node still waits for its end tag.
    is_in_value: bool,
    /// Open elements that [`depth_of`] does not know.
    unknown_open: usize,
    last_tag_end: usize,
    /// After one search in vain, nothing more is skipped: that keeps the time linear.
    may_skip: bool,
}

pub fn nodes(text: &str) -> Result<Vec<Node<'_>>> {
    let mut builder = Builder {
        text,
        nodes: Vec::with_capacity(256),
        open: vec![OpenElement { index: 0, depth: 0 }],
        is_in_value: false,
        unknown_open: 0,
        last_tag_end: 0,
        may_skip: true,
    };
    builder.push("", 0, 0);
    let mut from = Some(0);
    while let Some(start) = from {
        from = builder.read_from(start)?;
    }
    builder.close_from(0);
    Ok(builder.nodes)
}

impl<'a> Builder<'a> {
    /// Reads up to the end, or returns the place at which a fresh reader must go on.
    fn read_from(&mut self, from: usize) -> Result<Option<usize>> {
        let text = self.text;
        let mut reader = Reader::from_str(&text[from..]);
        let config = reader.config_mut();
        config.check_end_names = false;
        config.allow_unmatched_ends = true;
        config.allow_dangling_amp = true;
        loop {
            let start = from + reader.buffer_position() as usize;
            // quick-xml would take all up to the next `>` for a tag, however far that is.
            if text.as_bytes().get(start) == Some(&b'<') && !self.is_tag(start) {
                self.mark_gap();
                return Ok(Some(start + 1));
            }
            let event = reader.read_event();
            let end = from + reader.buffer_position() as usize;
            let name = |offset: usize, length: usize| {
                text.get(start + offset..start + offset + length).unwrap_or("?")
            };
            match event {
                Ok(Event::Start(tag)) => {
                    let name = name(1, tag.name().0.len());
                    if let Some(behind) =
                        self.end_value_early(start).or_else(|| self.skip(name, start, end))
                    {
                        return Ok(Some(behind));
                    }
                    self.start(name, start, end)?;
                }
                Ok(Event::Empty(tag)) => {
                    self.before_tag(start);
                    self.push(name(1, tag.name().0.len()), start, end).is_closed = true;
                }
                Ok(Event::End(tag)) => self.end(name(2, tag.name().0.len()), start, end),
                Ok(Event::Comment(_)) if !self.is_in_value => self.last_tag_end = end,
                Ok(Event::Eof) => return Ok(None),
                Ok(_) => {}
                // Only a comment or CDATA without an end gets here, and it runs to the end.
                Err(_) => return Ok(None),
            }
        }
    }

    fn is_tag(&self, start: usize) -> bool {
        let rest = &self.text.as_bytes()[start + 1..];
        let mut quote = None;
        for (index, &byte) in rest.iter().enumerate().take(LONGEST_TAG) {
            match byte {
                b'a'..=b'z' | b'_' | b'/' => {}
                b'!' if index == 0 => {
                    return rest.starts_with(b"!--") || rest.starts_with(b"![CDATA[");
                }
                b'>' => {
                    return index > 0
                        && quote.is_none()
                        && (rest[0] != b'?' || rest[index - 1] == b'?' && index > 1);
                }
                b'<' | b'\n' => return false,
                b'"' | b'\'' if quote.is_none() => quote = Some(byte),
                _ if quote == Some(byte) => quote = None,
                _ => {}
            }
        }
        false
    }

    /// Clients write a device's name unescaped, and BOINC's reader keeps it up to the first `<`.
    fn end_value_early(&mut self, start: usize) -> Option<usize> {
        if !self.is_in_value || self.nodes.last()?.name != "name" {
            return None;
        }
        let rest = prefix(&self.text[start..], 256);
        let length = rest.find("</").filter(|&at| rest[at..].starts_with("</name>"))?;
        let behind = start + length + "</name>".len();
        self.end("name", start, behind);
        Some(behind)
    }

    /// Keeps an element that is not read as one node, and returns the place behind it.
    fn skip(&mut self, name: &'a str, start: usize, end: usize) -> Option<usize> {
        let end_tag = unread_end_tag(name).filter(|_| self.may_skip && self.open.len() > 1)?;
        let rest = &self.text.as_bytes()[end..];
        let length = memmem::find(rest, end_tag.as_bytes())
            .filter(|&length| memmem::find(&rest[..length], b"<scheduler_re").is_none());
        self.may_skip = length.is_some();
        let behind = end + length? + end_tag.len();
        self.before_tag(start);
        let value = &self.text[end..behind - end_tag.len()];
        self.push(name, start, behind).close(value, behind);
        Some(behind)
    }

    fn push(&mut self, name: &'a str, start: usize, end: usize) -> &mut Node<'a> {
        let index = self.nodes.len();
        self.last_tag_end = end;
        self.nodes.push(Node {
            name,
            value: "",
            start: start as u32,
            end: end as u32,
            next: index as u32 + 1,
            is_closed: false,
            has_gap: false,
        });
        &mut self.nodes[index]
    }

    fn mark_gap(&mut self) {
        if let Some(&OpenElement { index, .. }) = self.open.last() {
            self.nodes[index].has_gap = true;
        }
    }

    /// Judges the text since the last tag, when what follows is not the end of a value.
    fn before_tag(&mut self, start: usize) {
        let between = self.text[self.last_tag_end.min(start)..start].trim_ascii();
        if std::mem::take(&mut self.is_in_value) {
            if between.is_empty() {
                self.unknown_open += 1;
                self.nodes.pop();
            } else {
                self.mark_gap();
            }
        } else if !between.is_empty() && is_elision(between) {
            self.mark_gap();
        }
    }

    fn start(&mut self, name: &'a str, start: usize, end: usize) -> Result<()> {
        self.before_tag(start);
        // In an exclusion, `<app>` is a value.
        let is_in_exclusion =
            || self.open.last().is_some_and(|open| self.nodes[open.index].name == "exclude_gpu");
        match depth_of(name).filter(|_| name != "app" || !is_in_exclusion()) {
            Some(depth) => {
                if let Some(level) = self.open.iter().position(|open| open.depth >= depth) {
                    self.close_from(level);
                    self.mark_gap();
                    self.unknown_open += 1;
                }
                if depth == ROOT {
                    self.unknown_open = 0;
                }
                self.open.push(OpenElement { index: self.nodes.len(), depth });
            }
            None => self.is_in_value = true,
        }
        self.push(name, start, end);
        Limit::NESTING.check(self.unknown_open + self.open.len() - 1)
    }

    fn end(&mut self, name: &str, start: usize, end: usize) {
        let value = self.text[self.last_tag_end.min(start)..start].trim_ascii();
        if let Some(node) =
            self.nodes.last_mut().filter(|node| self.is_in_value && node.name == name)
        {
            node.close(value, end);
            self.is_in_value = false;
            self.last_tag_end = end;
            return;
        }
        self.before_tag(start);
        match self.open.iter().rposition(|open| self.nodes[open.index].name == name) {
            Some(level) if level > 0 => {
                let index = self.open[level].index;
                let has_unclosed_child = level + 1 < self.open.len();
                self.close_from(level);
                let node = &mut self.nodes[index];
                node.close(value, end);
                node.has_gap |= has_unclosed_child;
            }
            _ if self.unknown_open > 0 && depth_of(name).is_none() => self.unknown_open -= 1,
            _ => self.mark_gap(),
        }
        self.last_tag_end = end;
    }

    fn close_from(&mut self, level: usize) {
        let next = self.nodes.len() as u32;
        for OpenElement { index, .. } in self.open.drain(level..) {
            self.nodes[index].next = next;
            self.nodes[index].end = self.last_tag_end as u32;
        }
    }
}

/// What people write where they have left something out.
pub fn is_elision(text: &str) -> bool {
    let text = prefix(text, 80).to_ascii_lowercase();
    ["...", "\u{2026}", "snip", "omitted", "truncated"].iter().any(|mark| text.contains(mark))
}
