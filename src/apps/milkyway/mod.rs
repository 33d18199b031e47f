//! MilkyWay@home: how it sees a device, whether it accepts it, and the work sizes that it picks.

mod checks;
mod device;
mod judge;
#[cfg(test)]
mod tests;
mod work_sizes;
mod workunit;

pub use device::{DeviceView, Precision, Release, is_listed_amd_chip};
pub use judge::judge;
pub use workunit::Workunit;
