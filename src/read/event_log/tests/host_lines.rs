use super::layouts::{self, of_project};
use crate::host::{
    Activity, ConfigFault, ConfigFile, GB, Host, HostEvent, Interface, Pause, PauseReason,
};

fn host(messages: &[&str]) -> Host {
    let (host, attachments) = layouts::read(&of_project("", messages));
    assert_eq!(attachments, [], "{messages:?}");
    host
}

fn events(messages: &[&str]) -> Vec<HostEvent> {
    host(messages).events.into_iter().map(|event| event.what).collect()
}

#[test]
fn a_pause_has_its_reason_and_lasts_until_it_is_undone() {
    for (words, reason) in [
        ("computer is in use", PauseReason::ComputerInUse),
        ("user request", PauseReason::UserRequest),
        ("an exclusive app is running", PauseReason::ExclusiveApp),
        ("on batteries", PauseReason::Battery),
        ("time of day", PauseReason::TimeOfDay),
        ("CPU is busy", PauseReason::CpuBusy),
        ("no recent user activity", PauseReason::ComputerIdle),
        ("need disk space - check preferences", PauseReason::DiskSpace),
        ("CPU benchmarks in progress", PauseReason::Passing),
        ("initial delay", PauseReason::Passing),
        ("Podman initializing", PauseReason::Passing),
        ("requested by operating system", PauseReason::System),
        ("GUI not active", PauseReason::Other),
        ("battery low", PauseReason::Battery),
    ] {
        for (what, activity) in
            [("GPU computation", Activity::Gpu), ("computation", Activity::Computing)]
        {
            let (stop, go) = (format!("Suspending {what} - {words}"), format!("Resuming {what}"));
            assert_eq!(events(&[&go, &stop]), [HostEvent::Paused(Pause { activity, reason })]);
            assert_eq!(events(&[&stop, &go]), []);
        }
    }
}

#[test]
fn an_exclusive_app_pauses_the_gpu_while_it_runs() {
    let starts = "Exclusive GPU app game.exe is running";
    let pause = Pause { activity: Activity::Gpu, reason: PauseReason::ExclusiveApp };
    assert_eq!(events(&[starts]), [HostEvent::Paused(pause)]);
    assert_eq!(events(&[starts, "Exclusive GPU app game.exe is no longer running"]), []);
}

#[test]
#[rustfmt::skip]
fn each_line_on_settings_and_detection_is_an_event() {
    use HostEvent::*;
    let unknown = |file, tag: &str| ConfigFault(self::ConfigFault::UnknownTag { file, tag: tag.to_owned() });
    for (line, event) in [
        ("Config: don't use GPUs while game.exe is running", PausesGpu(PauseReason::ExclusiveApp)),
        ("-     don't use GPU", PausesGpu(PauseReason::ComputerInUse)),
        ("   don't use GPU while active", PausesGpu(PauseReason::ComputerInUse)),
        ("Config: alternate platform: x86_64-apple-darwin", AlternatePlatform("x86_64-apple-darwin".to_owned())),
        ("NVIDIA GPU info taken from cc_config.xml", HandWrittenGpu),
        ("Coprocessor specified in cc_config.xml. Type FPGA (non-GPU); count 1", HandWrittenGpu),
        ("cc_config.xml: bad URL in GPU exclusion: http://a.example/", ConfigFault(self::ConfigFault::ExclusionUrlUnknown)),
        ("cc_config.xml: a GPU exclusion refers to an unknown application 'a'.  Known applications: 'b'", ConfigFault(self::ConfigFault::ExclusionAppUnknown)),
        ("Can't parse <exclude_gpu> element in cc_config.xml", ConfigFault(self::ConfigFault::ExclusionUnreadable)),
        ("Unrecognized tag in cc_config.xml: <use_all_gpu>", unknown(ConfigFile::Client, "use_all_gpu")),
        ("Unknown tag in app_config.xml: gpu_use", unknown(ConfigFile::Apps, "gpu_use")),
        ("Missing <app_config> in app_config.xml", ConfigFault(self::ConfigFault::Malformed { file: ConfigFile::Apps })),
        ("Missing </app_config> in app_config.xml", ConfigFault(self::ConfigFault::Malformed { file: ConfigFile::Apps })),
        ("CPU emulation check process didn't exit", RosettaCheckFailed),
        ("[coproc] Caught SIGSEGV in OpenCL detection", InterfaceCrashed(Interface::OpenCl)),
        ("[coproc] Caught SIGSEGV in NVIDIA GPU detection", InterfaceCrashed(Interface::Cuda)),
        ("[coproc] Caught SIGSEGV in ATI GPU detection", InterfaceCrashed(Interface::Cal)),
        ("[coproc] No NVIDIA library found", NoCudaDevices),
        ("[coproc] No CUDA-capable NVIDIA GPUs found", NoCudaDevices),
        ("[coproc] Couldn't get Device IDs for platform #0: error -1", NoOpenClDevices),
    ] {
        assert_eq!(events(&[line]), [event], "{line}");
    }
}

#[test]
fn the_newest_clients_wordings_are_read() {
    let machine = host(&[
        "OS: MacOS 15.1 (Darwin 24.1.0)",
        "Memory: 16.00 GB RAM, 2.00 GB swap space",
        "Podman: version 5.4.0",
        "Config: don't use Podman/Docker",
    ])
    .machine;
    assert_eq!(
        (machine.os_version.text(), machine.memory.amount()),
        (Some("24.1.0"), Some(16.0 * GB))
    );
    assert_eq!(
        (machine.docker.text(), machine.docker_switched_off.value()),
        (Some("5.4.0"), Some(true))
    );
}

#[test]
fn wsl_distros_are_not_taken_for_the_host() {
    let machine = host(&[
        "OS: Microsoft Windows 11: Core x64 Edition, (10.00.22631.00)",
        "Usable WSL distros:",
        "-   boinc-buda-runner (WSL 2) (default)",
        "-      OS: Alpine Linux (3.21)",
        "-      libc version: 1.2.5",
        "-      Podman version 5.3.2",
        "-      BOINC WSL distro version 4",
        "-      Usable GPU: nvidia, CUDA OpenCL",
        "Local time is UTC +2 hours",
    ])
    .machine;
    let [distro] = &machine.wsl.get().unwrap()[..] else { panic!("{machine:?}") };
    assert!(distro.is_boincs && distro.has_docker && distro.gpus[0].has_cuda);
    assert_eq!((distro.version, machine.os_name.text()), (4.0, Some("Microsoft Windows 11")));
}

#[test]
fn old_clients_device_lines_keep_their_figures() {
    let gpus = host(&[
        "CUDA device: GeForce GTX 275 (driver version 18585, compute capability 1.3, 896MB, est. 120GFLOPS)",
        "CUDA device (not used): GeForce 9600 GT (driver version 18585, compute capability 1.1, 512MB, est. 37GFLOPS)",
    ])
    .gpus;
    let read: Vec<_> = gpus.iter().map(|gpu| (gpu.card.name(), gpu.is_used())).collect();
    assert_eq!(read, [("GeForce GTX 275", true), ("GeForce 9600 GT", false)]);
}
