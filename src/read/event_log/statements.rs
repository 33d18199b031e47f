//! The messages that each state one fact or event.

use super::devices::{MEMORY_UNITS, rounded};
use super::exchange::reluctance;
use super::messages::{Message, Topic};
use crate::host::{Fact, Group, Host, HostEvent, Machine, Os, Rough, Version, leading_integer};
use crate::source::{Span, prefix, unwrapped};

/// Returns whether the message had the form of its topic. Prose can begin like one.
pub fn read(message: &Message, at: Span, is_last: bool, host: &mut Host) -> bool {
    let rest = unwrapped(message.rest);
    if message.topic == Topic::GpusBack {
        host.events.retain(|event| event.what != HostEvent::RemoteDesktop);
        return true;
    }
    if let Some(what) = event(message, &rest) {
        host.record(what, Some(at));
        return true;
    }
    describe(message.topic, &rest, at, is_last, &mut host.machine).is_some()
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
            machine.client = Fact::seen(
                Version::parse(first_word).filter(|_| first_word.matches('.').count() == 2)?,
                at,
            );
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
            machine.cpus = Fact::seen(
                leading_integer(rest).filter(|(_, unit)| unit.starts_with(" CPUs"))?.0,
                at,
            )
        }
        Topic::Features => {
            machine.cpu_features = Fact::seen(rest.to_owned(), at);
            // The client cuts a message at about a kilobyte.
            machine.cpu_features_cut = Fact::inferred(is_last || rest.len() > 980);
        }
        Topic::Os => {
            let (name, version) = operating_system(rest)?;
            machine.os_name = seen(name);
            machine.os_version = version.map(seen).unwrap_or_default();
        }
        Topic::Memory => {
            machine.memory = Fact::seen(rounded(rest.split_once(" physical")?.0, MEMORY_UNITS)?, at)
        }
        Topic::VirtualBox => machine.virtualbox = seen(rest),
        Topic::NoVirtualBox => machine.virtualbox = seen(""),
        Topic::Docker => machine.docker = seen(first_word),
        Topic::NoDocker => machine.docker_switched_off = Fact::seen(true, at),
        Topic::NoWsl => machine.wsl = Fact::seen(Vec::new(), at),
        // The request then says `anonymous` to that project, and the platform to any other.
        Topic::Anonymous => machine.platform = Fact::default(),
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

fn event(message: &Message, rest: &str) -> Option<HostEvent> {
    let name = |text: &str| prefix(text.trim(), 80).to_owned();
    let quoted = || rest.split_once('\'').map(|(text, _)| name(text));
    Some(match message.topic {
        Topic::NoGpus => HostEvent::NoUsableGpus,
        Topic::DataDirectory if rest.contains("/snap/") => HostEvent::InSnap,
        Topic::DetectionFailed => HostEvent::DetectionFailed,
        Topic::NoDriver => HostEvent::NoOpenClDriver,
        Topic::NoDevices => HostEvent::NoOpenClDevices,
        Topic::QueryFailed => HostEvent::DeviceQueryFailed,
        Topic::BadFlops => HostEvent::BadFlopsReplaced,
        Topic::Daemon => HostEvent::ServiceInstall,
        Topic::RemoteDesktop => HostEvent::RemoteDesktop,
        Topic::NoRosetta => HostEvent::NoRosetta,
        Topic::UseAll => HostEvent::UseAllGpus,
        Topic::NoCoprocs => HostEvent::GpusSwitchedOff,
        Topic::NoOpenCl => HostEvent::OpenClSwitchedOff,
        Topic::IgnoreAppleUnknown => HostEvent::Ignored(Group::AppleGpu, 0),
        Topic::Ignoring => {
            let (group, number) = rest.split_once(" GPU ")?;
            HostEvent::Ignored(
                Group::of_log_name(&format!("{group} GPU")),
                leading_integer(number)?.0,
            )
        }
        Topic::Excluded => {
            let (type_name, rest) = rest.split_once("Type:")?.1.split_once("App:")?;
            let (app, device) = rest.split_once("Device:")?;
            let type_name =
                Some(name(type_name.trim().trim_end_matches('.'))).filter(|name| name != "all");
            HostEvent::Excluded(
                type_name,
                leading_integer(device).map(|(number, _)| number),
                app.trim() == "all.",
            )
        }
        Topic::BadType => HostEvent::BadExclusionType(quoted()?),
        Topic::NotUsing => {
            let (resource, why) =
                rest.split_once(": ").filter(|(resource, _)| *resource != "CPU")?;
            HostEvent::NotAsking(name(resource), reluctance(why))
        }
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
        Topic::NeedsInterface => HostEvent::MissingInterface(
            ["OpenCL", "CUDA", "CAL"].into_iter().find(|api| rest.starts_with(api))?.to_owned(),
        ),
        Topic::LookupFailed => HostEvent::LookupFailed(name(rest.split_once(',')?.0)),
        Topic::LookupError if rest.contains("failed") => HostEvent::LookupFailed(String::new()),
        Topic::AppRefusal => HostEvent::AppRefused(unwrapped(
            &message.text[..message.text.len() - message.rest.len()],
        )),
        _ => return None,
    })
}

/// One labelled line of `boinccmd --get_host_info`.
pub fn host_info(message: &Message, at: Span, machine: &mut Machine) {
    let text = || Fact::seen(prefix(&unwrapped(message.rest), 255).to_owned(), at);
    let number = message.rest.split_whitespace().next().and_then(|word| word.parse::<f64>().ok());
    let number = number.filter(|number| number.is_finite());
    match unwrapped(message.text.split(':').next().unwrap_or_default()).as_str() {
        "#CPUS" => machine.cpus = Fact::seen(number.map(|count| count as i64), at),
        "CPU vendor" => machine.cpu_vendor = text(),
        "CPU model" => machine.cpu_model = text(),
        "CPU FP OPS" => machine.cpu_flops = Fact::seen(number, at),
        "OS name" => machine.os_name = text(),
        "OS version" => machine.os_version = text(),
        "mem size" => machine.memory = Fact::seen(number.map(Rough::exact), at),
        _ => {}
    }
}
