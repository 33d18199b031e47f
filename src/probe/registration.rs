//! Whether Linux's OpenCL loader has been told of any driver, and of each that is installed.

use std::path::Path;

use super::ffi::can_load;
use super::protocol::say;
use crate::host::Group;

const VENDORS: &str = "/etc/OpenCL/vendors";

pub fn list() {
    let registered = registered_libraries();
    // A driver that finds no device may list no platform either, and would pass for missing.
    if registered.contains(".so") {
        say(|out| {
            out.section("registered");
            out.pair("driver", "present");
        });
    }
    for group in Group::NAMED {
        let Some(library) = group.opencl_library() else { continue };
        let stem = library.split('.').next().unwrap_or(library);
        if !registered.contains(stem) && can_load(library) {
            say(|out| {
                out.section("unregistered");
                out.pair("vendor", group.vendor());
            });
        }
    }
}

/// The text in which every loader looks for libraries. Only some heed `OCL_ICD_FILENAMES`.
fn registered_libraries() -> String {
    // This may name a folder of ICD files, one such file, or a library.
    let vendors = std::env::var("OCL_ICD_VENDORS").unwrap_or_else(|_| VENDORS.to_owned());
    let folder = std::fs::read_dir(&vendors).into_iter().flatten().flatten();
    let files = folder.map(|entry| entry.path()).chain([Path::new(VENDORS).join(&vendors)]);
    let icd_files =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "icd"));
    let mut names: Vec<_> =
        icd_files.filter_map(|file| std::fs::read_to_string(file).ok()).collect();
    names.push(vendors);
    names.join("\n")
}
