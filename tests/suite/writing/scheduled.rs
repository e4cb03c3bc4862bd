//! Tests of threads that run under a generated schedule.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use proptest_core::FailureKind::{Falsified, Misuse};
use proptest_core::concurrent::{self, FollowUps, Model, run_scheduled, scheduled};
use proptest_core::prelude::*;
use shuttle::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use shuttle::sync::{Mutex, mpsc};
use shuttle::thread::{self, scope};

use crate::project::Project;
use crate::support::{SEEDS, assert_contains, failure, runner};

fn both(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    scope(|scope| drop((scope.spawn(first), scope.spawn(second))));
}

#[track_caller]
fn passes_in_silence(case: fn()) {
    assert_eq!(runner().cases(60).run(|| scheduled(case)).to_string(), "OK, passed 60 cases");
}

#[test]
fn a_race_is_reported_once_with_its_lines_and_replays() {
    let project = Project::new("scheduled", "scheduled.rs");
    let manifest = project
        .read("Cargo.toml")
        .replace("default-features = false,", "features = [\"shuttle\"],");
    let manifest = manifest.replace("package.\"*\".debug = false\n", "");
    project.write("Cargo.toml", &format!("{manifest}shuttle = \"0.9\"\n"));
    for (test, line) in [
        ("lost_update", "thread 1 is preempted at tests/it.rs:"),
        ("enumerated", "schedule = 1 preemption"),
        ("panic_in_a_thread", "thread 2 fails\n"),
        ("isolated_crash", "schedule = [from thread 1 at step 2]"),
        ("deadlock", "deadlock: no thread can go on\n    main waits at tests/it.rs:"),
    ] {
        let output = project.test(&format!("{test} --exact"), &[]);
        output.fails_with(line);
        for noise in ["Task failed", "test panicked", "Test deadlocked", "failing schedule"] {
            assert_eq!(output.count(noise), 0, "{}", output.text);
        }
        let token = output.after("FORALL_REPLAY=").split(' ').next().unwrap();
        project
            .test(&format!("{test} --exact"), &[])
            .fails_with("on the case saved at")
            .fails_with(line);
        project
            .test(&format!("{test} --exact"), &[("FORALL_REPLAY", token)])
            .fails_with("on the replayed case");
    }
    project.test("fails_with_a_pool", &[]).fails_with("    x = 10\n").fails_with("failed: x < 10");
    project.test("assumes_with_a_pool", &[]).passes_with("1 passed");
    project
        .test("own_shuttle_test lost_update --test-threads=1", &[])
        .fails_with("failing schedule");
}

#[test]
fn an_enumeration_has_every_outcome_within_its_preemptions() {
    let outcomes = |most| {
        let all = Rc::new(RefCell::new(BTreeSet::new()));
        let report = runner().exhaustive().preemptions(most).run(|| {
            let all = all.clone();
            scheduled(move || {
                let number = AtomicU32::new(0);
                let write = |digit| {
                    (0..2).for_each(|_| {
                        _ = number.fetch_update(SeqCst, SeqCst, |old| Some(old * 10 + digit))
                    })
                };
                both(|| write(1), || write(2));
                all.borrow_mut().insert(number.load(SeqCst));
            });
        });
        assert_contains(&report.to_string(), &format!("cases, with up to {most} preemption"));
        Vec::from_iter(all.take())
    };
    assert_eq!(outcomes(0), [1122, 2211]);
    assert_eq!(outcomes(1), [1122, 1221, 2112, 2211]);
    assert_eq!(outcomes(2), [1122, 1212, 1221, 2112, 2121, 2211]);
}

#[test]
fn waiting_by_spinning_is_no_livelock() {
    fn waits(pause: fn()) {
        let flag = AtomicBool::new(false);
        let wait = || {
            while !flag.load(SeqCst) {
                pause()
            }
        };
        both(wait, || flag.store(true, SeqCst));
    }
    passes_in_silence(|| waits(thread::yield_now));
    passes_in_silence(|| waits(std::hint::spin_loop));
}

#[test]
fn two_threads_that_wake_each_other_do_not_starve_a_third() {
    passes_in_silence(|| {
        let (is_over, (sender, receiver)) = (AtomicBool::new(false), mpsc::sync_channel(0));
        let send = || {
            while !is_over.load(SeqCst) {
                sender.send(true).unwrap()
            }
        };
        let talk = || {
            both(
                || (send(), sender.send(false).unwrap()).0,
                move || while receiver.recv().unwrap() {},
            )
        };
        both(talk, || (0..3).for_each(|nth| is_over.store(nth == 2, SeqCst)));
    });
}

#[test]
#[ignore = "each run takes seconds"]
fn a_livelock_fails() {
    let report = runner().max_shrink_iters(0).run(|| {
        scheduled(|| {
            let flag = AtomicBool::new(false);
            while !flag.load(SeqCst) {}
        });
    });
    assert_contains(failure(&report, Falsified).message(), "livelock");
}

#[test]
fn a_panic_that_a_thread_catches_fails_nothing() {
    let report = runner().cases(100).run(|| {
        scheduled(|| {
            let mutex = Mutex::new(());
            let count = AtomicU32::new(0);
            let survive = || {
                count.fetch_add(1, SeqCst);
                let _ = catch_unwind(AssertUnwindSafe(|| {
                    mutex.lock().map(|_guard| panic!("caught")).is_ok()
                }));
            };
            both(survive, survive);
            mutex.is_poisoned()
        });
    });
    report.assert_passed();
    assert_contains(&report.to_string(), "No race in the destructors");
}

#[test]
fn the_panic_that_is_reported_is_the_first_and_not_one_of_poison() {
    for seed in SEEDS {
        let report = Runner::new().seed(seed).run(|| {
            scheduled(|| {
                let mutex = Mutex::new(0);
                both(
                    || (1..3).for_each(|value| *mutex.lock().unwrap() = value),
                    || assert_ne!(*mutex.lock().unwrap(), 1),
                );
            });
        });
        assert_contains(failure(&report, Falsified).message(), "left != right");
        assert!(!report.to_string().contains("other failure"), "{report}");
    }
}

#[test]
fn a_panic_whose_destructor_waits_for_ever_is_reported_as_that_panic() {
    struct Join(Option<thread::JoinHandle<()>>);
    impl Drop for Join {
        fn drop(&mut self) {
            let _ = self.0.take().map(thread::JoinHandle::join);
        }
    }
    let case = || {
        let (_sender, receiver) = mpsc::channel::<()>();
        let _join = Join(Some(thread::spawn(move || _ = receiver.recv())));
        panic!("the first");
    };
    let report = std::thread::spawn(move || runner().run(|| scheduled::<()>(case)).to_string());
    assert_contains(&report.join().unwrap(), "\nthe first\n");
}

#[test]
fn threads_may_draw_assume_and_roll_dice() {
    let report = runner().run(|| {
        scheduled(|| {
            let check = || {
                let n = draw(0..100);
                assume!(n % 2 == 1);
                assert!(
                    n < 10 || shuttle::rand::Rng::r#gen::<bool>(&mut shuttle::rand::thread_rng())
                );
            };
            both(|| (), check);
        });
    });
    assert_contains(&failure(&report, Falsified).to_string(), " = 11\n    rand_seed = ");
}

#[test]
fn a_pass_on_the_primitives_of_std_warns() {
    let report = runner().cases(20).run(|| {
        scheduled(|| {
            let count = std::sync::atomic::AtomicU32::new(0);
            let add = || count.store(count.load(SeqCst) + 1, SeqCst);
            both(add, add);
        });
    });
    assert_contains(&report.to_string(), "proves nothing about races");
}

#[test]
fn short_executions_get_more_cases_unless_a_number_is_given() {
    let case = |steps| {
        move || {
            let count = AtomicU32::new(0);
            let add = || (0..steps).for_each(|_| _ = count.fetch_add(1, SeqCst));
            both(add, add);
        }
    };
    assert_eq!(runner().run(|| scheduled(case(9))).cases(), 2048);
    assert_eq!(runner().cases(256).run(|| scheduled(case(9))).cases(), 256);
}

#[test]
fn a_parked_thread_may_wake_for_no_reason() {
    let case = || {
        let is_ready = AtomicBool::new(false);
        scope(|scope| {
            let sleeper = scope.spawn(|| (thread::park(), assert!(is_ready.load(SeqCst))));
            is_ready.store(true, SeqCst);
            sleeper.thread().unpark();
        });
    };
    for runner in [runner(), runner().exhaustive()] {
        assert_contains(failure(&runner.run(|| scheduled(case)), Falsified).message(), "is_ready");
    }
}

#[test]
fn one_within_another_is_refused() {
    let report = runner().run(|| scheduled(|| scheduled(|| ())));
    assert_contains(failure(&report, Misuse).message(), "within another execution");
}

#[derive(Debug)]
enum Call {
    Take,
    Return(u32),
}

/// A pool of numbers that hands out the smallest free one.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Numbers(BTreeSet<u32>);

impl Model for Numbers {
    type Call = Call;
    type Output = Option<u32>;

    const FOLLOW_UPS: Option<FollowUps<Self>> =
        Some(|_, number| Vec::from_iter(number.map(Call::Return)));

    fn calls(&self) -> impl Strategy<Value = Call> {
        from_fn(|_| Ok(Call::Take))
    }

    fn apply(&mut self, call: &Call) -> Option<u32> {
        let Call::Return(number) = call else {
            return (0..).find(|&number| self.0.insert(number));
        };
        assert!(self.0.remove(number), "it was returned twice");
        None
    }
}

#[test]
fn follow_ups_use_what_calls_gave_once_each() {
    let sound = |numbers: &Mutex<Numbers>, call: &Call| numbers.lock().unwrap().apply(call);
    let report =
        runner().cases(300).run(|| run_scheduled(Numbers::default(), Mutex::default, sound));
    assert_eq!(report.to_string(), "OK, passed 300 cases");

    let racy = |numbers: &Mutex<Numbers>, call: &Call| {
        let Call::Return(_) = call else { return numbers.lock().unwrap().apply(call) };
        let mut copy = numbers.lock().unwrap().clone();
        copy.apply(call);
        *numbers.lock().unwrap() = copy;
        None
    };
    let report = runner().run(|| run_scheduled(Numbers::default(), Mutex::default, racy));
    assert_contains(&failure(&report, Falsified).to_string(), "Return(0) ");
    assert_contains(&report.to_string(), "schedule = 1 preemption");

    let report =
        runner().exhaustive().run(|| run_scheduled(Numbers::default(), Mutex::default, sound));
    assert_contains(failure(&report, Misuse).message(), "which follow-ups there are");
    let report = runner().run(|| concurrent::run(Numbers::default(), || (), |(), _| None));
    assert_contains(failure(&report, Misuse).message(), "run_scheduled");
}

#[test]
fn a_deadlock_shows_the_calls_that_did_not_return() {
    let perform = |(numbers, locks): &(Mutex<Numbers>, [Mutex<()>; 2]), call: &Call| {
        let first = usize::from(matches!(call, Call::Take));
        let _guards = [first, 1 - first].map(|index| locks[index].lock());
        numbers.lock().unwrap().apply(call)
    };
    let report = runner().run(|| run_scheduled(Numbers::default(), Default::default, perform));
    assert_contains(failure(&report, Falsified).message(), "deadlock");
    assert_contains(&report.to_string(), "Return(0) did not return");
}

#[test]
fn a_failure_that_may_be_a_limit_of_shuttle_names_that_limit() {
    let report = |body: fn()| runner().run(|| scheduled(body)).to_string();
    let times_out = || {
        let (_sender, receiver) = mpsc::channel::<()>();
        assert!(receiver.recv_timeout(std::time::Duration::from_millis(1)).is_err());
    };
    assert_contains(&report(times_out), "never lets a timeout fire");
    let leaves_a_worker = || {
        let (sender, receiver) = mpsc::channel::<()>();
        thread::spawn(move || receiver.recv());
        std::mem::forget(sender);
    };
    assert_contains(&report(leaves_a_worker), "cannot tell an idle thread from a stuck one");
    let joins_a_panic = || assert!(thread::spawn(|| panic!("expected")).join().is_err());
    assert_contains(&report(joins_a_panic), "`join` never returns a panic");
}
