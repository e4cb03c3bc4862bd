//! The explorer of the option `exhaustive`: it runs every case of a finite domain once, simplest
//! first.
//!
//! A case is a *path* through the tree of choices. With several shards, the combinations of
//! arguments are dealt to the shards in turn, and each shard enumerates all that the body draws for
//! its own.

use std::mem;

use forall_protocol::shard::Shard;

use super::odometer::{ENUMERATED, Nondeterminism, Odometer, limit, walk};
use super::{Explorer, Next};
use crate::choice::Kind;
use crate::engine::case::Status;
use crate::engine::execute::{Execution, Purpose};
use crate::engine::search::run::{Abort, Run};
use crate::report::{Extent, Failure};
use crate::source::{ChoicePath, Fork, Guide, Obstacle, PathEnd, Remaining};

/// After this many paths, and again each time their number doubles, the explorer looks ahead to the
/// last value of each choice. A domain that is too large only there is then refused early.
const PATHS_BEFORE_LOOKAHEAD: u64 = 512;

/// Enumerates a domain in order, and fails the run if it turns out to be too large.
#[derive(Default)]
pub(super) struct Exhaustive {
    /// If there are several shards, the enumeration of all their arguments, and the number of valid
    /// combinations that it has given.
    arguments: Option<(Odometer, u64)>,
    /// The enumeration of whole cases: all of them, or with several shards those of the current
    /// arguments.
    cases: Odometer,
    paths: u64,
    /// The paths to look ahead along before the enumeration continues.
    lookaheads: Vec<(Vec<i128>, Purpose)>,
    /// The paths that ran as real cases while looking ahead, so that the enumeration does not run
    /// them again.
    run_early: Vec<(Vec<i128>, ChoicePath)>,
}

impl Exhaustive {
    pub fn new(shard: Shard) -> Self {
        let mut all = Self::default();
        if shard.count > 1 {
            all.arguments = Some(Default::default());
            all.cases.path = None;
        }
        all
    }

    /// Queues a look ahead to the last value of each choice on a path. If the arguments cannot be
    /// probed, only running the body shows where a path leads, so the look ahead is a real case.
    fn plan_lookaheads(
        &mut self,
        ChoicePath { forks, values, .. }: &ChoicePath,
        can_probe_arguments: bool,
    ) {
        // Nothing follows a case's last choice, so looking ahead there would only spoil the order.
        for at in 0..values.len().saturating_sub(1) {
            let Fork { domain, rest, .. } = forks[at];
            let path = [&values[..at], &[domain.max]].concat();
            let is_ahead = !matches!(domain.kind, Kind::Float(_))
                && domain.rank(domain.max) > domain.rank(values[at]);
            if can_probe_arguments {
                self.lookaheads.push((path, Purpose::Probe));
            } else if is_ahead
                && rest == Remaining::Valid
                && self.run_early.iter().all(|known| known.0 != path)
            {
                self.lookaheads.push((path, ENUMERATED));
            }
        }
    }
}

impl Explorer for Exhaustive {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        while let Some((_, choice_path)) =
            self.run_early.iter().find(|known| Some(&known.0) == self.cases.path.as_ref())
        {
            self.cases.advance(choice_path)?;
        }
        let (path, purpose) = match (self.lookaheads.last(), &self.cases.path, &self.arguments) {
            (Some((path, purpose)), ..) => (path, purpose.clone()),
            (None, Some(path), _) => (path, ENUMERATED),
            (None, None, Some((Odometer { path: Some(path), .. }, _))) => (path, Purpose::Probe),
            (None, None, Some(_)) => return Ok(Next::Exhausted(Extent::Part)),
            (None, None, None) => return Ok(Next::Exhausted(Extent::Whole(run.report.cases))),
        };
        Ok(walk(&run.plan, Guide::Values(path.clone()), purpose).into())
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        let choice_path = mem::take(&mut execution.choice_path);
        if let PathEnd::Cut(obstacle) = choice_path.end {
            return Err(refusal(&execution.cut_by.take().unwrap_or_default(), obstacle, run));
        } else if self.run_early.iter().any(|known| known.1.values == choice_path.values) {
            // Skipping a refused value has led to a case that already ran while looking ahead.
            execution.status = Status::Skipped;
        }
        match (self.lookaheads.pop(), &mut self.arguments) {
            (Some((_, Purpose::Probe)), _) => {}
            (Some((path, _)), _) => self.run_early.push((path, choice_path)),
            (None, Some((arguments, leaves))) if self.cases.path.is_none() => {
                let Shard { first, count } = run.plan.shard;
                let is_leaf = choice_path.end == PathEnd::Leaf;
                if is_leaf && *leaves % count == first {
                    self.cases = Odometer::below(&choice_path);
                }
                *leaves += u64::from(is_leaf);
                arguments.advance(&choice_path)?;
            }
            (None, _) => {
                self.cases.advance(&choice_path)?;
                self.paths += 1;
                if self.paths >= PATHS_BEFORE_LOOKAHEAD && self.paths.is_power_of_two() {
                    self.plan_lookaheads(&choice_path, execution.can_probe_arguments);
                }
            }
        }
        Ok(())
    }
}

/// The abort that says why the draw called `name` cannot be enumerated, and what to do about it.
fn refusal(name: &str, obstacle: Obstacle, run: &Run) -> Abort {
    let problem = match obstacle {
        Obstacle::TooWide | Obstacle::Refusals => &format!(
            "with it the domain passes {} cases. Give it a narrower strategy, such as `0..10` or \
             `vec(0..3, 0..=4)`; `cases` raises that limit",
            limit(&run.plan)
        ),
        Obstacle::SizeHint => {
            "it depends on the size hint, which has no end. Draw a size from a range instead"
        }
        Obstacle::Threads => {
            "how its threads interleave is no choice of the test. Use `concurrent::run_scheduled`, or give it more `cases`"
        }
        Obstacle::Turns => &format!(
            "it may go on in over {} ways. Start fewer tasks, have them wait less often, and bound any retries",
            limit(&run.plan)
        ),
        Obstacle::FollowUps => {
            "which follow-ups there are is known only as it runs. Give it more `cases` instead"
        }
        Obstacle::Spinning => {
            "a task goes on and on while another is ready, so its schedules have no end. Have a thread that \
             spins call `shuttle::hint::spin_loop`, and a future wait for a channel or a lock"
        }
        Obstacle::Recursion => {
            "it is recursive, so its values have no end. Give it a strategy of bounded depth"
        }
    };
    Failure::misuse(format!("`exhaustive` cannot enumerate `{name}`: {problem}."))
}

impl From<Nondeterminism> for Abort {
    fn from(Nondeterminism: Nondeterminism) -> Self {
        Failure::misuse(
            "`exhaustive` needs the same values to lead to the same draws, and they did not. \
             Look for time, threads, hash order, or state that outlives a case.",
        )
    }
}
