//! Writing a file destroys no other, leaves no half, and keeps who may read it.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_schedlens");
const BROKEN: &str = "<plan_classes><plan_class><name>a</name></plan_class>";
const ACL: &str = "system.posix_acl_access";
const NOBODY: u32 = 65534;

fn broken_spec() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("spec.xml");
    fs::write(&file, BROKEN).unwrap();
    (folder, file)
}

fn run(folder: &TempDir, words: &str) -> Output {
    Command::new(PROGRAM).args(words.split(' ')).current_dir(folder).output().unwrap()
}

/// Every write to a file fails, as on a full disk.
fn run_without_space(folder: &TempDir, words: &str) -> Output {
    let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {words}");
    Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder).output().unwrap()
}

fn fix(folder: &TempDir) {
    let output = run(folder, "lint --fix spec.xml");
    let text = fs::read_to_string(folder.path().join("spec.xml")).unwrap();
    assert!(text.ends_with("</plan_classes>"), "{output:?}");
}

fn assert_refused(output: &Output, reason: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(reason), "{output:?}");
}

/// An ACL in the kernel's form, which lets one more user read.
fn acl_with_a_reader() -> Vec<u8> {
    let entries: [(u16, u16, u32); 5] =
        [(1, 6, u32::MAX), (2, 4, NOBODY), (4, 0, u32::MAX), (16, 4, u32::MAX), (32, 0, u32::MAX)];
    let mut bytes = 2u32.to_le_bytes().to_vec();
    for (tag, permissions, id) in entries {
        bytes.extend(tag.to_le_bytes());
        bytes.extend(permissions.to_le_bytes());
        bytes.extend(id.to_le_bytes());
    }
    bytes
}

/// Not every file system has attributes, and only root can give a file away.
fn is_possible(setup: std::io::Result<()>) -> bool {
    setup.inspect_err(|error| eprintln!("not tested here: {error}")).is_ok()
}

#[test]
fn a_fix_keeps_the_acl_and_extended_attributes() {
    for (name, value) in [(ACL, acl_with_a_reader()), ("user.note", b"live".to_vec())] {
        let (folder, file) = broken_spec();
        if is_possible(xattr::set(&file, name, &value)) {
            let mode = fs::metadata(&file).unwrap().mode();
            fix(&folder);
            assert_eq!(xattr::get(&file, name).unwrap(), Some(value));
            assert_eq!(fs::metadata(&file).unwrap().mode(), mode);
        }
    }
}

#[test]
fn a_fix_does_not_add_the_default_acl_of_the_folder() {
    let (folder, file) = broken_spec();
    if is_possible(xattr::set(&folder, "system.posix_acl_default", &acl_with_a_reader())) {
        fix(&folder);
        assert_eq!(xattr::get(&file, ACL).unwrap(), None);
    }
}

#[test]
fn a_fix_keeps_the_owner() {
    let (folder, file) = broken_spec();
    if is_possible(chown(&file, Some(NOBODY), Some(NOBODY))) {
        fix(&folder);
        let metadata = fs::metadata(&file).unwrap();
        assert_eq!((metadata.uid(), metadata.gid()), (NOBODY, NOBODY));
    }
}

#[test]
fn a_fix_that_would_change_the_owner_is_refused() {
    let (folder, file) = broken_spec();
    if is_possible(chown(&folder, Some(NOBODY), Some(NOBODY))) {
        fs::set_permissions(&file, Permissions::from_mode(0o666)).unwrap();
        // The other user may have no way to the build folder.
        let program = folder.path().join("schedlens");
        assert!(Command::new("cp").arg(PROGRAM).arg(&program).status().unwrap().success());
        let mut command = Command::new(program);
        command.args(["lint", "--fix"]).arg(&file).uid(NOBODY).gid(NOBODY);
        assert_refused(&command.output().unwrap(), "owner and group cannot be kept");
        assert_eq!(fs::read_to_string(&file).unwrap(), BROKEN);
    }
}

#[test]
fn a_read_only_spec_is_not_fixed() {
    let (folder, file) = broken_spec();
    fs::set_permissions(&file, Permissions::from_mode(0o444)).unwrap();
    assert_refused(&run(&folder, "lint --fix spec.xml"), "read-only");
    assert_eq!(fs::read_to_string(&file).unwrap(), BROKEN);
}

#[test]
fn a_fix_does_not_split_hard_links() {
    let (folder, file) = broken_spec();
    fs::hard_link(&file, folder.path().join("live.xml")).unwrap();
    assert_refused(&run(&folder, "lint --fix spec.xml"), "hard link");
    assert_eq!(fs::read_to_string(&file).unwrap(), BROKEN);
}

#[test]
fn a_full_disk_leaves_the_spec_whole() {
    let (folder, file) = broken_spec();
    assert_refused(&run_without_space(&folder, "lint --fix spec.xml"), "not changed");
    assert_eq!(fs::read_to_string(&file).unwrap(), BROKEN);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

/// The limit on a file's size sends its signal in the middle of the writing.
#[test]
fn a_signal_leaves_no_draft_behind() {
    let (folder, file) = broken_spec();
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -c 0; ulimit -f 0; exec \"$0\" lint --fix spec.xml", PROGRAM]);
    assert!(shell.current_dir(&folder).output().unwrap().status.signal().is_some());
    assert_eq!(fs::read_to_string(&file).unwrap(), BROKEN);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_fix_is_told_even_if_the_report_cannot_be_printed() {
    let (_folder, file) = broken_spec();
    let mut command = Command::new(PROGRAM);
    command.args(["lint", "--fix"]).arg(&file).stdout(fs::File::create("/dev/full").unwrap());
    assert_refused(&command.output().unwrap(), "rewrote spec.xml");
    assert_ne!(fs::read_to_string(&file).unwrap(), BROKEN);
}

#[cfg(feature = "opencl")]
mod probe {
    use super::*;

    const EARLIER: &str = "schedlens probe 1\n\n[end]\n";

    #[test]
    fn a_save_replaces_no_other_kind_of_file() {
        let (folder, file) = broken_spec();
        for other in [BROKEN, &format!("{EARLIER}My notes"), &format!("My notes\n{EARLIER}")] {
            fs::write(&file, other).unwrap();
            assert_refused(&run(&folder, "probe --save spec.xml"), "not an earlier probe");
            assert_eq!(fs::read_to_string(&file).unwrap(), other);
        }
    }

    #[test]
    fn a_save_replaces_an_earlier_probe_or_an_empty_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("saved");
        for earlier in [EARLIER, "schedlens probe 1\r\n[mach", ""] {
            fs::write(&file, earlier).unwrap();
            run(&folder, "probe --save saved");
            assert!(fs::read_to_string(&file).unwrap().contains("[outcome]"), "{earlier}");
        }
    }

    #[test]
    fn a_first_save_has_the_mode_of_any_new_file() {
        let (folder, other) = broken_spec();
        run(&folder, "probe --save saved");
        let mode = |path: PathBuf| fs::metadata(path).unwrap().mode();
        assert_eq!(mode(folder.path().join("saved")), mode(other));
    }

    #[test]
    fn a_save_can_go_to_a_pipe() {
        let output = run(&tempfile::tempdir().unwrap(), "probe --save /dev/stdout");
        assert!(output.stdout.starts_with(b"schedlens probe 1\n"), "{output:?}");
    }

    #[test]
    fn a_full_disk_leaves_the_earlier_save_or_none() {
        let folder = tempfile::tempdir().unwrap();
        assert_refused(&run_without_space(&folder, "probe --save saved"), "not written");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        fs::write(folder.path().join("saved"), EARLIER).unwrap();
        assert_refused(&run_without_space(&folder, "probe --save saved"), "not changed");
        assert_eq!(fs::read_to_string(folder.path().join("saved")).unwrap(), EARLIER);
    }
}
