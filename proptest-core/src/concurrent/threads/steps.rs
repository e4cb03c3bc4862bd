//! Draws the steps of one case for `run_scheduled`. A step may be a follow-up, whose call is known
//! only once an earlier call has returned.

use std::fmt::{self, Debug};

use crate::concurrent::Model;
use crate::concurrent::history::THREADS;
use crate::concurrent::program::{Length, Program, SUFFIX, check_sizes};
use crate::engine::case::body::{Call, bind, enter, reject};
use crate::generate::Odds;
use crate::source::{Cause, Reject, Source};
use crate::strategy::from_fn;

pub(super) enum Step<C> {
    Call(C),
    /// A call that uses an earlier call's result. `offer` picks among the earlier calls whose
    /// follow-ups are still unused, and `call` among the follow-ups of that one. Both indices wrap
    /// around.
    FollowUp {
        offer: usize,
        call: usize,
    },
}

impl<C: Debug> Debug for Step<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(call) => call.fmt(f),
            Self::FollowUp { .. } => f.write_str("<follow-up>"),
        }
    }
}

pub(super) fn draw<M: Model>(model: &M) -> Program<Step<M::Call>> {
    if M::FOLLOW_UPS.is_none() {
        let Program { prefix, branches, suffix } = Program::draw(model, Length::Mostly);
        let steps = |calls: Vec<_>| Vec::from_iter(calls.into_iter().map(Step::Call));
        return Program {
            prefix: steps(prefix),
            branches: branches.into_iter().map(steps).collect(),
            suffix: steps(suffix),
        };
    } else if M::PRECONDITION.is_some() {
        reject(Reject::misuse(
            "a `Model` cannot have both `FOLLOW_UPS` and a `PRECONDITION`; make the calls that need one follow-ups",
        ));
    }
    check_sizes::<M>();
    let (prefix, start) = lane("prefix", Length::UpTo(M::MAX_CALLS), model);
    let branches = THREADS[..M::THREADS]
        .iter()
        .map(|name| lane(name, Length::Mostly(M::MAX_CALLS), &start).0)
        .collect();
    let (suffix, _) = lane("suffix", Length::Mostly(SUFFIX), &start);
    enter();
    Program { prefix, branches, suffix }
}

/// Draws the steps of one lane, and binds them as `name`. Also returns the model's state after
/// those steps alone.
fn lane<M: Model>(name: &'static str, length: Length, start: &M) -> (Vec<Step<M::Call>>, M) {
    let list = from_fn(|source| {
        let mut sequential = SequentialRun::new(start);
        length.draw(source, |source, steps| {
            match source.draw(&from_fn(|source| step(source, &sequential.state))) {
                Ok(step) => steps.push(step),
                Err(reject) if reject.cause() == Cause::Invalid => return Ok(false),
                Err(reject) => return Err(reject),
            }
            sequential.take(&steps[steps.len() - 1]);
            Ok(true)
        })
    });
    let steps = bind(name, &list, Call::INLINE);
    let mut sequential = SequentialRun::new(start);
    steps.iter().for_each(|step| sequential.take(step));
    (steps, sequential.state)
}

fn step<M: Model>(source: &mut Source, state: &M) -> Result<Step<M::Call>, Reject> {
    source.alternative(Odds::Weighted(&[3, 2]), |source, arm| match arm {
        0 => source.draw(&state.calls()).map(Step::Call),
        _ => Ok(Step::FollowUp { offer: source.deferred_index(), call: source.deferred_index() }),
    })
}

/// The *offers*: for each returned call whose follow-ups are still unused, the list of those
/// follow-ups.
pub(super) struct Offers<M: Model>(Vec<Vec<M::Call>>);

impl<M: Model> Offers<M> {
    pub const NONE: Self = Self(Vec::new());

    pub fn add(&mut self, call: &M::Call, output: &M::Output) {
        self.0.extend(
            M::FOLLOW_UPS
                .map(|follow_ups| follow_ups(call, output))
                .filter(|calls| !calls.is_empty()),
        );
    }

    /// Removes an offer, and returns one of its calls. Both indices wrap around. Returns `None` if
    /// there is no offer.
    pub fn take(&mut self, offer: usize, call: usize) -> Option<M::Call> {
        let mut calls = self.0.remove(offer.checked_rem(self.0.len())?);
        Some(calls.swap_remove(call % calls.len()))
    }
}

/// A model on which the steps of a single lane are run, as if there were no other thread.
struct SequentialRun<M: Model> {
    state: M,
    offers: Offers<M>,
}

impl<M: Model> SequentialRun<M> {
    fn new(state: &M) -> Self {
        Self { state: state.clone(), offers: Offers::NONE }
    }

    fn take(&mut self, step: &Step<M::Call>) {
        let follow_up;
        let call = match *step {
            Step::Call(ref call) => call,
            Step::FollowUp { offer, call } => {
                follow_up = self.offers.take(offer, call);
                let Some(call) = &follow_up else { return };
                call
            }
        };
        let output = self.state.apply(call);
        self.offers.add(call, &output);
    }
}
