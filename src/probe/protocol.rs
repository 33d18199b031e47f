//! How the child process talks to the probe: it says what it is about to ask before each call.

use std::io::Write;
use std::time::Duration;

use super::format::Writer;

/// Drivers print to the same stream, so each line of the probe's own starts with one of these.
pub const SAYS: &str = "@schedlens: ";
pub const ASKS: &str = "@schedlens? ";
/// Ends a stage: OpenCL's listing, which is the first, CUDA's listing, or one device's trial.
pub const DONE: &str = "@schedlens.";

/// The name of the step before the first query.
pub const LOADING: &str = "loading_OpenCL";

pub fn announce(step: &str) {
    print(ASKS, step);
}

pub fn say(write: impl FnOnce(&mut Writer)) {
    let mut out = Writer::default();
    write(&mut out);
    for line in out.text.lines().filter(|line| !line.is_empty()) {
        print(SAYS, line);
    }
}

pub fn end_stage() {
    print(DONE, "");
}

/// Ends this process once nobody reads its output. Waiting on standard input would be simpler,
/// but on Windows a driver that queries that handle then hangs.
pub fn end_with_parent() {
    const PULSE: Duration = Duration::from_millis(200);
    // Without a thread the probe still works, and only loses this guard.
    _ = std::thread::Builder::new().spawn(|| {
        while std::io::stdout().write_all(b"\n").is_ok() {
            std::thread::sleep(PULSE);
        }
        super::ffi::exit_at_once(1);
    });
}

/// One write on a line of its own, in case a driver left its last line open.
fn print(mark: &str, line: &str) {
    let mut stdout = std::io::stdout().lock();
    // If the parent has gone, there is nobody to tell.
    _ = stdout.write_all(format!("\n{mark}{line}\n").as_bytes()).and_then(|()| stdout.flush());
}
