//! What `--fix` does to the files.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Stdio;

use crate::common::command::{command, split};
use crate::common::*;

const MISSPELT: &str = "<cc_config>\r\n<!-- mine -->\r\n<options>\r\n<use_all_gpu>1</use_all_gpu>\r\n</options>\r\n</cc_config>\r\n";

fn fix(directory: &Path, answer: &str) -> String {
    let mut doctor = command("doctor --offline --fix --data-dir");
    doctor.arg(directory).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = doctor.spawn().unwrap();
    child.stdin.take().unwrap().write_all(answer.as_bytes()).unwrap();
    split(child.wait_with_output().unwrap()).2
}

#[test]
fn it_asks_follows_the_link_and_keeps_the_mode_and_every_old_file() {
    let (directory, etc) =
        (copy_of(&["client-config/hosts/two-unequal"]), tempfile::tempdir().unwrap());
    let (link, file) = (directory.path().join("cc_config.xml"), etc.path().join("cc_config.xml"));
    fs::write(&file, MISSPELT).unwrap();
    fs::write(etc.path().join("cc_config.xml.old1"), "earlier").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    let read = |name: &str| fs::read_to_string(etc.path().join(name)).unwrap();

    let told = fix(directory.path(), "n\n");
    assert!(told.contains("+ <use_all_gpus>1</use_all_gpus>"), "{told}");
    assert_eq!(
        (read("cc_config.xml"), fs::read_dir(etc.path()).unwrap().count()),
        (MISSPELT.to_owned(), 2)
    );

    fix(directory.path(), "y\n");
    assert_eq!(read("cc_config.xml"), MISSPELT.replace("all_gpu", "all_gpus"));
    assert_eq!([read("cc_config.xml.old1"), read("cc_config.xml.old2")], ["earlier", MISSPELT]);
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_file_that_cannot_be_written_is_left_with_the_cause() {
    let directory = copy_of(&["client-config/hosts/two-unequal"]);
    let file = directory.path().join("cc_config.xml");
    fs::write(&file, MISSPELT).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
    let told = fix(directory.path(), "y\n");
    assert!(told.contains("it is read-only"), "{told}");
    assert_eq!(fs::read_to_string(file).unwrap(), MISSPELT);
    assert!(!directory.path().join("cc_config.xml.old1").exists());
}

#[test]
fn the_report_names_no_path_of_the_users() {
    let directory = copy_of(&["lifelike/l38/data"]);
    let output =
        command("doctor --offline --format json --data-dir").arg(directory.path()).output();
    let (status, report, _) = split(output.unwrap());
    assert!(status == 1 && report.contains("app_config_gpu_usage"), "{report}");
    assert!(!report.contains(directory.path().to_str().unwrap()));
}

#[test]
fn a_link_to_another_kind_of_file_is_not_followed() {
    let directory = copy_of(&["client-config/hosts/two-unequal"]);
    let other = directory.path().join("precious");
    fs::write(&other, MISSPELT).unwrap();
    symlink(&other, directory.path().join("cc_config.xml")).unwrap();
    assert!(fix(directory.path(), "y\n").contains("a link to a file of another name"));
    assert_eq!(fs::read_to_string(other).unwrap(), MISSPELT);
}
