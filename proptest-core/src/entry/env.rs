//! The `FORALL_*` variables.

use std::env;
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;

use super::duration::{self, duration};
use super::misspelt;
use super::runner::Runner;
use crate::engine::search::{Plan, Shard};
use crate::regressions::Token;
use crate::report::print_uncaptured;

/// How many characters of a wrong value are repeated.
const LONGEST_SHOWN: usize = 100;

pub(super) struct Environment {
    cases: Option<u64>,
    scale: Option<f64>,
    pub seed: Option<u64>,
    time: Option<Duration>,
    shard: Option<Shard>,
    max_shrink_iters: Option<u64>,
    max_failures: Option<u64>,
    pub replay: Option<Token>,
    pub observations: Option<PathBuf>,
    pub persists: bool,
    pub is_verbose: bool,
}

impl Environment {
    /// The error names the variable, its value, and what it takes.
    pub fn read() -> Result<Self, String> {
        static CHECK: Once = Once::new();
        CHECK.call_once(|| print_uncaptured(&misspelt::warnings()));
        let positive = |text: &str| integer(text).filter(|&count| count > 0);
        let factor = |text: &str| number(text).filter(|&factor| factor > 0.0);
        Ok(Self {
            cases: variable("FORALL_CASES", "a whole number above 0, such as 10_000", positive)?,
            scale: variable("FORALL_SCALE", "a number above 0, such as 10 or 0.5", factor)?,
            seed: variable("FORALL_SEED", "a 64-bit whole number, such as 42 or 0x2A", seed)?,
            time: variable("FORALL_TIME", duration::TAKES, duration)?,
            shard: variable("FORALL_SHARD", "k/n with k from 1 to n, such as 1/4", shard)?,
            max_shrink_iters: variable(
                "FORALL_MAX_SHRINK_ITERS",
                "a whole number, or 0 for no shrinking",
                integer,
            )?,
            max_failures: variable(
                "FORALL_MAX_FAILURES",
                "a whole number above 0, such as 5",
                positive,
            )?,
            replay: explained("FORALL_REPLAY", |text| {
                Token::parse(text).map_err(|problem| format!("a report's token, and {problem}"))
            })?,
            observations: variable("FORALL_OBSERVE", "a folder", |text| Some(text.into()))?,
            persists: variable("FORALL_PERSIST", SWITCH, switch)?.unwrap_or(true),
            is_verbose: variable("FORALL_VERBOSE", SWITCH, switch)?.unwrap_or(false),
        })
    }

    /// Fills in what the options in the code leave open.
    pub fn plan(&self, options: &Runner) -> Plan {
        let mut plan = Runner {
            cases: options.cases.or(self.cases),
            seed: options.seed.or(self.seed),
            time: self.time.or(options.time),
            max_shrink_iters: self.max_shrink_iters.or(options.max_shrink_iters),
            max_failures: options
                .max_failures
                .or(self.max_failures.map(|it| it.try_into().unwrap_or(usize::MAX))),
            ..options.clone()
        }
        .plan();
        if let Some(scale) = self.scale.filter(|_| plan.cases > 0) {
            plan.cases = ((plan.cases as f64 * scale).round() as u64).max(1);
        }
        Plan { shard: self.shard.unwrap_or(plan.shard), ..plan }
    }
}

/// Far cheaper than [`Environment::read`].
pub(super) fn may_be_verbose() -> bool {
    env::var_os("FORALL_VERBOSE").is_some()
}

fn variable<T>(
    name: &str,
    takes: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, String> {
    explained(name, |text| parse(text).ok_or_else(|| takes.to_owned()))
}

/// The error of `parse` says what the variable takes.
fn explained<T>(
    name: &str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    debug_assert!(misspelt::NAMES.contains(&name));
    let value = env::var_os(name).unwrap_or_default();
    let value = value.to_string_lossy();
    match value.trim() {
        "" => Ok(None),
        text => parse(text).map(Some).map_err(|takes| refusal(name, &value, &takes)),
    }
}

fn refusal(name: &str, value: &str, takes: &str) -> String {
    let more = if value.chars().nth(LONGEST_SHOWN).is_some() { "..." } else { "" };
    format!("{name} is set to `{value:.LONGEST_SHOWN$}{more}`, but takes {takes}")
}

fn shard(text: &str) -> Option<Shard> {
    let (nth, count) = text.split_once('/')?;
    let nth = integer(nth.trim())?;
    let count = integer(count.trim())?;
    (1..=count).contains(&nth).then(|| Shard { first: nth - 1, count })
}

fn integer(text: &str) -> Option<u64> {
    text.replace('_', "").parse().ok()
}

fn number(text: &str) -> Option<f64> {
    text.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite())
}

fn seed(text: &str) -> Option<u64> {
    match text.to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(&digits.replace('_', ""), 16).ok(),
        None => integer(text),
    }
}

const SWITCH: &str = "1, 0, true or false";

fn switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}
