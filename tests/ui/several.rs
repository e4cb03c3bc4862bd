// All the mistakes in one item are reported at once.

use proptest_core::prelude::*;

#[property(case = 10, time = 2)]
#[example(z = 1)]
unsafe fn property(x: impl Copy, #[strategy] y: u8) {}

#[derive(Debug, Arbitrary)]
#[generate(skip)]
enum Derived {
    #[generate(weight = "heavy")]
    A(#[strategy] u8),
    B(#[generate(defualt)] u8),
}

struct Machine;

#[state_machine(steps = 5)]
impl Machine {
    #[rule(if = true)]
    fn first(self) {}

    #[invariant]
    fn second(&self, x: u8) {}
}

fn main() {
    forall!(x, y, z: u8 =>);
}
