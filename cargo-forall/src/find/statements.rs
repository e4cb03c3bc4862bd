//! Statements and match arms: their lines, and calls that can be left out.

use syn::visit::{self, Visit};
use syn::{Arm, Block, Expr, Pat, Stmt};

use super::finder::Finder;
use super::tokens::{Outline, range};
use super::{Mutation, Role, attributes};
use crate::mutator::Mutator;
use crate::text::excerpt;

impl Finder<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        for (index, statement) in block.stmts.iter().enumerate() {
            match statement {
                Stmt::Item(item) => self.visit_item(item),
                Stmt::Expr(Expr::Verbatim(tokens), _) if tokens.is_empty() => {}
                _ => self.statement(statement, index + 1 == block.stmts.len()),
            }
        }
    }

    fn statement(&mut self, statement: &Stmt, ends_block: bool) {
        let outline = Outline::of(statement);
        // The probe stands before any attribute, so it would run even if that removed the statement.
        if !outline.attributes.iter().any(attributes::is_conditional) {
            let hook = self.hook(Role::Line, outline.code.start..outline.code.start);
            self.edit(hook, outline.start..outline.start, " @line(#); ");
        }
        self.enter(&outline, |this| match statement {
            Stmt::Expr(call, Some(_)) if is_call(call) => {
                let code = outline.code.clone();
                let change = format!("remove `{}`", excerpt(&this.text[code.clone()], 50));
                let mutant = this.mutant(Mutator::RemoveCall, code.clone(), String::new(), change);
                let role = Role::Mutant(Mutation { ends_block, ..mutant });
                this.wrap(role, code, ["if !@on(#) { ", " };"], |this, _| this.visit_expr(call));
            }
            _ => visit::visit_stmt(this, statement),
        });
    }

    pub(super) fn arm(&mut self, arm: &Arm) {
        self.enter(&Outline::of(arm), |this| {
            if let Pat::Guard(pattern) = &arm.pat {
                this.condition(&pattern.guard);
            }
            this.body(&arm.body);
        });
    }

    /// The body of an arm or a closure, which is a line of its own even without braces.
    pub(super) fn body(&mut self, body: &Expr) {
        if matches!(body, Expr::Block(_)) {
            return self.visit_expr(body);
        }
        self.wrap(Role::Line, range(body), [" { @line(#); ", " }"], |this, _| {
            this.visit_expr(body)
        });
    }

    pub(super) fn loop_body(&mut self, body: &Block) {
        let end = body.brace_token.span.close().byte_range().start;
        let start = body.stmts.first().map_or(end, |first| Outline::of(first).start);
        self.insert(Role::Loop, start, " @tick(#); ");
        self.block(body);
    }
}

fn is_call(expr: &Expr) -> bool {
    match expr {
        Expr::Call(_) | Expr::MethodCall(_) => true,
        Expr::Try(expr) => is_call(&expr.expr),
        Expr::Await(expr) => is_call(&expr.base),
        _ => false,
    }
}
