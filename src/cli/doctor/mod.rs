//! `schedlens doctor`: looks at one computer, and on request mends it.

mod client;
mod command;
mod fix;
mod gather;
mod rpc;

pub use command::run;
