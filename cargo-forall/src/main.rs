//! `cargo forall`: mutation testing, coverage-guided fuzzing of properties, and a report of the
//! cases that properties ran on. The code is in the library of this package.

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
