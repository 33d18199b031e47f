//! The page's table as facts. Only the rows that have a [`Label`] are read, so the owner's address,
//! domain name and location never are.

use super::lines::{self, Label, Line};
use super::{forms, gpu_line, order};
use crate::error::{Limit, Result};
use crate::host::{Fact, Group, Host, Machine, Os};
use crate::read::host_summary::{self, GpuSummary};
use crate::read::paste::{Found, Paste};
use crate::read::{Document, Kind};
use crate::source::{Span, Text, prefix, range_in};

pub fn read(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    let signs = ["Coprocessors", "BOINC version", "MB)", "B RAM", "; Driver: ", "\t---", " ---"];
    let Some(part) = around_first(text.as_str(), &signs) else { return Ok(Found::default()) };
    let mut lines = lines::split(part);
    order::label_translated_rows(&mut lines);
    let mut page = Page::default();
    for index in 0..lines.len() {
        page.add(text, &lines[index..])?;
    }
    Ok(page.into_found(text))
}

/// A log's start has some of the signs too, and stray lines without end may follow it.
fn around_first<'a>(text: &'a str, signs: &[&str]) -> Option<&'a str> {
    const REACH: usize = 256 << 10;
    let bytes = text.as_bytes();
    let first = signs.iter().find_map(|sign| memchr::memmem::find(bytes, sign.as_bytes()))?;
    let start = memchr::memrchr(b'\n', &bytes[..first.saturating_sub(REACH)]).unwrap_or(0);
    Some(prefix(&text[start..], first - start + REACH))
}

#[derive(Default)]
struct Page<'a> {
    host: Host,
    /// The labels of the rows that were understood.
    labels: Vec<Label>,
    lines: Vec<&'a str>,
    devices: usize,
    /// No line but the GPUs' has come since the `Coprocessors` label.
    is_in_gpus: bool,
    lists_all_gpus: bool,
    /// Some GPU's group is a guess.
    hides_group: bool,
    is_from_later_server: bool,
}

impl<'a> Page<'a> {
    /// Reads the first of the lines.
    fn add(&mut self, text: &Text, lines: &[Line<'a>]) -> Result<()> {
        let Some(line) = lines.first() else { return Ok(()) };
        if line.label == Some(Label::Coprocessors) {
            // Of two computers' pages, the first is read.
            self.is_in_gpus = !self.labels.contains(&Label::Coprocessors);
        }
        let is_wanted = |gpus: &Vec<GpuSummary>| {
            self.is_in_gpus
                || !self.labels.contains(&Label::Coprocessors)
                    && gpus.iter().all(GpuSummary::is_unmistakable)
        };
        let is_understood = if let Some(gpus) = line.gpus().filter(is_wanted) {
            for gpu in gpus {
                self.devices = self.devices.saturating_add(gpu.count());
                Limit::DEVICES.check(self.devices)?;
                // The last line of a paste may have lost its end.
                let is_whole = lines.len() > 1;
                self.host.coprocs.push(gpu.coproc(text.span_of(line.value), is_whole));
            }
            self.hides_group |= gpu_line::hides_group(line.value);
            self.is_from_later_server |= gpu_line::is_from_later_server(line.value);
            true
        } else if line.label == Some(Label::Coprocessors) {
            self.is_in_gpus &= line.value == "---";
            self.is_in_gpus
        } else {
            self.lists_all_gpus |= self.is_in_gpus && line.label.is_some();
            self.is_in_gpus = false;
            let is_new = line.label.is_some_and(|label| !self.labels.contains(&label));
            is_new && describe(text, lines, &mut self.host.machine).is_some()
        };
        if is_understood {
            self.is_from_later_server |= matches!(line.label, Some(Label::Cores | Label::Docker));
            self.labels.extend(line.label);
            self.lines.push(line.whole);
        }
        Ok(())
    }

    fn into_found(mut self, text: &Text) -> Found {
        const FEWEST_ROWS_WITHOUT_A_GPU: usize = 3;
        let (Some(first), Some(last)) = (self.lines.first(), self.lines.last()) else {
            return Found::default();
        };
        if self.host.coprocs.is_empty() && self.labels.len() < FEWEST_ROWS_WITHOUT_A_GPU {
            return Found::default();
        }
        let mut document =
            Document::new(Kind::HostPage, text.span_of(first).to(text.span_of(last)));
        // A server that has no summary of the host shows dashes, and no client version.
        let lacks_summary = self.host.coprocs.is_empty()
            && self.labels.contains(&Label::Memory)
            && !self.labels.contains(&Label::Client);
        if lacks_summary {
            self.host.machine.virtualbox = Fact::default();
            self.host.machine.docker = Fact::default();
        } else if self.lists_all_gpus {
            host_summary::list_all(&mut self.host, self.is_from_later_server);
        }
        if self.hides_group {
            self.host.listed.retain(|group| matches!(group, Group::AppleGpu | Group::Other));
            document.remarks.push("does not name the vendor of every GPU".to_owned());
        }
        document.host = self.host;
        host_summary::complete(&mut document);
        Found {
            documents: vec![document],
            taken: self.lines.iter().map(|line| range_in(text.as_str(), line)).collect(),
            ..Found::default()
        }
    }
}

/// One of these is in the name of any CPU.
const CPU_WORDS: [&str; 8] =
    ["Intel", "AMD", "Apple", "ARM", "CPU", "Processor", "Snapdragon", "["];

/// A bare number, or a name with the kernel or build in brackets.
fn is_os_version(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_digit()) || text.ends_with([')', ']'])
}

/// Reads the row that starts the lines, unless its value has the wrong form: prose can begin like one.
fn describe(text: &Text, lines: &[Line], machine: &mut Machine) -> Option<()> {
    let &Line { label, value, .. } = lines.first()?;
    let at = text.span_of(value);
    let seen = |words: &str| Fact::seen(prefix(words, 255).to_owned(), text.span_of(words));
    // A cell's second line is known by the row that follows it. Any other line may be personal.
    let second_line = |followers: &[Label]| match lines {
        [_, second, next, ..]
            if second.label.is_none()
                && !second.whole.contains(['\t', ':'])
                && next.label.is_some_and(|label| followers.contains(&label)) =>
        {
            seen(second.whole)
        }
        _ => Fact::default(),
    };
    let first_word = value.split(' ').next()?;
    match label? {
        Label::CpuType => {
            if forms::is_cpu_vendor(first_word) || value.chars().all(char::is_alphanumeric) {
                machine.cpu_vendor = seen(first_word);
            }
            let model = second_line(&[Label::Processors, Label::Cores]);
            if model.get().is_some_and(|model| CPU_WORDS.iter().any(|word| model.contains(word))) {
                machine.cpu_model = model;
            }
        }
        Label::Processors | Label::Cores => {
            machine.cpus = Fact::seen(value.parse::<i64>().ok()?, at)
        }
        Label::OperatingSystem => {
            Os::named_in(value).or(value.contains("BSD").then_some(Os::Linux))?;
            machine.os_name = seen(value);
            let version = second_line(&[Label::Client]);
            if version.get().is_some_and(|version| is_os_version(version)) {
                machine.os_version = version;
            }
        }
        Label::Client => machine.client = Fact::seen(forms::client(first_word)?, at),
        Label::Memory => machine.memory = Fact::seen(forms::memory(value)?, at),
        Label::Speed => machine.cpu_flops = Fact::seen(forms::speed(value)?, at),
        Label::Virtualization => machine.virtualbox = installed(value, &["Virtualbox "], at)?,
        Label::Docker => {
            machine.docker = installed(value, &["Docker version ", "Podman version "], at)?
        }
        Label::Coprocessors | Label::Other => return None,
    }
    Some(())
}

/// A program's version, which is empty if the program is absent.
fn installed(value: &str, openings: &[&str], at: Span) -> Option<Fact<String>> {
    if ["---", "None"].contains(&value) {
        return Some(Fact::seen(String::new(), at));
    }
    let rest = openings.iter().find_map(|opening| value.strip_prefix(opening))?;
    // Server 1.4 has the version in brackets, and a clause behind it.
    let version = match rest.strip_prefix('(') {
        Some(rest) => rest.split_once(')')?.0,
        None if rest.starts_with(|letter: char| letter.is_ascii_digit()) => {
            rest.split(' ').next()?
        }
        None => return None,
    };
    Some(Fact::seen(prefix(version, 80).to_owned(), at))
}
