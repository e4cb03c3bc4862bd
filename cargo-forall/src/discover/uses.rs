//! Where the names of constants stand in a file, which tells who can see a mutant of one.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Expr, Ident, ImplItem, Item, Visibility};

use super::tokens::{Outline, mentions, range};
use super::{attributes, tokens};

#[derive(Default)]
pub struct Uses {
    /// In order, and apart.
    stretches: Vec<(Range<usize>, Spot)>,
    /// Of each word that could name a constant, even in a string.
    spots: HashMap<String, HashSet<Spot>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    /// The body of the function that ends there.
    Body(usize),
    /// The value of a constant or a static, which only its name leads to.
    Value {
        name: String,
        is_public: bool,
    },
    /// A definition or an import, which gives no other name.
    Naming,
    Tests,
    /// Such as a type, a signature or a macro.
    Elsewhere,
}

impl Uses {
    /// There is no `file` if the tokens are no list of items.
    pub(super) fn of(file: Option<&syn::File>, tokens: TokenStream) -> Self {
        let mut uses = Self::default();
        file.iter().for_each(|file| uses.visit_file(file));
        uses.read(tokens);
        uses
    }

    pub fn at(&self, offset: usize) -> &Spot {
        tokens::at(&self.stretches, offset).unwrap_or(&Spot::Elsewhere)
    }

    pub fn spots(&self, name: &str) -> impl Iterator<Item = &Spot> {
        self.spots.get(name).into_iter().flatten()
    }

    fn read(&mut self, tokens: TokenStream) {
        for token in tokens {
            if let TokenTree::Group(group) = token {
                self.read(group.stream());
                continue;
            }
            let text = token.to_string();
            let start = token.span().byte_range().start;
            // A doc comment has the span of its own text, and uses nothing.
            let is_comment = || token.span().source_text().is_some_and(|it| it.starts_with('/'));
            let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
            // As in the format `{:0WIDTH$}`.
            let words = words.map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit()));
            for word in words.filter(|it| is_in_capitals(it) && !is_comment()) {
                let spot = self.at(start).clone();
                self.spots.entry(word.to_owned()).or_default().insert(spot);
            }
        }
    }

    fn constant(
        &mut self,
        all: &[Attribute],
        visibility: &Visibility,
        ident: &Ident,
        value: &Expr,
    ) {
        let name = ident.to_string();
        let is_public = matches!(visibility, Visibility::Public(_));
        let is_plain =
            !all.iter().any(|it| attributes::may_be_macro(&it.meta)) && !mentions(value, &["impl"]);
        if is_plain && is_in_capitals(&name) {
            self.stretches.extend([
                (range(ident), Spot::Naming),
                (range(value), Spot::Value { name, is_public }),
            ]);
        }
    }
}

fn is_in_capitals(word: &str) -> bool {
    word.starts_with(|it: char| it.is_uppercase() || it == '_')
        && !word.contains(char::is_lowercase)
}

/// The compiler evaluates one for each use of a generic function, whether or not that runs.
fn has_const_block(tokens: TokenStream) -> bool {
    let mut follows_const = false;
    tokens.into_iter().any(|token| {
        let is_const = matches!(&token, TokenTree::Ident(it) if it == "const");
        let follows_const = mem::replace(&mut follows_const, is_const);
        matches!(token, TokenTree::Group(it) if follows_const || has_const_block(it.stream()))
    })
}

impl Visit<'_> for Uses {
    fn visit_item(&mut self, item: &Item) {
        match item {
            _ if Outline::of(item).has(attributes::is_test) => {
                self.stretches.push((range(item), Spot::Tests))
            }
            Item::Use(it) if !mentions(it, &["as"]) => {
                self.stretches.push((range(item), Spot::Naming))
            }
            Item::Const(it) => self.constant(&it.attrs, &it.vis, &it.ident, &it.expr),
            Item::Static(it) => self.constant(&it.attrs, &it.vis, &it.ident, &it.expr),
            // The constants of a trait may be used by code that we never see, and those of a generic type are evaluated for each use.
            Item::Impl(block) if block.trait_.is_none() && block.generics.params.is_empty() => {
                block.items.iter().for_each(|item| match item {
                    ImplItem::Const(it) => self.constant(&it.attrs, &it.vis, &it.ident, &it.expr),
                    _ => self.visit_impl_item(item),
                })
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_block(&mut self, body: &Block) {
        let extent = body.brace_token.span.join().byte_range();
        if !has_const_block(body.to_token_stream()) {
            self.stretches.push((extent.clone(), Spot::Body(extent.end)));
        }
    }

    fn visit_expr(&mut self, _: &Expr) {}
}

#[test]
fn each_use_of_a_name_has_its_spot() {
    let spots = |text: &str| {
        let uses = Uses::of(syn::parse_str(text).ok().as_ref(), text.parse().unwrap());
        Vec::from_iter(uses.spots("N").filter(|it| **it != Spot::Naming).cloned())
    };
    let value = |is_public| Spot::Value { name: "M".to_owned(), is_public };
    for (text, spot) in [
        ("/// Is `N`.\npub const N: u8 = 1; use a::N;", None),
        ("fn f() { N }", Some(Spot::Body(12))),
        ("fn f() { \"{N}\" }", Some(Spot::Body(16))),
        ("fn f() { \"{:0N$}\" }", Some(Spot::Body(19))),
        ("fn f() { (const { N }) }", Some(Spot::Elsewhere)),
        ("impl<T> A<T> { const M: u8 = N; }", Some(Spot::Elsewhere)),
        ("pub(crate) static M: u8 = N;", Some(value(false))),
        ("impl A { pub const M: u8 = N; }", Some(value(true))),
        ("#[cfg(test)] mod tests { fn f() { N } }", Some(Spot::Tests)),
        ("impl T for A { const M: u8 = N; }", Some(Spot::Elsewhere)),
        ("#[used] static M: u8 = N;", Some(Spot::Elsewhere)),
        ("const m: u8 = N;", Some(Spot::Elsewhere)),
        ("fn f() -> [u8; N] { g() }", Some(Spot::Elsewhere)),
        ("use a::N as M;", Some(Spot::Elsewhere)),
        ("macro_rules! m { () => { N } }", Some(Spot::Elsewhere)),
        ("N + 1", Some(Spot::Elsewhere)),
    ] {
        assert_eq!(spots(text), Vec::from_iter(spot), "{text}");
    }
}
