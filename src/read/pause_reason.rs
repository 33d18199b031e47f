//! The client's words for why it pauses, in a log and in boinccmd's output.

use crate::host::PauseReason;

pub fn pause_reason(words: &str) -> PauseReason {
    let reasons = [
        ("user request", PauseReason::UserRequest),
        ("computer is in use", PauseReason::ComputerInUse),
        ("no recent user activity", PauseReason::ComputerIdle),
        ("an exclusive", PauseReason::ExclusiveApp),
        ("on batteries", PauseReason::Battery),
        ("battery thermal", PauseReason::BatteryHot),
        ("battery", PauseReason::Battery),
        ("network transfer limit", PauseReason::TransferLimit),
        ("network bandwidth limit", PauseReason::TransferLimit),
        ("not connected to WiFi", PauseReason::NoWifi),
        ("requested by operating system", PauseReason::System),
        ("time of day", PauseReason::TimeOfDay),
        ("CPU is busy", PauseReason::CpuBusy),
        ("need disk space", PauseReason::DiskSpace),
        ("CPU benchmarks in progress", PauseReason::Passing),
        ("initial delay", PauseReason::Passing),
        ("Podman initializing", PauseReason::Passing),
    ];
    let known = reasons.into_iter().find(|(known, _)| words.starts_with(known));
    known.map_or(PauseReason::Other, |(_, reason)| reason)
}
