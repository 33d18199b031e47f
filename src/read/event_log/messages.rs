//! Recognises the client's messages behind any prefix, and puts them in order.

use super::records::{self, Record};
use crate::source::{Phrases, prefix};

/// Listed in the order in which a client logs them at start.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Start,
    LogFlags,
    DataDirectory,
    Cuda,
    Cal,
    OpenCl,
    OpenClCpu,
    NoGpus,
    HostName,
    Processor,
    Features,
    Os,
    Memory,
    LocalTime,
    /// A line that comes after the host's description.
    Started,
    Sending,
    Requesting,
    NotRequesting,
    Completed,

    UsingCpus,
    VirtualBox,
    NoVirtualBox,
    Docker,
    NoDocker,
    NoWsl,
    Anonymous,
    DetectionFailed,
    NoDriver,
    NoDevices,
    QueryFailed,
    BadFlops,
    Daemon,
    RemoteDesktop,
    GpusBack,
    NoRosetta,
    UseAll,
    NoCoprocs,
    NoOpenCl,
    Ignoring,
    IgnoreAppleUnknown,
    Excluded,
    BadType,
    NotUsing,
    AppConfig,
    MissingType,
    Discarded,
    NeedsInterface,
    WrongPlatform,
    LookupFailed,
    LookupError,
    AppRefusal,
    /// A label of `boinccmd --get_host_info`.
    HostInfo,
    /// Known only so that it ends the message before it. Some of these are personal.
    Boundary,
    /// A line that stands for lines left out.
    Gap,
    Other,
}

use Topic as T;

const PHRASES: &[(&str, Topic)] = &[
    ("Starting BOINC client version ", T::Start),
    ("log flags:", T::LogFlags),
    ("Data directory:", T::DataDirectory),
    ("CUDA: ", T::Cuda),
    ("CAL: ", T::Cal),
    ("OpenCL: ", T::OpenCl),
    ("OpenCL CPU: ", T::OpenClCpu),
    ("No usable GPUs found", T::NoGpus),
    ("Host name:", T::HostName),
    ("Computer name:", T::HostName),
    ("Processor: ", T::Processor),
    ("Processor features:", T::Features),
    ("OS: ", T::Os),
    ("Memory: ", T::Memory),
    ("Local time is UTC", T::LocalTime),
    ("Setting up project and slot", T::Started),
    ("Initialization completed", T::Started),
    ("No general preferences found", T::Started),
    ("General prefs:", T::Started),
    ("Sending scheduler request:", T::Sending),
    ("Requesting new tasks", T::Requesting),
    ("requesting new tasks for", T::Requesting),
    ("Not requesting tasks", T::NotRequesting),
    ("Scheduler request completed", T::Completed),
    ("Processor: using ", T::UsingCpus),
    ("Using ", T::UsingCpus),
    ("VirtualBox version: ", T::VirtualBox),
    ("Config: don't use VirtualBox", T::NoVirtualBox),
    ("Docker: version ", T::Docker),
    ("Config: don't use Docker", T::NoDocker),
    ("No WSL found", T::NoWsl),
    ("WSL: no usable distros found", T::NoWsl),
    ("Found app_info.xml", T::Anonymous),
    ("GPU detection failed", T::DetectionFailed),
    ("No OpenCL library found", T::NoDriver),
    ("OpenCL: libOpenCL", T::NoDriver),
    ("clGetPlatformIDs() failed", T::NoDriver),
    ("OpenCL library present but no OpenCL-capable", T::NoDevices),
    ("clGetDeviceInfo failed to get", T::QueryFailed),
    ("OpenCL reported bad GPU peak FLOPS", T::BadFlops),
    ("OpenCL generic: bad peak FLOPS", T::BadFlops),
    ("Running as a daemon (GPU computing disabled)", T::Daemon),
    ("Remote desktop in use", T::RemoteDesktop),
    ("Remote desktop not in use", T::GpusBack),
    ("Emulated CPU detection failed", T::NoRosetta),
    ("Config: use all coprocessors", T::UseAll),
    ("Config: don't use coprocessors", T::NoCoprocs),
    ("Config: don't use OpenCL", T::NoOpenCl),
    ("Config: ignoring ", T::Ignoring),
    ("Unrecognized tag in cc_config.xml: <ignore_apple_dev>", T::IgnoreAppleUnknown),
    ("Config: excluded GPU.", T::Excluded),
    ("cc_config.xml: bad type '", T::BadType),
    ("Not using ", T::NotUsing),
    ("Entry in app_config.xml for app ", T::AppConfig),
    ("app version refers to missing GPU type ", T::MissingType),
    ("App version uses missing GPU '", T::MissingType),
    ("App version uses non-existent ", T::MissingType),
    ("Application uses missing ", T::MissingType),
    ("App version uses deprecated GPU type '", T::Discarded),
    ("App version needs ", T::NeedsInterface),
    ("This project doesn't support computers of type ", T::WrongPlatform),
    ("GPU not found: type=", T::LookupFailed),
    ("boinc_get_opencl_ids", T::LookupError),
    ("Only Nvidia and AMD GPUs are supported", T::AppRefusal),
    ("Device does not have usable double precision extension", T::AppRefusal),
    ("Device doesn't support double precision", T::AppRefusal),
    ("Device lacks necessary atomics extensions", T::AppRefusal),
    ("Tahiti driver bug requires Catalyst 12.3 or newer", T::AppRefusal),
    ("#CPUS: ", T::HostInfo),
    ("CPU vendor: ", T::HostInfo),
    ("CPU model: ", T::HostInfo),
    ("CPU FP OPS: ", T::HostInfo),
    ("CPU int OPS: ", T::HostInfo),
    ("OS name: ", T::HostInfo),
    ("OS version: ", T::HostInfo),
    ("mem size: ", T::HostInfo),
    ("cache size: ", T::HostInfo),
    ("disk free: ", T::HostInfo),
    ("Count: ", T::HostInfo),
    ("domain name:", T::Boundary),
    ("IP addr:", T::Boundary),
    ("Running under account", T::Boundary),
    ("Account manager login", T::Boundary),
    ("Generated new computer", T::Boundary),
    ("URL http", T::Boundary),
    ("Config: ", T::Boundary),
    ("Disk: ", T::Boundary),
    ("Version change", T::Boundary),
    ("Creating new client state", T::Boundary),
    ("Missing coprocessor for task", T::Boundary),
    ("No application found for task", T::Boundary),
    ("Starting task", T::Boundary),
    ("Started download", T::Boundary),
    ("Reporting ", T::Boundary),
    ("Project requested delay", T::Boundary),
    ("[sched_op]", T::Boundary),
    ("[work_fetch]", T::Boundary),
];

#[derive(Clone, Copy)]
pub struct Message<'a> {
    pub topic: Topic,
    /// The message from its first word.
    pub text: &'a str,
    /// What follows the phrase that it was known by.
    pub rest: &'a str,
    /// What stands between the time and the message, which names the project.
    pub origin: &'a str,
    pub second_of_day: Option<u32>,
}

/// The messages as pasted.
pub fn recognise<'a>(text: &'a str, remarks: &mut Vec<String>) -> Vec<Message<'a>> {
    let phrases = Phrases::new(PHRASES);
    let mut messages = Vec::new();
    if phrases.find_all(text).next().is_none() && !text.contains(" GFLOPS") {
        return messages;
    }
    for record in records::split(text, &phrases, remarks) {
        if !prefix(record.text, 24).contains("[PID=") {
            add_record(&record, &phrases, &mut messages);
        }
    }
    messages
}

fn add_record<'a>(record: &Record<'a>, phrases: &Phrases<Topic>, messages: &mut Vec<Message<'a>>) {
    let Record { text, second_of_day } = *record;
    let mut found = phrases.find_all(text).peekable();
    let origin = &text[..found.peek().map_or(text.len(), |first| first.start)];
    if let Some(device) = unannounced_device(origin, second_of_day) {
        messages.push(device);
    } else if found.peek().is_none() {
        let topic =
            if second_of_day.is_none() && records::is_gap(text) { T::Gap } else { T::Other };
        messages.push(Message { topic, text: text.trim(), rest: text, origin, second_of_day });
    }
    while let Some(this) = found.next() {
        let end = found.peek().map_or(text.len(), |next| next.start);
        let rest = prefix(&text[this.end..end], 10_000);
        // The GUI RPC closes a message with markup, and a table cell with a bar or tab.
        // A bracket can be the next record's, if that one's time is damaged.
        let has_brackets = (T::Cuda..=T::OpenClCpu).contains(&this.meaning)
            || matches!(this.meaning, T::Processor | T::Os | T::HostInfo);
        let closers = ["<", "]]>", " |", "\t", if has_brackets { "[---" } else { "[" }];
        let closers = closers.iter().filter_map(|closer| rest.find(closer));
        let rest = rest[..closers.min().unwrap_or(rest.len())].trim_end();
        let rest = rest.trim_end_matches(['|', '"']);
        let text = &text[this.start..this.end + rest.len()];
        messages.push(Message { topic: this.meaning, text, rest, origin, second_of_day });
        if this.meaning == T::HostInfo {
            messages.extend(unannounced_device(rest, second_of_day));
        }
    }
}

/// Clients before 7.2, and boinccmd, name no interface before a CUDA or CAL description.
fn unannounced_device(text: &str, second_of_day: Option<u32>) -> Option<Message<'_>> {
    let start = ["NVIDIA GPU", "ATI GPU", "AMD GPU"].iter().find_map(|name| text.find(name))?;
    let signs = [(T::Cuda, "capability"), (T::Cal, "(CAL")];
    let (topic, _) = signs.into_iter().find(|(_, sign)| text.contains(sign))?;
    Some(Message { topic, text: &text[start..], rest: &text[start..], origin: "", second_of_day })
}

/// Times decide, and so does the fixed order of a client's start and of an exchange.
pub fn is_newest_first(messages: &[Message]) -> bool {
    let vote = |order: std::cmp::Ordering| order as i64;
    let times = messages.iter().filter_map(|message| message.second_of_day);
    let by_time: i64 = times.clone().zip(times.skip(1)).map(|(a, b)| vote(a.cmp(&b))).sum();
    let topics =
        messages.iter().map(|message| message.topic).filter(|&topic| topic <= T::Completed);
    let by_topic: i64 = topics.clone().zip(topics.skip(1)).map(|(a, b)| vote(a.cmp(&b))).sum();
    by_time + by_topic > 0
}
