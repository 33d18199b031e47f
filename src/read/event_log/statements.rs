//! The messages that each state one fact or event.

use super::devices::{MEMORY_UNITS, rounded};
use super::message::Message;
use super::project_line::{ProjectLine, apple_model};
use super::topics::Topic;
use crate::host::{
    Activity, ConfigFault, ConfigFile, Fact, Group, Host, HostEvent, Interface, Machine, Os,
    Packaging, Pause, PauseReason, Version, leading_integer,
};
use crate::read::pause_reason::pause_reason;
use crate::read::server_message::is_platform;
use crate::source::{Span, prefix, unwrapped};

/// The client cuts a message at about a kilobyte.
const SURELY_WHOLE: usize = 980;

/// Returns whether the message had the form of its topic. Prose can begin like one.
pub fn read(message: &Message, at: Span, host: &mut Host) -> bool {
    let rest = unwrapped(message.rest());
    if message.topic == Topic::GpusBack {
        host.events.retain(|event| event.what != HostEvent::RemoteDesktop);
        return true;
    }
    if message.topic == Topic::Resuming(Activity::Gpu) {
        host.events.retain(|event| event.what != HostEvent::NeverIdleEnough);
    }
    if change_pause(message.topic, &rest, at, host) {
        return true;
    }
    if let Some(what) = event(message, &rest) {
        host.record(what, Some(at));
        return true;
    }
    describe(message.topic, &rest, at, message.is_last(), &mut host.machine).is_some()
}

/// Whether a line shows that an event is over.
pub fn ends_at(event: &HostEvent, line: &ProjectLine) -> bool {
    let is_reread = matches!(line, ProjectLine::ConfigReread);
    match event {
        // The client logs these again each time that it reads `cc_config.xml`, if they still hold.
        HostEvent::GpusSwitchedOff
        | HostEvent::NoConfigFile
        | HostEvent::FetchesMinimalWork
        | HostEvent::PausesGpu(PauseReason::ExclusiveApp) => is_reread,
        HostEvent::NoProjects => !is_reread,
        // A client that cannot use its GPUs asks for no GPU tasks.
        HostEvent::RemoteDesktop => line.asks_for_gpu(),
        _ => false,
    }
}

/// Returns whether the message is about a pause.
fn change_pause(topic: Topic, rest: &str, at: Span, host: &mut Host) -> bool {
    let (activity, reason) = match topic {
        Topic::Suspending(activity) => (activity, Some(pause_reason(rest))),
        Topic::Resuming(activity) => (activity, None),
        Topic::ExclusiveApp if rest.ends_with("is running") => {
            (Activity::Gpu, Some(PauseReason::ExclusiveApp))
        }
        Topic::ExclusiveApp => {
            let ended = Pause { activity: Activity::Gpu, reason: PauseReason::ExclusiveApp };
            host.events.retain(|event| event.what != HostEvent::Paused(ended));
            return true;
        }
        _ => return false,
    };
    host.events.retain(
        |event| !matches!(event.what, HostEvent::Paused(pause) if pause.activity == activity),
    );
    if let Some(reason) = reason {
        host.record(HostEvent::Paused(Pause { activity, reason }), Some(at));
    }
    true
}

fn describe(
    topic: Topic,
    rest: &str,
    at: Span,
    is_last: bool,
    machine: &mut Machine,
) -> Option<()> {
    let seen = |text: &str| Fact::seen(prefix(text.trim(), 255).to_owned(), at);
    let first_word = rest.split(' ').next()?;
    match topic {
        Topic::Start => {
            let client =
                Version::parse(first_word).filter(|_| first_word.matches('.').count() == 2)?;
            machine.client = Fact::seen(client, at);
            let platform =
                rest.split_once(" for ").and_then(|(_, platform)| platform.split(' ').next());
            machine.platform = platform.map(seen).unwrap_or_default();
            machine.os = Fact::seen(platform.and_then(Os::named_in), at);
        }
        Topic::Processor => {
            let (count, names) = leading_integer(rest)?;
            let (vendor, model) = names.strip_prefix(' ')?.split_once(' ').unwrap_or((names, ""));
            let model = model.find(']').map_or(model, |end| &model[..=end]);
            machine.cpus = Fact::seen(count, at);
            machine.cpu_vendor = seen(vendor);
            let is_cut = model.matches('[').count() > model.matches(']').count();
            machine.cpu_model = if is_cut { Fact::default() } else { seen(model) };
        }
        Topic::UsingCpus => {
            let (count, _) = leading_integer(rest).filter(|(_, unit)| unit.starts_with(" CPUs"))?;
            machine.cpus = Fact::seen(count, at);
        }
        Topic::Features => {
            let features = super::features::certain_part(rest);
            machine.cpu_features = Fact::seen(features.to_owned(), at);
            let has_lost_words = features.len() < rest.trim_end().len();
            machine.cpu_features_cut =
                Fact::inferred(is_last || has_lost_words || rest.len() > SURELY_WHOLE);
        }
        Topic::Os => {
            let (name, version) = operating_system(rest)?;
            machine.os_name = seen(name);
            machine.os_version = version.map(seen).unwrap_or_default();
        }
        Topic::Memory => {
            let (amount, _) = rest.split_once(" physical").or_else(|| rest.split_once(" RAM"))?;
            machine.memory = Fact::seen(rounded(amount, MEMORY_UNITS)?, at);
        }
        Topic::VirtualBox => machine.virtualbox = seen(rest),
        Topic::NoVirtualBox => machine.virtualbox = seen(""),
        Topic::Docker => machine.docker = seen(first_word),
        Topic::NoDocker => machine.docker_switched_off = Fact::seen(true, at),
        Topic::NoWsl => machine.wsl = Fact::seen(Vec::new(), at),
        _ => return None,
    }
    Some(())
}

/// A WSL distro's line, `OS: <name> (<version>)`, has no second colon and is not taken.
fn operating_system(text: &str) -> Option<(&str, Option<&str>)> {
    if let Some((_, darwin)) = text.split_once("(Darwin ") {
        return Some(("Darwin", darwin.split_once(')').map(|(version, _)| version)));
    }
    let (name, version) = text.split_once(": ").filter(|(name, _)| name.len() < 60)?;
    Os::named_in(name).or(name.contains("BSD").then_some(Os::Linux))?;
    let end = version.find(']').or_else(|| version.rfind(')').filter(|_| !version.contains('[')));
    let needs_closer = version.contains(['[', '(']) || name.contains("Windows");
    Some((name, if needs_closer { end.map(|end| &version[..=end]) } else { Some(version) }))
}

/// Up to the first word that no GPU type or class has, since nothing marks the end of a message.
fn leading_name(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    if Group::of_type(first_word) != Group::Other {
        return first_word.to_owned();
    }
    if let Some(model) = apple_model(text) {
        return model;
    }
    let is_plain =
        |word: &&str| !word.contains(['@', ':', '\\', ',']) && !word.starts_with(['/', '<']);
    text.split(' ').take_while(is_plain).collect::<Vec<_>>().join(" ")
}

fn event(message: &Message, rest: &str) -> Option<HostEvent> {
    let name = |text: &str| leading_name(prefix(text.trim(), 80));
    let quoted = || rest.split_once('\'').map(|(text, _)| name(text));
    Some(match message.topic {
        Topic::NoGpus => HostEvent::NoUsableGpus,
        Topic::DataDirectory if rest.contains("/snap/") => HostEvent::InSnap,
        Topic::DataDirectory => HostEvent::InstalledAs(Packaging::of_directory(rest)?),
        Topic::DetectionFailed => HostEvent::DetectionFailed,
        Topic::NoDriver => HostEvent::NoOpenClDriver,
        Topic::NoDevices => HostEvent::NoOpenClDevices,
        Topic::QueryFailed => HostEvent::DeviceQueryFailed,
        Topic::BadFlops => HostEvent::BadFlopsReplaced,
        Topic::Daemon => HostEvent::ServiceInstall,
        Topic::RemoteDesktop => HostEvent::RemoteDesktop,
        Topic::NoRosetta => HostEvent::RosettaCheckFailed,
        Topic::NoLoader => HostEvent::NoOpenClLoader,
        Topic::CudaWithoutCard => HostEvent::CudaWithoutCard,
        Topic::AccountManager => HostEvent::HasAccountManager,
        Topic::NoProjects => HostEvent::NoProjects,
        Topic::DockerTestFailed => HostEvent::DockerTestFailed,
        Topic::TasksLackDocker => HostEvent::TasksLackDocker,
        Topic::NeverIdleEnough => HostEvent::NeverIdleEnough,
        Topic::NoConfigFile => HostEvent::NoConfigFile,
        Topic::MinimalWork => HostEvent::FetchesMinimalWork,
        Topic::UseAll => HostEvent::UseAllGpus,
        Topic::NoCoprocs => HostEvent::GpusSwitchedOff,
        Topic::NoOpenCl => HostEvent::OpenClSwitchedOff,
        Topic::NoCuda => HostEvent::NoCudaDevices,
        Topic::HandWrittenGpu => HostEvent::HandWrittenGpu,
        Topic::PausesGpuForApp => HostEvent::PausesGpu(PauseReason::ExclusiveApp),
        Topic::PausesGpuInUse if rest.is_empty() || rest.starts_with("while") => {
            HostEvent::PausesGpu(PauseReason::ComputerInUse)
        }
        Topic::AlternatePlatform => HostEvent::AlternatePlatform(
            rest.split(' ').next().filter(|word| is_platform(word))?.to_owned(),
        ),
        Topic::InterfaceCrashed => HostEvent::InterfaceCrashed(match rest.split(' ').next()? {
            "NVIDIA" => Interface::Cuda,
            "ATI" => Interface::Cal,
            _ => Interface::OpenCl,
        }),
        Topic::UnknownTag(file) => unknown_tag(file, rest)?,
        Topic::Malformed(file) => HostEvent::ConfigFault(ConfigFault::Malformed { file }),
        Topic::StrayText if rest.contains("' in app_config.xml") => {
            HostEvent::ConfigFault(ConfigFault::Malformed { file: ConfigFile::Apps })
        }
        Topic::ExclusionUnreadable => HostEvent::ConfigFault(ConfigFault::ExclusionUnreadable),
        Topic::ExclusionUrlUnknown => HostEvent::ConfigFault(ConfigFault::ExclusionUrlUnknown),
        Topic::ExclusionAppUnknown => HostEvent::ConfigFault(ConfigFault::ExclusionAppUnknown),
        Topic::Ignoring => {
            let (group, number) = rest.split_once(" GPU ")?;
            HostEvent::Ignored {
                group: Group::of_log_name(&format!("{group} GPU")),
                number: leading_integer(number)?.0,
            }
        }
        Topic::BadType => HostEvent::BadExclusionType(quoted()?),
        Topic::AppConfig => HostEvent::UnmatchedAppConfig(name(
            rest.split_once("plan class '")?.1.split_once('\'')?.0,
        )),
        Topic::MissingType if message.text.starts_with("app version") => {
            HostEvent::MissingType(name(rest))
        }
        Topic::MissingType => {
            HostEvent::MissingType(quoted().or_else(|| Some(name(rest.rsplit_once(" GPU")?.0)))?)
        }
        Topic::Discarded => HostEvent::DiscardedType(quoted()?),
        Topic::NeedsInterface => HostEvent::MissingInterface(rest.split(' ').next()?.parse().ok()?),
        _ => return None,
    })
}

fn unknown_tag(file: ConfigFile, rest: &str) -> Option<HostEvent> {
    const LONGEST_TAG: usize = 40;
    let tag = rest.trim_start_matches('<').split(['>', ' ', '/']).next()?;
    if tag == "ignore_apple_dev" {
        return Some(HostEvent::Ignored { group: Group::AppleGpu, number: 0 });
    }
    let is_name = (1..=LONGEST_TAG).contains(&tag.len())
        && tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_name.then(|| HostEvent::ConfigFault(ConfigFault::UnknownTag { file, tag: tag.to_owned() }))
}
