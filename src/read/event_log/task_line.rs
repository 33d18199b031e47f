//! The client's lines about one task or file: `app_control.cpp`, `app_start.cpp`, `cs_files.cpp`.

use crate::host::{BUDA_WRAPPER, Group, Mishap, Processor};
use crate::read::template::{Forms, Values};

/// The names serve to follow a task through the log. They never enter the facts.
#[derive(Debug, Clone, PartialEq)]
pub enum TaskLine {
    /// Only a debug line gives the plan class, and with it the processor.
    Started {
        task: String,
        processor: Option<Processor>,
    },
    Ended {
        task: String,
    },
    Failed {
        task: String,
        mishap: Mishap,
    },
    Downloaded {
        file: String,
    },
    NotDownloaded {
        file: String,
        mishap: Mishap,
    },
}

use Mishap::*;

#[rustfmt::skip]
pub static FORMS: Forms<TaskLine> = Forms::new(&[
    ("[cpu_sched] Starting task {} using {} version {}", started_with_class),
    ("[cpu_sched] Restarting task {} using {} version {}", started_with_class),
    ("Starting task {} using {} version {}", started_with_class),
    ("Restarting task {} using {} version {}", started_with_class),
    ("Starting task {}", |values| Some(TaskLine::Started { task: name(values, 0), processor: None })),
    ("Computation for task {} finished", |values| Some(TaskLine::Ended { task: name(values, 0) })),
    ("Output file {} for task {} absent", |values| failed(values, 1, OutputAbsent)),
    ("Output file {} for task {} exceeds size limit", |values| failed(values, 1, OutputTooBig)),
    ("Task {} postponed", |values| failed(values, 0, Postponed)),
    ("Task {} exited with zero status but no 'finished' file", |values| failed(values, 0, Restarted)),
    ("Task {} exited with a DLL initialization error", |values| failed(values, 0, CannotStart)),
    ("Process creation failed", |values| failed(values, 0, CannotStart)),
    ("File referenced in app_info.xml does not exist", |values| failed(values, 0, OwnFileMissing)),
    ("Some tasks need more memory than allowed", |values| failed(values, 0, WaitsForMemory)),
    ("Aborting task {}: exceeded elapsed time limit", |values| failed(values, 0, OverTimeLimit)),
    ("Aborting task {}: exceeded memory limit", |values| failed(values, 0, OverMemoryLimit)),
    ("Aborting task {}: working set size > client RAM limit", |values| failed(values, 0, OverMemoryLimit)),
    ("Aborting task {}: resident set size > client RAM limit", |values| failed(values, 0, OverMemoryLimit)),
    ("Aborting task {}: exceeded disk limit", |values| failed(values, 0, OverDiskLimit)),
    ("Finished download of {}", |values| Some(TaskLine::Downloaded { file: name(values, 0) })),
    ("Giving up on download of {}", |values| not_downloaded(values, DownloadFailed)),
    ("Signature verification failed for {}", |values| not_downloaded(values, FileRefused)),
    ("Checksum or signature error for {}", |values| not_downloaded(values, FileRefused)),
]);

fn name(values: &Values, index: usize) -> String {
    let text = values.text(index);
    text[..memchr::memchr2(b' ', b':', text.as_bytes()).unwrap_or(text.len())].to_owned()
}

fn failed(values: &Values, index: usize, mishap: Mishap) -> Option<TaskLine> {
    Some(TaskLine::Failed { task: name(values, index), mishap })
}

fn not_downloaded(values: &Values, mishap: Mishap) -> Option<TaskLine> {
    Some(TaskLine::NotDownloaded { file: name(values, 0), mishap })
}

/// The version is `210 (cuda118) in slot 0`, or has no class.
fn started_with_class(values: &Values) -> Option<TaskLine> {
    let class = values.text(2).split_once('(').and_then(|(_, rest)| rest.split_once(')'));
    let processor = class.map_or(Some(Processor::Cpu), |(class, _)| processor_of_class(class));
    // The class of BUDA's wrapper does not show what its variant is for.
    let processor = processor.filter(|_| values.text(1) != BUDA_WRAPPER);
    Some(TaskLine::Started { task: name(values, 0), processor })
}

/// `None` for a name that tells nothing. A class that is named for Apple's GPU often reserves none.
pub fn processor_of_class(class: &str) -> Option<Processor> {
    match Group::of_class_name(class) {
        Some(Group::AppleGpu) => None,
        Some(group) => Some(Processor::Gpu(group)),
        None => Group::is_cpu_class_name(class).then_some(Processor::Cpu),
    }
}
