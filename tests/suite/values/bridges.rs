//! Tests of generating values through the crates `arbitrary` and `rand`.

use proptest_core::prelude::*;

#[test]
#[cfg(feature = "arbitrary")]
fn a_type_of_the_arbitrary_crate_shrinks_in_shape_and_in_its_numbers() {
    use proptest_core::bridges::from_arbitrary;

    #[derive(Debug, PartialEq, arbitrary::Arbitrary)]
    enum Command {
        Stop,
        Move { steps: u32, is_fast: bool },
    }
    let is_far = |command: &Command| matches!(command, Command::Move { steps: 1000.., .. });
    for seed in 0..10 {
        let runner = Runner::new().seed(seed);
        let far = runner.find(from_arbitrary::<Vec<Command>>(), |list| list.iter().any(is_far));
        assert_eq!(far, Some(vec![Command::Move { steps: 1000, is_fast: false }]));
        assert_eq!(
            runner.find(from_arbitrary::<Vec<u32>>(), |list| !list.is_sorted()),
            Some(vec![1, 0])
        );
    }
}

#[test]
#[cfg(feature = "rand")]
fn a_drawn_generator_shrinks_in_each_version_of_rand_and_is_not_shown() {
    use proptest_core::bridges::DrawnRng;

    let rolls: [fn() -> u32; 3] = [
        || rand_08::Rng::gen_range(&mut DrawnRng, 0..1000),
        || rand_09::Rng::random_range(&mut DrawnRng, 0..1000),
        || rand_010::RngExt::random_range(&mut DrawnRng, 0..1000),
    ];
    for roll in rolls {
        let report = Runner::new().seed(1).run(|| {
            let sum = roll() + roll();
            assert!(sum < 700, "{sum}");
        });
        let failure = report.failure().unwrap();
        assert_eq!((failure.message(), failure.shrunk().len()), ("700", 0));
    }
    let digits = from_fn(|source| Ok(rand_010::RngExt::random_range(source, 0..10)));
    assert_eq!(Runner::new().seed(1).find(digits, |&digit| digit > 6), Some(7));
}

#[test]
#[cfg(feature = "rand")]
fn a_drawn_generator_gives_long_words_and_bytes_in_each_version_of_rand() {
    use proptest_core::bridges::DrawnRng;

    fn filled(fill: fn(&mut [u8])) -> u64 {
        let mut bytes = [0; 8];
        fill(&mut bytes);
        u64::from_be_bytes(bytes)
    }
    let words: [fn() -> u64; 7] = [
        || rand_08::RngCore::next_u64(&mut DrawnRng),
        || rand_09::RngCore::next_u64(&mut DrawnRng),
        || rand_010::Rng::next_u64(&mut DrawnRng),
        || filled(|bytes| rand_08::RngCore::fill_bytes(&mut DrawnRng, bytes)),
        || filled(|bytes| rand_08::RngCore::try_fill_bytes(&mut DrawnRng, bytes).unwrap()),
        || filled(|bytes| rand_09::RngCore::fill_bytes(&mut DrawnRng, bytes)),
        || filled(|bytes| rand_010::Rng::fill_bytes(&mut DrawnRng, bytes)),
    ];
    for word in words {
        let report = Runner::new().seed(1).run(|| {
            let word = word();
            assert!(word < 1 << 56, "{word:x}");
        });
        assert_eq!(report.failure().unwrap().message(), "100000000000000");
    }
}

#[cfg(feature = "arbitrary")]
#[test]
fn a_late_field_of_an_arbitrary_type_gets_bytes() {
    let values = proptest_core::bridges::from_arbitrary::<Option<([u64; 128], u32)>>();
    for seed in crate::support::SEEDS {
        let runner = Runner::new().seed(seed).max_shrink_iters(0);
        assert!(runner.find(&values, |value| value.is_some_and(|(_, last)| last != 0)).is_some());
    }
}
