//! The sections `[cuda]` and `[cuda_device]`.

use crate::host::{CudaDevice, CudaListing, Fact};
use crate::read::clinfo::answers::Answer;
use crate::source::Span;

pub fn tell_listing(listing: &mut CudaListing, key: &str, answer: Answer, at: Span) {
    match (key, answer) {
        ("library", Answer::Text(state)) => {
            listing.has_only_versioned_library = state == "only_versioned"
        }
        ("cuInit", Answer::Failed(code)) => listing.init_error = Some(code),
        ("version", Answer::Text(version)) => {
            listing.version = Fact::seen(version.parse::<i64>().ok(), at)
        }
        ("driver", Answer::Text(version)) => listing.driver = Fact::seen(version, at),
        ("nvml", _) => listing.driver = Fact::seen(String::new(), at),
        _ => {}
    }
}

pub fn tell_device(device: &mut CudaDevice, key: &str, value: String, at: Span) {
    let figure = match key {
        "name" => return device.name = Fact::seen(value, at),
        "major" => &mut device.major,
        "minor" => &mut device.minor,
        "clock_khz" => &mut device.clock_khz,
        "multiprocessors" => &mut device.multiprocessors,
        "pci_bus" => &mut device.pci_bus,
        "total_memory" => &mut device.total_memory,
        "free_memory" => &mut device.free_memory,
        _ => return,
    };
    *figure = Fact::seen(value.parse::<i64>().ok(), at);
}
