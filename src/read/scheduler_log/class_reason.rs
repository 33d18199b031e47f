//! Why a plan class rejected a host, as `scheduler.log` tells it with `debug_version_select`.
//! Only the numbers are taken from a line, since its texts can be a user's id or preferences.

use crate::host::MB;
use crate::read::template::{Forms, Values};

#[rustfmt::skip]
static FORMS: Forms<String> = Forms::new(&[
    ("GPU RAM required min: {}, supplied: {}", |values| {
        let (needed, own) = (values.number(0)? / MB, values.number(1)? / MB);
        Some(format!("it needs {needed:.0} MB of GPU memory, and the GPU has {own:.0} MB"))
    }),
    ("driver version required min: {}, supplied: {}", |values| limit("min_driver_version", values, 0, 1)),
    ("driver version required max: {}, supplied: {}", |values| limit("max_driver_version", values, 0, 1)),
    ("NVIDIA compute capability required min: {}, supplied: {}", |values| limit("min_nvidia_compcap", values, 0, 1)),
    ("CUDA compute capability required max: {}, supplied: {}", |values| limit("max_nvidia_compcap", values, 0, 1)),
    ("CUDA version required min: {}, supplied: {}", |values| limit("min_cuda_version", values, 0, 1)),
    ("CUDA version required max: {}, supplied: {}", |values| limit("max_cuda_version", values, 0, 1)),
    ("OpenCL device version required min: {}, supplied: {}", |values| limit("min_opencl_version", values, 0, 1)),
    ("OpenCL device version required max: {}, supplied: {}", |values| limit("max_opencl_version", values, 0, 1)),
    ("not enough CPUs: {} < {}", |values| limit("min_ncpus", values, 1, 0)),
    ("Need newer BOINC core client: {} < {}", |values| limit("min_core_client_version", values, 1, 0)),
    ("Need older BOINC core client: {} > {}", |values| limit("max_core_client_version", values, 1, 0)),
    ("OS version '{}' too low ({} / {})", |values| limit("min_os_version", values, 2, 1)),
    ("OS version '{}' too high ({} / {})", |values| limit("max_os_version", values, 2, 1)),
    ("Android version '{}' too low ({} / {})", |values| limit("min_android_version", values, 2, 1)),
    ("Android version '{}' too high ({} / {})", |values| limit("max_android_version", values, 2, 1)),
    ("libc version too low ({} < {})", |values| limit("min_libc_version", values, 1, 0)),
    ("vbox version too low: {} < {}", |values| limit("min_vbox_version", values, 1, 0)),
    ("vbox version too high: {} > {}", |values| limit("max_vbox_version", values, 1, 0)),
    ("CAL target less than minimum ({} < {})", |values| limit("min_cal_target", values, 1, 0)),
    ("CAL target greater than maximum ({} > {})", |values| limit("max_cal_target", values, 1, 0)),

    ("OS version '{}' didn't match regexp", |_| said("the OS version does not match os_regex")),
    ("CPU vendor '{}' didn't match regexp", |_| said("the CPU does not match cpu_vendor_regex")),
    ("CPU model '{}' didn't match regexp", |_| said("the CPU does not match cpu_model_regex")),
    ("CPU lacks feature", |_| said("the CPU lacks a cpu_feature")),
    ("Can't determine numerical OS version", |_| said("the server cannot read the OS version")),
    ("not specified user ID", |_| said("the class is for another user")),
    ("project prefs setting '{}' value='{}' prevents", |_| said("a project preference does not match")),
    ("GPU doesn't support OpenCL", |_| said("the GPU has no OpenCL")),
    ("CPU doesn't support OpenCL", |_| said("the CPU has no OpenCL")),
    ("OpenCL detected. Plan restricted", |_| said("the class is for GPUs without OpenCL")),
    ("ATI libraries not found", |_| said("the host lacks ATI's CAL libraries")),
    ("AMD libraries not found", |_| said("the host lacks AMD's CAL libraries")),
    ("driver version '{}' couldn't be parsed", |_| said("the server cannot read the driver version")),
    ("can't parse vbox version", |_| said("the server cannot read the VirtualBox version")),
    ("vbox version {} excluded", |_| said("that VirtualBox version is excluded")),
    ("missing VM HW acceleration", |_| said("the CPU has no virtualisation")),
    ("insufficient multicore RAM", |_| said("the host has too little memory")),
    ("[opencl] Unknown plan class", |_| said("the server does not know the class")),
    ("No {} found", |_| said("the request has no GPU of the class's type")),
]);

/// As a clause. `words` follow `[version]`.
pub fn recognise(words: &str) -> Option<String> {
    FORMS.recognise(words.trim_start_matches("plan_class_spec:"))
}

/// Whether the class failed because the request has no GPU of its type.
pub fn finds_no_gpu(words: &str) -> bool {
    let words = words.trim_start_matches("plan_class_spec:").trim_start();
    words.starts_with("No ") && words.contains(" found")
}

fn limit(tag: &str, values: &Values, required: usize, own: usize) -> Option<String> {
    Some(format!("{tag} is {}, and the host has {}", values.number(required)?, values.number(own)?))
}

fn said(clause: &str) -> Option<String> {
    Some(clause.to_owned())
}

#[test]
fn a_reason_holds_its_numbers_and_none_of_the_lines_text() {
    let reason =
        recognise("plan_class_spec: OS version 'alice 6.1' too low (601 / 1000) alice@pc:~$");
    assert_eq!(reason.as_deref(), Some("min_os_version is 1000, and the host has 601"));
    assert_eq!(recognise("plan_class opencl_apple_gpu uses OpenCl version 0"), None);
    assert_eq!(recognise("plan_class_spec: Custom coproc apple_gpu found"), None);
}
