//! Rules about the server's configuration and the apps' settings.

pub mod quota_unset;
pub mod redundancy_excludes_macs;
