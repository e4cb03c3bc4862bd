use proptest_core::prelude::*;

#[property(cases = 10 seed = 1)]
fn missing_comma(x: u8) {}

fn main() {
    forall!(x: Vec<u8 => true);
    forall!(x: Vec<Vec<u8>, y: u8 => true);
    forall!(x in any::<u8() => true);
    forall!(x in 0..5 + => true);
    forall!(x in 1 <<, y: u8 => true);
    forall!(x: & => true);
    forall!(x: => true);
    forall!(x: u8 y: u8 => true);
    forall!(x: u8 => true, false);
    forall!(#[strategy(0..5)] x: u8 => true);
    let _ = one_of![Just(1u8), Just("two")];
}
