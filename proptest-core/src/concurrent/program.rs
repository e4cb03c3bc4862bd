//! Draws the calls that one case of a linearizability check makes.

use super::history::THREADS;
use super::{Model, orders};
use crate::choice::Lengths;
use crate::engine::case::body::{Call, bind, enter, reject};
use crate::source::{Cause, Reject, Source};
use crate::strategy::from_fn;

/// The most calls that are made after the threads have ended.
pub(super) const SUFFIX: usize = 3;

/// The calls of one case: some before the threads start, some on each thread, and some after all
/// have ended.
pub(super) struct Program<C> {
    pub prefix: Vec<C>,
    pub branches: Vec<Vec<C>>,
    /// The calls that come last. They observe the state that the threads left, which the threads'
    /// own results may not reveal.
    pub suffix: Vec<C>,
}

/// The distribution of the number of calls in a list.
#[derive(Clone, Copy)]
pub(super) enum Length {
    /// Any number up to this one, as for other collections.
    UpTo(usize),
    /// Usually close to this number, since some races need a long series of calls.
    #[cfg_attr(not(feature = "shuttle"), expect(dead_code))]
    Mostly(usize),
}

impl Length {
    /// Draws a list. `add` appends one element, and returns false if it has none to add.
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
    /// Draws a program for `model`. `length` gives the distribution of the lengths of the branches
    /// and the suffix.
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

/// Stops the run with an explanation if the model's `THREADS` or `MAX_CALLS` is out of range.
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

/// Draws a list of calls that the model allows one after another from `start`, and binds it as
/// `name`. `fits` must accept every prefix of the list.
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
