//! Rules about what passes between client and scheduler.

pub mod class_rejected;
pub mod no_work_sent;
pub mod not_requesting;
pub mod platform_unsupported;
pub mod project_has_no_apps;
pub mod request_failed;
