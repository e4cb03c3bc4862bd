//! The layout of a schedule's choices, by which the shrinker recognises them. A *task* is a thread
//! or a future.
//!
//! A schedule is an alternative with two arms. The first holds the flag `preempts_early`, a list of
//! the tasks that run first, and a list of switches. A switch is three numbers: a task, its step,
//! and one more than the task to switch to, or 0 for the next in line. The second arm is empty, and
//! each step is then a separate choice, as an enumeration needs.

use super::{Domain, Kind, Lengths, Recording};

/// The domain of a task's index.
pub(crate) const TASKS: Domain = Domain::up_to(Kind::Unsigned, u16::MAX as usize);
/// The domain of a step's index within its task.
pub(crate) const STEPS: Domain = Domain::up_to(Kind::Unsigned, u32::MAX as usize);
/// The lengths that the list of tasks which run first may have.
pub(crate) const FIRST: Lengths = Lengths { min: 0, max: u16::MAX as usize };
/// The lengths that the list of switches may have. No user's list is likely to have this odd bound,
/// so it identifies the switches in a recording.
pub(crate) const SWITCHES: Lengths = Lengths { min: 0, max: 99_991 };

/// The order in which tasks run. Each task runs until it has to wait, except where a switch
/// preempts it.
#[derive(Default)]
pub(crate) struct Schedule {
    /// True if a task that is ready gets to run after only a few steps of the others. That makes
    /// the case quicker when those others spin.
    pub preempts_early: bool,
    /// The tasks that run first, in order of priority.
    pub first: Vec<usize>,
    pub switches: Vec<Switch>,
}

/// A preemption of `task` at its own step number `step`. Counting only that task's steps keeps a
/// switch in its place when the shrinker deletes another one.
#[derive(Clone, Copy)]
pub(crate) struct Switch {
    pub task: usize,
    pub step: usize,
    /// The task that runs instead, or `None` for the next in line.
    pub to: Option<usize>,
}

/// The index of each non-empty list of switches in `tree`. The parent of such a node is its
/// schedule.
pub(crate) fn switch_lists(tree: &Recording) -> Vec<usize> {
    let is_list = |&at: &usize| tree[at].domain == SWITCHES.domain() && tree[at].descendants > 0;
    (0..tree.len()).filter(is_list).collect()
}
