//! The list under `Usable WSL distros:`.

use super::message::Message;
use super::topics::Topic;
use crate::host::{Distro, WslGpu, dotted, leading_integer};

/// An entry can begin like a line about the host, so only its place tells it apart.
pub fn mark_entries(messages: &mut [Message]) {
    let mut is_in_list = false;
    for message in messages {
        if is_in_list && message.column.starts_with("- ") {
            message.topic = Topic::WslEntry;
            message.text = message.column;
        } else {
            is_in_list = message.topic == Topic::WslList;
        }
    }
}

/// `None` unless the log has the list and goes on behind it.
pub fn distros(run: &[Message]) -> Option<Vec<Distro>> {
    const MOST_LINES: usize = 500;
    let start = run.iter().position(|message| message.topic == Topic::WslList)? + 1;
    let length = run[start..].iter().position(|message| message.topic != Topic::WslEntry)?;
    let mut distros = Vec::<Distro>::new();
    for message in run[start..start + length].iter().take(MOST_LINES) {
        let line = message.text.trim_start_matches(['-', ' ']);
        if let Some((name, _)) = line.split_once(" (WSL ") {
            distros.push(Distro { is_boincs: name == "boinc-buda-runner", ..Distro::default() });
        } else if let Some(distro) = distros.last_mut() {
            describe(distro, line);
        }
    }
    // A log that has lost its layout shows no entries, which is not the same as having none.
    (!distros.is_empty()).then_some(distros)
}

fn describe(distro: &mut Distro, line: &str) {
    if let Some([major, minor]) = line.strip_prefix("libc version:").and_then(dotted) {
        distro.libc = 100.0 * major + minor;
    } else if line.starts_with("Docker version") || line.starts_with("Podman version") {
        distro.has_docker = true;
    } else if let Some((version, _)) =
        line.strip_prefix("BOINC WSL distro version").and_then(leading_integer)
    {
        distro.version = version as f64;
    } else if let Some((name, interfaces)) =
        line.strip_prefix("Usable GPU: ").and_then(|rest| rest.split_once(','))
    {
        let known = ["nvidia", "amd", "intel"].into_iter().find(|known| *known == name);
        distro.gpus.extend(known.map(|name| WslGpu {
            name: name.to_owned(),
            has_cuda: interfaces.contains("CUDA"),
            has_opencl: interfaces.contains("OpenCL"),
        }));
    }
}
