//! The result of a run, as data and as text. The engine fills in a [`Report`], and the entry points
//! print it or return it to the user.

mod binding;
mod chart;
mod classes;
mod counterexample;
pub(crate) mod difference;
mod failure;
pub(crate) mod layout;
pub(crate) mod outline;
pub(crate) mod placeholders;
mod pretty;
mod render;
mod rules;
mod tally;
mod words;

use std::sync::{Mutex, PoisonError};

use crate::panics::Panic;
use classes::Classes;
use tally::Tally;

pub(crate) use crate::platform::print_uncaptured;
pub use binding::Binding;
pub use classes::{Class, Cover};
pub(crate) use classes::{Hits, Mark};
pub(crate) use failure::{Cutoff, FailureMode, LeakedState, Origin, SearchMethod};
pub use failure::{Failure, FailureKind};
pub(crate) use forall_protocol::text::Count;
pub(crate) use rules::{RuleCount, Rules};
pub(crate) use words::short;

/// A report keeps this many warnings. Any further ones are only counted.
const MAX_WARNINGS: usize = 10;

/// How much of its domain a run has tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Only a sample of the domain's cases ran.
    Sample,
    /// Every case of the domain ran, and this is their number.
    Whole(u64),
    /// Every case in this shard's part of the domain ran.
    Part,
}

/// The numbers of valid and of rejected cases at some point in a run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub valid: u64,
    pub rejected: u64,
}

/// The result of a run. Its `Display` text is what a failing test prints.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let report = Runner::new().check(any::<u64>(), |n| n.rotate_left(64) == n);
/// report.assert_passed();
/// assert_eq!(report.to_string(), "OK, passed 256 cases");
/// ```
#[derive(Clone, Debug)]
#[must_use = "a runner does not panic on a failure; call `assert_passed`, or look at the report"]
pub struct Report {
    pub(crate) name: Option<String>,
    /// The generic function that holds the property, with its generic arguments, if it is generic.
    pub(crate) instance: Option<String>,
    /// Whether the body makes futures, and so may depend on a runtime.
    pub(crate) is_async: bool,
    pub(crate) seed: u64,
    /// A hash of the constants that were taken from the crate's sources, on which the seed's cases also
    /// depend. It is `None` if there were none, or the run has no failure to report.
    pub(crate) dictionary_fingerprint: Option<u32>,
    /// The number of generated cases that were valid. Examples and saved cases are not included.
    pub(crate) cases: u64,
    /// The number of examples and saved cases that failed.
    pub(crate) given_failures: u64,
    pub(crate) extent: Extent,
    /// The limit on preemptions under which schedules were enumerated, if any were.
    pub(crate) preemptions: Option<usize>,
    pub(crate) classes: Classes,
    rules: Vec<Rules>,
    /// The highest score of each `target!`, with the text of its expression.
    pub(crate) scores: Vec<(String, f64)>,
    /// The number of rejected cases for each reason.
    pub(crate) rejections: Tally,
    /// The number of saved cases that were replayed and passed.
    pub(crate) saved_cases: u64,
    /// The number of samples that passed.
    pub(crate) samples: u64,
    /// True if only the case of a replay token ran.
    pub(crate) is_replay: bool,
    pub(crate) failures: Vec<Failure>,
    /// The further failures that turned up during shrinking, beyond `max_failures`. They are
    /// listed, but not shrunk.
    pub(crate) unshrunk: Vec<Panic>,
    /// The first panic that a case caught itself without failing, and the number of cases that did
    /// so.
    caught: Option<(Panic, u64)>,
    warnings: Vec<String>,
    more_warnings: u64,
}

impl Report {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            name: None,
            instance: None,
            is_async: false,
            seed,
            dictionary_fingerprint: None,
            cases: 0,
            given_failures: 0,
            extent: Extent::Sample,
            preemptions: None,
            classes: Classes::default(),
            rules: Vec::new(),
            scores: Vec::new(),
            rejections: Tally::default(),
            saved_cases: 0,
            samples: 0,
            is_replay: false,
            failures: Vec::new(),
            unshrunk: Vec::new(),
            caught: None,
            warnings: Vec::new(),
            more_warnings: 0,
        }
    }

    /// The report of a run that could not start.
    pub(crate) fn misuse(message: String) -> Self {
        Self { failures: vec![*Failure::misuse(message)], ..Self::new(0) }
    }

    /// Adds a failure that has no counterexample, such as too many rejections.
    pub(crate) fn abort(&mut self, failure: Failure) {
        self.failures.push(Failure { after: self.counts(), ..failure });
    }

    pub(crate) fn counts(&self) -> Counts {
        Counts { valid: self.cases, rejected: self.rejected() }
    }

    /// Counts a case that caught `panic` itself, and did not fail.
    pub(crate) fn count_caught(&mut self, panic: &Panic) {
        self.caught.get_or_insert_with(|| (panic.clone(), 0)).1 += 1;
    }

    /// Turns the note about caught panics into an ordinary warning, so that it is printed even when
    /// the test passes.
    pub(crate) fn promote_caught_warning(&mut self) {
        if let Some(warning) = self.caught_warning() {
            self.caught = None;
            self.warn(warning);
        }
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if self.warnings.contains(&warning) {
            return;
        }
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        } else {
            self.more_warnings += 1;
        }
    }

    /// Prints the warnings past libtest's capture, and removes them from the report.
    pub(crate) fn print_warnings(&mut self) {
        self.warnings().for_each(|warning| warn_once(&warning));
        self.warnings.clear();
        self.more_warnings = 0;
    }

    /// Whether there is no [`failure`](Self::failure).
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// The number of valid cases that ran, including those that failed.
    pub fn cases(&self) -> u64 {
        self.cases + self.given_failures
    }

    /// The number of cases that a strategy or an `assume!` rejected.
    pub fn rejected(&self) -> u64 {
        self.rejections.total()
    }

    /// Whether every case of the domain ran.
    pub fn exhausted(&self) -> bool {
        matches!(self.extent, Extent::Whole(_))
    }

    /// The classes that `classify!` and `cover!` named, and then those of each `collect!`, with the
    /// most common first.
    ///
    /// ```
    /// use proptest_core::prelude::*;
    ///
    /// let report = Runner::new().check(0..8, |n| classify!(n < 2, "small"));
    /// let class = report.classes().next().unwrap();
    /// assert_eq!((class.label(), class.count(), class.percent()), ("small", 2, 25.0));
    /// ```
    pub fn classes(&self) -> impl Iterator<Item = Class<'_>> {
        self.classes.among(self.cases).into_iter()
    }

    /// The seed that repeats this run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Why the run did not pass, whether for a counterexample or [another reason](FailureKind).
    /// It is the first of the [`failures`](Self::failures).
    pub fn failure(&self) -> Option<&Failure> {
        self.failures.first()
    }

    /// All the distinct failures, simplest first. There are several only if
    /// [`max_failures`](crate::Runner::max_failures) allows it.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// Panics with the report's text, unless the run passed.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }
}

/// Prints a warning past libtest's capture, unless this process has already printed the same one.
pub(crate) fn warn_once(warning: &str) {
    static PRINTED: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut printed = PRINTED.lock().unwrap_or_else(PoisonError::into_inner);
    if !printed.iter().any(|known| known == warning) {
        printed.push(warning.to_owned());
        print_uncaptured(&format!("warning: {warning}\n"));
    }
}
