//! The finder's visit of binary operators, which makes the mutants that swap one operator for
//! another.
//!
//! Each operand appears only once in the woven text, so the text does not grow exponentially with
//! nesting.

use std::ops::Range;

use quote::ToTokens;
use syn::{BinOp, Expr, ExprBinary, ExprLit, Lit};

use super::finder::Finder;
use super::tokens::range;
use super::{HookKind, Skip, effects, template};
use crate::cli::mutator::Mutator;
use crate::util::text::excerpt;

/// The mutants of operators that are nested deeper than this are skipped, as each woven level slows
/// the compiler.
const MAX_DEPTH: usize = 64;

/// The woven text before and after a condition, which negates the condition when the mutant is on.
pub const FLIP: [&str; 2] = ["((", ") != (~ && @on(#)))"];

/// The lowest precedence that an operator can have, at some place in an expression, without needing
/// parentheses.
#[derive(Clone, Copy)]
pub struct MinPrecedence(u8);

impl MinPrecedence {
    /// A place where any operator can stand without parentheses.
    pub const FREE: Self = Self(0);

    /// The lowest precedences allowed in the left and in the right operand of `operator`.
    fn beside(operator: &str) -> [Self; 2] {
        [Self(precedence(operator)), Self(precedence(operator) + 1)]
    }

    /// Whether `operator` can stand here without parentheses.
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

/// The mutator that applies to an operator, and the operator that replaces it, or `None` if there
/// is none.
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
        _ => {
            return Some((Mutator::CompoundAssignment, swap(operator.strip_suffix('=')?)?.1 + "="));
        }
    };
    Some((mutator, new.to_owned()))
}

/// The woven text that swaps the operator `old` for `new`: what goes before the operands, between
/// them, and after them. The original branch comes first, so that the compiler blames a type error
/// on the mutant's.
fn form(mutator: Mutator, old: &str, new: &str) -> [String; 3] {
    let pair = format!("b\"{}{}\"", &old[..1], &new[..1]);
    let choice = |l: &str| {
        let is_on = format!("(~ && @operands(#, {pair}, &{l}, &__r))");
        format!("if !{is_on} {{ {l} {old} __r }} else {{ «{l} {new} __r» }}")
    };
    let is_and = old == "&&";
    match mutator {
        Mutator::NegateCondition => [FLIP[0].into(), old.into(), FLIP[1].into()],
        Mutator::Logical => [
            "(if (".into(),
            format!(") == ({is_and} != (~ && @logical(#))) {{ match ("),
            format!(
                ") {{ __v => {{ if ~ {{ @right(#, {is_and}, __v); }} __v }} }} }} \
                 else {{ {is_and} == (~ && @logical(#)) }})"
            ),
        ],
        Mutator::Boundary => [
            "(match (&(".into(),
            "), &(".into(),
            format!(
                ")) {{ (__l, __r) => if !(~ && @boundary(#)) {{ let __v = *__l {old} *__r; \
                 if ~ && @needs_comparing(#) {{ @compared(#, __v != (*__l {new} *__r)); }} __v }} \
                 else {{ *__l {new} *__r }} }})"
            ),
        ],
        // The right side may read the left, so it has to run first, as it does for primitive types.
        // An assignment of one `()` to another has that order, and lets the operands stay where
        // they are.
        Mutator::CompoundAssignment => [
            "({ let __r; *&mut match &mut (".into(),
            format!(") {{ __l => {} }} = (__r = ", choice("*__l")),
            "); })".into(),
        ],
        _ => ["(match (".into(), ",".into(), format!(") {{ (__l, __r) => {} }})", choice("__l"))],
    }
}

/// Whether the operator and its swap both leave the left operand unchanged, as in `x + 0`. No test
/// could kill that mutant.
fn is_neutral(operator: &str, right: &Expr) -> bool {
    let number = match right {
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Lit(ExprLit { lit: Lit::Float(number), .. }) => number.base10_parse().ok(),
        _ => None,
    };
    match operator.trim_end_matches('=') {
        "+" | "-" | "<<" | ">>" => number == Some(0.0),
        "*" | "/" => number == Some(1.0),
        _ => false,
    }
}

fn symbol(operator: &BinOp) -> String {
    operator.to_token_stream().to_string()
}

pub fn is_comparison(operator: &BinOp) -> bool {
    precedence(&symbol(operator)) == precedence("==")
}

/// Whether a condition is a `let`, or a chain of `&&` that has one.
pub fn has_let(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(ExprBinary { op: BinOp::And(_), left, right, .. }) => {
            has_let(right) || has_let(left)
        }
        _ => matches!(expr, Expr::Let(_)),
    }
}

impl Finder<'_> {
    /// Visits a binary expression. An ordering comparison gets a mutant that negates it, as well as
    /// its swap.
    pub(super) fn binary(&mut self, binary: &ExprBinary, position: MinPrecedence) {
        self.deeper(|this| {
            let code = this.extent(binary, &range(&binary.op));
            if !matches!(binary.op, BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)) {
                return this.swapped(binary, code, position);
            }
            let opposite = format!("!({})", &this.text[code.clone()]);
            let change = format!("negate `{}`", symbol(&binary.op));
            let mutant = this.mutant(Mutator::NegateCondition, code.clone(), opposite, change);
            this.wrap(HookKind::Mutant(mutant), code.clone(), FLIP, |this, _| {
                this.swapped(binary, code, position);
            });
        });
    }

    /// Adds the mutant that swaps the operator of `binary`, whose byte range is `code`, and visits
    /// the operands.
    fn swapped(&mut self, binary: &ExprBinary, code: Range<usize>, position: MinPrecedence) {
        let old = symbol(&binary.op);
        let operator = range(&binary.op);
        let Some((mutator, new)) = swap(&old) else { return };
        let [left, right] = MinPrecedence::beside(&old);
        let walk = |this: &mut Self, hook, middle: &str| {
            this.expression(&binary.left, left);
            this.edit(hook, operator.clone(), middle);
            this.expression(&binary.right, right);
        };
        if is_neutral(&old, &binary.right) {
            return walk(self, None, "");
        }
        let (replaced, replacement) = self
            .regrouped(binary, &code, &new, position)
            .map_or((operator.clone(), new.clone()), |text| (code.clone(), text));
        let mut change = format!("replace `{old}` with `{new}`");
        // In a chain such as `a | b | c`, several regrouped edits start at one place, and so need
        // different descriptions.
        let is_chain = matches!(&*binary.left, Expr::Binary(inner) if symbol(&inner.op) == old);
        if is_chain && replaced != operator {
            change += &format!(" before `{}`", excerpt(&self.text[operator.end..code.end], 20));
        }
        let mutant = self.mutant(mutator, replaced, replacement, change);
        let [mut open, mut middle, mut close] = form(mutator, &old, &new);
        if mutator == Mutator::CompoundAssignment && effects::may_matter(binary) {
            [open, close] = template::either("blind", &self.text.spliced(&code, &operator, &new));
            middle.clone_from(&old);
        }
        self.wrap(HookKind::Mutant(mutant), code, [open, close], |this, hook| {
            walk(this, hook, &middle)
        });
    }

    /// The text of `binary` with the operator `new`, and with the parentheses that keep its
    /// grouping. It is `None` if none are needed, so that replacing the operator alone will do.
    fn regrouped(
        &self,
        binary: &ExprBinary,
        code: &Range<usize>,
        new: &str,
        position: MinPrecedence,
    ) -> Option<String> {
        let fits = |operand: &Expr, position: MinPrecedence| match operand {
            Expr::Binary(inner) => position.admits(&symbol(&inner.op)),
            // After the type of a cast, `<` would start generic arguments.
            _ => !(matches!(operand, Expr::Cast(_)) && matches!(new, "<" | "<<")),
        };
        let [left, right] = MinPrecedence::beside(new);
        let is_cast = matches!(*binary.right, Expr::Cast(_));
        let bare = [fits(&binary.left, left), is_cast || fits(&binary.right, right)];
        if bare == [true; 2] && position.admits(new) || self.context.depth > MAX_DEPTH {
            return None;
        }
        let group = |text: &str, is_bare| if is_bare { text.into() } else { format!("({text})") };
        let operator = range(&binary.op);
        let left = group(self.text[code.start..operator.start].trim_end_matches(' '), bare[0]);
        let right = group(self.text[operator.end..code.end].trim_start_matches(' '), bare[1]);
        Some(group(&format!("{left} {new} {right}"), position.admits(new)))
    }

    /// Runs `walk` on an operator and its operands, one level deeper. Past the limit of depth,
    /// their mutants are skipped.
    pub(super) fn deeper(&mut self, walk: impl FnOnce(&mut Self)) {
        self.nested(|this| {
            this.context.depth += 1;
            if this.context.depth > MAX_DEPTH {
                this.context.skip.get_or_insert(Skip::TooDeep);
            }
            walk(this);
        });
    }

    /// The byte range of `node`. Computing that takes time in proportion to the node's size. So
    /// past the limit of depth, where nothing is woven, the range of its `operator` is returned
    /// instead.
    pub(super) fn extent(&self, node: &impl ToTokens, operator: &Range<usize>) -> Range<usize> {
        if self.context.depth > MAX_DEPTH { operator.clone() } else { range(node) }
    }
}
