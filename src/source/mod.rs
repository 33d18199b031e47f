//! Pasted bytes, spans into them, and the clean-up that keeps those spans true.

mod characters;
mod decode;
mod gzip;
pub mod items;
mod lines;
mod markdown;
mod markup;
mod numbers;
mod phrases;
mod quoted_printable;
mod rewrite;
mod slices;
mod sorting;
mod span;
#[cfg(feature = "shell")]
mod stream;
mod text;
mod unfold;

pub use gzip::inflated;
#[cfg(feature = "cli")]
pub use gzip::inflating;
pub use lines::Lines;
pub use numbers::{c_integer, c_real};
pub use phrases::{Found, Phrases};
pub use slices::{
    between, end_in, may_be_wrapped, mentions, offset_in, prefix, range_in, unwrapped,
};
pub use sorting::Sorting;
pub use span::{Offset, SourceId, Span};
#[cfg(feature = "shell")]
pub use stream::TextStream;
pub use text::Text;
pub use unfold::stops_in_bracket;
