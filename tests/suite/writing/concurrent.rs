//! Tests of linearizability checking. A sleep widens each race here, so that it shows on any
//! machine.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use proptest_core::concurrent::{self, Model};
use proptest_core::prelude::*;
use proptest_core::{FailureKind, Report};

use crate::project::Project;
use crate::support::{assert_contains, failure, runner};

#[derive(Arbitrary, Debug)]
enum Call {
    Push(u8),
    Pop,
}

/// The model of a queue that must not be popped while it is empty.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Queue<const THREADS: usize>(VecDeque<u8>);

impl<const THREADS: usize> Model for Queue<THREADS> {
    type Call = Call;
    type Output = Option<u8>;

    const THREADS: usize = THREADS;
    const MAX_CALLS: usize = 3;
    const PRECONDITION: Option<fn(&Self, &Call) -> bool> =
        Some(|queue, call| matches!(call, Call::Push(_)) || !queue.0.is_empty());

    fn calls(&self) -> impl Strategy<Value = Call> {
        any()
    }

    fn apply(&mut self, call: &Call) -> Option<u8> {
        apply(&mut self.0, call)
    }
}

fn apply(queue: &mut VecDeque<u8>, call: &Call) -> Option<u8> {
    match *call {
        Call::Push(x) => {
            queue.push_back(x);
            None
        }
        Call::Pop => Some(queue.pop_front().expect("a pop of nothing")),
    }
}

type Shared = Mutex<VecDeque<u8>>;

fn check<const THREADS: usize>(
    runner: Runner,
    perform: fn(&Shared, &Call) -> Option<u8>,
) -> Report {
    runner.run(|| concurrent::run(Queue::<THREADS>::default(), Shared::default, perform))
}

fn locked(queue: &Shared, call: &Call) -> Option<u8> {
    apply(&mut queue.lock().unwrap(), call)
}

fn lanes(report: &Report) -> Vec<String> {
    failure(report, FailureKind::Falsified).shrunk().iter().map(ToString::to_string).collect()
}

#[test]
fn a_locked_queue_passes_and_no_order_breaks_a_precondition() {
    assert_eq!(check::<2>(runner(), locked).to_string(), "OK, passed 256 cases");
    assert_eq!(check::<4>(runner().cases(50), locked).to_string(), "OK, passed 50 cases");
}

#[test]
fn a_thread_may_begin_with_a_call_that_only_the_prefix_allows() {
    let report = runner().run(|| {
        let caller = thread::current().id();
        let has_pushed = AtomicBool::new(false);
        concurrent::run(Queue::<2>::default(), Shared::default, |queue, call| {
            if thread::current().id() != caller {
                let has_pushed = has_pushed.fetch_or(matches!(call, Call::Push(_)), Relaxed);
                assert!(has_pushed || matches!(call, Call::Push(_)), "a pop came first");
            }
            locked(queue, call)
        });
    });
    assert_contains(failure(&report, FailureKind::Falsified).message(), "a pop came first");
}

#[test]
fn a_race_is_shrunk_and_shows_the_history_of_each_thread() {
    let report = check::<2>(runner(), |queue, call| match call {
        Call::Push(_) => locked(queue, call),
        Call::Pop => {
            let front = queue.lock().unwrap().front().copied();
            thread::sleep(Duration::from_millis(1));
            locked(queue, call).and(front)
        }
    });
    let calls = lanes(&report).concat();
    assert_eq!((calls.matches("Push").count(), calls.matches("Pop").count()), (2, 2), "{report}");
    let message = report.failure().unwrap().message();
    assert!(message.starts_with("no order of these calls"), "{report}");
    assert_eq!(message.matches("Pop -> Some(").count(), 2, "{report}");
    assert!(message.contains("thread 1") && message.contains("thread 2"), "{report}");
}

#[test]
fn a_bug_that_needs_no_threads_ends_in_one_lane() {
    let report = check::<2>(runner(), |queue, call| locked(queue, call).map(|x| x.min(9)));
    let calls = lanes(&report).concat();
    assert_eq!((calls.matches("Push(10)").count(), calls.matches("P").count()), (1, 2), "{report}");
}

#[test]
fn a_panic_on_any_thread_is_the_failure() {
    let report = check::<2>(runner(), |queue, call| {
        assert!(thread::current().name().is_some(), "on a spawned thread");
        locked(queue, call)
    });
    assert_eq!(
        lanes(&report),
        ["prefix = []", "thread 1 = []", "thread 2 = [Push(0)]", "suffix = []"]
    );
    assert_contains(&report.to_string(), "a call panicked: on a spawned thread");
    assert_contains(&report.to_string(), "Push(0) panicked");
}

#[test]
fn a_pass_warns_if_no_two_calls_ever_overlapped() {
    /// A model that allows only one call in all, so the other threads have none to make.
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Ticket(bool);

    impl Model for Ticket {
        type Call = u64;
        type Output = ();

        const PRECONDITION: Option<fn(&Self, &u64) -> bool> = Some(|ticket, _| !ticket.0);

        fn calls(&self) -> impl Strategy<Value = u64> {
            any()
        }

        fn apply(&mut self, _: &u64) {
            self.0 = true;
        }
    }

    let report = runner().cases(20).run(|| concurrent::run(Ticket(false), || (), |(), _| ()));
    report.assert_passed();
    let warning =
        "proves nothing about races, since no two of its calls were ever under way at once";
    assert_contains(&report.to_string(), warning);
}

#[test]
fn a_replay_that_passes_warns_that_it_proves_nothing() {
    let project = Project::new("threads", "machines.rs");
    let failed = project.test("threads", &[("BROKEN", "1"), ("FORALL_PERSIST", "0")]);
    let token = failed.after("FORALL_REPLAY=").split(' ').next().unwrap();
    let replayed = project.test("threads", &[("FORALL_REPLAY", token)]);
    replayed.passes_with("of `threads` proves nothing about races, since a token fixes the calls");
}

#[test]
fn misuse_is_named() {
    let refused = |report: Report| failure(&report, FailureKind::Misuse).message().to_owned();
    assert_contains(&refused(check::<1>(runner(), locked)), "`THREADS` from 2 to 8");
    assert_contains(&refused(check::<2>(runner().exhaustive(), locked)), "threads interleave");
}
