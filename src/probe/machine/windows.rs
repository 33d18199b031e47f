//! A Windows machine, from the registry through PowerShell.

use super::wording::{value, x86_model};
use crate::os::System;
use crate::probe::format::Writer;

const FIRST_BUILD_OF_10: u32 = 10_240;
const FIRST_BUILD_OF_11: u32 = 22_000;

const SCRIPT: &str = r"
$v = Get-ItemProperty 'HKLM:\SOFTWARE\Microsoft\Windows NT\CurrentVersion';
$p = Get-ItemProperty 'HKLM:\HARDWARE\DESCRIPTION\System\CentralProcessor\0';
$c = Get-CimInstance Win32_ComputerSystem;
'edition=' + $v.EditionID; 'type=' + $v.InstallationType; 'build=' + $v.CurrentBuild;
'vendor=' + $p.VendorIdentifier; 'name=' + $p.ProcessorNameString; 'identifier=' + $p.Identifier;
'cpus=' + $c.NumberOfLogicalProcessors; 'memory=' + $c.TotalPhysicalMemory";

/// The client names CPU features from its own table of CPUID bits, so they are left out.
pub fn describe(system: &dyn System, out: &mut Writer) {
    let script = SCRIPT.replace('\n', " ");
    let report = system
        .output("powershell", &["-NoProfile", "-NonInteractive", "-Command", &script])
        .unwrap_or_default();
    let fact = |key| value(&report, '=', key).filter(|value| !value.is_empty());
    // An x64 build on Windows on ARM is emulated, and the registry then still names the real CPU.
    let is_arm =
        system.arch() == "aarch64" || fact("identifier").is_some_and(|cpu| cpu.starts_with("ARM"));
    let is_x64 = system.arch() == "x86_64" && !is_arm;
    let build = fact("build").and_then(|build| build.parse::<u32>().ok());
    if let (Some(build @ FIRST_BUILD_OF_10..), Some("Client")) = (build, fact("type")) {
        out.pair(
            "os_name",
            if build >= FIRST_BUILD_OF_11 {
                "Microsoft Windows 11"
            } else {
                "Microsoft Windows 10"
            },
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
        let emulated = |build| match build {
            FIRST_BUILD_OF_11.. => "windows_intelx86 windows_x86_64",
            _ => "windows_intelx86",
        };
        out.known("alt_platforms", build.map(emulated));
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
