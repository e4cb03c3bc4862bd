//! Makes the calls of a program on real threads, as close to simultaneously as it can.

use std::hint::spin_loop;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use super::history::{Event, History};
use super::program::Program;
use crate::choice::hash_values;
use crate::panics;

/// How long a thread spins at a barrier for the others, which may have no core to run on.
const MAX_BARRIER_WAIT: Duration = Duration::from_micros(300);

/// Runs `program` once on `system`, and returns its history. The threads' timing is varied by
/// `round`.
pub(super) fn run<'a, C: Sync, O: Send, S: Sync>(
    program: &'a Program<C>,
    system: &S,
    perform: &(impl Fn(&S, &C) -> O + Sync),
    round: usize,
) -> History<'a, C, O> {
    let clock = AtomicUsize::new(0);
    let lane = |calls: &'a [C], wait: &mut dyn FnMut(usize)| {
        let mut events: Vec<Event<'a, C, O>> = Vec::with_capacity(calls.len());
        for (nth, call) in calls.iter().enumerate() {
            let start = clock.fetch_add(1, SeqCst);
            let result = panics::catch(|| {
                wait(nth);
                perform(system, call)
            });
            let time = start..clock.fetch_add(1, SeqCst);
            let has_panicked = result.is_err();
            events.push(Event { call, result: Some(result), time });
            if has_panicked {
                break;
            }
        }
        events
    };
    let barriers = Barriers::new(program.branches.iter().map(Vec::len).collect(), round);
    let branch = |thread: usize| lane(&program.branches[thread], &mut barriers.waiter(thread));

    let mut history = History(vec![lane(&program.prefix, &mut drop)]);
    if history.panic().is_none() {
        thread::scope(|scope| {
            let others: Vec<_> = (1..program.branches.len())
                .map(|thread| scope.spawn(move || branch(thread)))
                .collect();
            history.0.push(branch(0));
            history
                .0
                .extend(others.into_iter().map(|other| other.join().expect("calls are caught")));
        });
    }
    let suffix = if history.panic().is_none() { &program.suffix[..] } else { &[] };
    history.0.push(lane(suffix, &mut drop));
    history
}

/// The barriers at which the threads of one round wait for each other: before their first calls,
/// and in even rounds before every call.
struct Barriers {
    /// The number of calls that each thread makes.
    lens: Vec<usize>,
    /// The number of threads that have reached each barrier.
    arrivals: Vec<AtomicUsize>,
    round: usize,
}

impl Barriers {
    fn new(lens: Vec<usize>, round: usize) -> Self {
        let barriers =
            if round.is_multiple_of(2) { lens.iter().copied().max().unwrap_or(0) } else { 1 };
        Self { arrivals: (0..barriers).map(|_| AtomicUsize::new(0)).collect(), lens, round }
    }

    /// Returns the function that a thread calls before its `nth` call. Once the thread has timed
    /// out at a barrier, it waits at no later one.
    fn waiter(&self, thread: usize) -> impl FnMut(usize) {
        let mut is_alone = false;
        move |nth| {
            let Some(arrivals) = self.arrivals.get(nth) else { return };
            let expected = self.lens.iter().filter(|&&len| len > nth).count();
            // Each thread adds a small varying delay. Otherwise the last to arrive would always be
            // the first to leave.
            let bits = hash_values(&[self.round, nth, thread, expected].map(|n| n as i128));
            let delay = bits >> 58 >> (bits & 3);
            let start = Instant::now();
            arrivals.fetch_add(1, SeqCst);
            let mut spins = 0u32;
            while !is_alone && arrivals.load(SeqCst) < expected {
                spins += 1;
                is_alone = spins.is_multiple_of(256) && start.elapsed() > MAX_BARRIER_WAIT;
            }
            (0..delay / 8).for_each(|_| spin_loop());
        }
    }
}
