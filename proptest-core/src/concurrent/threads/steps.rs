//! The calls of one case, of which some may be known only once earlier ones have returned.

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
    /// Which of the offers that are open then, and which of its calls, each counted round and round.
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

/// With the state that it would leave if it ran alone.
fn lane<M: Model>(name: &'static str, length: Length, start: &M) -> (Vec<Step<M::Call>>, M) {
    let list = from_fn(|source| {
        let mut alone = Alone::new(start);
        length.draw(source, |source, steps| {
            match source.draw(&from_fn(|source| step(source, &alone.state))) {
                Ok(step) => steps.push(step),
                Err(reject) if reject.cause() == Cause::Invalid => return Ok(false),
                Err(reject) => return Err(reject),
            }
            steps.last().into_iter().for_each(|step| alone.take(step));
            Ok(true)
        })
    });
    let steps = bind(name, &list, Call::INLINE);
    let mut alone = Alone::new(start);
    steps.iter().for_each(|step| alone.take(step));
    (steps, alone.state)
}

fn step<M: Model>(source: &mut Source, state: &M) -> Result<Step<M::Call>, Reject> {
    source.alternative(Odds::Weighted(&[3, 2]), |source, arm| match arm {
        0 => source.draw(&state.calls()).map(Step::Call),
        _ => Ok(Step::FollowUp { offer: source.deferred_index(), call: source.deferred_index() }),
    })
}

/// For each call that has follow-ups, those of which one may yet be made.
pub(super) struct Offers<M: Model>(Vec<Vec<M::Call>>);

impl<M: Model> Offers<M> {
    pub const NONE: Self = Self(Vec::new());

    pub fn add(&mut self, call: &M::Call, output: &M::Output) {
        self.0.extend(M::FOLLOW_UPS.map(|it| it(call, output)).filter(|calls| !calls.is_empty()));
    }

    pub fn take(&mut self, offer: usize, call: usize) -> Option<M::Call> {
        let mut calls = self.0.remove(offer.checked_rem(self.0.len())?);
        Some(calls.swap_remove(call % calls.len()))
    }
}

/// The model, with no other thread.
struct Alone<M: Model> {
    state: M,
    offers: Offers<M>,
}

impl<M: Model> Alone<M> {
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
