//! Explains what a BOINC scheduler will do with a host's GPU, and why.
//!
//! Text goes in and a [`Report`] comes out; nothing here touches files, clocks or the network.
//!
//! ```
//! use schedlens::{Format, Input, Server};
//!
//! let log = "Starting BOINC client version 8.0.4 for arm64-apple-darwin
//! OpenCL: Apple GPU 0: Apple M2 (driver version 1.2 1.0, device version OpenCL 1.2, \
//! 10923MB, 10923MB available, 80 GFLOPS peak)";
//! let spec = "<plan_classes><plan_class>
//!     <name>opencl_apple_gpu</name> <gpu_type>apple</gpu_type> <opencl/>
//! </plan_class></plan_classes>";
//!
//! let input = Input::new().document("event log", log).spec(spec).server(Server::V1_6);
//! let report = schedlens::analyze(&input)?;
//!
//! let finding = report.findings.iter().find(|finding| finding.code == "booked-as-cpu").unwrap();
//! assert!(finding.fix.as_ref().unwrap().diff.contains("<gpu_type>apple_gpu</gpu_type>"));
//! println!("{}", report.render(Format::Markdown));
//! # Ok::<(), schedlens::Error>(())
//! ```

mod apps;
#[cfg(feature = "shell")]
mod builder;
mod case;
mod classifier;
mod client;
mod diagnosis;
mod dispatch;
#[cfg(feature = "cli")]
mod doctor;
mod error;
mod findings;
mod fixes;
#[cfg(test)]
mod fixtures;
#[cfg(feature = "shell")]
mod fleet;
mod host;
mod plan;
mod read;
pub mod report;
mod source;
mod stored;
mod words;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod os;
#[cfg(feature = "opencl")]
mod probe;
#[cfg(feature = "web")]
#[doc(hidden)]
pub mod web;
#[cfg(feature = "workbench")]
#[doc(hidden)]
pub mod workbench;

pub use case::Input;
pub use classifier::Classifier;
pub use error::{Error, ErrorKind};
pub use plan::Server;
pub use report::{Format, Report, Voice};

/// Reads what the input says of one host, and follows its GPUs through the scheduler.
/// Without a host, this checks the project's files alone.
///
/// # Errors
///
/// When the input is empty, not recognised, or over a limit. A spec that a server would refuse is
/// a finding, not an error.
pub fn analyze(input: &Input) -> Result<Report, Error> {
    report::analyze(input, report::Depth::Full)
}

/// What a finding's code means and what to do about it, or `None` for an unknown code.
pub fn explain(code: &str) -> Option<&'static str> {
    findings::rule(code).map(|rule| rule.explanation)
}
