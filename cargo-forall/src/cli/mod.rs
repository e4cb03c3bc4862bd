//! The commands and their options, as `clap` parses them. `main` gets them from
//! [`settings::command`]. The doc comments of the variants and fields here are the text of
//! `--help`.

pub mod mutator;
pub mod role;
pub mod settings;
mod write;

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, Args, Parser};
use forall_protocol::duration;
use forall_protocol::shard::Shard;
use glob::Pattern;

use mutator::Mutator;
pub use write::Write;

/// The factor of a bare `--more-cases`.
const DEFAULT_MORE_CASES: &str = "100";
/// The time of a bare `--hunt`.
const DEFAULT_HUNT_TIME: &str = "1m";
/// A longer time on the command line is cut to this one, so that no sum of times overflows.
const MAX_TIME: Duration = Duration::from_secs(u32::MAX as u64);

/// Writes properties, fuzzes them, shows what they run on, and grades your tests by planting bugs
#[derive(Parser)]
#[command(name = "cargo-forall", bin_name = "cargo forall", version, arg = verbose_flag())]
pub enum Command {
    /// Writes properties for the public API of a library, to tests/forall_properties.rs
    ///
    /// Running it again adds properties for new items, and keeps your edits.
    Write(Box<Write>),
    /// Plants bugs in a copy of your code, and says which ones the tests miss, and why
    ///
    /// Mutated code really runs. A sandbox protects your files from it, but not your servers.
    Mutate(Box<Mutate>),
    /// Joins the results of `mutate --shard` into one report
    Merge(Merge),
    /// Searches every property for a failure, guided by what its cases cover
    ///
    /// Exits with 0 if it found none, with 1 if it did, and with 2 if it could not search.
    Fuzz(Box<Fuzz>),
    /// Runs the properties, and draws a page of the cases that they ran on
    Report(Report),
}

/// The flag `--verbose`, which every command takes.
fn verbose_flag() -> Arg {
    let flag =
        Arg::new("verbose").short('v').long("verbose").global(true).action(ArgAction::SetTrue);
    flag.help("Logs each command that the tool runs")
}

impl Command {
    /// Adds the options that others imply, as `cargo test` does: a test name leaves the doctests
    /// out, and `--test-threads` sets the number of jobs.
    pub fn completed(mut self) -> Self {
        let (tests, packages) = match &mut self {
            Self::Mutate(options) => (&mut options.tests, &mut options.packages),
            Self::Fuzz(options) => (&mut options.tests, &mut options.packages),
            Self::Report(options) => (&mut options.tests, &mut options.packages),
            Self::Merge(_) | Self::Write(_) => return self,
        };
        packages.tests |= tests.filter.is_some() && packages.has_all_targets();
        tests.jobs = tests.jobs.or(tests.threads());
        self
    }
}

/// The options of `cargo forall mutate`.
#[derive(Args)]
pub struct Mutate {
    /// Lists the mutants, and builds nothing
    #[arg(long)]
    pub list: bool,
    /// Runs every test that reaches a mutant, to tell which test kills which
    #[arg(long)]
    pub matrix: bool,
    /// Tries survivors again, with FACTOR times the cases in each property [default: 100]
    #[arg(long, value_name = "FACTOR", num_args = 0..=1, default_missing_value = DEFAULT_MORE_CASES)]
    pub more_cases: Option<NonZeroU32>,
    /// Searches for the inputs that kill survivors, for TIME in all. Builds do not count [default:
    /// 1m]
    #[arg(long, value_name = "TIME", num_args = 0..=1, default_missing_value = DEFAULT_HUNT_TIME)]
    #[arg(value_parser = parse_time, conflicts_with = "more_cases")]
    pub hunt: Option<Duration>,
    /// Adds those inputs to forall-regressions/, where `cargo test` replays them
    #[arg(long, requires = "hunt")]
    pub save: bool,
    /// Reuses no verdict of an earlier run
    #[arg(long)]
    pub fresh: bool,
    /// Where verdicts are kept from run to run [default: target/forall/record]
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// How long the build of one mutant may take [default: by the usual build]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub build_timeout: Option<Duration>,
    /// Only the tests of this package [default: the mutated ones, and members that use them]
    #[arg(long, value_name = "NAME")]
    pub test_package: Vec<String>,
    /// The `min-score` of the settings, even if the command line overrides it. A shard passes it on
    /// to `merge`.
    #[arg(skip)]
    pub min_score_of_settings: Option<f64>,
    #[command(flatten)]
    pub outputs: Outputs,
    #[command(flatten)]
    pub mutants: Mutants,
    #[command(flatten)]
    pub tests: Tests,
    #[command(flatten)]
    pub test_limits: TestLimits,
    #[command(flatten)]
    pub sandbox: SandboxOptions,
    #[command(flatten)]
    pub packages: Packages,
}

/// The options of `cargo forall merge`.
#[derive(Args)]
pub struct Merge {
    /// The file `shard-K-of-N.json` of each shard
    #[arg(required = true, value_name = "FILE")]
    pub shards: Vec<PathBuf>,
    #[command(flatten)]
    pub outputs: Outputs,
}

/// The options of `cargo forall fuzz`.
#[derive(Args)]
pub struct Fuzz {
    /// How long to search in all, such as 30s or 1h30m. Builds do not count [default: until Ctrl-C]
    #[arg(long, value_parser = parse_time)]
    pub time: Option<Duration>,
    /// Where cases are kept from run to run [default: target/forall/corpus]
    #[arg(long, value_name = "FOLDER")]
    pub corpus: Option<PathBuf>,
    /// Dependencies whose code guides the search too, as that of the workspace does
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub instrument: Vec<String>,
    /// Files to start from, each a value for any property that takes text or bytes. May be repeated
    #[arg(long, value_name = "FOLDER")]
    pub samples: Vec<PathBuf>,
    /// Build with a sanitizer, which turns a misuse of memory into a failure
    #[arg(long, value_name = "KIND")]
    pub sanitizer: Option<Sanitizer>,
    /// Where to write the page [default: target/forall]
    #[arg(short, long, value_name = "FOLDER")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub tests: Tests,
    #[command(flatten)]
    pub test_limits: TestLimits,
    #[command(flatten)]
    pub sandbox: SandboxOptions,
    #[command(flatten)]
    pub packages: Packages,
}

/// The sanitizers that `cargo forall fuzz` can build with.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Sanitizer {
    /// AddressSanitizer: access out of bounds, use after free, and double free
    Address,
}

/// The options of `cargo forall report`.
#[derive(Args)]
pub struct Report {
    /// Where to write the page [default: target/forall]
    #[arg(short, long, value_name = "FOLDER")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub tests: Tests,
    #[command(flatten)]
    pub packages: Packages,
}

/// The options for the reports and the exit status, which `mutate` and `merge` share.
#[derive(Args, Clone)]
pub struct Outputs {
    /// Exits with 1 if under N percent of the mutants are killed
    #[arg(long, value_name = "N", value_parser = parse_percentage)]
    pub min_score: Option<f64>,
    /// Leaves the survivors that this lists out of the score. Copy its lines from survivors.txt
    #[arg(long, value_name = "FILE")]
    pub accepted: Option<PathBuf>,
    /// Annotates survivors in GitHub Actions, and adds summary.md to the summary of the job
    #[arg(long)]
    pub github: bool,
    /// Where to write the reports [default: target/forall]
    #[arg(short, long, value_name = "FOLDER")]
    pub output: Option<PathBuf>,
}

/// The options that choose which mutants are tried.
#[derive(Args)]
#[command(next_help_heading = "Which mutants")]
pub struct Mutants {
    /// Only in these files or folders: a path, the end of one, or a glob
    #[arg(short, long, value_name = "GLOB", num_args = 1..)]
    pub file: Vec<Pattern>,
    /// Not in these files
    #[arg(short, long, value_name = "GLOB", num_args = 1..)]
    pub exclude: Vec<Pattern>,
    /// Only in these functions or types, such as push, Stack or Stack::*_mut
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    pub function: Vec<Pattern>,
    /// Not in these functions or types
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    pub skip_function: Vec<Pattern>,
    /// Not calls of these functions, methods or macros, nor their arguments. Logging and capacity
    /// hints never get mutants
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    pub skip_call: Vec<Pattern>,
    /// Only on lines changed since you branched from this git revision, uncommitted and new files
    /// included
    #[arg(long, value_name = "REF")]
    pub since: Option<String>,
    /// Not those that need a build of their own, such as the mutants of constants
    #[arg(long)]
    pub no_rebuild: bool,
    /// Only the K-th of N parts, K from 1
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Only of these kinds
    #[arg(short, long, value_name = "NAME", value_delimiter = ',')]
    pub mutator: Vec<Mutator>,
    /// Not of these kinds
    #[arg(long, value_name = "NAME", value_delimiter = ',', hide_possible_values = true)]
    pub skip_mutator: Vec<Mutator>,
}

/// The options that choose which tests run, and how.
#[derive(Args, Default)]
#[command(next_help_heading = "Which tests, and how")]
pub struct Tests {
    /// Only the tests whose names contain this
    #[arg(value_name = "TESTNAME")]
    pub filter: Option<String>,
    /// Not the tests whose file or name contains this
    #[arg(long, value_name = "TEXT")]
    pub skip_test: Vec<String>,
    /// How many tests run at once [default: RUST_TEST_THREADS, or one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// For the tests, as in `cargo test -- --include-ignored`
    #[arg(last = true, value_name = "ARGUMENTS")]
    test_args: Vec<String>,
}

impl Tests {
    /// The arguments that `cargo test` would pass to each test program, except those that only
    /// change what the program prints. The tool parses that output, and so needs its usual form.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = Vec::from_iter(self.filter.clone());
        let mut given = self.test_args.iter();
        while let Some(word) = given.next() {
            match word.split_once('=').map_or((&**word, false), |(flag, _)| (flag, true)) {
                ("--format" | "--color", false) => _ = given.next(),
                ("--format" | "--color" | "--quiet" | "-q", _) => {}
                ("--nocapture" | "--no-capture" | "--show-output", _) => {}
                _ => arguments.push(word.clone()),
            }
        }
        arguments
    }

    /// The value of `--test-threads` among the tests' arguments, if it is there.
    fn threads(&self) -> Option<NonZeroUsize> {
        let words = self.test_args.iter().flat_map(|argument| argument.split('='));
        words.skip_while(|word| *word != "--test-threads").nth(1)?.parse().ok()
    }
}

/// The limits on the time and memory of a test, which `mutate` and `fuzz` share.
#[derive(Args, Clone, Copy, Hash)]
pub struct TestLimits {
    /// When a searched case counts as endless [default: 20s]. A mutant's test gets at least this
    /// long
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub timeout: Option<Duration>,
    /// How much memory a test may take
    #[arg(long, value_name = "MIB", default_value = "2048")]
    pub memory: NonZeroU32,
}

impl TestLimits {
    /// The memory limit of a test, in bytes.
    pub fn bytes(self) -> u64 {
        u64::from(self.memory.get()) << 20
    }
}

/// The options for the sandbox in which `write`, `mutate` and `fuzz` run tests.
#[derive(Args, Hash)]
pub struct SandboxOptions {
    /// A further folder that tests may write to. Mutated or fuzzed code may then delete its files
    #[arg(long, value_name = "FOLDER")]
    pub writable: Vec<PathBuf>,
    /// Accepts the risk that mutated or fuzzed code changes or deletes any of your files
    #[arg(long)]
    pub no_sandbox: bool,
}

/// The options that choose packages, targets and features, with the meanings that `cargo test`
/// gives them.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "As for cargo test")]
pub struct Packages {
    /// A package to work on
    #[arg(short, long, value_name = "NAME")]
    pub package: Vec<String>,
    /// All packages of the workspace
    #[arg(long, conflicts_with = "package")]
    pub workspace: bool,
    /// Only unit and integration tests, which saves building the doctests
    #[arg(long)]
    pub tests: bool,
    /// Only the unit tests of libraries, and those that --test names
    #[arg(long)]
    pub lib: bool,
    /// Only this integration test, and others that are named
    #[arg(long, value_name = "NAME")]
    pub test: Vec<String>,
    /// Features to turn on, with commas or spaces between them
    #[arg(short = 'F', long)]
    pub features: Vec<String>,
    /// Turns on all features
    #[arg(long)]
    pub all_features: bool,
    /// Leaves the default features off
    #[arg(long)]
    pub no_default_features: bool,
    /// Builds with the release profile
    #[arg(short, long, conflicts_with = "profile")]
    pub release: bool,
    /// Builds with this profile
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Does not use the network
    #[arg(long)]
    pub offline: bool,
    /// Fails if Cargo.lock is missing or out of date
    #[arg(long)]
    pub locked: bool,
    /// The path of Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Leaves out the settings in Cargo.toml
    #[arg(long, help_heading = None)]
    pub no_settings: bool,
}

impl Packages {
    /// The name of the cargo profile to build with.
    pub fn profile(&self) -> &str {
        self.profile.as_deref().unwrap_or(if self.release { "release" } else { "test" })
    }

    /// Whether no option narrows the targets, so that cargo tests all its default ones, doctests
    /// included.
    pub fn has_all_targets(&self) -> bool {
        !(self.tests || self.lib) && self.test.is_empty()
    }
}

fn parse_percentage(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    let percentage = number.filter(|number| (0.0..=100.0).contains(number));
    percentage.ok_or_else(|| "it takes a number from 0 to 100".to_owned())
}

fn parse_time(text: &str) -> Result<Duration, String> {
    let time = duration::parse(text).ok_or_else(|| format!("it takes {}", duration::EXPECTED))?;
    Ok(time.min(MAX_TIME))
}
