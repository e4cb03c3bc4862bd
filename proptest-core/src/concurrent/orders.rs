//! Searches the orders in which the calls of several threads may have taken effect.
//!
//! A state of the search is how many calls of each lane have been made, together with the model
//! after them. Many orders lead to the same state, which is explored only once.

use std::collections::HashSet;
use std::panic::Location;

use super::Model;
use super::history::History;
use crate::engine::case::body::{fail_at, reject};
use crate::source::Reject;

/// A case is rejected if checking its history takes more states than this.
const MAX_STATES: usize = 100_000;
/// A drawn call is left out if checking its precondition in all orders takes more states than this.
const MAX_STATES_PER_DRAWN_CALL: usize = 2000;

/// The result of taking one more call in a search: a new model state, a dead end, or what the
/// search was looking for.
enum Move<M> {
    To(M),
    Impossible,
    Goal,
}

/// Searches depth first for a goal, and returns whether there is one, or `None` if that takes over
/// `max_states`. `lens` has the number of calls in each lane. `step` gets the number of calls made
/// in each lane, the model, and the lane from which to take the next call.
fn search<M: Model>(
    start: &M,
    lens: &[usize],
    max_states: usize,
    step: impl Fn(&[usize], &M, usize) -> Move<M>,
) -> Option<bool> {
    let mut open = vec![(vec![0; lens.len()], start.clone())];
    let mut seen = HashSet::new();
    while let Some((done, state)) = open.pop() {
        for lane in (0..lens.len()).filter(|&lane| done[lane] < lens[lane]) {
            match step(&done, &state, lane) {
                Move::Goal => return Some(true),
                Move::Impossible => {}
                Move::To(state) => {
                    let mut next = (done.clone(), state);
                    next.0[lane] += 1;
                    if seen.insert(next.clone()) {
                        open.push(next);
                    }
                }
            }
        }
        if seen.len() > max_states {
            return None;
        }
    }
    Some(false)
}

/// Returns whether some order of the calls in `history` gives their results in the model. If none
/// does, fails the case at `place`.
pub(super) fn check<M: Model>(
    model: &M,
    history: &History<'_, M::Call, M::Output>,
    place: &Location<'_>,
) -> bool {
    let is_explained = explain(model, history);
    if !is_explained {
        let message =
            format!("no order of these calls gives their results in the model\n{history}");
        fail_at(Some(place.into()), message);
    }
    is_explained
}

/// Whether the model gives the results of `history` in some order that respects the calls' times.
fn explain<M: Model>(model: &M, History(lanes): &History<'_, M::Call, M::Output>) -> bool {
    let lens: Vec<_> = lanes.iter().map(Vec::len).collect();
    let calls: usize = lens.iter().sum();
    let found = search(model, &lens, MAX_STATES, |done, state, lane| {
        let event = &lanes[lane][done[lane]];
        let mut waiting = lanes.iter().zip(done).filter_map(|(events, &done)| events.get(done));
        if waiting.any(|other| other.time.end < event.time.start) {
            return Move::Impossible;
        }
        let mut state = state.clone();
        if !matches!(&event.result, Some(Ok(output)) if *output == state.apply(event.call)) {
            return Move::Impossible;
        }
        if done.iter().sum::<usize>() + 1 == calls { Move::Goal } else { Move::To(state) }
    });
    calls == 0
        || found.unwrap_or_else(|| {
            reject(Reject::new(format!(
                "checking the calls took over {MAX_STATES} states; lower `THREADS` or `MAX_CALLS`"
            )))
        })
}

/// Whether the model's precondition is known to hold for every call, in every interleaving of
/// `branches` followed by `suffix`.
pub(super) fn all_allow<M: Model>(start: &M, branches: &[&[M::Call]], suffix: &[M::Call]) -> bool {
    let Some(allows) = M::PRECONDITION else { return true };
    let lanes = [branches, &[suffix]].concat();
    let lens = Vec::from_iter(lanes.iter().map(|calls| calls.len()));
    let last = branches.len();
    let violation = search(start, &lens, MAX_STATES_PER_DRAWN_CALL, |done, state, lane| {
        let call = &lanes[lane][done[lane]];
        if lane == last && done[..last] != lens[..last] {
            return Move::Impossible;
        } else if !allows(state, call) {
            return Move::Goal;
        }
        let mut state = state.clone();
        state.apply(call);
        Move::To(state)
    });
    violation == Some(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::concurrent::history::Event;
    use crate::prelude::*;

    /// A model whose state is the list of its calls, so that no two orders reach the same state.
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Log(Vec<u8>);

    impl Model for Log {
        type Call = u8;
        type Output = bool;

        const PRECONDITION: Option<fn(&Self, &u8) -> bool> = Some(|_, _| true);

        fn calls(&self) -> impl Strategy<Value = u8> {
            any()
        }

        fn apply(&mut self, call: &u8) -> bool {
            self.0.push(*call);
            true
        }
    }

    const CALLS: [u8; 10] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

    #[test]
    fn calls_with_too_many_orders_are_not_allowed() {
        let allows =
            |count| all_allow(&Log(Vec::new()), &Vec::from_iter(CALLS[..count].chunks(1)), &[]);
        assert_eq!((allows(6), allows(7)), (true, false));
    }

    #[test]
    fn a_history_with_too_many_orders_is_rejected_and_not_failed() {
        // All the calls overlap, and no order explains the result of the first.
        let lane = |call| vec![Event { call, result: Some(Ok(*call > 0)), time: 0..1 }];
        let run = |count| {
            let history = History(CALLS[..count].iter().map(lane).collect());
            Runner::new().seed(1).run(|| explain(&Log(Vec::new()), &history)).to_string()
        };
        assert!(run(4).contains("the property gave `false`"));
        assert!(run(10).contains("took over 100000 states"));
    }
}
