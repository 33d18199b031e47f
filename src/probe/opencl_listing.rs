//! Asks OpenCL what the client asks it, and what applications do.

use super::ffi::opencl::{Object, OpenCl};
use super::ffi::text_before_nul;
use super::protocol::{LOADING, announce, say};

const NO_DRIVER: i32 = -1001;
const NO_DEVICE: i32 = -1;

#[derive(Clone, Copy)]
enum Form {
    Text,
    Number,
    Hex,
    Sizes,
    Type,
}

struct Query {
    name: &'static str,
    id: u32,
    form: Form,
}

const fn query(name: &'static str, id: u32, form: Form) -> Query {
    Query { name, id, form }
}

const PLATFORM: &[Query] = &[
    query("CL_PLATFORM_NAME", 0x0902, Form::Text),
    query("CL_PLATFORM_VENDOR", 0x0903, Form::Text),
    query("CL_PLATFORM_VERSION", 0x0901, Form::Text),
];

/// Everything that the client asks, since any failure costs it the device; then what apps ask.
const DEVICE: &[Query] = &[
    query("CL_DEVICE_TYPE", 0x1000, Form::Type),
    query("CL_DEVICE_NAME", 0x102b, Form::Text),
    query("CL_DEVICE_VENDOR", 0x102c, Form::Text),
    query("CL_DEVICE_VENDOR_ID", 0x1001, Form::Hex),
    query("CL_DEVICE_AVAILABLE", 0x1027, Form::Number),
    query("CL_DEVICE_HALF_FP_CONFIG", 0x1033, Form::Number),
    query("CL_DEVICE_SINGLE_FP_CONFIG", 0x101b, Form::Number),
    query("CL_DEVICE_DOUBLE_FP_CONFIG", 0x1032, Form::Number),
    query("CL_DEVICE_ENDIAN_LITTLE", 0x1026, Form::Number),
    query("CL_DEVICE_EXECUTION_CAPABILITIES", 0x1029, Form::Number),
    query("CL_DEVICE_EXTENSIONS", 0x1030, Form::Text),
    query("CL_DEVICE_GLOBAL_MEM_SIZE", 0x101f, Form::Number),
    query("CL_DEVICE_LOCAL_MEM_SIZE", 0x1023, Form::Number),
    query("CL_DEVICE_MAX_CLOCK_FREQUENCY", 0x100c, Form::Number),
    query("CL_DEVICE_MAX_COMPUTE_UNITS", 0x1002, Form::Number),
    query("CL_DEVICE_VERSION", 0x102f, Form::Text),
    query("CL_DRIVER_VERSION", 0x102d, Form::Text),
    query("CL_DEVICE_MAX_MEM_ALLOC_SIZE", 0x1010, Form::Number),
    query("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", 0x1003, Form::Number),
    query("CL_DEVICE_MAX_WORK_ITEM_SIZES", 0x1005, Form::Sizes),
];

const BY_EXTENSION: &[(&str, &[Query])] = &[
    (
        "cl_nv_device_attribute_query",
        &[
            query("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 0x4000, Form::Number),
            query("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", 0x4001, Form::Number),
            query("CL_DEVICE_WARP_SIZE_NV", 0x4003, Form::Number),
        ],
    ),
    (
        "cl_amd_device_attribute_query",
        &[
            query("CL_DEVICE_BOARD_NAME_AMD", 0x4038, Form::Text),
            query("CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD", 0x4040, Form::Number),
            query("CL_DEVICE_SIMD_WIDTH_AMD", 0x4041, Form::Number),
            query("CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD", 0x4042, Form::Number),
            query("CL_DEVICE_WAVEFRONT_WIDTH_AMD", 0x4043, Form::Number),
        ],
    ),
];

pub struct Listing {
    pub opencl: OpenCl,
    /// Of all platforms, in the order in which they were printed.
    pub devices: Vec<Listed>,
}

pub struct Listed {
    pub device: Object,
    pub compute_units: usize,
    pub has_doubles: bool,
}

pub fn list() -> Option<Listing> {
    say(|out| out.section("opencl"));
    announce(LOADING);
    let names = library_names(std::env::consts::OS);
    let Some(opencl) = names.iter().find_map(|name| OpenCl::load(name)) else {
        say(|out| out.pair("library", "missing"));
        return None;
    };
    let mut devices = Vec::new();
    for platform in listed("clGetPlatformIDs", NO_DRIVER, || opencl.platforms()) {
        say(|out| out.section("platform"));
        for query in PLATFORM {
            ask(&platform.object, query);
        }
        for device in listed("clGetDeviceIDs", NO_DEVICE, || opencl.devices(&platform)) {
            devices.push(describe(device));
        }
    }
    Some(Listing { opencl, devices })
}

/// In the client's order. The framework is no file on disk, so only loading can find it.
fn library_names(os: &str) -> &'static [&'static str] {
    match os {
        "macos" => &["/System/Library/Frameworks/OpenCL.framework/Versions/Current/OpenCL"],
        "windows" => &["OpenCL.dll"],
        _ => &["libOpenCL.so", "libOpenCL.so.1"],
    }
}

/// `none` is the code by which this call says that there is nothing to list.
fn listed<T>(name: &str, none: i32, call: impl FnOnce() -> Result<Vec<T>, i32>) -> Vec<T> {
    announce(name);
    call().unwrap_or_else(|code| {
        if code != none {
            say(|out| out.failure(name, code));
        }
        Vec::new()
    })
}

fn describe(device: Object) -> Listed {
    say(|out| out.section("device"));
    let mut extensions = String::new();
    let mut compute_units = 1;
    for query in DEVICE {
        match (query.name, ask(&device, query)) {
            ("CL_DEVICE_EXTENSIONS", Some(answer)) => extensions = answer,
            ("CL_DEVICE_MAX_COMPUTE_UNITS", Some(answer)) => {
                compute_units = answer.parse().unwrap_or(1)
            }
            _ => {}
        }
    }
    for (_, queries) in BY_EXTENSION.iter().filter(|(name, _)| extensions.contains(name)) {
        for query in *queries {
            ask(&device, query);
        }
    }
    Listed { device, compute_units, has_doubles: extensions.contains("cl_khr_fp64") }
}

fn ask(object: &Object, &Query { name, id, form }: &Query) -> Option<String> {
    announce(name);
    match object.info(id) {
        Ok(bytes) => {
            let value = worded(&bytes, form)?;
            say(|out| out.pair(name, &value));
            Some(value)
        }
        Err(code) => {
            say(|out| out.failure(name, code));
            None
        }
    }
}

fn worded(bytes: &[u8], form: Form) -> Option<String> {
    Some(match form {
        Form::Text => text_before_nul(bytes),
        Form::Number => number(bytes)?.to_string(),
        Form::Hex => format!("{:#x}", number(bytes)?),
        Form::Sizes => {
            let sizes =
                bytes.as_chunks().0.iter().map(|&size| usize::from_ne_bytes(size).to_string());
            sizes.collect::<Vec<_>>().join(" ")
        }
        Form::Type => {
            let bits = number(bytes)?;
            let types = [(2, "CPU"), (4, "GPU"), (8, "ACCELERATOR"), (16, "CUSTOM")];
            let names = types.into_iter().filter(|(bit, _)| bits & bit != 0).map(|(_, name)| name);
            names.collect::<Vec<_>>().join(" ")
        }
    })
}

fn number(bytes: &[u8]) -> Option<u64> {
    let narrow = bytes.try_into().map(u32::from_ne_bytes).map(u64::from);
    narrow.or_else(|_| bytes.try_into().map(u64::from_ne_bytes)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_worded_by_their_form() {
        assert_eq!(worded(b"a \0junk", Form::Text).unwrap(), "a ");
        assert_eq!(worded(&0x10de_u32.to_ne_bytes(), Form::Hex).unwrap(), "0x10de");
        assert_eq!(worded(&5_u64.to_ne_bytes(), Form::Type).unwrap(), "GPU");
        assert_eq!(
            worded(&[8_usize, 4].map(usize::to_ne_bytes).concat(), Form::Sizes).unwrap(),
            "8 4"
        );
        assert_eq!(worded(&[1, 2, 3], Form::Number), None);
    }

    #[test]
    fn a_missing_library_is_no_error() {
        assert!(OpenCl::load("libschedlens-has-no-such-library.so").is_none());
    }
}
