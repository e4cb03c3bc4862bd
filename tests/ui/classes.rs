use proptest_core::prelude::*;

fn main() {
    classify!(true);
    cover!(true, "label");
}
