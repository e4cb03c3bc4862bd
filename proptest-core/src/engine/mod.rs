//! The engine, which runs a property: it chooses test cases, runs them, and deals with failures.
//!
//! [`search`] is the main loop. It asks an explorer for the next case, has an executor from
//! [`execute`] run it, and gives each failure to [`triage`], which saves, shrinks and explains it.
//! [`invert`] finds the choices behind given values.
//! [`case`] is the state of the running case, which the property's body reaches through a
//! thread-local. The callers are the entry points in [`crate::entry`].

pub(crate) mod case;
pub(crate) mod execute;
mod invert;
pub(crate) mod search;
pub(crate) mod triage;
