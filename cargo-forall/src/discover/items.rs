//! The finder's implementation of syn's visitor. It walks the items down to the bodies of functions
//! and the values of constants, and hands those to the other files of this module.

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Block, Expr, Ident, ImplItem, Item, TraitItem, Type};

use super::file_context::{Evaluation, FileContext, FileKind};
use super::finder::Finder;
use super::generators::Candidate;
use super::modules::{Link, Module, Name};
use super::names::{Declaration, Segments};
use super::operators::MinPrecedence;
use super::tokens::{Outline, range};
use super::{attributes, generators};

impl<'ast> Visit<'ast> for Finder<'_> {
    fn visit_item(&mut self, item: &'ast Item) {
        let outline = Outline::of(item);
        if !outline.has(attributes::is_test) {
            let modules = self.module_path();
            let declarations = Declaration::all_of(item).into_iter();
            self.found
                .declarations
                .extend(declarations.map(|declaration| (modules.clone(), declaration)));
        }
        self.enter(&outline, |this| match item {
            Item::Fn(item) => this.function(&item.attrs, &item.sig, &item.block),
            Item::Const(item) => this.constant(&item.ident, &item.expr),
            Item::Static(item) => this.constant(&item.ident, &item.expr),
            Item::Impl(item) => {
                this.note_candidate(outline.code.clone(), generators::paths_of_impl(item));
                let name = match &*item.self_ty {
                    Type::Path(ty) => {
                        ty.path.segments.last().map_or(0..0, |segment| range(&segment.ident))
                    }
                    ty => range(ty),
                };
                this.context.name = this.text[name].to_owned();
                for item in &item.items {
                    this.visit_impl_item(item);
                }
            }
            Item::Trait(item) => {
                this.context.name = this.text[range(&item.ident)].to_owned();
                for item in &item.items {
                    this.visit_trait_item(item);
                }
            }
            Item::Mod(item)
                if !item.attrs.iter().any(|attribute| attributes::is_test(&attribute.meta)) =>
            {
                let name = Name::new(&item.ident, &outline.attributes);
                let Some((_, items)) = &item.content else {
                    return this
                        .link(Link::Mod(this.context.modules.clone(), name), FileKind::Items);
                };
                this.context.modules.push(name);
                for item in items {
                    this.visit_item(item);
                }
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
                if let Some(body) = &item.default {
                    this.function(&item.attrs, &item.sig, body);
                }
            }
            TraitItem::Const(item) => {
                if let Some((_, value)) = &item.default {
                    this.constant(&item.ident, value);
                }
            }
            _ => {}
        });
    }

    fn visit_block(&mut self, block: &'ast Block) {
        self.block(&[], block);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.code_macro(call);
    }

    fn visit_expr(&mut self, expr: &'ast Expr) {
        self.expression(expr, MinPrecedence::FREE);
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

    // Expressions inside attributes, types and patterns are not code that runs, and so are not
    // visited.
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}
    fn visit_generic_argument(&mut self, _: &'ast syn::GenericArgument) {}
    fn visit_pat(&mut self, _: &'ast syn::Pat) {}
    fn visit_type(&mut self, _: &'ast Type) {}
}

impl Finder<'_> {
    /// The names of the inline modules around the code that is being visited.
    fn module_path(&self) -> Segments {
        self.context.modules.iter().map(|module| module.name.clone()).collect()
    }

    /// Records that the item at `range` only generates test data if one of `paths` leads to a library.
    pub(super) fn note_candidate(
        &mut self,
        range: Range<usize>,
        paths: Vec<(Segments, &'static [&'static str])>,
    ) {
        self.found.candidates.push(Candidate { range, modules: self.module_path(), paths });
    }

    /// Records that the file continues in another one, through `mod name;` or `include!`.
    pub(super) fn link(&mut self, link: Link, form: FileKind) {
        let file_context = FileContext { skip: self.context.skip, form };
        self.found.modules.push(Module { link, file_context });
    }

    /// Resets the context for a function or a constant with this name and byte range. An item
    /// inherits nothing from the code around it, except that it stays opaque inside opaque code.
    pub(super) fn begin_item(
        &mut self,
        name: &Ident,
        extent: Range<usize>,
        evaluation: Evaluation,
    ) {
        let context = &mut self.context;
        let separator = if context.name.is_empty() { "" } else { "::" };
        context.name = format!("{}{separator}{}", context.name, &self.text[range(name)]);
        context.evaluation =
            if context.evaluation == Evaluation::Opaque { Evaluation::Opaque } else { evaluation };
        context.function = extent;
        context.needs = None;
        context.fast_path = None;
        context.returns_signed = false;
        context.is_in_bounded_loop = false;
    }

    /// Visits the value of a `const` or a `static`.
    fn constant(&mut self, name: &Ident, value: &Expr) {
        self.begin_item(name, range(value), Evaluation::CompileTime);
        let walk = |this: &mut Self| {
            let first = this.found.hooks.len();
            this.visit_expr(value);
            this.sample_literals(first);
        };
        // `thread_local!` looks for the word `const` at the start of a value, so no marker may go
        // before it.
        if matches!(value, Expr::Const(_)) { walk(self) } else { self.scoped(range(value), walk) }
    }
}
