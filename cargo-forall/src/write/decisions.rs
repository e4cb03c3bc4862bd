//! What the compiler and the trial runs have said of earlier drafts. The planner makes each new
//! draft from the API and these decisions alone.

use std::collections::{BTreeMap, BTreeSet};

/// The decisions so far. The key of an item is its name, and that of a part of one starts with the
/// item's name and a slash.
#[derive(Default)]
pub struct Decisions {
    /// The items and parts that must not be written, by key.
    pub refused: BTreeMap<String, Refusal>,
    /// The functions that refuse some arguments on purpose, by index, each with its message.
    pub asserting: BTreeMap<usize, String>,
    /// The functions that read input and have failed on some, by index. None of them is left out for
    /// refusing other arguments on purpose.
    pub failing: BTreeSet<usize>,
    /// The lints that each item must allow.
    pub allowed: BTreeMap<String, BTreeSet<String>>,
    /// The features without which each item does not compile.
    pub features: BTreeMap<String, BTreeSet<String>>,
    /// The tests that would keep others from running, each with its remedy.
    pub guards: BTreeMap<String, Guard>,
}

/// The reason for which an item or a part is not written.
#[derive(Clone)]
pub enum Refusal {
    /// The compiler refused the code, with this message.
    Compiler(String),
    /// A strategy never gave a value, or a test could not draw its arguments.
    NoValue,
    /// A collection differs from its model on the simplest calls, and so is of another kind.
    WrongModel,
}

/// An option that keeps a test from ending or stalling the whole test program.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    /// The test crashed, so its cases run in a child process.
    Isolate,
    /// The test did not finish, so it gets limits on its time.
    Timeout,
    /// The test ran out of memory, so it is ignored.
    Ignore,
}
