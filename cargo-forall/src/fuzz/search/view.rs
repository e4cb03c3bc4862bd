//! Shows the progress of fuzzing: as a live table on a terminal, and as plain lines anywhere else.

use std::collections::HashSet;
use std::mem;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;

use super::schedule::{Entry, Schedule};
use crate::report::fuzzing::{FuzzedProperty, State};
use crate::util::text::{count, excerpt};
use crate::util::{progress, terminal};

/// The most properties that the live table shows.
const MAX_ROWS: usize = 16;
/// Without a terminal, the first progress lines are printed after this long. The interval then doubles.
const FIRST_LOG_INTERVAL: Duration = Duration::from_secs(2);
/// Without a terminal, progress lines are printed at least this often.
const MAX_LOG_INTERVAL: Duration = Duration::from_secs(60);
const HEADING: &str = "               cases/s    edges   corpus  last find  property";

/// Prints the progress, the warnings and the failures of a fuzzing run.
pub struct View {
    /// The live table, or `None` if this view shows only warnings.
    table: Option<ProgressBar>,
    start: Instant,
    warnings: Mutex<HashSet<String>>,
}

/// What has been printed so far where there is no terminal.
#[derive(Default)]
pub struct LogState {
    /// The time, from the start of the run, at which the next progress lines are due.
    due: Duration,
    /// The number of cases that each property had at the last progress lines.
    cases: Vec<u64>,
}

impl View {
    pub fn new() -> Result<Self> {
        Ok(Self { table: Some(progress::panel()?), ..Self::warnings_only() })
    }

    /// A view that prints warnings, and leaves progress and failures for the caller to report.
    pub fn warnings_only() -> Self {
        Self { table: None, start: Instant::now(), warnings: Mutex::default() }
    }

    /// Prints the report of a property that has just failed, or the reason why it cannot be fuzzed.
    pub fn announce(&self, state: &State) -> Result<()> {
        if self.table.is_none() {
            return Ok(());
        }
        let text = state.text().unwrap_or_default().trim_end();
        progress::above(|| terminal::print(&format!("\n{text}\n\n")))
    }

    /// Prints a warning, unless the same one has been printed before.
    pub fn warn(&self, text: &str) {
        if self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(text.to_owned()) {
            progress::above(|| eprintln!("warning: {text}"));
        }
    }

    /// Redraws the live table or, if there is no terminal, prints progress lines when they are due.
    pub(super) fn show(&self, schedule: &Schedule, log: &mut LogState) {
        let Some(table) = &self.table else { return };
        let now = self.start.elapsed();
        let clock = humantime::format_duration(Duration::from_secs(now.as_secs())).to_string();
        if !table.is_hidden() {
            table.set_message(live_table(schedule, &clock));
        } else if now >= FIRST_LOG_INTERVAL.max(log.due) {
            log.due = now + now.min(MAX_LOG_INTERVAL);
            log.cases.resize(schedule.entries.len(), 0);
            for (Entry { results, .. }, logged_cases) in schedule.entries.iter().zip(&mut log.cases)
            {
                let has_run = mem::replace(logged_cases, results.cases) < results.cases;
                if has_run && results.state == State::Passing {
                    progress::stage(&clock, &log_line(results));
                }
            }
        }
    }
}

/// The text of the live table. If there are too many properties, it shows those that are running,
/// have failed, or have found something most recently.
fn live_table(schedule: &Schedule, clock: &str) -> String {
    let mut shown = Vec::from_iter(schedule.entries.iter().enumerate());
    shown.sort_by_key(|(_, entry)| {
        (entry.running.is_zero(), entry.is_open(), time_since_last_find(&entry.results))
    });
    shown.truncate(MAX_ROWS);
    shown.sort_by_key(|(index, _)| *index);
    let rows =
        String::from_iter(shown.iter().map(|(_, entry)| row(&activity(entry), &entry.results)));
    let all = Vec::from_iter(schedule.entries.iter().map(|entry| entry.results.clone()));
    format!("{HEADING}\n{rows}{clock}: {}. Ctrl-C ends the search", totals(&all))
}

fn log_line(property: &FuzzedProperty) -> String {
    format!(
        "{}: {} cases/s, {}, last find {:.1}s ago",
        property.name,
        property.speed(),
        count(property.edges() as usize, "edge"),
        time_since_last_find(property).as_secs_f64()
    )
}

fn time_since_last_find(property: &FuzzedProperty) -> Duration {
    property.time - property.last_find
}

fn activity(entry: &Entry) -> String {
    match &entry.results.state {
        State::Passing if entry.shrinking_slice.is_some() => "shrinking".to_owned(),
        State::Passing if entry.running.is_zero() => "waiting".to_owned(),
        State::Passing => "searching".to_owned(),
        state => state.to_string(),
    }
}

fn row(state: &str, property: &FuzzedProperty) -> String {
    format!(
        "{state:<10} {:>11} {:>8} {:>8} {:>9.1}s  {}\n",
        property.speed(),
        property.edges(),
        property.kept,
        time_since_last_find(property).as_secs_f64(),
        excerpt(&property.name, 200)
    )
}

fn totals(all: &[FuzzedProperty]) -> String {
    let failed = all.iter().filter(|property| matches!(property.state, State::Failed(_))).count();
    let cases = count(all.iter().map(|property| property.cases as usize).sum(), "case");
    format!("{failed} of {} failed, in {cases}", count_properties(all.len()))
}

/// A number followed by "property" or "properties".
pub fn count_properties(count: usize) -> String {
    format!("{count} {}", if count == 1 { "property" } else { "properties" })
}

/// The table that is printed when fuzzing has ended.
pub fn summary(all: &[FuzzedProperty]) -> String {
    let rows =
        String::from_iter(all.iter().map(|property| row(&property.state.to_string(), property)));
    format!("\n{HEADING}\n{rows}\n{}\n", totals(all))
}
