//! Tests of `forall!` blocks and `draw`.

use std::num::ParseIntError;

use proptest_core::prelude::*;

use crate::support::*;

#[test]
fn every_form_of_binding_is_named_in_the_report() {
    assert_shrinks_to(&["n = 1", "xs = [0]", "(a, b) = (0, 0)", "type = 3", "_ = false"], || {
        forall!(n in 1..10usize, xs in vec(0..5, n), (a, mut b): (u8, u8), r#type: u8 in 3..9, _: bool, => {
            b |= a | r#type;
            xs.len() > n && b > 0
        })
    });
}

#[test]
fn nested_values_shrink_together() {
    assert_shrinks_to(&["xs = [0, 1]", "i = 0", "j = 1"], || {
        forall!(xs: Vec<u8> => {
            forall!(i in 0..xs.len() => forall!(j in i..xs.len() => xs[i] >= xs[j]))
        })
    });
}

#[test]
fn a_helper_takes_one_sample_for_the_running_case() {
    fn below<T: Arbitrary + Into<u64>>(limit: u64, calls: &mut u32) {
        forall!(n: T => {
            *calls += 1;
            n.into() < limit
        });
    }
    let mut calls = 0;
    runner().cases(40).run(|| forall!(_: u64 => below::<u16>(1 << 16, &mut calls))).assert_passed();
    assert_eq!(calls, 40);
    assert_shrinks_to(
        &["limit = 50", "n = 50"],
        || forall!(limit in 50..99 => below::<u16>(limit, &mut calls)),
    );
}

#[test]
fn rounds_of_a_loop_are_deleted_with_their_count() {
    assert_shrinks_to(&["rounds = 1", "a = 8", "b = 8"], || {
        forall!(rounds in 0..20 => {
            for _ in 0..rounds {
                forall!(a in 0..10, b in 0..10 => a < 8 || b < 8);
            }
        })
    });
}

#[test]
fn a_nested_block_may_consume_outer_values() {
    forall!(text: String => forall!(c: char => (text + &c.to_string()).ends_with(c)));
}

#[test]
fn return_ends_only_its_own_block() {
    assert_shrinks_to(&["n = 5", "inner = false"], || {
        forall!(n: u32 => {
            forall!(inner: bool => {
                if inner {
                    return true;
                }
                !inner
            });
            n < 5
        })
    });
}

#[test]
fn a_question_mark_fails_the_case() {
    assert_shrinks_to(
        &["n = 256"],
        || forall!(n: u32 => Ok::<_, ParseIntError>(n.to_string().parse::<u8>()? == n as u8)),
    );
}

#[test]
fn a_body_may_only_diverge() {
    assert_shrinks_to(&["_n = 0"], || forall!(_n: u8 => panic!("always")));
}

#[test]
fn an_outermost_block_may_change_its_surroundings_and_reuse_a_strategy() {
    let lists = vec(any::<u64>(), 1..);
    let mut runs = 0;
    forall!(_ in lists => runs += 1);
    forall!(xs in lists => !xs.is_empty());
    assert!(runs > 1);
}

#[test]
fn a_block_in_an_inner_function_is_not_taken_for_nested() {
    let mut runs = 0;
    runner()
        .cases(1)
        .run(|| {
            forall!(_: u64 => {
                fn count() -> u32 {
                    let mut runs = 0;
                    forall!(_: u64 => runs += 1);
                    runs
                }
                runs = std::thread::spawn(count).join().unwrap();
            })
        })
        .assert_passed();
    assert!(runs > 1);
}

#[test]
fn a_draw_is_named_by_its_place() {
    let expected = format!("draw at {}:{} = 12", file!(), line!() + 1);
    assert_shrinks_to(&[&expected], || draw(0..100) < 12);
}

#[test]
fn literals_of_the_body_are_tried() {
    #[property(should_fail, seed = 1, cases = 2000)]
    fn magic<const N: usize>(n: u64, text: String) -> bool {
        n != 0x1234_5678_9ABC || !text.contains("SELECT")
    }
    magic::<0>();
}
