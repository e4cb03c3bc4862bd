//! A call of one of the crate's functions: its concrete types, and its source text. Every kind of test
//! makes its calls through a [`Call`].

use super::generics::{self, usual_instance};
use crate::write::api::{Access, Api, Bindings, Function, Home, Param, StandIn, Ty};

/// A function with concrete types for all of its generic parameters.
#[derive(Clone)]
pub struct Call<'a> {
    /// The function's index in the API.
    pub index: usize,
    pub function: &'a Function,
    pub owner: Option<Ty>,
    pub params: Vec<Param>,
    pub output: Ty,
    bindings: Bindings,
}

impl<'a> Call<'a> {
    /// The function number `index`, with `bindings` for some of its generic parameters and a guess
    /// for the others.
    pub fn new(api: &'a Api, index: usize, mut bindings: Bindings) -> Self {
        let function = &api.functions[index];

        let inputs =
            function.owner().into_iter().chain(function.params.iter().map(|param| &param.ty));
        for part in inputs.flat_map(Ty::parts) {
            if let Some(definition) = part.local() {
                part.unify(&usual_instance(api, definition), &mut bindings);
            }
        }
        let bindings = generics::completed(api, &function.generics, bindings);
        let concrete = |ty: &Ty| api.substitute(ty, &bindings);
        let params = function
            .params
            .iter()
            .map(|param| Param { name: param.name.clone(), ty: concrete(&param.ty) });
        Self {
            index,
            function,
            owner: function.owner().map(concrete),
            params: params.collect(),
            output: concrete(&function.output),
            bindings,
        }
    }

    /// The type of `self`, or `None` if the function is no method.
    pub fn receiver(&self) -> Option<&Ty> {
        self.function.receiver().map(|_| &self.params[0].ty)
    }

    /// The parameters other than `self`.
    pub fn arguments(&self) -> &[Param] {
        &self.params[usize::from(self.receiver().is_some())..]
    }

    /// Whether the function reads text, bytes or a reader. A buffer that it fills does not count, and nor
    /// does a list of generic elements for which `u8` was chosen.
    pub fn takes_input(&self) -> bool {
        let is_read = |ty: &Ty| {
            ty.access() != Some(Access::Mutable) || *ty.referent() == Ty::StandIn(StandIn::Reader)
        };
        let is_generic_list = |declared: &Ty| match declared.referent() {
            param @ Ty::Param(_) => self.function.generics.bounds.iter().any(|(ty, bound)| {
                let is_of_bytes = bound.associated("Item").is_some_and(|item| item.is("u8"));
                ty.referent() == param && bound.name.last() == "IntoIterator" && !is_of_bytes
            }),
            other => other.parts().iter().any(|part| matches!(part, Ty::Param(_))),
        };
        let mut params = self.params.iter().zip(&self.function.params);
        params.any(|(param, declared)| {
            param.ty.input().is_some() && is_read(&param.ty) && !is_generic_list(&declared.ty)
        })
    }

    /// The source text of a call with `args`, or `None` if a test cannot name a type that it needs.
    pub fn spell(&self, api: &Api, args: &[String]) -> Option<String> {
        let Function { name, label, home, generics, is_constant, .. } = self.function;
        let inputs = Vec::from_iter(self.function.params.iter().flat_map(|param| param.ty.parts()));
        let is_inferred = |name: &String| {
            let param = Ty::Param(name.clone());
            let mut of_inputs = generics.bounds.iter().filter(|(ty, _)| inputs.contains(ty));
            inputs.contains(&param)
                || of_inputs.any(|(_, bound)| bound.associated.iter().any(|(_, ty)| *ty == param))
        };
        let own = Vec::from_iter(
            generics.params.iter().filter(|param| param.is_of_function).map(|param| &param.name),
        );
        let mut function = name.clone();
        if !own.iter().all(|name| is_inferred(name)) {
            let spell = |name: &&String| {
                if is_inferred(name) {
                    Some("_".to_owned())
                } else {
                    api.spell(&self.bindings[*name])
                }
            };
            function +=
                &format!("::<{}>", own.iter().map(spell).collect::<Option<Vec<_>>>()?.join(", "));
        }
        let list = |args: &[String]| {
            if *is_constant { String::new() } else { format!("({})", args.join(", ")) }
        };
        let Some(owner) = &self.owner else {
            return Some(format!("{}::{label}{}{}", api.name, &function[name.len()..], list(args)));
        };
        let owner_path = || match owner {
            Ty::Named(path, _)
                if generics
                    .params
                    .iter()
                    .all(|param| param.is_of_function || is_inferred(&param.name))
                    && self
                        .function
                        .owner()?
                        .parts()
                        .iter()
                        .skip(1)
                        .all(|part| matches!(part, Ty::Param(_))) =>
            {
                api.path(path)
            }
            _ => Some(
                api.spell(owner)?.replace("<'_>", "").replace("<'_, ", "<").replacen('<', "::<", 1),
            ),
        };
        Some(match (home, self.function.standard_trait()) {
            (_, Some("FromStr")) => {
                format!("{}.parse::<{}>()", receiver(&args[0]), api.spell(owner)?)
            }
            (_, Some("FromIterator")) => {
                format!("{}.into_iter().collect::<{}>()", args[0], api.spell(owner)?)
            }
            (_, Some("IntoIterator")) if owner.access().is_some() => {
                format!("IntoIterator::into_iter{}", list(args))
            }
            (_, Some("TryFrom")) => format!(
                "<{} as std::convert::TryFrom<_>>::try_from{}",
                api.spell(owner)?,
                list(args)
            ),
            (Home::Trait(_, bound), None) => {
                let bound = Ty::Named(bound.name.clone(), bound.args.clone());
                let bound = api.spell(&api.substitute(&bound, &self.bindings))?;
                format!("<{} as {bound}>::{function}{}", api.spell(owner)?, list(args))
            }
            _ if self.receiver().is_some() => {
                format!("{}.{function}{}", receiver(&args[0]), list(&args[1..]))
            }
            _ => format!("{}::{function}{}", owner_path()?, list(args)),
        })
    }
}

/// `argument` without the borrow that a method call makes by itself.
pub fn receiver(argument: &str) -> &str {
    argument.trim_start_matches("&mut ").trim_start_matches('&')
}
