//! Prints a note about a case that has run for very long, while it still runs. If a CI job is then killed,
//! its log has the input.

use std::time::{Duration, Instant};

use forall_crash_handler::print;

use super::inquiry::{Inquiry, Question};
use super::run::Run;

/// The note about a slow case is printed once the case has run for this long.
const SLOW: Duration = Duration::from_secs(10);

/// Prints a note on a case that has just become slow, if there is one. The case is left running.
pub(super) fn report_any() {
    let now = Instant::now();
    let Some(run) = Run::all().iter().find(|run| run.observe(now, SLOW)).cloned() else { return };
    let Some(case) = run.running_case() else { return };
    print(&format!("\nnote: a case of {} is still running after {SLOW:?}.\n", run.subject()));
    let test = run.test.as_ref().filter(|test| test.is_only_block);
    let inquiry = Inquiry { seed: run.seed, case, question: Question::Arguments };
    if !test.is_some_and(|test| inquiry.ask(&test.target)) {
        print(&format!("{}\n", run.repeat_advice()));
    }
    let unreported = run.unreported();
    if !unreported.is_empty() {
        print(&format!("The run has yet to report this:\n{unreported}\n"));
    }
}
