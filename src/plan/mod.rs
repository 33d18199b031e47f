//! May this host run this plan class, and with which resources?
//!
//! `compile` turns a class of a `spec` into the data of `check`, as `builtin` and `unseen` do for a
//! name alone. `answer` puts each check to a host, through the figures of `server_view`. `decision`
//! sums the answers up, and `usage` says what an accepted class reserves.

mod answer;
mod buda;
pub mod builtin;
pub mod check;
mod classes;
pub mod compile;
mod conditions;
mod context;
mod decision;
mod gpu_speed;
mod host_summary;
mod inference;
pub mod models;
pub mod regex;
mod server;
mod server_view;
pub mod spec;
pub mod unseen;
mod usage;

pub use answer::{Actual, Answer};
pub use buda::Crash;
pub use check::{Check, Rules, Selector};
pub use classes::{rules, unseen_rules};
pub use context::Context;
pub use decision::{Decision, Verdict};
pub use server::{Resource, Server};
pub use server_view::{Device, ServerView};
pub use spec::Spec;
pub use usage::Usage;
