use proptest_core::prelude::*;

#[property]
fn as_in_forall(x in 0..10u8) {}

fn main() {}
