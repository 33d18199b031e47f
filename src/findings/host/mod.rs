//! Rules about the host's side: what the client finds and reports.

pub mod apple_flops_underrated;
pub mod apple_model_type;
pub mod bad_config_type;
pub mod client_differs;
pub mod config_error;
pub mod config_pending;
pub mod cuda_memory_cap;
pub mod detection_failed;
pub mod driver_unusable;
pub mod driver_version_garbled;
pub mod duplicate_gpu;
pub mod gpu_blocked;
pub mod gpu_disabled_by_config;
pub mod gpu_idle;
pub mod gpu_not_used;
pub mod gpu_suspended;
pub mod implausible_flops;
pub mod implausible_memory;
pub mod kernel_failed;
pub mod no_gpu;
pub mod no_metal;
pub mod no_opencl;
pub mod software_device;
pub mod stale_gpu_type;
pub mod unequal_gpus;
pub mod ungrouped_gpu;
