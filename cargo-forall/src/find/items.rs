//! The walk over items, down to the bodies of functions.

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Block, Expr, Ident, ImplItem, Item, Signature, TraitItem, Type};

use super::finder::Finder;
use super::modules::{self, Module, Name};
use super::operators::Position;
use super::tokens::{Outline, range};
use super::{Role, attributes, returns};
use crate::mutator::Mutator;

impl<'ast> Visit<'ast> for Finder<'_> {
    fn visit_item(&mut self, item: &'ast Item) {
        let outline = Outline::of(item);
        self.enter(&outline, |this| match item {
            Item::Fn(item) => this.function(&item.sig, &item.block),
            Item::Const(item) => this.constant(&item.ident, &item.expr),
            Item::Static(item) => this.constant(&item.ident, &item.expr),
            Item::Impl(item) => {
                this.context.name = match &*item.self_ty {
                    Type::Path(ty) => returns::name(&ty.path),
                    ty => this.text[range(ty)].to_owned(),
                };
                item.items.iter().for_each(|item| this.visit_impl_item(item));
            }
            Item::Trait(item) => {
                this.context.name = item.ident.to_string();
                item.items.iter().for_each(|item| this.visit_trait_item(item));
            }
            Item::Mod(item) if !item.attrs.iter().any(|it| attributes::is_test(&it.meta)) => {
                let name = Name::new(&item.ident, &outline.attributes);
                let Some((_, items)) = &item.content else { return this.module(name) };
                this.context.modules.push(name);
                items.iter().for_each(|item| this.visit_item(item));
            }
            Item::Macro(item) => {
                modules::in_macro(item.mac.tokens.clone())
                    .into_iter()
                    .for_each(|it| this.module(it));
            }
            _ => {}
        });
    }

    fn visit_impl_item(&mut self, item: &'ast ImplItem) {
        self.enter(&Outline::of(item), |this| match item {
            ImplItem::Fn(item) => this.function(&item.sig, &item.block),
            ImplItem::Const(item) => this.constant(&item.ident, &item.expr),
            _ => {}
        });
    }

    fn visit_trait_item(&mut self, item: &'ast TraitItem) {
        self.enter(&Outline::of(item), |this| match item {
            TraitItem::Fn(item) => item.default.iter().for_each(|it| this.function(&item.sig, it)),
            TraitItem::Const(item) => {
                item.default.iter().for_each(|(_, value)| this.constant(&item.ident, value));
            }
            _ => {}
        });
    }

    fn visit_block(&mut self, block: &'ast Block) {
        self.block(block);
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        self.arm(arm);
    }

    fn visit_expr(&mut self, expr: &'ast Expr) {
        self.expression(expr, Position::FREE);
    }

    fn visit_field_value(&mut self, field: &'ast syn::FieldValue) {
        if field.attrs.is_empty() {
            return visit::visit_field_value(self, field);
        }
        self.enter(&Outline::of(field), |this| visit::visit_field_value(this, field));
    }

    // The expressions in these are part of a type or a pattern, not code that runs.
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}
    fn visit_generic_argument(&mut self, _: &'ast syn::GenericArgument) {}
    fn visit_pat(&mut self, _: &'ast syn::Pat) {}
    fn visit_type(&mut self, _: &'ast Type) {}
}

impl Finder<'_> {
    fn module(&mut self, name: Name) {
        let (within, skip) = (self.context.modules.clone(), self.context.skip);
        self.found.modules.push(Module { within, name, skip });
    }

    fn begin_item(&mut self, name: &Ident, extent: Range<usize>, is_constant: bool) {
        self.begin_scope();
        let context = &mut self.context;
        let separator = if context.name.is_empty() { "" } else { "::" };
        context.name = format!("{}{separator}{name}", context.name);
        (context.function, context.is_constant) = (extent, is_constant);
        context.returns_signed = false;
    }

    fn constant(&mut self, name: &Ident, value: &Expr) {
        self.begin_item(name, range(value), true);
        self.visit_expr(value);
    }

    fn function(&mut self, signature: &Signature, body: &Block) {
        let braces = body.brace_token.span.join().byte_range();
        let extent = signature.fn_token.span.byte_range().start..braces.end;
        self.begin_item(&signature.ident, extent, signature.constness.is_some());
        if let (Some(first), Some(last)) = (body.stmts.first(), body.stmts.last()) {
            let inside = Outline::of(first).start..range(last).end;
            for value in returns::values(signature) {
                if self.text[inside.clone()] != value {
                    let template = format!("if @on(#) {{ return {value}; }} ");
                    let change = format!("replace the body with `{value}`");
                    let mutant = self.mutant(Mutator::ReplaceReturn, inside.clone(), value, change);
                    self.insert(Role::Mutant(mutant), inside.start, &template);
                }
            }
        }
        if returns::is_signed(&signature.output) {
            self.context.returns_signed = true;
            self.returned.extend(returns::tail(body).map(std::ptr::from_ref));
        }
        self.block(body);
    }
}
