//! The probe, through the real loaders: with a mock OpenCL driver, a stub of CUDA, PoCL, and none.

mod cuda;
pub mod drivers;
mod kernel;
mod opencl;
