//! The libraries that are measured, each used as its own documentation suggests.

#[cfg(feature = "chaos")]
mod chaos;
mod forall;
#[cfg(feature = "hegel")]
mod hegel;

// `proptest.rs` and `quickcheck/` are each compiled twice: against the real library, and against
// forall's compatibility layer for it. The name `api` selects which.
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

/// One library's implementation of every benchmark. All libraries list their rows in the same
/// order.
pub struct Library {
    pub name: &'static str,
    /// Returns the rows of the `shrinking` table.
    pub shrinking: fn() -> Vec<shrinking::Row>,
    /// Runs one problem of the `scale` table.
    pub scale: fn(Scale, Run, Body<Vec<u32>>),
    /// Returns the rows of the `bugs` table.
    pub bugs: fn() -> Vec<discovery::Row>,
    /// The library's columns in the `speed` table, with their names: one for each way to run a
    /// property.
    pub speed: &'static [(&'static str, Shapes)],
    /// The dev-dependencies and the source of the one-test crate that the `build` table compiles.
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
