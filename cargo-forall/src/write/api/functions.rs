//! Lists the public functions, methods and constants of a crate, and decides which of them no
//! property may call.

use std::collections::{BTreeMap, BTreeSet};

use syn::Attribute;

use super::effects::{ADDRESSES, Graph};
use super::inventory::{Inventory, Parent, preamble, visibility};
use super::lower::{Context, generics_of, param_idents};
use super::model::{Api, Assertion, Ban, Function, Home, Param};
use super::scopes::{Target, Visibility};
use super::ty::{Bound, Name, Ty};
use super::{docs, mentions};

/// The standard traits whose functions give a value of one of the crate's types.
const CONSTRUCTING_TRAITS: [&str; 6] =
    ["Default", "From", "FromIterator", "FromStr", "IntoIterator", "TryFrom"];
/// The standard types that name something outside the process.
const RESOURCE_TYPES: &str =
    "Command File OsStr OsString Path PathBuf RawFd TcpStream ToSocketAddrs UdpSocket";
/// The words in a parameter's name that suggest that its text names something outside the process.
const RESOURCE_WORDS: &str =
    "addr address cmd command dir directory file filename folder host path program";

/// Gathers the functions of an API whose definitions are known.
pub struct Collector<'a> {
    pub inventory: &'a Inventory,
    pub api: &'a Api,
    pub paths: &'a BTreeMap<Target, String>,
    pub graph: &'a Graph<'a>,
    pub functions: Vec<Function>,
}

/// Where a function comes from, and what it inherits from there.
struct Origin<'a> {
    context: Context<'a>,
    home: Home,
    label: String,
    /// The index of the member whose code runs. For a trait's method, that may be another member
    /// than the one that declares it.
    code: usize,
}

impl<'a> Collector<'a> {
    pub fn add_free_functions(&mut self) {
        for (index, member) in self.inventory.members_of(Parent::Module) {
            if let Some(path) = self.paths.get(&Target::Function(index)) {
                let context = Context::new(self.inventory, member.module);
                self.add(
                    index,
                    Origin { context, home: Home::Module, label: path.clone(), code: index },
                );
            }
        }
    }

    /// Adds the functions of the impl number `index`, which is for `owner` and has `context` inside it.
    pub fn add_impl(
        &mut self,
        index: usize,
        context: &Context<'a>,
        owner: &Ty,
        bound: Option<&Bound>,
    ) {
        let owner_path =
            self.api.definition_of(owner.referent()).map(|definition| &definition.path);
        if owner_path == Some(&None) || docs::is_hidden(&self.inventory.impls[index].item.attrs) {
            return;
        }
        let owner_path = owner_path.and_then(Option::as_deref);
        if let Some(bound @ Bound { name: Name::Local(_), .. }) = bound {
            return self.add_trait_methods(index, context, owner, bound);
        }
        let Some(owner_path) = owner_path else { return };
        for (code, member) in self.inventory.members_of(Parent::Impl(index)) {
            let mut label = format!("{owner_path}::{}", member.name);
            let home = match bound {
                None if visibility(&member.piece) == Visibility::Public => {
                    Home::Type(owner.clone())
                }
                Some(bound) if CONSTRUCTING_TRAITS.contains(&bound.name.last()) => {
                    let borrowed = Some(owner).filter(|owner| owner.access().is_some());
                    let source = bound
                        .args
                        .first()
                        .or(borrowed)
                        .and_then(|source| self.api.spell(&source.without_params()));
                    label.extend(source.map(|source| format!("({source})")));
                    Home::Trait(owner.clone(), bound.clone())
                }
                _ => continue,
            };
            self.add(code, Origin { context: context.clone(), home, label, code });
        }
    }

    /// Adds the methods that the impl number `index` of one of the crate's traits gives to `owner`.
    /// A method with the same code for several types, or for types of other crates, is added once.
    fn add_trait_methods(
        &mut self,
        index: usize,
        of_impl: &Context<'a>,
        owner: &Ty,
        bound: &Bound,
    ) {
        let Name::Local(trait_index) = bound.name else { return };
        let Some(trait_path) = &self.api.definitions[trait_index].path else { return };
        let definition = &self.inventory.definitions[trait_index];
        let mut context = Context::new(self.inventory, definition.module);
        context.generics = of_impl.generics.clone();
        context.names = of_impl.names.clone();
        let params = generics_of(&definition.item).into_iter().flat_map(param_idents);
        context.names.extend(params.map(ToString::to_string).zip(bound.args.iter().cloned()));
        for (declared, member) in self.inventory.members_of(Parent::Trait(trait_index)) {
            let own = self
                .inventory
                .members_of(Parent::Impl(index))
                .find(|(_, own)| own.name == member.name);
            let owner_path =
                self.api.definition_of(owner).and_then(|definition| definition.path.as_ref());
            let prefix = owner_path.filter(|_| own.is_some()).unwrap_or(trait_path);
            let origin = Origin {
                context: context.clone(),
                home: Home::Trait(owner.clone(), bound.clone()),
                label: format!("{prefix}::{}", member.name),
                code: own.map_or(declared, |(code, _)| code),
            };
            if member.piece.keyword == "fn" && !docs::is_hidden(&self.attrs(declared)) {
                self.add(declared, origin);
            }
        }
    }

    fn attrs(&self, member: usize) -> Vec<Attribute> {
        preamble(&self.inventory.members[member].piece).map(|(attrs, _)| attrs).unwrap_or_default()
    }

    /// Adds the function that the member number `declared` declares, unless its label is taken.
    fn add(&mut self, declared: usize, Origin { mut context, home, label, code }: Origin) {
        let member = &self.inventory.members[declared];
        let mut is_unsafe = false;
        let (params, output) = match member.piece.parse() {
            Some(syn::Item::Fn(item)) => {
                is_unsafe = matches!(item.sig.safety, syn::Safety::Unsafe(_));
                let (params, output) = context.signature(&item.sig);
                let future = |_| Ty::foreign("std::future::Future", [output.clone()]);
                (params, item.sig.asyncness.map(future).unwrap_or(output))
            }
            Some(syn::Item::Const(item)) => (Vec::new(), context.ty(&item.ty)),
            Some(syn::Item::Static(item)) => {
                is_unsafe = matches!(item.mutability, syn::StaticMutability::Mut(_));
                (Vec::new(), context.ty(&item.ty))
            }
            None if member.piece.keyword == "fn" => {
                (vec![Param { name: String::new(), ty: Ty::Unknown }], Ty::Unknown)
            }
            _ => return,
        };
        let mut docs = docs::text(&self.attrs(declared));
        if code != declared {
            docs += &docs::text(&self.attrs(code));
        }
        if let (Home::Trait(..), Parent::Impl(index)) = (&home, self.inventory.members[code].parent)
        {
            docs += &docs::text(&self.inventory.impls[index].item.attrs);
        }
        let mut function = Function {
            name: member.name.clone(),
            label,
            home,
            is_constant: member.piece.keyword != "fn",
            generics: context.generics,
            params,
            output,
            docs,
            ban: None,
            assertions: self.assertions(code),
        };
        function.ban =
            if is_unsafe { Some(Ban::Unsafe) } else { self.ban(&function, declared, code) };
        if self.functions.iter().all(|other| other.label != function.label) {
            self.functions.push(function);
        }
    }

    /// The messages with which the member number `code`, or a function near it that it calls, panics
    /// on purpose.
    fn assertions(&self, code: usize) -> Vec<Assertion> {
        let callees = self.graph.near_callees(code);
        let reached = callees.flat_map(|callee| self.graph.near_callees(callee).chain([callee]));
        let mut found = Vec::new();
        for member in BTreeSet::from_iter(reached) {
            mentions::assertions(self.inventory.members[member].piece.body.clone(), &mut found);
        }
        for assertion in &mut found {
            assertion.is_own = false;
        }
        mentions::assertions(self.inventory.members[code].piece.body.clone(), &mut found);
        found
    }

    /// The reason for which no property may call the safe `function`, or `None` if one may.
    fn ban(&self, function: &Function, declared: usize, code: usize) -> Option<Ban> {
        let owner = function.owner().and_then(|owner| owner.referent().local());
        let of_owner = owner.and_then(|index| preamble(&self.inventory.definitions[index].piece));
        let of_owner = of_owner.map(|(attrs, _)| attrs).unwrap_or_default();
        let words = Vec::from_iter(function.name.split('_'));
        let effect =
            self.graph.of_member(code).or(owner.and_then(|index| self.graph.of_definition(index)));
        // The methods of an unsafe trait are there for the crate's own unsafe code.
        let is_of_unsafe_trait = match self.inventory.members[declared].parent {
            Parent::Trait(index) => {
                matches!(&self.inventory.definitions[index].item, syn::Item::Trait(item) if item.unsafety.is_some())
            }
            _ => false,
        };
        if words.contains(&"unchecked") || is_of_unsafe_trait {
            Some(Ban::Unsafe)
        } else if self.takes_resource(function) {
            Some(Ban::TakesResource)
        } else if let Some(effect) = effect {
            Some(Ban::Effect(effect))
        } else if docs::has(&self.attrs(declared), "deprecated")
            || docs::has(&of_owner, "deprecated")
        {
            Some(Ban::Deprecated)
        } else {
            let panics = docs::mention_panic(&function.docs)
                || docs::mention_panic_of(&docs::text(&of_owner), &function.name)
                || matches!(words[0], "assert" | "expect" | "unwrap")
                    && !words.contains(&"or")
                    && !function.output.is_fallible();
            (panics && !function.is_constant).then_some(Ban::Panics)
        }
    }

    /// Whether `function` takes a path, an address or a command. Text and addresses can do no harm
    /// in a crate that has no side effects at all.
    fn takes_resource(&self, function: &Function) -> bool {
        let is_among = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        let is_resource = |name: &Name| {
            name.standard().is_some_and(|name| {
                is_among(RESOURCE_TYPES, name) || ADDRESSES.contains(&name) && self.graph.has_any()
            })
        };
        let bounds =
            Ty::Erased(function.generics.bounds.iter().map(|(_, bound)| bound.clone()).collect());
        let types = function.params.iter().map(|param| &param.ty).chain([&bounds]);
        let by_type = types.flat_map(Ty::parts).any(|part| match &part {
            Ty::Named(name, _) => is_resource(name),
            Ty::Erased(bounds) => bounds.iter().any(|bound| is_resource(&bound.name)),
            _ => false,
        });
        let by_name = function.params.iter().any(|param| {
            let may_be_text =
                param.ty.input().is_some() || matches!(param.ty.referent(), Ty::Param(_));
            may_be_text
                && param.name.rsplit('_').next().is_some_and(|word| is_among(RESOURCE_WORDS, word))
        });
        by_type || by_name && self.graph.has_any()
    }
}
