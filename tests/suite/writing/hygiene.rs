//! Generated code neither uses the caller's names nor triggers the caller's lints.

mod shadowed {
    #![allow(dead_code, unused_macros, non_upper_case_globals)]
    #![no_implicit_prelude]

    use ::proptest_core::{Arbitrary, Just, assume, forall, note, one_of, property};

    struct Result;
    struct Option;
    struct Ok;
    struct Err;
    struct Some;
    struct Default;
    struct Box;
    struct Vec;
    mod core {}
    mod std {}
    macro_rules! vec {
        () => {};
    }
    macro_rules! format {
        () => {};
    }
    macro_rules! panic {
        () => {};
    }
    macro_rules! concat {
        () => {};
    }

    fn site() -> u8 {
        3
    }

    #[derive(::core::fmt::Debug, Arbitrary)]
    #[generate(filter = |_| true)]
    enum Names {
        Fields {
            source: u8,
            _source: u8,
            #[strategy(source..)]
            value: u8,
            #[generate(default)]
            reject: u8,
        },
    }

    #[property(seed = 1)]
    #[example(source = 1, _example = 2)]
    fn the_names_of_the_caller_are_its_own(source: u8, _example: u8) {
        forall!(Names::Fields { source: low, value, .. }: Names, case in one_of![Just(site())] => {
            assume!(source > 0, "zero");
            note!("{source}");
            low <= value && case == 3
        });
    }

    struct Machine(u8);

    #[::proptest_core::state_machine]
    impl Machine {
        #[rule(when = self.0 < site())]
        fn step(&mut self, _trace: u8, #[strategy(_trace..)] holds: u8, (_this, _): (u8, u8)) {
            self.0 += <u8 as ::core::convert::From<bool>>::from(holds >= _trace);
        }

        #[invariant]
        fn check(&self) -> bool {
            self.0 <= 3
        }
    }

    #[property(seed = 1)]
    fn so_are_those_of_a_machine() {
        ::proptest_core::stateful::run(Machine(0));
    }
}

mod linted {
    #![deny(
        warnings,
        unused,
        unused_qualifications,
        unused_results,
        clippy::pedantic,
        clippy::nursery
    )]

    use proptest_core::prelude::*;

    #[derive(Debug, Arbitrary)]
    #[generate(filter = |shape| !matches!(shape, Self::Line(0, _)))]
    enum Shape<T> {
        Line(u8, #[strategy(_0..)] u8),
        #[generate(weight = 2)]
        Group {
            parts: Vec<Self>,
            tag: T,
        },
    }

    #[property(cases = 20, seed = 1)]
    #[example(shape = Shape::Line(1, 2), limit = 1)]
    fn expansions_are_clean(shape: Shape<bool>, #[strategy(1..5)] limit: u8) -> Result<(), String> {
        const LEAST: u8 = 1;
        assume!(limit >= LEAST);
        forall!(n in 0..limit => { n < limit });
        forall!(x in 0.0..1.5 => assert!(x < 1.5));
        match shape {
            Shape::Line(low, high) if low > high => Err("out of order".to_owned()),
            Shape::Line(..) => Ok(()),
            Shape::Group { parts, tag } => {
                note!("{parts:?} {tag}");
                Ok(())
            }
        }
    }

    #[property(seed = 1)]
    fn a_short_body_is_clean(n: u8) -> bool {
        n.count_ones() <= 8
    }

    struct Sum(u32);

    #[state_machine(max_steps = 5)]
    impl Sum {
        #[rule(when = self.0 < 999, weight = 2)]
        fn add(&mut self, #[strategy(1..9)] n: u32) {
            self.0 += n;
            target!(self.0);
        }

        #[invariant]
        const fn is_small(&self) -> bool {
            self.0 <= 40
        }
    }

    #[property(seed = 1)]
    fn a_machine_is_clean() {
        proptest_core::stateful::run(Sum(0));
    }

    #[test]
    fn an_outermost_block_is_clean() {
        forall!(n: u8, m in one_of![2 => 0..=n, 1 => Just(0)] => m <= n);
    }
}

/// A `macro_rules!` fragment is parsed as one piece, whatever token it begins with.
mod fragments {
    use proptest_core::prelude::*;

    static WORD: String = String::new();

    trait Lists {
        type Of<T>;
    }

    impl Lists for u8 {
        type Of<T> = Vec<T>;
    }

    #[derive(Debug, Arbitrary)]
    #[generate(bound = "T: Arbitrary,\r\n")]
    struct Bounded<T>(T);

    #[derive(Debug, Arbitrary)]
    struct Qualified<T>(<u8 as Lists>::Of<T>);

    macro_rules! bit {
        ($n:expr) => {
            1 << $n
        };
    }

    macro_rules! items {
        ($vis:vis, $($variant:ident = $value:expr),*; $strategy:expr, $word:expr) => {
            #[derive(Debug, PartialEq, Arbitrary)]
            $vis enum Flag { $($variant = $value),* }

            #[property(seed = 1)]
            #[example(word = $word, n = 2)]
            fn an_example_is_lent(word: &String, #[strategy($strategy)] n: u8) {
                forall!(m in $strategy => m > 0 && n > 0 && word.len() < 1 << 20);
            }
        };
    }

    items!(, First = bit!(0), Second = bit!(1); one_of![1..3, 5..7], &WORD);

    #[test]
    fn no_variant_or_bound_is_lost() {
        let is_wanted = |(flag, bounded, qualified): &(Flag, Bounded<bool>, Qualified<u8>)| {
            *flag != Flag::First && bounded.0 && qualified.0.len() == 1
        };
        assert_eq!(Runner::new().seed(1).find(any(), is_wanted).unwrap().0, Flag::Second);
    }
}
