use super::one_variant;
use crate::findings::prelude::*;
use crate::host::{BUDA_WRAPPER, BudaApp, CpuType, Flaw, Variant};

pub static RULE: Rule = Rule {
    code: "buda-misread",
    actor: Actor::Admin,
    title: "The scheduler skips a Docker app or variant",
    explanation: "\
        The scheduler skips a desc.json or variant.json that is not JSON or lacks a field. It also \
        skips an app whose name is not its folder's. Server 1.6 needs min_nsuccess and max_total, \
        which master's web form no longer writes. Server 1.4 has no BUDA.\n\n\
        Every variant is carried by a version of the ordinary app buda. A container sees the GPU \
        only if the variant has a job.toml that sets use_gpu, which the scheduler does not check.",
    example: Example {
        wrong: one_variant!({ r#""cpu_type": "intel""# }),
        right: one_variant!({ r#""cpu_type": "intel", "plan_class": """# }),
    },
    source: "BUDA_APP::read_json in sched/buda.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let apps = case.view.buda_apps();
    if apps.is_empty() {
        return;
    }
    if !case.server.traits().knows_buda {
        let message = format!("Server {} has no BUDA, so it ignores buda_apps/.", case.server);
        out.raise(Error, Subject::Input("buda_apps"), message).advice("Upgrade the server.");
        return;
    }
    let project = case.project;
    if project.versions.is_some() && project.live_versions().all(|own| own.app != BUDA_WRAPPER) {
        let message = "No Docker app is sent, unless the database has versions of the app buda. None is seen here.";
        out.raise(Warning, Subject::Input("buda"), message)
            .advice("Publish BOINC's docker_wrapper under apps/buda/VERSION/PLATFORM__docker/.");
    }
    for app in apps {
        if let Some(flaw) = case.server.flaw_of(app) {
            skipped(&format!("the app {}", app.name), app.file(), flaw, out);
        }
        for variant in &app.variants {
            check_variant(case, app, variant, out);
        }
    }
}

fn skipped(what: &str, path: String, flaw: &Flaw, out: &mut Findings) {
    let (cause, advice) = match flaw {
        Flaw::Absent => ("is missing".to_owned(), "Make the app with the project's web form."),
        Flaw::NotJson { line } => (format!("is not JSON at line {line}"), "Mend the file."),
        Flaw::Lacks(field) => (format!("has no {field}"), "Add that field."),
        Flaw::OtherName => {
            ("has another name than its folder".to_owned(), "Make the two the same.")
        }
        // The scheduler crashes on it, which is a finding of its own.
        Flaw::WrongType(_) => return,
    };
    let line = if let Flaw::NotJson { line } = flaw { Some(*line) } else { None };
    let message = format!("The scheduler skips {what}, because {path} {cause}.");
    out.raise(Error, Subject::Folder { path: path.clone(), part: "content" }, message)
        .in_file(path, line)
        .advice(advice);
}

fn check_variant(case: &Case, app: &BudaApp, variant: &Variant, out: &mut Findings) {
    let path = app.file_of(variant);
    if let Some(flaw) = &variant.flaw {
        return skipped(&format!("the variant {}", variant.name), path, flaw, out);
    }
    let mut tell = |severity, part, effect: &str, advice: &str| {
        let subject = Subject::Folder { path: path.clone(), part };
        out.raise(severity, subject, format!("Variant {} {effect}", variant.name))
            .in_file(&path, None)
            .advice(advice);
    };
    if variant.cpu_type == CpuType::Other {
        tell(
            Warning,
            "cpu_type",
            "has a cpu_type that the server does not know, so no x86_64 host or Mac gets it.",
            "Write intel or arm.",
        );
    }
    if super::gpu_class(case, variant).is_some() && !variant.has_job_file {
        tell(
            Note,
            "job.toml",
            "has no job.toml, so its container may not see the GPU that it reserves.",
            "Make it again with a job.toml that holds use_gpu = true among its files.",
        );
    }
}

#[test]
fn each_flaw_is_told_with_its_file() {
    let whole = RULE.example.right;
    for (old, new, words) in [
        (r#""cpu_type""#, "cpu_type", "v1/variant.json is not JSON at line 1"),
        (r#""fold""#, r#""Fold""#, "another name than its folder"),
        ("max_total", "most", "desc.json has no max_total"),
        ("desc.json", "v2/variant.json", "desc.json is missing"),
        ("intel", "x86_64", "no x86_64 host"),
    ] {
        let finding = RULE.fires(example(&whole.replace(old, new)), words);
        assert!(finding.file.unwrap().0.starts_with("buda_apps/fold/"));
    }
    RULE.spares(example(&whole.replace("max_total", "most")).server(Server::Master));
    RULE.spares(example(&whole.replace(": {", ": \u{feff}{")));
}

#[test]
fn a_gpu_variant_needs_its_job_file() {
    let without = one_variant!({ r#""cpu_type": "intel", "plan_class": "cuda""# });
    let input = |text: &str| {
        example(text).spec(spec("cuda gpu_type=nvidia cuda docker")).server(Server::Master)
    };
    RULE.fires(input(without), "job.toml");
    RULE.spares(input(
        &without.replace(r#""file_refs": """#, r#""file_refs": "<open_name>job.toml</open_name>""#),
    ));
}
