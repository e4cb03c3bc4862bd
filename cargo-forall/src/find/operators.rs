//! Binary operators. Each operand appears once in the woven text, so nesting does not multiply it.

use std::ops::Range;

use quote::ToTokens;
use syn::{BinOp, Expr, ExprBinary};

use super::finder::Finder;
use super::tokens::range;
use super::{Mutation, Role, Skip};
use crate::mutator::Mutator;

/// How many operators may be woven inside one another. The compiler pays for each level.
const DEEPEST: usize = 64;

/// The lowest precedence that an operator can have at some place without parentheses.
#[derive(Clone, Copy)]
pub struct Position(u8);

impl Position {
    pub const FREE: Self = Self(0);

    /// Of the operands of `operator`.
    fn beside(operator: &str) -> [Self; 2] {
        [Self(precedence(operator)), Self(precedence(operator) + 1)]
    }

    fn admits(self, operator: &str) -> bool {
        precedence(operator) >= self.0
    }
}

fn precedence(operator: &str) -> u8 {
    match operator {
        "*" | "/" | "%" => 9,
        "+" | "-" => 8,
        "<<" | ">>" => 7,
        "&" => 6,
        "^" => 5,
        "|" => 4,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => 3,
        "&&" => 2,
        "||" => 1,
        _ => 0,
    }
}

fn swap(operator: &str) -> Option<(Mutator, String)> {
    let (mutator, new) = match operator {
        "<" => (Mutator::Boundary, "<="),
        "<=" => (Mutator::Boundary, "<"),
        ">" => (Mutator::Boundary, ">="),
        ">=" => (Mutator::Boundary, ">"),
        "==" => (Mutator::NegateCondition, "!="),
        "!=" => (Mutator::NegateCondition, "=="),
        "&&" => (Mutator::Logical, "||"),
        "||" => (Mutator::Logical, "&&"),
        "+" => (Mutator::Arithmetic, "-"),
        "-" => (Mutator::Arithmetic, "+"),
        "*" | "%" => (Mutator::Arithmetic, "/"),
        "/" => (Mutator::Arithmetic, "*"),
        "&" => (Mutator::Bitwise, "|"),
        "|" | "^" => (Mutator::Bitwise, "&"),
        "<<" => (Mutator::Bitwise, ">>"),
        ">>" => (Mutator::Bitwise, "<<"),
        _ => return Some((Mutator::CompoundAssignment, swap(operator.strip_suffix('=')?)?.1 + "=")),
    };
    Some((mutator, new.to_owned()))
}

/// The text before the operands, in place of the operator, and after them.
/// The original comes before the mutant, so that a type error points at the mutant.
fn form(mutator: Mutator, old: &str, new: &str) -> [String; 3] {
    let pair = format!("b\"{}{}\"", &old[..1], &new[..1]);
    let choice = |left: &str| {
        format!(
            "if !@operands(#, {pair}, &__l, &__r) {{ {left} {old} __r }} else {{ {left} {new} __r }}"
        )
    };
    let is_and = old == "&&";
    match mutator {
        Mutator::NegateCondition => [" @flip(#, ".into(), old.into(), ")".into()],
        Mutator::Logical => [
            format!("(if @left(#, {is_and}, "),
            format!(") {{ @right(#, {is_and}, "),
            format!(") }} else {{ @short(#, {is_and}) }})"),
        ],
        Mutator::Boundary => [
            "(match (&(".into(),
            "), &(".into(),
            format!(
                ")) {{ (__l, __r) => if !@boundary(#) {{ let __v = *__l {old} *__r; \
                 if @curious(#) {{ @compared(#, __v != (*__l {new} *__r)); }} __v }} \
                 else {{ *__l {new} *__r }} }})"
            ),
        ],
        // The right side is evaluated first, as for primitives, because it may read the left.
        Mutator::CompoundAssignment => [
            format!(") {{ __r => match &mut ("),
            format!(") {{ __l => {} }} }})", choice("*__l")),
            "(match (".into(),
        ],
        _ => ["(match (".into(), ",".into(), format!(") {{ (__l, __r) => {} }})", choice("__l"))],
    }
}
