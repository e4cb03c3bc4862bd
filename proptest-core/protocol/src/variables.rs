//! Every environment variable that forall reads or sets.
//!
//! Users set the `FORALL_*` variables. Each is a [`Variable`], which has the only parser of its
//! value, so the library and the tool cannot read it differently. The `__FORALL_*` variables in
//! [`internal`] pass information between forall's own processes.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use crate::duration;
use crate::shard::{self, Shard};
use crate::text::parse_integer;

/// An error message quotes at most this many characters of an invalid value.
const MAX_QUOTED_CHARS: usize = 100;
const EXPECTED_SWITCH: &str = "1, 0, true or false";

/// The number of cases that must pass, for properties that do not give their own.
pub const CASES: Variable<u64> =
    Variable::new("FORALL_CASES", "a whole number above 0, such as 10_000", parse_positive);
/// The number of distinct failures after which a run stops searching.
pub const MAX_FAILURES: Variable<u64> =
    Variable::new("FORALL_MAX_FAILURES", "a whole number above 0, such as 5", parse_positive);
/// The number of candidates that the shrinker may try.
pub const MAX_SHRINK_ITERS: Variable<u64> = Variable::new(
    "FORALL_MAX_SHRINK_ITERS",
    "a whole number, or 0 for no shrinking",
    parse_integer,
);
/// How long each failure may be shrunk.
pub const MAX_SHRINK_TIME: Variable<Duration> =
    Variable::new("FORALL_MAX_SHRINK_TIME", duration::EXPECTED, duration::parse);
/// The folder in which to write a line of JSON for each case.
pub const OBSERVE: Variable<PathBuf> =
    Variable::new("FORALL_OBSERVE", "a folder", |text| Some(text.into()));
/// Whether failures are saved to `forall-regressions/` and replayed from there.
pub const PERSIST: Variable<bool> = Variable::new("FORALL_PERSIST", EXPECTED_SWITCH, parse_switch);
/// The replay token of the only case to run. The library parses the token itself.
pub const REPLAY: Variable<String> =
    Variable::new("FORALL_REPLAY", "a report's token", |text| Some(text.into()));
/// The factor by which every property's number of cases is multiplied.
pub const SCALE: Variable<f64> =
    Variable::new("FORALL_SCALE", "a number above 0, such as 10 or 0.5", parse_factor);
/// The seed of the random cases, for properties that do not give their own.
pub const SEED: Variable<u64> =
    Variable::new("FORALL_SEED", "a 64-bit whole number, such as 42 or 0x2A", parse_seed);
/// The part of each property's cases that this process runs.
pub const SHARD: Variable<Shard> =
    Variable::new("FORALL_SHARD", shard::EXPECTED, |text| text.parse().ok());
/// How long each property runs, instead of for a number of cases.
pub const TIME: Variable<Duration> =
    Variable::new("FORALL_TIME", duration::EXPECTED, duration::parse);
/// Whether every case is printed before it runs.
pub const VERBOSE: Variable<bool> = Variable::new("FORALL_VERBOSE", EXPECTED_SWITCH, parse_switch);

/// The names of all the variables that users may set.
pub const PUBLIC_NAMES: [&str; 12] = [
    CASES.name,
    MAX_FAILURES.name,
    MAX_SHRINK_ITERS.name,
    MAX_SHRINK_TIME.name,
    OBSERVE.name,
    PERSIST.name,
    REPLAY.name,
    SCALE.name,
    SEED.name,
    SHARD.name,
    TIME.name,
    VERBOSE.name,
];

/// The names of the variables that one of forall's processes sets for another.
pub mod internal {
    /// Set by a test for its child process: the `forall!` block whose cases the child is to run.
    pub const CHILD: &str = "__FORALL_CHILD";
    /// Set by a test's watchdog, along with [`CHILD`]: the file that says which case the child is to look into.
    pub const INQUIRY: &str = "__FORALL_INQUIRY";

    /// Set by `cargo forall mutate` for a test: the folder under which the absolute paths of the
    /// original sources are mirrored. The library reads its dictionary from the originals.
    pub const COPY: &str = "__FORALL_COPY";
    /// Set by the tool for a test: saved cases are replayed even though `FORALL_PERSIST` is 0.
    pub const REPLAYS: &str = "__FORALL_REPLAYS";
    /// Set by `cargo forall mutate` for a test: the file that receives [`crate::results`].
    pub const RESULTS: &str = "__FORALL_RESULTS";
    /// Set by `cargo forall mutate` for a test: the memory-mapped file that says which mutant is on.
    pub const SWITCH: &str = "__FORALL_SWITCH";
    /// Set by `cargo forall write` for a test: the file that receives its [failures](crate::trial).
    pub const TRIAL: &str = "__FORALL_TRIAL";
    /// Set by the tool for a fuzz worker: its [`JobFolder`](crate::fuzz::JobFolder).
    pub const JOB: &str = "__FORALL_JOB";
    /// Set by the tool for a test: the folder that holds the corpus of each property of its package,
    /// for the current build configuration. The folder above it holds the cases that all configurations share.
    pub const CORPUS: &str = "__FORALL_CORPUS";

    /// Set by `cargo forall mutate --hunt` for a test: the [`Step`](crate::hunt::Step) that it is to take.
    pub const HUNT: &str = "__FORALL_HUNT";
    /// Set by `cargo forall mutate --hunt` for a test: the folder in which cases that kill a mutant are saved.
    pub const FINDINGS: &str = "__FORALL_FINDINGS";

    /// Set by the tool for itself as cargo's test runner: the folder in which to record how each
    /// test program would have been started.
    pub const KEEP: &str = "__FORALL_KEEP";
    /// Set by the tool for itself as rustdoc's test runner: the program of the merged doctests.
    pub const MERGED: &str = "__FORALL_MERGED";
    /// Set by the tool for itself as rustc's wrapper: the user's own wrapper, to be called in turn.
    pub const WRAPPER: &str = "__FORALL_WRAPPER";
    /// Set by the tool for itself as rustc's wrapper: the folder of the compiled coverage sensor.
    pub const SENSOR: &str = "__FORALL_SENSOR";
    /// Set by the tool for itself as rustc's wrapper: the packages whose coverage guides the fuzzer.
    pub const GUIDES: &str = "__FORALL_GUIDES";
    /// Set by the tool for itself as rustc's wrapper: the packages whose line coverage is reported.
    pub const COUNTED: &str = "__FORALL_COUNTED";
}

/// An environment variable that users may set, and the parser of its value.
pub struct Variable<T> {
    /// The name of the variable, such as `FORALL_CASES`.
    pub name: &'static str,
    /// What a valid value looks like, worded to follow "takes" in an error message.
    expected: &'static str,
    parser: fn(&str) -> Option<T>,
}

impl<T> Variable<T> {
    const fn new(
        name: &'static str,
        expected: &'static str,
        parser: fn(&str) -> Option<T>,
    ) -> Self {
        Self { name, expected, parser }
    }

    /// Parses the variable's value in this process, as [`Self::parse`] does. Returns `Ok(None)` if
    /// the variable is not set.
    pub fn read(&self) -> Result<Option<T>, String> {
        self.parse(&env::var_os(self.name).unwrap_or_default())
    }

    /// Parses a value of the variable, ignoring spaces around it. A blank value counts as not set,
    /// and gives `Ok(None)`. The error names the variable, its value, and what would be valid.
    pub fn parse(&self, value: &OsStr) -> Result<Option<T>, String> {
        let value = value.to_string_lossy();
        match value.trim() {
            "" => Ok(None),
            text => (self.parser)(text).map(Some).ok_or_else(|| self.invalid(&value)),
        }
    }

    /// The error message for a `value` that the variable does not accept.
    pub fn invalid(&self, value: &str) -> String {
        let Self { name, expected, .. } = self;
        let more = if value.chars().nth(MAX_QUOTED_CHARS).is_some() { "..." } else { "" };
        format!("{name} is set to `{value:.MAX_QUOTED_CHARS$}{more}`, but takes {expected}")
    }
}

fn parse_positive(text: &str) -> Option<u64> {
    parse_integer(text).filter(|&number| number > 0)
}

fn parse_factor(text: &str) -> Option<f64> {
    text.replace('_', "").parse().ok().filter(|&factor: &f64| factor.is_finite() && factor > 0.0)
}

fn parse_seed(text: &str) -> Option<u64> {
    match text.to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(&digits.replace('_', ""), 16).ok(),
        None => parse_integer(text),
    }
}

fn parse_switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

#[test]
fn values_are_read_as_people_type_them() {
    assert_eq!(SCALE.parse("1_000".as_ref()), Ok(Some(1000.0)));
    assert_eq!(PERSIST.parse(" 0".as_ref()), Ok(Some(false)));
    assert_eq!(SEED.parse("0X2a\r".as_ref()), Ok(Some(42)));
    assert_eq!(CASES.parse("  ".as_ref()), Ok(None));
    let error = CASES.parse("0".as_ref()).unwrap_err();
    assert!(error.starts_with("FORALL_CASES is set to `0`, but takes a whole number"), "{error}");
}
