//! Shows how far a long run has come: in a line that is redrawn on a terminal, or else in one note.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

use crate::engine::triage::TriageOptions;
use crate::panics::Unreported;
use crate::platform::Instant;
use crate::report::print_uncaptured;

/// A run shows no progress line until it has lasted this long.
const INITIAL_DELAY: Duration = Duration::from_secs(2);
const INTERVAL: Duration = Duration::from_millis(200);
/// The most characters in the line. A line that wrapped could not be erased.
const WIDTH: usize = 79;

pub(super) struct Progress {
    name: String,
    start: Instant,
    /// The time from `start` at which the line is next to be updated.
    next: Duration,
}

impl Progress {
    /// Starts timing the test `name`. Returns `None` if standard error is not a terminal.
    pub fn on_terminal(name: &str) -> Option<Self> {
        let new = || Self { name: name.to_owned(), start: Instant::now(), next: INITIAL_DELAY };
        io::stderr().is_terminal().then(new)
    }

    pub fn is_due(&self) -> bool {
        self.start.elapsed() >= self.next
    }

    pub fn show(&mut self, status: &str) {
        let elapsed = self.start.elapsed();
        self.next = elapsed + INTERVAL;
        let line = format!("{}: {status} ({} s)", self.name, elapsed.as_secs());
        draw(&String::from_iter(line.chars().skip(line.chars().count().saturating_sub(WIDTH))));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.next > INITIAL_DELAY {
            draw("");
        }
    }
}

/// A note for logs, which says that a test has failed and is still being shrunk. A job that is killed
/// meanwhile would otherwise show nothing of the failure.
pub(super) struct ShrinkNotice<'a> {
    name: &'a str,
    limit: Duration,
    /// The file that failures are saved to, or `None` if they are not saved.
    file: Option<String>,
    /// When shrinking began, or `None` if it has not.
    start: Option<Instant>,
    is_printed: bool,
}

impl<'a> ShrinkNotice<'a> {
    pub fn new(name: &'a str, options: &TriageOptions) -> Self {
        let file = options.store.as_ref().map(|store| store.file.relative_path.clone());
        Self { name, limit: options.shrink_time, file, start: None, is_printed: false }
    }

    /// Called before each shrink candidate. Prints the note once, when shrinking has lasted a while.
    pub fn print_if_due(&mut self) {
        if self.is_printed || self.start.get_or_insert_with(Instant::now).elapsed() < INITIAL_DELAY
        {
            return;
        }
        self.is_printed = true;
        let Self { name, limit, .. } = self;
        let failures = Unreported::text_of(thread::current().id());
        let message = failures.trim().lines().next().unwrap_or_default();
        let file =
            self.file.as_ref().map(|file| format!(" Its case is in {file}.")).unwrap_or_default();
        print_uncaptured(&format!(
            "note: `{name}` has failed ({message:.200}), and is shrinking for up to {limit:?}.{file}\n"
        ));
    }
}

/// Draws `line`, and leaves the cursor at its start, so that libtest's next line replaces it.
fn draw(line: &str) {
    print_uncaptured(&format!("\r{line}\x1b[K\r"));
}
