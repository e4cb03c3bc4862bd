use proptest_core::prelude::*;

#[derive(Arbitrary)]
union Union {
    x: u8,
}

#[derive(Debug, Arbitrary)]
enum Empty {}

#[derive(Debug, Arbitrary)]
enum AllSkipped {
    #[generate(skip)]
    A,
    #[generate(weight = 0)]
    B,
}

#[derive(Debug, Arbitrary)]
enum BadWeight {
    #[generate(weight = -1)]
    A,
}

#[derive(Debug, Arbitrary)]
enum SkippedWeight {
    #[generate(skip, weight = 2)]
    A,
}

#[derive(Debug, Arbitrary)]
struct Misplaced(#[generate(weight = 2)] u8);

#[derive(Debug, Arbitrary)]
#[generate(filtre = |_| true)]
struct Unknown<T>(T);

#[derive(Debug, Arbitrary)]
#[generate(bound = T: Clone)]
struct UnquotedBound<T>(T);

#[derive(Debug, Arbitrary)]
#[strategy(Just(OnTheType))]
struct OnTheType;

#[derive(Debug, Arbitrary)]
struct DefaultAndStrategy(
    #[generate(default)]
    #[strategy(0..1)]
    u8,
);

// Uses of a type whose derive failed give no further errors.
fn main() {
    forall!(_: Misplaced, _: Unknown<u8> => true);
}
