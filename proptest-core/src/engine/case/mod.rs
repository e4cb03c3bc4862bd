//! The test case that is running on this thread, and the functions through which a body reaches it.
//!
//! An executor owns one [`CaseContext`] for a whole run, and makes it the thread's current one.
//! Macros such as `forall!`, `assume!` and `classify!` expand to calls in [`body`], [`classes`]
//! and [`target`], which look the context up.
//!
//! The engine never unwinds a body for its own purposes, because user code may hold locks or values
//! whose destructors panic. It can drop a case only at the *pre-body check*, after the arguments are
//! drawn and before the body starts. The user's own rejections and failures return where
//! [`exit`] lets them, and otherwise unwind. Where nothing can unwind, as on WebAssembly, the case keeps its
//! status and the body runs on, as long as that gives it no invalid value.

pub(crate) mod annotations;
pub(crate) mod body;
pub(crate) mod classes;
mod context;
#[cfg(forall_fuzz = "3")]
pub(crate) mod coverage;
mod ending;
pub(crate) mod exit;
mod inspection;
mod outcome;
pub(crate) mod outside;
pub(crate) mod sample_file;
mod signal;
mod state;
mod status;
pub(crate) mod target;
#[cfg(any(test, forall_fuzz = "3"))]
pub(crate) mod trace;
pub(crate) mod written_sample;

pub(crate) use context::{CaseContext, Current};
pub(crate) use inspection::{Description, Inspection, Name, PreBodyCheck, Printer, Repeats};
pub use outcome::Outcome;
#[cfg(test)]
pub(crate) use signal::Signal;
pub(crate) use signal::{Feedback, TraceDepth};
pub(crate) use status::{FailedDuring, Fault, Status};
