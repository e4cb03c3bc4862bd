//! What a case says of itself, as with `classify!` and `cover!`.

use std::fmt::{self, Debug, Write};

use forall_protocol::wire;

use super::stray::case_for;
use super::{Case, Verdict};
use crate::generate::Pace;
use crate::panics::Panic;
use crate::report::{Mark, Rules};
use crate::source::Reject;

/// How many characters of a label are kept.
const LONGEST_LABEL: usize = 200;

#[derive(Clone, Default)]
pub(crate) struct Marks {
    pub classes: Vec<Mark>,
    /// For each run of a state machine.
    pub rules: Vec<Rules>,
    pub threads: Threads,
    /// Of all its schedules.
    pub pace: Pace,
    pub preemptions: u64,
    /// The first panic that its own code caught.
    pub caught: Option<Panic>,
}

wire!(struct Marks { classes, rules, threads, pace, preemptions, caught });

/// What a case has done with threads.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Threads {
    #[default]
    None,
    /// These four are under a schedule.
    NeverPreempted,
    Scheduled,
    /// One could not be preempted, as it was unwinding.
    Unwound,
    /// Others ran while one was unwinding. That may leave this thread unfit for another case.
    Entangled,
    /// These two are real.
    Apart,
    Overlapped,
}

wire!(
    enum Threads {
        None,
        NeverPreempted,
        Scheduled,
        Unwound,
        Entangled,
        Apart,
        Overlapped,
    }
);

impl Marks {
    pub fn add_threads(&mut self, threads: Threads) {
        self.threads = self.threads.max(threads);
    }

    /// Whether it may pass after it has failed.
    pub fn is_race(&self) -> bool {
        self.threads >= Threads::Apart
    }
}

/// A fixed label is listed even if no case has it.
#[track_caller]
pub fn classify(holds: bool, label: fmt::Arguments<'_>) {
    if let Some(case) = case_for("classify!").filter(|_| holds || label.as_str().is_some()) {
        mark(&case, None, label, holds, None);
    }
}

/// What `collect!` expands to.
#[track_caller]
pub fn collect(expression: &'static str, value: &dyn Debug) {
    if let Some(case) = case_for("collect!") {
        mark(&case, Some(expression), format_args!("{value:?}"), true, None);
    }
}

/// What `cover!` expands to.
#[track_caller]
pub fn cover(key: u64, percent: f64, holds: bool, label: fmt::Arguments<'_>) {
    match case_for("cover!") {
        Some(case) if (0.0..=100.0).contains(&percent) => {
            mark(&case, None, label, holds, Some((key, percent)))
        }
        Some(case) => case.latch(Verdict::Rejected(Reject::misuse(format!(
            "`cover!` takes a percentage from 0 to 100, and \"{label}\" has {percent}"
        )))),
        None => {}
    }
}

fn mark(
    case: &Case,
    table: Option<&str>,
    label: fmt::Arguments<'_>,
    holds: bool,
    cover: Option<(u64, f64)>,
) {
    let mut short = Short(String::new(), LONGEST_LABEL);
    if short.write_fmt(label).is_err() {
        short.0 += "...";
    }
    let mark = Mark { table: table.map(str::to_owned), label: short.0, holds, cover };
    case.mark(|marks| marks.classes.push(mark));
}

/// One line, with room for so many more characters. It stops the formatting of a huge value.
struct Short(String, usize);

impl Write for Short {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|c| {
            self.1 = self.1.checked_sub(1).ok_or(fmt::Error)?;
            self.0.push(if c.is_control() { ' ' } else { c });
            Ok(())
        })
    }
}
