//! Puts one check to one host. The explained trace and the fast verdict both come from here.

use std::borrow::Cow;

use super::Server;
use super::check::{Bound, Condition, Limit, Property, Quantity, Test};
use super::server_view::{Device, Interval, ServerView, measure_opencl};
use crate::host::{Coproc, Distro, Fact, Group, MB, OpenClCpu, Origin, all, any, dotted};

/// What the host had to show.
#[derive(Debug, Clone, PartialEq)]
pub enum Actual<'a> {
    Number(Interval),
    Text(Cow<'a, str>),
    /// None of these is the GPU that the class looks for.
    OtherGpus {
        reported: &'a [Coproc],
        server: Server,
    },
    /// The outcome says it all.
    Plain,
    Unknown,
    /// The check does not apply to this host.
    Skipped,
}

pub struct Answer<'a> {
    pub passes: Option<bool>,
    pub actual: Actual<'a>,
    pub origin: Origin,
}

impl<'a> Answer<'a> {
    /// Where the host's text shows the value.
    pub fn span(&self) -> Option<crate::source::Span> {
        Fact::new((self.actual != Actual::Unknown).then_some(()), self.origin).span()
    }

    fn plain(fact: Fact<bool>) -> Self {
        let actual = if fact.is_unknown() { Actual::Unknown } else { Actual::Plain };
        Self { passes: fact.value(), actual, origin: fact.origin }
    }

    fn on_text(fact: &'a Fact<String>, test: impl FnOnce(&str) -> Option<bool>) -> Self {
        let actual = fact.text().map_or(Actual::Unknown, |text| Actual::Text(text.into()));
        Self { passes: fact.text().and_then(test), actual, origin: fact.origin }
    }
}

impl Limit {
    /// Unknown where the limit falls inside what rounding leaves open.
    fn admits(&self, Interval { low, high, .. }: Interval) -> Option<bool> {
        let passes = |actual: f64| match self.bound {
            _ if self.zero_passes && actual == 0.0 => true,
            // Written as the server's tests for failure, which a limit of NaN never meets.
            Bound::Min => actual.partial_cmp(&self.value) != Some(std::cmp::Ordering::Less),
            Bound::Max => actual.partial_cmp(&self.value) != Some(std::cmp::Ordering::Greater),
            Bound::Equal => actual == self.value,
            Bound::Not => actual != self.value,
        };
        Some(passes(low)).filter(|&at_low| at_low == passes(high))
    }
}

impl<'a> ServerView<'a> {
    pub fn answer(&self, test: &Test, device: Device<'a>) -> Answer<'a> {
        let machine = &self.host.machine;
        let gpu = if let Device::Found(gpu) = device { Some(gpu) } else { None };
        match test {
            Test::Limit(limit) => {
                let figure = self.measure(limit.quantity, gpu);
                let passes = figure.value().and_then(|figure| limit.admits(figure));
                Answer {
                    passes,
                    actual: figure.value().map_or(Actual::Unknown, Actual::Number),
                    origin: figure.origin,
                }
            }
            Test::Holds(condition) => self.holds(condition, device),
            Test::Matches(Property::OsVersion, pattern) => {
                Answer::on_text(&machine.os_version, |t| pattern.is_match(t))
            }
            Test::Matches(Property::CpuVendor, pattern) => {
                Answer::on_text(&machine.cpu_vendor, |t| pattern.is_match(t))
            }
            Test::Matches(Property::CpuModel, pattern) => {
                Answer::on_text(&machine.cpu_model, |t| pattern.is_match(t))
            }
            Test::Matches(Property::Summary, pattern) => {
                let summary = self.summary();
                let passes = summary.as_deref().and_then(|text| pattern.is_match(text));
                Answer {
                    passes,
                    actual: summary.map_or(Actual::Unknown, |t| Actual::Text(t.into())),
                    origin: Origin::Inferred,
                }
            }
            Test::HasFeature(word) => {
                self.among_features(self.features().map(|text| text.contains(word.as_str())))
            }
            Test::Preference { tag, pattern, passes_if_absent } => {
                let value = self.context.preferences.text(tag);
                Answer::plain(Fact::maybe(
                    value.map_or(Some(*passes_if_absent), |text| pattern.is_match(text)),
                ))
            }
            Test::OpenClCpu { limits, needs_doubles } => self.some_opencl_cpu(|cpu| {
                let meets = |limit: &Limit| {
                    limit.admits(measure_opencl(limit.quantity, &cpu.opencl).value()?)
                };
                let is_unreadable = cpu.opencl.version().value().map(|version| version == 0.0);
                let has_doubles =
                    if *needs_doubles { cpu.opencl.double_precision.value() } else { Some(true) };
                all([any([is_unreadable, all(limits.iter().map(meets))]), has_doubles])
            }),
            Test::When(condition, inner) => match self.holds(condition, device).passes {
                Some(false) => {
                    Answer { passes: Some(true), actual: Actual::Skipped, origin: Origin::Inferred }
                }
                applies => {
                    let answer = self.answer(inner, device);
                    Answer {
                        passes: answer.passes.filter(|&passes| passes || applies.is_some()),
                        ..answer
                    }
                }
            },
            Test::Chance(odds) => {
                Answer::plain(Fact::maybe((*odds <= 0.0 || *odds >= 1.0).then_some(*odds <= 0.0)))
            }
            Test::Unseen => Answer::plain(Fact::default()),
            Test::Never => Answer::plain(Fact::inferred(false)),
        }
    }

    /// A feature that is not found may be in a part of the list that is missing.
    fn among_features(&self, is_found: Option<bool>) -> Answer<'a> {
        let machine = &self.host.machine;
        let is_whole = !machine.cpu_features_cut.is_true() && !machine.cpu_model.is_unknown();
        Answer::plain(Fact::new(
            is_found.filter(|&found| found || is_whole),
            machine.cpu_features.origin,
        ))
    }

    fn some_opencl_cpu(&self, test: impl Fn(&OpenClCpu) -> Option<bool>) -> Answer<'a> {
        Answer::plain(self.host.machine.opencl_cpus.and_then(|cpus| any(cpus.iter().map(test))))
    }

    fn some_distro(&self, test: impl Fn(&Distro) -> bool) -> Answer<'a> {
        Answer::plain(self.host.machine.wsl.map(|distros| distros.iter().any(test)))
    }

    fn has_vm_extensions(&self) -> Answer<'a> {
        self.among_features(
            self.raw_features().map(|text| text.contains("vmx") || text.contains("svm")),
        )
    }

    pub fn holds(&self, condition: &Condition, device: Device<'a>) -> Answer<'a> {
        use Condition as C;
        let machine = &self.host.machine;
        let gpu = if let Device::Found(gpu) = device { Some(gpu) } else { None };
        let of_gpu =
            |fact: fn(&Coproc) -> Fact<bool>| Answer::plain(gpu.map(fact).unwrap_or_default());
        let is_nonzero = |quantity| self.measure(quantity, gpu).map(|figure| figure.value != 0.0);
        let is_off = |flag: &Fact<bool>| Answer::plain(flag.map(|on| !on));
        match condition {
            C::OsVersionReadable => {
                Answer::on_text(&machine.os_version, |_| is_nonzero(Quantity::OsVersion).value())
            }
            C::IsAndroid => {
                Answer::on_text(&machine.os_name, |name| Some(name.eq_ignore_ascii_case("android")))
            }
            C::AndroidVersionReadable => Answer::on_text(&machine.os_version, |_| {
                is_nonzero(Quantity::AndroidVersion).value()
            }),
            C::IsWindows => {
                Answer::on_text(&machine.os_name, |name| Some(name.contains("Windows")))
            }
            C::IsNotWindows => {
                Answer::on_text(&machine.os_name, |name| Some(!name.contains("Windows")))
            }
            C::IsDarwin => Answer::on_text(&machine.os_name, |name| Some(name.contains("Darwin"))),
            C::HasSse3 => {
                let in_features =
                    self.raw_features().map(|text| text.to_ascii_lowercase().contains("pni"));
                self.among_features(any([in_features, machine.cpu_model.contains("pni")]))
            }
            C::VirtualBoxInstalled => {
                Answer::on_text(&machine.virtualbox, |version| Some(!version.is_empty()))
            }
            C::VirtualBoxUsable => {
                Answer::on_text(&machine.virtualbox, |version| Some(!version.contains("unusable")))
            }
            C::VirtualBoxReadable => {
                Answer::on_text(&machine.virtualbox, |version| Some(dotted::<3>(version).is_some()))
            }
            C::Accelerated => {
                let is_on = all([
                    self.has_vm_extensions().passes,
                    is_off(&machine.vm_extensions_disabled).passes,
                ]);
                Answer::plain(Fact::new(is_on, machine.cpu_features.origin))
            }
            C::Is64Bit(is_wanted) => {
                Answer::on_text(&machine.platform, |name| Some(name.contains("64") == *is_wanted))
            }
            C::WslAllowed => is_off(&machine.wsl_switched_off),
            C::HasDistro => self.some_distro(|_| true),
            C::HasUsableDistro(libc) => {
                self.some_distro(|distro| !distro.is_disallowed && distro.libc >= *libc)
            }
            C::DockerAllowed => is_off(&machine.docker_switched_off),
            C::HasDockerDistro => {
                self.some_distro(|distro| !distro.is_disallowed && distro.has_docker)
            }
            C::DockerInstalled => {
                Answer::on_text(&machine.docker, |version| Some(!version.is_empty()))
            }
            C::IntelOpenClCpu => {
                self.some_opencl_cpu(|cpu| Some(cpu.opencl.vendor.text()? == "intel"))
            }
            C::HasDevice => match device {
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
                Device::Unknown => Answer::plain(Fact::default()),
            },
            C::AtiLibraries => of_gpu(|gpu| gpu.cal.ati_libraries.clone()),
            C::AmdLibraries => of_gpu(|gpu| gpu.cal.amd_libraries.clone()),
            C::HasCal => of_gpu(|gpu| gpu.cal.present.clone()),
            // A client that found CAL writes its version as three numbers.
            C::CalReadable => of_gpu(|gpu| {
                if gpu.cal.version.is_unknown()
                    && gpu.cal.present.is_unknown()
                    && gpu.has_opencl.is_true()
                {
                    Fact::inferred(true)
                } else {
                    gpu.cal.version.map(|version| dotted::<3>(version).is_some())
                }
            }),
            C::CudaKnown => {
                Answer::plain(Fact::maybe(any(
                    [Quantity::CudaVersion, Quantity::CudaDriver].map(|q| is_nonzero(q).value())
                )))
            }
            // The server takes no generic <coproc> for OpenCL-capable, whatever it lists.
            C::HasOpenCl => of_gpu(|gpu| match gpu.group {
                Group::Other => Fact::new(Some(false), Origin::at(gpu.at)),
                _ => gpu.has_opencl.clone(),
            }),
            C::LacksOpenCl => of_gpu(|gpu| gpu.has_opencl.map(|has| !has)),
            C::OpenClVersionReadable => Answer::plain(is_nonzero(Quantity::OpenClVersion)),
            C::DoublePrecision => of_gpu(|gpu| gpu.opencl.double_precision.clone()),
            C::WslGpu { name, cuda_will_do, opencl_will_do } => {
                let Some(gpu) = gpu else { return Answer::plain(Fact::default()) };
                let name = if name.is_empty() { &gpu.type_name } else { *name };
                self.some_distro(|distro| {
                    distro.gpus.iter().any(|listed| {
                        listed.name == name
                            && (*cuda_will_do && listed.has_cuda
                                || *opencl_will_do && listed.has_opencl)
                    })
                })
            }
        }
    }

    /// The text that server 1.4 matches `host_summary_regex` against, if all of it is known.
    fn summary(&self) -> Option<String> {
        let machine = &self.host.machine;
        let brand = machine.brand.text().filter(|_| self.host.lists_all())?;
        let bar = if brand.is_empty() { "" } else { "|" };
        let mut summary = format!("[BOINC|{}{bar}{brand}]", machine.client.value()?);
        let mut devices: Vec<_> = self.devices().collect();
        devices.sort_by_key(|(_, gpu)| gpu.group);
        for (type_name, gpu) in devices {
            let megabytes = |bytes: &Fact<crate::host::Rough>| {
                bytes.value().filter(|b| b.margin == 0.0).map(|b| (b.value / MB).floor())
            };
            let (name, count, opencl) =
                (gpu.model.text(), gpu.count.value()?, gpu.opencl.version().value()?);
            summary += &match gpu.group {
                Group::Nvidia => format!(
                    "[CUDA|{}|{count}|{}MB|{}|{opencl}]",
                    name?,
                    megabytes(&gpu.cuda.total_memory)?,
                    gpu.cuda.driver.value()?
                ),
                Group::Amd => format!(
                    "[CAL|{}|{count}|{}MB|{}|{opencl}]",
                    name?,
                    gpu.cal.local_ram_mb.amount()?,
                    gpu.cal.version.text()?
                ),
                Group::IntelGpu => format!(
                    "[INTEL|{}|{count}|{}MB||{opencl}]",
                    name?,
                    megabytes(&gpu.opencl.global_memory)?
                ),
                _ => format!(
                    "[opencl_gpu|{type_name}|{count}|{}MB|{opencl}]",
                    megabytes(&gpu.opencl.global_memory)?
                ),
            };
        }
        let version = machine.virtualbox.text()?;
        if !version.is_empty() {
            let (has, enabled) =
                (self.has_vm_extensions().passes?, !machine.vm_extensions_disabled.value()?);
            summary += &format!("[vbox|{version}|{}|{}]", u8::from(has), u8::from(enabled));
        }
        Some(summary)
    }
}
