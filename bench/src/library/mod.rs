//! The libraries that are measured, each used as its own documentation suggests.

#[cfg(feature = "chaos")]
mod chaos;
mod forall;
#[cfg(feature = "hegel")]
mod hegel;

// The same code is built on each of these libraries, and on our layer with its API.
#[cfg(feature = "proptest")]
#[path = "."]
mod proptest {
    use ::proptest as api;
    const NAME: &str = "proptest";
    const DEPENDENCIES: &str =
        "proptest = { version = '=1.12.0', features = ['attr-macro'] }\nproptest-derive = '=0.9.0'";
    #[path = "proptest.rs"]
    #[allow(clippy::duplicate_mod)]
    pub mod code;
}

#[path = "."]
mod our_proptest {
    use ::forall_proptest as api;
    const NAME: &str = "forall-proptest";
    const DEPENDENCIES: &str = concat!(
        "proptest = { path = '",
        env!("CARGO_MANIFEST_DIR"),
        "/../compat/facades/proptest', features = ['attr-macro'] }\nproptest-derive = '=0.9.0'"
    );
    #[path = "proptest.rs"]
    #[allow(clippy::duplicate_mod)]
    pub mod code;
}

#[path = "."]
mod quickcheck {
    use ::quickcheck as api;
    const NAME: &str = "quickcheck";
    const DEPENDENCIES: &str = "quickcheck = '=1.1.0'\nquickcheck_macros = '1'";
    #[path = "quickcheck/mod.rs"]
    #[allow(clippy::duplicate_mod)]
    pub mod code;
}

#[path = "."]
mod our_quickcheck {
    use ::forall_quickcheck as api;
    const NAME: &str = "forall-quickcheck";
    const DEPENDENCIES: &str = concat!(
        "quickcheck = { path = '",
        env!("CARGO_MANIFEST_DIR"),
        "/../compat/facades/quickcheck' }\nquickcheck_macros = '1'"
    );
    #[path = "quickcheck/mod.rs"]
    #[allow(clippy::duplicate_mod)]
    pub mod code;
}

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
    proptest::code::LIBRARY,
    our_proptest::code::LIBRARY,
    quickcheck::code::LIBRARY,
    our_quickcheck::code::LIBRARY,
    #[cfg(feature = "hegel")]
    hegel::LIBRARY,
    #[cfg(feature = "chaos")]
    chaos::LIBRARY,
];
