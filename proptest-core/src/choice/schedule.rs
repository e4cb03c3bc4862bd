//! The choices of a schedule, which the shrinker knows by their shape. A *task* is a thread or a future.
//!
//! A schedule is an alternative. The first holds a flag for haste, a list of the tasks that go first, and a list
//! of switches: a task, its step, and one more than the task to switch to, or 0 for the next in line. The second
//! holds nothing, and each turn is then a choice of its own, as an enumeration needs.

use super::{Domain, Kind, Lengths, Recording};

pub(crate) const TASKS: Domain = Domain::up_to(Kind::Unsigned, u16::MAX as usize);
pub(crate) const STEPS: Domain = Domain::up_to(Kind::Unsigned, u32::MAX as usize);
pub(crate) const FIRST: Lengths = Lengths { min: 0, max: u16::MAX as usize };
/// No other list is likely to have this bound, so it serves as a label.
pub(crate) const SWITCHES: Lengths = Lengths { min: 0, max: 99_991 };

/// Each task runs until it waits, except as this says.
#[derive(Default)]
pub(crate) struct Schedule {
    /// Whether a task that is kept waiting gets its turn soon, which is quicker if others spin.
    pub preempts_early: bool,
    pub first: Vec<usize>,
    pub switches: Vec<Switch>,
}

/// It counts the steps of its own task, so it stays in its place when another is deleted.
#[derive(Clone, Copy)]
pub(crate) struct Switch {
    pub task: usize,
    pub step: usize,
    pub to: Option<usize>,
}

/// The node of each list of switches that has any. Its parent is the schedule.
pub(crate) fn switch_lists(tree: &Recording) -> Vec<usize> {
    let is_list = |&at: &usize| tree[at].domain == SWITCHES.domain() && tree[at].descendants > 0;
    (0..tree.len()).filter(is_list).collect()
}
