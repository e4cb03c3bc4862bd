//! Keeps the tasks that are ready to run in two orders, by rank and by waiting time, for
//! `scheduler` to choose from. A step changes few tasks, so the orders are updated rather than
//! sorted again at each step.
//!
//! A *clock time* is the number of steps that the scheduler has taken.

use std::collections::VecDeque;

/// The queue of ready tasks, which also knows how long each has waited.
#[derive(Default)]
pub(super) struct Queue {
    tasks: Vec<Entry>,
    /// The rank and the number of each ready task, in ascending order.
    by_rank: VecDeque<(isize, usize)>,
    /// The time since which each ready task has waited, and its number, in ascending order.
    by_wait: VecDeque<(usize, usize)>,
}

struct Entry {
    is_ready: bool,
    /// The task's position in the queue. Lower ranks run first.
    rank: isize,
    /// The clock time from which the task has been ready without running.
    ready_since: usize,
    /// For a task that is not ready, the last clock time at which it was ready, was added, or ran.
    ready_until: usize,
}

fn insert<T: Ord>(sorted: &mut VecDeque<T>, item: T) {
    if let Err(at) = sorted.binary_search(&item) {
        sorted.insert(at, item);
    }
}

fn remove<T: Ord>(sorted: &mut VecDeque<T>, item: T) {
    if let Ok(at) = sorted.binary_search(&item) {
        sorted.remove(at);
    }
}

impl Queue {
    /// Adds the next task, which is not ready yet.
    pub fn add_task(&mut self, rank: isize, clock: usize) {
        self.tasks.push(Entry { is_ready: false, rank, ready_since: clock, ready_until: clock });
    }

    /// The number of tasks that are ready.
    pub fn len(&self) -> usize {
        self.by_rank.len()
    }

    pub fn is_ready(&self, task: usize) -> bool {
        self.tasks.get(task).is_some_and(|entry| entry.is_ready)
    }

    /// The tasks that are ready, in ascending order.
    pub fn ready(&self) -> impl Iterator<Item = usize> {
        (0..self.tasks.len()).filter(|&task| self.tasks[task].is_ready)
    }

    /// Notes whether `task` is ready at the step with this `clock` time.
    pub fn set_ready(&mut self, task: usize, is_ready: bool, clock: usize) {
        let entry = &mut self.tasks[task];
        if entry.is_ready == is_ready {
            return;
        }
        entry.is_ready = is_ready;
        if is_ready {
            if entry.ready_until + 1 < clock {
                entry.ready_since = clock;
            }
            insert(&mut self.by_rank, (entry.rank, task));
            insert(&mut self.by_wait, (entry.ready_since, task));
        } else {
            entry.ready_until = clock - 1;
            remove(&mut self.by_rank, (entry.rank, task));
            remove(&mut self.by_wait, (entry.ready_since, task));
        }
    }

    /// Notes that `task` takes the step with this `clock` time, which ends its wait.
    pub fn note_run(&mut self, task: usize, clock: usize) {
        let entry = &mut self.tasks[task];
        if entry.is_ready {
            remove(&mut self.by_wait, (entry.ready_since, task));
            insert(&mut self.by_wait, (clock, task));
        }
        entry.ready_since = clock;
        entry.ready_until = clock;
    }

    pub fn set_rank(&mut self, task: usize, rank: isize) {
        let entry = &mut self.tasks[task];
        if entry.is_ready {
            remove(&mut self.by_rank, (entry.rank, task));
            insert(&mut self.by_rank, (rank, task));
        }
        entry.rank = rank;
    }

    /// The ready task with the lowest rank, other than the task `except`.
    pub fn first(&self, except: Option<usize>) -> Option<usize> {
        self.by_rank.iter().map(|&(_, task)| task).find(|&task| Some(task) != except)
    }

    /// The ready task that has waited longest, as the clock time at which its wait began and its
    /// number. Returns `None` if no task is ready.
    pub fn longest_waiting(&self) -> Option<(usize, usize)> {
        self.by_wait.front().copied()
    }
}
