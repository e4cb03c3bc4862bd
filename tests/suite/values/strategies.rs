//! Tests of what each built-in strategy generates, and of the arguments that it refuses.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::ops::RangeBounds;
use std::rc::Rc;
use std::sync::Arc;

use proptest_core::FailureKind::{GaveUp, Misuse};
use proptest_core::prelude::*;
use proptest_core::sample::{Index, shuffle, subsequence};
use proptest_core::string::string;
use proptest_core::{option, result};

use crate::support::*;

#[track_caller]
fn assert_spans<T: PartialOrd + Debug>(
    range: impl Strategy<Value = T> + RangeBounds<T>,
    ends: &[T],
) {
    let values = samples(&range, 2000);
    assert_eq!(values.iter().find(|value| !range.contains(value)), None);
    assert_eq!(ends.iter().find(|end| !values.contains(end)), None, "an end never appears");
}

#[test]
fn a_range_of_one_value_gives_it() {
    assert_spans(0.0..=0.0, &[0.0]);
    assert_spans(5..=5, &[5]);
    assert_spans('a'..='a', &['a']);
}

#[test]
fn extreme_ranges_stay_inside_and_reach_their_ends() {
    assert_spans(f64::MIN..f64::MAX, &[f64::MIN]);
    assert_spans(f32::MIN..=f32::MAX, &[f32::MIN, f32::MAX]);
    assert_spans(1.0..=1f64.next_up(), &[1.0, 1f64.next_up()]);
    assert_spans(1.0..1f32.next_up(), &[1.0]);
    assert_spans(i128::MIN..=i128::MAX, &[i128::MIN, 0, i128::MAX]);
    assert_spans(u128::MAX - 3..=u128::MAX, &[u128::MAX - 3, u128::MAX]);
    assert_spans(7u128.., &[7, u128::MAX]);
    assert_spans(..-5i8, &[i8::MIN, -6]);
    assert_spans(..=5u64, &[0, 5]);
    assert_spans(1.5.., &[1.5, f64::INFINITY]);
}

#[test]
fn a_float_range_that_excludes_zero_gives_neither_zero() {
    assert!(samples(-1.0..0.0f64, 5000).iter().all(|&x| x != 0.0));
    assert_minimum(-1.0..0.0f64, |_| true, "-1.0");
}

#[test]
fn char_ranges_step_over_the_surrogates() {
    assert_spans('\u{D7FE}'..='\u{E001}', &['\u{D7FF}', '\u{E000}']);
    assert_spans('\u{D000}'..'\u{E000}', &['\u{D7FF}']);
    assert_minimum(any::<char>(), |&c| c > '\u{D7FF}', "'\\u{e000}'");
}

#[test]
fn every_range_holds_its_values_while_they_shrink() {
    let report = runner().cases(40).run(|| {
        forall!(a: i128, b: i128, x: f64, y: f64, seed: u64 => {
            assume!(!x.is_nan() && !y.is_nan());
            let integers = a.min(b)..=a.max(b);
            let floats = x.min(y)..=x.max(y);
            let mut stayed = true;
            let _ = Runner::new().seed(seed).cases(20).check((&integers, &floats), |(n, z)| {
                stayed &= integers.contains(&n) && floats.contains(&z);
                n % 3 == 0
            });
            stayed
        })
    });
    report.assert_passed();
}

#[test]
#[expect(clippy::reversed_empty_ranges)]
fn an_empty_strategy_is_named_as_the_reason() {
    assert_refused(9..3, GaveUp, "the range `9..3` is empty");
    assert_refused(select(Vec::<u8>::new()), GaveUp, "`select`");
    assert_refused(vec(0..1, 4..4), GaveUp, "`vec`");
    assert_refused(subsequence([1, 2], 3), GaveUp, "`subsequence`");
}

#[test]
fn a_range_that_is_sometimes_empty_rejects_those_cases() {
    let report = runner().run(|| forall!(xs: Vec<u8>, at in 0..xs.len() => at < xs.len()));
    assert!(report.passed() && report.rejected() > 0 && report.cases() == 256);
}

#[test]
fn nonsense_is_a_usage_error() {
    assert_refused(0.0..f64::NAN, Misuse, "`0.0..NaN`");
    assert_refused(one_of![0 => Just(1), 0 => Just(2)], Misuse, "`one_of!`");
}

#[test]
fn any_float_includes_the_special_ones() {
    let values = samples(any::<f64>(), 2000);
    for special in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0, f64::MAX] {
        assert!(values.iter().any(|x| x.total_cmp(&special).is_eq()), "{special}");
    }
    assert!(values.iter().any(|x| x.is_subnormal()));
}

#[test]
fn any_text_has_controls_and_every_width() {
    let text = samples(any::<String>(), 256).concat();
    assert!(text.chars().any(char::is_control));
    assert!((1..=4).all(|width| text.chars().any(|c| c.len_utf8() == width)));
}

#[test]
fn weights_are_kept() {
    let near = |share: f64, expected: f64| assert!((share - expected).abs() < 0.02, "{share}");
    near(share(one_of![3 => Just(0), 1 => Just(1)], |&n| n == 0), 0.75);
    near(share(select([0, 1, 2, 3, 4]), |&n| n == 4), 0.2);
    near(share(any::<bool>(), |&b| b), 0.5);
    near(share(option::of(Just(())), Option::is_some), 0.75);
    near(share(subsequence([0, 1, 2, 3], 1), |taken| taken == &[0]), 0.25);
}

#[test]
fn an_arm_of_weight_zero_is_not_even_shrunk_to() {
    assert_minimum(one_of![0 => Just(0), 1 => Just(1), 1 => Just(2)], |_| true, "1");
}

#[test]
fn earlier_alternatives_are_simpler() {
    assert_minimum(select(&[9, 8, 7][..]), |&n| n < 9, "8");
    assert_minimum(one_of![100..200, 0..100], |_| true, "100");
    assert_minimum(option::of(3..9), |_| true, "None");
    assert_minimum(result::maybe_ok(3..9, 'x'..='z'), |_| true, "Ok(3)");
    assert_minimum(shuffle(['c', 'a', 'b']), |_| true, "['c', 'a', 'b']");
    assert_minimum(subsequence([5, 6, 7, 8], ..), |taken| taken.len() > 1, "[5, 6]");
}

#[test]
fn arms_may_borrow_and_values_need_only_debug() {
    #[derive(Debug)]
    struct Opaque<'a>(&'a str);
    let words = [String::from("one"), String::from("two")];
    let either = one_of![
        (0..2usize).prop_map(|at| Opaque(&words[at])),
        any::<()>().prop_map(|()| Opaque(""))
    ];
    assert!(samples(vec(either.clone(), 1), 50).iter().any(|list| list[0].0 == "two"));
}

#[test]
fn a_strategy_can_be_a_trait_object() {
    let strategy: &dyn Strategy<Value = u8> = &(3..5);
    assert_minimum([strategy; 2], |_| true, "[3, 3]");
}

#[test]
fn collections_have_every_size_asked_for_and_no_other() {
    fn sizes<S: Strategy>(strategy: S, len: impl Fn(&S::Value) -> usize) -> Vec<usize> {
        BTreeSet::from_iter(samples(strategy, 256).iter().map(len)).into_iter().collect()
    }
    assert_eq!(sizes(vec(0..9, 7), Vec::len), [7]);
    assert_eq!(sizes(collection::vec_deque(0..9, ..3), VecDeque::len), [0, 1, 2]);
    assert_eq!(sizes(collection::binary_heap(0..9, ..=1), BinaryHeap::len), [0, 1]);
    assert_eq!(sizes(collection::btree_set(0..4, 3..), BTreeSet::len), [3, 4]);
    assert_eq!(sizes(collection::hash_set(any::<u8>(), 200), HashSet::len), [200]);
    assert_eq!(sizes(collection::btree_map(0..9, 0..1, 2..4), BTreeMap::len), [2, 3]);
    assert_eq!(sizes(collection::hash_map(0..9, 0..1, 9), HashMap::len), [9]);
    assert_eq!(sizes(string(any(), 1..=3), |text| text.chars().count()), [1, 2, 3]);
    assert_eq!(sizes(subsequence([1, 2, 3], 1..), Vec::len), [1, 2, 3]);
}

#[test]
fn a_set_that_cannot_be_filled_gives_up_and_is_never_smaller() {
    let report =
        runner().check(collection::btree_set(0..3, 5..), |_| panic!("a set was made") as ());
    assert_contains(failure(&report, GaveUp).message(), "needs 5 distinct keys");
}

#[test]
fn a_set_keeps_its_least_size_while_it_shrinks() {
    assert_minimum(collection::btree_set(any::<i32>(), 3..), |_| true, "{-1, 0, 1}");
}

#[test]
fn samples_take_from_the_given_values() {
    let orders = BTreeSet::from_iter(samples(shuffle([1, 2, 3]), 256));
    assert_eq!(orders.len(), 6);
    assert!(
        samples(subsequence([1, 2, 3, 4], ..), 256)
            .iter()
            .all(|taken| taken.is_sorted_by(|a, b| a < b))
    );
    assert_minimum(any::<Index>(), |at| *at.get(&[5, 6, 7]) == 7, "Index(2)");
}

#[test]
fn standard_types_shrink_to_their_simplest() {
    type Pointers = (Box<u8>, Rc<char>, Arc<bool>, [f32; 2], (), Option<u8>, Result<i128, u8>);
    type Collections =
        (String, VecDeque<u8>, LinkedList<u8>, BinaryHeap<u8>, HashSet<u8>, HashMap<u8, u8>);
    assert_minimum(any::<Pointers>(), |_| true, "(0, 'a', false, [0.0, 0.0], (), None, Ok(0))");
    assert_minimum(any::<Collections>(), |_| true, r#"("", [], [], [], {}, {})"#);
}

#[test]
fn a_seed_fixes_the_contents_of_hash_collections() {
    let run = || samples(any::<(HashSet<String>, HashMap<u8, Vec<u8>>)>(), 100);
    assert_eq!(run(), run());
}

#[test]
fn the_size_hint_grows_over_a_run() {
    let sizes = samples(sized(Just), 300);
    // Ignore the few extra cases that replace duplicates, since their sizes start small again.
    let last = sizes.iter().position(|&size| size == 100).unwrap();
    assert!(sizes[..=last].is_sorted() && sizes[0] == 0 && last > 270, "{sizes:?}");
}

#[test]
fn default_collections_start_small_and_are_seldom_huge() {
    let lengths: Vec<_> = samples(any::<Vec<()>>(), 2000).iter().map(Vec::len).collect();
    assert!(lengths[..5].iter().all(|&len| len < 10));
    assert!(lengths.iter().any(|&len| len > 1000));
    assert!(lengths.iter().filter(|&&len| len > 100).count() < 650);
    assert!(lengths.iter().filter(|&&len| len > 400).count() < 50);
}

#[test]
fn nested_collections_share_one_budget() {
    let cells = |cube: &Vec<Vec<Vec<Vec<()>>>>| cube.iter().flatten().flatten().flatten().count();
    assert!(samples(any(), 256).iter().map(cells).max().unwrap() < 100_000);
}

#[test]
fn a_filter_that_is_always_false_gives_up_soon_even_as_one_arm() {
    let never = (0..1_000_000).prop_filter("never", |_| false);
    for strategy in [never.clone().boxed(), one_of![never, 0..1_000_000].boxed()] {
        let report = runner().cases(100_000).check(strategy, |_| ());
        assert_contains(failure(&report, GaveUp).message(), "the filter \"never\"");
        assert!(report.cases() + report.rejected() < 200);
    }
}

#[test]
fn a_filter_that_passes_one_in_fifty_runs_any_number_of_cases() {
    let rare = select(Vec::from_iter(0..50)).prop_filter_map("rare", |n| (n == 49).then_some(()));
    runner().cases(100_000).check(rare, |()| ()).assert_passed();
}

#[test]
fn a_filter_that_wants_long_lists_gets_them() {
    let long = any::<Vec<u8>>().prop_filter("long", |xs| xs.len() > 40);
    assert_eq!(runner().check(long, |_| ()).rejected(), 0);
}

#[test]
fn endless_recursion_by_hand_is_rejected_without_a_stack_overflow() {
    fn endless() -> BoxedStrategy<u8> {
        from_fn(|source| source.draw(&endless())).boxed()
    }
    assert_refused(endless(), GaveUp, "levels deep");
}

#[test]
fn a_filter_that_is_always_false_is_named_even_by_a_short_run() {
    let never = (0..1_000_000).prop_filter("never", |_| false);
    let report = runner().cases(10).check(one_of![never, 0..1_000_000], |_| ());
    assert_contains(failure(&report, GaveUp).message(), "the filter \"never\"");
}

#[test]
fn strategies_say_what_they_are() {
    let shown = |strategy: &dyn Debug| format!("{strategy:?}");
    assert_eq!(shown(&any::<u8>()), "any::<u8>()");
    assert_contains(&shown(&vec(0..9, 2..=4)), "vec(0..9, ");
    assert_eq!(shown(&Just(1u8).boxed()), "BoxedStrategy<u8>");
    assert_contains(&shown(&one_of![Just(1), Just(2)]), "OneOf");
    assert_eq!(shown(&Just(7).tree(0).unwrap()), "ShrinkTree(7)");
    assert_eq!(samples(from_fn(|source| Ok(shown(source))), 1), ["Source { .. }"]);
    #[cfg(feature = "regex")]
    {
        use proptest_core::string::{bytes_regex, regex};
        assert_eq!(shown(&(regex("a+"), bytes_regex("b*"))), r#"(regex("a+"), bytes_regex("b*"))"#);
    }
}

#[test]
fn a_map_has_as_many_keys_as_it_is_asked_for() {
    use proptest_core::collection::btree_map;

    for (keys, len, cases) in [(6, 5, 30), (900, 300, 3)] {
        let maps = samples(btree_map(0..keys, any::<bool>(), len), cases);
        assert!(maps.iter().all(|map| map.len() == len));
    }
}

#[test]
fn a_range_of_characters_ends_before_the_surrogates() {
    let mut all = Vec::new();
    runner()
        .exhaustive()
        .check('\u{D7FE}'..'\u{E000}', |character| all.push(character))
        .assert_passed();
    assert_eq!(all, ['\u{D7FE}', '\u{D7FF}']);
}
