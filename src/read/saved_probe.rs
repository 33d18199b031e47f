//! What `schedlens probe` saves. It is a stored format: every version stays readable.
//!
//! Unknown sections and keys are passed over, so adding one needs no new version.

mod cuda;
mod machine;
mod syntax;
#[cfg(test)]
mod tests;
mod trial;

use machine::{tell_coproc, tell_display, tell_machine};
use syntax::{Item, item};

use super::clinfo::answers::{Answer, conclude, tell_device, tell_platform};
use super::{Document, Kind};
use crate::error::{ErrorKind, Limit, Result};
use crate::host::{
    Coproc, CudaDevice, Device, DisplayAdapter, Fact, Group, HostEvent, Interface, Inventory,
    Platform, Version,
};
use crate::source::{Span, Text, offset_in};

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let (all, mut documents, mut next) = (text.as_str(), Vec::new(), 0);
    for start in memchr::memmem::find_iter(all.as_bytes(), b"schedlens") {
        let Some((version, body)) = heading(all, start).filter(|_| start >= next) else { continue };
        if version != "1" {
            return Err(ErrorKind::NewerFormat("probe").into());
        }
        next = read_one(text, start, body, &mut documents)?;
        Limit::DOCUMENTS.check(documents.len())?;
    }
    Ok(documents)
}

/// The version and the text after it. "I ran schedlens probe 2 times" is no heading.
fn heading(all: &str, start: usize) -> Option<(&str, &str)> {
    let rest =
        all[start..].strip_prefix("schedlens")?.trim_start().strip_prefix("probe")?.trim_start();
    let (version, body) =
        rest.split_at(rest.bytes().take(6).take_while(u8::is_ascii_digit).count());
    let before = all[..start].trim_end_matches(' ');
    let has_own_line = (before.is_empty() || before.ends_with('\n'))
        && body.trim_start_matches(' ').starts_with('\n');
    let is_heading = has_own_line || matches!(item(body), Some((Item::Section(_), _)));
    (is_heading && version.starts_with(|digit| digit != '0')).then_some((version, body))
}

/// Returns where the probe ends.
fn read_one(
    text: &Text,
    start: usize,
    mut rest: &str,
    documents: &mut Vec<Document>,
) -> Result<usize> {
    let heading = text.span(start..offset_in(text.as_str(), rest));
    let mut reading = Reading {
        probe: Document::new(Kind::Probe, heading),
        inventory: Inventory::default(),
        client: None,
        devices: 0,
        tried: None,
    };
    let (mut section, mut last) = ("", heading);
    while section != "end"
        && let Some((item, after)) = item(rest)
    {
        last = text.span_of(rest[..rest.len() - after.len()].trim_start());
        match item {
            Item::Section(name) => {
                section = name;
                reading.open(name, last)?;
            }
            Item::Pair { key, answer, words } => {
                reading.tell(section, key, answer, text.span_of(words))
            }
        }
        rest = after;
    }
    let Reading { mut probe, mut inventory, client, .. } = reading;
    let cut_at = (section != "end").then_some(last);
    conclude(inventory.platforms.as_deref_mut().unwrap_or_default());
    // A probe that was cut off may have lost some of CUDA's devices.
    inventory.cuda.take_if(|_| !inventory.is_whole);
    probe.host.inventory = Some(inventory);
    for mut document in [probe].into_iter().chain(client) {
        document.at = document.at.to(last);
        document.cut_at = cut_at;
        if document.kind == Kind::ClientState && cut_at.is_none() {
            document.host.listed = Group::ALL.to_vec();
        }
        document.host.coprocs.retain(|coproc| !coproc.type_name.is_empty());
        documents.push(document);
    }
    Ok(offset_in(text.as_str(), rest))
}

struct Reading {
    probe: Document,
    inventory: Inventory,
    /// What the BOINC client on that machine last reported.
    client: Option<Document>,
    devices: usize,
    /// The device that the open `[trial]` is about, counted over all platforms.
    tried: Option<usize>,
}

impl Reading {
    fn open(&mut self, section: &str, at: Span) -> Result<()> {
        let Inventory { platforms, displays, cuda, .. } = &mut self.inventory;
        match section {
            "opencl" => {
                platforms.get_or_insert_default();
            }
            "platform" => platforms.get_or_insert_default().push(Platform::default()),
            "device" => {
                self.devices += 1;
                if let Some(platform) = platforms.as_mut().and_then(|all| all.last_mut()) {
                    platform.devices.push(Device { at: Some(at), ..Device::default() });
                }
            }
            "system_profiler" => {
                displays.get_or_insert_default();
            }
            "display" => displays
                .get_or_insert_default()
                .push(DisplayAdapter { at: Some(at), ..DisplayAdapter::default() }),
            "cuda" => {
                cuda.get_or_insert_default();
            }
            "cuda_device" => cuda.get_or_insert_default().devices.push(CudaDevice::default()),
            "trial" => self.tried = None,
            "client" => {
                self.client.get_or_insert(Document::new(Kind::ClientState, at));
            }
            "coproc" => {
                let coprocs = &mut self
                    .client
                    .get_or_insert(Document::new(Kind::ClientState, at))
                    .host
                    .coprocs;
                coprocs.push(Coproc { at: Some(at), ..Coproc::default() });
                Limit::DEVICES.check(coprocs.len())?;
            }
            _ => {}
        }
        let counts = [
            self.devices,
            platforms.as_ref().map_or(0, Vec::len),
            displays.as_ref().map_or(0, Vec::len),
            cuda.as_ref().map_or(0, |cuda| cuda.devices.len()),
        ];
        Limit::DEVICES.check(counts.into_iter().max().unwrap_or(0))
    }

    fn tell(&mut self, section: &str, key: &str, answer: Answer, at: Span) {
        let platform = self.inventory.platforms.as_mut().and_then(|platforms| platforms.last_mut());
        match (section, platform, answer) {
            ("platform", _, Answer::Failed(code)) if key == "clGetDeviceIDs" => {
                self.remark(format!(
                    "A platform could not list its devices (OpenCL error {code})."
                ));
            }
            ("opencl", _, Answer::Failed(code)) => {
                self.remark(format!("OpenCL could not list its platforms (error {code})."));
            }
            ("platform", Some(platform), answer) => tell_platform(platform, key, answer, at),
            ("device", Some(platform), answer) if key.starts_with("CL_") => {
                if let Some(device) = platform.devices.last_mut() {
                    tell_device(device, key, answer, at);
                }
            }
            ("cuda" | "cuda_device", _, answer) => self.tell_cuda(section, key, answer, at),
            ("trial", _, answer) => self.tell_trial(key, answer),
            (_, _, Answer::Text(value)) => self.tell_text(section, key, value, at),
            _ => {}
        }
    }

    fn tell_cuda(&mut self, section: &str, key: &str, answer: Answer, at: Span) {
        let Some(listing) = &mut self.inventory.cuda else { return };
        match (section, key, answer) {
            (_, "crashed_in", _) => {
                self.inventory.cuda = None;
                self.probe.host.record(HostEvent::InterfaceCrashed(Interface::Cuda), Some(at));
            }
            (_, "hung_in", Answer::Text(step)) if is_step(&step) => {
                self.inventory.cuda = None;
                self.probe.host.record(HostEvent::DriverHung(step), Some(at));
            }
            ("cuda", _, answer) => cuda::tell_listing(listing, key, answer, at),
            (_, _, Answer::Text(value)) => {
                if let Some(device) = listing.devices.last_mut() {
                    cuda::tell_device(device, key, value, at);
                }
            }
            _ => {}
        }
    }

    fn tell_trial(&mut self, key: &str, answer: Answer) {
        if let ("device", Answer::Text(position)) = (key, &answer) {
            self.tried = position.parse().ok();
        }
        let platforms = self.inventory.platforms.iter_mut().flatten();
        let mut devices = platforms.flat_map(|platform| &mut platform.devices);
        if let Some(device) = self.tried.and_then(|position| devices.nth(position)) {
            trial::tell(device.trial.get_or_insert_default(), key, answer);
        }
    }

    fn tell_text(&mut self, section: &str, key: &str, value: String, at: Span) {
        let (host, client) =
            (&mut self.probe.host, self.client.as_mut().map(|client| &mut client.host));
        match (section, key, client) {
            ("machine", ..) => tell_machine(host, key, value, at),
            ("opencl", "library", _) => self.inventory.has_no_library = value == "missing",
            ("outcome", "listing", _) if value == "not_started" => {
                self.remark("The probe could not start the process that asks OpenCL.".to_owned());
            }
            ("outcome", "listing", _) => self.inventory.is_whole = value == "whole",
            ("outcome", "crashed_in", _) if is_step(&value) => {
                host.record(HostEvent::DriverCrashed(value), Some(at))
            }
            ("outcome", "hung_in", _) if is_step(&value) => {
                host.record(HostEvent::DriverHung(value), Some(at))
            }
            ("outcome", "client_state", _) if value == "forbidden" => self.remark(
                "BOINC is installed, but this user may not read its client_state.xml, so the probe was not compared with it. An administrator may.".to_owned(),
            ),
            ("unregistered", "vendor", _) => {
                let unregistered = &mut self.inventory.unregistered;
                unregistered.extend(vendor_group(&value).filter(|group| !unregistered.contains(group)));
            }
            ("display", ..) => {
                if let Some(display) =
                    self.inventory.displays.as_mut().and_then(|all| all.last_mut())
                {
                    tell_display(display, key, value, at);
                }
            }
            ("client", "version", Some(client)) => {
                client.machine.client = Fact::seen(Version::parse(&value), at)
            }
            ("coproc", _, Some(client)) => {
                if let Some(coproc) = client.coprocs.last_mut() {
                    tell_coproc(coproc, key, value, at);
                }
            }
            _ => {}
        }
    }

    fn remark(&mut self, remark: String) {
        const MOST_REMARKS: usize = 8;
        if self.probe.remarks.len() < MOST_REMARKS && !self.probe.remarks.contains(&remark) {
            self.probe.remarks.push(remark);
        }
    }
}

fn is_step(name: &str) -> bool {
    name.len() <= 64 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn vendor_group(vendor: &str) -> Option<Group> {
    Group::NAMED.into_iter().find(|group| group.vendor() == vendor)
}

fn amount(value: &str) -> Option<f64> {
    value.parse().ok().filter(|amount: &f64| amount.is_finite())
}
