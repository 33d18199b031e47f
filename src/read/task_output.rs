//! A failed task's stderr, or its page on the project's web site.

use std::cell::LazyCell;

use super::paste::{Found, Paste};
use super::{Document, Kind, enclosed};
use crate::error::Result;
use crate::host::{Fact, HostEvent, Lack, Version, leading_integer};
use crate::source::{Phrases, Span, mentions, prefix, unwrapped};

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// From `boinc_get_opencl_ids`, with the wanted type behind it.
    TypeNotFound,
    Lookup,
    LookupFailed,
    /// The phrase is all that is kept of it.
    Refusal,
    /// The task ran on.
    Warning,
    /// The loader's complaint, with the library's name behind it.
    MissingLibrary,
    ReadOnly,
    BuildFailed,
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
    ("Unhandled GPU vendor '", Sign::Warning),
    ("error while loading shared libraries: ", Sign::MissingLibrary),
    ("Read-only file system", Sign::ReadOnly),
    ("CL_BUILD_PROGRAM_FAILURE", Sign::BuildFailed),
    ("clBuildProgram failed", Sign::BuildFailed),
    ("called boinc_finish(", Sign::ExitCode),
    ("process exited with code ", Sign::ExitCode),
    ("exit code ", Sign::ExitCode),
    ("Exit status ", Sign::ExitCode),
    ("process got signal ", Sign::Crash),
    ("SIGSEGV: segmentation violation", Sign::Crash),
    ("Unhandled Exception Detected", Sign::Crash),
    ("exceeded elapsed time limit", Sign::Crash),
    ("<core_client_version>", Sign::Client),
];

pub fn read(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    let whole = text.as_str();
    let mut document: Option<Document> = None;
    for output in enclosed::task_output(whole) {
        if !whole[output.clone()].trim().is_empty() {
            extend(&mut document, text.span(output));
        }
    }
    let context = LazyCell::new(|| Context::of(whole));
    let mut client = Fact::default();
    for found in Phrases::new(SIGNS).find_all(whole) {
        let phrase = &whole[found.start..found.end];
        let rest = prefix(&whole[found.end..], 100);
        let at = text.span(found.start..found.end);
        if found.meaning == Sign::Client {
            client = Fact::seen(rest.split('<').next().and_then(Version::parse), at);
        } else if found.meaning == Sign::Warning {
            extend(&mut document, at);
        } else if let Some(event) = context.event(found.meaning, phrase, rest) {
            extend(&mut document, at).host.record(event, Some(at));
        }
    }
    if let Some(document) = &mut document {
        document.at = client.span().map_or(document.at, |at| document.at.with(at));
        document.host.machine.client = client;
    }
    Ok(Found { documents: document.into_iter().collect(), ..Found::default() })
}

/// What the whole text shows, on which the meaning of a sign depends.
struct Context {
    /// Any program can exit with a code.
    is_of_a_task: bool,
    has_failed: bool,
    /// GROMACS lists every device, and needs only one that will do.
    has_usable_device: bool,
}

impl Context {
    fn of(text: &str) -> Self {
        let marks = [
            "<stderr_out>",
            "<stderr_txt>",
            "Stderr output",
            "Validate state",
            "called boinc_finish(",
            "../../projects/",
        ];
        let mut context = Self {
            is_of_a_task: mentions(text, &marks),
            has_failed: false,
            has_usable_device: text.contains("stat: compatible"),
        };
        let tells_of_failure = |found: crate::source::Found<Sign>| {
            let event = context.event(found.meaning, "", prefix(&text[found.end..], 100));
            matches!(event, Some(HostEvent::TaskFailed { .. }))
        };
        context.has_failed =
            context.is_of_a_task && Phrases::new(SIGNS).find_all(text).any(tells_of_failure);
        context
    }

    fn event(&self, sign: Sign, phrase: &str, rest: &str) -> Option<HostEvent> {
        match sign {
            Sign::TypeNotFound => Some(HostEvent::LookupFailed(unwrapped(rest.split_once(',')?.0))),
            Sign::Lookup if rest.lines().next().is_some_and(|line| line.contains("failed")) => {
                Some(HostEvent::LookupFailed(String::new()))
            }
            Sign::LookupFailed => Some(HostEvent::LookupFailed(String::new())),
            Sign::Refusal if !(self.has_usable_device && phrase.starts_with("stat:")) => {
                Some(HostEvent::AppRefused(unwrapped(phrase)))
            }
            Sign::MissingLibrary if self.is_of_a_task => {
                let is_opencl = rest.starts_with("libOpenCL");
                Some(HostEvent::TaskLacked(if is_opencl {
                    Lack::OpenClLibrary
                } else {
                    Lack::OtherLibrary
                }))
            }
            // An app can get past these, as by trying other options.
            Sign::ReadOnly if self.has_failed => Some(HostEvent::TaskLacked(Lack::WritableFolder)),
            Sign::BuildFailed if self.has_failed => {
                Some(HostEvent::TaskLacked(Lack::WorkingCompiler))
            }
            Sign::ExitCode if self.is_of_a_task => {
                let (code, _) = leading_integer(rest)?;
                (code != 0).then_some(HostEvent::TaskFailed { exit_code: Some(code) })
            }
            Sign::Crash if self.is_of_a_task => Some(HostEvent::TaskFailed { exit_code: None }),
            _ => None,
        }
    }
}

/// Begins the document, or makes it reach this far.
fn extend(document: &mut Option<Document>, at: Span) -> &mut Document {
    let document = document.get_or_insert_with(|| Document::new(Kind::TaskOutput, at));
    document.at = document.at.with(at);
    document
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::testing::{document, is_recognised};

    fn events(text: &str) -> Vec<HostEvent> {
        let document = document(text);
        assert_eq!(document.kind, Kind::TaskOutput);
        document.host.events.into_iter().map(|event| event.what).collect()
    }

    #[test]
    fn the_librarys_complaints_are_failed_lookups() {
        for line in [
            "GPU type not found in init_data.xml",
            "GPU device # not found in init_data.xml",
            "Illegal value for gpu_opencl_dev_index: -1 in BOINC Client 8.0.2",
            "boinc_get_opencl_ids() failed with error -1",
        ] {
            assert_eq!(events(line), [HostEvent::LookupFailed(String::new())]);
        }
        assert_eq!(
            events("GPU not found: type=apple_gpu, opencl_device_index=0, device_num=-1"),
            [HostEvent::LookupFailed("apple_gpu".to_owned())]
        );
    }

    #[test]
    fn only_the_known_words_of_a_refusal_are_kept() {
        for (line, kept) in [
            ("Error getting device information (-30): x", "Error getting device information"),
            ("Cannot use Lua potential with OpenCL", "Cannot use Lua potential with OpenCL"),
            ("#0: name: Apple M2, vendor: Apple, stat: incompatible", "stat: incompatible"),
        ] {
            assert_eq!(events(line), [HostEvent::AppRefused(kept.to_owned())]);
        }
    }

    #[test]
    fn a_warning_or_one_usable_device_is_no_failure() {
        assert_eq!(events("Unhandled GPU vendor 'Apple' (0x1027f00)"), []);
        assert_eq!(events("<stderr_txt>\n#0: stat: incompatible\n#1: stat: compatible\n"), []);
    }

    #[test]
    fn an_exit_code_counts_only_in_a_tasks_text() {
        let page =
            |status| format!("Exit status\t{status}\nValidate state\tInvalid\nStderr output\n");
        assert_eq!(
            events(&page("-226 (0xFFFFFF1E)")),
            [HostEvent::TaskFailed { exit_code: Some(-226) }]
        );
        assert!(!is_recognised(&page("0 (0x00000000)")));
        assert!(!is_recognised("make failed with exit code 2"));
    }

    #[test]
    fn a_crashed_task_gives_its_code_and_its_client() {
        let text = "<core_client_version>7.20.5</core_client_version>\n<![CDATA[\n<message>\n\
            process exited with code 193 (0xc1, -63)</message>\n<stderr_txt>\n\
            <search_application> sieve 1.46 </search_application>\n\
            SIGSEGV: segmentation violation\n</stderr_txt>\n]]>";
        assert_eq!(document(text).host.machine.client.value(), Some(Version(7, 20, 5)));
        assert_eq!(
            events(text),
            [Some(193), None].map(|exit_code| HostEvent::TaskFailed { exit_code })
        );
    }
}
