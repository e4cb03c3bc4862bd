//! Adds to the [`Graph`] the calls whose callee no path names: those through an import inside a
//! function, through a trait of a dependency, and through a conversion whose types are inferred.

use std::collections::BTreeSet;

use super::{CONVERSIONS, Conversion, Graph};
use crate::write::api::inventory::Inventory;
use crate::write::api::mentions::Mention;
use crate::write::api::model::Effect;
use crate::write::api::scopes::{Namespace, Target};

impl Graph<'_> {
    /// Records a use of every item that has one of the names in `found`. An import inside a function is not
    /// resolved, so any name there may stand for any item.
    pub(super) fn add_by_name(&mut self, node: usize, module: usize, found: &[Mention]) {
        let paths = found.iter().filter_map(|mention| match mention {
            Mention::Path(path) => Some(path),
            Mention::Method(_) | Mention::Try => None,
        });
        let names = BTreeSet::from_iter(paths.clone().flatten());
        let Inventory { members, definitions, scopes, .. } = self.inventory;
        let members = members.iter().enumerate().filter(|(index, member)| {
            names.contains(&member.name) && !self.is_called_unseen(*index)
        });
        let definitions =
            definitions.iter().enumerate().filter(|(_, own)| names.contains(&own.piece.name()));
        let used = Vec::from_iter(
            members
                .map(|(index, _)| index)
                .chain(definitions.map(|(index, _)| self.node_of(index))),
        );
        self.uses[node].extend(used);
        // A grouped import, as in `use std::env::{set_var}`, splits its paths up.
        for module in ["env", "io", "thread"]
            .into_iter()
            .filter(|module| names.iter().any(|name| name == module))
        {
            self.note(
                node,
                names.iter().find_map(|item| self.of_path(&format!("{module}::{item}"))),
            );
        }
        for path in BTreeSet::from_iter(paths) {
            match scopes.resolve(module, path, Namespace::Types) {
                Some((Target::Module(imported), _)) => self.add_mentions(node, imported, found),
                Some((Target::Foreign(name), _)) => self.note(node, self.of_path(&name)),
                _ => {}
            }
        }
    }

    /// Gives an effect to each caller of a method in a module that imports a trait of a dependency with
    /// side effects. An import is taken to be of a trait if no code names it.
    pub(super) fn add_extension_traits(&mut self) {
        let Inventory { members, scopes, .. } = self.inventory;
        let is_named = |import: &str| {
            self.foreign_items.iter().any(|item| {
                item.strip_prefix(import)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
            })
        };
        let is_effectful_trait = |import: &String| {
            let is_capitalized =
                import.rsplit("::").next().is_some_and(|name| name.starts_with(char::is_uppercase));
            is_capitalized && self.of_path(import) == Some(Effect::Dependency) && !is_named(import)
        };
        let mut modules = BTreeSet::from_iter(members.iter().map(|member| member.module));
        modules.retain(|&module| scopes.foreign_imports(module).iter().any(is_effectful_trait));
        for caller in std::mem::take(&mut self.method_callers) {
            if members.get(caller).is_some_and(|member| modules.contains(&member.module)) {
                self.note(caller, Some(Effect::Dependency));
            }
        }
    }

    /// Gives the effect of a conversion to each member that may call it without naming its types, as
    /// `load(text.into())` does. Returns whether any member has gained an effect.
    pub(super) fn add_inferred_conversions(&mut self) -> bool {
        let conversions = CONVERSIONS.iter().filter_map(|name| self.methods.get(name)).flatten();
        let mut gained = Vec::new();
        for &callee in conversions.filter(|callee| !self.effectful_signatures.contains(callee)) {
            let Some(effect) = self.effects[callee] else { continue };
            let types = self.header_types(callee);
            let names_type = |node: &usize| types.iter().any(|ty| self.uses[*node].contains(ty));
            let callers = self.converters.iter().filter(|(node, conversion)| {
                self.effects[*node].is_none()
                    && (*conversion == Conversion::Named || self.owner(callee).is_some())
                    && self.uses[*node].iter().chain([node]).any(names_type)
            });
            gained.extend(callers.map(|&(node, _)| (node, effect)));
        }
        for &(node, effect) in &gained {
            self.note(node, Some(effect));
        }
        !gained.is_empty()
    }
}
