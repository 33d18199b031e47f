//! Running the command, from the folder of the test data.

use std::process::{Command, Output, Stdio};

pub fn command(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_schedlens"));
    command.args(words.split(' ')).current_dir(super::path("")).stdin(Stdio::null());
    command
}

/// The status, standard output and standard error.
pub fn run(words: &str) -> (i32, String, String) {
    split(command(words).output().unwrap())
}

pub fn split(output: Output) -> (i32, String, String) {
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    use std::io::Write;
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
