use crate::findings::prelude::*;
use crate::plan::spec::Field;

pub static RULE: Rule = Rule {
    code: "wrong-unit",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "A number is in the wrong unit",
    explanation: "\
        Versions are packed into integers. OpenCL 1.2 is 102, compute capability 7.5 is 705, \
        client 8.2 is 80200, CUDA 12.4 is 12040, and NVIDIA driver 551.23 is 55123. OS limits \
        use the Darwin number, so macOS 13 is 220000, and they are compared on every system. \
        Memory is in MB and speed in FLOPS. An app version's client limits need all five digits \
        too.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        for field in class.fields.iter().filter(|field| field.number > 0.0) {
            let (name, tag) = (named(class), field.tag.name());
            if let Some((unit, meant)) = slip(case, class, field) {
                let meant = meant.map(|meant| words::figure(meant, 3));
                out.add(Warning, format!("{name} has {tag} {}, but {unit}.", field.text))
                    .at(field.at)
                    .advice(
                        meant
                            .as_ref()
                            .map_or("Write the number in that form.".to_owned(), |meant| {
                                format!("{meant} is probably meant.")
                            }),
                    )
                    .fix(meant.map(|meant| Proposal::set_value(field, &meant)));
            } else if matches!(field.tag, Tag::MinOsVersion | Tag::MaxOsVersion)
                && !is_for_apple(class)
            {
                let versions = case
                    .project
                    .versions
                    .iter()
                    .flatten()
                    .filter(|version| version.plan_class == class.name());
                let mut systems =
                    versions.filter_map(|version| crate::host::Os::named_in(&version.platform));
                let is_shared =
                    systems.next().is_some_and(|first| systems.any(|other| other != first));
                out.add(
                    if is_shared { Warning } else { Note },
                    format!(
                        "{name} compares {tag} on every system, and their numbers differ in scale."
                    ),
                )
                .at(field.at)
                .advice("Use the class on one system's platforms only.");
            }
        }
    }
    for version in case.project.versions.iter().flatten().filter(|version| !version.is_deprecated) {
        for (column, limit) in
            [("min_core_version", version.min_client), ("max_core_version", version.max_client)]
        {
            if let Some(at) = version.at.filter(|_| (1..10_000).contains(&limit)) {
                let effect = if column.starts_with("max") {
                    "rejects every client"
                } else {
                    "lets every client in"
                };
                out.add(
                    Warning,
                    format!(
                        "Version {} of {} {effect}: {column} {limit} is not scaled up.",
                        version.version_num, version.app
                    ),
                )
                .at(at)
                .advice(format!("Write {}.", limit * 100));
            }
        }
    }
}

/// The unit that applies, and the number that was probably meant.
fn slip(case: &Case, class: &Class, field: &Field) -> Option<(&'static str, Option<f64>)> {
    let number = field.number;
    let (hundreds, rest) = ((number / 100.0).floor(), number % 100.0);
    // 75 or 750 for 7.5, and 7 for 7.0.
    let two_parts = match number {
        ..10.0 => Some(number * 100.0),
        ..100.0 => Some((number / 10.0).floor() * 100.0 + number % 10.0),
        _ => (rest >= 10.0 && rest % 10.0 == 0.0).then_some(hundreds * 100.0 + rest / 10.0),
    };
    let three_parts = (number < 1e4).then(|| (100.0..).contains(&number).then_some(number * 100.0));
    match field.tag {
        Tag::MinOpenClVersion | Tag::MaxOpenClVersion => {
            Some(("OpenCL 1.2 is written 102", Some(two_parts?)))
        }
        Tag::MinCompcap | Tag::MaxCompcap => {
            Some(("capability 7.5 is written 705", Some(two_parts?)))
        }
        Tag::MinClient | Tag::MaxClient => Some(("client 8.2 is written 80200", three_parts?)),
        Tag::MinVboxVersion
        | Tag::MaxVboxVersion
        | Tag::MinAndroidVersion
        | Tag::MaxAndroidVersion => Some(("version 7.1 is written 70100", three_parts?)),
        Tag::MinCudaVersion | Tag::MaxCudaVersion if number < 1000.0 => {
            Some(("CUDA 12.4 is written 12040", (number < 20.0).then_some(number * 1000.0)))
        }
        Tag::MinDriver | Tag::MaxDriver
            if number < 1000.0 && vendor(case, class) == Some(Group::Nvidia) =>
        {
            Some(("driver 551.23 is written 55123", Some(number * 100.0)))
        }
        Tag::MinLibcVersion if number < 100.0 => Some(("libc 2.35 is written 235", None)),
        Tag::MinGpuRam | Tag::GpuRamUsed | Tag::MemBase | Tag::MemPerCpu if number >= 1e7 => {
            Some(("memory is given in MB, not bytes", Some((number / crate::host::MB).round())))
        }
        Tag::MinGpuRam if (2.0..=48.0).contains(&number) => {
            Some(("memory is given in MB, not GB", Some(number * 1024.0)))
        }
        Tag::MinGpuFlops | Tag::MaxGpuFlops if number < 1e6 => {
            Some(("speed is given in FLOPS, not GFLOPS", Some(number * 1e9)))
        }
        Tag::CpuFrac if number > 1.0 => {
            Some(("that is a fraction between 0 and 1", Some(number / 100.0)))
        }
        Tag::MinOsVersion | Tag::MaxOsVersion => marketing_version(class, number),
        _ => None,
    }
}

/// Darwin 11 to 15 are a decade old, so those numbers almost surely mean macOS releases.
fn marketing_version(class: &Class, number: f64) -> Option<(&'static str, Option<f64>)> {
    let release = if number < 100.0 { number.floor() } else { (number / 1e4).floor() };
    let is_release = (11.0..=15.0).contains(&release)
        && (number < 100.0 || number % 1e4 == 0.0 || is_for_apple(class));
    let is_suspect = is_release || number < 1000.0 || is_for_apple(class) && number < 200_000.0;
    is_suspect.then(|| {
        (
            "the limit is a packed kernel version: macOS 13 is Darwin 22, written 220000",
            is_release.then_some((release + 9.0) * 1e4),
        )
    })
}

#[test]
fn cases() {
    RULE.fixes(
        class("apple_gpu gpu_type=apple_gpu opencl min_opencl_version=120"),
        "<min_opencl_version>120</min_opencl_version>",
        ">102<",
    );
    RULE.fixes(
        class("cuda gpu_type=nvidia min_nvidia_compcap=75"),
        "<min_nvidia_compcap>75</min_nvidia_compcap>",
        ">705<",
    );
    RULE.fixes(
        class("x min_core_client_version=802"),
        "<min_core_client_version>802</min_core_client_version>",
        ">80200<",
    );
    RULE.fixes(
        class("x min_os_version=140000"),
        "<min_os_version>140000</min_os_version>",
        ">230000<",
    );
    RULE.fires(Input::new().app_versions(versions("max-core-802")), "rejects every client");
    RULE.spares(class(
        "apple_gpu gpu_type=apple_gpu opencl min_opencl_version=102 min_os_version=220000",
    ));
    RULE.spares(class("cuda gpu_type=nvidia min_nvidia_compcap=806 max_nvidia_compcap=999"));
}
