//! The facts beside the GPU that plan classes test, in the words of the BOINC client.
//!
//! Classes match these texts with patterns, so one that cannot be worded alike is left out.

use super::format::Writer;
use super::system::{Reply, System};
use crate::host::leading_integer;
use crate::read::system_profiler;
use crate::source::{SourceId, Text};

pub fn describe(system: &dyn System, out: &mut Writer) {
    out.section("machine");
    out.pair("os", system.os());
    match system.os() {
        "linux" => linux(system, out),
        "macos" => macos(system, out),
        "windows" => windows(system, out),
        _ => {}
    }
}

/// The value of the first line that reads `key`, the separator, and a value.
fn value<'a>(text: &'a str, separator: char, key: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once(separator));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().trim_matches('"'))
}

fn x86_model(name: Option<&str>, prefix: &str, numbers: [Option<&str>; 3]) -> Option<String> {
    let [family, model, stepping] = numbers;
    Some(format!("{} [{prefix}Family {} Model {} Stepping {}]", name?, family?, model?, stepping?))
}

fn linux(system: &dyn System, out: &mut Writer) {
    let release = system.file("/etc/os-release").unwrap_or_default();
    // The client prefers the shorter name that `lsb_release` gives, such as Debian.
    let name = system.output("/usr/bin/lsb_release", &["-si"]);
    let name = name.as_deref().or(value(&release, '=', "NAME"));
    out.known("os_name", name.map(|name| format!("Linux {name}")));
    out.known("os_version", linux_version(system, &release));
    // Whether the client offers a 32-bit platform too depends on the libraries that it finds.
    let platforms = [
        ("x86_64", "x86_64-pc-linux-gnu"),
        ("x86", "i686-pc-linux-gnu"),
        ("aarch64", "aarch64-unknown-linux-gnu"),
    ];
    out.known(
        "platform",
        platforms.iter().find(|(arch, _)| *arch == system.arch()).map(|(_, name)| name),
    );

    let cpuinfo = system.file("/proc/cpuinfo").unwrap_or_default();
    let cpu = |key| value(&cpuinfo, ':', key);
    if system.arch().starts_with("x86") {
        out.known("cpu_vendor", cpu("vendor_id"));
        out.known(
            "cpu_model",
            x86_model(cpu("model name"), "", ["cpu family", "model", "stepping"].map(cpu)),
        );
    }
    out.known("cpu_features", cpu("flags").or(cpu("Features")));
    let cpus = cpuinfo.lines().filter(|line| value(line, ':', "processor").is_some()).count();
    out.known("cpus", (cpus > 0).then_some(cpus));
    let meminfo = system.file("/proc/meminfo").unwrap_or_default();
    let kilobytes = value(&meminfo, ':', "MemTotal").and_then(leading_integer);
    out.known("memory", kilobytes.and_then(|(amount, _)| amount.checked_mul(1024)));
}

/// `Debian GNU/Linux 12 (bookworm) [6.1.0-28-amd64|libc 2.36]`
fn linux_version(system: &dyn System, release: &str) -> Option<String> {
    let name = value(release, '=', "PRETTY_NAME")?;
    let kernel = system.file("/proc/sys/kernel/osrelease")?;
    let libc = system.output("getconf", &["GNU_LIBC_VERSION"])?;
    Some(format!("{name} [{}|libc {}]", kernel.trim(), libc.strip_prefix("glibc ")?))
}

/// The client's list of CPU features mixes in those of Rosetta's emulated CPU, so it is left out.
fn macos(system: &dyn System, out: &mut Writer) {
    // One name at a time, since `sysctl` fails as a whole when it lacks one of them.
    let sysctl = |name: &str| system.output("/usr/sbin/sysctl", &["-n", name]);
    let is_translated = sysctl("sysctl.proc_translated").as_deref() == Some("1");
    let is_apple_silicon = is_translated
        || system.arch() == "aarch64"
        || sysctl("hw.optional.arm64").as_deref() == Some("1");
    let brand = sysctl("machdep.cpu.brand_string");
    out.pair("os_name", "Darwin");
    out.known("os_version", sysctl("kern.osrelease"));
    if is_apple_silicon {
        // An x86_64 build on such a Mac is itself translated, even if `sysctl` then runs natively.
        let is_translated = is_translated || system.arch() == "x86_64";
        let rosetta = match is_translated {
            true => Some("in_use"),
            false => match system.run("/usr/bin/arch", &["-x86_64", "/usr/bin/true"]) {
                Reply::Printed(_) => Some("installed"),
                Reply::Failed => Some("missing"),
                Reply::Silent => None,
            },
        };
        out.pair("platform", "arm64-apple-darwin");
        out.known(
            "alt_platforms",
            rosetta.map(|state| if state == "missing" { "" } else { "x86_64-apple-darwin" }),
        );
        out.known("rosetta", rosetta);
        out.pair("cpu_vendor", "Apple");
        // Rosetta can answer with the name of the CPU that it emulates.
        out.known("cpu_model", brand.filter(|brand| brand.starts_with("Apple")));
    } else {
        out.pair("platform", "x86_64-apple-darwin");
        out.known("cpu_vendor", sysctl("machdep.cpu.vendor"));
        let numbers =
            ["family", "model", "stepping"].map(|name| sysctl(&format!("machdep.cpu.{name}")));
        out.known(
            "cpu_model",
            x86_model(brand.as_deref(), "x86 ", numbers.each_ref().map(Option::as_deref)),
        );
    }
    out.known("cpus", sysctl("hw.ncpu"));
    out.known("memory", sysctl("hw.memsize"));

    // Read here and not saved whole, since it also names screens and their serial numbers.
    if let Some(report) = system.output("/usr/sbin/system_profiler", &["SPDisplaysDataType"]) {
        let documents = system_profiler::read(&Text::verbatim(SourceId::Paste(0), &report));
        let found = documents
            .into_iter()
            .flatten()
            .filter_map(|document| document.host.inventory?.displays);
        out.displays(&found.flatten().collect::<Vec<_>>());
    }
}

const WINDOWS_SCRIPT: &str = r"
$v = Get-ItemProperty 'HKLM:\SOFTWARE\Microsoft\Windows NT\CurrentVersion';
$p = Get-ItemProperty 'HKLM:\HARDWARE\DESCRIPTION\System\CentralProcessor\0';
$c = Get-CimInstance Win32_ComputerSystem;
'edition=' + $v.EditionID; 'type=' + $v.InstallationType; 'build=' + $v.CurrentBuild;
'vendor=' + $p.VendorIdentifier; 'name=' + $p.ProcessorNameString; 'identifier=' + $p.Identifier;
'cpus=' + $c.NumberOfLogicalProcessors; 'memory=' + $c.TotalPhysicalMemory";

/// The client names CPU features from its own table of CPUID bits, so they are left out.
fn windows(system: &dyn System, out: &mut Writer) {
    let script = WINDOWS_SCRIPT.replace('\n', " ");
    let report = system
        .output("powershell", &["-NoProfile", "-NonInteractive", "-Command", &script])
        .unwrap_or_default();
    let fact = |key| value(&report, '=', key).filter(|value| !value.is_empty());
    // An x64 build on Windows on ARM is emulated, and the registry then still names the real CPU.
    let is_arm =
        system.arch() == "aarch64" || fact("identifier").is_some_and(|cpu| cpu.starts_with("ARM"));
    let is_x64 = system.arch() == "x86_64" && !is_arm;
    let build = fact("build").and_then(|build| build.parse::<u32>().ok());
    if let (Some(build @ 10_240..), Some("Client")) = (build, fact("type")) {
        out.pair(
            "os_name",
            if build >= 22_000 { "Microsoft Windows 11" } else { "Microsoft Windows 10" },
        );
        let edition = fact("edition").filter(|name| {
            is_x64 && ["Core", "Professional", "Enterprise", "Education"].contains(name)
        });
        out.known(
            "os_version",
            edition.map(|name| format!("{name} x64 Edition, (10.00.{build}.00)")),
        );
    }
    if is_arm {
        out.pair("platform", "windows_arm64");
    } else if is_x64 {
        out.pair("platform", "windows_x86_64");
        out.pair("alt_platforms", "windows_intelx86");
        out.known("cpu_vendor", fact("vendor"));
        // `Intel64 Family 6 Model 158 Stepping 9`
        let words = fact("identifier").unwrap_or_default().split(' ');
        let numbers = ["Family", "Model", "Stepping"]
            .map(|name| words.clone().skip_while(|word| *word != name).nth(1));
        out.known("cpu_model", x86_model(fact("name"), "", numbers));
    }
    out.known("cpus", fact("cpus"));
    out.known("memory", fact("memory"));
}
