//! The explorer that enumerates a domain which turns out to fit the run's budget, without being
//! asked to. If the domain is larger, the cases that it has run count as random ones.

use super::frontier::Frontier;
use super::odometer::{ENUMERATED, walk};
use super::{Explorer, Next};
use crate::engine::execute::{Execution, Purpose};
use crate::engine::search::run::{Abort, Run};
use crate::report::{Extent, Origin};
use crate::source::{ChoicePath, Guide, Input, PathEnd};

/// The enumeration is abandoned after this many paths, valid or not, for each case in the budget.
const MAX_PATHS_PER_CASE: u64 = 16;

/// Runs distinct cases for as long as the whole domain may still fit the budget.
#[derive(Default)]
pub(super) struct SmallDomain {
    frontier: Frontier,
    last: Option<ChoicePath>,
}

impl Explorer for SmallDomain {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        let room = run.plan.cases.saturating_sub(run.report.cases);
        let (path, purpose) = match self.last.take() {
            _ if run.plan.time.is_some() || run.index / MAX_PATHS_PER_CASE > run.plan.cases => {
                return Ok(Next::Done);
            }
            None => (Vec::new(), Purpose::Search(Origin::RANDOM)),
            Some(ChoicePath { end: PathEnd::Cut(_), .. }) => return Ok(Next::Done),
            Some(choice_path) if !self.frontier.extend(&choice_path, room) => {
                return Ok(Next::Done);
            }
            Some(_) => match self.frontier.next() {
                Some(path) => (path, ENUMERATED),
                None => return Ok(Next::Exhausted(Extent::Whole(run.report.cases))),
            },
        };
        let input = Input { guide: Guide::Prefix(path), seed: run.next_seed() };
        Ok(walk(&run.plan, input, purpose).into())
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        self.last = Some(std::mem::take(&mut execution.choice_path));
        Ok(())
    }
}
