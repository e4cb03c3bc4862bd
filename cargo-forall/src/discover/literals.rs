//! The finder's visit of literals, which makes the mutants of `off-by-one` and `flip-bool`.

use syn::{Expr, Lit, LitInt};

use super::finder::Finder;
use super::{HookKind, Mutation, returns, template};
use crate::cli::mutator::Mutator;

/// What a literal is used for.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Value,
    /// The literal is an index. It is never raised from 1, as the compiler refuses an index past
    /// the end of an array.
    Index,
}

impl Finder<'_> {
    /// Adds the mutant of a literal in an expression, if it has one.
    pub(super) fn literal(&mut self, literal: &Lit, used: Use) {
        let Some(mutant) = self.literal_mutant(literal, used) else { return };
        let code = mutant.range.clone();
        let form = template::either("on", &mutant.replacement);
        self.wrap(HookKind::Mutant(mutant), code, form, |_, _| {});
    }

    /// The mutation of a whole number or a `bool`, or `None` for any other literal. A number is
    /// lowered by one, which keeps it within its type. The exceptions are 0, and a value of 1,
    /// since a step of 0 would often stop all progress.
    pub(super) fn literal_mutant(&self, literal: &Lit, used: Use) -> Option<Mutation> {
        let (mutator, new) = match literal {
            Lit::Bool(flag) => (Mutator::FlipBool, (!flag.value).to_string()),
            Lit::Int(number) => {
                let new = match number.base10_parse().ok()? {
                    0u128 => 1,
                    1 if used == Use::Value => 2,
                    old => old - 1,
                };
                (Mutator::OffByOne, written_like(number, new))
            }
            _ => return None,
        };
        let code = literal.span().byte_range();
        let change = format!("replace `{}` with `{new}`", &self.text[code.clone()]);
        Some(self.mutant(mutator, code, new, change))
    }
}

/// The source text of the number or character that follows `literal`. It is `None` unless the
/// literal is a whole number, or an ASCII letter or digit.
pub fn successor(literal: &Lit) -> Option<String> {
    let next = |byte: u8| byte.is_ascii_alphanumeric().then(|| (byte + 1).escape_ascii());
    match literal {
        Lit::Int(number) => {
            Some(written_like(number, number.base10_parse::<u128>().ok()?.checked_add(1)?))
        }
        Lit::Byte(byte) => Some(format!("b'{}'", next(byte.value())?)),
        Lit::Char(character) => Some(format!("'{}'", next(character.value().try_into().ok()?)?)),
        _ => None,
    }
}

/// The source text of the number `new`, in the same base and with the same suffix as `old`.
fn written_like(old: &LitInt, new: u128) -> String {
    let text = old.to_string();
    let digits = match text.get(..2) {
        Some("0x") if text.contains(char::is_uppercase) => format!("{new:#X}"),
        Some("0x") => format!("{new:#x}"),
        Some("0o") => format!("{new:#o}"),
        Some("0b") => format!("{new:#b}"),
        _ => new.to_string(),
    };
    digits + old.suffix()
}

/// Whether an expression is only a literal, perhaps with a sign, parentheses or braces.
pub fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(expr) => is_literal(&expr.expr),
        Expr::Paren(expr) => is_literal(&expr.expr),
        Expr::Block(expr) => {
            returns::tail(&expr.block).is_some_and(is_literal) && expr.block.stmts.len() == 1
        }
        _ => matches!(expr, Expr::Lit(_)),
    }
}
