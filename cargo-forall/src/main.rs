//! `cargo forall`: mutation testing, guided search, and a report of what properties were run on.

use std::process::ExitCode;

#[cfg(unix)]
fn main() -> ExitCode {
    cargo_forall::main()
}

#[cfg(not(unix))]
fn main() -> ExitCode {
    eprintln!("error: cargo forall needs a Unix system. On Windows, run it under WSL");
    ExitCode::from(2)
}
