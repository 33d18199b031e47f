//! The `schedlens` command.

fn main() -> std::process::ExitCode {
    schedlens::cli::main()
}
