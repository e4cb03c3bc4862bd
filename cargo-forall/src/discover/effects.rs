//! Estimates from syntax whether an expression has side effects, so that the finder weaves it in a
//! way that keeps the order of evaluation.

use syn::{Expr, ExprBinary};

/// Whether it may matter which side of a compound assignment, such as `+=`, runs first. Rust's
/// order depends on the operands' types, which the finder does not know.
pub fn may_matter(assignment: &ExprBinary) -> bool {
    let [left, right] = [&assignment.left, &assignment.right].map(|side| Work::of(side));
    left == Work::Any || left == Work::Reads && right == Work::Any
}

/// What evaluating an expression may involve, from the least to the most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    /// The expression only names a value or a place.
    Nothing,
    /// The expression reads values, as indexing and arithmetic do.
    Reads,
    /// The expression may run any code, as a call does.
    Any,
}

impl Work {
    fn of(expr: &Expr) -> Self {
        match expr {
            Expr::Lit(_) | Expr::Path(_) => Self::Nothing,
            Expr::Field(expr) => Self::of(&expr.base),
            Expr::Unary(expr) => Self::of(&expr.expr),
            Expr::Paren(expr) => Self::of(&expr.expr),
            Expr::Cast(expr) => Self::of(&expr.expr),
            Expr::Index(expr) => Self::Reads.max(Self::of(&expr.expr)).max(Self::of(&expr.index)),
            Expr::Binary(expr) => Self::Reads.max(Self::of(&expr.left)).max(Self::of(&expr.right)),
            Expr::Reference(expr) => Self::of(&expr.expr),
            Expr::Array(expr) => expr.elems.iter().map(Self::of).max().unwrap_or(Self::Nothing),
            Expr::Range(range) => range
                .start
                .iter()
                .chain(&range.end)
                .map(|bound| Self::of(bound))
                .max()
                .unwrap_or(Self::Nothing),
            _ => Self::Any,
        }
    }
}

/// Whether an expression may call a function, and so may create a temporary with a destructor.
pub fn has_call(expr: &Expr) -> bool {
    Work::of(expr) == Work::Any
}
