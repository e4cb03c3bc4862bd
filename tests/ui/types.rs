use proptest_core::prelude::*;

#[derive(Debug)]
struct Socket;

// The properties are generic because this file is not built with `--test`, which drops a plain
// property.
#[property]
fn wrong_outcome<const N: usize>(x: u8) -> u8 {
    x
}

#[property]
fn no_default_strategy<const N: usize>(_socket: Socket) {}

#[property]
fn wrong_strategy<const N: usize>(#[strategy(any::<bool>())] _x: u8) {}

#[property]
#[example(_x = "one")]
fn wrong_example<const N: usize>(_x: u8) {}

#[derive(Debug, Arbitrary)]
struct Connection {
    socket: Socket,
}

#[derive(Debug, Arbitrary)]
struct WrongField {
    #[strategy(any::<bool>())]
    x: u8,
}

fn main() {
    forall!(x: u8 => Some(x));
    forall!(_x in "text" => true);
}
