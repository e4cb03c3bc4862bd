//! What becomes of a failure.

mod explain;
#[cfg(unix)]
mod isolate;
mod report;
#[cfg(unix)]
mod saving;
