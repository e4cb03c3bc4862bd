//! The file that a test's processes map into memory: some words, then a byte for each hook.

use core::ffi::CStr;

/// Holds the path of the file. The file is also the test's standard input, read to its end, where a
/// child process without the variable finds it.
pub const VARIABLE: &CStr = c"__FORALL_SWITCH";

pub const MAGIC: u64 = u64::from_ne_bytes(*b"forall\0\x01");

/// The 64-bit words at the start of the file, in order.
#[derive(Clone, Copy)]
pub enum Word {
    Magic,
    /// How many bytes follow the words.
    Hooks,
    /// The number of the mutant that is on, plus one.
    Active,
    /// Not 0 if every function is to record what it reaches.
    Traces,
    /// Not 0 if a comparison is also to be evaluated as its mutant would.
    Compares,
    /// How many steps may be taken.
    Limit,
    /// Not 0 if a step over the limit panics and starts the count again. Else it ends the process.
    Unwinds,
    /// How many steps were taken.
    Steps,
    /// The number of the mutant whose values a hunt wants told, plus one, and how many have been.
    Watched,
    Told,
}

/// After those come so many values, each a [`Form`] and then its low and its high bits.
pub const VALUES: usize = 40;
pub const FIRST_VALUE: usize = Word::Told as usize + 1;
pub const WORDS: usize = FIRST_VALUE + 3 * VALUES;

#[derive(Clone, Copy)]
pub enum Form {
    Flag,
    Integer,
    Single,
    Double,
}

/// The most that is known to have happened at a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Never,
    /// It ran, and the mutant would have given the same value.
    Same,
    /// It ran, and only turning the mutant on can tell what it gives.
    Unsure,
    /// It ran, and nothing can tell whether the mutant gives another value.
    Unmeasured,
    /// The mutant gives another value.
    Different,
    /// It is the entry of a function, which has run.
    Entered,
}
