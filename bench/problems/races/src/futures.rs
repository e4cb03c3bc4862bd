//! Races between futures that use tokio's locks, channels and paused clock. Each `yield_now` stands
//! for input or output.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use proptest_core::concurrent::{cancellable, interleave};
use proptest_core::prelude::*;
use tokio::sync::{Mutex, Notify, mpsc};
use tokio::task::yield_now;
use tokio::time::{sleep, timeout};

use crate::Version::{self, Racy, Sound};

fn run(test: impl Future<Output = ()>) {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
    let ending = runtime.unwrap().block_on(async { timeout(Duration::from_secs(60), test).await });
    ending.expect("all wait for each other");
}

/// Payments overdraw an account, because the lock is released between checking the balance and
/// lowering it.
pub fn overdraft(version: Version) {
    let amounts = draw(vec(1..100, 0..4));
    let balance = Mutex::new(100);
    let pay = async |amount: i32| {
        let mut guard = Some(balance.lock().await).filter(|balance| **balance >= amount)?;
        if version == Racy {
            drop(guard);
            yield_now().await;
            guard = balance.lock().await;
        }
        yield_now().await;
        *guard -= amount;
        Some(())
    };
    run(async { drop(interleave(amounts.iter().map(|&amount| pay(amount))).await) });
    assert!(balance.into_inner() >= 0);
}

/// Two tasks deadlock, because they take two locks in opposite orders.
pub fn async_lock_order(version: Version) {
    let tables = [(); 2].map(Mutex::new);
    let join = async |outer: usize| {
        let first = if version == Racy { outer } else { 0 };
        yield_now().await;
        let _first = tables[first].lock().await;
        yield_now().await;
        drop(tables[1 - first].lock().await);
    };
    run(async { drop(interleave([join(0), join(1)]).await) });
}

/// A waiter misses its notification, because it checks the flag before it starts to listen.
pub fn missed_notice(version: Version) {
    let is_done = Cell::new(false);
    let notify = Notify::new();
    let wait = async {
        let early = (version == Sound).then(|| notify.notified());
        if !is_done.get() {
            yield_now().await;
            early.unwrap_or_else(|| notify.notified()).await;
        }
    };
    let finish = async {
        yield_now().await;
        is_done.set(true);
        notify.notify_waiters();
    };
    run(async { _ = interleave((wait, finish)).await });
}

/// A stream is corrupted, because a frame is written in parts and a cancelled write leaves it
/// incomplete.
pub fn cancelled_write(version: Version) {
    let frames = draw(vec(vec(any::<u8>(), 0..6), 0..4));
    let wire = RefCell::new(Vec::<u8>::new());
    let write = async |frame: &[u8]| {
        let whole = [&[frame.len() as u8], frame].concat();
        for part in whole.chunks(if version == Racy { 4 } else { whole.len() }) {
            sleep(Duration::from_millis(1)).await;
            wire.borrow_mut().extend(part);
        }
    };
    run(async {
        for frame in &frames {
            cancellable(write(frame)).await;
        }
    });
    let wire = wire.into_inner();
    let mut rest = &wire[..];
    while let [len, tail @ ..] = rest {
        rest = tail.get(usize::from(*len)..).expect("the frame is cut short");
    }
}

/// A job is lost on cancellation, because it is taken from the queue before the lock for working on
/// it is held.
pub fn cancelled_receive(version: Version) {
    let (sender, mut jobs) = mpsc::unbounded_channel();
    let room = Mutex::new(0);
    let feed = async {
        for _ in 0..3 {
            let _guard = room.lock().await;
            sender.send(()).unwrap();
            yield_now().await;
        }
    };
    let work = async {
        for _ in 0..3 {
            let take = async {
                if version == Sound {
                    let mut done = room.lock().await;
                    *done += usize::from(jobs.try_recv().is_ok());
                } else if jobs.try_recv().is_ok() {
                    *room.lock().await += 1;
                }
            };
            cancellable(take).await;
            sleep(Duration::from_millis(1)).await;
        }
    };
    run(async { _ = interleave((feed, work)).await });
    assert_eq!(room.into_inner() + jobs.len(), 3);
}

/// Two workers are each sent a job in every round, and the test wrongly assumes that the same one
/// always answers first.
pub fn overtaken(version: Version) {
    let numbers = RefCell::new(Vec::new());
    let [(to_a, a), (to_b, b)] = [(); 2].map(|()| mpsc::unbounded_channel());
    let deal = async move {
        for round in 0..4 {
            for sender in [&to_a, &to_b] {
                sender.send(round).unwrap();
            }
            sleep(Duration::from_millis(1)).await;
        }
    };
    let work = async |worker, mut jobs: mpsc::UnboundedReceiver<u32>| {
        while let Some(round) = jobs.recv().await {
            numbers.borrow_mut().push((round, worker));
        }
    };
    run(async { _ = interleave((deal, work(0, a), work(1, b))).await });
    let mut numbers = numbers.into_inner();
    if version == Sound {
        numbers.sort_unstable();
    }
    assert_eq!(numbers[4].1, numbers[6].1, "the leader has changed");
}
