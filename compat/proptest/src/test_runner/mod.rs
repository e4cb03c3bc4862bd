//! [`TestRunner`], which runs a test on the values of a strategy, with its configuration and
//! errors.

mod arguments;
mod cache;
mod config;
mod errors;
mod persistence;
mod reason;
mod rng;
mod run;
mod runner;

#[doc(hidden)]
pub use arguments::{Arguments, Trees};
pub use cache::{basic_result_cache, noop_result_cache, ResultCache, ResultCacheKey};
pub(crate) use config::default_size_end;
pub use config::{contextualize_config, Config, RngSeed};
pub use errors::{ProptestResultExt, TestCaseError, TestCaseResult, TestError};
pub use persistence::{
    FailurePersistence, FileFailurePersistence, MapFailurePersistence, PersistedSeed,
};
pub use reason::Reason;
pub use rng::{RngAlgorithm, TestRng};
pub(crate) use run::Failed;
pub use runner::TestRunner;

/// The level of `Config::verbose` from which a state machine prints its transitions.
pub const INFO_LOG: u32 = 1;
