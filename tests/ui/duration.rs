use proptest_core::prelude::*;

// Generic, since this file is not built as a test, and so would lose a plain property.
#[property(timeout = "500")]
fn no_unit<T: Arbitrary>(_x: T) {}

fn main() {
    no_unit::<u8>();
}
