//! The part of `tag-ignored` that the server reads and then never uses.

use super::subjects::{tag_in, whole_class};
use crate::findings::prelude::*;
use crate::plan::Resource;
use crate::plan::compile::missing_prerequisite;
use crate::plan::spec::{Field, Kind, Prerequisite, Unit};

pub fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        let selector = selector(case, class);
        let mut by_flag = Vec::<LackedFlag>::new();
        // The Metal level has a rule of its own.
        let tags = Tag::all().filter(|&tag| tag != Tag::MinMetal);
        for field in tags.filter_map(|tag| class.field(tag)).filter(|field| is_in_force(field)) {
            match missing_prerequisite(class, &selector, field.tag) {
                Some(Prerequisite::Flag(flag)) => {
                    match by_flag.iter_mut().find(|lacked| lacked.flag == flag) {
                        Some(lacked) => lacked.idle.push(field),
                        None => by_flag.push(LackedFlag { flag, idle: vec![field] }),
                    }
                }
                Some(missing) => out_of_place(case, class, field, missing, out),
                None if field.tag.unit() == Unit::DriverVersion => {
                    driver_limit(case, class, field, out)
                }
                None => {}
            }
        }
        for lacked in by_flag {
            without_flag(case, class, &lacked, out);
        }
        single_thread(case, class, out);
    }
}

struct LackedFlag<'a> {
    flag: Tag,
    idle: Vec<&'a Field>,
}

fn is_in_force(field: &Field) -> bool {
    match field.tag.kind() {
        Kind::Name => !field.text.is_empty(),
        Kind::Word | Kind::Regex => true,
        Kind::Integer | Kind::Real | Kind::Flag => field.number != field.tag.default_number(),
    }
}

fn without_flag(case: &Case, class: &Class, lacked: &LackedFlag, out: &mut Findings) {
    let LackedFlag { flag, idle } = lacked;
    let Some(first) = idle.first() else { return };
    let names: Vec<_> = idle.iter().map(|field| field.tag.name()).collect();
    let message = format!(
        "{} never checks {}. It has no <{}/>.",
        named(class),
        words::list(&names),
        flag.name()
    );
    let finding = out.raise(Warning, tag_in(class, *flag), message);
    finding.advice(format!("Add <{}/>, or remove the limit.", flag.name()));
    finding.fix(Proposal::add_flag(spec_bytes(case), class, *flag, first.at));
    for field in idle {
        finding.at(field.at);
    }
}

fn out_of_place(
    case: &Case,
    class: &Class,
    field: &Field,
    missing: Prerequisite,
    out: &mut Findings,
) {
    let why = match missing {
        Prerequisite::Flag(other) | Prerequisite::With(other) => {
            format!("It counts only with {}.", other.name())
        }
        Prerequisite::Without(other) => format!("{} overrides it.", other.name()),
        Prerequisite::Vendor(group) => {
            format!("It applies only with gpu_type {}.", Resource::of(group).key())
        }
        Prerequisite::NvidiaOrAmd => "It applies only with gpu_type nvidia or amd.".to_owned(),
        Prerequisite::Gpu => "The class has no gpu_type that this server reads.".to_owned(),
        Prerequisite::NoGpu => "Thread and memory tags do nothing in a GPU class.".to_owned(),
        Prerequisite::WholePreference => {
            "A preference check needs both project_prefs_tag and project_prefs_regex.".to_owned()
        }
        Prerequisite::Unattainable => "The server reads it and never uses it.".to_owned(),
    };
    let advice = match missing {
        Prerequisite::Flag(other) | Prerequisite::With(other) => {
            format!("Add {}, or remove it.", other.name())
        }
        Prerequisite::Without(other) => format!("Remove it, or remove {}.", other.name()),
        Prerequisite::Gpu => "Add a gpu_type, or remove it.".to_owned(),
        Prerequisite::WholePreference => "Add the other tag, or remove this one.".to_owned(),
        Prerequisite::Unattainable => "Nothing needs to change.".to_owned(),
        Prerequisite::Vendor(_) | Prerequisite::NvidiaOrAmd | Prerequisite::NoGpu => {
            "Remove it.".to_owned()
        }
    };
    let severity = if missing == Prerequisite::Unattainable { Note } else { Warning };
    let message = format!("{} ignores {}. {why}", named(class), field.tag.name());
    let finding =
        out.raise(severity, tag_in(class, field.tag), message).at(field.at).advice(advice);
    if severity == Warning {
        finding.fix(Proposal::remove(spec_bytes(case), field));
    }
}

/// The server skips a driver limit for a host that reports no CUDA or CAL driver.
fn driver_limit(case: &Case, class: &Class, field: &Field, out: &mut Findings) {
    let name = named(class);
    let tag = field.tag.name();
    match vendor(case, class) {
        Some(Group::Amd) if !class.asks_for_cal() => {
            let message = format!("{name} ignores {tag} on AMD cards without CAL.");
            let revision = tag.replace("driver_version", "opencl_driver_revision");
            out.raise(Warning, tag_in(class, field.tag), message)
                .at(field.at)
                .advice(format!("Remove it. For an OpenCL driver, use {revision}."))
                .fix(Proposal::remove(spec_bytes(case), field));
        }
        Some(Group::Nvidia) if !class.has(Tag::Cuda) => {
            let message = format!("{name} ignores {tag} on hosts without CUDA.");
            // <cuda/> alone is no test, so such a host would still pass.
            out.raise(Note, tag_in(class, field.tag), message)
                .at(field.at)
                .advice("To reject those hosts, add <cuda/> and a min_cuda_version.");
        }
        _ => {}
    }
}

fn single_thread(case: &Case, class: &Class, out: &mut Findings) {
    let Some(fewest) = class.set(Tag::MinNcpus).filter(|fewest| fewest.number > 1.0) else {
        return;
    };
    if has_device(case, class) || class.has(Tag::AvgNcpus) || class.field(Tag::MaxThreads).is_some()
    {
        return;
    }
    let message = format!(
        "{} runs one thread. Without max_threads, min_ncpus only selects hosts.",
        named(class)
    );
    let tag = format!("<max_threads>{}</max_threads>", fewest.number.ceil());
    let edit = Edit::before(spec_bytes(case), fewest.at, &tag);
    out.raise(Warning, whole_class(class), message)
        .at(fewest.at)
        .advice("Add max_threads.")
        .fix(Proposal::review("Add max_threads", [edit]));
}
