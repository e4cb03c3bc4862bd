//! Re-exports `forall-proptest` under the name `proptest`, for use in `[patch.crates-io]`. This is
//! not the proptest project.

pub use forall_proptest::*;
