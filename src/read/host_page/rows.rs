//! The page's table, which copies as a label, a tab or spaces, and a value. Only the rows that are
//! listed here are read, so the owner's address, domain name and location never are.

use super::gpu_line::{self, GpuLine};
use crate::error::{Limit, Result};
use crate::host::{Fact, Group, Machine, Os, Version};
use crate::read::paste::{Found, Paste};
use crate::read::{Document, Kind};
use crate::source::{Span, Text, offset_in, prefix};

#[derive(Clone, Copy, PartialEq)]
enum Label {
    CpuType,
    /// As server 1.4 words it.
    Processors,
    Cores,
    Coprocessors,
    Virtualization,
    Docker,
    OperatingSystem,
    Client,
    Memory,
    Speed,
}

const LABELS: [(&str, Label); 10] = [
    ("CPU type", Label::CpuType),
    ("Number of processors", Label::Processors),
    ("Number of cores", Label::Cores),
    ("Coprocessors", Label::Coprocessors),
    ("Virtualization", Label::Virtualization),
    ("Docker", Label::Docker),
    ("Operating System", Label::OperatingSystem),
    ("BOINC version", Label::Client),
    ("Memory", Label::Memory),
    ("Measured floating point speed", Label::Speed),
];

struct Line<'a> {
    whole: &'a str,
    label: Option<Label>,
    /// The whole line, if it has no label.
    value: &'a str,
}

impl<'a> Line<'a> {
    fn new(whole: &'a str) -> Self {
        for (words, label) in LABELS {
            if let Some(rest) =
                whole.strip_prefix(words).filter(|rest| rest.starts_with([' ', '\t']))
            {
                return Self { whole, label: Some(label), value: rest.trim_start() };
            }
        }
        Self { whole, label: None, value: whole }
    }

    fn gpus(&self) -> Option<Vec<GpuLine<'a>>> {
        let may_hold_gpus = matches!(self.label, None | Some(Label::Coprocessors));
        if may_hold_gpus && self.value.len() <= 2000 { gpu_line::parse(self.value) } else { None }
    }
}

pub fn read(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    let signs = ["Coprocessors", "BOINC version", "MB)", "B RAM;"];
    if !signs.iter().any(|sign| text.as_str().contains(sign)) {
        return Ok(Found::default());
    }
    let lines = text.as_str().lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.map(Line::new).collect();
    let mut page = Page::default();
    for index in 0..lines.len() {
        page.add(text, &lines[index..])?;
    }
    Ok(page.into_found(text))
}

#[derive(Default)]
struct Page<'a> {
    host: crate::host::Host,
    /// The labels of the rows that were understood.
    labels: Vec<Label>,
    lines: Vec<&'a str>,
    devices: usize,
    /// No line but the GPUs' has come since the `Coprocessors` label.
    is_in_gpus: bool,
    lists_all_gpus: bool,
}

impl<'a> Page<'a> {
    /// Reads the first of the lines.
    fn add(&mut self, text: &Text, lines: &[Line<'a>]) -> Result<()> {
        let Some(line) = lines.first() else { return Ok(()) };
        if line.label == Some(Label::Coprocessors) {
            // Of two computers' pages, the first is read.
            self.is_in_gpus = !self.labels.contains(&Label::Coprocessors);
        }
        let is_wanted = |gpus: &Vec<GpuLine>| {
            self.is_in_gpus
                || !self.labels.contains(&Label::Coprocessors)
                    && gpus.iter().all(GpuLine::is_unmistakable)
        };
        let is_understood = if let Some(gpus) = line.gpus().filter(is_wanted) {
            for gpu in gpus {
                self.devices = self.devices.saturating_add(gpu.count());
                Limit::DEVICES.check(self.devices)?;
                self.host.coprocs.push(gpu.coproc(text.span_of(line.value), lines.len() > 1));
            }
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
        if self.lists_all_gpus {
            // Server 1.4 does not know the Apple group, and shows no such GPU.
            let shows_apple = self.labels.contains(&Label::Cores)
                || self.host.os().is_some_and(|os| os != Os::Macos);
            let groups = Group::ALL.into_iter();
            self.host.listed =
                groups.filter(|&group| group != Group::AppleGpu || shows_apple).collect();
        }
        let mut document =
            Document::new(Kind::HostPage, text.span_of(first).to(text.span_of(last)));
        document.host = self.host;
        document.remarks.push("lists only the best GPU of each named group".to_owned());
        let range = |line: &&str| {
            let start = offset_in(text.as_str(), line);
            start..start + line.len()
        };
        Found {
            documents: vec![document],
            taken: self.lines.iter().map(range).collect(),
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
    let (value, at) = (lines.first()?.value, text.span_of(lines.first()?.value));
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
    match lines.first()?.label? {
        Label::CpuType => {
            machine.cpu_vendor = seen(first_word);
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
        Label::Client => {
            let version =
                Version::parse(first_word).filter(|_| first_word.matches('.').count() == 2);
            machine.client = Fact::seen(version?, at);
        }
        Label::Memory => machine.memory = Fact::seen(gpu_line::memory(value)?, at),
        Label::Speed => {
            let (number, unit) = value.split_once(' ')?;
            let unit = match unit {
                "billion ops/sec" => 1e9,
                "million ops/sec" => 1e6,
                _ => return None,
            };
            let flops = number.replace(',', "").parse::<f64>().ok()? * unit;
            machine.cpu_flops = Fact::seen(Some(flops).filter(|flops| flops.is_finite())?, at);
        }
        Label::Virtualization => machine.virtualbox = installed(value, &["Virtualbox "], at)?,
        Label::Docker => {
            machine.docker = installed(value, &["Docker version ", "Podman version "], at)?
        }
        Label::Coprocessors => return None,
    }
    Some(())
}

/// A program's version, which is empty if the program is absent.
fn installed(value: &str, openings: &[&str], at: Span) -> Option<Fact<String>> {
    if ["---", "None"].contains(&value) {
        return Some(Fact::seen(String::new(), at));
    }
    let rest = openings.iter().find_map(|opening| value.strip_prefix(opening))?;
    let version = rest.split(' ').next()?.trim_matches(['(', ')']);
    Some(Fact::seen(prefix(version, 80).to_owned(), at))
}
