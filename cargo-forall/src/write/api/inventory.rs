//! Walks the items of an expanded crate, and lists them by kind with their names declared. Nothing
//! is resolved yet, since a name may be used before it is declared.

use proc_macro2::TokenStream;
use syn::{Attribute, Item, UseTree};

use super::docs;
use super::pieces::{self, Piece};
use super::scopes::{Link, ROOT, Scopes, Target, Visibility};

/// All items of a crate, public or not.
pub struct Inventory {
    pub scopes: Scopes,
    /// The structs, enums, unions and traits.
    pub definitions: Vec<Placed<Item>>,
    pub aliases: Vec<Placed<syn::ItemType>>,
    pub impls: Vec<Placed<syn::ItemImpl>>,
    /// The functions, constants, statics and associated types, wherever they are.
    pub members: Vec<Member>,
    /// The number of types, traits and impls that could not be parsed.
    pub unread: usize,
}

/// A parsed item, with the module that holds it and its tokens.
pub struct Placed<T> {
    pub module: usize,
    pub item: T,
    pub piece: Piece,
}

/// A function, a constant, a static or an associated type.
pub struct Member {
    pub name: String,
    pub module: usize,
    pub parent: Parent,
    pub piece: Piece,
}

/// The item that holds a member.
#[derive(Clone, Copy, PartialEq)]
pub enum Parent {
    Module,
    ExternBlock,
    /// The impl with this index.
    Impl(usize),
    /// The trait with this index among the definitions.
    Trait(usize),
    /// An impl or a trait that could not be parsed.
    Unread,
}

impl Inventory {
    /// Lists the items in `tokens`. `imports_from_root` is true for edition 2015.
    pub fn of(tokens: TokenStream, imports_from_root: bool) -> Self {
        let mut inventory = Self {
            scopes: Scopes::new(imports_from_root),
            definitions: Vec::new(),
            aliases: Vec::new(),
            impls: Vec::new(),
            members: Vec::new(),
            unread: 0,
        };
        inventory.add_all(ROOT, pieces::split(tokens));
        inventory.scopes.resolve_globs();
        inventory
    }

    /// The members of `parent`, each with its index.
    pub fn members_of(&self, parent: Parent) -> impl Iterator<Item = (usize, &Member)> {
        self.members.iter().enumerate().filter(move |(_, member)| member.parent == parent)
    }

    fn add_all(&mut self, module: usize, pieces: Vec<Piece>) {
        for piece in pieces {
            self.add(module, piece);
        }
    }

    fn add(&mut self, module: usize, piece: Piece) {
        let name = piece.name();
        let visibility = visibility(&piece);
        let declare = |scopes: &mut Scopes, target| {
            scopes.declare(module, name.clone(), Link::Item(target), visibility);
        };
        match piece.keyword {
            "" if piece.is_extern_block() => {
                for child in piece.children() {
                    self.add_member(module, Parent::ExternBlock, child);
                }
            }
            "" => {}
            "const" if name == "_" => self.add_all(module, piece.children()),
            "const" | "fn" | "static" => self.add_member(module, Parent::Module, piece),
            "mod" => {
                let inner = self.scopes.add_module(module);
                declare(&mut self.scopes, Target::Module(inner));
                self.add_all(inner, piece.children());
            }
            _ => match piece.parse() {
                Some(Item::Use(item)) => {
                    let prefix = Vec::from_iter(item.leading_colon.map(|_| String::new()));
                    self.add_imports(module, prefix, &item.tree, visibility);
                }
                Some(Item::ExternCrate(item)) => {
                    let target = match name.as_str() {
                        "self" => Target::Module(ROOT),
                        "alloc" | "core" => Target::Foreign("std".to_owned()),
                        _ => Target::Foreign(name.clone()),
                    };
                    let alias = item.rename.map_or(name.clone(), |(_, alias)| alias.to_string());
                    self.scopes.declare(module, alias, Link::Item(target), visibility);
                }
                Some(Item::Type(item)) => {
                    declare(&mut self.scopes, Target::Alias(self.aliases.len()));
                    self.aliases.push(Placed { module, item, piece });
                }
                Some(Item::Impl(item)) => {
                    self.add_members(module, Parent::Impl(self.impls.len()), &piece);
                    self.impls.push(Placed { module, item, piece });
                }
                Some(
                    item @ (Item::Struct(_) | Item::Enum(_) | Item::Union(_) | Item::Trait(_)),
                ) => {
                    declare(&mut self.scopes, Target::Definition(self.definitions.len()));
                    if piece.keyword == "trait" {
                        self.add_members(module, Parent::Trait(self.definitions.len()), &piece);
                    }
                    self.definitions.push(Placed { module, item, piece });
                }
                _ => {
                    self.unread += 1;
                    self.add_members(module, Parent::Unread, &piece);
                }
            },
        }
    }

    fn add_members(&mut self, module: usize, parent: Parent, piece: &Piece) {
        for child in piece.children().into_iter().filter(|child| !child.keyword.is_empty()) {
            self.add_member(module, parent, child);
        }
    }

    fn add_member(&mut self, module: usize, parent: Parent, piece: Piece) {
        let name = piece.name();
        if matches!(parent, Parent::Module | Parent::ExternBlock) {
            let link = Link::Item(Target::Function(self.members.len()));
            self.scopes.declare(module, name.clone(), link, visibility(&piece));
        }
        self.members.push(Member { name, module, parent, piece });
    }

    fn add_imports(
        &mut self,
        module: usize,
        mut path: Vec<String>,
        tree: &UseTree,
        visibility: Visibility,
    ) {
        let (ident, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_imports(module, path, &step.tree, visibility);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_imports(module, path.clone(), tree, visibility);
                }
                return;
            }
            UseTree::Glob(_) => return self.scopes.declare_glob(module, path, visibility),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        if ident != "self" {
            path.push(ident.to_string());
        }
        if let Some(name) = alias.or(path.last().cloned()) {
            // A trait that is imported as `_` gets no public path by that.
            let is_nameless = name == "_" && visibility == Visibility::Public;
            let visibility = if is_nameless { Visibility::Internal } else { visibility };
            self.scopes.declare(module, name, Link::Import(path), visibility);
        }
    }
}

/// The attributes and the visibility with which an item starts. `None` if they cannot be parsed.
pub fn preamble(piece: &Piece) -> Option<(Vec<Attribute>, syn::Visibility)> {
    let parse = |input: syn::parse::ParseStream| {
        let preamble = (input.call(Attribute::parse_outer)?, input.parse()?);
        input.parse::<TokenStream>()?;
        Ok(preamble)
    };
    syn::parse::Parser::parse2(parse, piece.head.clone()).ok()
}

/// Whether an item is `#[doc(hidden)]`, by an attribute before it or at the start of its body.
pub fn is_hidden(piece: &Piece) -> bool {
    let parse_inner = |input: syn::parse::ParseStream| {
        let attrs = input.call(Attribute::parse_inner)?;
        input.parse::<TokenStream>()?;
        Ok(attrs)
    };
    let inner = || syn::parse::Parser::parse2(parse_inner, piece.body.clone());
    preamble(piece).is_some_and(|(attrs, _)| docs::is_hidden(&attrs))
        || piece.keyword == "mod" && inner().is_ok_and(|attrs| docs::is_hidden(&attrs))
}

pub fn visibility(piece: &Piece) -> Visibility {
    match preamble(piece) {
        Some((_, syn::Visibility::Public(_))) if !is_hidden(piece) => Visibility::Public,
        Some((_, syn::Visibility::Inherited)) => Visibility::Private,
        _ => Visibility::Internal,
    }
}
