//! Works out which functions and types may have a side effect, so that no property calls them.
//!
//! The call graph is built from names alone, and errs towards effects: a call of a method counts as
//! a call of every method of that name. The compiler calls the methods of standard traits unseen,
//! so an effect in one of those counts for every function that mentions its type.

mod inferred;
mod system;

use std::collections::{BTreeSet, HashMap};

use super::inventory::{Inventory, Parent};
use super::mentions::{self, Mention};
use super::model::Effect;
use super::scopes::{Namespace, Target, is_in_prelude};
use super::ty::{Bound, Name, Ty};
use crate::discover::tokens;

pub use system::ADDRESSES;

/// The methods through which a `From` or a `TryFrom` is called.
const CONVERSIONS: [&str; 4] = ["from", "into", "try_from", "try_into"];

/// The type that an impl is for, and its trait unless it is an inherent impl.
pub type Header = (Ty, Option<Bound>);

/// A way in which code calls an impl of `From` or the like.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Conversion {
    /// The code calls one of the [`CONVERSIONS`].
    Named,
    /// The code has a `?`, which converts an error.
    OfError,
}

/// The calls and uses between the items of a crate. Its nodes are the members of the inventory,
/// followed by the definitions.
pub struct Graph<'a> {
    inventory: &'a Inventory,
    headers: &'a [Header],
    /// The names of the dependencies that may have side effects.
    dependencies: &'a BTreeSet<String>,
    /// The members of impls and traits, by name.
    methods: HashMap<&'a str, Vec<usize>>,
    /// The aliases that are being followed. Meeting one again is a cycle.
    open_aliases: Vec<usize>,
    /// The nodes that name `Path` or `PathBuf`, so that a method may be one of theirs.
    path_users: BTreeSet<usize>,
    /// The paths of the items of other crates that the crate's code names.
    foreign_items: BTreeSet<String>,
    /// The members that call a method.
    method_callers: BTreeSet<usize>,
    /// The members that may convert a value, each with the way in which it does.
    converters: BTreeSet<(usize, Conversion)>,
    /// The members whose signature has an effect, so that their callers have one anyway.
    effectful_signatures: BTreeSet<usize>,
    uses: Vec<BTreeSet<usize>>,
    effects: Vec<Option<Effect>>,
}

impl<'a> Graph<'a> {
    /// Builds the graph. `headers` has an entry for each impl of the inventory.
    pub fn of(
        inventory: &'a Inventory,
        headers: &'a [Header],
        dependencies: &'a BTreeSet<String>,
    ) -> Self {
        let nodes = inventory.members.len() + inventory.definitions.len();
        let mut methods = HashMap::<_, Vec<_>>::new();
        for (index, member) in inventory.members.iter().enumerate() {
            if !matches!(member.parent, Parent::Module | Parent::ExternBlock) {
                methods.entry(member.name.as_str()).or_default().push(index);
            }
        }
        let uses = vec![BTreeSet::new(); nodes];
        let pieces = inventory.members.iter().map(|member| &member.piece);
        let names_path = |code| tokens::mentions(code, &["Path", "PathBuf"]);
        let path_users = pieces
            .chain(inventory.definitions.iter().map(|definition| &definition.piece))
            .enumerate()
            .filter(|(_, piece)| names_path(&piece.head) || names_path(&piece.body))
            .map(|(node, _)| node)
            .collect();
        let mut graph = Self {
            inventory,
            headers,
            dependencies,
            methods,
            open_aliases: Vec::new(),
            path_users,
            foreign_items: BTreeSet::new(),
            method_callers: BTreeSet::new(),
            converters: BTreeSet::new(),
            effectful_signatures: BTreeSet::new(),
            uses,
            effects: vec![None; nodes],
        };
        for index in 0..inventory.members.len() {
            graph.add_member(index);
        }
        for (index, definition) in inventory.definitions.iter().enumerate() {
            if definition.piece.keyword != "trait" {
                let mut found = Vec::new();
                mentions::scan(definition.piece.head.clone(), &mut found);
                mentions::scan(definition.piece.body.clone(), &mut found);
                graph.add_mentions(graph.node_of(index), definition.module, &found);
            }
        }
        graph.add_extension_traits();
        graph.spread();
        while graph.add_inferred_conversions() {
            graph.spread();
        }
        graph
    }

    /// An effect that the member with this index may have, or `None` if it has none.
    pub fn of_member(&self, index: usize) -> Option<Effect> {
        self.effects[index]
    }

    /// An effect that a value of the definition with this index may have, or `None` if it has none.
    pub fn of_definition(&self, index: usize) -> Option<Effect> {
        self.effects[self.node_of(index)]
    }

    /// Whether any code of the crate has an effect.
    pub fn has_any(&self) -> bool {
        self.effects.iter().any(Option::is_some)
    }

    /// The members that the member `index` seems to call: free functions, and those of its own type.
    pub fn near_callees(&self, index: usize) -> impl Iterator<Item = usize> {
        let members =
            self.uses[index].iter().copied().filter(|&node| node < self.inventory.members.len());
        members.filter(move |&node| {
            self.inventory.members[node].parent == Parent::Module
                || self.owner(node) == self.owner(index)
        })
    }

    fn node_of(&self, definition: usize) -> usize {
        self.inventory.members.len() + definition
    }

    /// The definition whose impl holds the member `node`, or `None` if there is none.
    fn owner(&self, node: usize) -> Option<usize> {
        let Parent::Impl(index) = self.inventory.members.get(node)?.parent else { return None };
        self.headers[index].0.referent().local()
    }

    /// Whether the member `node` implements a trait of another crate for a type of this one.
    fn is_called_unseen(&self, node: usize) -> bool {
        let Parent::Impl(index) = self.inventory.members[node].parent else { return false };
        let is_foreign = |bound: &Bound| matches!(bound.name, Name::Foreign(_));
        self.owner(node).is_some() && self.headers[index].1.as_ref().is_some_and(is_foreign)
    }

    /// The nodes of the crate's types in the header of the impl that holds the member `node`. The list
    /// is empty unless that is an impl of a trait of another crate.
    fn header_types(&self, node: usize) -> Vec<usize> {
        let Parent::Impl(index) = self.inventory.members[node].parent else { return Vec::new() };
        let (owner, Some(Bound { name: Name::Foreign(_), args, .. })) = &self.headers[index] else {
            return Vec::new();
        };
        let parts = args.iter().chain([owner]).flat_map(Ty::parts);
        parts.filter_map(|part| Some(self.node_of(part.local()?))).collect()
    }

    fn add_member(&mut self, index: usize) {
        let member = &self.inventory.members[index];
        let mut found = Vec::new();
        mentions::scan(member.piece.head.clone(), &mut found);
        self.add_mentions(index, member.module, &found);
        if self.effects[index].is_some() {
            self.effectful_signatures.insert(index);
        }
        if member.parent == Parent::ExternBlock {
            self.effects[index] = Some(Effect::ForeignCode);
        }
        mentions::scan(member.piece.body.clone(), &mut found);
        let is_conversion = CONVERSIONS.contains(&member.name.as_str());
        if let Some(owner) = self.owner(index).map(|owner| self.node_of(owner)) {
            self.uses[index].insert(owner);
            if self.is_called_unseen(index) && !is_conversion {
                self.uses[owner].insert(index);
            }
        } else if !is_conversion {
            for user in self.header_types(index) {
                self.uses[user].insert(index);
            }
        }
        if let Parent::Trait(_) = member.parent {
            found.push(Mention::Method(member.name.clone()));
        }
        self.add_mentions(index, member.module, &found);
        if tokens::mentions(&member.piece.body, &["use"]) {
            self.add_by_name(index, member.module, &found);
        }
    }

    fn add_mentions(&mut self, node: usize, module: usize, found: &[Mention]) {
        let mut converts = false;
        for mention in found {
            let last = match mention {
                Mention::Try => {
                    self.converters.insert((node, Conversion::OfError));
                    continue;
                }
                Mention::Method(name) => {
                    self.method_callers.insert(node);
                    self.note(node, self.may_be_of_path(node, name).then_some(Effect::Files));
                    self.add_method(node, name, None);
                    name
                }
                Mention::Path(path) => {
                    self.add_path(node, module, path);
                    &path[path.len() - 1]
                }
            };
            converts |= CONVERSIONS.contains(&last.as_str());
        }
        if converts {
            self.converters.insert((node, Conversion::Named));
            let conversions =
                CONVERSIONS.iter().filter_map(|name| self.methods.get(name)).flatten();
            let is_mentioned = |owner| self.uses[node].contains(&self.node_of(owner));
            let reached =
                conversions.filter(|&&callee| self.owner(callee).is_some_and(is_mentioned));
            let reached = Vec::from_iter(reached.copied());
            self.uses[node].extend(reached);
        }
    }

    /// Whether the method `name` that `node` calls may be one with which a `Path` uses the file system. If the
    /// crate has a method of that name too, the caller or its type must name a path.
    fn may_be_of_path(&self, node: usize, name: &str) -> bool {
        let mut caller = [node].into_iter().chain(self.owner(node).map(|ty| self.node_of(ty)));
        system::is_of_path(name)
            && match self.methods.contains_key(name) {
                true => caller.any(|node| self.path_users.contains(&node)),
                false => !self.path_users.is_empty(),
            }
    }

    /// Records a call of the method `name`. If `owner` has such a method, no other is meant.
    fn add_method(&mut self, node: usize, name: &str, owner: Option<usize>) {
        let named = self.methods.get(name).into_iter().flatten().copied();
        let (own, others): (Vec<_>, Vec<_>) =
            named.partition(|&callee| owner.is_some() && self.owner(callee) == owner);
        let callees = if own.is_empty() {
            others.into_iter().filter(|&callee| !self.is_called_unseen(callee)).collect()
        } else {
            own
        };
        if callees.is_empty() {
            self.note(node, system::of_method(name));
        }
        self.uses[node].extend(callees);
    }

    fn add_path(&mut self, node: usize, module: usize, path: &[String]) {
        if let [first, name, ..] = path
            && first == "Self"
        {
            return self.add_method(node, name, self.owner(node));
        }
        let scopes = &self.inventory.scopes;
        for namespace in [Namespace::Types, Namespace::Values] {
            match scopes.resolve(module, path, namespace) {
                Some((Target::Function(callee), _)) => drop(self.uses[node].insert(callee)),
                Some((Target::Definition(index), rest)) => {
                    let used = self.node_of(index);
                    self.uses[node].insert(used);
                    rest.iter().for_each(|name| self.add_method(node, name, Some(index)));
                }
                Some((Target::Alias(index), rest)) if !self.open_aliases.contains(&index) => {
                    let alias = &self.inventory.aliases[index];
                    let mut found = Vec::new();
                    mentions::scan(quote::ToTokens::to_token_stream(&alias.item.ty), &mut found);
                    self.open_aliases.push(index);
                    self.add_mentions(node, alias.module, &found);
                    self.open_aliases.pop();
                    rest.iter().for_each(|name| self.add_method(node, name, None));
                }
                Some((Target::Foreign(foreign), _)) if path.len() > 1 || foreign.contains("::") => {
                    self.note(node, self.of_path(&foreign));
                    if let Some((owner, name)) = foreign.rsplit_once("::") {
                        self.add_foreign_function(node, owner, name);
                    }
                    self.foreign_items.insert(foreign);
                }
                Some((Target::Foreign(name), _)) if !is_in_prelude(&name) => {
                    for glob in scopes.foreign_globs(module) {
                        self.note(node, self.of_path(&format!("{glob}::{name}")));
                    }
                    self.note(node, (name == "asm").then_some(Effect::ForeignCode));
                }
                _ => {}
            }
        }
    }

    /// Records a call of `owner::name`, where the crate does not define `owner`. The function may still be
    /// the crate's, if one of its traits declares it.
    fn add_foreign_function(&mut self, node: usize, owner: &str, name: &str) {
        // A path such as `T::save` starts with a generic parameter.
        if owner.starts_with(char::is_uppercase) && !is_in_prelude(owner) {
            return self.add_method(node, name, None);
        }
        let is_extension = |&callee: &usize| {
            let member = &self.inventory.members[callee];
            match member.parent {
                Parent::Impl(index) => {
                    self.owner(callee).is_none()
                        && self.headers[index]
                            .1
                            .as_ref()
                            .is_some_and(|bound| matches!(bound.name, Name::Local(_)))
                }
                _ => !member.piece.body.is_empty(),
            }
        };
        let callees = Vec::from_iter(
            self.methods.get(name).into_iter().flatten().copied().filter(is_extension),
        );
        self.uses[node].extend(callees);
    }

    fn note(&mut self, node: usize, effect: Option<Effect>) {
        self.effects[node] = self.effects[node].or(effect);
    }

    /// The effect of the item of another crate at `path`, or `None` if it has none. An import inside
    /// a function is not resolved, so the path may lack its `std`.
    fn of_path(&self, path: &str) -> Option<Effect> {
        let segments = Vec::from_iter(path.split("::"));
        let is_c_type = segments[1..].last().is_some_and(|name| name.starts_with("c_"));
        if is_c_type || segments.iter().any(|segment| segment.ends_with("Error")) {
            return None;
        }
        if self.dependencies.contains(segments[0]) {
            return Some(Effect::Dependency);
        }
        system::of_item(&segments)
    }

    /// Gives each node the effect of any node that it uses, directly or not.
    fn spread(&mut self) {
        let mut users = vec![Vec::new(); self.uses.len()];
        for (node, used) in self.uses.iter().enumerate() {
            used.iter().for_each(|&other| users[other].push(node));
        }
        let mut pending =
            Vec::from_iter((0..users.len()).filter(|&node| self.effects[node].is_some()));
        while let Some(node) = pending.pop() {
            for &user in &users[node] {
                if self.effects[user].is_none() {
                    self.effects[user] = self.effects[node];
                    pending.push(user);
                }
            }
        }
    }
}
