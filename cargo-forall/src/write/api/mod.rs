//! Reads the public API of a library from the compiler's expansion of it, in which macros are
//! expanded, `cfg`s are applied and all modules are inline. The command calls [`read`] once for each
//! package.

mod docs;
mod effects;
mod functions;
mod inventory;
mod lower;
mod mentions;
mod model;
mod pieces;
mod scopes;
mod ty;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow};
use cargo_metadata::Edition;

pub use lower::SMALL_CONST;
pub use model::{Api, Ban, Function, Generics, Home, Impl, Param, Variant};
pub use ty::{Access, Bindings, Bound, Input, Name, StandIn, Ty};

use crate::discover::{self, tokens};
use effects::{Graph, Header};
use functions::Collector;
use inventory::{Inventory, Parent};
use lower::Context;
use model::Definition;
use scopes::Target;

/// The expanded source of a library, and what else is needed to understand it.
pub struct Expansion {
    /// The name by which a test refers to the library.
    pub name: String,
    pub edition: Edition,
    pub text: String,
    /// The names of the dependencies that may have side effects.
    pub effectful_dependencies: BTreeSet<String>,
}

pub fn read(expansion: &Expansion) -> Result<Api> {
    discover::on_a_deep_stack(|| {
        let tokens = tokens::lex(&expansion.text).map_err(|error| {
            anyhow!("cannot parse the expansion of `{}`: {error}", expansion.name)
        })?;
        Ok(resolve(&Inventory::of(tokens, expansion.edition == Edition::E2015), expansion))
    })?
}

fn resolve(inventory: &Inventory, expansion: &Expansion) -> Api {
    let mut paths = inventory.scopes.public_paths();
    // A hidden item stays hidden when it is exported again.
    paths.retain(|target, _| match *target {
        Target::Function(index) => !inventory::is_hidden(&inventory.members[index].piece),
        Target::Definition(index) => !inventory::is_hidden(&inventory.definitions[index].piece),
        _ => true,
    });
    let (contexts, headers): (Vec<_>, Vec<_>) =
        (0..inventory.impls.len()).map(|index| header(inventory, index)).unzip();
    let graph = Graph::of(inventory, &headers, &expansion.effectful_dependencies);
    let blocks = || inventory.impls.iter().zip(&contexts).zip(&headers);
    let impls = blocks().filter_map(|((block, context), (owner, bound))| {
        Some(Impl {
            generics: context.generics.clone(),
            owner: owner.clone(),
            bound: bound.clone()?,
            is_derived: docs::has(&block.item.attrs, "automatically_derived"),
            may_round: tokens::mentions(&block.piece.body, &["f32", "f64", "precision"])
                || block.piece.body.to_string().contains(":."),
            can_take_many: block.piece.defines_any(&["nth", "count", "last", "fold"]),
        })
    });
    let definitions =
        (0..inventory.definitions.len()).map(|index| definition(inventory, index, &paths, &graph));
    let mut api = Api {
        name: expansion.name.clone(),
        definitions: definitions.collect(),
        impls: impls.collect(),
        functions: Vec::new(),
        has_unsafe_container: blocks().any(|((block, context), (_, bound))| {
            bound.is_none()
                && !context.generics.params.is_empty()
                && tokens::mentions(&block.piece.body, &["unsafe"])
        }),
        unread: inventory.unread,
    };
    let mut collector =
        Collector { inventory, api: &api, paths: &paths, graph: &graph, functions: Vec::new() };
    collector.add_free_functions();
    // Inherent impls go first, so that their methods keep their labels. Impls for text go before
    // others, since a trait's method is added only once for the types of other crates.
    let mut order = Vec::from_iter(0..headers.len());
    order.sort_by_key(|&index| (headers[index].1.is_some(), headers[index].0.input().is_none()));
    for index in order {
        let (owner, bound) = &headers[index];
        collector.add_impl(index, &contexts[index], owner, bound.as_ref());
    }
    api.functions = collector.functions;
    api
}

/// The context inside the impl number `index`, and its type and trait.
fn header(inventory: &Inventory, index: usize) -> (Context<'_>, Header) {
    let block = &inventory.impls[index];
    let mut context = Context::new(inventory, block.module);
    context.declare(&block.item.generics, false);
    let owner = context.ty(&block.item.self_ty);
    context.names.insert("Self".to_owned(), owner.clone());
    let unresolved = || Bound {
        name: Name::Foreign("?::?".to_owned()),
        args: Vec::new(),
        associated: Vec::new(),
    };
    let mut bound =
        block.item.trait_.as_ref().map(|(path, _)| context.bound(path).unwrap_or_else(unresolved));
    for (_, member) in inventory.members_of(Parent::Impl(index)) {
        if let (Some(bound), "type") = (&mut bound, member.piece.keyword)
            && let Some(item) = member.piece.parse::<syn::ImplItemType>()
        {
            let ty = context.ty(&item.ty);
            context.names.insert(format!("Self::{}", member.name), ty.clone());
            bound.associated.push((member.name.clone(), ty));
        }
    }
    (context, (owner, bound))
}

fn definition(
    inventory: &Inventory,
    index: usize,
    paths: &BTreeMap<Target, String>,
    graph: &Graph,
) -> Definition {
    let placed = &inventory.definitions[index];
    let mut context = Context::new(inventory, placed.module);
    let generics = lower::generics_of(&placed.item);
    generics.into_iter().for_each(|generics| context.declare(generics, false));
    let params = context.generics.params.iter().map(|param| Ty::Param(param.name.clone()));
    context.names.insert("Self".to_owned(), Ty::Named(Name::Local(index), params.collect()));
    let variant = |name: Option<&syn::Ident>, attrs: &[syn::Attribute], all: &syn::Fields| {
        let is_public = |field: &syn::Field| {
            (name.is_some() || matches!(field.vis, syn::Visibility::Public(_)))
                && !docs::is_hidden(&field.attrs)
        };
        let public = all.iter().enumerate().filter(|(_, field)| is_public(field));
        let fields = Vec::from_iter(public.map(|(position, field)| Param {
            name: field.ident.as_ref().map_or(position.to_string(), ToString::to_string),
            ty: context.ty(&field.ty),
        }));
        let is_open = fields.len() == all.len()
            && !docs::has(attrs, "non_exhaustive")
            && !docs::has(attrs, "deprecated");
        Variant {
            name: name.map(ToString::to_string),
            fields,
            is_open,
            is_unit: matches!(all, syn::Fields::Unit),
        }
    };
    let variants = match &placed.item {
        syn::Item::Struct(item) => vec![variant(None, &item.attrs, &item.fields)],
        syn::Item::Enum(item) => {
            let shown = item.variants.iter().filter(|own| !docs::is_hidden(&own.attrs));
            shown.map(|own| variant(Some(&own.ident), &own.attrs, &own.fields)).collect()
        }
        _ => Vec::new(),
    };
    Definition {
        path: paths.get(&Target::Definition(index)).cloned(),
        lifetimes: generics.map_or(0, |generics| generics.lifetimes().count()),
        variants,
        usual_instance: Default::default(),
        has_effect: graph.of_definition(index).is_some(),
        generics: context.generics,
    }
}
