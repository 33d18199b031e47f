//! May this host run this plan class, and with which resources?

mod answer;
pub mod builtin;
pub mod check;
mod classes;
pub mod compile;
mod decision;
mod gpu_speed;
pub mod regex;
mod server;
mod server_view;
pub mod spec;
pub mod unseen;
mod usage;

pub use answer::{Actual, Answer};
pub use check::{Check, Rules, Selector};
pub use classes::{rules, unseen_rules};
pub use decision::{Decision, Verdict};
pub use server::{Resource, Server};
pub use server_view::{Context, Device, ServerView};
pub use spec::Spec;
pub use usage::Usage;
