//! The list of mutators, for the options `--mutator` and `--skip-mutator` and for reports. The code
//! that finds each one's mutants is in `crate::discover`.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// A kind of bug that `mutate` can plant. Each variant's doc comment is shown in `--help` and in
/// the HTML report.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ValueEnum, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Mutator {
    /// `<` and `<=` trade places, as do `>` and `>=`
    Boundary,
    /// A comparison, condition or guard gives the opposite
    NegateCondition,
    /// `+` and `-`, `*` and `/` trade places; `%` becomes `/`
    Arithmetic,
    /// `&` and `|`, `<<` and `>>` trade places; `^` becomes `&`
    Bitwise,
    /// The arithmetic and bitwise swaps, in `+=` and its kin
    CompoundAssignment,
    /// `&&` and `||` trade places
    Logical,
    /// `!x` becomes `x`
    RemoveNot,
    /// `-x` becomes `x`
    RemoveMinus,
    /// A signed number is returned negated
    NegateReturn,
    /// A function only returns a simple value, such as `None`, `0`, `true` or `Ok(())`
    ReplaceReturn,
    /// A statement that is only a call is left out
    RemoveCall,
    /// An assignment is left out
    RemoveAssignment,
    /// A match arm is left out, so that its values go to a later one
    RemoveArm,
    /// One alternative of a pattern `a | b` is left out
    RemoveAlternative,
    /// A whole number is off by one
    OffByOne,
    /// `true` and `false` trade places
    FlipBool,
    /// A range loses its first or its last value
    RangeEnd,
    /// `break` and `continue` trade places
    LoopControl,
    /// A method trades places with its kin, as `min` does with `max`, and `any` with `all`
    SwapMethod,
}

impl Mutator {
    /// The mutator's one-line description, which is the doc comment of its variant.
    pub fn about(self) -> String {
        let help = self.to_possible_value().and_then(|value| value.get_help().cloned());
        help.unwrap_or_default().to_string()
    }
}

impl fmt::Display for Mutator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().unwrap_or_default().get_name())
    }
}
