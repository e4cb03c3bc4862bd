//! A body leaves by returning when its case is rejected, and a failure that it returns has the place
//! where it did.

use std::error::Error;
use std::panic::catch_unwind;
use std::sync::Mutex;
use std::thread;

use proptest_core::FailureKind::{Falsified, Misuse};
use proptest_core::prelude::*;
use proptest_core::stateful;

use crate::support::*;

#[property(seed = 1)]
fn a_rejection_poisons_no_lock(n: u32) -> Result<bool, Box<dyn Error>> {
    static LOCK: Mutex<()> = Mutex::new(());
    let _serial = LOCK.lock().unwrap();
    assume!(n % 7 != 1);
    match n % 3 {
        0 => proptest_core::assume!(n & 1 == 0, "odd"),
        _ => _ = draw(0..n % 5) + 1,
    }
    let choices = select(vec![1; n as usize % 11]);
    draw(choices);
    forall!(a in 0..n % 13 => {
        assume!(a != 1);
        forall!(b in 0..=a => assume!(b != 2))
    });
    Ok(true)
}

#[property(seed = 1)]
#[tokio::test]
#[expect(clippy::await_holding_lock)]
async fn a_rejection_in_an_async_body_poisons_no_lock(n: u32) {
    static LOCK: Mutex<()> = Mutex::new(());
    let _serial = LOCK.lock().unwrap();
    assume!(n % 3 != 1);
    forall!(a in 0..n % 5 => assume!(async { a != 1 }.await));
}

static MACHINE_LOCK: Mutex<()> = Mutex::new(());

struct Guarded;

#[state_machine(max_steps = 3)]
impl Guarded {
    #[rule]
    fn odd(&self, n: u8) {
        let _serial = MACHINE_LOCK.lock().unwrap();
        assume!(n % 4 != 2);
    }

    #[rule]
    fn positive(&self, n: u8) {
        assume!(n > 0);
    }

    #[rule]
    fn calls_a_rule(&self, n: u8) {
        self.positive(n);
        if n == 0 {
            MACHINE_LOCK.lock().map(|_held| panic!("a rejected case went on")).unwrap()
        }
    }
}

#[test]
fn a_rejection_in_a_rule_poisons_no_lock() {
    runner().run(|| stateful::run(Guarded)).assert_passed();
    assert!(!MACHINE_LOCK.is_poisoned());
}

#[property(seed = 1)]
fn other_code_in_a_body_keeps_its_meaning(n: u8) {
    macro_rules! assume {
        ($name:ident is $value:expr) => {
            let $name = $value;
        };
    }
    fn draw(canvas: &mut Vec<u8>) -> Option<usize> {
        canvas.push(*canvas.first()?);
        Some(canvas.len())
    }
    assume!(canvas is &mut vec![n]);
    assert_eq!([draw(canvas), draw(canvas)], [Some(2), Some(3)]);
    let length = draw(canvas);
    let halve = |n: u8| -> Option<u8> {
        proptest_core::assume!(n != 9);
        n.checked_sub(1)?.checked_div(2)
    };
    let sum = block_on(async { Some(halve(n)? | 1) });
    assert!(length == Some(4) && canvas.len() == 4 && sum.is_some() == (n > 0));
}

#[property(seed = 1, should_fail)]
fn a_body_that_never_returns_may_reject(n: u8) {
    assume!(n > 0);
    forall!(m in 0..n => {
        assume!(m > 0);
        panic!("reached")
    });
}

#[test]
fn a_lock_that_a_helper_poisons_blames_no_input() {
    let lock = Mutex::new(());
    let helper = |n: u32| assume!(n & 1 == 0);
    let report = runner().check(any::<u32>(), |n| {
        let _serial = lock.lock().unwrap();
        helper(n);
    });
    assert_contains(failure(&report, Misuse).message(), "in the body itself");
}

#[test]
fn a_lock_that_the_code_poisons_is_a_failure() {
    let report = runner().check(any::<u32>(), |n| {
        assume!(n > 1000);
        let lock = Mutex::new(());
        _ = catch_unwind(|| lock.lock().map(|_held| assert!(n < 2000)));
        drop(lock.lock().unwrap());
    });
    assert_eq!(failure(&report, Falsified).shrunk()[0].value(), "2000");
}

#[test]
fn an_assumption_on_another_thread_blames_no_input() {
    let report = runner().check(any::<u32>(), |n| {
        thread::scope(|scope| _ = scope.spawn(|| assume!(n % 2 == 0)));
    });
    assert_contains(failure(&report, Misuse).message(), "on another thread");
}

macro_rules! bail {
    ($text:literal) => {
        return Err($text.into())
    };
}

#[test]
fn each_way_to_return_a_failure_has_its_own_place() {
    let first = line!() + 4;
    let report = runner().max_failures(9).run(|| {
        forall!(n in 0..60u8 => {
            match n / 10 {
                1 => _ = "x".parse::<u8>()?,
                2 => return Err("returned".into()),
                3 => return Ok(false),
                4 => bail!("bailed"),
                5 => assert_eq!(u8::try_from(300)?, 0),
                _ => {}
            }
            Ok::<_, Box<dyn Error>>(true)
        })
    });
    let shrunk =
        Vec::from_iter(report.failures().iter().map(|failure| failure.shrunk()[0].value()));
    assert_eq!(shrunk, ["10", "20", "30", "40", "50"], "{report}");
    for line in first..first + 5 {
        assert_contains(&report.to_string(), &format!("exits.rs:{line}:"));
    }
}

#[property(seed = 1)]
#[tokio::test]
#[should_panic(expected = "n = 256")]
async fn shrinking_keeps_to_one_question_mark(
    #[strategy(0..1 << 30)] n: u32,
) -> Result<(), Box<dyn Error>> {
    static IS_SHRINKING: Mutex<bool> = Mutex::new(false);
    let mut is_shrinking = IS_SHRINKING.lock().unwrap();
    *is_shrinking |= n > 255;
    if *is_shrinking && (2..100).contains(&n) {
        "x".parse::<u8>()?;
    }
    u8::try_from(n)?;
    Ok(())
}

#[property(seed = 1)]
fn covers_if_not_empty<const N: usize>(bytes: [u8; N], _more: u64) {
    if N > 0 {
        cover!(10, bytes[0] > 5, "big");
    }
}

#[test]
fn a_cover_that_a_constant_rules_out_requires_nothing() {
    covers_if_not_empty::<0>();
    covers_if_not_empty::<2>();
}

mod own_cover {
    macro_rules! cover {
        ($low:expr, $value:expr, $high:expr) => {
            assert!(($low..$high).contains(&$value))
        };
    }

    #[proptest_core::property(seed = 1)]
    fn requires_nothing(#[strategy(10..20)] n: u8) {
        cover!(10, n, 20);
    }
}

#[tokio::test]
#[property(seed = 1, cases = 2000)]
async fn the_text_of_a_runtime_is_not_test_data(text: String) {
    assert!(!text.split(' ').map(str::len).eq([6, 8, 3, 7]) || !text.starts_with('F'));
}
