//! Knows translated rows by the form and order of their values. One value alone proves little, so
//! each row is found from its neighbours.

use super::lines::{Label, Line};
use super::{forms, gpu_line};
use crate::read::host_summary::GpuSummary;

/// From the first GPU to the OS: eight GPUs, VirtualBox and Docker, with room to spare.
const MOST_LINES_TO_OS: usize = 20;
/// From the memory to the speed: the cache, and for the owner three sizes more.
const MOST_LINES_TO_SPEED: usize = 5;

pub fn label_translated_rows(lines: &mut [Line]) {
    for at in 0..lines.len() {
        if starts_gpus(lines, at) {
            label(lines, at, Label::Coprocessors, |value| forms::is_dashes(value) || is_gpu(value));
            label_cpu(lines, at);
            label_software(lines, at);
        }
        label_system(lines, at);
    }
}

/// Gives the line this label if its value has the form, and says whether it now has the label.
fn label(lines: &mut [Line], at: usize, label: Label, has_form: impl Fn(&str) -> bool) -> bool {
    let Some(line) = lines.get_mut(at) else { return false };
    if matches!(line.label, None | Some(Label::Other))
        && let Some(value) = line.value_like(has_form)
    {
        line.label = Some(label);
        line.value = value;
    }
    line.label == Some(label)
}

fn has(lines: &[Line], at: usize, has_form: impl Fn(&str) -> bool) -> bool {
    lines.get(at).is_some_and(|line| line.value_like(has_form).is_some())
}

fn is_gpu(value: &str) -> bool {
    gpu_line::parse(value).is_some()
}

fn is_surely_gpu(value: &str) -> bool {
    gpu_line::parse(value).is_some_and(|gpus| gpus.iter().all(GpuSummary::is_unmistakable))
}

fn os_row(lines: &[Line], gpus: usize) -> Option<usize> {
    (gpus + 1..gpus + MOST_LINES_TO_OS).find(|&at| has(lines, at, forms::is_os_name))
}

fn starts_gpus(lines: &[Line], at: usize) -> bool {
    let line = &lines[at];
    match line.label {
        Some(Label::Coprocessors) => return true,
        Some(Label::Other) if has(lines, at, is_surely_gpu) => return true,
        Some(Label::Other) => {}
        None if line.gpus().is_none() => {}
        _ => return false,
    }
    let follows_count = at > 0 && has(lines, at - 1, forms::is_count);
    follows_count
        && (has(lines, at, is_surely_gpu)
            || has(lines, at, |value| forms::is_dashes(value) || is_gpu(value))
                && os_row(lines, at).is_some())
}

/// Before the GPUs stand the vendor, the model on a line of its own, and the count.
fn label_cpu(lines: &mut [Line], gpus: usize) {
    let Some(count) = gpus.checked_sub(1) else { return };
    if lines[count].label != Some(Label::Cores)
        && !label(lines, count, Label::Processors, forms::is_count)
    {
        return;
    }
    for distance in [2, 1] {
        if let Some(vendor) = count.checked_sub(distance)
            && label(lines, vendor, Label::CpuType, forms::is_cpu_vendor)
        {
            return;
        }
    }
}

/// Between the GPUs and the OS stand VirtualBox and, from server 1.6, Docker.
fn label_software(lines: &mut [Line], gpus: usize) {
    let Some(os) = os_row(lines, gpus) else { return };
    let is_virtualbox = |value: &str| forms::is_dashes(value) || value.starts_with("Virtualbox ");
    let is_docker = |value: &str| {
        forms::is_dashes(value)
            || value.starts_with("Docker version ")
            || value.starts_with("Podman version ")
    };
    let mut rows = gpus + 1..os;
    if rows.any(|at| label(lines, at, Label::Virtualization, is_virtualbox)) {
        rows.any(|at| label(lines, at, Label::Docker, is_docker));
    }
    // Where tabs are lost, a name could also be a word in a sentence.
    if lines[os].label.is_some() {
        label(lines, os, Label::OperatingSystem, forms::is_os_name);
        label_memory(lines, os + 2);
    }
}

/// The OS has its version on a line of its own. Then come the client and the memory.
fn label_system(lines: &mut [Line], os: usize) {
    let is_client = |value: &str| forms::client(value).is_some();
    let is_version_line = os > 0 && lines[os - 1].label == Some(Label::OperatingSystem);
    if is_version_line || !has(lines, os, forms::is_os_name) {
        return;
    }
    for client in [os + 2, os + 1] {
        if has(lines, client, is_client)
            && (lines[client].whole.contains("BOINC")
                || lines[client].label.is_some() && lines[os].label.is_some()
                || has(lines, client + 1, is_memory))
            && label(lines, os, Label::OperatingSystem, forms::is_os_name)
        {
            label(lines, client, Label::Client, is_client);
            return label_memory(lines, client + 1);
        }
    }
}

fn is_memory(value: &str) -> bool {
    forms::memory(value).is_some()
}

/// Behind the sizes come two speeds in one unit, of which the first is for floating point.
fn label_memory(lines: &mut [Line], memory: usize) {
    if !label(lines, memory, Label::Memory, is_memory) {
        return;
    }
    let is_speed = |value: &str| forms::speed_unit(value).is_some();
    for at in memory + 1..=memory + MOST_LINES_TO_SPEED {
        let unit = |at: usize| forms::speed_unit(lines.get(at)?.value_like(is_speed)?);
        if unit(at).is_some() {
            if unit(at) == unit(at + 1) {
                label(lines, at, Label::Speed, is_speed);
            }
            return;
        }
    }
}
