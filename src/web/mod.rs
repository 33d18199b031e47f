//! The page: gathers text and draws the report. No view decides anything.

mod app;
mod boxes;
mod browser;
mod builder;
mod evidence;
mod findings;
mod fleet;
mod job;
mod matrix;
mod projects;
mod reply;
mod result;
mod share;
mod start;
mod store;
mod trace;
mod ui;
mod what_if;

pub use app::main;
