//! What the client makes of a class's name.

use crate::host::{Coproc, Group};

/// The interface that a client takes a GPU class name to need.
pub fn interface_named_in(class_name: &str) -> Option<&'static str> {
    let words = [("opencl", "OpenCL"), ("cuda", "CUDA"), ("ati", "CAL")];
    words.into_iter().find(|(word, _)| class_name.contains(word)).map(|(_, interface)| interface)
}

pub fn missing_interface(class_name: &str, gpu: &Coproc) -> Option<&'static str> {
    interface_named_in(class_name).filter(|&interface| match interface {
        "OpenCL" => gpu.has_opencl.is_false(),
        "CUDA" => gpu.group != Group::Nvidia || gpu.cuda.present.is_false(),
        _ => gpu.group != Group::Amd || gpu.cal.present.is_false(),
    })
}
