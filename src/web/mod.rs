//! The page: Leptos components over one store. Each shows data that the core made.

mod analysis;
mod app;
mod blocks;
mod browser;
mod builder;
mod charts;
mod controls;
mod examples;
mod files;
mod fleet;
mod header;
mod inputs;
mod latest;
mod navigation;
mod reference;
mod result;
mod share;
mod store;
mod ways;
mod worker;

pub use app::main;
