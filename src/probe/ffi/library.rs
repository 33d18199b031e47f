//! What the bindings share.

use std::ffi::{c_int, c_void};

use libloading::Library;

pub type Handle = *mut c_void;

/// An answer, or the driver's error code.
pub type Answer<T> = Result<T, i32>;

pub fn check(code: i32) -> Answer<()> {
    if code == 0 { Ok(()) } else { Err(code) }
}

/// Never unloaded: that keeps the functions valid, and drivers leave threads running.
pub fn load(name: &str) -> Option<&'static Library> {
    // SAFETY: loading runs the library's initialisers, which every program that uses it trusts.
    let library = unsafe { Library::new(name) }.ok()?;
    Some(Box::leak(Box::new(library)))
}

pub fn can_load(name: &str) -> bool {
    load(name).is_some()
}

pub fn text_before_nul(bytes: &[u8]) -> String {
    let length = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..length]).into_owned()
}

/// Ends the process without the drivers' exit handlers, which may wait for a call that hangs.
pub fn exit_at_once(status: c_int) -> ! {
    // SAFETY: every C library has `_exit` with this signature, and it takes any status.
    unsafe extern "C" {
        safe fn _exit(status: c_int) -> !;
    }
    _exit(status)
}
