//! The library and the command, from outside. It is one program, since each one more costs a link.

#![allow(clippy::unwrap_used)]

mod admin;
mod advice;
mod agreement;
mod buda;
mod carets;
mod client_config;
mod command;
mod common;
mod corners;
mod damage;
mod data_directory;
mod doctor;
mod encodings;
mod fleet;
mod gates;
mod histories;
mod host_pages;
mod layers;
mod lifelike;
mod models;
mod own_files;
mod pastes;
mod plan_corners;
mod planted;
mod privacy;
#[cfg(all(feature = "opencl", target_os = "linux"))]
mod probe;
mod problems;
mod project_files;
mod promises;
mod public_versions;
mod reference;
mod safety;
mod server_logs;
mod snapshots;
mod spec_faults;
mod steps;
mod verdicts;
#[cfg(target_os = "linux")]
mod writing;
