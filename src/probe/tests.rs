//! The output that stands in for each system here is model-written, in the style of the real
//! commands. None of it was recorded on a Mac or on Windows.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::protocol::{ASKS, DONE, SAYS};
use super::saved::{ClientState, run, write};
use crate::host::{Coproc, Fact, Group, Host, HostEvent, Machine, Os, Rough, Version};
use crate::os::{self, Reply, System};
use crate::read::Document;
use crate::read::saved_probe;
use crate::source::{SourceId, Text};

/// Answers go by a variable's name, a file's path, or the end or start of a command line.
struct Recorded {
    os: &'static str,
    arch: &'static str,
    answers: Vec<(&'static str, &'static str)>,
}

impl System for Recorded {
    fn os(&self) -> &str {
        self.os
    }

    fn arch(&self) -> &str {
        self.arch
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.file(name)
    }

    fn file(&self, path: &str) -> Option<String> {
        let found =
            self.answers.iter().find(|(key, _)| path.ends_with(key) || path.starts_with(key));
        found.map(|&(_, text)| text.to_owned())
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Reply {
        self.file(&format!("{program} {}", arguments.join(" ")))
            .map_or(Reply::Failed, Reply::Printed)
    }
}

fn documents(saved: &str) -> Vec<Document> {
    let found = saved_probe::read(&Text::clean(SourceId::Paste(0), saved.as_bytes())).unwrap();
    assert!(found.iter().all(|document| document.cut_at.is_none()), "{saved}");
    found
}

fn host(system: &Recorded) -> Host {
    let saved = write(system, None, &ClientState::NotFound);
    assert!(!saved.contains("SECRET"));
    documents(&saved).remove(0).host
}

fn texts(machine: &Machine) -> [&str; 5] {
    let Machine { os_name, os_version, platform, cpu_vendor, cpu_model, .. } = machine;
    [os_name, os_version, platform, cpu_vendor, cpu_model].map(|fact| fact.text().unwrap_or("?"))
}

fn apple_silicon(arch: &'static str, more: &[(&'static str, &'static str)]) -> Host {
    let displays = "Graphics/Displays:\n\n    Apple M2:\n\n      Chipset Model: Apple M2\n      Type: GPU\n      \
        Total Number of Cores: 10\n      Vendor: Apple (0x106b)\n      Metal Support: Metal 3\n      \
        Displays:\n        SECRET:\n          Display Serial Number: SECRET\n";
    let answers = [
        ("hw.optional.arm64", "1\n"),
        ("kern.osrelease", "23.6.0\n"),
        ("brand_string", "Apple M2\n"),
        ("hw.ncpu", "8\n"),
        ("hw.memsize", "17179869184\n"),
        ("SPDisplaysDataType", displays),
    ];
    host(&Recorded { os: "macos", arch, answers: [more, &answers].concat() })
}

#[test]
fn apple_silicon_without_rosetta() {
    let host = apple_silicon("aarch64", &[]);
    assert_eq!(
        texts(&host.machine),
        ["Darwin", "23.6.0", "arm64-apple-darwin", "Apple", "Apple M2"]
    );
    assert_eq!(
        (host.os(), host.machine.memory.amount()),
        (Some(Os::Macos), Some(17_179_869_184.0))
    );
    assert!(
        host.saw(&HostEvent::NoRosetta) && host.machine.alt_platforms.get().unwrap().is_empty()
    );
    let display = &host.inventory.unwrap().displays.unwrap()[0];
    assert_eq!(
        (display.model.as_str(), display.cores, display.metal),
        ("Apple M2", Some(10), Some(3))
    );
}

#[test]
fn rosetta_adds_a_platform_and_its_use_is_noticed() {
    let native = apple_silicon("aarch64", &[("/usr/bin/true", "")]);
    assert_eq!(native.machine.alt_platforms.get().unwrap(), &["x86_64-apple-darwin"]);
    assert!(native.events.is_empty());
    let translated = apple_silicon(
        "x86_64",
        &[("proc_translated", "1\n"), ("brand_string", "VirtualApple @ 2.50GHz")],
    );
    assert!(translated.saw(&HostEvent::UnderRosetta) && translated.machine.cpu_model.is_unknown());
    assert_eq!(translated.machine.platform.text(), Some("arm64-apple-darwin"));
}

#[test]
fn an_intel_mac() {
    let answers = vec![
        ("brand_string", "Example CPU"),
        ("vendor", "GenuineIntel"),
        ("family", "6"),
        ("model", "158"),
        ("stepping", "10"),
    ];
    let host = host(&Recorded { os: "macos", arch: "x86_64", answers });
    assert_eq!(
        texts(&host.machine)[2..],
        ["x86_64-apple-darwin", "GenuineIntel", "Example CPU [x86 Family 6 Model 158 Stepping 10]"]
    );
    assert!(host.events.is_empty() && host.inventory.unwrap().displays.is_none());
}

#[test]
fn linux_in_the_words_of_the_client() {
    let cpu = "processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 158\n\
        model name\t: Example CPU\nstepping\t: 10\nflags\t\t: fpu sse2\nSerial\t: SECRET\n\nprocessor\t: 1\n";
    let answers = vec![
        (
            "/etc/os-release",
            "PRETTY_NAME=\"Debian GNU/Linux 12 (bookworm)\"\nNAME=\"Debian GNU/Linux\"\n",
        ),
        ("/usr/bin/lsb_release", "Debian\n"),
        ("osrelease", "6.1.0-28-amd64\n"),
        ("getconf", "glibc 2.36\n"),
        ("cpuinfo", cpu),
        ("meminfo", "MemTotal:       1000 kB\n"),
    ];
    let machine = host(&Recorded { os: "linux", arch: "x86_64", answers }).machine;
    let version = "Debian GNU/Linux 12 (bookworm) [6.1.0-28-amd64|libc 2.36]";
    let model = "Example CPU [Family 6 Model 158 Stepping 10]";
    assert_eq!(
        texts(&machine),
        ["Linux Debian", version, "x86_64-pc-linux-gnu", "GenuineIntel", model]
    );
    assert_eq!((machine.cpus.value(), machine.memory.amount()), (Some(2), Some(1_024_000.0)));
    assert_eq!(machine.cpu_features.text(), Some("fpu sse2"));
}

#[test]
fn windows_in_the_words_of_the_client() {
    let report = "edition=Professional\r\ntype=Client\r\nbuild=22631\r\nvendor=AuthenticAMD\r\n\
        name=Example CPU   \r\nidentifier=AMD64 Family 25 Model 97 Stepping 2\r\ncpus=16\r\nmemory=\r\n";
    let registry =
        "\r\nHKEY_LOCAL_MACHINE\\SOFTWARE\r\n    DATADIR    REG_SZ    D:\\BOINC data\\\r\n";
    let system = Recorded {
        os: "windows",
        arch: "x86_64",
        answers: vec![("powershell", report), ("DATADIR", registry)],
    };
    let machine = host(&system).machine;
    let (version, model) = (
        "Professional x64 Edition, (10.00.22631.00)",
        "Example CPU [Family 25 Model 97 Stepping 2]",
    );
    assert_eq!(
        texts(&machine),
        ["Microsoft Windows 11", version, "windows_x86_64", "AuthenticAMD", model]
    );
    assert!(machine.memory.is_unknown() && machine.cpu_features.is_unknown());
    assert_eq!(
        os::data_directories(&system),
        [r"D:\BOINC data\", r"C:\ProgramData\BOINC"].map(PathBuf::from)
    );
}

#[test]
fn windows_on_arm_emulates_x64_from_windows_11() {
    for (report, count) in [("build=19045", 1), ("build=26100", 2)] {
        let answers = vec![("powershell", report)];
        let host = host(&Recorded { os: "windows", arch: "aarch64", answers });
        let emulated = ["windows_intelx86", "windows_x86_64"];
        assert_eq!(host.machine.alt_platforms.get().unwrap(), &emulated[..count]);
    }
}

#[test]
fn windows_on_arm_has_its_own_platform_even_for_an_emulated_probe() {
    for (arch, report) in
        [("aarch64", ""), ("x86_64", "identifier=ARMv8 (64-bit) Family 8 Model 1")]
    {
        let host = host(&Recorded { os: "windows", arch, answers: vec![("powershell", report)] });
        assert_eq!(host.machine.platform.text(), Some("windows_arm64"));
    }
}

#[test]
fn a_state_file_that_may_not_be_read_is_mentioned() {
    let saved = write(
        &Recorded { os: "haiku", arch: "", answers: Vec::new() },
        None,
        &ClientState::Forbidden,
    );
    let [probe] = &documents(&saved)[..] else { panic!("one document") };
    assert!(
        probe.remarks.iter().any(|remark| remark.contains("may not read its client_state.xml"))
    );
}

#[test]
fn any_text_comes_back_as_it_was() {
    let odd =
        "  a  \"b\" 100%41 <br> &lt; [code] ``` ~~~ \\_name\n> caf\u{e9}\u{2019}\t\u{1b}[0m =20 ";
    let mut coproc = Coproc::new(Group::Other, odd);
    coproc.peak_flops = Fact::inferred(Rough::exact(1.5e13));
    let mut reported =
        Host { coprocs: vec![Coproc::new(Group::Amd, ""), coproc], ..Host::default() };
    reported.machine.client = Fact::inferred(Version(8, 2, 4));
    reported.listed = Group::ALL.to_vec();
    let saved = write(
        &Recorded { os: "haiku", arch: "", answers: Vec::new() },
        None,
        &ClientState::Read(Box::new(reported.clone())),
    );
    let stored = crate::stored::as_json;
    assert_eq!(stored(&documents(&saved)[1].host), stored(&reported));
}

#[test]
fn a_child_that_cannot_start_leaves_opencl_unasked() {
    let saved = run(
        Command::new("schedlens-has-no-such-program"),
        Duration::from_secs(5),
        &ClientState::NotFound,
    );
    let probe = documents(&saved).remove(0);
    assert_eq!((probe.host.inventory.unwrap().platforms, probe.remarks.len()), (None, 1));
}

#[cfg(unix)]
fn after_one_device(ending: &str, time_limit: Duration) -> Host {
    let lines = format!(
        "{SAYS}[platform]\nSECRET noise\n{SAYS}[device]\n{SAYS}CL_DEVICE_NAME = \"A\"\n{ASKS}CL_DEVICE_VENDOR"
    );
    let mut child = Command::new("sh");
    // More noise than a pipe holds comes first.
    child.args(["-c", &format!("yes SECRET | head -n 100000; echo '{lines}'; {ending}")]);
    let saved = run(child, time_limit, &ClientState::NotFound);
    assert!(!saved.contains("SECRET"));
    let host = documents(&saved).remove(0).host;
    assert_eq!(host.inventory.as_ref().unwrap().devices().count(), 1);
    host
}

#[cfg(unix)]
#[test]
fn a_crash_or_hang_keeps_the_answers_and_names_the_query() {
    let query = || "CL_DEVICE_VENDOR".to_owned();
    let crashed =
        after_one_device(&format!("printf '{SAYS}CL_DEV'; kill -9 $$"), Duration::from_secs(60));
    assert!(
        crashed.saw(&HostEvent::DriverCrashed(query())) && !crashed.inventory.unwrap().is_whole
    );
    assert!(
        after_one_device("exec sleep 60", Duration::from_secs(2))
            .saw(&HostEvent::DriverHung(query()))
    );
    let finished = after_one_device(&format!("echo '{DONE}'; exit 1"), Duration::from_secs(60));
    assert!(finished.events.is_empty() && finished.inventory.unwrap().is_whole);
}

#[cfg(unix)]
#[test]
fn a_crash_in_a_trial_leaves_the_listing_whole() {
    use crate::host::{TrialFault, TrialStep};

    let trial = format!("{DONE}\n{SAYS}[trial]\n{SAYS}device = \"0\"\n{ASKS}building");
    let host = after_one_device(&format!("echo '{trial}'; kill -9 $$"), Duration::from_secs(60));
    let inventory = host.inventory.unwrap();
    let trial = inventory.devices().next().unwrap().1.trial.as_ref().unwrap();
    assert_eq!(trial.fault, Some(TrialFault::Crashed(TrialStep::Building)));
    assert!(inventory.is_whole && host.events.is_empty());
}
