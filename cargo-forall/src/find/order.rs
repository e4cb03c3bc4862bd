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
            _ => Self::Any,
        }
    }
}
