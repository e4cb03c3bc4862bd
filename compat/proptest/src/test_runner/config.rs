//! The options of a run, and the `PROPTEST_*` variables.

use std::env;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::LazyLock;

use proptest_core::ext;

use forall_protocol::variables::internal;

use super::cache::{noop_result_cache, ResultCache};
use super::persistence::{FailurePersistence, FileFailurePersistence};
use super::rng::RngAlgorithm;

pub(super) const USUAL_CASES: u32 = 256;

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

/// `docs/migrating.md` says what each field does on this engine.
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
    /// In milliseconds, or 0 for none. So is `max_shrink_time`.
    pub timeout: u32,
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

static DEFAULT: LazyLock<Config> = LazyLock::new(|| {
    contextualize_config(Config {
        cases: USUAL_CASES,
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

    /// The limit that proptest would have. Ours is higher, unless the field has been set.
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

/// With what the variables say in place of what the code says.
pub fn contextualize_config(mut config: Config) -> Config {
    for (name, value) in env::vars_os() {
        let Some(option) = name.to_str().and_then(|it| it.strip_prefix("PROPTEST_")) else {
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
    fn set(&mut self, option: &str, text: &str) -> Result<(), &'static str> {
        const NUMBER: &str = "it takes a whole number";
        let number = || text.replace('_', "").parse::<u32>().map_err(|_| NUMBER);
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
            "RNG_SEED" => self.rng_seed = text.parse().map_err(|()| NUMBER)?,
            // `cargo forall mutate` means it for the real proptest.
            "DISABLE_FAILURE_PERSISTENCE" if env::var_os(internal::REPLAYS).is_some() => {}
            "DISABLE_FAILURE_PERSISTENCE" => self.failure_persistence = None,
            _ => return Err("there is no such option"),
        }
        Ok(())
    }
}
