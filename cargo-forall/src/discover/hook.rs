//! What the walk records.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::cli::mutator::Mutator;

/// One change that weaving makes. Other hooks are given by their places in the same file.
#[derive(Debug)]
pub struct Hook {
    pub kind: HookKind,
    /// The code that it wraps or stands before.
    pub range: Range<usize>,
    pub function: Range<usize>,
    /// Hooks of one scope are all compiled, or all removed by a `cfg`.
    pub scope: usize,
    /// It can be woven only if this one is.
    pub needs: Option<usize>,
    /// The `Twin` of its function.
    pub twin: Option<usize>,
}

#[derive(Debug)]
pub enum HookKind {
    Line,
    /// Tells that its function has run, whichever mutant is on.
    Entry,
    /// Counts a step.
    Tick,
    /// Tells that its scope is compiled.
    Mark,
    /// Gives a function a second body, with no probes, for when they have nothing to do.
    Twin,
    /// Takes the `const` off a function, so that it can call the switch.
    Demotion {
        owner: String,
        name: String,
    },
    /// Text that several mutants share.
    Frame,
    Mutant(Mutation),
}

/// A planted bug, as an edit of the original text.
#[derive(Debug)]
pub struct Mutation {
    pub mutator: Mutator,
    pub range: Range<usize>,
    pub replacement: String,
    pub description: String,
    /// Such as `Stack::push`.
    pub function: String,
    pub way: Way,
    /// It removes the last statement of a block, whose type may depend on that never returning.
    pub ends_block: bool,
    /// It removes code from a closure that owns what it uses.
    pub may_free_a_capture: bool,
}

/// How a mutant is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// It is woven in, and turned on at run time. Should that prove impossible, it is rebuilt.
    Switch,
    /// The edit is made, and built.
    Rebuild,
    Skip(Skip),
}

/// Why a mutant is not graded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Skip {
    Marked,
    Table,
    TooDeep,
    NoRebuild,
    Flaky,
    Interrupted,
    Accepted,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Marked => "marked in the source",
            Self::Table => "in a large table, which is taken by sample",
            Self::TooDeep => "inside more than 64 other operators",
            Self::NoRebuild => "it needs a build of its own, and --no-rebuild is given",
            Self::Flaky => "only a test that later proved flaky failed",
            Self::Interrupted => "the run was interrupted before its turn",
            Self::Accepted => "it survives, and is on the list of accepted ones",
        })
    }
}

/// A piece of a hook's woven text.
#[derive(Debug)]
pub struct Edit {
    pub hook: usize,
    pub replaces: Range<usize>,
    /// See [`super::template`].
    pub template: String,
}

impl Hook {
    pub fn mutation(&self) -> Option<&Mutation> {
        match &self.kind {
            HookKind::Mutant(mutation) => Some(mutation),
            _ => None,
        }
    }
}
