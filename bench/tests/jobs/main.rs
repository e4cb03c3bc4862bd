//! The jobs that the `features` and `large` tables time. Each is a test, since that is how users run them, and
//! takes its size from the variable `JOB_SIZE`. The jobs are model-written.

mod generators;
mod native;
mod quickcheck;
mod threads;

// `proptest.rs` is compiled twice: against proptest, and against forall's compatibility layer for it.
#[path = "."]
mod original {
    use ::proptest as api;
    #[path = "proptest.rs"]
    #[allow(clippy::duplicate_mod)]
    mod jobs;
}

#[path = "."]
mod layer {
    use ::forall_proptest as api;
    #[path = "proptest.rs"]
    #[allow(clippy::duplicate_mod)]
    mod jobs;
}

use std::env;
use std::sync::LazyLock;

/// The size of the job. What that counts depends on the job.
static SIZE: LazyLock<usize> =
    LazyLock::new(|| env::var("JOB_SIZE").map_or(10, |size| size.parse().expect("a number")));
