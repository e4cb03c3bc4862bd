use proptest_core::prelude::*;

#[property(case = 10)]
fn unknown_option(x: u8) {}

#[property(cases)]
fn option_without_value(x: u8) {}

#[property(seed = 1, seed = 2)]
fn option_twice(x: u8) {}

#[property(should_fail = true)]
fn flag_with_value(x: u8) {}

#[property]
struct NotAFunction;

#[property]
const fn constant(x: u8) {}

#[property]
unsafe fn not_safe(x: u8) {}

#[property]
async fn no_executor(x: u8) {}

#[property]
fn opaque(x: impl Copy) {}

#[property]
#[strategy(0..10)]
fn strategy_on_the_function(x: u8) {}

#[property]
fn two_strategies(#[strategy(0..1)] #[strategy(1..2)] x: u8) {}

#[property]
fn empty_strategy(#[strategy] x: u8) {}

#[property]
fn strategy_list(#[strategy(0..1, 0..2)] x: (u8, u8)) {}

#[property(should_fail)]
#[should_panic]
fn both_expectations(x: u8) {}

#[property]
#[example(x = 1)]
fn example_lacks_one(x: u8, y: u8) {}

#[property]
#[example(z = 1)]
fn example_has_a_stranger(x: u8) {}

#[property]
#[example(x = 1, x = 2)]
fn example_repeats(x: u8) {}

#[property]
#[example(1, 2)]
fn example_without_names(x: u8, y: u8) {}

struct Receiver;

impl Receiver {
    #[property]
    fn method(&self) {}
}

fn main() {}

#[property(time = 2)]
fn no_text(_x: u8) {}

#[property(executor = block_on)]
fn not_async(_x: u8) {}
