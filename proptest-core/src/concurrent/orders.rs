//! Searches the orders in which the calls of several threads may have taken effect.
//!
//! A point of the search is how far each thread has got, and the model's state there. Many orders lead
//! to one point, and it is explored once.

use std::collections::HashSet;
use std::panic::Location;

use super::Model;
use super::history::History;
use crate::engine::case::body::{fail_at, reject};
use crate::source::Reject;

const MOST_POINTS: usize = 100_000;
/// For each call that is drawn. One that takes more is left out.
const MOST_POINTS_TO_ALLOW: usize = 2000;

enum Move<M> {
    To(M),
    Barred,
    Goal,
}

/// Whether a goal can be reached, or `None` if there are too many points to tell. `step` is given a
/// point, and the lane to take the next call from.
fn search<M: Model>(
    start: &M,
    lens: &[usize],
    most_points: usize,
    step: impl Fn(&[usize], &M, usize) -> Move<M>,
) -> Option<bool> {
    let mut open = vec![(vec![0; lens.len()], start.clone())];
    let mut seen = HashSet::new();
    while let Some((done, state)) = open.pop() {
        for lane in (0..lens.len()).filter(|&lane| done[lane] < lens[lane]) {
            match step(&done, &state, lane) {
                Move::Goal => return Some(true),
                Move::Barred => {}
                Move::To(state) => {
                    let mut next = (done.clone(), state);
                    next.0[lane] += 1;
                    if seen.insert(next.clone()) {
                        open.push(next);
                    }
                }
            }
        }
        if seen.len() > most_points {
            return None;
        }
    }
    Some(false)
}

/// Fails the case at `place` unless the model explains `history`, and says whether it does.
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

/// Whether the model gives the results of `history` in some order that keeps to its times.
fn explain<M: Model>(model: &M, History(lanes): &History<'_, M::Call, M::Output>) -> bool {
    let lens: Vec<_> = lanes.iter().map(Vec::len).collect();
    let calls: usize = lens.iter().sum();
    let found = search(model, &lens, MOST_POINTS, |done, state, lane| {
        let event = &lanes[lane][done[lane]];
        let mut waiting = lanes.iter().zip(done).filter_map(|(events, &done)| events.get(done));
        if waiting.any(|other| other.time.end < event.time.start) {
            return Move::Barred;
        }
        let mut state = state.clone();
        if !matches!(&event.result, Some(Ok(output)) if *output == state.apply(event.call)) {
            return Move::Barred;
        }
        if done.iter().sum::<usize>() + 1 == calls { Move::Goal } else { Move::To(state) }
    });
    calls == 0
        || found.unwrap_or_else(|| {
            reject(Reject::new(format!(
                "checking the calls took over {MOST_POINTS} states; lower `THREADS` or `MAX_CALLS`"
            )))
        })
}

/// Whether every order of `branches`, and then `suffix`, is known to keep to the precondition.
pub(super) fn all_allow<M: Model>(start: &M, branches: &[&[M::Call]], suffix: &[M::Call]) -> bool {
    let Some(allows) = M::PRECONDITION else { return true };
    let lanes = [branches, &[suffix]].concat();
    let lens = Vec::from_iter(lanes.iter().map(|calls| calls.len()));
    let last = branches.len();
    let breach = search(start, &lens, MOST_POINTS_TO_ALLOW, |done, state, lane| {
        let call = &lanes[lane][done[lane]];
        if lane == last && done[..last] != lens[..last] {
            return Move::Barred;
        } else if !allows(state, call) {
            return Move::Goal;
        }
        let mut state = state.clone();
        state.apply(call);
        Move::To(state)
    });
    breach == Some(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::concurrent::history::Event;
    use crate::prelude::*;

    /// Its state tells every order from every other.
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
        // All overlap, and no order explains the first.
        let lane = |call| vec![Event { call, result: Some(Ok(*call > 0)), time: 0..1 }];
        let run = |count| {
            let history = History(CALLS[..count].iter().map(lane).collect());
            Runner::new().seed(1).run(|| explain(&Log(Vec::new()), &history)).to_string()
        };
        assert!(run(4).contains("the property gave `false`"));
        assert!(run(10).contains("took over 100000 states"));
    }
}
