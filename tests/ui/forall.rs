use proptest_core::prelude::*;

fn main() {
    forall!(=> true);
    forall!(|x: u8| true);
    forall!(x => true);
    forall!(x: u8);
    forall!(x in 0..limit { true });
    forall!(x in => true);
    forall!(x: u8 =>);
    let _ = one_of![];
    let _ = one_of![2 => Just(1), Just(2)];
}
