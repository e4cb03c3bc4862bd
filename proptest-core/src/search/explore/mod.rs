//! The ways to choose the next case.

mod climb;
mod cover;
mod exhaustive;
mod frontier;
mod odometer;
pub(crate) mod replay;
mod small;
mod vary;

use super::plan::Plan;
use super::run::{Abort, Run};
use crate::execute::{Execution, Request};
use crate::report::Extent;

pub(crate) trait Explorer {
    fn next(&mut self, run: &mut Run) -> Next;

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
    Covered(Extent),
    Abort(Abort),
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

/// The explorers of a run, in the order of their turns.
pub(super) fn lineup(plan: &Plan) -> Vec<(Box<dyn Explorer>, Until)> {
    let enumeration: Box<dyn Explorer> = match plan.shard.count {
        _ if plan.is_exhaustive => Box::new(exhaustive::Exhaustive::new(plan.shard)),
        1 => Box::<small::SmallDomain>::default(),
        _ => Box::<small::FewArguments>::default(),
    };
    vec![
        (Box::new(replay::Examples(0..plan.examples)), Until::Done),
        (Box::new(replay::Saved::new(plan)), Until::Done),
        (enumeration, Until::Done),
        (Box::new(cover::ExactShares), Until::Done),
        (Box::<climb::Climb>::default(), Until::Spent),
        (Box::<cover::LikelyShares>::default(), Until::Done),
    ]
}
