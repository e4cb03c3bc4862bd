//! Tests of `fuzz`, which runs a property on a fuzzer's bytes.

use proptest_core::fuzz;
use proptest_core::prelude::*;

use crate::project::{Output, Project};
use crate::support::{assert_contains, panic_message, runner};

/// Returns the value that `strategy` generates from `bytes`, or `None` if it rejects them.
fn decode<S: Strategy>(bytes: &[u8], strategy: S) -> Option<S::Value> {
    let mut made = None;
    fuzz(bytes, || forall!(value in &strategy => made = Some(value)));
    made
}

#[test]
fn numbers_and_text_lie_in_the_bytes_as_in_memory() {
    assert_eq!(
        decode(&[0xEF, 0xBE, 0xAD, 0xDE, 0xFF], any::<(u32, i8)>()),
        Some((0xDEAD_BEEF, -1))
    );
    assert_eq!(decode(&1.5f64.to_le_bytes(), any::<f64>()), Some(1.5));
    assert_eq!(decode("né€\u{3}".as_bytes(), any::<String>()).unwrap(), "né€");
    assert_eq!(decode(&[], any::<(u8, Vec<u8>, bool)>()), Some((0, vec![], false)));
}

#[test]
fn a_change_of_one_byte_changes_one_element() {
    let bytes: Vec<u8> = (1..=20).chain([10]).collect();
    let before = decode(&bytes, any::<Vec<u16>>()).unwrap();
    assert_eq!(before.len(), 10);
    for at in 0..20 {
        let mut changed = bytes.clone();
        changed[at] ^= 0x40;
        let after = decode(&changed, any::<Vec<u16>>()).unwrap();
        let differing: Vec<_> = (0..10).filter(|&nth| before[nth] != after[nth]).collect();
        assert_eq!(differing, [at / 2]);
    }
}

#[derive(Arbitrary, Debug)]
#[expect(dead_code, reason = "only generated")]
enum Tree {
    Fork(Box<Tree>, Box<Tree>),
    Bush(Vec<Tree>),
    Leaf(char),
}

#[test]
fn any_bytes_give_a_value_of_the_domain() {
    let mut inputs = Vec::new();
    runner().cases(500).check(any::<Vec<u8>>(), |bytes| inputs.push(bytes)).assert_passed();
    let mut made = 0;
    for bytes in inputs {
        let even = (10..5000).prop_filter("even", |n| n % 2 == 0);
        let all = (even, 0.5..2.0, collection::btree_set('a'..='z', 2..5), any::<Tree>());
        if let Some((n, x, set, _)) = decode(&bytes, all) {
            assert!((10..5000).contains(&n) && n % 2 == 0 && (0.5..2.0).contains(&x));
            assert!((2..5).contains(&set.len()) && set.iter().all(char::is_ascii_lowercase));
            made += 1;
        }
    }
    assert!(made > 250, "{made}");
}

#[test]
fn a_function_without_a_property_is_refused() {
    assert_contains(&panic_message(|| fuzz(b"", || ())), "ran no `#[property]`");
}

#[test]
fn a_crash_is_shrunk_and_saved_for_cargo_test() {
    let project = Project::new("fuzzed", "fuzzed.rs");
    let manifest = project.read("Cargo.toml").replace("dev-dependencies", "dependencies");
    project.write("Cargo.toml", &manifest);
    project.write("src/lib.rs", &project.read("tests/it.rs"));
    let target = "fn main() { proptest_core::fuzz(&[97, 98, 99, 15, 90, 150, 60, 100, 101, 102, 10], fuzzed::parses) }";
    project.write("src/main.rs", target);
    let cargo = |arguments: &[&str]| Output::of(project.command(env!("CARGO")).args(arguments));

    cargo(&["test", "--lib"]).passes_with("1 passed");
    let shrunk = "bytes = [15, 90, 150, 60]";
    cargo(&["run"]).fails_with(shrunk).fails_with("forall-regressions/fuzz/fuzzed/parses.txt");
    cargo(&["test", "--lib"]).fails_with(shrunk);
}

#[test]
fn a_length_takes_two_bytes_only_when_it_is_long() {
    let length = |end: &[u8], most| {
        decode(&[&[7; 600], end].concat(), vec(any::<u8>(), 3..=most)).unwrap().len()
    };
    assert_eq!(length(&[0xDF], 1000), 3 + 0xDF);
    assert_eq!(length(&[5, 0xE0], 1000), 3 + 0xE0 + 5);
    assert_eq!(length(&[5, 0xE1], 1000), 3 + 0xE0 + 256 + 5);
    assert_eq!(length(&[5, 0xE0], 3 + 0xE0), 3 + 0xE0);
    assert_eq!(length(&[12], 12), 3 + 2);
    assert_eq!(decode(&[1, 2, 200], any::<Vec<u8>>()), Some(vec![1, 2]));
}

#[test]
fn a_number_outside_its_range_wraps_into_it() {
    assert_eq!(decode(&[200], 0..=255i32), Some(200));
    assert_eq!(decode(&[0xFE], -100..100), Some(-2));
    assert_eq!(decode(&[37], 10..20u8), Some(17));
    assert_eq!(decode(&[9, 4], (5..=5, 0..9)), Some((5, 0)));
    assert_eq!(decode(&[0xE9], any::<char>()), Some('é'));
}
