//! Runs the Rust snippets of the README and the manual, as doctests.
//!
//! The tutorial has a test of its own, in `cargo-forall/tests/cli/tutorial.rs`.

#![cfg(all(doctest, feature = "regex"))]

macro_rules! pages {
    ($($(#[$cfg:meta])* $name:ident: $path:literal,)*) => {$(
        $(#[$cfg])*
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme: "../README.md",
    introduction: "../docs/introduction.md",
    parsers: "../docs/parsers.md",
    unsafe_code: "../docs/unsafe.md",
    properties: "../docs/properties.md",
    strategies: "../docs/strategies.md",
    shrinking: "../docs/shrinking.md",
    failures: "../docs/failures.md",
    coverage: "../docs/coverage.md",
    io: "../docs/io.md",
    #[cfg(feature = "serde")]
    serde_types: "../docs/serde.md",
    #[cfg(feature = "abnf")]
    grammars: "../docs/grammars.md",
    state_machines: "../docs/state-machines.md",
    #[cfg(feature = "shuttle")]
    concurrency: "../docs/concurrency.md",
    translating: "../docs/translating.md",
    fuzzing: "../docs/fuzzing.md",
}
