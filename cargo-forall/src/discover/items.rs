//! The walk over items, down to the bodies of functions.

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Block, Expr, Ident, ImplItem, Item, TraitItem, Type};

use super::attributes;
use super::finder::Finder;
use super::modules::{Link, Module, Name};
use super::operators::Position;
use super::surroundings::{Form, Stage, Surroundings};
use super::tokens::{Outline, range};

impl<'ast> Visit<'ast> for Finder<'_> {
    fn visit_item(&mut self, item: &'ast Item) {
        let outline = Outline::of(item);
        self.enter(&outline, |this| match item {
            Item::Fn(item) => this.function(&item.attrs, &item.sig, &item.block),
            Item::Const(item) => this.constant(&item.ident, &item.expr),
            Item::Static(item) => this.constant(&item.ident, &item.expr),
            Item::Impl(item) => {
                let name = match &*item.self_ty {
                    Type::Path(ty) => ty.path.segments.last().map_or(0..0, |it| range(&it.ident)),
                    ty => range(ty),
                };
                this.context.name = this.text[name].to_owned();
                item.items.iter().for_each(|item| this.visit_impl_item(item));
            }
            Item::Trait(item) => {
                this.context.name = this.text[range(&item.ident)].to_owned();
                item.items.iter().for_each(|item| this.visit_trait_item(item));
            }
            Item::Mod(item) if !item.attrs.iter().any(|it| attributes::is_test(&it.meta)) => {
                let name = Name::new(&item.ident, &outline.attributes);
                let Some((_, items)) = &item.content else {
                    return this.link(Link::Mod(this.context.modules.clone(), name), Form::Items);
                };
                this.context.modules.push(name);
                items.iter().for_each(|item| this.visit_item(item));
            }
            Item::Macro(item) => match &item.ident {
                Some(name) => this.definition(name, &item.mac, &outline),
                None => this.item_macro(&item.mac),
            },
            _ => {}
        });
    }

    fn visit_impl_item(&mut self, item: &'ast ImplItem) {
        self.enter(&Outline::of(item), |this| match item {
            ImplItem::Fn(item) => this.function(&item.attrs, &item.sig, &item.block),
            ImplItem::Const(item) => this.constant(&item.ident, &item.expr),
            ImplItem::Macro(item) => this.item_macro(&item.mac),
            _ => {}
        });
    }

    fn visit_trait_item(&mut self, item: &'ast TraitItem) {
        self.enter(&Outline::of(item), |this| match item {
            TraitItem::Fn(item) => {
                item.default.iter().for_each(|it| this.function(&item.attrs, &item.sig, it))
            }
            TraitItem::Const(item) => {
                item.default.iter().for_each(|(_, value)| this.constant(&item.ident, value));
            }
            _ => {}
        });
    }

    fn visit_block(&mut self, block: &'ast Block) {
        self.block(block);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.code_macro(call);
    }

    fn visit_expr(&mut self, expr: &'ast Expr) {
        self.expression(expr, Position::FREE);
    }

    fn visit_field_value(&mut self, field: &'ast syn::FieldValue) {
        if field.attrs.is_empty() {
            return visit::visit_field_value(self, field);
        }
        let outline = Outline::of(field);
        self.enter(&outline, |this| match outline.has(attributes::is_conditional) {
            true => this.scoped(range(&field.expr), |this| this.visit_expr(&field.expr)),
            false => this.visit_expr(&field.expr),
        });
    }

    // The expressions in these are part of a type or a pattern, not code that runs.
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}
    fn visit_generic_argument(&mut self, _: &'ast syn::GenericArgument) {}
    fn visit_pat(&mut self, _: &'ast syn::Pat) {}
    fn visit_type(&mut self, _: &'ast Type) {}
}

impl Finder<'_> {
    pub(super) fn link(&mut self, link: Link, form: Form) {
        let surroundings = Surroundings { skip: self.context.skip, form };
        self.found.modules.push(Module { link, surroundings });
    }

    /// An item has nothing of the code around it, unless that is opaque.
    pub(super) fn begin_item(&mut self, name: &Ident, extent: Range<usize>, stage: Stage) {
        let context = &mut self.context;
        let separator = if context.name.is_empty() { "" } else { "::" };
        context.name = format!("{}{separator}{}", context.name, &self.text[range(name)]);
        context.stage = if context.stage == Stage::Opaque { Stage::Opaque } else { stage };
        (context.function, context.needs, context.twin) = (extent, None, None);
        (context.returns_signed, context.is_in_bounded_loop) = (false, false);
    }

    fn constant(&mut self, name: &Ident, value: &Expr) {
        self.begin_item(name, range(value), Stage::Constant);
        let walk = |this: &mut Self| this.table(|this| this.visit_expr(value));
        // `thread_local!` looks for the word `const`.
        if matches!(value, Expr::Const(_)) { walk(self) } else { self.scoped(range(value), walk) }
    }
}
