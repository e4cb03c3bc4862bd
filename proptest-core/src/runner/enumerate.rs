//! Runs every case of a finite domain: when asked to, or when they fit the budget.

use super::frontier::Frontier;
use super::job::{Detail, Job};
use super::odometer::{Drift, Odometer};
use super::plan::Shard;
use super::search::{Search, Step};
use super::watch::Halt;
use crate::choice::{CaseSeed, End, Input, Obstacle, Trail, Walk};
use crate::report::{Extent, Failure, Origin, Way};

/// The largest domain that is enumerated, unless `cases` is larger.
const MOST_CASES: u64 = 100_000_000;
/// So many paths into an enumeration, some are drawn at random to see that none is too wide.
const PROBE_AFTER: u64 = 1000;
const PROBES: u64 = 64;
/// How many paths that give no valid case are borne for each of the budget, unless we were asked.
const WASTE: u64 = 16;
/// Stops a case before its body, to learn the choices of its arguments.
const DRY: Halt = Halt::AfterChoices(1);

impl Search<'_> {
    /// Runs all the cases of this shard, simplest first. Shards take the arguments in turn, and
    /// each runs all that the body draws for its own.
    pub(super) fn enumerate(&mut self) -> Step {
        let Shard { first, count } = self.plan.shard;
        if count == 1 {
            self.run_all(Odometer::default())?;
            return self.complete(Extent::Whole(self.report.cases));
        }
        let (mut arguments, mut turn) = (Odometer::default(), 0);
        loop {
            let trail = self.uncut_walk(arguments.path(), None, DRY)?;
            if trail.end == End::Leaf {
                if turn == first {
                    self.run_all(arguments.below(&trail))?;
                }
                turn = (turn + 1) % count;
            }
            if !arguments.advance(&trail)? {
                return self.complete(Extent::Part);
            }
        }
    }

    fn run_all(&mut self, mut odometer: Odometer) -> Step {
        loop {
            let trail = self.uncut_walk(odometer.path(), None, Halt::Never)?;
            if !odometer.advance(&trail)? {
                return Ok(());
            }
            if self.walks == PROBE_AFTER {
                for index in 0..PROBES {
                    self.uncut_walk(Vec::new(), Some(self.plan.case(index * 37)), DRY)?;
                }
            }
        }
    }

    /// Runs distinct cases for as long as the whole domain may fit the budget. They count towards
    /// it even if it does not.
    pub(super) fn enumerate_if_small(&mut self) -> Step {
        if self.plan.shard.count > 1 {
            return if self.has_few_arguments()? { self.enumerate_shard() } else { Ok(()) };
        }
        let (mut frontier, mut path) = (Frontier::default(), Vec::new());
        loop {
            let seed = self.next_seed();
            let (trail, _) = self.walk(path, Some(seed), Halt::Never)?;
            if matches!(trail.end, End::Cut(_))
                || self.index / WASTE > self.plan.cases
                || !frontier.extend(&trail, self.plan.cases.saturating_sub(self.report.cases))
            {
                return Ok(());
            }
            match frontier.next() {
                Some(next) => path = next,
                None => return self.complete(Extent::Whole(self.report.cases)),
            }
        }
    }

    /// Shards cannot share a frontier, so each counts the arguments before it runs any.
    fn has_few_arguments(&mut self) -> Step<bool> {
        let mut odometer = Odometer::default();
        let mut leaves = 0;
        for _ in 0..self.plan.cases.saturating_mul(WASTE) {
            let (trail, _) = self.walk(odometer.path(), None, DRY)?;
            leaves += u64::from(trail.end == End::Leaf);
            match odometer.advance(&trail) {
                _ if matches!(trail.end, End::Cut(_)) || leaves > self.plan.cases => break,
                Ok(true) => {}
                outcome => return Ok(outcome.is_ok()),
            }
        }
        Ok(false)
    }

    /// Runs one case for each of this shard's arguments, unless the body turns out to draw more.
    fn enumerate_shard(&mut self) -> Step {
        let Shard { first, count } = self.plan.shard;
        let (mut arguments, mut leaves) = (Odometer::default(), 0);
        loop {
            let (trail, _) = self.walk(arguments.path(), None, DRY)?;
            if trail.end == End::Leaf {
                leaves += 1;
                if (leaves - 1) % count == first {
                    let seed = Some(self.plan.case(self.index));
                    let (whole, _) = self.walk(trail.values.clone(), seed, Halt::Never)?;
                    if whole.end != End::Leaf || whole.values != trail.values {
                        return Ok(());
                    }
                }
            }
            match arguments.advance(&trail) {
                Ok(true) => {}
                Ok(false) if leaves > first => return self.complete(Extent::Part),
                _ => return Ok(()),
            }
        }
    }

    /// Runs the case at the end of a path. Also gives the name of the draw that cut the walk, if any.
    fn walk(
        &mut self,
        path: Vec<i128>,
        seed: Option<CaseSeed>,
        halt: Halt,
    ) -> Step<(Trail, String)> {
        let way = if path.is_empty() && seed.is_some() { Way::Random } else { Way::Enumerated };
        let walk = Walk { path, seed, limit: self.plan.cases.max(MOST_CASES) };
        let job = Job { halt, ..Job::new(Input::Walk(walk), Detail::Values) };
        let is_dry = !matches!(halt, Halt::Never);
        let mut run = if is_dry { self.subject.run_unseen(job) } else { self.run_case(job) };
        let (trail, cut_by) = (std::mem::take(&mut run.trail), run.cut_by.take());
        if !is_dry {
            self.walks += 1;
            if trail.end != End::Pruned {
                self.count(run, Origin::Generated(way))?;
            }
        }
        Ok((trail, cut_by.unwrap_or_default()))
    }

    fn uncut_walk(&mut self, path: Vec<i128>, seed: Option<CaseSeed>, halt: Halt) -> Step<Trail> {
        let is_probe = seed.is_some();
        let (trail, name) = self.walk(path, seed, halt)?;
        let problem = match trail.end {
            End::Leaf | End::Pruned => return Ok(trail),
            End::Cut(Obstacle::Refusals) if is_probe => return Ok(trail),
            End::Cut(Obstacle::TooWide | Obstacle::Refusals) => format!(
                "with it the domain passes {} cases. Give it a narrower strategy, such as `0..10` or \
                 `vec(0..3, 0..=4)`; `cases` raises that limit",
                self.plan.cases.max(MOST_CASES)
            ),
            End::Cut(Obstacle::SizeHint) => {
                "it depends on the size hint, which has no end. Draw a size from a range instead"
                    .to_owned()
            }
            End::Cut(Obstacle::Threads) => {
                "how its threads interleave is no choice of the test. Give it more `cases` instead"
                    .to_owned()
            }
            End::Cut(Obstacle::Recursion) => {
                "it is recursive, so its values have no end. Give it a strategy of bounded depth"
                    .to_owned()
            }
        };
        Err(Failure::misuse(format!("`exhaustive` cannot enumerate `{name}`: {problem}.")))
    }

    fn complete(&mut self, extent: Extent) -> Step {
        if let Extent::Whole(cases) = extent {
            self.check_filters(0)?;
            if cases == 0 {
                return Err(self.give_up("no case of the domain is valid"));
            }
        }
        self.report.extent = extent;
        Ok(())
    }
}

impl From<Drift> for Box<Failure> {
    fn from(Drift: Drift) -> Self {
        Failure::misuse(
            "`exhaustive` needs the same values to lead to the same draws, and they did not. \
             Look for time, threads, hash order, or state that outlives a case.",
        )
    }
}
