//! `probe --run`: builds a small kernel for each OpenCL device, checks its results and times it.

use std::time::{Duration, Instant};

use super::ffi::compute::{Bench, Compute, Kernel};
use super::opencl_listing::{Listed, Listing};
use super::protocol::{announce, end_stage, say};
use crate::host::TrialStep;

const KERNEL: &str = include_str!("trial.cl");
const SINGLE: &str = "#define REAL float";
const DOUBLE: &str = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#define REAL double";

/// These three describe the kernel.
const CHAINS: usize = 8;
const STEPS_IN_A_ROUND: usize = 16;
const STARTING_VALUES: usize = 256;

const ITEMS_PER_COMPUTE_UNIT: usize = 8192;
const MOST_COMPUTE_UNITS: usize = 1024;
/// Up to here a float holds every sum exactly.
const MOST_ROUNDS: i32 = 1 << 16;
/// Long enough to hide the cost of a launch, and far below any display's watchdog.
const LONG_ENOUGH: Duration = Duration::from_millis(30);

enum Failure {
    Call { step: TrialStep, code: i32, reason: Option<String> },
    WrongResult,
}

pub fn try_each(listing: &Listing) {
    let Some(compute) = Compute::load(&listing.opencl) else { return };
    for (position, device) in listing.devices.iter().enumerate() {
        say(|out| {
            out.section("trial");
            out.pair("device", position);
        });
        match try_device(&compute, device) {
            Ok(()) => {}
            Err(Failure::WrongResult) => say(|out| out.pair("result", "wrong")),
            Err(Failure::Call { step, code, reason }) => say(|out| {
                out.failure(step.into(), code);
                out.known("reason", reason);
            }),
        }
        end_stage();
    }
}

fn step<T>(step: TrialStep, call: impl FnOnce() -> Result<T, i32>) -> Result<T, Failure> {
    announce(step.into());
    call().map_err(|code| Failure::Call { step, code, reason: None })
}

fn try_device(compute: &Compute, listed: &Listed) -> Result<(), Failure> {
    let items = listed.compute_units.clamp(1, MOST_COMPUTE_UNITS) * ITEMS_PER_COMPUTE_UNIT;
    let bench = step(TrialStep::Opening, || compute.bench(&listed.device, items))?;
    let single = measure(&bench, SINGLE)?;
    say(|out| out.pair("fp32_flops", single.round()));
    if listed.has_doubles {
        let double = measure(&bench, DOUBLE)?;
        say(|out| out.pair("fp64_flops", double.round()));
    }
    Ok(())
}

fn build(bench: &Bench, precision: &str) -> Result<Kernel, Failure> {
    let step = TrialStep::Building;
    announce(step.into());
    bench.build(&format!("{precision}\n{KERNEL}"), c"count_up").map_err(|failure| Failure::Call {
        step,
        code: failure.code,
        reason: first_error(&failure.log),
    })
}

/// Operations in a second, where a multiply-add counts as two.
fn measure(bench: &Bench, precision: &str) -> Result<f64, Failure> {
    let kernel = build(bench, precision)?;
    // Some drivers finish compiling at the first launch.
    timed(bench, &kernel, 1)?;
    let mut rounds = 1;
    let mut time = timed(bench, &kernel, rounds)?;
    while time < LONG_ENOUGH && rounds < MOST_ROUNDS {
        rounds *= 2;
        time = timed(bench, &kernel, rounds)?;
    }
    let best = time.min(timed(bench, &kernel, rounds)?);

    let results = step(TrialStep::Running, || bench.results())?;
    let steps = STEPS_IN_A_ROUND * rounds as usize;
    if results.iter().enumerate().any(|(item, &result)| result != expected_sum(item, steps)) {
        return Err(Failure::WrongResult);
    }
    Ok(2.0 * results.len() as f64 * (CHAINS * steps) as f64 / best.as_secs_f64())
}

fn timed(bench: &Bench, kernel: &Kernel, rounds: i32) -> Result<Duration, Failure> {
    step(TrialStep::Running, || {
        let start = Instant::now();
        bench.run(kernel, rounds).map(|()| start.elapsed())
    })
}

fn expected_sum(item: usize, steps: usize) -> f32 {
    (0..CHAINS).map(|chain| item % STARTING_VALUES + chain + steps).sum::<usize>() as f32
}

/// The compiler's first complaint, as far as it is plain words: a path may name the user.
fn first_error(log: &str) -> Option<String> {
    const MOST_WORDS: usize = 24;
    let is_plain = |word: &&str| {
        word.chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "_-'\"`,.:;()=*".contains(letter))
    };
    let line = log.lines().find(|line| line.to_ascii_lowercase().contains("error"))?;
    // Compilers put the place first, as `file:line:column: `, and some put `error: ` before that.
    let parts: Vec<_> = line.split(": ").collect();
    let message =
        parts.iter().rposition(|part| part.contains(['/', '\\', '<'])).map_or(0, |place| place + 1);
    let message = parts[message..].join(": ");
    let words: Vec<_> = message.split_whitespace().take_while(is_plain).take(MOST_WORDS).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

#[test]
fn a_compilers_complaint_loses_its_paths() {
    for (log, reason) in [
        (
            "<kernel>:3:5: error: unknown type name 'REAL'\n    REAL a;",
            Some("error: unknown type name 'REAL'"),
        ),
        ("note\nerror: /home/a name/.cache/x.cl:3:5: expected ';'", Some("expected ';'")),
        ("error: cannot open C:\\Users\\a long name\\x.cl", None),
        ("", None),
    ] {
        assert_eq!(first_error(log).as_deref(), reason);
    }
}
