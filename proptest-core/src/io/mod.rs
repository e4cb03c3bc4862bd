//! Readers and writers with drawn faults, for testing code that does I/O.
//!
//! A slice or a `Vec` reads or writes as many bytes as it can, and never fails. A socket or a pipe
//! may transfer fewer bytes than were asked for, or fail. Draw a [`Faults`], and wrap the test's
//! reader or writer in it:
//!
//! ```
//! use proptest_core::io::Faults;
//! use proptest_core::prelude::*;
//! use std::io::Write;
//!
//! forall!(data: Vec<u8>, faults: Faults => {
//!     let mut writer = faults.writer(Vec::new());
//!     writer.write_all(&data).unwrap();
//!     writer.into_inner() == data
//! });
//! ```
//!
//! The wrapper implements the traits of `std::io` and, with the feature `tokio`, those of
//! `tokio::io`. By default it has only faults that correct code must survive. [`faults`] gives a
//! strategy that can add *hard errors*, after which every call fails.

mod blocking;
mod draw;
mod fault;
mod faulty;
mod progress;
#[cfg(feature = "tokio")]
mod tokio;

pub use draw::{FaultStrategy, faults};
pub use fault::Faults;
pub use faulty::Faulty;
