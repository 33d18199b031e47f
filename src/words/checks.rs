//! A check's requirement, the host's value, and what would settle an unknown.

use super::{figure, flops, list, megabytes, three_parts, two_parts};
use crate::host::{Coproc, Group};
use crate::plan::check::{Bound, Condition as C, Limit, Memory, Property, Quantity as Q, Test};
use crate::plan::spec::Tag;
use crate::plan::{Actual, Answer, Check, Device, Selector, Server};

/// Something about a host that a check looks at.
#[derive(Default)]
struct Term {
    words: &'static str,
    /// The `--set` key that supplies it, or empty.
    key: &'static str,
}

fn quantity(quantity: Q) -> Term {
    let (words, key) = match quantity {
        Q::UserId => ("user id", "user_id"),
        Q::WorkUnitId => ("job id", "wu_id"),
        Q::Batch => ("batch", "batch"),
        Q::Cpus => ("usable CPUs", "cpus"),
        Q::UsableRam => ("usable memory", "ram_mb"),
        Q::OsVersion => ("OS version", "os_version"),
        Q::AndroidVersion => ("Android version", "os_version"),
        Q::Libc => ("libc version", "os_version"),
        Q::Client => ("client version", "client"),
        Q::VirtualBox => ("VirtualBox version", "virtualbox"),
        Q::DistroVersion => ("BOINC WSL distro version", ""),
        Q::CalTarget => ("CAL target", ""),
        Q::CalVersion => ("CAL driver version", ""),
        Q::Capability => ("compute capability", "compute_capability"),
        Q::CudaVersion => ("CUDA version", "cuda_version"),
        Q::CudaDriver => ("NVIDIA driver", "nvidia_driver"),
        Q::Metal => ("Metal level", "metal"),
        Q::OpenClVersion => ("OpenCL version", "opencl_version"),
        Q::OpenClRevision => ("OpenCL driver revision", ""),
        Q::Memory(_) => ("GPU memory", "gpu_ram_mb"),
        Q::GpuFlops => ("GPU speed", "gpu_flops"),
    };
    Term { words, key }
}

fn amount(quantity: Q, value: f64) -> String {
    let with_number = |meaning: String| {
        if value > 0.0 { format!("{meaning} ({})", figure(value, 0)) } else { figure(value, 0) }
    };
    match quantity {
        Q::UsableRam | Q::Memory(_) => megabytes(value),
        Q::GpuFlops => flops(value),
        Q::Client | Q::VirtualBox | Q::AndroidVersion => with_number(three_parts(value)),
        Q::OsVersion if value < 1e8 => with_number(three_parts(value)),
        Q::Libc | Q::Capability | Q::OpenClVersion | Q::CudaDriver => with_number(two_parts(value)),
        Q::CudaVersion => {
            with_number(format!("{}.{}", (value / 1e3).floor(), (value % 1e3 / 10.0).floor()))
        }
        _ => figure(value, 2),
    }
}

fn limit(limit: &Limit) -> String {
    let bound = match limit.bound {
        Bound::Min => "at least",
        Bound::Max => "at most",
        Bound::Equal => "equal to",
        Bound::Not => "other than",
    };
    format!("{} {bound} {}", quantity(limit.quantity).words, amount(limit.quantity, limit.value))
}

fn condition(condition: &C) -> Term {
    let (words, key) = match condition {
        C::OsVersionReadable => ("an OS version that the server can read", "os_version"),
        C::IsAndroid => ("Android", "os"),
        C::AndroidVersionReadable => ("a stated Android version", "os_version"),
        C::IsWindows => ("Windows", "os"),
        C::IsNotWindows => ("a system other than Windows", "os"),
        C::IsDarwin => ("macOS", "os"),
        C::HasSse3 => ("CPU feature pni", "cpu_features"),
        C::VirtualBoxInstalled => ("VirtualBox", "virtualbox"),
        C::VirtualBoxUsable => ("a usable VirtualBox", "virtualbox"),
        C::VirtualBoxReadable => ("a VirtualBox version that the server can read", "virtualbox"),
        C::Accelerated => ("hardware virtualisation", ""),
        C::Is64Bit(true) => ("a 64-bit platform", "platform"),
        C::Is64Bit(false) => ("a 32-bit platform", "platform"),
        C::WslAllowed => ("WSL switched on", ""),
        C::HasDistro => ("a WSL distro", ""),
        C::HasUsableDistro(_) => ("an allowed WSL distro with a new enough libc", ""),
        C::DockerAllowed => ("Docker switched on", ""),
        C::HasDockerDistro => ("a WSL distro with Docker or Podman", ""),
        C::DockerInstalled => ("Docker or Podman", "docker"),
        C::IntelOpenClCpu => ("an OpenCL CPU whose vendor is exactly \"intel\"", ""),
        C::HasDevice => ("the GPU", ""),
        C::AtiLibraries => ("the ATI CAL libraries", ""),
        C::AmdLibraries => ("the AMD CAL libraries", ""),
        C::HasCal => ("CAL", ""),
        C::CalReadable => ("a CAL version that the server can read", ""),
        C::CudaKnown => ("a CUDA or driver version", "cuda_version"),
        C::HasOpenCl => ("OpenCL", "has_opencl"),
        C::LacksOpenCl => ("a GPU without OpenCL", "has_opencl"),
        C::OpenClVersionReadable => ("a readable OpenCL version", "opencl_version"),
        C::DoublePrecision => ("double precision", "gpu_double_precision"),
        C::WslGpu { .. } => ("the GPU in a WSL distro, with the class's CUDA or OpenCL", ""),
    };
    Term { words, key }
}

fn property(property: Property) -> Term {
    let (words, key) = match property {
        Property::OsVersion => ("OS version", "os_version"),
        Property::CpuVendor => ("CPU vendor", "cpu_vendor"),
        Property::CpuModel => ("CPU model", "cpu_model"),
        Property::Summary => ("host summary", ""),
    };
    Term { words, key }
}

/// The test without the condition under which it applies.
pub(super) fn inner(test: &Test) -> &Test {
    if let Test::When(_, test) = test { test } else { test }
}

pub fn requirement(check: &Check, selector: &Selector) -> String {
    match inner(&check.test) {
        // A user id is personal.
        Test::Limit(Limit { quantity: Q::UserId, .. }) => "one particular user".to_owned(),
        Test::Limit(bound) => limit(bound),
        Test::Holds(C::HasDevice) => match selector {
            Selector::Group(group) => format!("a GPU of type {}", group.type_name()),
            Selector::Type(name) => format!("a GPU of type \"{name}\""),
            Selector::Regex(pattern) => format!("a GPU type matching \"{}\"", pattern.source),
            Selector::None => "a GPU".to_owned(),
        },
        Test::Holds(holds) => condition(holds).words.to_owned(),
        Test::Matches(text, pattern) => {
            format!("{} matching \"{}\"", property(*text).words, pattern.source)
        }
        Test::HasFeature(word) => format!("CPU feature {}", word.trim()),
        Test::Preference { tag, pattern, .. } => {
            format!("preference {tag} matching \"{}\"", pattern.source)
        }
        Test::OpenClCpu { limits, needs_doubles } => {
            let mut parts = vec!["an OpenCL CPU".to_owned()];
            parts.extend(limits.iter().map(limit));
            if *needs_doubles {
                parts.push("double precision".to_owned());
            }
            parts.join(", ")
        }
        Test::Chance(odds) => {
            format!("luck: {}% of requests are turned down", figure(odds * 100.0, 1))
        }
        Test::Unseen => "whatever the project has set, which is not public".to_owned(),
        _ if check.id == "spec_refused" => "a spec file that the server can read".to_owned(),
        _ => "a class of this name on the server".to_owned(),
    }
}

pub fn actual(check: &Check, answer: &Answer, device: Device) -> String {
    let shown = shown(check, answer, device);
    if answer.is_by_model() { format!("{shown}, as inferred") } else { shown }
}

fn shown(check: &Check, answer: &Answer, device: Device) -> String {
    let is_generic = matches!(device, Device::Found(gpu) if gpu.group == Group::Other);
    match (&answer.actual, inner(&check.test)) {
        (Actual::Skipped, _) => "does not apply".to_owned(),
        (Actual::Unknown, _) => "unknown".to_owned(),
        // A user id is personal.
        (Actual::Number(_), Test::Limit(limit)) if limit.quantity == Q::UserId => {
            "as set".to_owned()
        }
        (_, Test::Limit(limit)) if limit.quantity == Q::Memory(Memory::Unread) => {
            "0 MB, as it is not looked up without <opencl/>".to_owned()
        }
        (Actual::Number(range), Test::Limit(Limit { quantity, .. })) => match range.value {
            _ if range.high.is_infinite() => format!("at least {}", amount(*quantity, range.low)),
            value if value.is_nan() && answer.is_by_model() => {
                format!("{} to {}", amount(*quantity, range.low), amount(*quantity, range.high))
            }
            value if value.is_nan() => format!("at most {}", amount(*quantity, range.high)),
            value if range.low < range.high => format!("about {}", amount(*quantity, value)),
            value => amount(*quantity, value),
        },
        (Actual::OtherGpus { reported, server }, _) => reported_types(reported, *server),
        (Actual::Text(text), _) if text.is_empty() => "none".to_owned(),
        (Actual::Text(text), _) => format!("\"{text}\""),
        (_, Test::Holds(C::HasOpenCl)) if is_generic => {
            "none that the server sees, as the GPU goes by its model name".to_owned()
        }
        _ if answer.passes == Some(true) => "yes".to_owned(),
        _ => "none".to_owned(),
    }
}

fn reported_types(reported: &[Coproc], server: Server) -> String {
    if reported.is_empty() {
        return "none".to_owned();
    }
    let described = |gpu: &Coproc| {
        let own = &gpu.type_name;
        match server.type_seen(gpu) {
            Some(seen) if seen == own => format!("\"{own}\""),
            Some(seen) => format!("\"{own}\" (\"{seen}\" to server {server})"),
            None => format!("\"{own}\" (unknown to server {server})"),
        }
    };
    list(&reported.iter().map(described).collect::<Vec<_>>())
}

/// What the check with this id looks at, as the heading of its line in a trace.
pub fn check_title(id: &str) -> &str {
    match id {
        "no_gpu" | "gpu_type_regex" => "GPU type",
        "spec_refused" => "Spec file",
        "not_public" => "Limits",
        "unknown_class" => "Class name",
        "os_version_unknown" => "OS version",
        "not_android" => "Operating system",
        "android_version_unknown" => "Android version",
        "vbox_client_too_old" | "docker_mac_client_too_old" => "Client version",
        "vbox_not_installed" | "vbox_unusable" => "VirtualBox",
        "vbox_version_unknown" => "VirtualBox version",
        "dont_use_wsl" => "WSL",
        "wsl_no_distro" | "wsl_no_usable_distro" => "WSL distro",
        "wsl_gpu" => "GPU in WSL",
        "dont_use_docker" | "docker_no_wsl_distro" | "docker_not_installed" => "Docker",
        "cal_version_unknown" => "CAL version",
        "cuda_version_unknown" => "CUDA version",
        "no_opencl_cpu" => "OpenCL on the CPU",
        _ => Tag::named(id).and_then(tag_title).unwrap_or(id),
    }
}

fn tag_title(tag: Tag) -> Option<&'static str> {
    Some(match tag {
        Tag::InfeasibleRandom => "Chance",
        Tag::UserId => "User id",
        Tag::MinWuId | Tag::MaxWuId => "Job id",
        Tag::MinBatch | Tag::MaxBatch => "Batch",
        Tag::CpuFeature => "CPU feature",
        Tag::MinNcpus => "Usable CPUs",
        Tag::HostSummaryRegex => "Host summary",
        Tag::OsRegex | Tag::MinOsVersion | Tag::MaxOsVersion => "OS version",
        Tag::MinAndroidVersion | Tag::MaxAndroidVersion => "Android version",
        Tag::MinLibcVersion => "libc version",
        Tag::CpuVendorRegex => "CPU vendor",
        Tag::CpuModelRegex => "CPU model",
        Tag::MinClient | Tag::MaxClient => "Client version",
        Tag::MinVboxVersion | Tag::MaxVboxVersion | Tag::ExcludeVboxVersion => "VirtualBox version",
        Tag::VmAccelRequired => "Hardware virtualisation",
        Tag::Is64Bit => "Platform",
        Tag::MinDistroVersion => "WSL distro",
        Tag::PrefsRegex => "Project preference",
        Tag::OpenCl | Tag::WithoutOpenCl => "OpenCL",
        Tag::NeedAtiLibs | Tag::NeedAmdLibs => "CAL libraries",
        Tag::MinCalTarget | Tag::MaxCalTarget => "CAL target",
        Tag::MinCompcap | Tag::MaxCompcap => "Compute capability",
        Tag::MinCudaVersion | Tag::MaxCudaVersion => "CUDA version",
        Tag::MinMetal => "Metal level",
        Tag::MinOpenClVersion | Tag::MaxOpenClVersion => "OpenCL version",
        Tag::MinOpenClRevision | Tag::MaxOpenClRevision => "OpenCL driver revision",
        Tag::DoublePrecision => "Double precision",
        Tag::MinGpuRam => "GPU memory",
        Tag::MinDriver | Tag::MaxDriver => "Driver version",
        Tag::MinGpuFlops | Tag::MaxGpuFlops => "GPU speed",
        Tag::MemPerCpu => "Usable memory",
        _ => return None,
    })
}

/// The word for a host that gets past the check with this id.
pub fn check_passed(id: &str) -> &'static str {
    if id == "no_gpu" || id.ends_with("_regex") { "matches" } else { "passes" }
}

/// A few words for a table cell.
pub fn short_reason(check: &Check) -> &'static str {
    match inner(&check.test) {
        Test::Limit(limit) => quantity(limit.quantity).words,
        Test::Holds(C::HasDevice) => "no such GPU",
        Test::Holds(C::DoublePrecision) => "doubles",
        Test::Holds(C::HasOpenCl) => "OpenCL",
        Test::Matches(text, _) => property(*text).words,
        Test::HasFeature(_) => "CPU feature",
        _ => check_title(check.id),
    }
}

/// Sentences, and the `--set` key if there is one.
pub fn what_settles(
    check: &Check,
    answer: &Answer,
    device: Device,
) -> (String, Option<&'static str>) {
    let Term { words: what, key } = match inner(&check.test) {
        Test::Limit(limit) => quantity(limit.quantity),
        Test::Holds(holds) => condition(holds),
        Test::Matches(text, _) => property(*text),
        Test::HasFeature(_) => Term { words: "CPU features", key: "cpu_features" },
        Test::OpenClCpu { .. } => Term { words: "OpenCL CPUs", key: "" },
        _ => Term::default(),
    };
    let words = match (inner(&check.test), &answer.actual) {
        (Test::Unseen, _) => "Only the project's plan_class_spec.xml tells.".to_owned(),
        (Test::Chance(_), _) => {
            "The scheduler decides that by chance, so no input settles it.".to_owned()
        }
        (Test::Limit(Limit { quantity: Q::UserId | Q::WorkUnitId | Q::Batch, .. }), _) => {
            format!("No request holds the {what}. Set {key} to find out.")
        }
        (Test::Matches(..), Actual::Text(_)) | (Test::Preference { .. }, _) => {
            "The regex has a back-reference, or is too large to evaluate. Simplify it.".to_owned()
        }
        (Test::Holds(C::HasDevice), _) if matches!(device, Device::Unknown) => {
            "The text does not list every GPU. Add the whole scheduler request.".to_owned()
        }
        (_, Actual::Number(_)) => {
            format!("The text gives the {what} only roughly. Add the scheduler request.")
        }
        _ => "The text does not tell. Add the whole scheduler request.".to_owned(),
    };
    (words, Some(key).filter(|key| !key.is_empty()))
}

#[test]
fn a_check_reads_as_its_title_and_outcome() {
    let line = |id| format!("{}: {}", check_title(id), check_passed(id));
    assert_eq!(line("no_gpu"), "GPU type: matches");
    assert_eq!(line("min_gpu_ram_mb"), "GPU memory: passes");
}

#[test]
fn every_check_has_a_title() {
    use crate::plan::{Spec, builtin, compile::compile};
    let tags: String = Tag::all().map(|tag| format!("<{0}>1</{0}>", tag.name())).collect();
    for server in Server::ALL {
        let mut all = Vec::new();
        for name in ["cuda", "ati14", "vbox64", "opencl_nvidia_101", "opencl_cpu_intel", "other"] {
            all.push(builtin::compile(name, server));
        }
        for gpu_type in ["nvidia", "amd", "apple", ""] {
            let class = format!("{tags}<avg_ncpus>0</avg_ncpus><gpu_type>{gpu_type}</gpu_type>");
            let text = format!("<plan_classes><plan_class>{class}</plan_class></plan_classes>");
            all.push(compile(&Spec::parse(text.as_bytes(), server).unwrap().classes[0], server));
        }
        for check in all.iter().flat_map(|rules| &rules.checks) {
            assert_ne!(check_title(check.id), check.id);
        }
    }
}
