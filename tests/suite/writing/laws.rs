//! Each law holds for correct code. For wrong code, its report names the law and shows both sides.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use proptest_core::prelude::*;
use proptest_core::{FailureKind, laws};

use crate::support::{assert_contains, failure, runner};

#[track_caller]
fn assert_broken(law: impl FnMut(), parts: &[&str]) {
    let report = runner().run(law);
    failure(&report, FailureKind::Falsified);
    let text = report.to_string();
    parts.iter().chain(&[file!()]).for_each(|part| assert_contains(&text, part));
}

#[test]
fn laws_hold_alone_and_inside_a_property() {
    let numbers = any::<i32>;
    laws::commutative(numbers(), i32::wrapping_add);
    laws::associative(any::<String>(), |a, b| a + &b);
    laws::identity(numbers(), i32::wrapping_mul, 1);
    laws::inverse(numbers(), i32::wrapping_add, i32::wrapping_neg, 0);
    laws::distributive(numbers(), i32::wrapping_mul, i32::wrapping_add);
    laws::idempotent(any::<String>(), |text| text.trim().to_owned());
    laws::round_trip(numbers(), i32::to_le_bytes, i32::from_le_bytes);
    laws::consistent_eq(any::<Vec<u8>>());
    laws::consistent_ord(any::<Option<String>>());
    laws::consistent_hash(any::<(bool, u8)>());
    forall!(modulus in 1..100u32 => laws::commutative(0..modulus, |a, b| a * b % modulus));
}

#[test]
fn a_broken_algebraic_law_shows_both_sides() {
    assert_broken(
        || laws::commutative(0..100, |a, b| a - b),
        &["x = 0\n    y = 1", "the law `commutative`", "op(x, y): -1\n", "op(y, x): 1\n"],
    );
    assert_broken(|| laws::associative(0..100, |a, b| a - b), &["z = 1", "op(x, op(y, z)): 1\n"]);
    assert_broken(|| laws::identity(0..100, |a, b| a - b, 0), &["op(identity, x): -1\n"]);
    assert_broken(|| laws::inverse(0..100, |a, b| a + b, |a| a, 0), &["op(x, inverse(x)): 2\n"]);
    assert_broken(|| laws::distributive(0..100, |a, b| a + b, |a, b| a * b), &["`distributive`"]);
}

#[test]
fn a_broken_law_of_a_function_shows_each_step() {
    assert_broken(|| laws::idempotent(0..100, |n| n / 2), &["x = 2", "f(f(x)): 0\n", "f(x): 1\n"]);
    assert_broken(
        || laws::round_trip(any::<u32>(), |n| n as u8, u32::from),
        &["x = 256", "there(x) = 0", "back(there(x)): 0\n"],
    );
    assert_broken(
        || laws::equivalent(-50..50, |n| n % 2, |n: i32| n.rem_euclid(2)),
        &["subject(x): -1\n", "oracle(x): 1\n"],
    );
    assert_broken(
        || laws::metamorphic(0..100, |&n| n..100, |n| n % 10, |before, after| before <= after),
        &["input = 1\n    transformed = 10", "f(input): 1\n", "f(transformed): 0\n"],
    );
}

#[test]
fn traits_that_disagree_are_caught() {
    #[derive(Arbitrary, Debug, Eq, PartialOrd)]
    struct Near(#[strategy(0..50)] u8);
    impl PartialEq for Near {
        fn eq(&self, other: &Self) -> bool {
            self.0.abs_diff(other.0) <= 1
        }
    }
    impl Hash for Near {
        fn hash<H: Hasher>(&self, state: &mut H) {
            state.write_u8(self.0);
        }
    }
    #[allow(clippy::derive_ord_xor_partial_ord)]
    impl Ord for Near {
        fn cmp(&self, other: &Self) -> Ordering {
            other.0.cmp(&self.0)
        }
    }
    assert_broken(|| laws::consistent_eq(any::<Near>()), &["x == y and y == z imply x == z"]);
    assert_broken(|| laws::consistent_ord(any::<Near>()), &["x.partial_cmp(y): Some(Less)"]);
    assert_broken(|| laws::consistent_hash(any::<Near>()), &["x hashes: [[0]]", "y hashes: [[1]]"]);
}

#[test]
fn each_clause_of_eq_and_ord_is_checked() {
    /// A number with one comparison method that answers wrongly. The second field names that
    /// method.
    #[derive(Debug, Eq)]
    struct Flawed(u8, &'static str);
    impl Flawed {
        fn says(&self, method: &str, truth: bool) -> bool {
            truth != (self.1 == method)
        }
    }
    #[allow(clippy::partialeq_ne_impl)]
    impl PartialEq for Flawed {
        fn eq(&self, other: &Self) -> bool {
            if self.1 == "one way" { self.0 <= other.0 } else { self.says("eq", self.0 == other.0) }
        }
        fn ne(&self, other: &Self) -> bool {
            self.says("ne", !self.eq(other))
        }
    }
    impl Ord for Flawed {
        fn cmp(&self, other: &Self) -> Ordering {
            match self.1 {
                "greater" => Ordering::Greater,
                "circle" => [Ordering::Equal, Ordering::Less, Ordering::Greater]
                    [usize::from(3 + other.0 - self.0) % 3],
                _ => self.0.cmp(&other.0),
            }
        }
    }
    impl PartialOrd for Flawed {
        fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
            Some(self.cmp(other))
        }
        fn lt(&self, other: &Self) -> bool {
            self.says("lt", self.cmp(other).is_lt())
        }
        fn le(&self, other: &Self) -> bool {
            self.says("le", self.cmp(other).is_le())
        }
        fn gt(&self, other: &Self) -> bool {
            self.says("gt", self.cmp(other).is_gt())
        }
        fn ge(&self, other: &Self) -> bool {
            self.says("ge", self.cmp(other).is_ge())
        }
    }
    let flawed = |flaw| (0..3u8).prop_map(move |n| Flawed(n, flaw));
    for (flaw, clause) in
        [("eq", "(x == x): false"), ("one way", "(y == x): "), ("ne", "(x != y): ")]
    {
        assert_broken(|| laws::consistent_eq(flawed(flaw)), &[clause]);
    }
    for (flaw, clause) in [
        ("greater", "y.cmp(x).reverse(): Less"),
        ("eq", "x.cmp(y).is_eq(): true"),
        ("lt", "(x < y): true"),
        ("le", "(x <= y): false"),
        ("gt", "(x > y): true"),
        ("ge", "(x >= y): false"),
        ("circle", "x <= y and y <= z imply x <= z"),
    ] {
        assert_broken(|| laws::consistent_ord(flawed(flaw)), &[clause]);
    }
}
