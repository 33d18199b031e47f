//! What becomes of each GPU at each project, why, and who can act. It holds no sentence.

mod vocabulary;

pub use vocabulary::{Actor, Stage};
