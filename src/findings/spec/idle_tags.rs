//! The half of `tag-ignored` that the server reads and then never uses.

use crate::findings::prelude::*;

const OPENCL: &[Tag] = &[
    Tag::MinOpenClVersion,
    Tag::MaxOpenClVersion,
    Tag::MinOpenClRevision,
    Tag::MaxOpenClRevision,
    Tag::DoublePrecision,
];
const CUDA: &[Tag] = &[Tag::MinCudaVersion, Tag::MaxCudaVersion];
const VIRTUAL_BOX: &[Tag] = &[
    Tag::MinVboxVersion,
    Tag::MaxVboxVersion,
    Tag::ExcludeVboxVersion,
    Tag::VmAccelRequired,
    Tag::Is64Bit,
];
const NVIDIA: &[Tag] =
    &[Tag::MinCompcap, Tag::MaxCompcap, Tag::MinCudaVersion, Tag::MaxCudaVersion];
const AMD: &[Tag] =
    &[Tag::NeedAtiLibs, Tag::NeedAmdLibs, Tag::WithoutOpenCl, Tag::MinCalTarget, Tag::MaxCalTarget];
const DRIVER: &[Tag] = &[Tag::MinDriver, Tag::MaxDriver];
const GPU: &[Tag] = &[
    Tag::MinGpuRam,
    Tag::GpuRamUsed,
    Tag::MinGpuFlops,
    Tag::MaxGpuFlops,
    Tag::Ngpus,
    Tag::GpuFlopsScale,
];
const MEMORY: &[Tag] = &[Tag::MemBase, Tag::MemPerCpu];

pub fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        without_flag(case, class, out);
        out_of_place(case, class, out);
        let is_threaded = !has_device(case, class)
            && !class.has(Tag::AvgNcpus)
            && class.field(Tag::MaxThreads).is_none();
        if let Some(fewest) =
            class.set(Tag::MinNcpus).filter(|fewest| is_threaded && fewest.number > 1.0)
        {
            let tag = format!("<max_threads>{}</max_threads>", fewest.number.ceil());
            out.add(
                Warning,
                format!(
                    "{} runs one thread: min_ncpus only filters hosts unless max_threads is set.",
                    named(class)
                ),
            )
            .at(fewest.at)
            .advice("Add max_threads.")
            .fix(Proposal::review(
                "Add max_threads",
                [Edit::before(spec_bytes(case), fewest.at, &tag)],
            ));
        }
    }
}

fn without_flag(case: &Case, class: &Class, out: &mut Findings) {
    let cuda = if vendor(case, class) == Some(Group::Nvidia) { CUDA } else { &[] };
    for (tags, flag) in [
        (OPENCL, Tag::OpenCl),
        (cuda, Tag::Cuda),
        (VIRTUAL_BOX, Tag::VirtualBox),
        (&[Tag::MinDistroVersion], Tag::Docker),
    ] {
        let idle: Vec<_> = tags.iter().filter_map(|&tag| class.set(tag)).collect();
        let Some(first) = idle.first().filter(|_| !class.has(flag)) else { continue };
        let names: Vec<_> = idle.iter().map(|field| field.tag.name()).collect();
        let finding = out.add(
            Warning,
            format!(
                "{} never checks {}, because it lacks <{}/>.",
                named(class),
                words::list(&names),
                flag.name()
            ),
        );
        finding.advice("Add the flag, or remove the limit.").fix(Proposal::add_flag(
            spec_bytes(case),
            class,
            flag,
            first.at,
        ));
        idle.iter().for_each(|field| _ = finding.at(field.at));
    }
}

fn out_of_place(case: &Case, class: &Class, out: &mut Findings) {
    let (group, is_gpu) = (vendor(case, class), has_device(case, class));
    let is_for_cal = [Tag::Cal, Tag::WithoutOpenCl, Tag::NeedAtiLibs, Tag::NeedAmdLibs]
        .iter()
        .any(|&tag| class.has(tag));
    let has_half_a_preference =
        class.text(Tag::PrefsName).is_empty() != class.field(Tag::PrefsRegex).is_none();
    let situations: [(bool, &[Tag], _, &str); 13] = [
        (group != Some(Group::Nvidia), NVIDIA, Warning, "it applies only with gpu_type nvidia"),
        (group != Some(Group::Amd), AMD, Warning, "it applies only with gpu_type amd"),
        (
            !matches!(group, Some(Group::Nvidia | Group::Amd)),
            DRIVER,
            Warning,
            "driver limits apply only with gpu_type nvidia or amd",
        ),
        (
            group == Some(Group::Amd) && !is_for_cal,
            DRIVER,
            Warning,
            "on AMD it applies only to CAL drivers; for others use min_opencl_driver_revision",
        ),
        (
            group == Some(Group::Nvidia) && !class.has(Tag::Cuda),
            DRIVER,
            Note,
            "on a host without CUDA the driver counts as 0, and passes",
        ),
        (!is_gpu, GPU, Warning, "the class has no gpu_type that this server reads"),
        (
            is_gpu,
            &[Tag::MaxThreads, Tag::NthreadsCmdline, Tag::MemBase, Tag::MemPerCpu],
            Warning,
            "thread and memory tags do nothing in a GPU class",
        ),
        (!is_gpu && class.has(Tag::AvgNcpus), MEMORY, Warning, "avg_ncpus overrides it"),
        (
            !is_gpu && class.has(Tag::AvgNcpus),
            &[Tag::MaxThreads],
            Warning,
            "avg_ncpus overrides it",
        ),
        (
            !is_gpu && !class.has(Tag::AvgNcpus) && !class.has(Tag::MemPerCpu),
            &[Tag::MemBase],
            Warning,
            "it counts only with mem_usage_per_cpu_mb",
        ),
        (class.has(Tag::NeedAtiLibs), &[Tag::NeedAmdLibs], Warning, "need_ati_libs overrides it"),
        (
            has_half_a_preference,
            &[Tag::PrefsName, Tag::PrefsRegex],
            Warning,
            "a preference check needs both project_prefs_tag and project_prefs_regex",
        ),
        (true, &[Tag::Cal], Note, "the server reads it and never uses it"),
    ];
    for (_, tags, severity, why) in situations.into_iter().filter(|(applies, ..)| *applies) {
        let is_in_force = |field: &&crate::plan::spec::Field| {
            field.number != field.tag.default_number()
                || matches!(field.tag, Tag::PrefsName | Tag::PrefsRegex)
        };
        for field in tags.iter().filter_map(|&tag| class.field(tag)).filter(is_in_force) {
            out.add(severity, format!("{} has {} in vain: {why}.", named(class), field.tag.name()))
                .at(field.at)
                .advice("Remove it, or add what it needs.")
                .fix((severity == Warning).then(|| Proposal::remove(spec_bytes(case), field)));
        }
    }
}
