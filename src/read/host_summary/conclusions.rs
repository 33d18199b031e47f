//! What follows from a summary, and what it leaves out.

use super::platform;
use crate::host::{Fact, Group, Host, Os};
use crate::read::Document;

/// Notes that the host has no further GPU. Server 1.4 does not know the Apple group, and keeps
/// nothing of such a GPU, so the OS must be read first.
pub fn list_all(host: &mut Host, knows_apple_group: bool) {
    let shows_apple = knows_apple_group || host.os().is_some_and(|os| os != Os::Macos);
    let groups = Group::ALL.into_iter();
    host.listed = groups.filter(|&group| group != Group::AppleGpu || shows_apple).collect();
}

pub fn infer_platform(host: &mut Host) {
    host.machine.platform = Fact::maybe(platform::infer(host).map(str::to_owned));
}

/// Adds what follows from the summary, and says what it leaves out.
pub fn complete(document: &mut Document) {
    let Document { host, remarks, .. } = document;
    remarks.push("lists only the best GPU of each named group".to_owned());
    if !host.listed.is_empty() && !host.is_settled(Group::AppleGpu) {
        remarks.push("server 1.4 does not show the Apple GPU of a client from 8.0".to_owned());
    }
    infer_platform(host);
    if !host.machine.platform.is_unknown() {
        remarks.push("the platform is inferred from the OS and CPU".to_owned());
    }
}
