use serde_json::Value;

use super::*;
use crate::host::{Device, DeviceKind, Inventory};
use crate::source::SourceId;

// Model-written in the layouts of the two programs; the devices are made up.
const PLAIN: &str = "\
Number of platforms                               2
  Platform Name                                   Example Platform
  Platform Vendor                                 Advanced Micro Devices, Inc.
  Platform Version                                OpenCL 2.1 AMD-APP (3000.0)
  Platform Profile                                FULL_PROFILE

  Platform Name                                   EMPTY
  Platform Vendor                                 Mesa
  Platform Version                                <gatherPlatformInfo:2: get CL_PLATFORM_VERSION : error -5>
  Platform Profile                                FULL_PROFILE

  Platform Name                                   Example Platform
Number of devices                                 1
  Device Name                                     Example Radeon (chip, LLVM 17.0.1, DRM 3.54, 6.6.0-generic)
  Device Vendor                                   AMD
  Device Vendor ID                                0x1002
  Device Version                                  OpenCL 2.0
  Device UUID                                     5ec2e7aa-0000-0000-0000-000000000000
  Driver Version                                  3000.0 (HSA1.1,LC)
  Device OpenCL C Version                         OpenCL C 2.0
  Device Type                                     GPU
  Device Board Name (AMD)                         Example Board
  Device PCI-e ID (AMD)                           0x1234
  Max compute units                               36
  SIMD per compute unit (AMD)                     4
  Max clock frequency                             <printDeviceInfo:9: get CL_DEVICE_MAX_CLOCK_FREQUENCY : error -30>
  Max work item sizes                             1024x1024x64
  Wavefront width (AMD)                           64
  Double-precision Floating-point support         (n/a)
  Global memory size                              8589934592 (8GiB)
  Local memory size                               65536 (64KiB)
  Local memory size per CU (AMD)                  1 (1B)
  Device Extensions                               cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics cl_amd_device_attribute_query

  Platform Name                                   EMPTY
Number of devices                                 0

NULL platform behavior
    Platform Name                                 Example Platform
    Device Name                                   Example Radeon
";

const AMD: &str = "\
Number of platforms:\t\t 1
  Platform Profile:\t\t FULL_PROFILE
  Platform Version:\t\t OpenCL 2.1 AMD-APP (3000.0)
  Platform Name:\t\t AMD Accelerated Parallel Processing
  Platform Vendor:\t\t Advanced Micro Devices, Inc.
  Platform Extensions:\t\t cl_khr_icd

  Platform Name:\t\t AMD Accelerated Parallel Processing
Number of devices:\t\t 1
  Device Type:\t\t CL_DEVICE_TYPE_GPU
  Vendor ID:\t\t 1002h
  Board name:\t\t Example Board
  Device Topology:\t\t PCI[ B#1, D#0, F#0 ]
  Max compute units:\t\t 12
    Max work items[0]:\t\t 1024
    Max work items[1]:\t\t 512
    Max work items[2]:\t\t 64
  Max clock frequency:\t\t 1800Mhz
  Global memory size:\t\t 4294967296
  Platform ID:\t\t 0000000000000001
  Name:\t\t gfx1010
  Vendor:\t\t Advanced Micro Devices, Inc.
  Device OpenCL C version:\t\t OpenCL C 2.0
  Driver version:\t\t 3000.0 (PAL,LC)
  Profile:\t\t FULL_PROFILE
  Version:\t\t OpenCL 2.0 AMD-APP (3000.0)
  Extensions:\t\t cl_khr_fp64 cl_amd_fp64

";

fn documents(pasted: &str) -> Result<Vec<Document>> {
    read(&Text::clean(SourceId::Paste(0), pasted.as_bytes()))
}

fn inventory(pasted: &str) -> Inventory {
    let mut found = documents(pasted).unwrap();
    assert_eq!(found.len(), 1);
    found.remove(0).host.inventory.unwrap()
}

fn stored(inventory: &Inventory) -> Value {
    let host = crate::host::Host { inventory: Some(inventory.clone()), ..Default::default() };
    crate::stored::as_json(&host)["inventory"].take()
}

fn h200(name: &str) -> String {
    crate::fixtures::data(&format!("h200/{name}"))
}

fn samples() -> [String; 4] {
    [PLAIN.to_owned(), AMD.to_owned(), h200("clinfo.txt"), h200("clinfo-raw.txt")]
}

fn wrapped(text: &str, column: usize) -> String {
    let mut out = String::new();
    for mut line in text.lines() {
        while line.len() > column
            && let Some(space) = line[..=column].rfind(' ')
        {
            out += &format!("{}\n", line[..space].trim_end());
            line = line[space..].trim_start();
        }
        out += &format!("{line}\n");
    }
    out
}

#[test]
fn plain_and_raw_agree_on_a_real_card() {
    let plain = inventory(&h200("clinfo.txt"));
    assert_eq!(stored(&plain), stored(&inventory(&h200("clinfo-raw.txt"))));
    let (platform, Device { kind, opencl, extras, .. }) = plain.devices().next().unwrap();
    assert!(plain.is_whole && opencl.double_precision.is_true());
    assert_eq!(
        (platform.name.text(), opencl.name.text()),
        (Some("NVIDIA CUDA"), Some("NVIDIA H200"))
    );
    assert_eq!((*kind, opencl.global_memory.amount()), (DeviceKind::Gpu, Some(150_109_880_320.0)));
    let numbers = [
        &opencl.vendor_id,
        &opencl.clock_mhz,
        &opencl.nv_major,
        &opencl.amd_simds,
        &extras.warp_size,
    ];
    assert_eq!(numbers.map(|fact| fact.value().unwrap()), [0x10de, 1980, 9, 0, 32]);
}

#[test]
fn failed_queries_leave_facts_unknown() {
    let found = inventory(PLAIN);
    let platforms = found.platforms.as_ref().unwrap();
    assert!(found.is_whole && platforms[1].version_failed && platforms[1].devices.is_empty());
    let [device] = &platforms[0].devices[..] else { panic!("one device") };
    assert_eq!(
        (device.failed.len(), device.error("CL_DEVICE_MAX_CLOCK_FREQUENCY")),
        (1, Some(-30))
    );
    assert!(device.opencl.clock_mhz.is_unknown() && device.opencl.amd_simd_width.is_unknown());
    assert_eq!(device.opencl.local_memory.value(), Some(65536));
    assert_eq!(&PLAIN[device.extras.board_name.span().unwrap().range()], "Example Board");
    assert!(!stored(&found).to_string().contains("5ec2e7"));
}

#[test]
fn reads_the_layout_of_amd() {
    let found = inventory(AMD);
    let (platform, Device { opencl, extras, .. }) = found.devices().next().unwrap();
    assert!(found.is_whole);
    assert_eq!(platform.version.text(), Some("OpenCL 2.1 AMD-APP (3000.0)"));
    assert_eq!((opencl.name.text(), opencl.vendor_id.value()), (Some("gfx1010"), Some(0x1002)));
    assert_eq!(opencl.device_version.text(), Some("OpenCL 2.0 AMD-APP (3000.0)"));
    assert_eq!(extras.work_item_sizes.get().unwrap(), &[1024, 512, 64]);
}

#[test]
fn damage_to_lines_changes_nothing() {
    let squeezed = |text: &str| stored(&inventory(text)).to_string().replace("  ", " ");
    for sample in samples() {
        let mut damaged = vec![
            wrapped(&sample, 72),
            sample.replace('\n', "\n> "),
            format!("Hi,\n\n{sample}\n\nName: A. Person\nThanks"),
        ];
        if sample != AMD {
            damaged.extend([sample.replace('\n', " "), sample.replace('\n', "")]);
        }
        for text in damaged {
            assert_eq!(squeezed(&text), squeezed(&sample), "{text}");
        }
    }
}

/// Whatever `part` tells, `whole` tells the same.
fn is_within(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(part), _) => part.iter().all(|(key, value)| is_within(value, &whole[key])),
        (Value::Array(part), _) => {
            part.iter().enumerate().all(|(at, value)| is_within(value, &whole[at]))
        }
        _ => part == whole || part.is_null() || *part == false || part == "other",
    }
}

#[test]
fn a_cut_anywhere_gives_no_wrong_fact() {
    for sample in samples() {
        let whole = stored(&inventory(&sample));
        for end in (0..sample.len()).step_by(1 + sample.len() / 3000) {
            for document in documents(&sample[..end]).unwrap() {
                let found = document.host.inventory.unwrap();
                assert!(is_within(&stored(&found), &whole), "{}", &sample[..end]);
                assert_eq!(document.cut_at.is_none(), found.is_whole);
                assert!(!found.is_whole || stored(&found) == whole, "{}", &sample[..end]);
            }
        }
    }
}

#[test]
fn an_excerpt_is_not_whole() {
    let found = inventory(&PLAIN[PLAIN.find("  Device Name").unwrap()..]);
    assert_eq!((found.devices().count(), found.is_whole), (1, false));
}

#[test]
fn noise_and_prose_stay_out_of_values() {
    let noisy =
        PLAIN.replace("  Device Vendor ID", "warning from /home/someone\n  Device Vendor ID");
    assert_eq!(stored(&inventory(&noisy)), stored(&inventory(PLAIN)));
    let cut = format!(
        "{}\n\nName: A. Person\nVendor: a shop\n",
        &AMD[..AMD.find("  Platform ID").unwrap()]
    );
    assert!(!stored(&inventory(&cut)).to_string().contains("Person"));
    assert!(documents("The Device Name and Device Vendor lines look odd.").unwrap().is_empty());
}

#[test]
fn no_platform_is_an_answer() {
    let found = inventory("Number of platforms    0\n");
    assert_eq!((found.platforms, found.is_whole), (Some(Vec::new()), true));
}

#[test]
fn too_many_devices_are_refused() {
    let error = documents(&"Device Name  a\nDevice Vendor  b\n".repeat(1025)).unwrap_err();
    assert!(error.to_string().contains("1,024 devices"));
}

#[test]
fn a_failure_is_kept_whatever_its_label() {
    let error = "<printDeviceInfo:60: get CL_DEVICE_ADDRESS_BITS : error -5>";
    for (file, label) in
        [("clinfo-raw.txt", "CL_DEVICE_ADDRESS_BITS"), ("clinfo.txt", "Address bits")]
    {
        let listing = h200(file);
        let row = listing.lines().find(|line| line.contains(label)).unwrap();
        let found = inventory(&listing.replace(row, &row.replacen("64", error, 1)));
        let (_, device) = found.devices().next().unwrap();
        assert_eq!(device.error("CL_DEVICE_ADDRESS_BITS"), Some(-5), "{file}");
    }
}
