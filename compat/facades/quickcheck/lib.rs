//! Re-exports `forall-quickcheck` under the name `quickcheck`, for use in `[patch.crates-io]`. This
//! is not the quickcheck project.

pub use forall_quickcheck::*;
