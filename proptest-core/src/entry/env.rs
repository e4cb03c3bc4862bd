//! Reads the `FORALL_*` variables for a test, and combines them with the options in its code.

use std::env;
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;

use forall_protocol::shard::Shard;
use forall_protocol::variables::{self, Variable};

use super::misspelt;
use super::runner::{LayerOptions, Runner};
use crate::engine::search::Plan;
use crate::platform;
use crate::regressions::Token;
use crate::report::print_uncaptured;

/// The values of the `FORALL_*` variables. `forall_protocol::variables` says what each one means.
pub(super) struct Environment {
    cases: Option<u64>,
    scale: Option<f64>,
    pub seed: Option<u64>,
    time: Option<Duration>,
    shard: Option<Shard>,
    max_shrink_iters: Option<u64>,
    max_shrink_time: Option<Duration>,
    max_failures: Option<u64>,
    pub replay: Option<Token>,
    pub observations: Option<PathBuf>,
    pub persists: bool,
    pub is_verbose: bool,
    /// Whether the variable `CI` says that nobody is reading the warnings.
    pub is_ci: bool,
}

impl Environment {
    /// Reads all the variables, and warns once about misspelt ones. The error names a variable with
    /// an invalid value, and says what would be valid.
    pub fn read() -> Result<Self, String> {
        static CHECK: Once = Once::new();
        CHECK.call_once(|| print_uncaptured(&misspelt::warnings()));
        let parse_token = |text: String| {
            Token::parse(&text)
                .map_err(|problem| format!("{}, and {problem}", variables::REPLAY.invalid(&text)))
        };
        Ok(Self {
            cases: read(&variables::CASES)?,
            scale: read(&variables::SCALE)?,
            seed: read(&variables::SEED)?,
            time: read(&variables::TIME)?,
            shard: read(&variables::SHARD)?,
            max_shrink_iters: read(&variables::MAX_SHRINK_ITERS)?,
            max_shrink_time: read(&variables::MAX_SHRINK_TIME)?,
            max_failures: read(&variables::MAX_FAILURES)?,
            replay: read(&variables::REPLAY)?.map(parse_token).transpose()?,
            observations: read(&variables::OBSERVE)?,
            persists: read(&variables::PERSIST)?.unwrap_or(true),
            is_ci: env::var("CI")
                .is_ok_and(|value| !["", "0", "false"].contains(&&*value.trim().to_lowercase())),
            is_verbose: read(&variables::VERBOSE)?.unwrap_or(false),
        })
    }

    /// Makes the plan of a run from the `options` in the code and from the variables. The code wins
    /// for the number of cases, the seed and the number of failures. The variables win for the time
    /// and the limits on shrinking, and setting either limit asks for saved cases to be shrunk further.
    pub fn plan(&self, options: &Runner, layer: &LayerOptions) -> Plan {
        let max_failures = self.max_failures.map(|count| count.try_into().unwrap_or(usize::MAX));
        let mut plan = Runner {
            cases: options.cases.or(self.cases),
            seed: options.seed.or(self.seed),
            time: self.time.or(options.time),
            max_shrink_iters: self.max_shrink_iters.or(options.max_shrink_iters),
            max_shrink_time: self.max_shrink_time.or(options.max_shrink_time),
            max_failures: options.max_failures.or(max_failures),
            ..options.clone()
        }
        .plan(layer);
        plan.triage.shrinks_saved_cases =
            self.max_shrink_iters.is_some() || self.max_shrink_time.is_some();
        if let Some(scale) = self.scale.filter(|_| plan.cases > 0) {
            plan.cases = ((plan.cases as f64 * scale).round() as u64).max(1);
        }
        Plan { shard: self.shard.unwrap_or(plan.shard), ..plan }
    }
}

/// Parses the value of `variable`. Returns `Ok(None)` if it is not set.
fn read<T>(variable: &Variable<T>) -> Result<Option<T>, String> {
    variable.parse(&platform::variable(variable.name).unwrap_or_default())
}

/// Whether `FORALL_VERBOSE` is set to anything. This is far cheaper than [`Environment::read`], which
/// matters under libFuzzer, where it is asked for every case.
pub(super) fn may_be_verbose() -> bool {
    platform::variable(variables::VERBOSE.name).is_some()
}
