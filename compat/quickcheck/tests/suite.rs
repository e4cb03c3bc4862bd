//! Tests of the quickcheck compatibility layer, written as a user of quickcheck would write them.

extern crate forall_quickcheck as quickcheck;

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use quickcheck::{Arbitrary, Gen, NoShrink, QuickCheck, TestResult, Testable, quickcheck};

fn seeded() -> QuickCheck {
    QuickCheck::new().rng(Gen::from_size_and_seed(100, 1))
}

/// Asserts that `property` fails, and shrinks to arguments with these `Debug` texts.
#[track_caller]
fn fails_on(property: impl Testable, arguments: &[&str]) {
    let result = format!("{:?}", seeded().quicktest(property).unwrap_err());
    assert!(result.contains(&format!("arguments: {arguments:?}")), "{result}");
}

quickcheck! {
    fn sizes_are_below_the_generators(list: Vec<bool>, text: String, time: Duration) -> bool {
        list.len() < 100 && text.chars().count() < 100 && time.as_secs() < 100
    }

    fn results_may_discard_or_demand_a_panic(n: u8) -> Result<TestResult, String> {
        Ok(if n == 0 { TestResult::discard() } else { TestResult::must_fail(move || assert_eq!(n, 0)) })
    }

    #[should_panic(expected = "    count = 9\n")]
    fn the_macro_names_arguments(count: u8) -> bool {
        count < 9
    }

    #[should_panic(expected = "[quickcheck] TEST FAILED (runtime error). Arguments: ([], 0)")]
    fn a_test_may_expect_quickchecks_words(list: Vec<u8>, at: usize) -> bool {
        list[at] > 0
    }
}

/// A recursive type without `shrink`. Its first alternative is the recursive one, so a bias towards
/// small choices would never end.
#[derive(Clone, Debug)]
enum Tree {
    Fork(Box<Tree>, Box<Tree>),
    Leaf(u8),
}

impl Arbitrary for Tree {
    fn arbitrary(g: &mut Gen) -> Self {
        match u8::arbitrary(g) % 3 {
            0 => Self::Fork(Box::arbitrary(g), Box::arbitrary(g)),
            _ => Self::Leaf(u8::arbitrary(g)),
        }
    }
}

impl Tree {
    fn max_leaf(&self) -> u8 {
        match self {
            Self::Fork(left, right) => left.max_leaf().max(right.max_leaf()),
            Self::Leaf(value) => *value,
        }
    }
}

#[test]
fn a_recursion_that_counts_on_even_odds_ends_and_shrinks() {
    assert_eq!(seeded().tests(2000).quicktest((|_| ()) as fn(Tree)).unwrap(), 2000);
    fails_on((|tree| tree.max_leaf() < 77) as fn(Tree) -> bool, &["Leaf(77)"]);
}

#[test]
fn related_values_are_found_and_shrunk() {
    fails_on((|a, b| a < 10 || a != b) as fn(u64, u64) -> bool, &["10", "10"]);
    fails_on((|map| map.len() < 2) as fn(BTreeMap<u8, ()>) -> bool, &["{0: (), 1: ()}"]);
    let kept = seeded().quicktest((|n| *n.inner() < 100_000) as fn(NoShrink<u64>) -> bool);
    assert!(!format!("{:?}", kept.unwrap_err()).contains("(100000)"));
}

/// A type whose `arbitrary` ignores the generator, and reads a global counter instead.
#[derive(Clone, Debug)]
struct Serial(u32);

impl Arbitrary for Serial {
    fn arbitrary(_: &mut Gen) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        Self(COUNT.fetch_add(7, Relaxed))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        Box::new(self.0.shrink().map(Self))
    }
}

#[test]
fn a_generator_with_randomness_of_its_own_is_shrunk_by_its_shrink() {
    fails_on((|serial| !(100..110).contains(&serial.0)) as fn(Serial) -> bool, &["Serial(100)"]);
}

#[test]
fn counts_are_kept() {
    assert_eq!(seeded().quicktest((|_| true) as fn(bool) -> bool).unwrap(), 100);
    assert_eq!(seeded().tests(500).max_tests(30).quicktest(true).unwrap(), 30);
    assert!(seeded().quicktest(false).unwrap_err().is_failure());
}

#[test]
#[should_panic(expected = "0 not discarded")]
fn too_few_valid_cases_fail_if_that_is_asked_for() {
    seeded().min_tests_passed(1).quickcheck((|_| TestResult::discard()) as fn(u64) -> TestResult);
}

#[test]
#[should_panic(expected = "0 not discarded")]
fn a_run_with_no_valid_case_fails() {
    seeded().quickcheck((|_| TestResult::discard()) as fn(u64) -> TestResult);
}

#[test]
fn a_run_with_no_valid_case_passes_if_that_is_asked_for() {
    seeded().min_tests_passed(0).quickcheck((|_| TestResult::discard()) as fn(u64) -> TestResult);
}

#[test]
fn standard_types_have_their_shrinks() {
    #[track_caller]
    fn gives<T: Arbitrary + Debug + PartialEq>(value: T, shrinks: &[T]) {
        assert_eq!(Vec::from_iter(value.shrink()), shrinks);
    }
    gives(9u8, &[0, 5, 7, 8]);
    gives(-9i8, &[0, 9, -5, -7, -8]);
    gives(i8::MIN, &[0, -64, -96, -112, -120, -124, -126, -127]);
    gives((true, Some(true)), &[(false, Some(true)), (true, None), (true, Some(false))]);
    gives(vec![0u8, 1], &[vec![], vec![1], vec![0], vec![0, 0]]);
}

#[test]
fn a_float_that_shrinks_to_itself_ends() {
    fails_on((|x| x < 1e9 || x.is_nan()) as fn(f32) -> bool, &["1000000000.0"]);
}

#[test]
fn a_testable_of_the_users_loses_no_failure() {
    struct FailsLate(AtomicU32);
    impl Testable for FailsLate {
        fn result(&self, g: &mut Gen) -> TestResult {
            let _ = bool::arbitrary(g);
            assert_ne!(self.0.fetch_add(1, Relaxed), 50);
            TestResult::passed()
        }
    }
    assert!(seeded().quicktest(FailsLate(AtomicU32::new(0))).unwrap_err().is_error());
}

#[test]
#[should_panic(expected = "took over 1 MiB of stack")]
fn a_generator_that_never_ends_is_no_pass() {
    #[derive(Clone, Debug)]
    struct Endless;
    impl Arbitrary for Endless {
        #[expect(unconditional_recursion)]
        fn arbitrary(g: &mut Gen) -> Self {
            let frame = std::hint::black_box([u8::arbitrary(g); 8192]);
            (Self::arbitrary(g), std::hint::black_box(frame)).0
        }
    }
    let _ = seeded().max_tests(100).quicktest((|_| false) as fn(Endless) -> bool);
}

#[test]
fn a_property_gets_a_clone() {
    assert!(
        seeded().quicktest((|text| text.capacity() == text.len()) as fn(String) -> bool).is_ok()
    );
}

quickcheck::quickcheck! {
    #[ignore = "crashes on purpose, for the test below"]
    fn crashes(n: u32) -> bool {
        if n > 9 {
            std::process::abort();
        }
        true
    }
}

#[test]
fn a_crash_is_shrunk_and_saved_with_no_option_set() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("forall-quickcheck-crash");
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    for parts in [["    n = 10\n", "Saved to"], ["on the case saved at", "1 failed"]] {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        command.args(["--ignored", "--exact", "crashes"]).env_clear().current_dir(&folder);
        let output =
            command.env("CARGO_MANIFEST_DIR", &folder).env("FORALL_SEED", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!output.status.success() && parts.iter().all(|part| text.contains(part)), "{text}");
    }
}
