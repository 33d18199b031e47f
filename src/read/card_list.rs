//! What `nvidia-smi` and `lspci` print. They show only that a card of some make is there.

use super::paste::{Found, Paste};
use super::{Document, Kind};
use crate::error::Result;
use crate::host::{Group, HostEvent};

const PCI_CLASSES: [&str; 3] = ["VGA compatible controller", "3D controller", "Display controller"];
const PCI_VENDORS: [(&str, Group); 3] = [
    ("NVIDIA Corporation", Group::Nvidia),
    ("Advanced Micro Devices", Group::Amd),
    ("Intel Corporation", Group::IntelGpu),
];

pub fn read(paste: &Paste) -> Result<Found> {
    let whole = paste.text.as_str();
    let mut document: Option<Document> = None;
    if paste.text.mentions(&["NVIDIA-SMI ", "(UUID: GPU-", " controller"]) {
        for (line, event) in whole.lines().filter_map(|line| Some((line, event(line)?))) {
            let at = paste.text.span_of(line);
            let document = document.get_or_insert_with(|| Document::new(Kind::CardList, at));
            document.at = document.at.with(at);
            document.host.record(event, Some(at));
        }
    }
    Ok(Vec::from_iter(document).into())
}

fn event(line: &str) -> Option<HostEvent> {
    // The table's head is printed only if the driver has a card.
    let is_table = line.contains("NVIDIA-SMI ") && line.contains("Driver Version: ");
    let is_list = line.trim_start().starts_with("GPU ") && line.contains("(UUID: GPU-");
    if is_table || is_list {
        return Some(HostEvent::DriverSeesCard(Group::Nvidia));
    }
    let (_, device) = PCI_CLASSES.iter().find_map(|class| line.split_once(class))?;
    let (_, group) = PCI_VENDORS.into_iter().find(|(vendor, _)| device.contains(vendor))?;
    Some(HostEvent::CardOnBus(group))
}
