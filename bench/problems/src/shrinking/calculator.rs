//! The calculator problem, with a strategy for its expressions in each style that forall offers.

use proptest_core::prelude::*;

use super::{Problem, Row};

/// The greatest depth of an expression, for the strategies that have a depth limit.
pub const DEPTH: u32 = 5;

/// An integer expression whose arithmetic wraps on overflow.
#[derive(Clone, Debug, PartialEq, Arbitrary)]
pub enum Expr {
    Int(i32),
    Add(Box<Expr>, Box<Expr>),
    Div(Box<Expr>, Box<Expr>),
}

impl Expr {
    pub fn sum((left, right): (Self, Self)) -> Self {
        Self::Add(Box::new(left), Box::new(right))
    }

    pub fn quotient((left, right): (Self, Self)) -> Self {
        Self::Div(Box::new(left), Box::new(right))
    }

    /// The number of literals and operators in this expression.
    pub fn nodes(&self) -> usize {
        match self {
            Self::Int(_) => 1,
            Self::Add(left, right) | Self::Div(left, right) => 1 + left.nodes() + right.nodes(),
        }
    }

    fn contains(&self, wanted: fn(&Self) -> bool) -> bool {
        wanted(self)
            || matches!(self, Self::Add(left, right) | Self::Div(left, right)
                if left.contains(wanted) || right.contains(wanted))
    }

    /// The value of this expression, or `None` if it divides by zero.
    fn evaluate(&self) -> Option<i32> {
        match self {
            Self::Int(value) => Some(*value),
            Self::Add(left, right) => Some(left.evaluate()?.wrapping_add(right.evaluate()?)),
            Self::Div(left, right) => {
                let divisor = right.evaluate().filter(|&divisor| divisor != 0)?;
                Some(left.evaluate()?.wrapping_div(divisor))
            }
        }
    }
}

/// The problem whose property fails for an expression that divides by zero without containing a
/// literal `/ 0`.
pub fn problem() -> Problem<Expr> {
    let minimum = Expr::quotient((Expr::Int(0), Expr::sum((Expr::Int(0), Expr::Int(0)))));
    Problem::new("calculator", minimum, |expr| {
        !expr.contains(|part| matches!(part, Expr::Div(_, by) if **by == Expr::Int(0)))
            && expr.evaluate().is_none()
    })
    .ties(|expr| expr.nodes() == 5 && !expr.contains(|part| matches!(part, Expr::Int(..-1 | 2..))))
}

/// A strategy for expressions of at most `depth` levels, built from one layer of combinators for
/// each level.
pub fn layered(depth: u32) -> BoxedStrategy<Expr> {
    (0..depth).fold(literal().boxed(), |inner, _| {
        let operands = (inner.clone(), inner);
        let sum = operands.clone().prop_map(Expr::sum);
        one_of![literal(), sum, operands.prop_map(Expr::quotient)].boxed()
    })
}

/// Rows for the calculator problem with strategies in the styles other than [`layered`].
pub fn variants() -> Vec<Row> {
    let with_recursive = recursive(literal(), |inner| {
        let operands = (inner.clone(), inner);
        one_of![operands.clone().prop_map(Expr::sum), operands.prop_map(Expr::quotient)]
    });
    vec![
        problem().named("calculator, recursive").over(with_recursive),
        problem().named("calculator, nested from_fn").over(nested(DEPTH)),
        problem()
            .named("calculator, helper function")
            .over(from_fn(|source| helper(source, DEPTH))),
        problem().named("calculator, derive").over(any::<Expr>()),
    ]
}

fn literal() -> impl Strategy<Value = Expr> {
    any::<i32>().prop_map(Expr::Int)
}

fn nested(depth: u32) -> BoxedStrategy<Expr> {
    from_fn(move |source| node(source, depth, |source, depth| source.draw(&nested(depth)))).boxed()
}

fn helper(source: &mut Source, depth: u32) -> Result<Expr, Reject> {
    node(source, depth, helper)
}

fn node(
    source: &mut Source,
    depth: u32,
    operand: fn(&mut Source, u32) -> Result<Expr, Reject>,
) -> Result<Expr, Reject> {
    let kind = if depth == 0 { 0 } else { source.draw(&(0..3))? };
    let operator = match kind {
        0 => return Ok(Expr::Int(source.draw(&any::<i32>())?)),
        1 => Expr::sum,
        _ => Expr::quotient,
    };
    Ok(operator((operand(source, depth - 1)?, operand(source, depth - 1)?)))
}
