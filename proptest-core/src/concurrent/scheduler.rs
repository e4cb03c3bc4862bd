//! Chooses which task runs next, by following a drawn schedule. Threads and futures share this
//! scheduler.
//!
//! The tasks form a queue. A task runs until it waits, and then the first ready task in the queue
//! runs. A task that is preempted or yields goes to the back, and so is held up for as long as any
//! other can run. A schedule lists the exceptions to these rules. The rules, the limits on waiting
//! and the way steps are counted give a saved schedule its meaning, so they must not change.

use std::collections::HashMap;
use std::panic::Location;
use std::{fmt, mem};

use super::narrative::{Narrative, Stop, TaskKind};
use super::queue::Queue;
use crate::choice::schedule::Switch;
use crate::engine::case::body::running;
use crate::engine::case::{CaseContext, Name};
use crate::generate::ScheduleStats;
use crate::panics::Panic;
use crate::report::FailureMode;
use crate::source::{Obstacle, ScheduleForm};
use crate::strategy::from_fn;

/// An execution that takes more steps than this is reported as a livelock.
pub(super) const MAX_STEPS: usize = 1_000_000;
/// The number of steps for which a ready task may be kept waiting, before it is run for fairness.
const LONG_WAIT: usize = 10_000;
/// The shorter limit on the number of steps for which a ready task is kept waiting. It applies once
/// some task has reached [`LONG_WAIT`], or if the schedule asks for it.
const SHORT_WAIT: usize = 100;
const NAME: Name = Name::Pattern("schedule");

/// The state of the tasks between two steps, when the scheduler has to choose one.
pub(super) struct SchedulingPoint<'a> {
    /// The task that took the last step and why it stopped, or `None` before the first step.
    pub last: Option<(usize, Stop)>,
    /// The tasks that can run. There is at least one.
    pub ready: Ready<'a>,
    /// The tasks that wait but may wake spuriously, as a parked thread may.
    pub parked: &'a [usize],
}

/// The tasks that can run at a step. Each list is in ascending order.
#[derive(Clone, Copy)]
pub(super) enum Ready<'a> {
    /// Exactly these tasks can run.
    #[cfg_attr(
        not(feature = "shuttle"),
        expect(dead_code, reason = "only threads are listed in full")
    )]
    Exactly(&'a [usize]),
    /// These tasks can run, and so can those that could at the last step, other than the one that took it.
    Woken(&'a [usize]),
}

/// The state of one execution under a schedule.
pub(super) struct Scheduler {
    /// The switches of the schedule. The key is a task and one of its steps, and the value is the
    /// task to switch to then, or `None` for the next in the queue. During an enumeration there is
    /// no list, and each turn is drawn on its own.
    switches: Option<HashMap<(usize, usize), Option<usize>>>,
    preemptions: usize,
    max_preemptions: usize,
    tasks: Vec<Task>,
    queue: Queue,
    /// The tasks that the schedule puts at the front of the queue, in order.
    first: Vec<usize>,
    /// The number of steps that all tasks have taken.
    clock: usize,
    /// The current limit on the steps for which a ready task is kept waiting.
    max_wait: usize,
    /// True once some task has waited for [`LONG_WAIT`] steps, which suggests that another is
    /// spinning.
    spins: bool,
    pub narrative: Narrative,
    pub place: &'static Location<'static>,
}

#[derive(Default)]
struct Task {
    /// The number of the task's steps, counted from the first at which another task could have run
    /// instead.
    steps: usize,
    /// The number of the task's steps up to the last one at which a switch is worth trying.
    open_steps: usize,
    /// The value that `open_steps` had before the task's latest step.
    earlier_open_steps: usize,
    has_waited: bool,
    has_ended: bool,
    could_be_preempted: bool,
}

impl Scheduler {
    /// Draws the schedule for the running case.
    #[track_caller]
    pub fn draw(what: &str, task_kind: TaskKind) -> Self {
        let case = running(what);
        let Drawn(form, _) =
            case.bind(NAME, &from_fn(|source| Ok(Drawn(source.schedule(), task_kind))));
        let mut scheduler = Self {
            switches: None,
            preemptions: 0,
            max_preemptions: usize::MAX,
            tasks: Vec::new(),
            queue: Queue::default(),
            first: Vec::new(),
            clock: 0,
            max_wait: LONG_WAIT,
            spins: false,
            narrative: Narrative::new(task_kind, case.shown_binding()),
            place: Location::caller(),
        };
        match form {
            ScheduleForm::Stepwise(max_preemptions) => scheduler.max_preemptions = max_preemptions,
            ScheduleForm::Listed(schedule) => {
                let switches = schedule.switches.iter();
                scheduler.switches =
                    Some(switches.map(|switch| ((switch.task, switch.step), switch.to)).collect());
                scheduler.first = schedule.first;
                scheduler.max_wait = if schedule.preempts_early { SHORT_WAIT } else { LONG_WAIT };
            }
        }
        case.enter();
        scheduler
    }

    /// Chooses the task that takes the next step. Returns `None` if the execution has taken too
    /// many steps.
    pub fn next(&mut self, point: &SchedulingPoint<'_>) -> Option<usize> {
        self.clock += 1;
        if self.clock > MAX_STEPS {
            return None;
        }
        self.note_tasks(point);
        if let Some((task, Stop::Yields)) = point.last {
            self.move_to_back(task);
        }
        let starved = self.starved();
        let usual = match (starved, point.last) {
            (Some(task), _) | (_, Some((task, Stop::Ready))) => task,
            _ => self.queue.first(None)?,
        };
        let has_choice = self.queue.len() + point.parked.len() > 1;
        let is_free = !matches!(point.last, Some((_, Stop::Ready | Stop::Yields)));
        let step = point.last.map(|(task, stop)| (task, self.tasks[task].step(has_choice, stop)));
        let next = match &self.switches {
            _ if !has_choice => usual,
            None => self.drawn(point.parked, usual, is_free),
            Some(switches) => match step.and_then(|step| switches.get(&step)) {
                Some(&Some(to)) if self.queue.is_ready(to) || point.parked.contains(&to) => to,
                Some(_) => self.queue.first(Some(usual)).unwrap_or(usual),
                None => usual,
            },
        };
        let is_preemption = next != usual && !(is_free && self.queue.is_ready(next));
        self.preemptions += usize::from(is_preemption);
        self.queue.note_run(next, self.clock);
        if let Some((task, stop)) =
            point.last.filter(|&(task, stop)| task != next || stop == Stop::Waits)
        {
            self.narrative.add(task, stop, is_preemption);
            if stop == Stop::Ready {
                self.move_to_back(task);
            }
        }
        Some(next)
    }

    /// Adds any new tasks to the queue, and notes which tasks are ready at this step.
    fn note_tasks(&mut self, SchedulingPoint { last, ready, parked }: &SchedulingPoint<'_>) {
        let (Ready::Exactly(listed) | Ready::Woken(listed)) = *ready;
        let known = [listed.last(), parked.last(), last.as_ref().map(|(task, _)| task)]
            .into_iter()
            .flatten();
        for task in self.tasks.len()..=known.copied().max().unwrap_or(0) {
            let place = self.first.iter().position(|&first| first == task);
            let rank =
                place.map_or(task as isize, |place| place as isize - self.first.len() as isize);
            self.tasks.push(Task::default());
            self.queue.add_task(rank, self.clock);
            // Preempting a task just before it starts another is much like starting that one late,
            // so it is not worth trying.
            if let Some(parent) = last.and_then(|(parent, _)| self.tasks.get_mut(parent)) {
                parent.open_steps = parent.earlier_open_steps;
            }
        }
        let may_have_stopped = match ready {
            Ready::Exactly(_) => 0..self.tasks.len(),
            Ready::Woken(_) => last.map_or(0..0, |(task, _)| task..task + 1),
        };
        for task in may_have_stopped.filter(|task| listed.binary_search(task).is_err()) {
            self.queue.set_ready(task, false, self.clock);
        }
        for &task in listed {
            self.queue.set_ready(task, true, self.clock);
        }
    }

    /// The ready task that has been kept waiting past the limit, if there is one. It must run now,
    /// since others may be spinning until it does.
    fn starved(&mut self) -> Option<usize> {
        let (since, task) = self.queue.longest_waiting()?;
        if self.clock - since <= self.max_wait {
            return None;
        }
        self.spins |= self.max_wait == LONG_WAIT;
        self.max_wait = SHORT_WAIT;
        if let Some(case) = CaseContext::current().filter(|_| self.switches.is_none()) {
            case.source().cut(Obstacle::Spinning);
            case.end_draw(NAME);
        }
        Some(task)
    }

    fn move_to_back(&mut self, task: usize) {
        self.queue.set_rank(task, (self.tasks.len() + MAX_STEPS + self.clock) as isize);
    }

    /// Draws the next task as a choice of its own, during an enumeration. `is_free` is true if
    /// switching to another ready task is no preemption.
    fn drawn(&self, parked: &[usize], usual: usize, is_free: bool) -> usize {
        let count = match (self.preemptions < self.max_preemptions, is_free) {
            (true, _) => self.queue.len() + parked.len(),
            (false, true) => self.queue.len(),
            (false, false) => 1,
        };
        let case = running("a schedule");
        let way = case.source().turn(count, !is_free);
        case.end_draw(NAME);
        let mut others =
            self.queue.ready().chain(parked.iter().copied()).filter(|&task| task != usual);
        let other = way.checked_sub(1).and_then(|nth| others.nth(nth));
        // The checkpoint lets a parent process learn of this choice, should this process die.
        let Some(other) = other else { return usual };
        case.enter();
        other
    }

    /// The number of tasks that have not ended.
    #[cfg(feature = "shuttle")]
    pub fn live_tasks(&self) -> usize {
        self.tasks.iter().filter(|task| !task.has_ended).count()
    }

    /// Whether any task other than the first has had a step at which it could have been preempted.
    #[cfg(feature = "shuttle")]
    pub fn could_preempt(&self) -> bool {
        self.tasks.iter().skip(1).any(|task| task.could_be_preempted)
    }

    /// The failure of an execution that has taken too many steps.
    pub fn livelock(&self) -> (FailureMode, Panic) {
        let message = format!(
            "livelock: after {MAX_STEPS} steps under a fair schedule, it has not ended. If it only has that much to do, give it less"
        );
        (FailureMode::Livelock, Panic::new(message, Some(self.place.into())))
    }
}

impl Task {
    /// Counts a step of this task that ended with `stop`, and returns the step's number.
    /// `has_choice` is true if another task could run next.
    fn step(&mut self, has_choice: bool, stop: Stop) -> usize {
        let step = self.steps;
        self.steps += usize::from(has_choice || step > 0);
        self.earlier_open_steps = self.open_steps;
        self.has_ended = stop == Stop::Ends;
        // The queue alone decides which task follows this one's first wait, or its end.
        let is_open = match stop {
            Stop::Ready | Stop::Yields => true,
            Stop::Waits => mem::replace(&mut self.has_waited, true),
            Stop::Ends => false,
        };
        if has_choice && is_open {
            self.open_steps = self.steps;
            self.could_be_preempted |= stop != Stop::Waits;
        }
        step
    }
}

/// However an execution ends, this adds its size and its narrative to the running case.
impl Drop for Scheduler {
    fn drop(&mut self) {
        let Some(case) = CaseContext::current() else { return };
        let mut schedule_stats = ScheduleStats { spins: self.spins, ..ScheduleStats::UNKNOWN };
        for (nth, task) in self.tasks.iter().enumerate() {
            schedule_stats.add_task(
                nth,
                if self.spins { task.open_steps.min(SHORT_WAIT) } else { task.open_steps },
            );
        }
        case.annotate(|annotations| {
            annotations.schedule_stats.add(&schedule_stats);
            annotations.preemptions += self.preemptions as u64;
        });
        self.narrative.publish(&case, self.preemptions);
    }
}

/// A drawn schedule, with the `Debug` text under which it is saved.
struct Drawn(ScheduleForm, TaskKind);

impl fmt::Debug for Drawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(ScheduleForm::Listed(schedule), task_kind) = self else {
            return f.write_str("[step by step]");
        };
        let mut list = f.debug_list();
        for &task in &schedule.first {
            list.entry(&format_args!("{} early", task_kind.name(task)));
        }
        for &Switch { task, step, to } in &schedule.switches {
            let to = to.map_or(String::new(), |to| format!(" to {}", task_kind.name(to)));
            list.entry(&format_args!("from {} at step {}{to}", task_kind.name(task), step + 1));
        }
        list.finish()
    }
}
