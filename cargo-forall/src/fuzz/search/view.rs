//! What the user sees of a search: a live table on a terminal, and plain lines in a log.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;

use super::schedule::{Board, Row};
use crate::report::fuzzing::{FuzzedProperty, State};
use crate::util::text::{count, excerpt};
use crate::util::{progress, terminal};

/// How many properties the live table has room for.
const MOST_ROWS: usize = 16;
/// A log gets lines after this long, and then ever more seldom, down to once a minute.
const FIRST_LINES: Duration = Duration::from_secs(2);
const HEADING: &str = "               cases/s    edges   corpus  last find  property";

pub struct View {
    panel: ProgressBar,
    start: Instant,
    warnings: Mutex<HashSet<String>>,
    announces: bool,
}

#[derive(Default)]
pub struct Log {
    /// When its next lines are, and how many cases each property had at the last.
    due: Duration,
    cases: Vec<u64>,
}

impl View {
    pub fn new() -> Result<Self> {
        Ok(Self {
            panel: progress::panel()?,
            start: Instant::now(),
            warnings: Mutex::default(),
            announces: true,
        })
    }

    /// One that leaves it to the caller to tell of failures.
    pub fn discreet() -> Result<Self> {
        Ok(Self { announces: false, ..Self::new()? })
    }

    pub fn announce(&self, state: &State) -> Result<()> {
        let text = state.text().unwrap_or_default().trim_end();
        if self.announces {
            progress::above(|| terminal::print(&format!("\n{text}\n\n")))
        } else {
            Ok(())
        }
    }

    /// Unless it has been said.
    pub fn warn(&self, text: &str) {
        if self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(text.to_owned()) {
            progress::above(|| eprintln!("warning: {text}"));
        }
    }

    pub fn show(&self, board: &Board, Log { due, cases }: &mut Log) {
        let now = self.start.elapsed();
        let clock = humantime::format_duration(Duration::from_secs(now.as_secs()));
        if !self.panel.is_hidden() {
            let mut rows = Vec::from_iter(board.rows.iter().enumerate());
            rows.sort_by_key(|(_, row)| {
                (row.pending.is_zero(), row.is_open(), stall(&row.searched))
            });
            rows.truncate(MOST_ROWS);
            rows.sort_by_key(|(index, _)| *index);
            let lines =
                String::from_iter(rows.iter().map(|(_, row)| line(&activity(row), &row.searched)));
            let all = Vec::from_iter(board.rows.iter().map(|row| row.searched.clone()));
            self.panel.set_message(format!(
                "{HEADING}\n{lines}{clock}: {}. Ctrl-C ends the search",
                totals(&all)
            ));
        } else if now >= FIRST_LINES.max(*due) {
            *due = now + now.min(Duration::from_secs(60));
            cases.resize(board.rows.len(), 0);
            for (Row { searched: it, .. }, cases) in board.rows.iter().zip(cases) {
                if std::mem::replace(cases, it.cases) < it.cases && it.state == State::Passing {
                    let speed = it.speed();
                    let edges = it.edges();
                    let stall = stall(it).as_secs_f64();
                    let text = format!(
                        "{}: {speed} cases/s, {edges} edges, last find {stall:.1}s ago",
                        it.name
                    );
                    progress::stage(&clock.to_string(), &text);
                }
            }
        }
    }
}

/// How long it has been searched since its last find.
fn stall(property: &FuzzedProperty) -> Duration {
    property.time - property.last_find
}

fn activity(row: &Row) -> String {
    match &row.searched.state {
        State::Passing if row.inquest.is_some() => "shrinking".to_owned(),
        State::Passing if row.pending.is_zero() => "waiting".to_owned(),
        State::Passing => "searching".to_owned(),
        state => state.to_string(),
    }
}

fn line(state: &str, it: &FuzzedProperty) -> String {
    let speed = it.speed();
    let edges = it.edges();
    let stall = stall(it).as_secs_f64();
    format!(
        "{state:<10} {speed:>11} {edges:>8} {:>8} {stall:>9.1}s  {}\n",
        it.kept,
        excerpt(&it.name, 200)
    )
}

fn totals(all: &[FuzzedProperty]) -> String {
    let failed = all.iter().filter(|it| matches!(it.state, State::Failed(_))).count();
    let cases = count(all.iter().map(|it| it.cases as usize).sum(), "case");
    format!("{failed} of {} failed, in {cases}", properties(all.len()))
}

pub fn properties(count: usize) -> String {
    format!("{count} {}", if count == 1 { "property" } else { "properties" })
}

pub fn summary(all: &[FuzzedProperty]) -> String {
    let lines = String::from_iter(all.iter().map(|it| line(&it.state.to_string(), it)));
    format!("\n{HEADING}\n{lines}\n{}\n", totals(all))
}
