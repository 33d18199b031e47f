//! After the task is sent: whether the application will find the GPU, and accept it.

mod apple;
mod assignment;
mod gromacs;
mod hardware;
mod lookup;
mod milkyway;
mod predict;
mod rows;
mod settings;
mod tables;
#[cfg(test)]
mod tests;

pub use apple::apple_real_flops;
pub use milkyway::Release;
pub use predict::predict;
pub use rows::{AppleLookup, Apps, Comparison, Gromacs, Lookup, MilkyWay};
pub use settings::AppSettings;
pub use tables::tables;
