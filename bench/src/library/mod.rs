//! The libraries that are measured, each used as its own documentation suggests.

#[cfg(feature = "chaos")]
mod chaos;
mod forall;
#[cfg(feature = "hegel")]
mod hegel;
#[cfg(feature = "proptest")]
mod proptest;
mod quickcheck;

use forall_problems::scale::Scale;
use forall_problems::{Body, Run, discovery, shrinking};

use crate::shapes::Shapes;

/// One library's side of every table. All libraries list their rows in the same order.
pub struct Library {
    pub name: &'static str,
    pub shrinking: fn() -> Vec<shrinking::Row>,
    pub scale: fn(Scale, Run, Body<Vec<u32>>),
    pub bugs: fn() -> Vec<discovery::Row>,
    /// A named column for each way to run a property.
    pub speed: &'static [(&'static str, Shapes)],
    /// The dev-dependencies and the source of a crate with one test.
    pub one_test: (&'static str, &'static str),
}

pub static ALL: &[Library] = &[
    forall::LIBRARY,
    #[cfg(feature = "proptest")]
    proptest::LIBRARY,
    quickcheck::LIBRARY,
    #[cfg(feature = "hegel")]
    hegel::LIBRARY,
    #[cfg(feature = "chaos")]
    chaos::LIBRARY,
];
