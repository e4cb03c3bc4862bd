//! Tests of what happens after a property fails: reporting, saving and replaying.

#[cfg(unix)]
mod advice;
#[cfg(feature = "regex")]
mod edits;
mod exits;
mod explain;
mod files;
#[cfg(unix)]
mod isolate;
mod readable;
mod report;
#[cfg(unix)]
mod saving;
mod several;
#[cfg(unix)]
mod unguarded;
mod unruly;
mod unwinding;
