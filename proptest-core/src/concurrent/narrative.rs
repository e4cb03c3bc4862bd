//! Describes an execution under a schedule in words, for the report: each run of a task, and why it
//! stopped.

use std::backtrace::Backtrace;

use crate::engine::case::CaseContext;
use crate::panics::std_text;
use crate::report::Count;

/// An execution with more task runs than this shows only those around its preemptions and at its
/// end.
const MAX_RUNS_SHOWN_IN_FULL: usize = 16;
/// The most task runs, or waiting tasks, that a report lists.
const MAX_LINES: usize = 60;
/// A backtrace is captured, to find the line of source, for only this many of the first task runs.
const MAX_BACKTRACES: usize = 2000;

/// Why a task's step has ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    /// The task has reached a scheduling point, and could continue.
    Ready,
    #[cfg_attr(not(feature = "shuttle"), expect(dead_code))]
    Yields,
    Waits,
    Ends,
}

/// Whether the tasks of an execution are threads or futures.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TaskKind {
    #[cfg_attr(not(feature = "shuttle"), expect(dead_code))]
    Threads,
    Futures,
}

impl TaskKind {
    /// What a report calls the task with this number.
    pub fn name(self, task: usize) -> String {
        match (self, task) {
            (Self::Threads, 0) => "main".to_owned(),
            (Self::Threads, _) => format!("thread {task}"),
            (Self::Futures, _) => format!("future {task}"),
        }
    }
}

/// The record of one execution's task runs. It stays empty unless a report may show this execution.
pub(super) struct Narrative {
    task_kind: TaskKind,
    /// The index of the schedule's binding, whose text this narrative replaces, or `None` if no
    /// report will show it.
    binding: Option<usize>,
    runs: Vec<TaskRun>,
    /// For each future, the number of times that it has been pending.
    awaits: Vec<usize>,
    /// The task that was running when the execution ended, and why it stopped, or `None` if it
    /// failed.
    pub ending: Option<(usize, Option<Stop>)>,
}

/// A stretch of consecutive steps of one task, and how it ended.
struct TaskRun {
    task: usize,
    stop: Stop,
    is_preemption: bool,
    place: StopLocation,
}

/// Where in its code a task stopped: a thread's backtrace, or the number of a future's await.
enum StopLocation {
    Unknown,
    Stack(Backtrace),
    Await(usize),
}

impl Narrative {
    pub fn new(task_kind: TaskKind, binding: Option<usize>) -> Self {
        Self { task_kind, binding, runs: Vec::new(), awaits: Vec::new(), ending: None }
    }

    pub fn count_await(&mut self, task: usize) {
        self.awaits.resize(self.awaits.len().max(task + 1), 0);
        self.awaits[task] += 1;
    }

    /// Records that `task` has stopped running. For a thread, this must be called on that thread's
    /// own stack.
    pub fn add(&mut self, task: usize, stop: Stop, is_preemption: bool) {
        let place = match self.task_kind {
            _ if self.binding.is_none() => return,
            _ if stop == Stop::Ends => StopLocation::Unknown,
            TaskKind::Futures => StopLocation::Await(self.awaits[task]),
            TaskKind::Threads if self.runs.len() < MAX_BACKTRACES => {
                StopLocation::Stack(Backtrace::force_capture())
            }
            TaskKind::Threads => StopLocation::Unknown,
        };
        self.runs.push(TaskRun { task, stop, is_preemption, place });
    }

    /// A line for each task whose last run ended in a wait, for the message of a deadlock. If the deadlock may be due
    /// to a limit of shuttle rather than to the user's code, a last line names that limit.
    #[cfg(feature = "shuttle")]
    pub fn waits(&self) -> String {
        let tasks = self.runs.iter().map(|run| run.task + 1).max().unwrap_or(0).min(MAX_LINES);
        let last = (0..tasks).filter_map(|task| self.runs.iter().rfind(|run| run.task == task));
        let waiting = Vec::from_iter(last.filter(|run| run.stop == Stop::Waits));
        let has_timeout = |run: &&TaskRun| matches!(&run.place, StopLocation::Stack(stack) if std_text::waits_with_timeout(stack));
        let limit = if waiting.iter().any(has_timeout) {
            "\nOne of these waits has a timeout, and shuttle never lets a timeout fire. Code that needs it to cannot be scheduled."
        } else if waiting.first().is_some_and(|run| run.task != 0) {
            "\nThe body has returned, but shuttle cannot tell an idle thread from a stuck one. Shut down your pools before it returns."
        } else {
            ""
        };
        waiting.into_iter().map(|run| self.line(run)).collect::<String>() + limit
    }

    /// Makes this narrative the text that the report shows for the schedule.
    pub fn publish(&self, case: &CaseContext, preemptions: usize) {
        let Some(binding) = self.binding else { return };
        let len = self.runs.len();
        let is_near =
            |at: usize| self.runs[at.saturating_sub(1)..=at].iter().any(|run| run.is_preemption);
        let shown =
            (0..len).filter(|&at| len <= MAX_RUNS_SHOWN_IN_FULL || is_near(at)).take(MAX_LINES);
        let mut text = Count(preemptions as u64, "preemption").to_string();
        let mut next_unshown = 0;
        for at in shown.chain(len.saturating_sub(3)..len) {
            if at > next_unshown {
                text += &format!("\n    ... {}", Count((at - next_unshown) as u64, "other turn"));
            }
            if at >= next_unshown {
                text += &self.line(&self.runs[at]);
                next_unshown = at + 1;
            }
        }
        if let Some((task, stop)) = self.ending {
            let verb =
                stop.map_or("fails", |stop| if stop == Stop::Ends { "ends" } else { "waits" });
            text += &format!("\n    {} {verb}", self.task_kind.name(task));
        }
        case.set_pretty(binding, text);
    }

    fn line(&self, TaskRun { task, stop, is_preemption, place }: &TaskRun) -> String {
        let verb = match (stop, is_preemption) {
            (Stop::Ready, true) => "is preempted",
            (Stop::Ready, false) => "has run for too long",
            (Stop::Yields, _) => "yields",
            (Stop::Waits, _) => "waits",
            (Stop::Ends, _) => "ends",
        };
        let place = match place {
            StopLocation::Unknown => None,
            StopLocation::Stack(stack) => std_text::users_line(stack),
            StopLocation::Await(nth) => Some(format!("await {nth}")),
        };
        let place = place.map_or(String::new(), |place| format!(" at {place}"));
        let suffix = if *is_preemption && *stop != Stop::Ready {
            ", and another is run out of turn"
        } else {
            ""
        };
        format!("\n    {} {verb}{place}{suffix}", self.task_kind.name(*task))
    }
}
