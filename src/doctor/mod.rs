//! One computer from all sides: its running client, its files and its cards. A shell fetches them.

mod access;
mod catalog;
mod checklist;
mod cures;
mod gaps;
mod running;
mod visit;

pub use access::{Account, Card, DeviceFile};
pub use cures::{Call, Cures};
pub use gaps::Gap;
pub use running::{GivenFile, Running};
pub use visit::{Examination, Visit};
