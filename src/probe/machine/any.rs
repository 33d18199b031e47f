//! Chooses by the operating system.

use super::{linux, macos, windows};
use crate::os::System;
use crate::probe::format::Writer;

pub fn describe(system: &dyn System, out: &mut Writer) {
    out.section("machine");
    out.pair("os", system.os());
    match system.os() {
        "linux" => linux::describe(system, out),
        "macos" => macos::describe(system, out),
        "windows" => windows::describe(system, out),
        _ => {}
    }
}
