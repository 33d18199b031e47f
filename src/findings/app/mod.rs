//! Rules about a task that arrives and fails.

pub mod app_refuses_gpu;
pub mod library_misses_gpu;
pub mod task_failed;
