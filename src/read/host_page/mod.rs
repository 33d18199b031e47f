//! Text copied from a computer's page on a project's web site: `show_host` in `html/inc/host.inc`.

mod gpu_line;
mod rows;
#[cfg(test)]
mod tests;

pub use rows::read;
