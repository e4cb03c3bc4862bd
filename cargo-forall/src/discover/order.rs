//! Whether the order in which two operands run can be seen.

use syn::{Expr, ExprBinary};

/// Which side of `+=` runs first depends on their types, which we do not know.
pub fn may_matter(assignment: &ExprBinary) -> bool {
    let [left, right] = [&assignment.left, &assignment.right].map(|it| Work::of(it));
    left == Work::Any || left == Work::Reads && right == Work::Any
}

/// What it takes to evaluate an expression.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    Nothing,
    Reads,
    Any,
}

impl Work {
    fn of(expr: &Expr) -> Self {
        match expr {
            Expr::Lit(_) | Expr::Path(_) => Self::Nothing,
            Expr::Field(it) => Self::of(&it.base),
            Expr::Unary(it) => Self::of(&it.expr),
            Expr::Paren(it) => Self::of(&it.expr),
            Expr::Cast(it) => Self::of(&it.expr),
            Expr::Index(it) => Self::Reads.max(Self::of(&it.expr)).max(Self::of(&it.index)),
            Expr::Binary(it) => Self::Reads.max(Self::of(&it.left)).max(Self::of(&it.right)),
            Expr::Reference(it) => Self::of(&it.expr),
            Expr::Array(it) => it.elems.iter().map(Self::of).max().unwrap_or(Self::Nothing),
            Expr::Range(it) => {
                it.start.iter().chain(&it.end).map(|it| Self::of(it)).max().unwrap_or(Self::Nothing)
            }
            _ => Self::Any,
        }
    }
}

/// Whether it may make a temporary with a destructor.
pub fn has_call(expr: &Expr) -> bool {
    Work::of(expr) == Work::Any
}
