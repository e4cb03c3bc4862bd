//! The ways to choose the next case.

mod climb;
pub(super) mod cover;
mod exhaustive;
mod frontier;
#[cfg(any(test, forall_fuzz = "1"))]
pub(crate) mod guided;
mod odometer;
mod repair;
pub(crate) mod replay;
mod saved;
mod small;
mod vary;

use super::plan::Plan;
use super::run::{Abort, Run};
use crate::engine::execute::{Execution, Request};
use crate::report::Extent;

pub(crate) trait Explorer {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort>;

    /// Sees what came of the case that it asked for, before that counts. It may skip the case.
    fn learn(&mut self, _: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        Ok(())
    }
}

pub(crate) enum Next {
    /// The run's next random case, at the least cost. The explorer may not hear of its pass.
    Random,
    Case(Box<Request>),
    Done,
    /// Done, having run so much of the domain.
    Exhausted(Extent),
}

impl From<Request> for Next {
    fn from(request: Request) -> Self {
        Self::Case(Box::new(request))
    }
}

/// When the turn of an explorer ends.
#[derive(Clone, Copy)]
pub(super) enum Until {
    Done,
    /// Or sooner, when the run's cases or its time are spent.
    Spent,
}

type Lineup = Vec<(Box<dyn Explorer>, Until)>;

/// The explorers of the cases that every search begins with.
pub(super) fn given(plan: &Plan) -> Lineup {
    vec![
        (Box::new(replay::Examples::default()), Until::Done),
        (Box::new(saved::Saved::new(plan)), Until::Done),
    ]
}

/// The explorers of a run, in the order of their turns.
pub(super) fn lineup(plan: &Plan) -> Lineup {
    let enumeration: Box<dyn Explorer> = match plan.shard.count {
        _ if plan.is_exhaustive => Box::new(exhaustive::Exhaustive::new(plan.shard)),
        1 => Box::<small::SmallDomain>::default(),
        _ => Box::<small::FewArguments>::default(),
    };
    let mut lineup = given(plan);
    lineup.push((enumeration, Until::Done));
    lineup.push((Box::<climb::Climb>::default(), Until::Spent));
    lineup.push((Box::<cover::LikelyShares>::default(), Until::Done));
    lineup
}
