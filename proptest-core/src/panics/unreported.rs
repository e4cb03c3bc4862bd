//! Keeps the panics and failures that have not been reported yet, so that they are printed even if
//! the process dies.

use std::cell::RefCell;

use super::crash_reporter;
use super::panic::Panic;

/// A message is cut to this many characters.
const MAX_MESSAGE_CHARS: usize = 2000;

thread_local! {
    static RUN: RefCell<Option<Run>> = const { RefCell::new(None) };
}

/// The run that is in progress on a thread.
struct Run {
    name: Option<String>,
    seed: u64,
    /// The messages of the failures that the run has found and not yet reported.
    failures: String,
}

/// A guard that attributes this thread's unreported panics to one run. Dropping it restores the
/// enclosing run, if any.
pub(crate) struct Unreported(Option<Run>);

impl Unreported {
    pub fn begin(name: Option<String>, seed: u64) -> Self {
        Self(RUN.replace(Some(Run { name, seed, failures: String::new() })))
    }

    /// Adds a failure that has been found, but not yet shrunk and reported.
    pub fn add(&self, failure: &Panic) {
        RUN.with_borrow_mut(|run| {
            run.iter_mut().for_each(|run| run.failures += &paragraph(failure))
        });
        crash_reporter::set_message(&crash_message(&[]));
    }
}

impl Drop for Unreported {
    fn drop(&mut self) {
        if RUN.replace(self.0.take()).is_some_and(|run| !run.failures.is_empty()) {
            crash_reporter::set_message(&crash_message(&[]));
        }
    }
}

/// Tells the crash reporter which `panics` the hook is holding back. Once the run has a failure,
/// later panics are only its reruns, and are left out.
pub(super) fn hold(panics: &[Panic]) {
    if RUN.with_borrow(|run| run.as_ref().is_some_and(|run| run.failures.is_empty())) {
        crash_reporter::set_message(&crash_message(panics));
    }
}

/// Prints the unreported failures and `panics` directly, because the process is about to abort.
pub(super) fn print_now(panics: &[Panic]) {
    eprint!("{}", crash_message(panics));
    crash_reporter::set_message("");
}

fn crash_message(panics: &[Panic]) -> String {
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
    format!(
        "\n{}\n",
        Panic::new(format!("{:.MAX_MESSAGE_CHARS$}", panic.message), panic.location.clone())
    )
}
