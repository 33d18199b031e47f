//! Rules about the server's configuration and the apps' settings.

pub mod config_unreadable;
pub mod quota_unset;
pub mod redundancy_excludes_macs;
pub mod room_taken;
pub mod sending_off;
