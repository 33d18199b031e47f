//! The checks that ask a yes-or-no question of a host.

use super::check::{Condition as C, Quantity};
use super::{Actual, Answer, Device, ServerView};
use crate::host::{Coproc, Distro, Fact, Group, Origin, WslGpu, all, any, dotted};

impl<'a> ServerView<'a> {
    pub fn holds(&self, condition: &C, device: Device<'a>) -> Answer<'a> {
        let machine = &self.host.machine;
        let gpu = device.found();
        let of_gpu =
            |fact: fn(&Coproc) -> Fact<bool>| Answer::plain(gpu.map(fact).unwrap_or_default());
        let is_nonzero = |quantity| self.measure(quantity, gpu).map(|figure| figure.value != 0.0);
        let is_readable =
            |quantity| Answer::on_text(&machine.os_version, |_| is_nonzero(quantity).value());
        match condition {
            C::OsVersionReadable => is_readable(Quantity::OsVersion),
            C::AndroidVersionReadable => is_readable(Quantity::AndroidVersion),
            C::IsAndroid => text_is(&machine.os_name, |name| name.eq_ignore_ascii_case("android")),
            C::IsWindows => text_is(&machine.os_name, |name| name.contains("Windows")),
            C::IsNotWindows => text_is(&machine.os_name, |name| !name.contains("Windows")),
            C::IsDarwin => text_is(&machine.os_name, |name| name.contains("Darwin")),
            C::Is64Bit(wanted) => text_is(&machine.platform, |name| name.contains("64") == *wanted),
            C::HasSse3 => self.has_sse3(),
            C::IntelOpenClCpu => {
                self.some_opencl_cpu(|cpu| Some(cpu.opencl.vendor.text()? == "intel"))
            }

            C::VirtualBoxInstalled => text_is(&machine.virtualbox, |text| !text.is_empty()),
            C::VirtualBoxUsable => text_is(&machine.virtualbox, |text| !text.contains("unusable")),
            C::VirtualBoxReadable => text_is(&machine.virtualbox, has_three_parts),
            C::Accelerated => self.is_accelerated(),

            C::WslAllowed => is_off(&machine.wsl_switched_off),
            C::HasDistro => self.some_distro(|_| true),
            C::HasUsableDistro(libc) => {
                self.some_distro(|distro| !distro.is_disallowed && distro.libc >= *libc)
            }
            C::DockerAllowed => is_off(&machine.docker_switched_off),
            C::HasDockerDistro => {
                self.some_distro(|distro| !distro.is_disallowed && distro.has_docker)
            }
            C::DockerInstalled => text_is(&machine.docker, |version| !version.is_empty()),
            C::WslGpu { name, cuda_will_do, opencl_will_do } => {
                let Some(gpu) = gpu else { return Answer::unknown() };
                let name = if name.is_empty() { &gpu.type_name } else { *name };
                let will_do = |listed: &WslGpu| {
                    listed.name == name
                        && (*cuda_will_do && listed.has_cuda
                            || *opencl_will_do && listed.has_opencl)
                };
                self.some_distro(|distro| distro.gpus.iter().any(will_do))
            }

            C::HasDevice => self.has_device(device),
            C::AtiLibraries => of_gpu(|gpu| gpu.cal.ati_libraries.clone()),
            C::AmdLibraries => of_gpu(|gpu| gpu.cal.amd_libraries.clone()),
            C::HasCal => of_gpu(|gpu| gpu.cal.present.clone()),
            C::CalReadable => of_gpu(is_cal_readable),
            C::CudaKnown => {
                let figures = [Quantity::CudaVersion, Quantity::CudaDriver];
                Answer::plain(Fact::maybe(any(figures.map(|figure| is_nonzero(figure).value()))))
            }
            C::HasOpenCl => of_gpu(has_opencl),
            C::LacksOpenCl => of_gpu(|gpu| gpu.has_opencl.map(|has| !has)),
            C::OpenClVersionReadable => Answer::plain(is_nonzero(Quantity::OpenClVersion)),
            C::DoublePrecision => Answer::plain(
                device.found().map(|gpu| self.double_precision(gpu)).unwrap_or_default(),
            ),
        }
    }

    fn has_device(&self, device: Device<'a>) -> Answer<'a> {
        match device {
            Device::Found(gpu) => Answer {
                passes: Some(true),
                actual: Actual::Text(self.server.type_seen(gpu).unwrap_or_default().into()),
                origin: Origin::at(gpu.at),
            },
            Device::Absent => Answer {
                passes: Some(false),
                actual: Actual::OtherGpus { reported: &self.host.coprocs, server: self.server },
                origin: Origin::Inferred,
            },
            Device::Unknown => Answer::unknown(),
        }
    }

    /// The server looks for it under its old name.
    fn has_sse3(&self) -> Answer<'a> {
        let in_features = self.raw_features().map(|text| text.to_ascii_lowercase().contains("pni"));
        self.among_features(any([in_features, self.host.machine.cpu_model.contains("pni")]))
    }

    pub(super) fn has_vm_extensions(&self) -> Option<bool> {
        let is_found = self.raw_features().map(|text| text.contains("vmx") || text.contains("svm"));
        self.among_features(is_found).passes
    }

    fn is_accelerated(&self) -> Answer<'a> {
        let machine = &self.host.machine;
        let is_on = all([self.has_vm_extensions(), is_off(&machine.vm_extensions_disabled).passes]);
        Answer::plain(Fact::new(is_on, machine.cpu_features.origin))
    }

    fn some_distro(&self, test: impl Fn(&Distro) -> bool) -> Answer<'a> {
        Answer::plain(self.host.machine.wsl.map(|distros| distros.iter().any(test)))
    }
}

fn text_is(text: &Fact<String>, test: impl FnOnce(&str) -> bool) -> Answer<'_> {
    Answer::on_text(text, |text| Some(test(text)))
}

fn is_off(flag: &Fact<bool>) -> Answer<'static> {
    Answer::plain(flag.map(|on| !on))
}

fn has_three_parts(version: &str) -> bool {
    dotted::<3>(version).is_some()
}

/// A client that found CAL writes its version as three numbers.
fn is_cal_readable(gpu: &Coproc) -> Fact<bool> {
    if gpu.cal.version.is_unknown() && gpu.cal.present.is_unknown() && gpu.has_opencl.is_true() {
        return Fact::inferred(true);
    }
    gpu.cal.version.map(|version| has_three_parts(version))
}

/// The server takes no generic `<coproc>` for OpenCL-capable, whatever it lists.
fn has_opencl(gpu: &Coproc) -> Fact<bool> {
    match gpu.group {
        Group::Other => Fact::new(Some(false), Origin::at(gpu.at)),
        _ => gpu.has_opencl.clone(),
    }
}
