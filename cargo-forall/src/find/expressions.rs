//! Expressions: conditions, negations, loops, and what is returned.

use std::ptr;

use syn::visit::{self, Visit};
use syn::{Expr, ExprUnary, UnOp};

use super::finder::Finder;
use super::operators::{self, Position};
use super::tokens::range;
use super::{Role, returns};
use crate::mutator::Mutator;

impl Finder<'_> {
    pub(super) fn expression(&mut self, expr: &Expr, position: Position) {
        if self.returned.remove(&ptr::from_ref(expr)) {
            if let Some(branches) = returns::branches(expr) {
                self.returned.extend(branches.into_iter().map(ptr::from_ref));
            } else if returns::is_worth_negating(expr) {
                let change = "negate the returned value";
                return self.negate(expr, Mutator::NegateReturn, change);
            }
        }
        match expr {
            Expr::Binary(binary) => self.binary(binary, position),
            Expr::Unary(unary) => self.unary(unary),
            // The literal takes its type from the cast, which it could not do from inside a hook.
            Expr::Cast(cast) if is_literal(&cast.expr) => {}
            Expr::If(expr) => {
                self.condition(&expr.cond);
                self.block(&expr.then_branch);
                expr.else_branch.iter().for_each(|(_, branch)| self.visit_expr(branch));
            }
            Expr::While(expr) => {
                self.condition(&expr.cond);
                self.loop_body(&expr.body);
            }
            Expr::ForLoop(expr) => {
                self.visit_expr(&expr.expr);
                self.loop_body(&expr.body);
            }
            Expr::Loop(expr) => self.loop_body(&expr.body),
            Expr::Return(exit) if self.context.returns_signed => {
                self.returned.extend(exit.expr.as_deref().map(ptr::from_ref));
                visit::visit_expr(self, expr);
            }
            Expr::Closure(closure) => self.deferred(|this| this.body(&closure.body)),
            Expr::Async(block) => self.deferred(|this| this.block(&block.block)),
            Expr::Const(block) => self.in_constant(|this| this.block(&block.block)),
            Expr::Repeat(array) => {
                self.visit_expr(&array.expr);
                self.in_constant(|this| this.visit_expr(&array.len));
            }
            _ => visit::visit_expr(self, expr),
        }
    }

    /// Code that runs when it is called or polled, even if it is written in a constant.
    fn deferred(&mut self, walk: impl FnOnce(&mut Self)) {
        self.nested(|this| {
            (this.context.is_constant, this.context.returns_signed) = (false, false);
            walk(this);
        });
    }

    fn in_constant(&mut self, walk: impl FnOnce(&mut Self)) {
        self.nested(|this| {
            this.context.is_constant = true;
            walk(this);
        });
    }

    /// That of an `if`, a `while` or a guard. In a let-chain, each part without `let` is one.
    pub(super) fn condition(&mut self, condition: &Expr) {
        match condition {
            Expr::Binary(chain) if operators::has_let(condition) => {
                self.condition(&chain.left);
                self.condition(&chain.right);
            }
            // These have a mutant of their own that gives the opposite.
            Expr::Binary(binary) if operators::is_comparison(&binary.op) => {
                self.visit_expr(condition)
            }
            Expr::Unary(ExprUnary { op: UnOp::Not(_), .. }) | Expr::Let(_) => {
                self.visit_expr(condition);
            }
            _ => self.negate(condition, Mutator::NegateCondition, "negate the condition"),
        }
    }

    fn negate(&mut self, expr: &Expr, mutator: Mutator, change: &str) {
        let (sign, open) = match mutator {
            Mutator::NegateReturn => ('-', " @negate(#, "),
            _ => ('!', " @flip(#, "),
        };
        let code = range(expr);
        let replacement = match (expr, &self.text[code.clone()]) {
            (Expr::Binary(_) | Expr::Cast(_), text) => format!("{sign}({text})"),
            (_, text) => format!("{sign}{text}"),
        };
        let mutant = self.mutant(mutator, code.clone(), replacement, change.to_owned());
        self.wrap(Role::Mutant(mutant), code, [open, ")"], |this, _| this.visit_expr(expr));
    }

    fn unary(&mut self, unary: &ExprUnary) {
        let (mutator, sign) = match unary.op {
            UnOp::Not(_) => (Mutator::RemoveNot, '!'),
            UnOp::Neg(_) => (Mutator::RemoveMinus, '-'),
            _ => return self.visit_expr(&unary.expr),
        };
        let operator = range(&unary.op);
        self.deeper(|this| {
            let (code, change) = (this.extent(unary, &operator), format!("remove `{sign}`"));
            let mutant = this.mutant(mutator, operator.clone(), String::new(), change);
            let hook = this.hook(Role::Mutant(mutant), code.clone());
            // Bound to a name first, the digits of `i64::MIN` would be out of range.
            if let (Mutator::RemoveMinus, Expr::Lit(literal)) = (mutator, &*unary.expr) {
                let digits = &this.text[range(literal)];
                this.edit(hook, code.start..code.start, "(if !@on(#) { ");
                return this.edit(hook, code.end..code.end, &format!(" }} else {{ {digits} }})"));
            }
            this.edit(hook, operator, "(match (");
            this.visit_expr(&unary.expr);
            let close = format!(") {{ __v => if !@on(#) {{ {sign}__v }} else {{ __v }} }})");
            this.edit(hook, code.end..code.end, &close);
        });
    }
}

fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(expr) => is_literal(&expr.expr),
        Expr::Paren(expr) => is_literal(&expr.expr),
        _ => matches!(expr, Expr::Lit(_)),
    }
}
