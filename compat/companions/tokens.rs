//! Replay tokens that release 0.1.0 printed for tests on the compatibility layers must name the same
//! test and give the same values in every later release.
//!
//! Each ignored test here is false on purpose. A token holds a hash of this target's name and of its
//! test's name, so neither may be renamed.

use std::env;
use std::process::Command;

use proptest::prelude::*;

proptest! {
    #[test]
    #[ignore = "false on purpose"]
    fn on_proptest(
        word in "[a-z]{2,5}",
        numbers in prop::collection::vec(any::<i64>(), 1..4),
        perturbed in Just(()).prop_perturb(|(), mut rng| (rng.next_u64(), rng.random_range(0..1000))),
    ) {
        panic!("got {word:?} {numbers:?} {perturbed:?}");
    }
}

quickcheck::quickcheck! {
    #[ignore = "false on purpose"]
    fn on_quickcheck(pair: (u16, Option<i32>), flags: [bool; 3]) -> bool {
        panic!("got {pair:?} {flags:?}")
    }
}

/// Each row has a test, a token, and the values that the token gave when it was printed.
const PINNED: &[[&str; 3]] = &[
    [
        "on_proptest",
        "1.576d66c6.1.LQhQ_QoQ_QsQ_QxQJ_L513255194J_CCD_12884894903587884973D.6d10",
        r#""hosx" [513255194] (8542881425175687468, 920)"#,
    ],
    [
        "on_proptest",
        "1.576d66c6.1.LQhQ_QhQ_QhQ_QhQJ_L-2251799813685247J_CCD_8595414191718489297D.5fde",
        r#""hhhh" [-2251799813685247] (798445087838235702, 365)"#,
    ],
    [
        "on_proptest",
        "1.576d66c6.1.LQzQ_QbQ_QzQ_QaQ_QaQJ_L-9223372036854775808J_CCD_14205631665823269982D.5053",
        r#""zbzaa" [-9223372036854775808] (8840673705801748290, 392)"#,
    ],
    [
        "on_quickcheck",
        "1.c1157bb6.1.C63_A1C5960DD_C1_1_1D.c5dd",
        r#"(63, Some(5960)) [true, true, true]"#,
    ],
    ["on_quickcheck", "1.c1157bb6.1.C255_A0D_C1_1_1D.1159", r#"(255, None) [true, true, true]"#],
    [
        "on_quickcheck",
        "1.c1157bb6.1.C0_A1C-2147483647DD_C0_0_0D.0a28",
        r#"(0, Some(-2147483647)) [false, false, false]"#,
    ],
];

#[test]
fn tokens_of_the_first_release_give_the_same_values() {
    for [test, token, values] in PINNED {
        let output = Command::new(env::current_exe().unwrap())
            .args([test, "--exact", "--ignored"])
            .env("FORALL_REPLAY", token)
            .env("FORALL_PERSIST", "0")
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(text.contains(&format!("got {values}\n")), "{token}: {text}");
    }
}
