//! The four OpenCL calls that list devices.

use std::ffi::c_void;
use std::ptr::null_mut;

use libloading::Library;

use super::library::{Answer, Handle, check, load};

type ListPlatforms = unsafe extern "system" fn(u32, *mut Handle, *mut u32) -> i32;
type ListDevices = unsafe extern "system" fn(Handle, u64, u32, *mut Handle, *mut u32) -> i32;
type GetInfo = unsafe extern "system" fn(Handle, u32, usize, *mut c_void, *mut usize) -> i32;

const ALL_DEVICE_TYPES: u64 = 0xffff_ffff;
const OUT_OF_HOST_MEMORY: i32 = -6;
/// Ceilings on what a broken driver can make the probe allocate.
const MOST_HANDLES: u32 = 1024;
const LONGEST_ANSWER: usize = 1 << 20;

pub struct OpenCl {
    pub(super) library: &'static Library,
    list_platforms: ListPlatforms,
    list_devices: ListDevices,
    platform_info: GetInfo,
    device_info: GetInfo,
}

/// A platform or device, with the call that describes it. Only this module can make one.
pub struct Object {
    pub(super) handle: Handle,
    get_info: GetInfo,
}

pub struct Platform {
    pub object: Object,
}

impl OpenCl {
    /// `name` is one of the system's names for its OpenCL loader.
    pub fn load(name: &str) -> Option<Self> {
        let library = load(name)?;
        // SAFETY: the types are those that the OpenCL headers declare for these names.
        unsafe {
            Some(Self {
                library,
                list_platforms: *library.get("clGetPlatformIDs").ok()?,
                list_devices: *library.get("clGetDeviceIDs").ok()?,
                platform_info: *library.get("clGetPlatformInfo").ok()?,
                device_info: *library.get("clGetDeviceInfo").ok()?,
            })
        }
    }

    pub fn platforms(&self) -> Answer<Vec<Platform>> {
        // SAFETY: `list` passes null or room for `room` handles, and a valid place for the count.
        let call = |room, out, count| unsafe { (self.list_platforms)(room, out, count) };
        Ok(list(call, self.platform_info)?.into_iter().map(|object| Platform { object }).collect())
    }

    pub fn devices(&self, platform: &Platform) -> Answer<Vec<Object>> {
        // SAFETY: as above, and the handle is one that the library gave out.
        let call = |room, out, count| unsafe {
            (self.list_devices)(platform.object.handle, ALL_DEVICE_TYPES, room, out, count)
        };
        list(call, self.device_info)
    }
}

impl Object {
    /// The bytes of an answer, whose size is asked for first.
    pub fn info(&self, query: u32) -> Answer<Vec<u8>> {
        let mut size = 0;
        // SAFETY: the handle belongs to this call, and with a null buffer only `size` is written.
        check(unsafe { (self.get_info)(self.handle, query, 0, null_mut(), &raw mut size) })?;
        if size > LONGEST_ANSWER {
            return Err(OUT_OF_HOST_MEMORY);
        }
        // Words, because a driver may store a number through the pointer and expect alignment.
        let mut words = vec![0_u64; size / 8 + 1];
        // SAFETY: the buffer holds more than `size` bytes, and lives through the call.
        check(unsafe {
            (self.get_info)(self.handle, query, size, words.as_mut_ptr().cast(), null_mut())
        })?;
        Ok(words.into_iter().flat_map(u64::to_ne_bytes).take(size).collect())
    }
}

fn list(
    call: impl Fn(u32, *mut Handle, *mut u32) -> i32,
    get_info: GetInfo,
) -> Answer<Vec<Object>> {
    // A failing call may leave the count untouched.
    let mut count = 0;
    check(call(0, null_mut(), &raw mut count))?;
    let room = count.min(MOST_HANDLES);
    let mut handles = vec![null_mut(); room as usize];
    if room > 0 {
        check(call(room, handles.as_mut_ptr(), &raw mut count))?;
    }
    Ok(handles
        .into_iter()
        .filter(|handle| !handle.is_null())
        .map(|handle| Object { handle, get_info })
        .collect())
}
