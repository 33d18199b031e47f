//! `schedlens doctor`. It reaches only the clients and mocks that a test has started.

#[cfg(unix)]
mod files;
#[cfg(all(feature = "opencl", target_os = "linux"))]
mod real_client;
mod recorded;
