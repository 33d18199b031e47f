//! The drivers' libraries, loaded at run time. All `unsafe` code is in this folder.
#![allow(unsafe_code)]

pub mod compute;
pub mod cuda;
mod library;
pub mod opencl;

pub use library::{Answer, can_load, exit_at_once, text_before_nul};
