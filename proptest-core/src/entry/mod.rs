//! The entry points: where a run of a property begins and ends.
//!
//! [`runner::Runner`] runs a property from code, and reads nothing from its surroundings. The macros
//! and the compatibility layers (through [`harness`]) build a [`property::Property`] instead, which
//! [`modes`] runs as part of a test. The other modules connect such a run to its surroundings:
//! variables, the test's name, its source files, and the output.

mod dictionary;
mod env;
pub(crate) mod harness;
mod misspelt;
pub(crate) mod modes;
mod monitor;
#[cfg_attr(not(feature = "observe"), path = "unobserved.rs")]
mod observe;
mod orphans;
mod progress;
pub(crate) mod property;
pub(crate) mod runner;
pub(crate) mod site;
mod test_block;
mod test_list;
mod under_tool;
mod watchdog;
