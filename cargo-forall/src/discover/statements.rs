//! Statements: their lines, and those that can be left out.

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprAssign, Local, Stmt};

use super::finder::Finder;
use super::template::MARK;
use super::tokens::{Outline, range};
use super::{HookKind, Mutation, attributes, macros, template};
use crate::cli::mutator::Mutator;
use crate::util::text::excerpt;

const LINE: &str = " if ~ { @line(#); } ";
/// In optimised code, this would cost more than all else that an idle function does.
const TICK: &str = " if ~ || cfg!(debug_assertions) { @tick(); } ";

impl Finder<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        for (index, statement) in block.stmts.iter().enumerate() {
            match statement {
                Stmt::Item(item) => self.visit_item(item),
                Stmt::Expr(Expr::Verbatim(tokens), _) if tokens.is_empty() => {}
                _ => self.line(statement, index + 1 == block.stmts.len()),
            }
        }
    }

    fn line(&mut self, statement: &Stmt, ends_block: bool) {
        let outline = Outline::of(statement);
        let before = outline.start..outline.start;
        let conditions = template::conditions(&outline, self.text);
        self.enter(&outline, |this| {
            if outline.has(attributes::is_conditional) {
                let mark = this.begin_scope(outline.code.clone());
                this.edit(mark, before.clone(), &format!(" {conditions}{MARK} "));
            }
            let hook = this.hook(HookKind::Line, outline.code.clone());
            this.edit(hook, before, &format!(" {conditions}{{{LINE}}}; "));
            this.statement(statement, outline.code.clone(), ends_block);
        });
    }

    pub(super) fn statement(&mut self, statement: &Stmt, code: Range<usize>, ends_block: bool) {
        let mutator = match statement {
            Stmt::Expr(Expr::Assign(it), Some(_)) if self.can_go(it) => Mutator::RemoveAssignment,
            Stmt::Expr(call, Some(_)) if is_call(call) => Mutator::RemoveCall,
            Stmt::Macro(it) if it.semi_token.is_some() && macros::is_output(&it.mac) => {
                Mutator::RemoveCall
            }
            Stmt::Local(Local { pat, init: None, .. }) => {
                let words = self.text[range(pat)].split(|c: char| !c.is_alphanumeric() && c != '_');
                return self.unset.extend(words.map(str::to_owned));
            }
            _ => return visit::visit_stmt(self, statement),
        };
        let kind = HookKind::Mutant(Mutation { ends_block, ..self.removal(mutator, &code, "") });
        self.wrap(kind, code, ["if !(~ && @blind(#)) { ", " };"], |this, _| match statement {
            Stmt::Expr(Expr::Assign(it), _) => this.visit_expr_assign(it),
            _ => visit::visit_stmt(this, statement),
        });
    }

    /// One that is not a statement of its own.
    pub(super) fn assignment(&mut self, assignment: &ExprAssign) {
        if !self.can_go(assignment) {
            return self.visit_expr_assign(assignment);
        }
        let code = range(assignment);
        let kind = HookKind::Mutant(self.removal(Mutator::RemoveAssignment, &code, "()"));
        self.wrap(kind, code, template::either("blind", "()"), |this, _| {
            this.visit_expr_assign(assignment);
        });
    }

    /// Not one that may give a variable its first value.
    fn can_go(&self, assignment: &ExprAssign) -> bool {
        !matches!(*assignment.left, Expr::Path(_))
            || !self.unset.contains(&self.text[range(&assignment.left)])
    }

    fn removal(&self, mutator: Mutator, code: &Range<usize>, rest: &str) -> Mutation {
        let change = format!("remove `{}`", excerpt(&self.text[code.clone()], 50));
        let mutant = self.mutant(mutator, code.clone(), rest.to_owned(), change);
        Mutation { may_free_a_capture: self.context.is_in_move, ..mutant }
    }

    /// The body of an arm or a closure, which is a line of its own even without braces.
    pub(super) fn body(&mut self, body: &Expr) {
        if matches!(body, Expr::Block(_)) {
            return self.visit_expr(body);
        }
        let braces = [&format!(" {{{LINE}"), " }"];
        self.wrap(HookKind::Line, range(body), braces, |this, _| this.visit_expr(body));
    }

    /// A loop of another crate may call it without end.
    pub(super) fn closure_body(&mut self, body: &Expr) {
        let braces = [&format!(" {{{TICK}"), " }"];
        self.wrap(HookKind::Tick, range(body), braces, |this, _| this.body(body));
    }

    pub(super) fn loop_body(&mut self, body: &Block, is_bounded: bool) {
        let Some(inside) = self.inside(body) else { return };
        self.insert(HookKind::Tick, inside.start, TICK);
        self.nested(|this| {
            this.context.is_in_bounded_loop = is_bounded;
            this.block(body);
        });
    }
}

fn is_call(expr: &Expr) -> bool {
    match expr {
        Expr::Call(_) | Expr::MethodCall(_) => true,
        Expr::Macro(expr) => macros::is_output(&expr.mac),
        Expr::Try(expr) => is_call(&expr.expr),
        Expr::Await(expr) => is_call(&expr.base),
        _ => false,
    }
}
