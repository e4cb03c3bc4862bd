//! `forall-quickcheck`, for `[patch.crates-io]`. This is not the quickcheck project.

pub use forall_quickcheck::*;
