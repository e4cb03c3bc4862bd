//! What came of a schedule, in words: each turn of a task, and how it ended.

use std::backtrace::Backtrace;

use crate::engine::case::CaseContext;
use crate::report::Count;

/// A story of more turns shows only those around its preemptions and at its end.
const SHORT: usize = 16;
const MOST_LINES: usize = 60;
/// Of so many turns, the line of source is sought.
const MOST_PLACES: usize = 2000;

/// Why a task has come to the end of a step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    /// It could go on.
    Passes,
    #[cfg_attr(not(feature = "shuttle"), expect(dead_code))]
    Yields,
    Waits,
    Ends,
}

/// What the tasks are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cast {
    #[cfg_attr(not(feature = "shuttle"), expect(dead_code))]
    Threads,
    Futures,
}

impl Cast {
    pub fn name(self, task: usize) -> String {
        match (self, task) {
            (Self::Threads, 0) => "main".to_owned(),
            (Self::Threads, _) => format!("thread {task}"),
            (Self::Futures, _) => format!("future {task}"),
        }
    }
}

/// It is empty unless a report is to show it, in the place of a `binding`.
pub(super) struct Story {
    cast: Cast,
    binding: Option<usize>,
    turns: Vec<Turn>,
    /// For each future, how often it has been pending.
    awaits: Vec<usize>,
    /// The task that was running at the end, and how it stopped, unless it failed.
    pub ending: Option<(usize, Option<Stop>)>,
}

struct Turn {
    task: usize,
    stop: Stop,
    is_preemption: bool,
    place: SourceLocation,
}

enum SourceLocation {
    Unknown,
    Stack(Backtrace),
    Await(usize),
}

impl Story {
    pub fn new(cast: Cast, binding: Option<usize>) -> Self {
        Self { cast, binding, turns: Vec::new(), awaits: Vec::new(), ending: None }
    }

    pub fn count_await(&mut self, task: usize) {
        self.awaits.resize(self.awaits.len().max(task + 1), 0);
        self.awaits[task] += 1;
    }

    /// A thread is to call this on its own stack.
    pub fn add(&mut self, task: usize, stop: Stop, is_preemption: bool) {
        let place = match self.cast {
            _ if self.binding.is_none() => return,
            _ if stop == Stop::Ends => SourceLocation::Unknown,
            Cast::Futures => SourceLocation::Await(self.awaits[task]),
            Cast::Threads if self.turns.len() < MOST_PLACES => {
                SourceLocation::Stack(Backtrace::force_capture())
            }
            Cast::Threads => SourceLocation::Unknown,
        };
        self.turns.push(Turn { task, stop, is_preemption, place });
    }

    /// A line for each task whose last turn ended in a wait.
    #[cfg(feature = "shuttle")]
    pub fn waits(&self) -> String {
        let tasks = self.turns.iter().map(|it| it.task + 1).max().unwrap_or(0).min(MOST_LINES);
        let last = (0..tasks).filter_map(|task| self.turns.iter().rfind(|it| it.task == task));
        last.filter(|it| it.stop == Stop::Waits).map(|it| self.line(it)).collect()
    }

    pub fn tell(&self, case: &CaseContext, preemptions: usize) {
        let Some(binding) = self.binding else { return };
        let len = self.turns.len();
        let is_near =
            |at: usize| self.turns[at.saturating_sub(1)..=at].iter().any(|it| it.is_preemption);
        let shown = (0..len).filter(|&at| len <= SHORT || is_near(at)).take(MOST_LINES);
        let mut text = Count(preemptions as u64, "preemption").to_string();
        let mut told = 0;
        for at in shown.chain(len.saturating_sub(3)..len) {
            if at > told {
                text += &format!("\n    ... {}", Count((at - told) as u64, "other turn"));
            }
            if at >= told {
                (text, told) = (text + &self.line(&self.turns[at]), at + 1);
            }
        }
        if let Some((task, stop)) = self.ending {
            let deed = stop.map_or("fails", |it| if it == Stop::Ends { "ends" } else { "waits" });
            text += &format!("\n    {} {deed}", self.cast.name(task));
        }
        case.set_pretty(binding, text);
    }

    fn line(&self, Turn { task, stop, is_preemption, place }: &Turn) -> String {
        let deed = match (stop, is_preemption) {
            (Stop::Passes, true) => "is preempted",
            (Stop::Passes, false) => "has run for too long",
            (Stop::Yields, _) => "yields",
            (Stop::Waits, _) => "waits",
            (Stop::Ends, _) => "ends",
        };
        let place = match place {
            SourceLocation::Unknown => None,
            SourceLocation::Stack(stack) => users_line(&stack.to_string()),
            SourceLocation::Await(nth) => Some(format!("await {nth}")),
        };
        let place = place.map_or(String::new(), |place| format!(" at {place}"));
        let oddity = if *is_preemption && *stop != Stop::Passes {
            ", and another is run out of turn"
        } else {
            ""
        };
        format!("\n    {} {deed}{place}{oddity}", self.cast.name(*task))
    }
}

/// The innermost place on a thread's own stack that is neither in Rust's library, in a dependency nor here.
fn users_line(backtrace: &str) -> Option<String> {
    let own = backtrace.lines().take_while(|line| !line.contains("corosensei"));
    let places = own.filter_map(|line| line.trim_start().strip_prefix("at "));
    let is_foreign = |place: &str| {
        let place = place.replace('\\', "/");
        let folders =
            ["/rustc/", "/rustlib/", "/registry/src/", "vendor/shuttle", "vendor/scoped-tls"];
        folders.iter().any(|it| place.contains(it))
            || place.contains("proptest-core") && place.contains("/src/concurrent/")
    };
    { places }
        .find(|place| !is_foreign(place))
        .map(|place| place.trim_start_matches("./").to_owned())
}
