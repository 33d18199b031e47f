//! Runs the probe on a machine that has only the drivers that a test gives it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use schedlens::Report;
use tempfile::TempDir;

use crate::common::path;

pub const POCL: &str = "/etc/OpenCL/vendors/pocl.icd";

pub static MOCK_OPENCL: LazyLock<PathBuf> =
    LazyLock::new(|| compiled("mock-icd/mock_icd.c", &["-fvisibility=hidden"]));
static STUB_CUDA: LazyLock<PathBuf> = LazyLock::new(|| compiled("stub-cuda/stub_cuda.c", &[]));

fn compiled(source: &str, flags: &[&str]) -> PathBuf {
    let name = format!("lib{}_{}.so", source.replace(['/', '.', '-'], "_"), std::process::id());
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut compiler = Command::new("cc");
    compiler
        .args(["-shared", "-fPIC", "-o"])
        .arg(&library)
        .args(flags)
        .arg(path(&format!("../{source}")));
    assert!(compiler.status().unwrap().success());
    library
}

/// A folder for `LD_LIBRARY_PATH` that holds the stub of CUDA under each of these names.
pub fn stub_named(names: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names {
        std::os::unix::fs::symlink(&*STUB_CUDA, folder.path().join(name)).unwrap();
    }
    folder
}

pub fn command(opencl_drivers: &Path, machine: &Path, words: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_schedlens"));
    command.args(["probe", "--format", "json"]).args(words).current_dir(path(""));
    command
        .env("OCL_ICD_VENDORS", opencl_drivers)
        .env("OCL_ICD_PLATFORM_SORT", "none")
        .env("MOCK_ICD_FILE", machine)
        .env("CUDA_VISIBLE_DEVICES", "");
    command
}

pub fn report(command: &mut Command) -> Report {
    let output = command.output().unwrap();
    Report::from_json(&String::from_utf8_lossy(&output.stdout))
        .unwrap_or_else(|_| panic!("{output:?}"))
}

pub fn probe(opencl_drivers: &Path, machine: &Path, words: &[&str]) -> Report {
    report(&mut command(opencl_drivers, machine, words))
}

pub fn mock_command(machine: &str, words: &[&str]) -> Command {
    command(&MOCK_OPENCL, &path(&format!("client/machines/{machine}.ini")), words)
}

pub fn mock(machine: &str, words: &[&str]) -> Report {
    report(&mut mock_command(machine, words))
}
