//! The probe, through the real loaders: with a mock OpenCL driver, a stub of CUDA, PoCL, and none.

#![cfg(all(feature = "opencl", target_os = "linux"))]
#![allow(clippy::unwrap_used)]

#[path = "../common/mod.rs"]
mod common;
mod cuda;
mod drivers;
mod kernel;
mod opencl;
