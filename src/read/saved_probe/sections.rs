//! Gathers a probe's sections into documents.

use super::machine::{tell_coproc, tell_display, tell_machine, vendor_group};
use super::{cuda, trial};
use crate::error::{Limit, Result};
use crate::host::{
    Coproc, CudaDevice, Device, DisplayAdapter, Fact, Group, HostEvent, Interface, Inventory,
    Platform, Version,
};
use crate::read::clinfo::answers::{Answer, conclude, tell_device, tell_platform};
use crate::read::{Document, Kind};
use crate::source::Span;

const STATE_IS_FORBIDDEN: &str = "BOINC is installed, but this user may not read its client_state.xml, \
    so the probe was not compared with it. An administrator may.";

pub struct Sections {
    probe: Document,
    inventory: Inventory,
    /// What the BOINC client on that machine last reported.
    client: Option<Document>,
    devices: usize,
    /// The device that the open `[trial]` is about, counted over all platforms.
    tried: Option<usize>,
}

impl Sections {
    pub fn under(heading: Span) -> Self {
        Self {
            probe: Document::new(Kind::Probe, heading),
            inventory: Inventory::default(),
            client: None,
            devices: 0,
            tried: None,
        }
    }

    /// `last` is the last item that was read.
    pub fn into_documents(self, last: Span, has_end: bool) -> Vec<Document> {
        let Self { mut probe, mut inventory, client, .. } = self;
        conclude(inventory.platforms.as_deref_mut().unwrap_or_default());
        // A probe that was cut off may have lost some of CUDA's devices.
        if !inventory.is_whole {
            inventory.cuda = None;
        }
        probe.host.inventory = Some(inventory);
        let mut documents = vec![probe];
        if let Some(mut client) = client {
            if has_end {
                client.host.listed = Group::ALL.to_vec();
            }
            documents.push(client);
        }
        for document in &mut documents {
            document.at = document.at.to(last);
            document.cut_at = (!has_end).then_some(last);
            document.host.coprocs.retain(|coproc| !coproc.type_name.is_empty());
        }
        documents
    }

    pub fn open(&mut self, section: &str, at: Span) -> Result<()> {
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

    pub fn tell(&mut self, section: &str, key: &str, answer: Answer, at: Span) {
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
        let client = self.client.as_mut().map(|client| &mut client.host);
        match (section, key) {
            ("machine", _) => tell_machine(&mut self.probe.host, key, value, at),
            ("opencl", "library") => self.inventory.has_no_library = value == "missing",
            ("outcome", _) => self.tell_outcome(key, value, at),
            ("registered", _) => self.probe.host.record(HostEvent::DriverRegistered, Some(at)),
            ("unregistered", "vendor") => {
                if let Some(group) = vendor_group(&value)
                    && !self.inventory.unregistered.contains(&group)
                {
                    self.inventory.unregistered.push(group);
                }
            }
            ("display", _) => {
                if let Some(display) =
                    self.inventory.displays.as_mut().and_then(|all| all.last_mut())
                {
                    tell_display(display, key, value, at);
                }
            }
            ("client", "version") => {
                if let Some(client) = client {
                    client.machine.client = Fact::seen(Version::parse(&value), at);
                }
            }
            ("coproc", _) => {
                if let Some(coproc) = client.and_then(|client| client.coprocs.last_mut()) {
                    tell_coproc(coproc, key, value, at);
                }
            }
            _ => {}
        }
    }

    fn tell_outcome(&mut self, key: &str, value: String, at: Span) {
        let host = &mut self.probe.host;
        match key {
            "listing" if value == "not_started" => {
                self.remark("The probe could not start the process that asks OpenCL.".to_owned());
            }
            "listing" => self.inventory.is_whole = value == "whole",
            "crashed_in" if is_step(&value) => {
                host.record(HostEvent::DriverCrashed(value), Some(at))
            }
            "hung_in" if is_step(&value) => host.record(HostEvent::DriverHung(value), Some(at)),
            "client_state" if value == "forbidden" => self.remark(STATE_IS_FORBIDDEN.to_owned()),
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
