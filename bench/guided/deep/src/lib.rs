//! Benchmark problems: small bugs that a search can find only with feedback, such as coverage.
//!
//! Each problem takes one input, and returns `false` or panics if that input shows its bug. It
//! returns `true` for an input that breaks a precondition. Its doc comment states the property, and
//! its bug has a comment that starts with `Bug:`.

#![forbid(unsafe_code)]

mod arithmetic;
mod formats;
mod frames;
mod languages;
mod machines;
mod magic;
mod systems;
mod text;
mod trees;

pub use {
    arithmetic::*, formats::*, frames::*, languages::*, machines::*, magic::*, systems::*, text::*,
    trees::*,
};

/// Calls the macro `$then` with the name and input type of every problem.
#[macro_export]
macro_rules! problems {
    ($then:ident) => {
        $then! {
            tombstone: Vec<u64>,
            sound_header: Vec<u8>,
            quoted_name: String,
            summed_frame: Vec<u8>,
            varint_field: Vec<u8>,
            escaped_pair: String,
            search_tree: ($crate::Tree, u8),
            typed_terms: $crate::Term,
            stack_machine: Vec<$crate::Op>,
            mail_session: Vec<$crate::Command>,
            balanced_books: (u32, u32, u32),
            scrambled_slot: u64,
            leap_second: (u16, u8, u8, u32),
            altitude_band: (f64, i32),
            reserved_address: u128,
            card_number: String,
            guarded_chunk: Vec<u8>,
            copied_window: Vec<u8>,
            armoured_text: String,
            packed_flags: [u32; 4],
            request_header: String,
            setting_range: String,
            nested_brackets: String,
            folded_expression: $crate::Expression,
            maze_walk: Vec<$crate::Move>,
            frozen_account: Vec<$crate::Transaction>,
            probing_table: Vec<(bool, u32)>,
            sliding_window: Vec<$crate::Segment>,
            sorted_runs: Vec<u16>,
            service_ports: std::collections::BTreeMap<String, u16>,
        }
    };
}

/// A property for each problem, which fails when the search finds the bug.
#[cfg(test)]
mod finds {
    macro_rules! properties {
        ($($name:ident: $input:ty,)*) => {$(
            #[proptest_core::property]
            fn $name(input: $input) -> bool {
                crate::$name(input)
            }
        )*};
    }

    problems!(properties);
}

/// A property for each problem that ignores the result, so that a search lasts long enough to be
/// timed.
#[cfg(test)]
mod lasts {
    macro_rules! properties {
        ($($name:ident: $input:ty,)*) => {$(
            #[proptest_core::property]
            fn $name(input: $input) {
                std::hint::black_box(crate::$name(input));
            }
        )*};
    }

    problems!(properties);
}
