//! What a choice may be, and the choices of a case as data: a log, a tree, and edits of a tree.

pub(crate) mod alphabet;
mod domain;
pub(crate) mod draft;
pub(crate) mod float;
mod hash;
mod log;
mod recorder;
pub(crate) mod schedule;
mod script;
mod tree;

pub(crate) use domain::Lengths;
pub use domain::{Domain, Kind};
pub(crate) use hash::{absorb, scramble};
pub(crate) use log::{Log, STRETCH};
pub(crate) use recorder::Recorder;
pub(crate) use script::Script;
pub(crate) use tree::{Node, Recording, fingerprint};
