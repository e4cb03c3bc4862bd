//! Tests of each pass on its own. When they run together, one pass can hide a fault in another.

use super::*;
use crate::prelude::*;
use crate::regressions::Choices;
use crate::source::{Guide, Keep};

/// Shrinks the case `start`, written as in a regressions file, with only `pass`. Returns the value
/// that it ends at.
#[track_caller]
fn alone<S: Strategy>(
    pass: PassFn,
    strategy: S,
    start: &str,
    fails: impl Fn(&S::Value) -> bool,
) -> S::Value {
    let replay = |nodes| {
        let mut source = Source::new(&[]);
        source.start(Guide::Tree(nodes).into(), Keep::Tree);
        source.draw(&strategy).ok().map(|value| (value, Rc::new(source.finish().0)))
    };
    let (first, start) = replay(Choices::parse(start).unwrap().into_nodes()).unwrap();
    assert!(fails(&first), "{first:?} passes");
    let mut oracle = |Candidate { nodes, bound, .. }| match replay(nodes) {
        Some((value, recording)) if bound.admits(&recording) && fails(&value) => {
            CandidateResult::Fails(recording)
        }
        Some(_) => CandidateResult::Passes,
        None => CandidateResult::Invalid,
    };
    let mut shrinker = Shrinker::new(start, BUDGET, &mut oracle);
    while shrinker.run(&[Pass { name: "alone", run: pass }]) {}
    replay(shrinker.best.nodes.clone()).unwrap().0
}

fn list() -> impl Strategy<Value = Vec<i32>> {
    any()
}

fn pair() -> impl Strategy<Value = (i32, i32)> {
    any()
}

/// A list whose elements are drawn in a loop for as long as a drawn number is 1, so that it has no
/// sequence span.
fn stream() -> impl Strategy<Value = Vec<i32>> {
    from_fn(|source| {
        let mut values = Vec::new();
        while source.draw(&(0..2))? == 1 {
            values.push(source.draw(&any())?);
        }
        Ok(values)
    })
}

/// A tree that a recursive function draws, as text such as `(. (. .))`.
fn flat_tree(depth: u32) -> impl Strategy<Value = String> {
    fn draw(source: &mut Source, depth: u32) -> Result<String, Reject> {
        Ok(match depth > 0 && source.draw(&(0..2))? == 1 {
            true => format!("({} {})", draw(source, depth - 1)?, draw(source, depth - 1)?),
            false => ".".to_owned(),
        })
    }
    from_fn(move |source| draw(source, depth))
}

/// An arithmetic expression, as text such as `(3+(-4))`.
fn sum() -> impl Strategy<Value = String> {
    recursive((0..100).prop_map(|n| n.to_string()), |inner| {
        one_of![
            inner.clone().prop_map(|a| format!("(-{a})")),
            (inner.clone(), inner).prop_map(|(a, b)| format!("({a}+{b})")),
        ]
    })
}

#[test]
fn truncate_keeps_the_shortest_prefix_that_fails() {
    let start = "[1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20]";
    assert_eq!(alone(delete::truncate, list(), start, |xs| xs.contains(&11)).len(), 11);
    assert_eq!(alone(delete::truncate, list(), start, |_| true).len(), 0);
    assert_eq!(alone(delete::truncate, vec(0..99, 3..), start, |_| true), [1, 2, 3]);
}

#[test]
fn chunks_deletes_from_the_middle_and_mends_counts_and_indices() {
    let has_both = |xs: &Vec<i32>| xs.contains(&2) && xs.contains(&6);
    assert_eq!(alone(delete::chunks, list(), "[1 2 3 4 5 6 7]", has_both), [2, 6]);
    let counted = (0..9usize).prop_flat_map(|len| vec(0..9, len));
    assert_eq!(alone(delete::chunks, counted, "(7 [1 2 3 4 5 6 7])", has_both), [2, 6]);
    let indexed = vec(0..9, 1..).prop_flat_map(|xs| (0..xs.len(), Just(xs)));
    let points_at_3 = |(at, xs): &(usize, Vec<i32>)| xs[*at] == 3;
    assert_eq!(alone(delete::chunks, indexed, "([1 2 3 4] 2)", points_at_3), (0, vec![3]));
    let grid = (1..9usize, 1..9usize).prop_flat_map(|(rows, len)| vec(vec(0..9, len), rows));
    let has_5 = |rows: &Vec<Vec<i32>>| rows.concat().contains(&5);
    assert_eq!(alone(delete::chunks, grid, "((2 3) [[1 2 3] [4 5 6]])", has_5), [[5]]);
}

#[test]
fn zipped_chunks_shortens_lists_whose_lengths_must_match() {
    let has_pair = |(a, b): &(Vec<i32>, Vec<i32>)| {
        a.len() + 1 == b.len() && a.iter().zip(b).any(|pair| pair == (&3, &7))
    };
    let two = alone(delete::zipped_chunks, (list(), list()), "([1 2 3 4] [5 6 7 8 9])", has_pair);
    assert_eq!(two, (vec![3], vec![7, 9]));

    let lists = (list(), list(), 0..9, list(), vec(0..9, 2..));
    let start = "([1 2 3] [1] 0 [4 5 6] [6 7 8])";
    let three = alone(delete::zipped_chunks, lists, start, |(a, b, _, c, d)| {
        b.len() == 1 && a.len() == c.len() && a.len() == d.len() && a.starts_with(&[1, 2])
    });
    assert_eq!(three, (vec![1, 2], vec![1], 0, vec![4, 5], vec![6, 7]));
}

#[test]
fn reindex_lowers_what_may_point_past_an_element_and_deletes_pairs() {
    let points_at_7 = |xs: &[i32], at: i32| xs.get(at as usize) == Some(&7);
    let after =
        alone(delete::reindex, (list(), 0..99), "([0 7] 1)", |(xs, at)| points_at_7(xs, *at));
    assert_eq!(after, (vec![7], 0));
    let before =
        alone(delete::reindex, (0..99, list()), "(1 [0 7])", |(at, xs)| points_at_7(xs, *at));
    assert_eq!(before, (0, vec![7]));
    let cancels = |xs: &Vec<i32>| xs.iter().sum::<i32>() == -9;
    assert_eq!(alone(delete::reindex, list(), "[50 -9 -50]", cancels), [-9]);
}

#[test]
fn resets_put_the_simplest_values_in_whole_spans() {
    assert_eq!(alone(spans::reset, pair(), "(5 5)", |(a, b)| a == b), (0, 0));
    let has_three = |(xs, n): &(Vec<i32>, i32)| xs.len() == 3 && *n == 4;
    assert_eq!(alone(spans::reset, (list(), 0..9), "([7 8 9] 4)", has_three), (vec![0; 3], 4));
    let with_option = (crate::option::of(pair()), 0..9);
    assert_eq!(alone(spans::reset, with_option, "(@1(7 8) 4)", |&(_, n)| n == 4), (None, 4));
    let keeps_two = |xs: &Vec<i32>| xs.len() == 8 && xs[2..4] == [3, 4];
    let end = alone(spans::reset_runs, list(), "[1 2 3 4 5 6 7 8]", keeps_two);
    assert_eq!(end, [0, 0, 3, 4, 0, 0, 0, 0]);
}

#[test]
fn trees_give_way_to_subtrees_and_other_alternatives() {
    let start = "@1(@1(@0(3) @1(@0(@0(4)))))";
    assert_eq!(alone(spans::hoist, sum(), start, |text| text == "(3+(-4))"), "(3+(-4))");
    assert_eq!(alone(spans::hoist, sum(), start, |text| text.contains("-4")), "(-4)");
    let all_or_4 = |text: &String| text == "(3+(-4))" || text == "4";
    assert_eq!(alone(spans::hoist_deep, sum(), start, all_or_4), "4");
    let either = one_of![(0..9).prop_map(Ok), (0..9).prop_map(Err)];
    let holds_5 = |result: &Result<i32, i32>| matches!(result, Ok(5) | Err(5));
    assert_eq!(alone(spans::switch_alternative, either, "@1(5)", holds_5), Ok(5));
    let unequal = one_of![pair().prop_map(Ok), Just(Err(()))];
    assert_eq!(alone(spans::switch_alternative, unequal, "@0(1 2)", |_| true), Err(()));
    assert_eq!(alone(spans::switch_alternative, select([1, 2, 3, 4]), "@3", |&n| n > 1), 2);
}

/// A number with up to `depth` prefixes, as text such as `!-4`. At the greatest depth no
/// alternative is chosen.
fn prefixed(depth: u32) -> BoxedStrategy<String> {
    let leaf = (0..100).prop_map(|n| n.to_string()).boxed();
    let with = |sign: char| prefixed(depth - 1).prop_map(move |a| format!("{sign}{a}"));
    if depth == 0 { leaf } else { one_of![leaf, with('-'), with('!')].boxed() }
}

#[test]
fn hoist_deep_fits_a_subtree_to_its_new_depth() {
    let start = "@2(@2(@1(4)))";
    let negates_4 = |text: &String| text.contains("-4");
    assert_eq!(alone(spans::hoist, prefixed(3), start, negates_4), "!!-4");
    assert_eq!(alone(spans::hoist_deep, prefixed(3), start, negates_4), "-4");
}

#[test]
fn hoist_deep_changes_the_type_that_is_drawn_before_a_span() {
    let typed = (select(["int", "bool"]), sum());
    let fails =
        |(of, text): &(&str, String)| matches!((*of, &**text), ("int", "(-4)") | ("bool", "4"));
    let end = alone(spans::hoist_deep, typed, "(@0 @1(@0(@0(4))))", fails);
    assert_eq!(end, ("bool", "4".to_owned()));
}

#[test]
fn earlier_alternative_moves_only_a_huge_span_to_the_first_alternative_that_fails() {
    let arm = |nth: u8| list().prop_map(move |xs| (nth, xs));
    let left = |len: usize| {
        let arms = one_of![arm(0), arm(1), arm(2)];
        let start = format!("@2([7*{len}])");
        alone(spans::earlier_alternative, arms, &start, |(nth, xs)| *nth > 0 && *xs == vec![7; len])
            .0
    };
    assert_eq!((left(NODES_PER_TRY), left(10)), (1, 2));
}

#[test]
fn equal_spans_are_simplified_together() {
    let lists = || (list(), list(), list());
    let start = "([5 6 7] [5 6] [5 6 7])";
    let emptied = alone(equal_spans::simplify, lists(), start, |(a, _, c)| a == c);
    assert_eq!(emptied, (vec![], vec![5, 6], vec![]));
    let thinned =
        alone(equal_spans::simplify, lists(), start, |(a, _, c)| a == c && a.contains(&6));
    assert_eq!(thinned, (vec![6], vec![5, 6], vec![6]));
}

#[test]
fn numbers_go_down_alone_or_with_their_equals() {
    assert_eq!(alone(lower::one_value, any::<i32>(), "-90000", |n| n.abs() > 776), 777);
    assert_eq!(alone(lower::one_value, any::<char>(), "'7'", |c| !c.is_ascii_lowercase()), 'A');
    let are_equal = |&(a, b): &(i32, i32)| a == b && a > 20;
    assert_eq!(alone(lower::equal_values, pair(), "(999 999)", are_equal), (21, 21));
}

#[test]
fn floats_lose_their_fractions_and_then_their_size() {
    let lowered = |start, fails: fn(&f64) -> bool| alone(lower::one_value, any(), start, fails);
    assert_eq!(lowered("1234.5678", |&x| x > 99.5), 100.0);
    assert_eq!(lowered("-1234.5678", |&x| x < -99.5), -100.0);
    assert_eq!(lowered("-1234.5678", |x| x.abs() > 99.5), 100.0);
    assert_eq!(lowered("1234.5678", |&x| x > 7.0 && x.fract() != 0.0), 7.5);
    assert_eq!(lowered("0.3123", |&x| 0.3 < x && x < 0.32), 0.3125);
    assert_eq!(lowered("1e300", |&x| x >= 1e20), 1e20);
    assert_eq!(lowered("inf", |&x| x > 1e10), 1e10 + 1.0);
    assert_eq!(alone(lower::one_value, 2.5..900f32, "812.25", |&x| x > 40.0), 41.0);
}

#[test]
fn related_numbers_move_together() {
    let apart = |&(a, b): &(i32, i32)| a >= 10 && b == a + 3;
    assert_eq!(alone(numbers::shift, pair(), "(500 503)", apart), (10, 13));
    let with_a_zero = |&[a, b, c, d]: &[i32; 4]| a >= 10 && (b, c, d) == (0, a + 3, 9 * 999 + a);
    assert_eq!(alone(numbers::shift, any(), "(500 0 503 9491)", with_a_zero), [10, 0, 13, 9001]);
    assert_eq!(alone(numbers::transfer, pair(), "(40 60)", |&(a, b)| a + b == 100), (0, 100));
    let wraps = |&(a, b): &(i8, i8)| a.wrapping_add(b) == -106;
    assert_eq!(alone(numbers::transfer, any(), "(50 100)", wraps), (0, -106));
    let large = |xs: &Vec<i32>| xs.iter().sum::<i32>() == 60;
    assert_eq!(alone(numbers::merge_elements, list(), "[10 20 30]", large), [60]);
    let product = |xs: &Vec<i32>| xs.iter().product::<i32>() == 30;
    assert_eq!(alone(numbers::merge_elements, list(), "[2 3 5]", product), [30]);
    assert_eq!(
        alone(numbers::merge_elements, vec(0..9, ..), "[5 4]", |xs| xs.iter().sum::<i32>() > 7),
        [8]
    );
}

#[test]
fn trade_makes_a_later_number_less_simple() {
    let traded = |start, fails: fn(i64, i64) -> bool| {
        alone(numbers::trade, (0..999i64, 0..999i64), start, |&(a, b)| fails(a, b))
    };
    assert_eq!(traded("(6 35)", |a, b| a * b == 210), (1, 210));
    assert_eq!(traded("(12 35)", |a, b| a ^ b == 47), (0, 47));
    assert_eq!(traded("(7 20)", |a, b| matches!((a, b), (7, 20) | (6, 21))), (6, 21));
    assert_eq!(traded("(7 20)", |a, b| matches!((a, b), (7, 20) | (0, 998))), (0, 998));
}

#[test]
fn simpler_parts_come_first() {
    assert_eq!(alone(reorder::sort, list(), "[5 -1 0 1]", |_| true), [0, 1, -1, 5]);
    assert_eq!(alone(reorder::sort, pair(), "(5 2)", |_| true), (2, 5));
    assert_eq!(alone(reorder::swap, list(), "[5 9 2]", |xs| xs[1] == 9), [2, 9, 5]);
    let in_order = |xs: &Vec<i32>| xs.windows(2).any(|pair| pair == [5, 9]);
    assert_eq!(alone(reorder::swap, list(), "[5 9 2]", in_order), [2, 5, 9]);
    let lists = || any::<Vec<Vec<i32>>>();
    assert_eq!(alone(reorder::move_elements, lists(), "[[1 2] [3]]", |_| true), [[1, 2, 3]]);
    let keeps_one = |lists: &Vec<Vec<i32>>| lists.len() == 2 && !lists[0].is_empty();
    let moved = alone(reorder::move_elements, lists(), "[[1 2 3] [4]]", keeps_one);
    assert_eq!(moved, [&[1][..], &[2, 3, 4]]);
}

#[test]
fn rename_keeps_how_values_relate() {
    let pattern = |xs: &Vec<i32>| xs[0] == xs[2] && xs[0] != xs[1];
    assert_eq!(alone(reorder::rename, list(), "[9 4 9]", pattern), [4, 9, 4]);
    assert_eq!(
        alone(reorder::rename, pair(), "(-3 7)", |&(a, b)| a * b == -21 && a.abs() == 3),
        (3, -7)
    );
    let follows = |&(a, b): &(i32, i32)| (a + 2) % 5 == b;
    assert_eq!(alone(reorder::rename, (0..5, 0..5), "(4 1)", follows), (0, 2));
}

#[test]
fn scan_finds_sparse_values() {
    let scanned = |start, fails: fn(&u32) -> bool| alone(scan::scan, any(), start, fails);
    assert_eq!(scanned("1000003", |n| [1_000_003, 77].contains(n)), 77);
    assert_eq!(scanned("123456789", |&n| n > 5000 && n % 1000 == 789), 5789);
    assert_eq!(scanned("37000037", |&n| n > 5000 && n % 37 == 0), 5032);
    assert_eq!(scanned("54321", |n| [54_321, 53_999].contains(n)), 53_999);
    assert_eq!(scanned("700007", |n| [700_007, 100_001].contains(n)), 100_001);
    let both = |&(a, b): &(i32, i32)| a == b && [9001, 55].contains(&a);
    assert_eq!(alone(scan::scan, pair(), "(9001 9001)", both), (55, 55));
    let indexes_7 = |(xs, n): &(Vec<i32>, u32)| xs.len() == 301 && [90_900, 299].contains(n);
    assert_eq!(alone(scan::scan, (list(), any()), "([0*301] 90900)", indexes_7).1, 299);
}

#[test]
fn draws_without_spans_are_deleted_and_moved_too() {
    let start = "(1 5 1 6 1 7 0)";
    assert_eq!(alone(flat_draws::delete_run, stream(), start, |xs| xs.contains(&7)), [7]);
    let optional = from_fn(|source| {
        let first = if source.draw(&(0..2))? == 1 { source.draw(&(0..999))? } else { 0 };
        Ok((first, source.draw(&(0..999))?))
    });
    assert_eq!(
        alone(flat_draws::lower_and_delete, optional, "(1 500 77)", |&(_, n)| n == 77),
        (0, 77)
    );

    let shrunk = |pass, depth, start, trees: [&str; 2]| {
        assert_eq!(
            alone(pass, flat_tree(depth), start, |tree| trees.contains(&tree.as_str())),
            trees[1]
        );
    };
    shrunk(
        flat_draws::delete_two_runs,
        9,
        "(1 1 1 0 0 0 1 0 0)",
        ["(((. .) .) (. .))", "((. .) (. .))"],
    );
    shrunk(flat_draws::exchange_runs, 9, "(1 1 0 0 0)", ["((. .) .)", "(. (. .))"]);
    shrunk(
        flat_draws::delete_and_pad,
        4,
        "(1 1 1 0 0 1 1 0 1 0 0)",
        ["(((. .) ((. .) .)) (. .))", "(((. .) .) (. .))"],
    );
}

#[test]
fn columns_simplify_all_elements_of_a_long_list_at_once() {
    let pairs = || any::<Vec<(u32, u32)>>();
    let start = format!("[{}]", String::from_iter((0..20).map(|n| format!("({} 7)", 900 - n))));
    let keys = |pairs: &Vec<(u32, u32)>| Vec::from_iter(pairs.iter().map(|pair| pair.0));
    let distinct = |pairs: &_| std::collections::BTreeSet::from_iter(keys(pairs)).len() == 20;
    let end = alone(columns::simplify, pairs(), &start, distinct);
    assert_eq!(end, Vec::from_iter((0..20).map(|key| (key, 0))));
    let falls = |pairs: &_| keys(pairs).is_sorted_by(|a, b| a > b);
    let end = alone(columns::simplify, pairs(), &start, falls);
    assert_eq!(end, Vec::from_iter((0..20).rev().map(|key| (key, 0))));
    let rows =
        alone(columns::simplify, vec(list(), ..), "[[4 5 6]*20]", |rows| !rows[9].is_empty());
    assert_eq!(rows, vec![vec![0]; 20]);
}

#[test]
fn shrinking_stops_at_a_minimum_that_is_known_already() {
    let replay = |nodes| {
        let mut source = Source::new(&[]);
        source.start(Guide::Tree(nodes).into(), Keep::Tree);
        (source.draw(&list()).unwrap().len(), Rc::new(source.finish().0))
    };
    let shrink_from = |start: &str, known_minima: &[_]| {
        let (_, start) = replay(Choices::parse(start).unwrap().into_nodes());
        let mut runs_since_step = 0;
        let mut oracle = |Candidate { nodes, bound, .. }| match replay(nodes) {
            (3.., recording) if bound.admits(&recording) => {
                runs_since_step = 0;
                CandidateResult::Fails(recording)
            }
            _ => {
                runs_since_step += 1;
                CandidateResult::Passes
            }
        };
        (shrink(start, BUDGET, known_minima, &mut oracle), runs_since_step)
    };
    let (first, runs_to_confirm) = shrink_from("[5 6 7 8]", &[]);
    assert!(runs_to_confirm > 0);
    let (second, runs_to_confirm) = shrink_from("[9 9 9 9 9]", &[Rc::clone(&first.recording)]);
    assert_eq!((second.recording, second.was_cut_short), (first.recording, false));
    assert_eq!(runs_to_confirm, 0);
}

#[test]
fn a_value_that_has_to_stay_large_is_shrunk_in_few_runs() {
    let runs = std::cell::Cell::new(0);
    let found = crate::Runner::new().seed(1).find(
        crate::collection::btree_set(any::<u32>(), 200..400),
        |set| {
            runs.set(runs.get() + 1);
            set.iter().skip(50).count() >= 150
        },
    );
    assert_eq!(Vec::from_iter(found.unwrap()), Vec::from_iter(0..200));
    assert!(runs.get() < 1000, "{} runs", runs.get());
}

#[test]
fn a_loop_whose_count_is_a_remainder_is_shortened_before_its_draws_are_reset() {
    let lists = || {
        from_fn(|source| {
            let len = source.draw(&any::<u64>())? % 1000;
            (0..len).map(|_| source.draw(&any::<u32>())).collect::<Result<Vec<_>, _>>()
        })
    };
    let start = "(123456789900 7*900)";
    assert_eq!(alone(flat_draws::lower_count, lists(), start, |list| list.len() > 5), [7; 8]);
    assert_eq!(alone(flat_draws::lower_count, lists(), start, |list| list.len() > 600).len(), 900);
}

#[test]
fn a_loop_that_has_to_stay_long_is_shrunk_with_few_candidates() {
    let draws = std::cell::Cell::new(0);
    let lists = from_fn(|source| {
        draws.set(draws.get() + 1);
        let len = source.draw(&(0..900))?;
        (0..len).map(|_| source.draw(&any::<u32>())).collect::<Result<Vec<_>, _>>()
    });
    let is_long = |list: &Vec<u32>| std::collections::BTreeSet::from_iter(list).len() >= 300;
    assert_eq!(crate::Runner::new().seed(1).find(lists, is_long).unwrap(), Vec::from_iter(0..300));
    assert!(draws.get() < 2000, "{} candidates", draws.get());
}

#[test]
fn the_lists_inside_a_list_that_has_to_stay_long_are_shortened_together() {
    let runs = std::cell::Cell::new(0);
    let found = crate::Runner::new().seed(1).find(vec(vec(any::<u8>(), 1..9), 500), |rows| {
        runs.set(runs.get() + 1);
        rows[321].len() > 2
    });
    let mut rows = vec![vec![0]; 500];
    rows[321] = vec![0; 3];
    assert_eq!(found.unwrap(), rows);
    assert!(runs.get() < 200, "{} runs", runs.get());
}

#[test]
fn the_one_element_that_matters_in_a_large_value_is_still_shrunk() {
    let fails = |xs: &Vec<u32>| xs[137] >= 1000 && xs[250] >= 77;
    let found = crate::Runner::new().seed(1).find(vec(any::<u32>(), 300), fails).unwrap();
    let changed = Vec::from_iter(found.into_iter().enumerate().filter(|&(_, n)| n != 0));
    assert_eq!(changed, [(137, 1000), (250, 77)]);
}

#[test]
fn a_few_large_values_in_a_long_list_reach_their_bound() {
    const LARGE: u32 = (1 << 31) + 1;
    for seed in 0..20 {
        let fails = |xs: &Vec<u32>| xs.iter().filter(|&&x| x >= LARGE).count() >= 3;
        let found =
            crate::Runner::new().seed(seed).find(vec(any::<u32>(), 200..400), fails).unwrap();
        let nonzero = Vec::from_iter(found.into_iter().filter(|&x| x != 0));
        assert_eq!(nonzero, [LARGE; 3], "seed {seed}");
    }
}

/// Asserts that, for several seeds, the elements of the shrunk list other than `filler` are `expected` in some order.
#[track_caller]
fn assert_shrinks_to<S: Strategy<Value = i64>>(
    element: S,
    filler: i64,
    expected: &[i64],
    fails: impl Fn(&Vec<i64>) -> bool,
) {
    let lists = vec(element, 150);
    for seed in 0..4 {
        let mut found = crate::Runner::new().seed(seed).find(&lists, &fails).unwrap();
        found.retain(|&x| x != filler);
        found.sort();
        assert_eq!(found, expected, "seed {seed}");
    }
}

fn count_above(limit: i64, xs: &[i64]) -> usize {
    xs.iter().filter(|&&x| x > limit).count()
}

#[test]
fn many_values_in_a_long_list_reach_a_bound_that_they_share() {
    assert_shrinks_to(0..1 << 32, 0, &[1000; 20], |xs| count_above(999, xs) >= 20);
    assert_shrinks_to(0..100_000, 0, &[100; 125], |xs| count_above(99, xs) >= 125);
}

#[test]
fn values_in_a_long_list_reach_bounds_that_differ() {
    let expected = [vec![6, 78], vec![5001; 14]].concat();
    assert_shrinks_to(0..1 << 32, 0, &expected, |xs| {
        count_above(5000, &xs[..30]) >= 14 && xs[100] > 77 && xs[139] > 5
    });
}

#[test]
fn a_long_list_that_was_reset_is_not_renamed_to_large_values() {
    let expected = Vec::from_iter((1..20).chain([5001]));
    assert_shrinks_to(0..1 << 32, 0, &expected, |xs| {
        xs[149] > 5000 && std::collections::HashSet::<_>::from_iter(&xs[..40]).len() >= 20
    });
}

#[test]
fn a_long_list_of_filtered_values_is_lowered_to_its_end() {
    let odd = (0..1i64 << 32).prop_filter("odd", |x| x % 2 == 1);
    assert_shrinks_to(odd, 1, &[1001], |xs| xs[77] > 1000);
    let large = (0..1000i64).prop_filter("large", |&x| x > 100);
    assert_shrinks_to(large, 101, &[501], |xs| xs[99] > 500);
}

#[test]
fn a_sum_that_needs_many_elements_is_gathered_into_the_fewest() {
    for seed in 0..5 {
        let is_large = |xs: &Vec<u32>| xs.iter().sum::<u32>() >= 15_000;
        let found =
            crate::Runner::new().seed(seed).find(vec(0..100u32, 100..600), is_large).unwrap();
        assert_eq!(found, [vec![51], vec![99; 151]].concat(), "seed {seed}");
    }
}

#[test]
fn a_column_whose_domain_has_few_simple_values_keeps_its_others() {
    let start = format!("[{}]", String::from_iter((10..30).map(|n| format!("1.{n}1 "))));
    let all_differ = |xs: &Vec<f64>| xs.is_sorted_by(|a, b| a < b);
    for (range, first) in [(1.0..2.0, 1.0), (1.1..1.4, 1.101)] {
        let end = alone(columns::simplify, vec(range, ..), &start, all_differ);
        assert_eq!((end[0], end[19]), (first, 1.291));
    }
}

#[test]
fn long_lists_of_any_kind_of_number_shrink_to_the_length_that_they_need() {
    fn check<S: Strategy>(element: S) {
        let distinct = |xs: &Vec<S::Value>| {
            std::collections::HashSet::<_>::from_iter(xs.iter().map(|x| format!("{x:?}"))).len()
        };
        let runner = crate::Runner::new().seed(1).max_shrink_iters(1000);
        let found = runner.find(vec(element, 20..40), |xs| distinct(xs) >= 8).unwrap();
        assert_eq!(found.len(), 20, "{found:?}");
    }
    check(0.25..0.5f32);
    check(-1e30..-1e29f32);
    check(any::<f64>());
    check(any::<i128>());
    check(i128::MIN..i128::MIN + 50);
    check(u128::MAX - 50..=u128::MAX);
    check((1u128 << 127) - 25..(1 << 127) + 25);
    check('\u{D000}'..='\u{E800}');
    check(vec(0.1..0.2, 1..3));
}
