//! Rules about the paste itself.

pub mod documents_disagree;
pub mod input_cut_off;
pub mod input_has_secret;
pub mod link_incomplete;
