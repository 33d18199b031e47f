//! What a project's database keeps of a host, which its table, pages and export all show.

mod conclusions;
mod gpu;
pub mod misc;
mod platform;
pub mod serialnum;

#[cfg(feature = "shell")]
pub use conclusions::infer_platform;
pub use conclusions::{complete, list_all};
pub use gpu::{GpuSummary, opencl_version, whole_megabytes};
