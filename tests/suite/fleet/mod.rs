//! Many hosts and whole projects, through the command.

mod check;
mod gate;
mod huge_log;
mod project;
mod requests;
mod tables;
