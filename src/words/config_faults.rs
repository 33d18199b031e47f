//! What the client does with a faulty configuration file, and how to mend it.

use super::{Setup, Why};
use crate::host::{ConfigFault, ConfigFile, Rejection};

pub fn config_fault(fault: &ConfigFault, setup: Setup) -> Why {
    let (cause, step) = cause_and_step(fault);
    let place = setup.file(fault.file());
    let step = if *fault == ConfigFault::NotFound { step } else { format!("In {place}, {step}.") };
    Why::new("not taken as written", cause, setup.then_restart(&step))
}

fn cause_and_step(fault: &ConfigFault) -> (String, String) {
    use ConfigFault::*;
    let file = fault.file();
    let (cause, step) = match fault {
        &Rejected { why, .. } => return rejected(file, why),
        Malformed { .. } => (
            format!("BOINC cannot read all of {file}."),
            "correct the tags, and save it as plain text",
        ),
        NotFound => (
            "BOINC has not found cc_config.xml, so that file has no effect.".to_owned(),
            "Put it into the data directory that the event log names, and see that its name does not end in .txt.",
        ),
        Unclosed { tag, loses_rest, .. } => {
            let effect = if *loses_rest {
                "so BOINC loses what follows it"
            } else {
                "though what BOINC has read stays in force"
            };
            return (
                format!("<{tag}> in {file} has no end tag in its place, {effect}."),
                format!("give <{tag}> its value and its </{tag}>"),
            );
        }
        LooseText { .. } => (
            format!("BOINC finds text or no-break spaces between the tags of {file}."),
            "delete them",
        ),
        SecondRoot { .. } => (
            format!(
                "BOINC stops at the first </{}>, and never reads the second block of {file}.",
                file.root()
            ),
            "move those settings into the first block",
        ),
        UnknownTag { tag, .. } => (
            format!("BOINC skips <{tag}> in {file}, which it does not know."),
            "check that tag's spelling, value and place",
        ),
        Unreadable { tag, .. } => (
            format!("BOINC skips <{tag}> in {file}, because it cannot read its value."),
            "write one number, with a point and not a comma. A switch takes 1 or 0",
        ),
        Misplaced { tag } => (
            format!("BOINC skips <{tag}> in {file}, because it stands outside <options>."),
            "move it inside <options>",
        ),
        MisplacedInApp { tag } => {
            let cause =
                format!("BOINC skips <{tag}> in {file}, because it stands in the wrong block.");
            return (cause, format!("move it inside <{}>", home_of(tag)));
        }
        Overruled { tag, .. } => (
            format!("<{tag}> in {file} has no effect, because a later entry overrules it."),
            "keep only one of the two",
        ),
        Emptied { tag } => (
            format!("A second <options> in {file} makes BOINC forget <{tag}> of the first."),
            "put all options into one block",
        ),
        NoSuchDevice { group, number } => (
            format!(
                "{file} names {} {number}, which this computer does not have.",
                group.log_name()
            ),
            "correct the number. Each vendor's devices count from 0",
        ),
        DeclaresGpu(group) => (
            format!(
                "<coproc> in {file} replaces each {} with one that has neither CUDA nor OpenCL.",
                group.log_name()
            ),
            "delete that block. To use unequal cards, set use_all_gpus",
        ),
        ExclusionUnreadable => (
            format!("BOINC drops an <exclude_gpu> entry of {file} that it cannot read."),
            "give the entry a <url>, and close all its tags",
        ),
        ExclusionWidened { tag } => (
            format!(
                "BOINC skips <{tag}> in an exclusion, which therefore covers more than it seems to."
            ),
            "use only <url>, <type>, <device_num> and <app> there",
        ),
        ExclusionUrlUnknown => (
            format!(
                "An exclusion in {file} has no effect, because its URL is not exactly that of an attached project."
            ),
            "copy the URL from the start of the event log",
        ),
        ExclusionTypeUnknown => (
            format!("An exclusion in {file} has no effect, because BOINC has no GPU of its type."),
            "write NVIDIA, ATI, intel_gpu or apple_gpu, in just these letters",
        ),
        ExclusionAppUnknown => (
            format!("An exclusion in {file} has no effect, because the project has no such app."),
            SHORT_NAME,
        ),
        UsageIncomplete { tag } => (
            format!("<gpu_versions> in {file} has no effect without a <{tag}> above 0."),
            "give both gpu_usage and cpu_usage. They cannot switch a GPU off",
        ),
        AppUnknown => (
            format!(
                "An entry in {file} has no effect, because the project has sent no app of that name."
            ),
            SHORT_NAME,
        ),
        ClassUnknown => (
            format!(
                "An <app_version> in {file} has no effect, because no version of the app has that plan class."
            ),
            "write the class that a task's properties show in brackets",
        ),
    };
    (cause, step.to_owned())
}

const SHORT_NAME: &str = "use one of the short names that the event log lists";

fn home_of(tag: &str) -> &'static str {
    match tag {
        "gpu_usage" | "cpu_usage" => "gpu_versions",
        "app_name" | "plan_class" | "ngpus" | "avg_ncpus" | "cmdline" => "app_version",
        "project_max_concurrent" | "app" | "app_version" => "app_config",
        _ => "app",
    }
}

fn rejected(file: ConfigFile, why: Rejection) -> (String, String) {
    let root = file.root();
    let as_plain_text = || {
        "change nothing, but save it again as plain UTF-8 text without a byte order mark".to_owned()
    };
    let (cause, step) = match why {
        Rejection::Empty => {
            ("it is empty".to_owned(), format!("write <{root}></{root}>, or delete the file"))
        }
        Rejection::ByteOrderMark => {
            ("it starts with a byte order mark".to_owned(), as_plain_text())
        }
        Rejection::Utf16 => ("it is saved as UTF-16".to_owned(), as_plain_text()),
        Rejection::RichText => (
            "it is rich text".to_owned(),
            "choose TextEdit's Format, Make Plain Text, and save it".to_owned(),
        ),
        Rejection::NoRoot => (
            format!("it does not start with <{root}>"),
            format!("put all between <{root}> and </{root}>"),
        ),
        Rejection::Unclosed => {
            ("a tag is never closed".to_owned(), "add the missing end tag".to_owned())
        }
        Rejection::LooseText => {
            ("it has text or no-break spaces between its tags".to_owned(), "delete them".to_owned())
        }
    };
    (format!("BOINC rejects all of {file}, because {cause}."), step)
}
