//! `exhaustive`: every case of a finite domain once, simplest first. Shards take the arguments in
//! turn, and each runs all that the body draws for its own.

use std::mem;

use forall_protocol::shard::Shard;

use super::odometer::{Drift, ENUMERATED, Odometer, limit, walk};
use super::{Explorer, Next};
use crate::choice::Kind;
use crate::engine::case::Verdict;
use crate::engine::execute::{Execution, Purpose};
use crate::engine::search::run::{Abort, Run};
use crate::report::{Extent, Failure};
use crate::source::{End, Fork, Guide, Obstacle, Rest, Trail};

/// After so many paths, and each time that they have doubled, scouts go to the far end of each fork.
/// They spare a domain that is too large there the long way to its refusal.
const FIRST_SCOUTS: u64 = 512;

#[derive(Default)]
pub(super) struct Exhaustive {
    /// Those of all shards, if there are several, and how many have come.
    arguments: Option<(Odometer, u64)>,
    cases: Odometer,
    paths: u64,
    scouts: Vec<(Vec<i128>, Purpose)>,
    /// The paths that have run before their turn, so that they do not run again.
    early: Vec<(Vec<i128>, Trail)>,
}

impl Exhaustive {
    pub fn new(shard: Shard) -> Self {
        let mut all = Self::default();
        if shard.count > 1 {
            (all.arguments, all.cases.path) = (Some(Default::default()), None);
        }
        all
    }

    /// Without arguments, only the body can show where a path leads, so a scout must be a real case.
    fn send_scouts(&mut self, Trail { forks, values, .. }: &Trail, has_arguments: bool) {
        // The last fork of a case leads nowhere, and a scout there would only spoil the order.
        for at in 0..values.len().saturating_sub(1) {
            let Fork { domain, rest, .. } = forks[at];
            let path = [&values[..at], &[domain.max]].concat();
            let is_ahead = !matches!(domain.kind, Kind::Float(_))
                && domain.rank(domain.max) > domain.rank(values[at]);
            if has_arguments {
                self.scouts.push((path, Purpose::Probe));
            } else if is_ahead && rest == Rest::Valid && self.early.iter().all(|it| it.0 != path) {
                self.scouts.push((path, ENUMERATED));
            }
        }
    }
}

impl Explorer for Exhaustive {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        while let Some((_, trail)) =
            self.early.iter().find(|it| Some(&it.0) == self.cases.path.as_ref())
        {
            self.cases.advance(trail)?;
        }
        let (path, purpose) = match (self.scouts.last(), &self.cases.path, &self.arguments) {
            (Some((path, purpose)), ..) => (path, purpose.clone()),
            (None, Some(path), _) => (path, ENUMERATED),
            (None, None, Some((Odometer { path: Some(path), .. }, _))) => (path, Purpose::Probe),
            (None, None, Some(_)) => return Ok(Next::Exhausted(Extent::Part)),
            (None, None, None) => return Ok(Next::Exhausted(Extent::Whole(run.report.cases))),
        };
        Ok(walk(&run.plan, Guide::Values(path.clone()), purpose).into())
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        let trail = mem::take(&mut execution.trail);
        if let End::Cut(obstacle) = trail.end {
            return Err(refusal(&execution.cut_by.take().unwrap_or_default(), obstacle, run));
        } else if self.early.iter().any(|known| known.1.values == trail.values) {
            // Going past a refused value has led to a scout's case.
            execution.verdict = Verdict::Skipped;
        }
        match (self.scouts.pop(), &mut self.arguments) {
            (Some((_, Purpose::Probe)), _) => {}
            (Some((path, _)), _) => self.early.push((path, trail)),
            (None, Some((arguments, leaves))) if self.cases.path.is_none() => {
                let Shard { first, count } = run.plan.shard;
                let is_leaf = trail.end == End::Leaf;
                if is_leaf && *leaves % count == first {
                    self.cases = Odometer::below(&trail);
                }
                *leaves += u64::from(is_leaf);
                arguments.advance(&trail)?;
            }
            (None, _) => {
                self.cases.advance(&trail)?;
                self.paths += 1;
                if self.paths >= FIRST_SCOUTS && self.paths.is_power_of_two() {
                    self.send_scouts(&trail, execution.has_arguments);
                }
            }
        }
        Ok(())
    }
}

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

impl From<Drift> for Abort {
    fn from(Drift: Drift) -> Self {
        Failure::misuse(
            "`exhaustive` needs the same values to lead to the same draws, and they did not. \
             Look for time, threads, hash order, or state that outlives a case.",
        )
    }
}
