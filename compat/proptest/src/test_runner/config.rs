//! [`Config`], the options of a run, and the `PROPTEST_*` environment variables that override them.

use std::env;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::LazyLock;

use proptest_core::ext;

use forall_protocol::variables::internal;

use super::cache::{noop_result_cache, ResultCache};
use super::persistence::{FailurePersistence, FileFailurePersistence};
use super::rng::RngAlgorithm;

/// proptest's default number of test cases.
pub(super) const DEFAULT_CASES: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RngSeed {
    Random,
    Fixed(u64),
}

impl FromStr for RngSeed {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        text.parse().map(Self::Fixed).map_err(drop)
    }
}

impl Display for RngSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Fixed(seed) => seed.fmt(f),
        }
    }
}

/// The options of a run. `docs/migrating.md` says what each field does on forall's engine.
#[derive(Clone, Debug, PartialEq)]
#[allow(unknown_lints, unpredictable_function_pointer_comparisons, clippy::manual_non_exhaustive)]
pub struct Config {
    pub cases: u32,
    pub max_local_rejects: u32,
    pub max_global_rejects: u32,
    pub max_flat_map_regens: u32,
    pub failure_persistence: Option<Box<dyn FailurePersistence>>,
    pub source_file: Option<&'static str>,
    pub test_name: Option<&'static str>,
    pub fork: bool,
    /// The time limit for one test case in milliseconds, or 0 for no limit.
    pub timeout: u32,
    /// The time limit for shrinking in milliseconds, or 0 for no limit.
    pub max_shrink_time: u32,
    pub max_shrink_iters: u32,
    pub max_default_size_range: usize,
    pub result_cache: fn() -> Box<dyn ResultCache>,
    pub verbose: u32,
    pub rng_algorithm: RngAlgorithm,
    pub rng_seed: RngSeed,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// The default configuration, with the environment variables applied once.
static DEFAULT: LazyLock<Config> = LazyLock::new(|| {
    contextualize_config(Config {
        cases: DEFAULT_CASES,
        max_local_rejects: 1 << 16,
        max_global_rejects: 1 << 10,
        max_flat_map_regens: 1_000_000,
        failure_persistence: Some(Box::new(FileFailurePersistence::default())),
        source_file: None,
        test_name: None,
        fork: false,
        timeout: 0,
        max_shrink_time: 0,
        max_shrink_iters: u32::MAX,
        max_default_size_range: 100,
        result_cache: noop_result_cache,
        verbose: 0,
        rng_algorithm: RngAlgorithm::default(),
        rng_seed: RngSeed::Random,
        _non_exhaustive: (),
    })
});

impl Default for Config {
    fn default() -> Self {
        DEFAULT.clone()
    }
}

/// Returns the exclusive upper bound of a collection's default size.
pub(crate) fn default_size_end() -> usize {
    DEFAULT.max_default_size_range
}

impl Config {
    pub fn with_cases(cases: u32) -> Self {
        Self { cases, ..Self::default() }
    }

    pub fn with_source_file(source_file: &'static str) -> Self {
        Self::default().clone_with_source_file(source_file)
    }

    pub fn clone_with_source_file(&self, source_file: &'static str) -> Self {
        Self { source_file: Some(source_file), ..self.clone() }
    }

    pub fn with_failure_persistence<T: FailurePersistence + 'static>(
        failure_persistence: T,
    ) -> Self {
        Self { failure_persistence: Some(Box::new(failure_persistence)), ..Self::default() }
    }

    pub fn fork(&self) -> bool {
        self.fork || self.timeout > 0
    }

    pub fn timeout(&self) -> u32 {
        self.timeout
    }

    /// Returns the limit on shrink attempts that proptest would use. Unless the field has been set,
    /// the engine uses its own limit instead.
    pub fn max_shrink_iters(&self) -> u32 {
        if self.max_shrink_iters == u32::MAX {
            self.cases.saturating_mul(4)
        } else {
            self.max_shrink_iters
        }
    }

    #[doc(hidden)]
    pub fn __sugar_to_owned(&self) -> Self {
        self.clone()
    }
}

/// Returns `config` with the `PROPTEST_*` environment variables applied. Warns about any that is
/// unknown or invalid.
pub fn contextualize_config(mut config: Config) -> Config {
    for (name, value) in ext::platform::variables() {
        let Some(option) = name.to_str().and_then(|name| name.strip_prefix("PROPTEST_")) else {
            continue;
        };
        let text = value.to_string_lossy();
        if let Err(problem) = config.set(option, text.trim()) {
            ext::warn(&format!("PROPTEST_{option} is set to `{text}`, and ignored: {problem}"));
        }
    }
    config
}

impl Config {
    /// Applies the variable `PROPTEST_{option}`, whose value is `text`. An error says why it was
    /// ignored.
    fn set(&mut self, option: &str, text: &str) -> Result<(), &'static str> {
        const NOT_A_NUMBER: &str = "it takes a whole number";
        let number = || text.replace('_', "").parse::<u32>().map_err(|_| NOT_A_NUMBER);
        match option {
            "CASES" => self.cases = number()?,
            "MAX_LOCAL_REJECTS" => self.max_local_rejects = number()?,
            "MAX_GLOBAL_REJECTS" => self.max_global_rejects = number()?,
            "MAX_FLAT_MAP_REGENS" => self.max_flat_map_regens = number()?,
            "MAX_SHRINK_TIME" => self.max_shrink_time = number()?,
            "MAX_SHRINK_ITERS" => self.max_shrink_iters = number()?,
            "MAX_DEFAULT_SIZE_RANGE" => self.max_default_size_range = number()? as usize,
            "TIMEOUT" => self.timeout = number()?,
            "VERBOSE" => self.verbose = number()?,
            "FORK" => self.fork = text.parse().map_err(|_| "it takes true or false")?,
            "RNG_ALGORITHM" => {
                self.rng_algorithm = text.parse().map_err(|()| "it takes xs or cc")?
            }
            "RNG_SEED" => self.rng_seed = text.parse().map_err(|()| NOT_A_NUMBER)?,
            // `cargo forall mutate` sets this variable to keep the real proptest from writing
            // files. This layer must still replay its saved cases.
            "DISABLE_FAILURE_PERSISTENCE" if env::var_os(internal::REPLAYS).is_some() => {}
            "DISABLE_FAILURE_PERSISTENCE" => self.failure_persistence = None,
            _ => return Err("there is no such option"),
        }
        Ok(())
    }
}
