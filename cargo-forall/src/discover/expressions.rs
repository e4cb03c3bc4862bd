//! The finder's visit of expressions. It dispatches on the kind of expression, and makes the
//! mutants of conditions, unary operators, ranges, `break` and `continue`, and returned numbers.

use std::ptr;

use syn::visit::{self, Visit};
use syn::{BinOp, Expr, ExprBreak, ExprContinue, ExprUnary, Token, Type, UnOp};

use super::file_context::Evaluation;
use super::finder::Finder;
use super::literals::{Use, is_literal};
use super::operators::{FLIP, MinPrecedence};
use super::tokens::range;
use super::{HookKind, effects, operators, returns, template};
use crate::cli::mutator::Mutator;

impl Finder<'_> {
    /// Visits an expression. `position` tells which operators could stand in its place without
    /// parentheses.
    pub(super) fn expression(&mut self, expr: &Expr, position: MinPrecedence) {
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
            // A literal takes its type from a cast, which it could not do from inside a hook.
            Expr::Cast(cast) if is_literal(&cast.expr) => {}
            Expr::Cast(cast) if matches!(*cast.ty, Type::Ptr(_)) => self.pointee(&cast.expr),
            Expr::Lit(expr) => self.literal(&expr.lit, Use::Value),
            Expr::Index(expr) => {
                self.visit_expr(&expr.expr);
                match &*expr.index {
                    Expr::Lit(index) => self.literal(&index.lit, Use::Index),
                    index => self.visit_expr(index),
                }
            }
            Expr::Array(array) => self.list(&array.elems),
            Expr::Repeat(array) if is_literal(&array.expr) => {}
            Expr::Repeat(array) => self.visit_expr(&array.expr),
            Expr::Range(range) => {
                if let Some(start) = &range.start {
                    self.bound(start, "+", "start");
                }
                if let Some(end) = &range.end {
                    self.bound(end, "-", "end");
                }
            }
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Match(expr) => {
                self.visit_expr(&expr.expr);
                self.arms(&expr.arms);
            }
            Expr::Let(expr) => {
                self.refutable(&expr.pat);
                self.visit_expr(&expr.expr);
            }
            Expr::Break(ExprBreak { label: None, expr: None, .. }) => self.jump(expr, "continue"),
            Expr::Continue(ExprContinue { label: None, .. }) => self.jump(expr, "break"),
            Expr::If(expr) => {
                self.condition(&expr.cond);
                self.block(&[], &expr.then_branch);
                if let Some((_, branch)) = &expr.else_branch {
                    self.visit_expr(branch);
                }
            }
            Expr::While(expr) => {
                self.condition(&expr.cond);
                self.loop_body(&expr.body, true);
            }
            Expr::ForLoop(expr) => {
                self.visit_expr(&expr.expr);
                self.loop_body(&expr.body, true);
            }
            Expr::Loop(expr) => self.loop_body(&expr.body, false),
            Expr::Return(exit) if self.context.returns_signed => {
                self.returned.extend(exit.expr.as_deref().map(ptr::from_ref));
                visit::visit_expr(self, expr);
            }
            Expr::Closure(closure) => {
                self.deferred(&closure.capture, |this| this.closure_body(&closure.body))
            }
            Expr::Async(block) => {
                self.deferred(&block.capture, |this| this.block(&[], &block.block))
            }
            Expr::Const(block) => {
                self.evaluated_as(Evaluation::CompileTime, |this| this.block(&[], &block.block))
            }
            _ => visit::visit_expr(self, expr),
        }
    }

    /// Visits an expression from which a raw pointer is made. If it could be a constant, its
    /// mutants are rebuilt: the compiler gives a constant a static address, but a woven one would
    /// be a temporary.
    pub(super) fn pointee(&mut self, expr: &Expr) {
        let evaluation =
            if effects::has_call(expr) { Evaluation::RunTime } else { Evaluation::CompileTime };
        self.evaluated_as(evaluation, |this| this.visit_expr(expr));
    }

    /// Visits a closure or an `async` block. Its code runs when it is called or polled, and so can
    /// be woven even inside a constant.
    fn deferred(&mut self, capture: &Option<Token![move]>, walk: impl FnOnce(&mut Self)) {
        self.nested(|this| {
            if this.context.evaluation == Evaluation::CompileTime {
                this.context.evaluation = Evaluation::RunTime;
            }
            this.context.returns_signed = false;
            this.context.is_in_move |= capture.is_some();
            walk(this);
        });
    }

    /// Adds the mutant that replaces a `break` or a `continue` with the `other` keyword. There is
    /// none inside a `loop`, where the swap would mostly keep the loop from ending or from
    /// compiling.
    fn jump(&mut self, jump: &Expr, other: &str) {
        if self.context.is_in_bounded_loop {
            let code = range(jump);
            let change = format!("replace `{}` with `{other}`", &self.text[code.clone()]);
            let mutant = self.mutant(Mutator::LoopControl, code.clone(), other.to_owned(), change);
            self.wrap(HookKind::Mutant(mutant), code, template::either("blind", other), |_, _| {});
        }
    }

    /// Adds the mutant that moves one `end` of a range inwards, by applying `sign` and 1 to it.
    /// There is none if the bound has a literal whose own mutant does the same.
    fn bound(&mut self, bound: &Expr, sign: &str, end: &str) {
        let code = range(bound);
        let replacement = match (bound, &self.text[code.clone()]) {
            (Expr::Binary(binary), _)
                if matches!(binary.op, BinOp::Add(_) | BinOp::Sub(_))
                    && is_literal(&binary.right) =>
            {
                return self.visit_expr(bound);
            }
            (Expr::Reference(_), _) => return self.visit_expr(bound),
            _ if is_literal(bound) => return self.visit_expr(bound),
            (Expr::Binary(_), text) => format!("({text}) {sign} 1"),
            (_, text) => format!("{text} {sign} 1"),
        };
        let change = format!("move the {end} of the range in by one");
        let mutant = self.mutant(Mutator::RangeEnd, code.clone(), replacement, change);
        let close =
            format!(") {{ __v => if !(~ && @on(#)) {{ __v }} else {{ «__v {sign} 1» }} }})");
        self.wrap(HookKind::Mutant(mutant), code, ["(match (", &close], |this, _| {
            this.visit_expr(bound)
        });
    }

    /// Visits the condition of an `if`, a `while` or a guard, and adds the mutant that negates it.
    /// In a let-chain, each part without `let` is a condition of its own.
    pub(super) fn condition(&mut self, condition: &Expr) {
        match condition {
            Expr::Binary(chain) if operators::has_let(condition) => {
                self.condition(&chain.left);
                self.condition(&chain.right);
            }
            // A comparison or a `!` already has a mutant that gives the opposite value, and a `let`
            // cannot be negated.
            Expr::Binary(binary) if operators::is_comparison(&binary.op) => {
                self.visit_expr(condition)
            }
            Expr::Unary(ExprUnary { op: UnOp::Not(_), .. }) | Expr::Let(_) => {
                self.visit_expr(condition);
            }
            _ => self.negate(condition, Mutator::NegateCondition, "negate the condition"),
        }
    }

    /// Adds the mutant that puts `-` before a returned number, or `!` before a condition, and
    /// visits `expr`.
    fn negate(&mut self, expr: &Expr, mutator: Mutator, change: &str) {
        let (sign, form) = match mutator {
            Mutator::NegateReturn => {
                ('-', ["(match (", ") { __v => if ~ { @negate(#, __v) } else { __v } })"])
            }
            _ => ('!', FLIP),
        };
        let code = range(expr);
        let replacement = match (expr, &self.text[code.clone()]) {
            (Expr::Binary(_) | Expr::Cast(_), text) => format!("{sign}({text})"),
            (_, text) => format!("{sign}{text}"),
        };
        let mutant = self.mutant(mutator, code.clone(), replacement, change.to_owned());
        self.wrap(HookKind::Mutant(mutant), code, form, |this, _| this.visit_expr(expr));
    }

    /// Adds the mutant that removes a `!` or a `-`, and visits the operand.
    fn unary(&mut self, unary: &ExprUnary) {
        let (mutator, sign, probe) = match unary.op {
            UnOp::Not(_) => (Mutator::RemoveNot, '!', "on"),
            UnOp::Neg(_) => (Mutator::RemoveMinus, '-', "blind"),
            _ => return self.visit_expr(&unary.expr),
        };
        let operator = range(&unary.op);
        self.deeper(|this| {
            let code = this.extent(unary, &operator);
            let change = format!("remove `{sign}`");
            let mutant = this.mutant(mutator, operator.clone(), String::new(), change);
            let hook = this.hook(HookKind::Mutant(mutant), code.clone());
            // A literal keeps its minus sign in the woven text, because the digits of `i64::MIN`
            // alone are out of range.
            if let (Mutator::RemoveMinus, Expr::Lit(literal)) = (mutator, &*unary.expr) {
                let [open, close] = template::either("on", &this.text[range(literal)]);
                this.edit(hook, code.start..code.start, &open);
                return this.edit(hook, code.end..code.end, &close);
            }
            this.edit(hook, operator, "(match (");
            this.visit_expr(&unary.expr);
            let close =
                format!(") {{ __v => if !(~ && @{probe}(#)) {{ {sign}__v }} else {{ «__v» }} }})");
            this.edit(hook, code.end..code.end, &close);
        });
    }
}
