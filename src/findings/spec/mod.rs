//! Rules about the project's files, which need no host.

pub mod booked_as_cpu;
pub mod class_lost;
pub mod class_undefined;
pub mod duplicate_class;
pub mod duplicate_tag;
pub mod gpu_type_unmatchable;
pub mod metal_check_skipped;
pub mod metal_undefined;
pub mod name_implies_other_resource;
pub mod ram_needs_opencl;
pub mod regex_never_matches;
pub mod spec_refused;
pub mod still_active;
pub mod tag_ignored;
pub mod value_misread;
pub mod version_hidden;
pub mod wrong_unit;

mod example;
mod idle_tags;
mod plain_number;
mod skipped_tags;
mod subjects;
mod unknown_tags;

pub(super) use example::one_class;
pub(super) use subjects::{app_version, tag_in, whole_class};
