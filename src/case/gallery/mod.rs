//! Simulated hosts, for seeing whom a class lets in. Their devices go through the same client
//! rules as a real probe; the figures are plausible, not measured.

mod cards;
mod hosts;
mod simulate;
mod systems;

pub use hosts::gallery;
