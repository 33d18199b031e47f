//! A computer's page on a project's web site, copied or saved: `show_host` in `html/inc/host.inc`.

mod forms;
mod gpu_line;
mod lines;
mod order;
mod rows;
#[cfg(test)]
mod tests;

pub use rows::read;
