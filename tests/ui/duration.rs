use proptest_core::prelude::*;

// The property is generic because this file is not built with `--test`, which drops a plain
// property.
#[property(timeout = "500")]
fn no_unit<T: Arbitrary>(_x: T) {}

fn main() {
    no_unit::<u8>();
}
