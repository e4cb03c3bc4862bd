//! What the user is told if the process dies while we hold back a panic or a failure.

use std::cell::RefCell;

use super::panic::Panic;
use super::witness;

/// How many characters of a message are kept.
const LONGEST: usize = 2000;

thread_local! {
    static RUN: RefCell<Option<Run>> = const { RefCell::new(None) };
}

struct Run {
    name: Option<String>,
    seed: u64,
    failures: String,
}

/// Makes the words of this thread those of a run, for as long as it lives.
pub(crate) struct LastWords(Option<Run>);

impl LastWords {
    pub fn begin(name: Option<String>, seed: u64) -> Self {
        Self(RUN.replace(Some(Run { name, seed, failures: String::new() })))
    }

    /// Adds a failure, which is yet to be run again and shrunk.
    pub fn add(&self, failure: &Panic) {
        RUN.with_borrow_mut(|run| {
            run.iter_mut().for_each(|run| run.failures += &paragraph(failure))
        });
        witness::leave(&words(&[]));
    }
}

impl Drop for LastWords {
    fn drop(&mut self) {
        if RUN.replace(self.0.take()).is_some_and(|run| !run.failures.is_empty()) {
            witness::leave(&words(&[]));
        }
    }
}

/// The hook now holds back these `panics`. Once a run has a failure, that says enough.
pub(super) fn hold(panics: &[Panic]) {
    if RUN.with_borrow(|run| run.as_ref().is_some_and(|run| run.failures.is_empty())) {
        witness::leave(&words(panics));
    }
}

/// The process is about to abort, and there is still time to speak for ourselves.
pub(super) fn say(panics: &[Panic]) {
    eprint!("{}", words(panics));
    witness::leave("");
}

fn words(panics: &[Panic]) -> String {
    RUN.with_borrow(|run| {
        let failures = run.as_ref().map_or("", |run| &run.failures);
        let all = panics.iter().fold(failures.to_owned(), |all, panic| all + &paragraph(panic));
        match run {
            Some(Run { name: Some(name), seed, .. }) if !all.is_empty() => format!(
                "\nThe process ended before the property `{name}` could report this:\n{all}\n\
                 To see the case, repeat the run with FORALL_SEED={seed:#x} FORALL_VERBOSE=1. \
                 To have it shrunk, use `#[property(isolate)]`.\n"
            ),
            Some(Run { seed, .. }) if !all.is_empty() => format!(
                "\nThe process ended before a `Runner` could report this:\n{all}\n\
                 Repeat the run with seed {seed:#x}.\n"
            ),
            _ => all,
        }
    })
}

fn paragraph(panic: &Panic) -> String {
    format!("\n{}\n", Panic::new(format!("{:.LONGEST$}", panic.message), panic.place.clone()))
}
