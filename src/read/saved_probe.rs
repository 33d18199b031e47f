//! What `schedlens probe` saves. It is a stored format: every version stays readable.
//!
//! Unknown sections and keys are passed over, so adding one needs no new version.

mod syntax;

use syntax::{Item, item};

use super::clinfo::answers::{Answer, conclude, tell_device, tell_platform};
use super::{Document, Kind};
use crate::error::{ErrorKind, Limit, Result};
use crate::host::{
    Coproc, Device, DisplayAdapter, Fact, Group, Host, HostEvent, Inventory, Os, Platform, Rough,
    Version,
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
}

impl Reading {
    fn open(&mut self, section: &str, at: Span) -> Result<()> {
        let Inventory { platforms, displays, .. } = &mut self.inventory;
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
            (_, _, Answer::Text(value)) => self.tell_text(section, key, value, at),
            _ => {}
        }
    }

    fn tell_text(&mut self, section: &str, key: &str, value: String, at: Span) {
        let (host, client) =
            (&mut self.probe.host, self.client.as_mut().map(|client| &mut client.host));
        let is_query =
            value.len() <= 64 && value.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        match (section, key, client) {
            ("machine", ..) => tell_machine(host, key, value, at),
            ("opencl", "library", _) => self.inventory.has_no_library = value == "missing",
            ("outcome", "listing", _) if value == "not_started" => {
                self.remark("The probe could not start the process that asks OpenCL.".to_owned());
            }
            ("outcome", "listing", _) => self.inventory.is_whole = value == "whole",
            ("outcome", "crashed_in", _) if is_query => {
                host.record(HostEvent::DriverCrashed(value), Some(at))
            }
            ("outcome", "hung_in", _) if is_query => {
                host.record(HostEvent::DriverHung(value), Some(at))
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

fn amount(value: &str) -> Option<f64> {
    value.parse().ok().filter(|amount: &f64| amount.is_finite())
}

fn tell_machine(host: &mut Host, key: &str, value: String, at: Span) {
    let machine = &mut host.machine;
    match (key, value.as_str()) {
        ("os", name) => {
            machine.os = Fact::seen(Os::ALL.into_iter().find(|os| os.key() == name), at)
        }
        ("os_name", _) => machine.os_name = Fact::seen(value, at),
        ("os_version", _) => machine.os_version = Fact::seen(value, at),
        ("platform", _) => machine.platform = Fact::seen(value, at),
        ("alt_platforms", names) => {
            let names: Vec<_> = names.split_whitespace().take(64).map(str::to_owned).collect();
            machine.alt_platforms = Fact::seen(names, at);
        }
        ("cpu_vendor", _) => machine.cpu_vendor = Fact::seen(value, at),
        ("cpu_model", _) => machine.cpu_model = Fact::seen(value, at),
        ("cpu_features", _) => {
            machine.cpu_features = Fact::seen(value, at);
            machine.cpu_features_cut = Fact::inferred(false);
        }
        ("cpus", count) => machine.cpus = Fact::seen(count.parse::<i64>().ok(), at),
        ("memory", bytes) => machine.memory = Fact::seen(amount(bytes).map(Rough::exact), at),
        ("rosetta", "in_use") => host.record(HostEvent::UnderRosetta, Some(at)),
        ("rosetta", "missing") => host.record(HostEvent::NoRosetta, Some(at)),
        _ => {}
    }
}

fn tell_display(display: &mut DisplayAdapter, key: &str, value: String, at: Span) {
    display.at = display.at.map(|start| start.to(at));
    match key {
        "model" => display.model = value,
        "vendor" => display.vendor = Some(value),
        "cores" => display.cores = value.parse().ok(),
        "metal" => display.metal = value.parse().ok(),
        "memory" => display.memory = amount(&value),
        _ => {}
    }
}

fn tell_coproc(coproc: &mut Coproc, key: &str, value: String, at: Span) {
    coproc.at = coproc.at.map(|start| start.to(at));
    match key {
        "group" => {
            coproc.group =
                Group::NAMED.into_iter().find(|group| group.vendor() == value).unwrap_or_default()
        }
        "type" => coproc.type_name = value,
        "model" => coproc.model = Fact::seen(value, at),
        "count" => coproc.count = Fact::seen(value.parse::<i64>().ok(), at),
        "peak_flops" => coproc.peak_flops = Fact::seen(amount(&value).map(Rough::exact), at),
        "has_opencl" => coproc.has_opencl = Fact::seen(value.parse::<bool>().ok(), at),
        "opencl_name" => coproc.opencl.name = Fact::seen(value, at),
        "opencl_driver" => coproc.opencl.driver_version = Fact::seen(value, at),
        "opencl_memory" => {
            coproc.opencl.global_memory = Fact::seen(amount(&value).map(Rough::exact), at)
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::DeviceKind;
    use crate::source::SourceId;

    /// Model-written, for a made-up Mac. Volunteers have posted this format: never edit the file.
    fn frozen() -> String {
        crate::fixtures::data("../formats/probe-1.txt")
    }

    fn documents(pasted: &str) -> Result<Vec<Document>> {
        read(&Text::clean(SourceId::Paste(0), pasted.as_bytes()))
    }

    fn stored(pasted: &str) -> String {
        let documents = documents(pasted).unwrap();
        documents
            .iter()
            .map(|document| crate::stored::as_json(&document.host).to_string())
            .collect()
    }

    #[test]
    fn version_1_stays_readable() {
        let [probe, client] = &documents(&frozen()).unwrap()[..] else { panic!("two documents") };
        let (machine, inventory) = (&probe.host.machine, probe.host.inventory.as_ref().unwrap());
        assert_eq!((probe.kind, probe.cut_at, inventory.is_whole), (Kind::Probe, None, true));
        assert_eq!((machine.os.value(), machine.cpus.value()), (Some(Os::Macos), Some(8)));
        assert_eq!(machine.alt_platforms.get(), Some(&Vec::new()));
        assert!(probe.host.saw(&HostEvent::NoRosetta));
        assert_eq!(inventory.displays.as_ref().unwrap()[0].metal, Some(3));

        let (_, device) = inventory.devices().next().unwrap();
        assert_eq!(
            (device.kind, device.opencl.vendor_id.value()),
            (DeviceKind::Gpu, Some(0x102_7f00))
        );
        assert_eq!(device.opencl.device_version.text(), Some("OpenCL 1.2 "));
        assert_eq!(device.opencl.nv_major.value(), Some(0));
        assert_eq!(device.error("CL_DEVICE_HALF_FP_CONFIG"), Some(-30));
        assert_eq!(&frozen()[device.opencl.name.span().unwrap().range()], "Apple M2");

        assert_eq!(
            (client.kind, client.host.machine.client.value()),
            (Kind::ClientState, Some(Version(7, 24, 1)))
        );
        let [coproc] = &client.host.coprocs[..] else { panic!("one coprocessor") };
        assert_eq!(
            (coproc.group, coproc.peak_flops.amount()),
            (Group::Other, Some(10_485_760_000.0))
        );
        assert!(client.host.lists_all() && coproc.has_opencl.is_true());
    }

    #[test]
    fn forums_and_mail_change_nothing() {
        let saved = frozen();
        for damaged in [
            saved.replace('\n', ""),
            saved.replace(' ', "\n  "),
            saved.replace('\n', "\r\n> "),
            saved.replace('_', "\\_"),
            saved.replace('"', "&quot;").replace('\n', "<br>"),
            format!("I ran schedlens probe 2 times: [code]{saved}[/code] cpus = \"1\""),
        ] {
            assert_eq!(stored(&damaged), stored(&saved), "{damaged}");
        }
    }

    #[test]
    fn a_cut_is_noticed_and_prose_is_not_read() {
        let saved = frozen();
        for end in "schedlens probe 1\n".len()..saved.trim_end().len() {
            let pasted = format!("{}\nMy host is called \"secret\" or 5\" secret\"", &saved[..end]);
            let found = documents(&pasted).unwrap();
            assert!(
                found
                    .iter()
                    .all(|document| document.cut_at.is_some() && !document.host.lists_all())
            );
            assert!(!found.is_empty() && !stored(&pasted).contains("host is"), "{pasted}");
        }
    }

    #[test]
    fn a_newer_format_and_too_many_devices_are_refused() {
        let refusal = |pasted: &str| documents(pasted).unwrap_err().to_string();
        assert!(refusal("schedlens probe 2\nanything").contains("made by a newer schedlens"));
        assert!(
            refusal(&format!("schedlens probe 1 [platform]{}", "[device]".repeat(1025)))
                .contains("1,024")
        );
    }
}
