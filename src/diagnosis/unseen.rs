//! What can be said of a GPU where the deciding part of the project's files was not seen.

use crate::case::Case;
use crate::dispatch::{Gate, Row};
use crate::host::{Coproc, Host, Os};
use crate::plan::{Resource, unseen::suggests_a_gpu};

#[derive(Clone, Copy)]
pub enum Unseen<'a> {
    /// This version is for the GPU and the platform. What its class asks for is not public.
    Limits(&'a Row<'a>),
    /// This version is for the GPU, and may be for the platform.
    Platform(&'a Row<'a>),
    /// This version's class is named for a GPU, but for no make.
    Make(&'a Row<'a>),
    /// No version is for the GPU, but only some were seen.
    OtherApps,
    /// The classes of BUDA apps are not among the app versions.
    Buda,
}

pub fn find<'a>(case: &'a Case<'a>, gpu: &'a Coproc) -> Option<Unseen<'a>> {
    let project = case.project;
    let dispatch = case.dispatch.as_ref()?;
    if case.host.is_anonymous() {
        return None;
    }
    let open = case.rows_for(gpu).filter(|row| is_open(case, row));
    let likeliest =
        open.min_by_key(|row| (!is_for_platform(row, case.host), row.stopped.is_some()));
    if let Some(row) = likeliest {
        if project.is_spec_unknown() && is_for_platform(row, case.host) {
            return Some(Unseen::Limits(row));
        }
        if project.is_spec_unknown() || row.version.is_platform_unknown {
            return Some(Unseen::Platform(row));
        }
    }
    // What stops a version for this GPU and platform says more than what else there may be.
    if case.rows_for(gpu).any(is_offered) {
        return None;
    }
    let names_no_make = |row: &&Row| {
        is_offered(row) && row.resource == Resource::Cpu && suggests_a_gpu(&row.version.plan_class)
    };
    if let Some(row) = dispatch.rows.iter().find(names_no_make)
        && project.is_spec_unknown()
    {
        return Some(Unseen::Make(row));
    }
    if project.may_use_buda() && dispatch.rows.iter().any(is_offered) {
        return Some(Unseen::Buda);
    }
    project.lacks_some_apps().then_some(Unseen::OtherApps)
}

/// Live, and not known to be for another platform.
pub fn is_offered(row: &Row) -> bool {
    !matches!(
        row.stopped,
        Some(Gate::Deprecated | Gate::Hidden(_) | Gate::Platform | Gate::CpuType)
    )
}

/// Whoever has only public pages does not know whether the volunteer takes beta work.
fn is_open(case: &Case, row: &Row) -> bool {
    let may_take_beta = case.project.is_spec_unknown() && case.project.preferences.is_none();
    row.stopped.is_none() || row.stopped == Some(Gate::Beta) && may_take_beta
}

/// A host's page names no platform, but the system and the CPU's maker tell the usual one.
fn is_for_platform(row: &Row, host: &Host) -> bool {
    if row.doubt != Some(Gate::Platform) {
        return true;
    }
    let platform = &row.version.platform;
    let architectures = match host.machine.cpu_vendor.text() {
        Some("GenuineIntel" | "AuthenticAMD") => ["x86_64", "windows_intelx86"],
        Some("Apple" | "ARM") => ["arm64", "aarch64"],
        _ => return false,
    };
    !row.version.is_platform_unknown
        && host.os().is_some_and(|os| Os::named_in(platform) == Some(os))
        && architectures.iter().any(|word| platform.contains(word))
}
