//! Random schedules, which are fitted to how long the earlier executions of the run were.

use forall_protocol::wire::Wire;

use super::Random;
use crate::choice::schedule::{Schedule, Switch};

/// Tasks from the last of so many on are taken to be alike.
const TOLD_APART: usize = 8;
/// A crowded schedule has about so many switches at most.
const MOST_SWITCHES: usize = 4096;
/// A task that takes so many steps, even where none is kept waiting, does not spin but has much to do.
const LONG_WORK: u16 = 5000;

/// The most that any execution has had.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScheduleStats {
    pub tasks: u16,
    /// For each task, the steps up to the last at which a switch is worth trying.
    pub steps: [u16; TOLD_APART],
    /// The moments at which a future could have been cancelled.
    pub moments: u16,
    /// Whether a task ran until its turn was taken from it.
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
    pub const UNKNOWN: Self = Self { tasks: 0, steps: [0; _], moments: 0, spins: false };
    const GUESS: Self = Self { tasks: 3, steps: [3; _], ..Self::UNKNOWN };

    pub fn add(&mut self, other: &Self) {
        (self.tasks, self.moments) = (self.tasks.max(other.tasks), self.moments.max(other.moments));
        self.steps = std::array::from_fn(|task| self.steps[task].max(other.steps[task]));
        self.spins |= other.spins;
    }

    pub fn add_task(&mut self, task: usize, steps: usize) {
        let known = &mut self.steps[task.min(TOLD_APART - 1)];
        *known = steps.try_into().unwrap_or(u16::MAX).max(*known);
        self.tasks = (task + 1).try_into().unwrap_or(u16::MAX).max(self.tasks);
    }

    fn steps_of(&self, task: usize) -> usize {
        self.steps[task.min(TOLD_APART - 1)].into()
    }

    /// For crossing to another process.
    pub fn to_words(self) -> [u64; 3] {
        let pack =
            |parts: &[u16]| parts.iter().rfold(0, |word, &part| word << 16 | u64::from(part));
        let rest = [self.tasks, self.moments, self.spins.into()];
        [pack(&self.steps[..4]), pack(&self.steps[4..]), pack(&rest)]
    }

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
    fn known_stats(&self) -> ScheduleStats {
        if self.schedule_stats.tasks > 0 { self.schedule_stats } else { ScheduleStats::GUESS }
    }

    /// Most have a few switches, which hold a task back for long. The others have them all along.
    pub fn schedule(&mut self) -> Schedule {
        let schedule_stats = self.known_stats();
        let mut first = Vec::from_iter(0..usize::from(schedule_stats.tasks));
        (1..first.len()).for_each(|at| first.swap(at, self.below(at + 1)));
        let longest = schedule_stats.steps.into_iter().max().unwrap_or(0).max(4);
        // In a long execution, a few switches seldom all fall in the right places.
        let crowds = if longest > 32 { 8 } else { 4 };
        let mut switches = match self.below(16) {
            15 => Vec::new(),
            row if row >= crowds => {
                let count = [1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 5][self.below(11)];
                self.relay(&mut first, count)
            }
            0 | 1 | 4..7 => self.crowd(2),
            _ => {
                let doublings = self.below(longest.ilog2() as usize - 1);
                self.crowd(4 << doublings)
            }
        };
        // That is about the order of time, so a run of them can go and leave the rest in step.
        switches.sort_by_key(|it| it.step);
        let spins = schedule_stats.spins && longest < LONG_WORK;
        Schedule { preempts_early: spins && self.below(16) > 0, first, switches }
    }

    /// So many switches, each from the task that the one before it has gone to.
    fn relay(&mut self, first: &mut [usize], count: usize) -> Vec<Switch> {
        let mut switches = vec![self.switch()];
        // A task that comes last has none to be preempted by.
        let at = first.iter().position(|&it| it == switches[0].task).unwrap_or(0);
        let place = if self.below(4) == 0 { self.below(at.max(1)) } else { 0 };
        first.swap(at, place);
        for last in 0..count - 1 {
            let others = std::iter::repeat_with(|| self.switch()).take(8);
            let Some(next) = { others }.find(|it| it.task != switches[last].task) else { break };
            switches[last].to = Some(next.task);
            switches.push(next);
        }
        switches
    }

    /// About one in so many steps of each task.
    fn crowd(&mut self, spacing: usize) -> Vec<Switch> {
        let schedule_stats = self.known_stats();
        let mut switches = Vec::new();
        let tasks = 0..usize::from(schedule_stats.tasks);
        let all_steps: usize = tasks.clone().map(|task| schedule_stats.steps_of(task)).sum();
        let spacing = spacing.max(all_steps / MOST_SWITCHES) as f64;
        for task in tasks {
            let mut step = 0;
            loop {
                let chance = (self.below(1 << 30) + 1) as f64 / f64::from(1 << 30);
                step += chance.log(1.0 - 1.0 / spacing) as usize;
                if step >= schedule_stats.steps_of(task) {
                    break;
                }
                switches.push(self.switch_at(task, step));
                step += 1;
            }
        }
        switches
    }

    /// A short task is preempted about as often as a long one.
    pub fn switch(&mut self) -> Switch {
        let schedule_stats = self.known_stats();
        let mut task = 0;
        for _ in 0..16 {
            task = self.below(schedule_stats.tasks.into());
            if self.below(4) < schedule_stats.steps_of(task) {
                break;
            }
        }
        let step = self.below(schedule_stats.steps_of(task).max(1));
        self.switch_at(task, step)
    }

    fn switch_at(&mut self, task: usize, step: usize) -> Switch {
        let tasks = self.known_stats().tasks.into();
        Switch {
            task,
            step,
            to: Some(self.below(2 * tasks)).filter(|&to| to < tasks && to != task),
        }
    }

    /// The moment at which a future is cancelled, if it is. Futures of one run may differ much in length.
    pub fn moment(&mut self) -> Option<usize> {
        let most = usize::from(self.schedule_stats.moments).max(3);
        let most =
            if self.below(2) == 0 { most } else { most >> self.below(most.ilog2() as usize) };
        (self.below(4) > 0).then(|| self.below(most))
    }
}
