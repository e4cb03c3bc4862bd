//! Runs the Rust snippets of the README and the manual, as doctests.

#![cfg(all(doctest, feature = "regex"))]

macro_rules! pages {
    ($($name:ident)*) => {$(
        #[doc = include_str!(concat!("../docs/", stringify!($name), ".md"))]
        mod $name {}
    )*};
}

pages!(properties strategies shrinking failures);

#[doc = include_str!("../README.md")]
mod readme {}
