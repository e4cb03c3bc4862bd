//! Races between threads that do fixed work. The last five take hundreds of steps.

use shuttle::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use shuttle::sync::{Condvar, Mutex, MutexGuard};
use shuttle::thread::scope;

use crate::Version::{self, Racy, Sound};

fn at_once(threads: &[&(dyn Fn() + Sync)]) {
    scope(|scope| threads.iter().for_each(|thread| drop(scope.spawn(thread))));
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap()
}

fn increment(count: &AtomicU32, version: Version) {
    match version {
        Racy => count.store(count.load(SeqCst) + 1, SeqCst),
        Sound => _ = count.fetch_add(1, SeqCst),
    }
}

/// An increment is lost, because it is a load followed by a store.
pub fn lost_update(version: Version) {
    let count = AtomicU32::new(0);
    let add = || increment(&count, version);
    at_once(&[&add, &add]);
    assert_eq!(count.load(SeqCst), 2);
}

/// A wake-up is lost, because the flag is set without the lock and the signal may come between the
/// check and the wait.
pub fn lost_wake_up(version: Version) {
    let is_ready = AtomicBool::new(false);
    let mutex = Mutex::new(());
    let signal = Condvar::new();
    let wait = || drop(signal.wait_while(lock(&mutex), |()| !is_ready.load(SeqCst)));
    let wake = || {
        let _guard = (version == Sound).then(|| lock(&mutex));
        is_ready.store(true, SeqCst);
        signal.notify_one();
    };
    at_once(&[&wait, &wake]);
}

/// Two transfers deadlock, because they lock their accounts in different orders.
pub fn lock_order(version: Version) {
    let accounts = [10, 10, 10].map(Mutex::new);
    let transfer = |from: usize, to: usize| {
        let order = if version == Racy { [from, to] } else { [from.min(to), from.max(to)] };
        let [mut first, mut second] = order.map(|index| lock(&accounts[index]));
        std::mem::swap(&mut *first, &mut *second);
    };
    at_once(&[&|| (transfer(0, 2), transfer(0, 1)).1, &|| (transfer(1, 2), transfer(1, 0)).1]);
}

/// A value is initialised twice, because the flag is not checked again under the lock.
pub fn double_init(version: Version) {
    let is_made = AtomicBool::new(false);
    let makings = Mutex::new(0);
    let get = || {
        if !is_made.load(SeqCst) {
            let mut makings = lock(&makings);
            *makings += u32::from(version == Racy || !is_made.load(SeqCst));
            is_made.store(true, SeqCst);
        }
    };
    at_once(&[&get, &get, &get]);
    assert_eq!(*lock(&makings), 1);
}

/// A reader sees an unwritten element, because the length is published before the last element is
/// stored.
pub fn early_flag(version: Version) {
    let len = AtomicU32::new(0);
    let items = [0; 4].map(AtomicU32::new);
    let write = || {
        for (nth, item) in (1..).zip(&items) {
            let is_early = version == Racy && nth == 4;
            len.store(nth - u32::from(!is_early), SeqCst);
            item.store(7, SeqCst);
        }
    };
    let read =
        || assert!(items[..len.load(SeqCst) as usize].iter().all(|item| item.load(SeqCst) == 7));
    at_once(&[&write, &read]);
}

/// A cache goes stale, because a reader fills it with a value that it read before a writer cleared
/// it.
pub fn stale_cache(version: Version) {
    let store = Mutex::new(1);
    let cache = Mutex::new(None);
    let read = || {
        if lock(&cache).is_none() {
            let guard = lock(&store);
            let value = *guard;
            let _guard = (version == Sound).then_some(guard);
            *lock(&cache) = Some(value);
        }
    };
    let write = || {
        *lock(&store) = 2;
        *lock(&cache) = None;
    };
    at_once(&[&read, &write, &read]);
    assert_ne!(*lock(&cache), Some(1));
}

/// A reader of a sequence lock gets a torn value, because it checks only that no write is in
/// progress before and after.
pub fn torn_read(version: Version) {
    let [sequence, low, high] = [0; 3].map(AtomicU32::new);
    let has_begun = AtomicBool::new(false);
    let write = || {
        for value in 1..=2 {
            sequence.fetch_add(1, SeqCst);
            low.store(value, SeqCst);
            high.store(value, SeqCst);
            sequence.fetch_add(1, SeqCst);
            has_begun.store(true, SeqCst);
        }
    };
    let read = || {
        if has_begun.load(SeqCst) {
            let [before, low, high, after] =
                [&sequence, &low, &high, &sequence].map(|cell| cell.load(SeqCst));
            let is_trusted =
                before % 2 == 0 && if version == Racy { after % 2 == 0 } else { after == before };
            assert!(!is_trusted || low == high);
        }
    };
    at_once(&[&write, &read]);
}

/// A race among ten threads, in which the reader must run between the two stores of the first of
/// nine writers.
pub fn one_of_ten(version: Version) {
    let [first, second] = [0; 2].map(AtomicU32::new);
    let order = if version == Racy { [&first, &second] } else { [&second, &first] };
    let write = || order.iter().for_each(|cell| cell.store(1, SeqCst));
    let read = || assert!(first.load(SeqCst) <= second.load(SeqCst));
    at_once(&[&write, &write, &write, &write, &write, &write, &write, &write, &write, &read]);
}

/// A ring buffer overflows if the consumer starts only after the producer has gone all the way
/// round it.
pub fn late_start(version: Version) {
    let written = AtomicU32::new(0);
    let produce = || (0..300).for_each(|_| _ = written.fetch_add(1, SeqCst));
    let consume = || assert!(written.load(SeqCst) <= if version == Racy { 256 } else { 300 });
    at_once(&[&consume, &produce]);
}

/// An increment is lost, but one of the two threads takes hundreds of steps before it reaches the
/// counter.
pub fn long_run_up(version: Version) {
    let log = Mutex::new(0);
    let count = AtomicU32::new(0);
    let busy = || {
        (0..200).for_each(|_| *lock(&log) += 1);
        increment(&count, version);
    };
    at_once(&[&busy, &|| increment(&count, version)]);
    assert_eq!(count.load(SeqCst), 2);
}

/// Two threads count throughout. Counts are lost when one of them, just once, flushes the counter
/// with a load and a store.
pub fn rare_flush(version: Version) {
    let [count, flushed] = [0; 2].map(AtomicU32::new);
    let work = |flush_at| {
        for round in 0..300 {
            count.fetch_add(1, SeqCst);
            if round == flush_at && version == Racy {
                flushed.store(count.load(SeqCst), SeqCst);
                count.store(0, SeqCst);
            } else if round == flush_at {
                flushed.store(count.swap(0, SeqCst), SeqCst);
            }
        }
    };
    at_once(&[&|| work(211), &|| work(300)]);
    assert_eq!(count.load(SeqCst) + flushed.load(SeqCst), 600);
}

/// A compare-and-swap loop gives up after losing twice in a row.
pub fn many_rounds(version: Version) {
    let count = AtomicU32::new(0);
    let add = || {
        let tries = if version == Racy { 2 } else { usize::MAX };
        (0..tries).any(|_| {
            let seen = count.load(SeqCst);
            count.compare_exchange(seen, seen + 1, SeqCst, SeqCst).is_ok()
        })
    };
    let work = || (0..50).for_each(|_| assert!(add()));
    at_once(&[&work, &work]);
}

/// Two threads enter a critical section together. Each takes one rare path in the middle of its
/// work, where it checks a claim and makes it in two steps.
pub fn two_rare_paths(version: Version) {
    let [work, claim, inside] = [0; 3].map(AtomicU32::new);
    let run = |rare_round| {
        for round in 0..100 {
            work.fetch_add(1, SeqCst);
            if round == rare_round
                && claim.load(SeqCst) == 0
                && (claim.swap(1, SeqCst) == 0 || version == Racy)
            {
                assert_eq!(inside.fetch_add(1, SeqCst), 0);
                inside.fetch_sub(1, SeqCst);
                claim.store(0, SeqCst);
            }
        }
    };
    at_once(&[&|| run(37), &|| run(61)]);
}
