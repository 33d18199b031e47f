//! The text that server 1.4 matches `host_summary_regex` against.

use super::ServerView;
use crate::host::{Coproc, Fact, Group, MB, Rough};
use crate::source::Sorting;

impl ServerView<'_> {
    /// `None` unless all of it is known.
    pub(super) fn summary(&self) -> Option<String> {
        if !self.host.lists_all() {
            return None;
        }
        let machine = &self.host.machine;
        let brand = machine.brand.text()?;
        let bar = if brand.is_empty() { "" } else { "|" };
        let mut summary = format!("[BOINC|{}{bar}{brand}]", machine.client.value()?);
        let mut devices: Vec<_> = self.devices().collect();
        devices.order_by_key(|(_, gpu)| gpu.group);
        for (type_name, gpu) in devices {
            summary += &gpu_entry(type_name, gpu)?;
        }
        let version = machine.virtualbox.text()?;
        if !version.is_empty() {
            let has_extensions = u8::from(self.has_vm_extensions()?);
            let are_enabled = u8::from(!machine.vm_extensions_disabled.value()?);
            summary += &format!("[vbox|{version}|{has_extensions}|{are_enabled}]");
        }
        Some(summary)
    }
}

fn gpu_entry(type_name: &str, gpu: &Coproc) -> Option<String> {
    let name = gpu.model.text();
    let count = gpu.count.value()?;
    let opencl = gpu.opencl.version().value()?;
    Some(match gpu.group {
        Group::Nvidia => {
            let memory = exact_megabytes(&gpu.cuda.total_memory)?;
            format!("[CUDA|{}|{count}|{memory}MB|{}|{opencl}]", name?, gpu.cuda.driver.value()?)
        }
        Group::Amd => {
            let memory = gpu.cal.local_ram_mb.amount()?;
            format!("[CAL|{}|{count}|{memory}MB|{}|{opencl}]", name?, gpu.cal.version.text()?)
        }
        Group::IntelGpu => {
            let memory = exact_megabytes(&gpu.opencl.global_memory)?;
            format!("[INTEL|{}|{count}|{memory}MB||{opencl}]", name?)
        }
        Group::AppleGpu | Group::Other => {
            let memory = exact_megabytes(&gpu.opencl.global_memory)?;
            format!("[opencl_gpu|{type_name}|{count}|{memory}MB|{opencl}]")
        }
    })
}

fn exact_megabytes(bytes: &Fact<Rough>) -> Option<f64> {
    let bytes = bytes.value()?;
    (bytes.margin == 0.0).then(|| (bytes.value / MB).floor())
}
