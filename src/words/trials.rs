//! How the probe's kernel failed.

use crate::host::{TrialFault, TrialStep};

pub fn trial_fault(fault: &TrialFault) -> String {
    let doing = |step: &TrialStep| match step {
        TrialStep::Opening => "opening the device",
        TrialStep::Building => "building a test kernel",
        TrialStep::Running => "running a test kernel",
    };
    match fault {
        TrialFault::Refused { step, code, reason } => {
            let reason = reason.as_ref().map(|words| format!(": {}", words.trim_end_matches('.')));
            format!("{} failed (OpenCL error {code}){}", doing(step), reason.unwrap_or_default())
        }
        TrialFault::Crashed(step) => format!("the driver crashed while {}", doing(step)),
        TrialFault::Hung(step) => format!("the driver hung while {}", doing(step)),
        TrialFault::WrongResult => "a test kernel gave wrong results".to_owned(),
    }
}
