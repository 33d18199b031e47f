//! Diagnoses, checks and figures in plain words. Nothing here decides anything, and no code reads
//! these words back.

mod account;
mod buda;
mod checks;
mod config_faults;
mod deliveries;
mod figures;
mod gates;
mod holds;
mod host_stops;
mod idle_cards;
mod limits;
mod pauses;
mod phrases;
mod predictions;
mod redundancy;
mod refusals;
mod server_messages;
mod setbacks;
mod setup;
mod sharing;
mod steps;
mod tasks;
mod terms;
mod trials;
mod undetected;
mod unseen;
mod versions;

pub use account::{Account, Why, account, problem, success};
pub use buda::crash;
pub use checks::{actual, check_passed, check_title, requirement, short_reason, what_settles};
pub use config_faults::config_fault;
pub use figures::{
    app_version, duration, figure, flops, gigabytes, megabytes, nvidia_driver, three_parts,
    two_parts,
};
pub use gates::{aborted, gate, version};
pub use host_stops::host_stop;
pub use idle_cards::{curbed, idle_card, share_for};
pub use limits::make_room;
pub use pauses::edit_exclusive_apps;
pub use phrases::{and_list, capitalised, count, decapitalised, list, sentences};
pub use predictions::{class_rejects, library_misses, ungrouped};
pub use redundancy::Redundancy;
pub use refusals::{logged_rejection, reserves_no_gpu};
pub use setbacks::setback;
pub use setup::Setup;
pub use sharing::left_out;
#[cfg(feature = "shell")]
pub use steps::PLEASE_SEND;
pub use steps::{
    CHOOSE_PROJECT, REREAD_DB, TELL_THE_ADMINS, in_advanced_view, in_database, in_spec,
    look_for_reason_not_to_ask, read_config_files, remove_exclusion,
};
pub use tasks::task_fault;
pub use terms::{Audience, Terms, Voice};
pub use trials::trial_fault;
pub use undetected::no_opencl_gpu;
pub use unseen::assumptions as public_assumptions;
