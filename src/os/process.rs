//! Runs a command that may crash, hang or never stop printing.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

const MOST_OUTPUT: u64 = 32 << 20;
/// How long to wait for the pipe to close, which a process that the child started can prevent.
const GRACE: Duration = Duration::from_secs(1);

pub struct Finished {
    pub output: String,
    /// Whether it succeeded; `None` if it had to be stopped.
    pub succeeded: Option<bool>,
}

pub fn capture(mut command: Command, time_limit: Duration) -> io::Result<Finished> {
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (sender, chunks) = mpsc::channel();
    if let Some(stdout) = child.stdout.take() {
        // Read while waiting, or a full pipe would stop the child.
        std::thread::spawn(move || {
            let mut kept = stdout.take(MOST_OUTPUT);
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = kept.read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
            _ = io::copy(&mut kept.into_inner(), &mut io::sink());
        });
    }
    let status = child.wait_timeout(time_limit).ok().flatten();
    if status.is_none() {
        // A process that is stuck inside a kernel driver does not die, so this wait is limited too.
        _ = child.kill();
        _ = child.wait_timeout(GRACE);
    }
    let deadline = Instant::now() + GRACE;
    let mut bytes = Vec::new();
    while let Ok(chunk) = chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        bytes.extend(chunk);
    }
    let output = String::from_utf8_lossy(&bytes).into_owned();
    Ok(Finished { output, succeeded: status.map(|status| status.success()) })
}
