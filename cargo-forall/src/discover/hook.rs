//! The types in which the finder records what it finds: hooks, mutations and edits.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::cli::mutator::Mutator;

/// One addition to the user's code, which can be woven in or left out. It refers to other hooks by
/// their indices among the hooks of its file.
#[derive(Debug)]
pub struct Hook {
    pub kind: HookKind,
    /// The byte range of the code that the hook wraps, or stands before.
    pub range: Range<usize>,
    /// The byte range of the function, constant value or macro rule around the hook.
    pub function: Range<usize>,
    /// The number of the hook's scope in its file. The hooks of one scope are either all compiled,
    /// or all removed by a `cfg`.
    pub scope: usize,
    /// The hook that has to be woven for this one to compile, if there is one.
    pub needs: Option<usize>,
    /// The [`HookKind::FastPath`] of the hook's function, if that has one.
    pub fast_path: Option<usize>,
}

/// What a hook does.
#[derive(Debug)]
pub enum HookKind {
    /// Records that a statement or a match arm has run, for line coverage.
    Line,
    /// Records that a function has run, whichever mutant is on, for the verdict cache.
    Entry,
    /// Counts a turn of a loop or a call of a closure, so that an endless mutant can be stopped.
    Tick,
    /// Makes the compiler print a warning, which shows that no `cfg` has removed the hook's scope.
    ScopeMarker,
    /// Gives a function a second copy of its body with all hooks off. The copy runs unless coverage
    /// is being recorded or one of the function's own mutants is on.
    FastPath,
    /// Removes `const` from a function, so that it can call the switch. `owner` is the function's
    /// type or trait, and is empty for a free function.
    RemoveConst { owner: String, name: String },
    /// Adds text that several mutants need, such as a guard on a match arm.
    Scaffold,
    /// Makes a mutant, which the switch turns on at run time.
    Mutant(Mutation),
}

/// A planted bug, described as an edit of the original text.
#[derive(Debug)]
pub struct Mutation {
    pub mutator: Mutator,
    /// The byte range that the edit replaces.
    pub range: Range<usize>,
    pub replacement: String,
    /// The edit in words, such as ``replace `<` with `<=` in `Stack::push` ``.
    pub description: String,
    /// The name of the function around the edit, such as `Stack::push`.
    pub function: String,
    pub handling: Handling,
    /// Whether the edit removes the last statement of a block. The block's type may depend on that
    /// statement never returning.
    pub ends_block: bool,
    /// Whether the edit removes code from a `move` closure. The real edit may then change what the
    /// closure captures, which the woven one does not.
    pub may_free_a_capture: bool,
}

/// How a mutant is to be tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handling {
    /// The mutant is woven in and switched on at run time. If the woven text does not compile, it
    /// is rebuilt instead.
    Switch,
    /// The mutant is made as a real edit, with a build of its own.
    Rebuild,
    /// The mutant is not tried.
    Skip(Skip),
}

/// The reason for which a mutant is left out of the score.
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
            Self::Table => "standing for the rest of a large table, which is taken by sample",
            Self::TooDeep => "inside more than 64 other operators",
            Self::NoRebuild => "it needs a build of its own, and --no-rebuild is given",
            Self::Flaky => "only a test that later proved flaky failed",
            Self::Interrupted => "the run was interrupted before its turn",
            Self::Accepted => "it survives, and is on the list of accepted ones",
        })
    }
}

/// One piece of a hook's woven text.
#[derive(Debug)]
pub struct Edit {
    /// The index of the hook in its file.
    pub hook: usize,
    /// The byte range of the original text that the piece replaces. It is empty for an insertion.
    pub replaces: Range<usize>,
    /// The text to put there, with the signs that [`super::template`] describes.
    pub template: String,
}

impl Hook {
    /// The hook's mutation, or `None` if the hook is not a mutant.
    pub fn mutation(&self) -> Option<&Mutation> {
        match &self.kind {
            HookKind::Mutant(mutation) => Some(mutation),
            _ => None,
        }
    }
}
