//! Properties, and how each must end on each platform.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use proptest::prelude::{ProptestConfig, Strategy as _, prop_assert, prop_assume, proptest};
use proptest_core::concurrent::{self, Model};
use proptest_core::prelude::*;
use proptest_core::stateful::{self, Bundle};
use quickcheck::TestResult;

#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "each runner names only its own platforms")]
pub enum Platform {
    Wasm,
    WasmWithHost,
    Miri,
}

#[derive(Debug)]
pub enum Ending {
    Passes,
    /// The scenario panics with a text that has all these parts.
    Fails(&'static [&'static str]),
}

pub struct Scenario {
    pub name: &'static str,
    pub run: fn(),
    pub ending: Ending,
}

pub fn all(platform: Platform) -> Vec<Scenario> {
    use Ending::{Fails, Passes};
    macro_rules! scenarios {
        ($($name:ident => $ending:expr,)*) => {
            vec![$(Scenario { name: stringify!($name), run: $name, ending: $ending }),*]
        };
    }
    let if_caught = |caught, uncaught| if platform == Platform::Wasm { uncaught } else { caught };
    let mut all = scenarios![
        standard_values => Passes,
        rejections_of_each_kind => Passes,
        returns_false => Fails(&["xs = [0, 0, 0]", "FORALL_REPLAY=", "FORALL_SEED="]),
        panics => if_caught(Fails(&["n = 1000\n", "too large", "scenarios.rs", "FORALL_REPLAY="]), Fails(&["too large"])),
        fails_rarely_after_a_panic => Fails(&["n = 7"]),
        has_the_seed_of_the_build => Fails(&["FORALL_SEED=0x2a"]),
        returns_an_error => Fails(&["n = 256", "TryFromIntError"]),
        shrinks_through_filters => Fails(&["a = 101", "= 3\n"]),
        nested_block_fails => Fails(&["a = 10", "b = 10"]),
        block_in_a_helper_fails => Fails(&["inner = 50"]),
        assumes_in_a_helper => if_caught(Passes, Fails(&["rejected by: assume!(n > 2)", "in the body itself"])),
        rejects_everything => Fails(&["gave up"]),
        expected_failure => Passes,
        strategy_panics => if_caught(Fails(&["a strategy panicked", "no value"]), Fails(&["no value"])),
        runner_shrinks => Passes,
        machine_passes => Passes,
        machine_fails => Fails(&["3. add(", "the invariant `is_short` gave `false`"]),
        machine_with_bundle => if_caught(Passes, Fails(&["rejected by: assume!(n > 2)"])),
        isolated => Fails(&["cannot run", "needs child processes"]),
        with_timeout => Fails(&["cannot run", "needs child processes"]),
        with_samples => Fails(&["cannot run", "`#[samples]` needs files"]),
        with_time => if platform == Platform::Miri { Passes } else { Fails(&["cannot run", "needs a clock"]) },
        proptest_passes => Passes,
        proptest_fails => Fails(&["n = 1001"]),
        proptest_panics => if_caught(Fails(&["n = 1000\n", "too large"]), Fails(&["too large"])),
        proptest_strategy_panics => if_caught(Fails(&["a strategy panicked", "no value"]), Fails(&["no value"])),
        proptest_forks => Fails(&["cannot run", "needs child processes"]),
        quickcheck_passes => Passes,
        quickcheck_fails => Fails(&["argument 1 = [0, 0, 0]"]),
        quickcheck_panics => if_caught(Fails(&["argument 1 = 100\n", "too large"]), Fails(&["too large"])),
    ];
    if platform != Platform::Miri {
        all.extend(scenarios![on_threads => Fails(&["`concurrent::run` needs threads"]),]);
    }
    all
}

#[property]
pub fn standard_values(
    numbers: (usize, isize, u128, f64),
    others: (String, Vec<Option<char>>, PathBuf, SystemTime, Duration),
    #[strategy(proptest_core::string::regex("[a-z]{2,5}"))] word: String,
) -> bool {
    !format!("{numbers:?}{others:?}").is_empty() && (2..=5).contains(&word.len())
}

fn above(least: u8) -> impl Strategy<Value = u8> {
    Strategy::prop_filter(0..10u8, "above", move |&n| n > least)
}

#[property(seed = 1, cases = 100)]
pub fn rejections_of_each_kind(#[strategy(0..10u8)] a: u8, #[strategy(above(a))] b: u8, c: u8) {
    assume!(c > 2);
    forall!(d in above(b) => assert!(a < b && b < d && c > 2));
}

#[property(seed = 1)]
pub fn returns_false(xs: Vec<u8>) -> bool {
    xs.len() < 3
}

#[property(seed = 1)]
pub fn panics(n: u32) {
    assert!(n < 1000, "too large");
}

/// This would run one case, and pass, if it took the abandoned run of `panics` for one that is still going.
fn fails_rarely_after_a_panic() {
    forall!(n in 0..10 => n != 7);
}

/// `.ci/platforms` sets `FORALL_SEED` for the build, and not for the run.
fn has_the_seed_of_the_build() {
    forall!(n: u8 => n < 10);
}

#[property(seed = 1)]
pub fn returns_an_error(n: u32) -> Result<(), std::num::TryFromIntError> {
    u8::try_from(n)?;
    Ok(())
}

fn odd() -> impl Strategy<Value = u32> {
    Strategy::prop_filter(any::<u32>(), "odd", |n| n % 2 == 1)
}

#[property(seed = 1, cases = 100)]
pub fn shrinks_through_filters(#[strategy(odd())] a: u32) -> bool {
    let b = draw(odd());
    assert!(a % 2 == 1 && b % 2 == 1);
    a < 100 || b < 2
}

#[property(seed = 1, cases = 100)]
pub fn nested_block_fails(a: u8) {
    forall!(b in 0..=a => b < 10);
}

fn check_in_a_helper() {
    forall!(inner: u8 => inner < 50);
}

#[property(seed = 1)]
pub fn block_in_a_helper_fails(_outer: u8) {
    check_in_a_helper();
}

fn assume_above_two(n: u8) {
    assume!(n > 2);
}

#[property(seed = 1)]
pub fn assumes_in_a_helper(#[strategy(0..10u8)] n: u8) -> bool {
    assume_above_two(n);
    n > 2
}

#[property(seed = 1)]
pub fn rejects_everything(n: u64) {
    assume!(n.count_ones() > 64);
}

#[property(seed = 1, should_fail)]
pub fn expected_failure(n: u8) -> bool {
    n < 10
}

fn strategy_panics() {
    let broken = Strategy::prop_map(0..10, |n| if n < 5 { n } else { panic!("no value") });
    forall!(n in &broken => n < 5);
}

fn runner_shrinks() {
    let report = Runner::new().seed(1).persist("left_out").check(odd(), |n| n < 1000);
    assert_eq!(report.failure().unwrap().shrunk()[0].value(), "1001");
}

struct List {
    items: Vec<u8>,
    max_len: usize,
}

#[state_machine]
impl List {
    #[rule]
    fn add(&mut self, item: u8) {
        assert!(self.items.len() <= self.max_len, "the machine ran on after its failure");
        self.items.push(item);
    }

    #[rule]
    fn remove(&mut self) {
        assume!(!self.items.is_empty());
        self.items.pop().unwrap();
    }

    #[invariant]
    fn is_short(&self) -> bool {
        self.items.len() <= self.max_len
    }

    #[invariant]
    fn relies_on_is_short(&self) {
        assert!(self.items.len() <= self.max_len);
    }
}

fn machine_passes() {
    let report = Runner::new().seed(1).run(|| stateful::run(List { items: vec![], max_len: 999 }));
    report.assert_passed();
    assert_eq!(report.rejected(), 0, "a failed precondition skips only its step");
}

#[property(seed = 1)]
pub fn machine_fails() {
    stateful::run(List { items: vec![], max_len: 2 });
}

#[derive(Default)]
struct Numbers {
    made: Bundle<u8>,
}

#[state_machine]
impl Numbers {
    #[rule(into = made)]
    fn make(&mut self, #[strategy(0..10u8)] n: u8) -> u8 {
        assume!(n > 2);
        n
    }

    #[rule]
    fn take(&mut self, #[from(made)] n: u8) -> bool {
        n > 2
    }
}

#[property(seed = 1)]
pub fn machine_with_bundle() {
    stateful::run(Numbers::default());
}

#[property(isolate)]
pub fn isolated(_n: u8) {}

#[property(timeout = "1s")]
pub fn with_timeout(_n: u8) {}

#[property]
#[samples(text = "Cargo.toml")]
pub fn with_samples(text: String) -> bool {
    text.chars().count() <= text.len()
}

#[property(time = "1ms")]
pub fn with_time(_n: u8) {}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Echo;

impl Model for Echo {
    type Call = u8;
    type Output = u8;

    fn calls(&self) -> impl Strategy<Value = u8> {
        any()
    }

    fn apply(&mut self, call: &u8) -> u8 {
        *call
    }
}

#[property]
pub fn on_threads() {
    concurrent::run(Echo, || (), |(), call| *call);
}

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() }
}

proptest! {
    #![proptest_config(seeded())]

    fn proptest_passes(n in 0..1000u32, word in "[a-z]+", _time: SystemTime, _path: PathBuf) {
        prop_assume!(n > 2);
        prop_assert!(n > 2 && !word.is_empty());
    }

    fn proptest_fails(n in proptest::num::u32::ANY.prop_filter("odd", |n| n % 2 == 1)) {
        prop_assert!(n < 1000);
    }

    fn proptest_panics(n: u32) {
        assert!(n < 1000, "too large");
    }

    fn proptest_strategy_panics(_n in proptest::bool::ANY.prop_map(|has_value| assert!(has_value, "no value"))) {}
}

proptest! {
    #![proptest_config(ProptestConfig { fork: true, ..seeded() })]

    fn proptest_forks(_n: u8) {}
}

fn check(property: impl quickcheck::Testable) {
    let rng = quickcheck::Gen::from_size_and_seed(100, 1);
    quickcheck::QuickCheck::new().rng(rng).quickcheck(property);
}

fn quickcheck_passes() {
    fn property(n: u8, _: PathBuf, _: SystemTime, _: Vec<String>) -> TestResult {
        if n > 2 { TestResult::passed() } else { TestResult::discard() }
    }
    check(property as fn(_, _, _, _) -> _);
}

fn quickcheck_fails() {
    check((|xs| xs.len() < 3) as fn(Vec<u8>) -> bool);
}

fn quickcheck_panics() {
    check((|n| assert!(n < 100, "too large")) as fn(u8));
}
