//! A libFuzzer target that runs the problem named by the variable `PROBLEM`, on inputs decoded by
//! the `arbitrary` crate.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};
use libfuzzer_sys::fuzz_target;

macro_rules! by_name {
    ($($name:ident: $input:ty,)*) => {
        static HOLDS: LazyLock<fn(&[u8]) -> bool> = LazyLock::new(|| {
            match std::env::var("PROBLEM").unwrap().as_str() {
                $(stringify!($name) => |bytes| {
                    <$input>::arbitrary_take_rest(Unstructured::new(bytes)).map_or(true, deep::$name)
                },)*
                other => panic!("there is no problem `{other}`"),
            }
        });
    };
}

deep::problems!(by_name);

fuzz_target!(|bytes: &[u8]| assert!(HOLDS(bytes)));
