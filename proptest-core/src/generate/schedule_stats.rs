//! Random schedules for threads and futures, fitted to the lengths of the run's earlier executions.

use forall_protocol::wire::Wire;

use super::Random;
use crate::choice::schedule::{Schedule, Switch};

/// The number of tasks whose steps are counted separately. All later tasks share the last count.
const COUNTED_TASKS: usize = 8;
/// A schedule with frequent switches has at most about this many.
const MAX_SWITCHES: usize = 4096;
/// A task that takes this many steps is assumed to have real work to do, rather than to spin.
const LONG_TASK_STEPS: u16 = 5000;

/// The largest numbers of tasks and steps that the executions of a run have had so far. Random
/// schedules place their switches within these bounds, since a switch at a step that is never
/// reached does nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScheduleStats {
    pub tasks: u16,
    /// For each task, the number of steps up to the last one at which a switch is worth trying.
    pub steps: [u16; COUNTED_TASKS],
    /// The number of moments at which a future could have been cancelled.
    pub moments: u16,
    /// True if some task kept running until the scheduler forced it to yield, as a spin loop does.
    pub spins: bool,
}

impl Wire for ScheduleStats {
    fn put(&self, line: &mut String) {
        self.to_words().to_vec().put(line);
    }

    fn take(line: &mut &str) -> Option<Self> {
        Vec::take(line)?.try_into().ok().map(Self::from_words)
    }
}

impl ScheduleStats {
    /// The statistics of a run in which nothing has been scheduled yet.
    pub const UNKNOWN: Self = Self { tasks: 0, steps: [0; _], moments: 0, spins: false };
    /// The statistics that are assumed until an execution has been measured.
    const GUESS: Self = Self { tasks: 3, steps: [3; _], ..Self::UNKNOWN };

    /// Raises each count to that of `other`, where that is larger.
    pub fn add(&mut self, other: &Self) {
        (self.tasks, self.moments) = (self.tasks.max(other.tasks), self.moments.max(other.moments));
        self.steps = std::array::from_fn(|task| self.steps[task].max(other.steps[task]));
        self.spins |= other.spins;
    }

    /// Notes that the task with the index `task` took this number of `steps`.
    pub fn add_task(&mut self, task: usize, steps: usize) {
        let known = &mut self.steps[task.min(COUNTED_TASKS - 1)];
        *known = steps.try_into().unwrap_or(u16::MAX).max(*known);
        self.tasks = (task + 1).try_into().unwrap_or(u16::MAX).max(self.tasks);
    }

    fn steps_of(&self, task: usize) -> usize {
        self.steps[task.min(COUNTED_TASKS - 1)].into()
    }

    /// Packs the statistics into three words, to be passed to another process.
    pub fn to_words(self) -> [u64; 3] {
        let pack =
            |parts: &[u16]| parts.iter().rfold(0, |word, &part| word << 16 | u64::from(part));
        let rest = [self.tasks, self.moments, self.spins.into()];
        [pack(&self.steps[..4]), pack(&self.steps[4..]), pack(&rest)]
    }

    /// Unpacks the result of [`to_words`](Self::to_words).
    pub fn from_words(words: [u64; 3]) -> Self {
        let part = |nth: usize| (words[nth / 4] >> (nth % 4 * 16)) as u16;
        Self {
            steps: std::array::from_fn(part),
            tasks: part(8),
            moments: part(9),
            spins: part(10) > 0,
        }
    }
}

impl Random {
    /// The statistics of the run so far, or a guess if there are none yet.
    fn known_stats(&self) -> ScheduleStats {
        if self.seed.schedule_stats.tasks > 0 {
            self.seed.schedule_stats
        } else {
            ScheduleStats::GUESS
        }
    }

    /// Draws a schedule. Most schedules have only a few switches, each of which holds a task back
    /// for long. The others switch frequently throughout.
    pub fn schedule(&mut self) -> Schedule {
        let stats = self.known_stats();
        let mut first = Vec::from_iter(0..usize::from(stats.tasks));
        for at in 1..first.len() {
            first.swap(at, self.below(at + 1));
        }
        let longest = stats.steps.into_iter().max().unwrap_or(0).max(4);
        // In a long execution, a few switches seldom all fall in the right places.
        let frequent_rows = if longest > 32 { 8 } else { 4 };
        let mut switches = match self.below(16) {
            15 => Vec::new(),
            row if row >= frequent_rows => {
                let count = [1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 5][self.below(11)];
                self.chained_switches(&mut first, count)
            }
            0 | 1 | 4..7 => self.frequent_switches(2),
            _ => {
                let doublings = self.below(longest.ilog2() as usize - 1);
                self.frequent_switches(4 << doublings)
            }
        };
        // Sorting by step roughly gives the order in time. The shrinker can then delete a run of
        // switches without disturbing the others.
        switches.sort_by_key(|switch| switch.step);
        let spins = stats.spins && longest < LONG_TASK_STEPS;
        Schedule { preempts_early: spins && self.below(16) > 0, first, switches }
    }

    /// Draws up to `count` switches that form a chain: each preempts the task that the previous one
    /// switched to. Also moves the first preempted task forward in the starting order `first`.
    fn chained_switches(&mut self, first: &mut [usize], count: usize) -> Vec<Switch> {
        let mut switches = vec![self.switch()];
        // A task that starts last has no other task left to be preempted by.
        let at = first.iter().position(|&task| task == switches[0].task).unwrap_or(0);
        let place = if self.below(4) == 0 { self.below(at.max(1)) } else { 0 };
        first.swap(at, place);
        for last in 0..count - 1 {
            let mut others = std::iter::repeat_with(|| self.switch()).take(8);
            let Some(next) = others.find(|switch| switch.task != switches[last].task) else {
                break;
            };
            switches[last].to = Some(next.task);
            switches.push(next);
        }
        switches
    }

    /// Draws switches at about one in every `spacing` steps of each task.
    fn frequent_switches(&mut self, spacing: usize) -> Vec<Switch> {
        let stats = self.known_stats();
        let mut switches = Vec::new();
        let tasks = 0..usize::from(stats.tasks);
        let all_steps: usize = tasks.clone().map(|task| stats.steps_of(task)).sum();
        let spacing = spacing.max(all_steps / MAX_SWITCHES) as f64;
        for task in tasks {
            let mut step = 0;
            loop {
                let chance = (self.below(1 << 30) + 1) as f64 / f64::from(1 << 30);
                step += chance.log(1.0 - 1.0 / spacing) as usize;
                if step >= stats.steps_of(task) {
                    break;
                }
                switches.push(self.switch_at(task, step));
                step += 1;
            }
        }
        switches
    }

    /// Draws one switch. A task with few steps is preempted about as often as one with many.
    pub fn switch(&mut self) -> Switch {
        let stats = self.known_stats();
        let mut task = 0;
        for _ in 0..16 {
            task = self.below(stats.tasks.into());
            if self.below(4) < stats.steps_of(task) {
                break;
            }
        }
        let step = self.below(stats.steps_of(task).max(1));
        self.switch_at(task, step)
    }

    /// Makes a switch at this `step` of `task`, to a random other task or to the next in line.
    fn switch_at(&mut self, task: usize, step: usize) -> Switch {
        let tasks = self.known_stats().tasks.into();
        Switch {
            task,
            step,
            to: Some(self.below(2 * tasks)).filter(|&to| to < tasks && to != task),
        }
    }

    /// Draws the moment at which a future is cancelled, or `None` if it runs to its end. Early
    /// moments are favoured, since the futures of one run may differ much in length.
    pub fn moment(&mut self) -> Option<usize> {
        let most = usize::from(self.seed.schedule_stats.moments).max(3);
        let most =
            if self.below(2) == 0 { most } else { most >> self.below(most.ilog2() as usize) };
        (self.below(4) > 0).then(|| self.below(most))
    }
}
