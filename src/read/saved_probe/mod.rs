//! What `schedlens probe` saves. It is a stored format: every version stays readable.
//!
//! Unknown sections and keys are passed over, so adding one needs no new version.

mod cuda;
mod find;
mod machine;
mod sections;
mod syntax;
#[cfg(test)]
mod tests;
mod trial;

pub use find::read;
