//! Each message of a client and a server, behind each prefix that a log can have.

mod host_lines;
mod layouts;
mod project_lines;
