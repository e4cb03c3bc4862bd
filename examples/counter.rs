//! A counter that reads and then writes loses updates. One behind a mutex, and an atomic one, do not.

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

fn split(runner: &Runner) -> Report {
    check(runner, |it: &AtomicU32| it.store(it.load(SeqCst) + 1, SeqCst), |it| it.load(SeqCst))
}

fn locked(runner: &Runner) -> Report {
    check(runner, |it: &Mutex<u32>| *it.lock().unwrap() += 1, |it| *it.lock().unwrap())
}

fn atomic(runner: &Runner) -> Report {
    check(runner, |it: &AtomicU32| _ = it.fetch_add(1, SeqCst), |it| it.load(SeqCst))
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
