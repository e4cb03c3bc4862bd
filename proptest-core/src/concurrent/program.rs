//! The calls of one case.

use super::history::THREADS;
use super::{Model, orders};
use crate::choice::Lengths;
use crate::engine::case::body::{Call, bind, enter, reject};
use crate::source::{Cause, Reject, Source};
use crate::strategy::from_fn;

pub(super) const SUFFIX: usize = 3;

pub(super) struct Program<C> {
    pub prefix: Vec<C>,
    pub branches: Vec<Vec<C>>,
    /// These see what the threads have left, which their own calls may not tell.
    pub suffix: Vec<C>,
}

/// How many calls a list tends to have.
#[derive(Clone, Copy)]
pub(super) enum Length {
    UpTo(usize),
    /// A race that needs a long story is seldom among few.
    #[cfg_attr(not(feature = "shuttle"), expect(dead_code))]
    Mostly(usize),
}

impl Length {
    pub fn draw<T>(
        self,
        source: &mut Source,
        add: impl FnMut(&mut Source, &mut Vec<T>) -> Result<bool, Reject>,
    ) -> Result<Vec<T>, Reject> {
        match self {
            Self::UpTo(max) => source.sequence(Lengths { min: 0, max }, Vec::with_capacity, add),
            Self::Mostly(max) => source.full_sequence(Lengths { min: 0, max }, add),
        }
    }
}

impl<C: std::fmt::Debug> Program<C> {
    /// The `length` is that of all but the prefix.
    pub fn draw<M: Model<Call = C>>(model: &M, length: fn(usize) -> Length) -> Self {
        check_sizes::<M>();
        if M::FOLLOW_UPS.is_some() {
            reject(Reject::misuse(
                "`FOLLOW_UPS` need `concurrent::run_scheduled`, of the feature `shuttle`",
            ));
        }
        let mut state = model.clone();
        let prefix = calls("prefix", Length::UpTo(M::MAX_CALLS), &state, &|_| true);
        advance(&mut state, &prefix);
        let mut branches: Vec<Vec<C>> = Vec::new();
        for name in &THREADS[..M::THREADS] {
            let fits = |calls: &[C]| {
                let all: Vec<_> = branches.iter().map(Vec::as_slice).chain([calls]).collect();
                orders::all_allow(&state, &all, &[])
            };
            branches.push(calls(name, length(M::MAX_CALLS), &state, &fits));
        }
        let mut last = state.clone();
        let all = Vec::from_iter(branches.iter().map(Vec::as_slice));
        all.iter().for_each(|calls| advance(&mut last, calls));
        let suffix = calls("suffix", length(SUFFIX), &last, &|suffix| {
            orders::all_allow(&state, &all, suffix)
        });
        enter();
        Self { prefix, branches, suffix }
    }
}

pub(super) fn check_sizes<M: Model>() {
    if !(2..=THREADS.len()).contains(&M::THREADS) || M::MAX_CALLS == 0 {
        reject(Reject::misuse(format!(
            "a `Model` takes `THREADS` from 2 to {} and `MAX_CALLS` from 1, and has {} and {}",
            THREADS.len(),
            M::THREADS,
            M::MAX_CALLS
        )));
    }
}

fn advance<M: Model>(state: &mut M, calls: &[M::Call]) {
    calls.iter().for_each(|call| drop(state.apply(call)));
}

/// Draws a list of calls that may follow one another from `start`, and of which `fits` accepts every prefix.
fn calls<M: Model>(
    name: &'static str,
    length: Length,
    start: &M,
    fits: &dyn Fn(&[M::Call]) -> bool,
) -> Vec<M::Call> {
    let list = from_fn(|source| {
        let mut state = start.clone();
        length.draw(source, |source, calls| {
            let call = match source.draw(&state.calls()) {
                Err(reject) if reject.cause() == Cause::Invalid => return Ok(false),
                call => call?,
            };
            let is_allowed = M::PRECONDITION.is_none_or(|allows| allows(&state, &call));
            calls.push(call);
            let stays = is_allowed && fits(calls);
            if stays {
                advance(&mut state, &calls[calls.len() - 1..])
            } else {
                drop(calls.pop())
            }
            Ok(stays)
        })
    });
    bind(name, &list, Call::INLINE)
}
