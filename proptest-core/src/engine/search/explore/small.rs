//! Runs every case of a domain that turns out to fit the budget. They count towards it even if not.

use forall_protocol::shard::Shard;

use super::frontier::Frontier;
use super::odometer::{ENUMERATED, Odometer, walk};
use super::{Explorer, Next};
use crate::engine::execute::{Execution, Purpose};
use crate::engine::search::run::{Abort, Run};
use crate::report::{Extent, Origin};
use crate::source::{End, Guide, Input, Trail};

/// How many paths that give no valid case are borne for each case of the budget.
const WASTE: u64 = 16;

/// Runs distinct cases for as long as the whole domain may fit.
#[derive(Default)]
pub(super) struct SmallDomain {
    frontier: Frontier,
    last: Option<Trail>,
}

impl Explorer for SmallDomain {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        let room = run.plan.cases.saturating_sub(run.report.cases);
        let (path, purpose) = match self.last.take() {
            _ if run.plan.time.is_some() || run.index / WASTE > run.plan.cases => {
                return Ok(Next::Done);
            }
            None => (Vec::new(), Purpose::Search(Origin::RANDOM)),
            Some(Trail { end: End::Cut(_), .. }) => return Ok(Next::Done),
            Some(trail) if !self.frontier.extend(&trail, room) => return Ok(Next::Done),
            Some(_) => match self.frontier.next() {
                Some(path) => (path, ENUMERATED),
                None => return Ok(Next::Exhausted(Extent::Whole(run.report.cases))),
            },
        };
        let input = Input { guide: Guide::Prefix(path), seed: run.next_seed() };
        Ok(walk(&run.plan, input, purpose).into())
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        self.last = Some(std::mem::take(&mut execution.trail));
        Ok(())
    }
}

/// Shards cannot share a frontier, so each counts the arguments. If they are few, it runs one case
/// for each of its own, unless the body turns out to draw more.
#[derive(Default)]
pub(super) struct FewArguments {
    stage: Stage,
    arguments: Odometer,
    paths: u64,
    leaves: u64,
    /// The arguments whose case is next.
    own: Option<Vec<i128>>,
}

#[derive(Default, PartialEq)]
enum Stage {
    #[default]
    Counting,
    Running,
    Abandoned,
}

impl Explorer for FewArguments {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        Ok(match (&self.stage, &self.own, &self.arguments.path) {
            _ if run.plan.time.is_some() => Next::Done,
            (Stage::Abandoned, ..) => Next::Done,
            (_, Some(own), _) => {
                let input = Input { guide: Guide::Prefix(own.clone()), seed: run.seed() };
                walk(&run.plan, input, ENUMERATED).into()
            }
            (_, None, Some(path)) => {
                walk(&run.plan, Guide::Values(path.clone()), Purpose::Probe).into()
            }
            (Stage::Counting, None, None) if self.leaves > run.plan.shard.first => {
                *self = Self { stage: Stage::Running, ..Self::default() };
                self.next(run)?
            }
            (Stage::Counting, None, None) => Next::Done,
            (Stage::Running, None, None) => Next::Exhausted(Extent::Part),
        })
    }

    fn learn(
        &mut self,
        Execution { trail, .. }: &mut Execution,
        run: &mut Run,
    ) -> Result<(), Abort> {
        let Shard { first, count } = run.plan.shard;
        let cases = run.plan.cases;
        let is_leaf = trail.end == End::Leaf;
        let goes_on = match self.own.take() {
            Some(own) => is_leaf && trail.values == own,
            None => {
                if is_leaf && self.stage == Stage::Running && self.leaves % count == first {
                    self.own = Some(trail.values.clone());
                }
                (self.paths, self.leaves) = (self.paths + 1, self.leaves + u64::from(is_leaf));
                let is_few = self.leaves <= cases && self.paths / WASTE < cases;
                is_few && !matches!(trail.end, End::Cut(_)) && self.arguments.advance(trail).is_ok()
            }
        };
        if !goes_on {
            self.stage = Stage::Abandoned;
        }
        Ok(())
    }
}
