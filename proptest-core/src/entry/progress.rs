//! A line on the terminal that shows how far a long run has come.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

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

/// Draws `line`, and leaves the cursor at its start, so that libtest's next line replaces it.
fn draw(line: &str) {
    print_uncaptured(&format!("\r{line}\x1b[K\r"));
}
