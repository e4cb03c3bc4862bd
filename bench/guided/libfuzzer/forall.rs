//! A libFuzzer target that runs the problem named by the variable `PROBLEM`, on inputs decoded by
//! `proptest_core::fuzz`.

#![no_main]

use std::sync::LazyLock;

use proptest_core::{any, forall};

macro_rules! by_name {
    ($($name:ident: $input:ty,)*) => {
        static PROPERTY: LazyLock<fn()> = LazyLock::new(|| {
            match std::env::var("PROBLEM").unwrap().as_str() {
                $(stringify!($name) => || forall!(input in any::<$input>() => deep::$name(input)),)*
                other => panic!("there is no problem `{other}`"),
            }
        });
    };
}

deep::problems!(by_name);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| proptest_core::fuzz(bytes, *PROPERTY));
