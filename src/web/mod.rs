//! The page: Leptos components over one store. Each shows data that the core made.

mod app;
mod blocks;
mod browser;
mod builder;
mod controls;
mod examples;
mod files;
mod fleet;
mod header;
mod inputs;
mod navigation;
mod reference;
mod result;
mod share;
mod store;
mod worker;

pub use app::main;
