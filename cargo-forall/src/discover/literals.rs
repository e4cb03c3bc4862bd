//! Numbers and flags.

use syn::{Expr, Lit, LitInt};

use super::finder::Finder;
use super::{HookKind, Mutation, returns, template};
use crate::cli::mutator::Mutator;

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Value,
    /// The compiler refuses one that is past the end of an array.
    Index,
}

impl Finder<'_> {
    pub(super) fn literal(&mut self, literal: &Lit, used: Use) {
        let Some(mutant) = self.literal_mutant(literal, used) else { return };
        let code = mutant.range.clone();
        let form = template::either("on", &mutant.replacement);
        self.wrap(HookKind::Mutant(mutant), code, form, |_, _| {});
    }

    /// A number goes down, which cannot leave its type. 0 cannot, and 1 would often stop all progress.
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

/// The number, letter or digit after `literal`.
pub fn successor(literal: &Lit) -> Option<String> {
    let next = |it: u8| it.is_ascii_alphanumeric().then(|| (it + 1).escape_ascii());
    match literal {
        Lit::Int(it) => Some(written_like(it, it.base10_parse::<u128>().ok()?.checked_add(1)?)),
        Lit::Byte(it) => Some(format!("b'{}'", next(it.value())?)),
        Lit::Char(it) => Some(format!("'{}'", next(it.value().try_into().ok()?)?)),
        _ => None,
    }
}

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
