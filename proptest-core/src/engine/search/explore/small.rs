//! The explorer that enumerates a domain which turns out to fit the run's budget, without being
//! asked to. If the domain is larger, the cases that it has run count as random ones.
//!
//! A body may depend on more than its input, such as on the order of a hash map. So the cases of a small
//! domain are repeated until the budget is used. The report counts only the distinct ones.

use super::frontier::Frontier;
use super::odometer::{ENUMERATED, walk};
use super::{Explorer, Next};
use crate::engine::case::{Repeats, Status};
use crate::engine::execute::{Execution, Purpose, Request};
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
    /// The input of the case that is running, unless it is a repeat.
    running: Option<Input>,
    /// The inputs of the cases that have passed.
    passed: Vec<Input>,
    /// The number of repeats that have run, or `None` until the whole domain has been enumerated.
    repeats: Option<u64>,
}

impl SmallDomain {
    /// Asks for the next repeat of a case that has passed, until `repeats` of them have used up the budget.
    fn repeat(&mut self, repeats: u64, run: &Run) -> Next {
        // If the user gave a number of cases, random ones make up the rest of it, and are counted.
        if run.plan.is_count_given
            || self.passed.is_empty()
            || run.report.cases + repeats >= run.plan.cases
        {
            return Next::Exhausted(Extent::Whole(run.report.cases));
        }
        self.repeats = Some(repeats + 1);
        let input = self.passed[repeats as usize % self.passed.len()].clone();
        Request { repeats: Repeats::Run, ..walk(&run.plan, input, ENUMERATED) }.into()
    }
}

impl Explorer for SmallDomain {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        if let Some(repeats) = self.repeats {
            return Ok(self.repeat(repeats, run));
        }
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
                None => return Ok(self.repeat(0, run)),
            },
        };
        let input = Input { guide: Guide::Prefix(path), seed: run.next_seed() };
        self.running = Some(input.clone());
        Ok(walk(&run.plan, input, purpose).into())
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        self.last = Some(std::mem::take(&mut execution.choice_path));
        match (self.running.take(), &execution.status) {
            (Some(input), Status::Passed) => self.passed.push(input),
            (None, Status::Passed | Status::Rejected(_)) => execution.status = Status::Skipped,
            _ => {}
        }
        Ok(())
    }
}
