//! The engine never unwinds a property's body for its own control flow, and trusts the outcome of
//! the first run of a test case.

use std::cell::Cell;
use std::panic::catch_unwind;
use std::sync::Mutex;
use std::thread;

use proptest_core::FailureKind::{Falsified, GaveUp, GeneratorPanicked};
use proptest_core::prelude::*;
use proptest_core::stateful;

use crate::support::*;

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

fn evens(end: u32) -> impl Strategy<Value = u32> {
    (0..end).prop_filter("even", |n| n % 2 == 0)
}

struct Door(bool);

#[state_machine(max_steps = 3)]
impl Door {
    #[rule(when = !self.0)]
    fn open(&mut self) {
        self.0 = true;
    }

    #[rule(when = self.0)]
    fn knock(&mut self, #[strategy(evens(4))] _times: u32) {}
}

#[test]
fn a_true_property_holds_under_a_lock() {
    let draws: [fn(); 5] = [
        || assert_eq!(draw(evens(10)) % 2, 0),
        || forall!(a in evens(60), b in evens(a + 60) => (a + b) % 2 == 0),
        || drop(draw(collection::btree_set(0..3, ..=3))),
        || _ = draw(one_of![evens(3), 5..6]),
        || stateful::run(Door(false)),
    ];
    for runner in [runner(), runner().exhaustive()] {
        for draws in draws {
            let lock = Mutex::new(());
            let report = runner.run(|| {
                let _serial = lock.lock().unwrap();
                draws();
            });
            assert!(report.passed() && !lock.is_poisoned(), "{report}");
        }
    }
}

#[test]
fn an_enumeration_runs_a_body_that_filters_once_for_each_case() {
    let mut seen = std::collections::HashSet::new();
    let report = runner().exhaustive().run(|| seen.insert((draw(evens(60)), draw(evens(80)))));
    assert_eq!(report.to_string(), "OK, passed all 1200 cases");
}

#[test]
fn a_generator_that_panics_past_a_filter_is_blamed_in_its_own_case() {
    let report = runner()
        .exhaustive()
        .check(evens(9).prop_map(|n| 1 / (4 - n)).prop_filter("any", |_| true), |_| ());
    failure(&report, GeneratorPanicked);
}

#[test]
fn shrinking_unwinds_no_body_that_has_begun() {
    let lock = Mutex::new(());
    assert_shrinks_to(&["value = 1000"], || {
        let _serial = lock.lock().unwrap();
        let mut is_small = true;
        forall!(value: u32 => is_small = value < 1000);
        is_small
    });
}

#[test]
fn a_false_from_the_outermost_body_is_returned() {
    let unwound = Cell::new(0);
    let watch = || OnDrop(|| unwound.set(unwound.get() + u32::from(thread::panicking())));
    let report = runner().run(|| {
        let _watch = watch();
        draw(any::<u32>()) < 1000
    });
    failure(&report, Falsified);
    assert_eq!(unwound.get(), 0);
}

#[test]
fn what_a_destructor_says_yields_to_the_panic_that_ran_it() {
    let lasts: [fn(); 4] = [
        || note!("closing"),
        || assume!(!thread::panicking()),
        || forall!(_ in Just(()) => !thread::panicking()),
        || proptest_core::laws::identity(Just(1), |a, _| a * i32::from(!thread::panicking()), 1),
    ];
    for last in lasts {
        let report = runner().run(|| {
            let _last = OnDrop(last);
            assert!(draw(0..1000) < 500, "the real bug");
        });
        let failure = failure(&report, Falsified);
        assert_eq!((failure.message(), failure.shrunk()[0].value()), ("the real bug", "500"));
    }
}

#[test]
fn a_failure_in_a_destructor_counts_though_its_panic_is_caught() {
    let report = runner().check(any::<u32>(), |n| {
        let _ = catch_unwind(|| {
            let _check = OnDrop(|| forall!(_ in Just(()) => n < 7));
            panic!("expected");
        });
    });
    assert_eq!(failure(&report, Falsified).shrunk()[0].value(), "7");
}

#[test]
fn once_all_inputs_fail_the_first_to_fail_is_shown() {
    for seed in SEEDS {
        let mut first = None;
        let report = Runner::new().seed(seed).check(any::<u64>(), |n| {
            first = first.or((n % 8 == 5).then_some(n));
            first.is_none()
        });
        assert_eq!(failure(&report, Falsified).shrunk()[0].value(), first.unwrap().to_string());
        assert_contains(&report.to_string(), "state outlived the case");
    }
}

#[test]
fn a_panic_that_was_caught_is_shown_with_the_failure_that_follows() {
    let report =
        runner().check(any::<u32>(), |n| catch_unwind(|| assert!(n < 9, "the cause")).is_ok());
    assert_contains(&report.to_string(), "A panic that was caught before:\n    the cause\n");
}

#[property(seed = 1)]
#[tokio::test]
#[should_panic(expected = "caught before:\n    the task failed")]
async fn so_is_that_of_a_task(x: u32) {
    let (sender, receiver) = std::sync::mpsc::channel();
    tokio::spawn(async move {
        assert!(x < 10, "the task failed");
        sender.send(x)
    });
    tokio::task::yield_now().await;
    receiver.try_recv().unwrap();
}

#[test]
fn a_note_that_panics_does_not_change_the_failure() {
    struct Shy;
    impl std::fmt::Display for Shy {
        fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            panic!("no peeking")
        }
    }
    assert_shrinks_to(&["n = 7"], || {
        forall!(n: u32 => {
            note!("{Shy}");
            n < 7
        })
    });
}

#[test]
fn a_filter_is_known_by_its_place_and_not_by_its_text() {
    let below = |a: u8| (0..5u8).prop_filter(format!("below {a}"), move |b| *b < a);
    runner().run(|| forall!(a in 0..5u8, b in below(a) => b < a)).assert_passed();

    let alive = (0..1000).prop_filter("the same", |_| true);
    let dead = (0..1000).prop_filter("the same", |_| false);
    assert_refused(one_of![alive, dead], GaveUp, "never accepted");
}
