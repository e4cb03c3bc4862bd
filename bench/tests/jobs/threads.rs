//! Jobs that search the schedules of threads.

use proptest_core::concurrent::{self, Model};
use proptest_core::prelude::*;
use shuttle::sync::Mutex;
use shuttle::sync::atomic::{AtomicU32, Ordering::SeqCst};
use shuttle::thread;

use crate::SIZE;

/// Has three threads each call `add` as often as the size, and says whether every call has counted.
fn counts_all(add: fn(&Mutex<usize>)) -> bool {
    let total = &Mutex::new(0);
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(move || (0..*SIZE).for_each(|_| add(total)));
        }
    });
    *total.lock().unwrap() == 3 * *SIZE
}

#[property(seed = 1, cases = 30)]
fn scheduled() {
    concurrent::scheduled(|| counts_all(|total| *total.lock().unwrap() += 1));
}

#[property(seed = 1, should_fail)]
fn failing_schedule() {
    concurrent::scheduled(|| {
        counts_all(|total| {
            let before = *total.lock().unwrap();
            *total.lock().unwrap() = before + 1;
        })
    });
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Sum(u32);

impl Model for Sum {
    type Call = u8;
    type Output = u32;

    fn calls(&self) -> impl Strategy<Value = u8> {
        any()
    }

    fn apply(&mut self, &number: &u8) -> u32 {
        self.0 += u32::from(number);
        self.0 - u32::from(number)
    }
}

#[property(seed = 1, cases = *SIZE as u64)]
fn model() {
    concurrent::run_scheduled(Sum(0), AtomicU32::default, |sum, &number| {
        sum.fetch_add(number.into(), SeqCst)
    });
}
