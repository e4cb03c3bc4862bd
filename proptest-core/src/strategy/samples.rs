//! Generates random values of a strategy outside a test run, for [`Strategy::print_samples`].

use std::fmt::Debug;
use std::io::{self, Write};

use super::Strategy;
use crate::generate::{CaseSeed, MAX_SIZE};
use crate::platform;
use crate::source::Source;

pub(super) fn print<T: Debug>(strategy: &dyn Strategy<Value = T>, count: usize) {
    let mut source = Source::new(&[]);
    let run = platform::random_seed();
    for index in 0..count {
        source.start_random(CaseSeed::new(run, index as u64, (index + 1) * MAX_SIZE / count));
        let line = match source.draw(strategy) {
            Ok(value) => format!("{value:?}\n"),
            Err(reject) => format!("(rejected: {reject})\n"),
        };
        let _ = io::stdout().write_all(line.as_bytes());
    }
}
