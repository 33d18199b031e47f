use super::read;
use crate::error::Result;
use crate::host::{DeviceKind, Group, HostEvent, Os, Version};
use crate::read::{Document, Kind};
use crate::source::{SourceId, Text};

/// Model-written, for a made-up Mac. Volunteers have posted this format: never edit the file.
fn frozen() -> String {
    crate::fixtures::data("../formats/probe-1.txt")
}

fn documents(pasted: &str) -> Result<Vec<Document>> {
    read(&Text::clean(SourceId::Paste(0), pasted.as_bytes()))
}

fn stored(pasted: &str) -> String {
    let documents = documents(pasted).unwrap();
    documents.iter().map(|document| crate::stored::as_json(&document.host).to_string()).collect()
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
    assert_eq!((device.kind, device.opencl.vendor_id.value()), (DeviceKind::Gpu, Some(0x102_7f00)));
    assert_eq!(device.opencl.device_version.text(), Some("OpenCL 1.2 "));
    assert_eq!(device.opencl.nv_major.value(), Some(0));
    assert_eq!(device.error("CL_DEVICE_HALF_FP_CONFIG"), Some(-30));
    assert_eq!(&frozen()[device.opencl.name.span().unwrap().range()], "Apple M2");

    assert_eq!(
        (client.kind, client.host.machine.client.value()),
        (Kind::ClientState, Some(Version(7, 24, 1)))
    );
    let [coproc] = &client.host.coprocs[..] else { panic!("one coprocessor") };
    assert_eq!((coproc.group, coproc.peak_flops.amount()), (Group::Other, Some(10_485_760_000.0)));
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
            found.iter().all(|document| document.cut_at.is_some() && !document.host.lists_all())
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
