//! Says which task goes on, as a drawn schedule has it. Threads and futures share this.
//!
//! The tasks stand in a line. One runs until it waits, and then the first that is ready. One that is
//! preempted or yields goes to the back, and so is held up for as long as any other can go on.
//! These rules, `PATIENCE` and the count of steps give a saved schedule its meaning, and so cannot change.

use std::collections::HashMap;
use std::panic::Location;
use std::{fmt, mem};

use super::story::{Cast, Stop, Story};
use crate::choice::schedule::Switch;
use crate::engine::case::body::running;
use crate::engine::case::{CaseContext, Name};
use crate::generate::ScheduleStats;
use crate::panics::Panic;
use crate::report::FailureMode;
use crate::source::{Obstacle, ScheduleForm};
use crate::strategy::from_fn;

/// An execution that takes more steps is a livelock.
pub(super) const MOST_STEPS: usize = 1_000_000;
/// How many steps a task that is ready may be kept waiting: at first, and in haste or once one has been.
const PATIENCE: [usize; 2] = [10_000, 100];
const NAME: Name = Name::Pattern("schedule");

/// The moment between two steps.
pub(super) struct Point<'a> {
    /// The task that has had the last, unless none has.
    pub last: Option<(usize, Stop)>,
    /// In order, and not empty.
    pub ready: &'a [usize],
    /// Those that wait, and may be woken for no reason.
    pub dozing: &'a [usize],
}

pub(super) struct Scheduler {
    /// To which task, at a step of a task. If there is no list, each turn is drawn.
    switches: Option<HashMap<(usize, usize), Option<usize>>>,
    preemptions: usize,
    max_preemptions: usize,
    tasks: Vec<Task>,
    first: Vec<usize>,
    clock: usize,
    patience: usize,
    /// Whether its long patience has run out.
    spins: bool,
    pub story: Story,
    pub place: &'static Location<'static>,
}

#[derive(Default)]
struct Task {
    /// Its place in the line.
    rank: isize,
    /// From the first at which another task could have gone on, so that what it does alone does not count.
    steps: usize,
    /// Up to the last at which a switch is worth trying.
    open_steps: usize,
    /// What that was before its latest step.
    earlier_open_steps: usize,
    has_waited: bool,
    has_ended: bool,
    could_be_preempted: bool,
    /// From when to when it has last been ready without running.
    kept: (usize, usize),
}

impl Scheduler {
    /// Draws the schedule for the running case.
    #[track_caller]
    pub fn draw(what: &str, cast: Cast) -> Self {
        let case = running(what);
        let Drawn(turns, _) =
            case.bind(NAME, &from_fn(|source| Ok(Drawn(source.schedule(), cast))));
        let mut all = Self {
            switches: None,
            preemptions: 0,
            max_preemptions: usize::MAX,
            tasks: Vec::new(),
            first: Vec::new(),
            clock: 0,
            patience: PATIENCE[0],
            spins: false,
            story: Story::new(cast, case.shown_binding()),
            place: Location::caller(),
        };
        match turns {
            ScheduleForm::Stepwise(most) => all.max_preemptions = most,
            ScheduleForm::Listed(it) => {
                all.switches =
                    Some(it.switches.iter().map(|it| ((it.task, it.step), it.to)).collect());
                (all.first, all.patience) = (it.first, PATIENCE[usize::from(it.preempts_early)]);
            }
        }
        case.enter();
        all
    }

    /// There is none after too many steps.
    pub fn next(&mut self, point: &Point<'_>) -> Option<usize> {
        self.clock += 1;
        if self.clock > MOST_STEPS {
            return None;
        }
        self.meet(point);
        if let Some((task, Stop::Yields)) = point.last {
            self.send_back(task);
        }
        let starved = self.starved(point.ready);
        let usual = match (starved, point.last) {
            (Some(task), _) | (_, Some((task, Stop::Passes))) => task,
            _ => self.foremost(point.ready, None)?,
        };
        let has_choice = point.ready.len() + point.dozing.len() > 1;
        let is_free = !matches!(point.last, Some((_, Stop::Passes | Stop::Yields)));
        let step = point.last.map(|(task, stop)| (task, self.tasks[task].step(has_choice, stop)));
        let next = match &self.switches {
            _ if !has_choice => usual,
            None => self.drawn(point, usual, is_free),
            Some(switches) => match step.and_then(|step| switches.get(&step)) {
                Some(&Some(to)) if point.ready.contains(&to) || point.dozing.contains(&to) => to,
                Some(_) => self.foremost(point.ready, Some(usual)).unwrap_or(usual),
                None => usual,
            },
        };
        let is_preemption = next != usual && !(is_free && point.ready.contains(&next));
        self.preemptions += usize::from(is_preemption);
        self.tasks[next].kept = (self.clock, self.clock);
        if let Some((task, stop)) =
            point.last.filter(|&(task, stop)| task != next || stop == Stop::Waits)
        {
            self.story.add(task, stop, is_preemption);
            if stop == Stop::Passes {
                self.send_back(task);
            }
        }
        Some(next)
    }

    fn meet(&mut self, Point { last, ready, dozing }: &Point<'_>) {
        let known =
            [ready.last(), dozing.last(), last.as_ref().map(|it| &it.0)].into_iter().flatten();
        for task in self.tasks.len()..=known.copied().max().unwrap_or(0) {
            let place = self.first.iter().position(|&it| it == task);
            let rank =
                place.map_or(task as isize, |place| place as isize - self.first.len() as isize);
            self.tasks.push(Task { rank, kept: (self.clock, self.clock), ..Task::default() });
            // To be preempted before starting a task is much the same as for that to come late.
            if let Some(parent) = last.and_then(|(parent, _)| self.tasks.get_mut(parent)) {
                parent.open_steps = parent.earlier_open_steps;
            }
        }
        for &task in *ready {
            let (since, until) = self.tasks[task].kept;
            self.tasks[task].kept =
                (if until + 1 < self.clock { self.clock } else { since }, self.clock);
        }
    }

    /// A fair system would have run it by now. Others may spin for want of it.
    fn starved(&mut self, ready: &[usize]) -> Option<usize> {
        let task = ready.iter().copied().min_by_key(|&task| self.tasks[task].kept.0)?;
        if self.clock - self.tasks[task].kept.0 <= self.patience {
            return None;
        }
        self.spins |= self.patience == PATIENCE[0];
        self.patience = PATIENCE[1];
        if let Some(case) = CaseContext::current().filter(|_| self.switches.is_none()) {
            case.source().cut(Obstacle::Spinning);
            case.end_draw(NAME);
        }
        Some(task)
    }

    fn foremost(&self, ready: &[usize], except: Option<usize>) -> Option<usize> {
        ready.iter().copied().filter(|&it| Some(it) != except).min_by_key(|&it| self.tasks[it].rank)
    }

    fn send_back(&mut self, task: usize) {
        self.tasks[task].rank = (self.tasks.len() + MOST_STEPS + self.clock) as isize;
    }

    fn drawn(&self, Point { ready, dozing, .. }: &Point<'_>, usual: usize, is_free: bool) -> usize {
        let count = match (self.preemptions < self.max_preemptions, is_free) {
            (true, _) => ready.len() + dozing.len(),
            (false, true) => ready.len(),
            (false, false) => 1,
        };
        let case = running("a schedule");
        let way = case.source().turn(count, !is_free);
        case.end_draw(NAME);
        let mut others = ready.iter().chain(*dozing).copied().filter(|&it| it != usual);
        let other = way.checked_sub(1).and_then(|nth| others.nth(nth));
        // So that a parent knows of it, should this process die.
        other.inspect(|_| case.enter()).unwrap_or(usual)
    }

    #[cfg(feature = "shuttle")]
    pub fn living(&self) -> usize {
        self.tasks.iter().filter(|task| !task.has_ended).count()
    }

    /// Whether any but the first task could ever have been preempted.
    #[cfg(feature = "shuttle")]
    pub fn has_contest(&self) -> bool {
        self.tasks.iter().skip(1).any(|task| task.could_be_preempted)
    }

    pub fn livelock(&self) -> (FailureMode, Panic) {
        let message = format!(
            "livelock: after {MOST_STEPS} steps under a fair schedule, it has not ended. If it only has that much to do, give it less"
        );
        (FailureMode::Livelock, Panic::new(message, Some(self.place.into())))
    }
}

impl Task {
    /// Counts one, and gives its number.
    fn step(&mut self, has_choice: bool, stop: Stop) -> usize {
        let step = self.steps;
        self.steps += usize::from(has_choice || step > 0);
        (self.earlier_open_steps, self.has_ended) = (self.open_steps, stop == Stop::Ends);
        // Who follows its first wait, or its end, is up to the line.
        let is_open = match stop {
            Stop::Passes | Stop::Yields => true,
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

/// An execution tells the case of itself however it ends.
impl Drop for Scheduler {
    fn drop(&mut self) {
        let Some(case) = CaseContext::current() else { return };
        let mut schedule_stats = ScheduleStats { spins: self.spins, ..ScheduleStats::UNKNOWN };
        for (nth, task) in self.tasks.iter().enumerate() {
            schedule_stats.add_task(
                nth,
                if self.spins { task.open_steps.min(PATIENCE[1]) } else { task.open_steps },
            );
        }
        case.annotate(|annotations| {
            annotations.schedule_stats.add(&schedule_stats);
            annotations.preemptions += self.preemptions as u64;
        });
        self.story.tell(&case, self.preemptions);
    }
}

struct Drawn(ScheduleForm, Cast);

impl fmt::Debug for Drawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(ScheduleForm::Listed(schedule), cast) = self else {
            return f.write_str("[step by step]");
        };
        let mut list = f.debug_list();
        for &task in &schedule.first {
            list.entry(&format_args!("{} early", cast.name(task)));
        }
        for &Switch { task, step, to } in &schedule.switches {
            let to = to.map_or(String::new(), |to| format!(" to {}", cast.name(to)));
            list.entry(&format_args!("from {} at step {}{to}", cast.name(task), step + 1));
        }
        list.finish()
    }
}
