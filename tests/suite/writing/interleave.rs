//! Tests of futures that are polled in a generated order, or cancelled at a generated `.await`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use proptest_core::FailureKind::{Falsified, Misuse};
use proptest_core::concurrent::{cancellable, interleave};
use proptest_core::prelude::*;
use tokio::sync::{Mutex, Notify, mpsc};
use tokio::task::yield_now;
use tokio::time::{Instant, sleep, timeout};

use crate::support::{SEEDS, assert_contains, block_on, failure, panic_message, runner};

/// Interleaves one future for each of the `letters`, and returns the text that they write. Each
/// future writes its letter `each` times, and yields in between.
fn order(letters: &str, each: usize) -> String {
    let text = RefCell::new(String::new());
    let write = async |letter| {
        for nth in 0..each {
            if nth > 0 {
                yield_now().await;
            }
            text.borrow_mut().push(letter);
        }
    };
    block_on(interleave(letters.chars().map(write)));
    text.into_inner()
}

fn all_orders(runner: Runner, letters: &str, each: usize) -> (Vec<String>, String) {
    let mut orders = Vec::new();
    let report = runner.run(|| orders.push(order(letters, each)));
    orders.sort();
    (orders, report.to_string())
}

#[test]
fn an_enumeration_has_each_order_within_its_preemptions_once() {
    let within = |most| all_orders(runner().exhaustive().preemptions(most), "ab", 2);
    assert_eq!(
        within(0),
        (
            vec!["aabb".into(), "bbaa".into()],
            "OK, passed all 2 cases, with up to 0 preemptions".into()
        )
    );
    assert_eq!(within(1).0, ["aabb", "abba", "baab", "bbaa"]);
    assert_eq!(within(2).0, ["aabb", "abab", "abba", "baab", "baba", "bbaa"]);
    let (orders, _) = all_orders(runner().exhaustive().preemptions(9), "abc", 3);
    assert_eq!((orders.len(), BTreeSet::from_iter(orders).len()), (1680, 1680));
}

#[test]
fn random_schedules_reach_every_order_and_claim_nothing() {
    let (orders, report) = all_orders(runner(), "ab", 3);
    assert_eq!((BTreeSet::from_iter(orders).len(), &*report), (20, "OK, passed 256 cases"));
}

#[test]
fn a_failure_shrinks_to_its_fewest_preemptions_and_tells_them() {
    for runner in SEEDS.map(|seed| Runner::new().seed(seed)).chain([runner().exhaustive()]) {
        let report = runner.run(|| !order("ab", 4).contains("abbbba"));
        let story = "schedule = 1 preemption\n        future 0 is preempted at await 1\n        future 1 ends\n        future 0 ends\n";
        assert_contains(&failure(&report, Falsified).to_string(), story);
    }
}

#[test]
fn work_before_a_preemption_shrinks_away() {
    for seed in SEEDS {
        let report = Runner::new().seed(seed).cases(2000).run(|| {
            let chores = draw(vec(0..9, 0..9));
            let rounds = draw(0..40);
            let is_open = Cell::new(false);
            let worker = async {
                for _ in 0..3 * chores.len() + 2 * rounds {
                    yield_now().await;
                }
                is_open.set(true);
                yield_now().await;
                is_open.set(false);
            };
            !block_on(interleave((worker, async { is_open.get() }))).1
        });
        let shrunk = failure(&report, Falsified).shrunk();
        assert_eq!([shrunk[0].value(), shrunk[1].value()], ["[]", "0"], "{report}");
    }
}

#[property(cases = 50)]
#[tokio::test(start_paused = true)]
async fn locks_channels_and_the_paused_clock_work(#[strategy(vec(0..50u64, 0..5))] naps: Vec<u64>) {
    let (start, total, (sender, mut receiver)) = (Instant::now(), Mutex::new(0), mpsc::channel(1));
    let naps = &naps;
    let send = async |nap| {
        sleep(Duration::from_secs(nap)).await;
        let mut total = total.lock().await;
        sender.send(nap).await.unwrap();
        *total += nap;
        nap
    };
    let receive = async {
        for _ in naps {
            let nap = receiver.recv().await.unwrap();
            assert_eq!(start.elapsed().as_secs(), nap);
        }
    };
    let (outputs, ()) = interleave((interleave(naps.iter().map(|&nap| send(nap))), receive)).await;
    assert_eq!((&outputs, total.into_inner()), (naps, naps.iter().sum()));
}

#[property(cases = 20)]
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn it_may_be_woken_from_other_threads() {
    let jobs: [Pin<Box<dyn Future<Output = u8> + Send>>; 2] =
        [Box::pin(async { tokio::spawn(async { 1 }).await.unwrap() }), Box::pin(async { 2 })];
    assert_eq!(interleave(jobs).await, [1, 2]);
}

/// Polls a future in a loop until it is ready, without any runtime.
fn spin_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

fn wait_for(flag: &Cell<bool>) -> impl Future<Output = ()> {
    poll_fn(|context| {
        context.waker().wake_by_ref();
        if flag.get() { Poll::Ready(()) } else { Poll::Pending }
    })
}

#[test]
fn a_busy_wait_ends_but_cannot_be_enumerated() {
    let case = || {
        let flag = Cell::new(false);
        spin_on(interleave((wait_for(&flag), async { flag.set(true) })));
    };
    runner().cases(30).run(case).assert_passed();
    assert_contains(failure(&runner().exhaustive().run(case), Misuse).message(), "goes on and on");
}

#[test]
fn a_future_is_cancelled_at_each_of_its_moments_and_dropped_there() {
    struct Guard<'a>(&'a RefCell<String>);
    impl Drop for Guard<'_> {
        fn drop(&mut self) {
            self.0.borrow_mut().push('.');
        }
    }
    let case = || {
        let text = RefCell::new(String::new());
        let output = block_on(cancellable(async {
            let _guard = Guard(&text);
            for letter in "ab".chars() {
                yield_now().await;
                text.borrow_mut().push(letter);
            }
        }));
        format!("{} {output:?}", text.into_inner())
    };
    let mut all = Vec::new();
    runner().exhaustive().run(|| all.push(case())).assert_passed();
    assert_eq!(all, [&["ab. Some(())"][..], &["a. None"; 3], &[". None"; 3]].concat());
    let report = runner().run(|| case() != "a. None");
    assert_contains(&report.to_string(), "cancelled = at await 2\n");
}

#[test]
fn a_future_may_be_cancelled_after_its_wake_up() {
    let report = runner().run(|| {
        let notify = Notify::new();
        let is_posted = Cell::new(false);
        let post = async {
            sleep(Duration::from_secs(1)).await;
            is_posted.set(true);
            notify.notify_one();
        };
        let take = async { cancellable(notify.notified()).await.is_some() || !is_posted.get() };
        block_on(interleave((take, post))).0
    });
    assert_contains(&report.to_string(), " await 1\n");
}

#[test]
fn a_future_may_be_cancelled_after_another_has_seen_it_wait() {
    let report = runner().run(|| {
        let lock = tokio::sync::RwLock::new(());
        let _reader = lock.try_read();
        let write = async {
            let start = Instant::now();
            let _ = timeout(Duration::from_secs(9), cancellable(lock.write())).await;
            start.elapsed().is_zero()
        };
        let look = async { lock.try_read().is_err() };
        let (was_cancelled, saw_it_wait) = block_on(interleave((write, look)));
        !(was_cancelled && saw_it_wait)
    });
    assert_contains(&report.to_string(), "cancelled = during await 1\n");
}

#[test]
fn futures_that_wake_together_go_on_in_any_order_in_each_round() {
    let orders = |runner: Runner| {
        let mut all = BTreeSet::new();
        let report = runner.run(|| {
            let text = RefCell::new(String::new());
            let write = async |letter| {
                for _ in 0..3 {
                    sleep(Duration::from_secs(1)).await;
                    text.borrow_mut().push(letter);
                }
            };
            block_on(interleave([write('a'), write('b')]));
            all.insert(text.into_inner());
        });
        report.assert_passed();
        all.len()
    };
    assert_eq!([orders(runner()), orders(runner().exhaustive().preemptions(0))], [8, 8]);
}

#[test]
fn what_cannot_be_enumerated_is_refused() {
    let report = runner().exhaustive().run(|| drop(order("abcdefghijklm", 1)));
    assert_contains(
        failure(&report, Misuse).message(),
        "`schedule`: it may go on in over 100000000 ways",
    );
    let retry = || block_on(async { while cancellable(yield_now()).await.is_none() {} });
    assert_contains(
        failure(&runner().exhaustive().run(retry), Misuse).message(),
        "`cancelled`: it may go on",
    );
    assert_contains(
        failure(&runner().preemptions(1).run(|| ()), Misuse).message(),
        "add `exhaustive`",
    );
}

#[test]
fn both_need_a_case() {
    assert_contains(
        &panic_message(|| interleave([async {}])),
        "`concurrent::interleave` needs a running case",
    );
    assert_contains(
        &panic_message(|| cancellable(async {})),
        "`concurrent::cancellable` needs a running case",
    );
}
