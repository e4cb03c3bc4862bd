//! A line on the terminal that says how far a long run has come.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crate::report::print_uncaptured;

const PATIENCE: Duration = Duration::from_secs(2);
const INTERVAL: Duration = Duration::from_millis(200);
/// A line that wraps could not be erased.
const WIDTH: usize = 79;

pub(super) struct Progress {
    name: String,
    start: Instant,
    next: Duration,
}

impl Progress {
    pub fn on_terminal(name: &str) -> Option<Self> {
        let new = || Self { name: name.to_owned(), start: Instant::now(), next: PATIENCE };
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
        if self.next > PATIENCE {
            draw("");
        }
    }
}

/// Leaves the cursor at the start of the line, so that libtest's next line replaces it.
fn draw(line: &str) {
    print_uncaptured(&format!("\r{line}\x1b[K\r"));
}
