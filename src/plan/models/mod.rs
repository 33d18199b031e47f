//! What a card's name and driver tell, for a host table or a page that holds nothing else.
//!
//! The tables are recalled from the makers' lists. A name that they do not know tells nothing.

mod doubles;
mod name;
mod nvidia;
#[cfg(feature = "shell")]
mod speed;

pub use doubles::has_double_precision;
pub use nvidia::{capabilities, cuda_versions};
#[cfg(feature = "shell")]
pub use {name::series, speed::teraflops};
