//! The section `[trial]`, which `probe --run` writes for each device.

use super::syntax::amount;
use crate::host::{Trial, TrialFault};
use crate::read::clinfo::answers::Answer;
use crate::source::prefix;

const LONGEST_REASON: usize = 200;

pub fn tell(trial: &mut Trial, key: &str, answer: Answer) {
    match (key, answer) {
        ("fp32_flops", Answer::Text(speed)) => trial.single_flops = amount(&speed),
        ("fp64_flops", Answer::Text(speed)) => trial.double_flops = amount(&speed),
        ("result", Answer::Text(result)) if result == "wrong" => {
            trial.fault = Some(TrialFault::WrongResult)
        }
        ("crashed_in", Answer::Text(step)) => {
            trial.fault = step.parse().ok().map(TrialFault::Crashed)
        }
        ("hung_in", Answer::Text(step)) => trial.fault = step.parse().ok().map(TrialFault::Hung),
        ("reason", Answer::Text(words)) => {
            if let Some(TrialFault::Refused { reason, .. }) = &mut trial.fault {
                *reason = Some(prefix(&words, LONGEST_REASON).to_owned());
            }
        }
        (step, Answer::Failed(code)) => {
            if let Ok(step) = step.parse() {
                trial.fault = Some(TrialFault::Refused { step, code, reason: None });
            }
        }
        _ => {}
    }
}
