//! The data model of choices, which the source, the shrinker and the searches share.
//!
//! A [`Domain`] says which values one choice may take, and which of them are simpler. The choices
//! of a case are kept as a flat [`Log`] of results, and on request as a tree, the [`Recording`]. A
//! [`draft`] is an edited recording, and [`TreeReplay`] feeds one back into a case.
//!
//! The small functions that a passing case calls for every choice are `#[inline(always)]`, since
//! users build this crate without optimisation.

pub(crate) mod alphabet;
mod domain;
pub(crate) mod draft;
pub(crate) mod float;
mod hash;
mod log;
mod recorder;
mod replay;
pub(crate) mod schedule;
mod tree;

pub(crate) use domain::Lengths;
pub use domain::{Domain, Kind};
pub(crate) use hash::{EMPTY_HASH, hash_combine, hash_values, wymix};
pub(crate) use log::{Log, STYLE_PERIOD};
pub(crate) use recorder::Recorder;
pub(crate) use replay::TreeReplay;
pub(crate) use tree::{Node, Recording, fingerprint};
