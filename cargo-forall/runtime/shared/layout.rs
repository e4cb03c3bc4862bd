//! The layout of the switch file, which the tool writes and a test's processes map into memory. It
//! has a header of 64-bit words, and then one byte for each hook, which holds a [`Reach`].

use core::ffi::CStr;

/// The environment variable that holds the path of the switch file. The file is also the test's
/// standard input, so that a child process whose variables were cleared can still find it.
pub const VARIABLE: &CStr = c"__FORALL_SWITCH";

/// The first word of a switch file, which tells it from any other file.
pub const MAGIC: u64 = u64::from_ne_bytes(*b"forall\0\x01");

/// The 64-bit words of the header, in order.
#[derive(Clone, Copy)]
pub enum Word {
    Magic,
    /// The number of hooks, which is the number of bytes after the header.
    Hooks,
    /// The number of the mutant that is on, plus one, or 0 if none is.
    Active,
    /// Non-zero if all hooks are to record that they were reached.
    Traces,
    /// Non-zero if each comparison is also to be evaluated as its mutant would be.
    Compares,
    /// The number of steps after which the code counts as endless.
    Limit,
    /// Non-zero if exceeding the limit panics and resets the count. Otherwise it ends the process.
    Unwinds,
    /// The number of steps taken so far.
    Steps,
}

/// The length of the header, in words.
pub const WORDS: usize = Word::Steps as usize + 1;

/// The most that is known to have happened at a hook. A later variant replaces an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The hook has not run.
    Never,
    /// The hook has run, and its mutant would have given the same value each time.
    Same,
    /// The hook has run, and only switching its mutant on can show whether that gives another
    /// value.
    Unsure,
    /// The hook has run, and there is no way to see whether its mutant gives another value.
    Unmeasured,
    /// The hook has run, and its mutant gives another value at least once.
    Different,
    /// The hook is the entry of a function, and the function has been called.
    Entered,
}
