//! The child process, in which a driver may crash or hang.

use super::protocol::{self, end_stage};
use super::{cuda_listing, ffi, opencl_listing, registration, trial};

/// Prints what this machine's drivers answer, for [`super::run`] to read, and ends the process.
pub fn query_drivers(runs_kernel: bool) -> ! {
    protocol::end_with_parent();
    let listing = opencl_listing::list();
    end_stage();
    // No Mac that is still supported has CUDA.
    if std::env::consts::OS != "macos" {
        cuda_listing::list();
        end_stage();
    }
    if std::env::consts::OS == "linux" {
        registration::list();
    }
    if let Some(listing) = listing.filter(|_| runs_kernel) {
        trial::try_each(&listing);
    }
    ffi::exit_at_once(0)
}
