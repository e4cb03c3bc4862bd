//! Explorers: the ways of choosing the next test case. [`explorers`] lists those of an ordinary
//! run, in order.

mod climb;
pub(crate) mod corpus_replay;
pub(super) mod cover;
mod edit;
mod examples;
mod exhaustive;
mod frontier;
#[cfg(any(test, forall_fuzz = "3"))]
pub(crate) mod guided;
mod neighbours;
mod odometer;
mod perturb;
mod random;
mod recorded;
pub(crate) mod replay;
pub(crate) mod samples;
mod saved;
mod small;
mod valid;

use super::plan::Plan;
use super::run::{Abort, Run};
use crate::engine::execute::{Execution, Request};
use crate::report::Extent;

/// A source of test cases for the search loop.
pub(crate) trait Explorer {
    /// Chooses the next case, or says that this explorer has no more.
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort>;

    /// Whether this explorer will ask only for [`Next::Random`] until it next learns a result.
    fn stays_random(&self) -> bool {
        false
    }

    /// Receives the result of the case that this explorer asked for, before it is counted. Setting
    /// its status to skipped keeps it from counting.
    fn learn(&mut self, _: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        Ok(())
    }
}

/// What an explorer wants the search loop to do next.
pub(crate) enum Next {
    /// Run the next random case by the fast path. If it simply passes, [`Explorer::learn`] is not
    /// called.
    Random,
    /// Run the next random case, and keep its recording.
    RecordedRandom,
    /// Run this case.
    Case(Box<Request>),
    /// Go on to the next explorer.
    Done,
    /// Go on to the next explorer, as this one has enumerated the domain to the given extent.
    Exhausted(Extent),
}

impl From<Request> for Next {
    fn from(request: Request) -> Self {
        Self::Case(Box::new(request))
    }
}

/// When the search loop stops asking an explorer for cases.
#[derive(Clone, Copy)]
pub(super) enum Until {
    /// When the explorer says that it is done.
    Done,
    /// When the explorer is done or the run's budget is spent, whichever comes first.
    Spent,
}

type Explorers = Vec<(Box<dyn Explorer>, Until)>;

/// The explorers of the cases that the user has supplied: examples, saved cases, those that another library
/// recorded, and samples.
pub(super) fn given(plan: &Plan) -> Explorers {
    vec![
        (Box::new(examples::Examples::default()), Until::Done),
        (Box::new(saved::Saved::new(plan)), Until::Done),
        (Box::new(recorded::Recorded::new(plan)), Until::Done),
        (Box::new(samples::Samples::of_attributes(plan)), Until::Done),
    ]
}

/// The explorers of an ordinary run, in the order in which they are used.
pub(super) fn explorers(plan: &Plan) -> Explorers {
    let mut explorers = given(plan);
    if plan.only_replays {
        return explorers;
    }
    if plan.is_exhaustive {
        explorers.push((Box::new(exhaustive::Exhaustive::new(plan.shard)), Until::Done));
    } else if plan.shard.first == 0 {
        // Shards cannot share the state of this enumeration, so the first one does all of it.
        explorers.push((Box::<small::SmallDomain>::default(), Until::Done));
    }
    explorers.push((Box::<random::RandomCases>::default(), Until::Spent));
    explorers.push((Box::<cover::CoverCheck>::default(), Until::Done));
    explorers
}
