//! Keeps the panics and failures that have not been reported yet, so that they can be printed even if
//! the process dies or a case never ends. `entry::watchdog` prints them.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use super::panic::Panic;

/// A message is cut to this many characters.
const MAX_MESSAGE_CHARS: usize = 2000;

thread_local! {
    /// The messages of the failures that this thread's innermost run has found and not yet reported, or
    /// `None` outside any run.
    static FAILURES: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The unreported messages of each thread that has any, where other threads can read them.
static PUBLISHED: Mutex<Vec<(ThreadId, String)>> = Mutex::new(Vec::new());

/// A guard that attributes this thread's unreported failures to one run. Dropping it restores the
/// enclosing run, if any.
pub(crate) struct Unreported(Option<String>);

impl Unreported {
    pub fn begin() -> Self {
        Self(FAILURES.replace(Some(String::new())))
    }

    /// Adds a failure that has been found, but not yet shrunk and reported.
    pub fn add(&self, failure: &Panic) {
        FAILURES
            .with_borrow_mut(|failures| *failures.get_or_insert_default() += &paragraph(failure));
        publish(&[]);
    }

    /// The failures of the run on `thread` that have not been reported, or else the panics of its running
    /// case. Each is a paragraph, with a line break before and after it. The text is empty if there are none.
    pub fn text_of(thread: ThreadId) -> String {
        let published = published();
        let own = published.iter().find(|(owner, _)| *owner == thread);
        own.map(|(_, text)| text.clone()).unwrap_or_default()
    }
}

impl Drop for Unreported {
    fn drop(&mut self) {
        if FAILURES.replace(self.0.take()).is_some_and(|failures| !failures.is_empty()) {
            publish(&[]);
        }
    }
}

/// Publishes the `panics` that the hook is holding back. Once the run has a failure, later panics are
/// only its reruns, and are left out.
pub(super) fn hold(panics: &[Panic]) {
    if FAILURES.with_borrow(|failures| failures.as_ref().is_some_and(String::is_empty)) {
        publish(panics);
    }
}

/// Prints the unreported failures and `panics` directly, because the process is about to abort.
pub(super) fn print_now(panics: &[Panic]) {
    eprint!("{}", text(panics));
    set_published(String::new());
}

fn publish(panics: &[Panic]) {
    set_published(text(panics));
}

fn set_published(text: String) {
    let own = thread::current().id();
    let mut published = published();
    published.retain(|(owner, _)| *owner != own);
    if !text.is_empty() {
        published.push((own, text));
    }
}

fn published() -> MutexGuard<'static, Vec<(ThreadId, String)>> {
    PUBLISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn text(panics: &[Panic]) -> String {
    let failures = FAILURES.with_borrow(Option::clone).unwrap_or_default();
    panics.iter().fold(failures, |text, panic| text + &paragraph(panic))
}

fn paragraph(panic: &Panic) -> String {
    format!(
        "\n{}\n",
        Panic::new(format!("{:.MAX_MESSAGE_CHARS$}", panic.message), panic.location.clone())
    )
}
