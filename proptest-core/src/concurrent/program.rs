//! The calls of one case.

use super::history::THREADS;
use super::{Model, orders};
use crate::case::body::{Call, bind, enter, reject};
use crate::recording::Lengths;
use crate::source::{Cause, Reject};
use crate::strategy::from_fn;

const SUFFIX: usize = 3;

pub(super) struct Program<C> {
    pub prefix: Vec<C>,
    pub branches: Vec<Vec<C>>,
    /// These see what the threads have left, which their own calls may not tell.
    pub suffix: Vec<C>,
}

impl<C: std::fmt::Debug> Program<C> {
    pub fn draw<M: Model<Call = C>>(model: &M) -> Self {
        if !(2..=THREADS.len()).contains(&M::THREADS) || M::MAX_CALLS == 0 {
            reject(Reject::misuse(format!(
                "a `Model` takes `THREADS` from 2 to {} and `MAX_CALLS` from 1, and has {} and {}",
                THREADS.len(),
                M::THREADS,
                M::MAX_CALLS
            )));
        }
        let mut state = model.clone();
        let prefix = calls("prefix", M::MAX_CALLS, &state, &|_| true);
        advance(&mut state, &prefix);
        let mut branches: Vec<Vec<C>> = Vec::new();
        for name in &THREADS[..M::THREADS] {
            let fits = |calls: &[C]| {
                let all: Vec<_> = branches.iter().map(Vec::as_slice).chain([calls]).collect();
                orders::all_allow(&state, &all, &[])
            };
            branches.push(calls(name, M::MAX_CALLS, &state, &fits));
        }
        let (mut last, all) = (state.clone(), Vec::from_iter(branches.iter().map(Vec::as_slice)));
        all.iter().for_each(|calls| advance(&mut last, calls));
        let suffix =
            calls("suffix", SUFFIX, &last, &|suffix| orders::all_allow(&state, &all, suffix));
        enter();
        Self { prefix, branches, suffix }
    }
}

fn advance<M: Model>(state: &mut M, calls: &[M::Call]) {
    calls.iter().for_each(|call| drop(state.apply(call)));
}

/// Draws a list of calls that may follow one another from `start`, and of which `fits` accepts every prefix.
fn calls<M: Model>(
    name: &'static str,
    max: usize,
    start: &M,
    fits: &dyn Fn(&[M::Call]) -> bool,
) -> Vec<M::Call> {
    let list = from_fn(|source| {
        let mut state = start.clone();
        source.sequence(Lengths { min: 0, max }, Vec::with_capacity, |source, calls| {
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
