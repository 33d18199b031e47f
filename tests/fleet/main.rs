//! Many hosts and whole projects, through the command.

#![allow(clippy::unwrap_used)]

mod check;
#[path = "../common/mod.rs"]
mod common;
mod huge_log;
mod requests;
mod tables;
