//! What becomes of a failure.

#[cfg(unix)]
mod advice;
mod explain;
#[cfg(unix)]
mod isolate;
mod report;
#[cfg(unix)]
mod saving;
mod several;
#[cfg(unix)]
mod unruly;
mod unwinding;
