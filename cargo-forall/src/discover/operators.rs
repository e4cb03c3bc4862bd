//! Binary operators. Each operand appears once in the woven text, so nesting does not multiply it.

use std::ops::Range;

use quote::ToTokens;
use syn::{BinOp, Expr, ExprBinary, ExprLit, Lit};

use super::finder::Finder;
use super::tokens::range;
use super::{HookKind, Skip, order, template};
use crate::cli::mutator::Mutator;
use crate::util::text::excerpt;

/// How many operators may be woven inside one another. The compiler pays for each level.
const DEEPEST: usize = 64;

/// Around a condition that the mutant negates.
pub const FLIP: [&str; 2] = ["((", ") != (~ && @on(#)))"];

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
        _ => {
            return Some((Mutator::CompoundAssignment, swap(operator.strip_suffix('=')?)?.1 + "="));
        }
    };
    Some((mutator, new.to_owned()))
}

/// The text before the operands, in place of the operator, and after them.
/// The original comes before the mutant, so that a type error points at the mutant.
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
                 if ~ && @curious(#) {{ @compared(#, __v != (*__l {new} *__r)); }} __v }} \
                 else {{ *__l {new} *__r }} }})"
            ),
        ],
        // The right side may read the left, so it runs first, as it does for primitive types.
        // Assigning one `()` to another has that order, with the text left where it is.
        Mutator::CompoundAssignment => [
            "({ let __r; *&mut match &mut (".into(),
            format!(") {{ __l => {} }} = (__r = ", choice("*__l")),
            "); })".into(),
        ],
        _ => ["(match (".into(), ",".into(), format!(") {{ (__l, __r) => {} }})", choice("__l"))],
    }
}

/// Whether the operator and its swap both leave the left side as it is.
fn is_neutral(operator: &str, right: &Expr) -> bool {
    let number = match right {
        Expr::Lit(ExprLit { lit: Lit::Int(it), .. }) => it.base10_parse().ok(),
        Expr::Lit(ExprLit { lit: Lit::Float(it), .. }) => it.base10_parse().ok(),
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

/// Whether it is a `let`, or a chain with one.
pub fn has_let(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(ExprBinary { op: BinOp::And(_), left, right, .. }) => {
            has_let(right) || has_let(left)
        }
        _ => matches!(expr, Expr::Let(_)),
    }
}

impl Finder<'_> {
    pub(super) fn binary(&mut self, binary: &ExprBinary, position: Position) {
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

    fn swapped(&mut self, binary: &ExprBinary, code: Range<usize>, position: Position) {
        let old = symbol(&binary.op);
        let operator = range(&binary.op);
        let Some((mutator, new)) = swap(&old) else { return };
        let [left, right] = Position::beside(&old);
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
        // In a chain, several such edits start at one place.
        let is_chain = matches!(&*binary.left, Expr::Binary(it) if symbol(&it.op) == old);
        if is_chain && replaced != operator {
            change += &format!(" before `{}`", excerpt(&self.text[operator.end..code.end], 20));
        }
        let mutant = self.mutant(mutator, replaced, replacement, change);
        let [mut open, mut middle, mut close] = form(mutator, &old, &new);
        if mutator == Mutator::CompoundAssignment && order::may_matter(binary) {
            [open, close] = template::either("blind", &self.text.spliced(&code, &operator, &new));
            middle.clone_from(&old);
        }
        self.wrap(HookKind::Mutant(mutant), code, [open, close], |this, hook| {
            walk(this, hook, &middle)
        });
    }

    /// The whole of `binary` with the operator `new`, if that needs parentheses to keep its shape.
    fn regrouped(
        &self,
        binary: &ExprBinary,
        code: &Range<usize>,
        new: &str,
        position: Position,
    ) -> Option<String> {
        let fits = |operand: &Expr, position: Position| match operand {
            Expr::Binary(inner) => position.admits(&symbol(&inner.op)),
            // After a type, `<` would open its arguments.
            _ => !(matches!(operand, Expr::Cast(_)) && matches!(new, "<" | "<<")),
        };
        let [left, right] = Position::beside(new);
        let is_cast = matches!(*binary.right, Expr::Cast(_));
        let bare = [fits(&binary.left, left), is_cast || fits(&binary.right, right)];
        if bare == [true; 2] && position.admits(new) || self.context.depth > DEEPEST {
            return None;
        }
        let group = |text: &str, is_bare| if is_bare { text.into() } else { format!("({text})") };
        let operator = range(&binary.op);
        let left = group(self.text[code.start..operator.start].trim_end_matches(' '), bare[0]);
        let right = group(self.text[operator.end..code.end].trim_start_matches(' '), bare[1]);
        Some(group(&format!("{left} {new} {right}"), position.admits(new)))
    }

    /// Walks an operator and its operands.
    pub(super) fn deeper(&mut self, walk: impl FnOnce(&mut Self)) {
        self.nested(|this| {
            this.context.depth += 1;
            if this.context.depth > DEEPEST {
                this.context.skip.get_or_insert(Skip::TooDeep);
            }
            walk(this);
        });
    }

    /// The bytes of `node`. Finding them takes time for all of it, so past the limit of depth, where
    /// nothing is woven, its operator stands for it.
    pub(super) fn extent(&self, node: &impl ToTokens, operator: &Range<usize>) -> Range<usize> {
        if self.context.depth > DEEPEST { operator.clone() } else { range(node) }
    }
}
