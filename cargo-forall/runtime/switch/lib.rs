//! The crate `forall_switch`, which woven code calls to learn whether a mutant is on, and to record
//! what it has reached. `cargo forall mutate` adds it to every member of the workspace's copy.
//!
//! It uses only `core` and the C library, so it links into `no_std` crates, and can run inside a
//! global allocator.

#![cfg(unix)]
#![cfg_attr(not(test), no_std)]

mod arithmetic;
mod control;
#[allow(dead_code, reason = "some of it is only for the tool")]
#[path = "../shared/layout.rs"]
mod layout;
#[path = "../shared/mmap.rs"]
mod mmap;
mod probes;

pub use arithmetic::*;
pub use probes::*;
