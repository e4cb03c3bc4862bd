//! Testing a concurrent counter against a sequential model. A counter that reads and then writes
//! loses updates, whereas one behind a mutex and an atomic one do not.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use proptest_core::Report;
use proptest_core::concurrent::{self, Model};
use proptest_core::prelude::*;

#[derive(Arbitrary, Debug)]
enum Call {
    Increment,
    Get,
}

/// The sequential model of a counter.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Count(u32);

impl Model for Count {
    type Call = Call;
    type Output = Option<u32>;

    fn calls(&self) -> impl Strategy<Value = Call> {
        any()
    }

    fn apply(&mut self, call: &Call) -> Option<u32> {
        self.0 += u32::from(matches!(call, Call::Increment));
        matches!(call, Call::Get).then_some(self.0)
    }
}

/// Calls a counter of type `C` from several threads, and checks that [`Count`] can explain the
/// results.
fn check<C: Default + Sync>(runner: &Runner, increment: fn(&C), get: fn(&C) -> u32) -> Report {
    runner.run(|| {
        concurrent::run(Count(0), C::default, |counter, call| match call {
            Call::Increment => {
                increment(counter);
                None
            }
            Call::Get => Some(get(counter)),
        });
    })
}

/// Checks the faulty counter, whose increment is a separate read and write.
fn split(runner: &Runner) -> Report {
    check(
        runner,
        |counter: &AtomicU32| counter.store(counter.load(SeqCst) + 1, SeqCst),
        |counter| counter.load(SeqCst),
    )
}

fn locked(runner: &Runner) -> Report {
    check(
        runner,
        |counter: &Mutex<u32>| *counter.lock().unwrap() += 1,
        |counter| *counter.lock().unwrap(),
    )
}

fn atomic(runner: &Runner) -> Report {
    check(
        runner,
        |counter: &AtomicU32| _ = counter.fetch_add(1, SeqCst),
        |counter| counter.load(SeqCst),
    )
}

fn main() {
    let runner = Runner::new().cases(10_000);
    println!("# A read and then a write\n\n{}\n", split(&runner));
    println!("# Behind a mutex\n\n{}\n", locked(&runner));
    println!("# Atomic\n\n{}", atomic(&runner));
}

#[test]
fn sound_counters_never_fail() {
    let runner = Runner::new().seed(1).cases(10_000);
    assert_eq!(locked(&runner).to_string(), "OK, passed 10000 cases");
    assert_eq!(atomic(&runner).to_string(), "OK, passed 10000 cases");
}

/// A seed does not fix how real threads interleave, and a busy machine may hide the race from the
/// shrinker. So the test passes if any of 20 seeds reaches the minimum.
#[test]
fn a_lost_update_takes_two_increments_and_a_read() {
    if std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1) {
        return println!("skipped: this race needs two cores");
    }
    let is_minimal = |seed| {
        let report = split(&Runner::new().seed(seed).cases(100_000));
        let lanes = report.failure().expect("a race").shrunk().iter();
        let calls: String = lanes.map(|lane| lane.value()).collect();
        (calls.matches("Increment").count(), calls.matches("Get").count()) == (2, 1)
    };
    assert!((0..20).any(is_minimal));
}
