use crate::host::{Coproc, Group, Host, MB, Os, Version};
use crate::read::Kind;
use crate::read::testing::{document, is_recognised, kinds};

const OLD_PAGE: &str = "CPU type\tGenuineIntel
Number of processors\t12
Coprocessors\t[2] NVIDIA NVIDIA GeForce RTX 4060 (8187MB) driver: 555.99 OpenCL: 3.0
INTEL Intel(R) UHD Graphics 730 (13008MB) OpenCL: 3.0
Operating System\tMicrosoft Windows 11
BOINC version\t8.0.2
";

const OWNERS_PAGE: &str = "Ada Private
Computer 4711
IP address\t192.0.2.7
Domain name\tprivate-host
CPU type\tARM
Apple M2
Number of cores\t8
Coprocessors\t1 Apple M2; 10.67 GB RAM; Driver: 3; OpenCL: 1.2
Virtualization\t---
Docker\tPodman version 5.4.0
WSL distro: private-distro
Operating System\tDarwin
23.4.0
BOINC version\t8.2.9 (Private Brand)
Memory\t16 GB
Measured floating point speed\t4.2 billion ops/sec
Location\tprivate-venue
";

fn host(text: &str) -> Host {
    let document = document(text);
    assert_eq!(document.kind, Kind::HostPage);
    document.host
}

fn gpu(line: &str) -> Coproc {
    host(&format!("Coprocessors\t{line}\nVirtualization\t---")).coprocs.remove(0)
}

#[test]
fn an_old_servers_page_gives_each_vendors_gpu_with_tabs_or_spaces() {
    for text in
        [OLD_PAGE, &OLD_PAGE.replace('\t', " "), &OLD_PAGE.replace("3.0\nINTEL", "3.0, INTEL")]
    {
        let host = host(text);
        let [nvidia, intel] = &host.coprocs[..] else { panic!("{text}") };
        assert_eq!((nvidia.name(), nvidia.count.value()), ("NVIDIA GeForce RTX 4060", Some(2)));
        assert_eq!(nvidia.cuda.driver.value(), Some(55599));
        assert_eq!(nvidia.cuda.total_memory.value().unwrap().low(), 8187.0 * MB);
        assert_eq!((intel.group, intel.opencl.version().value()), (Group::IntelGpu, Some(300.0)));
        assert_eq!((host.os(), host.machine.cpus.value()), (Some(Os::Windows), Some(12)));
        assert_eq!(host.machine.client.value(), Some(Version(8, 0, 2)));
        assert!(host.lists_all());
    }
}

#[test]
fn what_the_page_does_not_hold_stays_unknown() {
    let Host { machine, coprocs, .. } = host(OLD_PAGE);
    assert!(machine.platform.is_unknown() && machine.cpu_model.is_unknown());
    assert!(machine.os_version.is_unknown() && machine.cpu_features.is_unknown());
    let card = &coprocs[0];
    assert!(card.cuda.major.is_unknown() && card.cuda.version.is_unknown());
    assert!(card.available_ram.is_unknown() && card.peak_flops.is_unknown());
    assert!(card.opencl.double_precision.is_unknown() && card.wants_seconds.is_unknown());
}

#[test]
fn an_owners_page_gives_the_machine_and_nothing_personal() {
    let host = host(OWNERS_PAGE);
    let machine = &host.machine;
    assert_eq!(
        (machine.cpu_model.text(), machine.os_version.text()),
        (Some("Apple M2"), Some("23.4.0"))
    );
    assert_eq!((machine.docker.text(), machine.virtualbox.text()), (Some("5.4.0"), Some("")));
    assert_eq!(machine.cpu_flops.value(), Some(4.2e9));
    let all = format!("{host:?}").to_lowercase();
    assert!(!all.contains("private") && !all.contains("192.0") && !all.contains("4711"));
}

#[test]
fn the_driver_tells_the_apple_group_from_a_generic_gpu() {
    let grouped = gpu("1 Apple M2; 10922MB RAM; Driver: 3; OpenCL: 102");
    assert_eq!((grouped.group, grouped.metal.level.value()), (Group::AppleGpu, Some(3)));
    assert!(gpu("1 Apple M2; Driver: 3").has_opencl.is_false());
    for line in [
        "1 Apple M2; 10922MB RAM; Driver: OpenCL 1.2; OpenCL: 102",
        "OpenCL GPU Apple (10922MB) driver: 1.02",
    ] {
        let generic = gpu(line);
        assert_eq!((generic.group, generic.opencl.version().value()), (Group::Other, Some(102.0)));
        assert!(generic.is_apple());
    }
}

#[test]
fn a_gpu_without_a_vendors_name_rules_out_no_vendor() {
    for line in ["1 ; 25523MB RAM; OpenCL: 300", "1 Tahiti; 3072MB RAM; OpenCL: 102"] {
        let host = host(&format!("Coprocessors\t{line}\nVirtualization\t---"));
        assert!(host.coprocs.len() == 1 && !host.is_settled(Group::Nvidia));
    }
}

#[test]
fn a_model_may_hold_brackets_and_commas() {
    let model = "AMD Radeon RX 580 Series (polaris10, LLVM 15.0.6)";
    for line in [
        format!("1 {model}; 1,024.00 MB RAM; OpenCL: 1.1"),
        format!("AMD {model} (1024MB) OpenCL: 1.1"),
    ] {
        let card = gpu(&line);
        assert_eq!((card.group, card.name()), (Group::Amd, model));
        assert_eq!((card.memory().unwrap() / MB).floor(), 1024.0);
    }
}

#[test]
fn an_old_server_does_not_show_that_a_mac_has_no_gpu() {
    let page = |count| format!("Number of {count}\t8\nCoprocessors\t---\nOperating System\tDarwin");
    assert!(!host(&page("processors")).is_settled(Group::AppleGpu));
    assert!(host(&page("cores")).lists_all());
}

#[test]
fn a_gpu_line_alone_is_read_and_settles_no_other_gpu() {
    let host = host("NVIDIA GeForce GTX 970 (4095MB) driver: 472.12 OpenCL: 3.0");
    assert_eq!((host.coprocs.len(), host.listed.len()), (1, 0));
}

#[test]
fn prose_that_begins_like_a_row_is_no_page() {
    let prose = "BOINC version 8.0.2 here\nMemory is fine\nNVIDIA GTX 970 (4095MB)\nCoprocessors are missing";
    assert!(!is_recognised(prose));
    assert_eq!(kinds(&format!("{prose}\nNo usable GPUs found")), [Kind::EventLog]);
}

#[test]
fn a_driver_that_is_cut_off_is_unknown() {
    let driver = |digits| {
        let text = format!("Coprocessors\tNVIDIA GeForce GTX 970 (4095MB) driver: {digits}");
        host(&text).coprocs[0].cuda.driver.value()
    };
    assert_eq!(["47", "472", "472.12"].map(driver), [None, None, Some(47212)]);
}
