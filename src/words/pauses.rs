//! Why computing or the network is suspended, and what undoes that pause alone.

use super::Why;
use super::steps::{in_advanced_view, in_computing_preferences};
use crate::host::{Activity, Pause, PauseReason};

pub fn paused(Pause { activity, reason }: Pause) -> Why {
    // The menu's "always" would override every preference, a data cap included.
    let (subject, brief, menu) = match activity {
        Activity::Computing => ("Computing", "computing suspended", "Run"),
        Activity::Gpu => ("GPU computing", "GPU suspended", "Use GPU"),
        Activity::Network => ("Network activity", "network suspended", "Network activity"),
    };
    let ends_by_itself = |when: &str| format!("It resumes by itself {when}.");
    let or_change = |when: &str, what: &str| {
        let change = in_computing_preferences(&format!("To change that, {what}"));
        format!("{} {change}", ends_by_itself(when))
    };
    let (when, step) = match reason {
        PauseReason::UserRequest => (
            " by hand",
            in_advanced_view(&format!("choose Activity, {menu} based on preferences.")),
        ),
        PauseReason::ComputerInUse if activity == Activity::Gpu => (
            " while the computer is in use, which is BOINC's default",
            or_change("when the computer is left alone", "untick \"Suspend GPU computing\""),
        ),
        PauseReason::ComputerInUse => (
            " while the computer is in use",
            or_change("when the computer is left alone", "allow it while the computer is in use"),
        ),
        PauseReason::ComputerIdle => (
            " while nobody uses the computer",
            or_change("when somebody does", "clear the limit on time without input"),
        ),
        PauseReason::ExclusiveApp => (
            " while an exclusive application runs",
            format!("Close it, or take it off the list. {}", edit_exclusive_apps()),
        ),
        PauseReason::Battery => (" because of the battery", "Plug the computer in.".to_owned()),
        PauseReason::BatteryHot => {
            (" because the battery is too hot", ends_by_itself("when the device has cooled down"))
        }
        PauseReason::TimeOfDay => {
            (" at this time of day", or_change("at the set hour", "edit the daily schedule"))
        }
        PauseReason::CpuBusy => (
            " while other programs keep the CPU busy",
            or_change("when they are done", "raise the limit on non-BOINC CPU usage"),
        ),
        PauseReason::DiskSpace => {
            (" for lack of disk space", in_computing_preferences("Free some space, or allow more"))
        }
        PauseReason::TransferLimit => (
            " because BOINC has transferred as much data as the preferences allow",
            ends_by_itself("when the limit allows more"),
        ),
        PauseReason::NoWifi => (" without WiFi", "Connect to a WiFi network.".to_owned()),
        PauseReason::System => (
            " at the operating system's request, as before sleep",
            ends_by_itself("when the system allows it"),
        ),
        PauseReason::Passing | PauseReason::Other => {
            ("", ends_by_itself("when the reason in that line of the log has passed"))
        }
    };
    Why::new(brief, format!("{subject} is suspended{when}."), step)
}

pub fn edit_exclusive_apps() -> String {
    in_advanced_view("choose Options, Exclusive applications.")
}
