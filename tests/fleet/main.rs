//! Many hosts and whole projects, through the command.

#![allow(clippy::unwrap_used)]

mod check;
#[path = "../common/mod.rs"]
mod common;
mod gate;
mod huge_log;
mod project;
mod requests;
mod tables;
