//! A Mac, from `sysctl` and `system_profiler`.

use super::wording::x86_model;
use crate::os::{Reply, System};
use crate::probe::format::Writer;
use crate::read::system_profiler;
use crate::source::{SourceId, Text};

/// The client's list of CPU features mixes in those of Rosetta's emulated CPU, so it is left out.
pub fn describe(system: &dyn System, out: &mut Writer) {
    let is_translated = sysctl(system, "sysctl.proc_translated").as_deref() == Some("1");
    let is_apple_silicon = is_translated
        || system.arch() == "aarch64"
        || sysctl(system, "hw.optional.arm64").as_deref() == Some("1");
    out.pair("os_name", "Darwin");
    out.known("os_version", sysctl(system, "kern.osrelease"));
    if is_apple_silicon {
        apple_silicon(system, is_translated, out);
    } else {
        intel(system, out);
    }
    out.known("cpus", sysctl(system, "hw.ncpu"));
    out.known("memory", sysctl(system, "hw.memsize"));
    displays(system, out);
}

/// One name at a time, since `sysctl` fails as a whole when it lacks one of them.
fn sysctl(system: &dyn System, name: &str) -> Option<String> {
    system.output("/usr/sbin/sysctl", &["-n", name])
}

fn apple_silicon(system: &dyn System, is_translated: bool, out: &mut Writer) {
    out.pair("platform", "arm64-apple-darwin");
    // An x86_64 build on such a Mac is itself translated, even if `sysctl` then runs natively.
    let rosetta = if is_translated || system.arch() == "x86_64" {
        Some("in_use")
    } else {
        match system.run("/usr/bin/arch", &["-x86_64", "/usr/bin/true"]) {
            Reply::Printed(_) => Some("installed"),
            Reply::Failed => Some("missing"),
            Reply::Silent => None,
        }
    };
    if let Some(state) = rosetta {
        out.pair("alt_platforms", if state == "missing" { "" } else { "x86_64-apple-darwin" });
        out.pair("rosetta", state);
    }
    out.pair("cpu_vendor", "Apple");
    // Rosetta can answer with the name of the CPU that it emulates.
    let brand = sysctl(system, "machdep.cpu.brand_string");
    out.known("cpu_model", brand.filter(|brand| brand.starts_with("Apple")));
}

fn intel(system: &dyn System, out: &mut Writer) {
    let cpu = |name| sysctl(system, &format!("machdep.cpu.{name}"));
    out.pair("platform", "x86_64-apple-darwin");
    out.known("cpu_vendor", cpu("vendor"));
    let numbers = ["family", "model", "stepping"].map(cpu);
    let numbers = numbers.each_ref().map(Option::as_deref);
    out.known("cpu_model", x86_model(cpu("brand_string").as_deref(), "x86 ", numbers));
}

/// Read here and not saved whole, since the report also names screens and their serial numbers.
fn displays(system: &dyn System, out: &mut Writer) {
    let Some(report) = system.output("/usr/sbin/system_profiler", &["SPDisplaysDataType"]) else {
        return;
    };
    let documents = system_profiler::read(&Text::verbatim(SourceId::Paste(0), &report));
    let found =
        documents.into_iter().flatten().filter_map(|document| document.host.inventory?.displays);
    out.displays(&found.flatten().collect::<Vec<_>>());
}
