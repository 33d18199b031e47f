//! A failed task's stderr, or its page on the project's web site.

use super::{Document, Kind};
use crate::error::Result;
use crate::host::{Fact, HostEvent, Version, leading_integer};
use crate::source::{Phrases, Span, Text, prefix, unwrapped};

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// From `boinc_get_opencl_ids`, with the wanted type behind it.
    TypeNotFound,
    Lookup,
    LookupFailed,
    /// The phrase is all that is kept of it.
    Refusal,
    ExitCode,
    Crash,
    Client,
}

const SIGNS: &[(&str, Sign)] = &[
    ("GPU not found: type=", Sign::TypeNotFound),
    ("boinc_get_opencl_ids", Sign::Lookup),
    ("GPU type not found in init_data.xml", Sign::LookupFailed),
    ("GPU device # not found in init_data.xml", Sign::LookupFailed),
    ("Illegal value for gpu_opencl_dev_index", Sign::LookupFailed),
    ("Only Nvidia and AMD GPUs are supported", Sign::Refusal),
    ("Device does not have usable double precision extension", Sign::Refusal),
    ("Device doesn't support double precision", Sign::Refusal),
    ("Device lacks necessary atomics extensions", Sign::Refusal),
    ("Tahiti driver bug requires Catalyst 12.3 or newer", Sign::Refusal),
    ("Error getting device information", Sign::Refusal),
    ("Cannot use Lua potential with OpenCL", Sign::Refusal),
    ("stat: incompatible", Sign::Refusal),
    ("process exited with code ", Sign::ExitCode),
    ("exit code ", Sign::ExitCode),
    ("Exit status ", Sign::ExitCode),
    ("process got signal ", Sign::Crash),
    ("SIGSEGV: segmentation violation", Sign::Crash),
    ("Unhandled Exception Detected", Sign::Crash),
    ("exceeded elapsed time limit", Sign::Crash),
    ("<core_client_version>", Sign::Client),
];

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let whole = text.as_str();
    // Any program can exit with a code. Only these show that the text is a task's.
    let is_tasks =
        ["<stderr_txt>", "Stderr output", "Validate state"].iter().any(|mark| whole.contains(mark));
    let mut document: Option<Document> = None;
    let mut client = Fact::default();
    for found in Phrases::new(SIGNS).find_all(whole) {
        let (phrase, rest) = (&whole[found.start..found.end], prefix(&whole[found.end..], 100));
        let at = text.span(found.start..found.end);
        let exit_code = leading_integer(rest).map(|(code, _)| code);
        let event = match found.meaning {
            Sign::TypeNotFound => {
                rest.split_once(',').map(|(name, _)| HostEvent::LookupFailed(unwrapped(name)))
            }
            Sign::Lookup if rest.lines().next().is_some_and(|line| line.contains("failed")) => {
                Some(HostEvent::LookupFailed(String::new()))
            }
            Sign::LookupFailed => Some(HostEvent::LookupFailed(String::new())),
            // GROMACS lists every device, and needs only one that will do.
            Sign::Refusal if !whole.contains("stat: compatible") => {
                Some(HostEvent::AppRefused(unwrapped(phrase)))
            }
            Sign::ExitCode if is_tasks && exit_code.is_some_and(|code| code != 0) => {
                Some(HostEvent::TaskFailed { exit_code })
            }
            Sign::Crash if is_tasks => Some(HostEvent::TaskFailed { exit_code: None }),
            Sign::Client => {
                client = Fact::seen(rest.split('<').next().and_then(Version::parse), at);
                None
            }
            _ => None,
        };
        if let Some(event) = event {
            add(&mut document, event, at);
        }
    }
    if let Some(document) = &mut document {
        document.host.machine.client = client;
    }
    Ok(document.into_iter().collect())
}

fn add(document: &mut Option<Document>, event: HostEvent, at: Span) {
    let document = document.get_or_insert_with(|| Document::new(Kind::TaskOutput, at));
    document.at = document.at.to(at);
    document.host.record(event, Some(at));
}
