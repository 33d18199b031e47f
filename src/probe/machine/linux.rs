//! A Linux machine, from `/proc` and `/etc/os-release`.

use super::wording::{value, x86_model};
use crate::host::leading_integer;
use crate::os::System;
use crate::probe::format::Writer;

pub fn describe(system: &dyn System, out: &mut Writer) {
    let release = system.file("/etc/os-release").unwrap_or_default();
    // The client prefers the shorter name that `lsb_release` gives, such as Debian.
    let name = system.output("/usr/bin/lsb_release", &["-si"]);
    let name = name.as_deref().or(value(&release, '=', "NAME"));
    out.known("os_name", name.map(|name| format!("Linux {name}")));
    out.known("os_version", os_version(system, &release));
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
fn os_version(system: &dyn System, release: &str) -> Option<String> {
    let name = value(release, '=', "PRETTY_NAME")?;
    let kernel = system.file("/proc/sys/kernel/osrelease")?;
    let libc = system.output("getconf", &["GNU_LIBC_VERSION"])?;
    Some(format!("{name} [{}|libc {}]", kernel.trim(), libc.strip_prefix("glibc ")?))
}
