use proptest_core::{prelude::*, stateful};

macro_rules! machines {
    ($($name:ident)*) => { $(struct $name;)* };
}
machines!(A B C D E F G H I J K L);

#[state_machine]
struct NotAnImpl;

#[state_machine]
impl A {
    fn helper(&self) {}
}

#[state_machine(steps = 5)]
impl B {
    #[rule]
    fn go(&self) {}
}

#[state_machine]
impl C {
    #[rule(precondition = true)]
    fn go(&self) {}
}

#[state_machine]
impl D {
    #[rule]
    fn go(x: u8) {}
}

#[state_machine]
impl E {
    #[rule]
    fn go(self) {}
}

#[state_machine]
impl F {
    #[rule]
    async fn go(&self) {}
}

#[state_machine]
impl G {
    #[invariant]
    fn holds(&self, x: u8) {}
}

#[state_machine]
impl H {
    #[rule]
    #[invariant]
    fn go(&self) {}
}

#[state_machine]
impl I {
    fn go(&self, #[strategy(0..5)] x: u8) {}
}

#[state_machine]
impl J {
    #[rule]
    fn go(&self) -> u8 {
        0
    }
}

#[state_machine]
impl K {
    #[rule(when = 1)]
    fn go(&self) {}
}

struct M(u8);
struct N {
    items: stateful::Bundle<u8>,
}

#[state_machine]
impl M {
    #[rule]
    fn go(&self, #[from(items)] #[strategy(0..5)] x: u8) {}
}

#[state_machine]
impl N {
    #[rule(into = items)]
    fn give(&self) -> char {
        'a'
    }

    #[rule]
    fn take(&self, #[from(items)] item: char) {}
}

fn main() {
    stateful::run(L);
    stateful::run(F);
    target!("high");
    target!();
}
