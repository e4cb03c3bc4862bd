//! Turns the types, bounds and signatures that `syn` has parsed into their resolved forms.

use quote::ToTokens;
use syn::{
    FnArg, GenericArgument, Pat, PathArguments, ReceiverKind, ReturnType, Type, TypeParamBound,
};

use super::inventory::Inventory;
use super::model::{GenericParam, Generics, Param};
use super::scopes::{Namespace, Target, is_in_prelude};
use super::ty::{Access, Bindings, Bound, Name, Ty};

/// The value that a const parameter gets, which is often the capacity of a collection.
pub const SMALL_CONST: &str = "5";
/// Aliases and defaults that nest deeper than this are taken to be unknown types.
const MAX_DEPTH: usize = 16;

/// The place in the source at which syntax is lowered.
#[derive(Clone)]
pub struct Context<'a> {
    inventory: &'a Inventory,
    module: usize,
    /// What the generic parameters in scope stand for. `Self` and names such as `Self::Item` are
    /// among them.
    pub names: Bindings,
    pub generics: Generics,
    depth: usize,
}

impl<'a> Context<'a> {
    pub fn new(inventory: &'a Inventory, module: usize) -> Self {
        Self { inventory, module, names: Bindings::new(), generics: Generics::default(), depth: 0 }
    }

    /// Brings the parameters of `generics` into scope, and adds their bounds. The parameters of a
    /// function get names of their own, since a trait's method may reuse a name of the impl's.
    pub fn declare(&mut self, generics: &syn::Generics, is_of_function: bool) {
        let unique = |ident: &syn::Ident| {
            if is_of_function { format!("fn {ident}") } else { ident.to_string() }
        };
        for ident in param_idents(generics) {
            self.names.insert(ident.to_string(), Ty::Param(unique(ident)));
        }
        for param in &generics.params {
            let (ident, default) = match param {
                syn::GenericParam::Type(param) => {
                    self.add_bounds(&Ty::Param(unique(&param.ident)), &param.bounds);
                    (&param.ident, param.default.as_ref().map(|(_, ty)| self.ty(ty)))
                }
                syn::GenericParam::Const(param) => {
                    let value = if self.ty(&param.ty).is("bool") { "false" } else { SMALL_CONST };
                    (&param.ident, Some(Ty::Const(value.to_owned())))
                }
                syn::GenericParam::Lifetime(_) => continue,
            };
            self.generics.params.push(GenericParam {
                name: unique(ident),
                default,
                is_of_function,
            });
        }
        for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            if let syn::WherePredicate::Type(predicate) = predicate {
                self.add_bounds(&self.ty(&predicate.bounded_ty), &predicate.bounds);
            }
        }
    }

    fn add_bounds<'b>(&mut self, ty: &Ty, bounds: impl IntoIterator<Item = &'b TypeParamBound>) {
        let bounds = self.bounds(bounds);
        self.generics.bounds.extend(bounds.into_iter().map(|bound| (ty.clone(), bound)));
    }

    /// The parameters and the result of a function, whose generics come into scope.
    pub fn signature(&mut self, signature: &syn::Signature) -> (Vec<Param>, Ty) {
        self.declare(&signature.generics, true);
        let params = signature.inputs.iter().map(|input| self.param(input)).collect();
        let output = self.output(&signature.output);
        (params, output)
    }

    fn param(&mut self, input: &FnArg) -> Param {
        let owner = self.names.get("Self").cloned().unwrap_or(Ty::Unknown);
        match input {
            FnArg::Receiver(receiver) => {
                let ty = match &receiver.kind {
                    ReceiverKind::Reference(_, lifetime, mutable) => {
                        Ty::reference(access(lifetime.as_ref(), mutable.is_some()), owner)
                    }
                    ReceiverKind::Typed(_, ty) => self.ty(ty),
                    _ => owner,
                };
                Param { name: "self".to_owned(), ty }
            }
            FnArg::Typed(typed) => {
                let name = match &*typed.pat {
                    Pat::Ident(pattern) => pattern.ident.to_string(),
                    _ => "value".to_owned(),
                };
                let ty = match &*typed.ty {
                    Type::ImplTrait(opaque) => self.anonymous_param(opaque),
                    Type::Reference(reference) => match &*reference.elem {
                        Type::ImplTrait(opaque) => {
                            let access = access(None, reference.mutability.is_some());
                            Ty::reference(access, self.anonymous_param(opaque))
                        }
                        _ => self.ty(&typed.ty),
                    },
                    other => self.ty(other),
                };
                Param { name, ty }
            }
        }
    }

    /// Adds the generic parameter that an `impl Trait` among a function's parameters stands for.
    fn anonymous_param(&mut self, opaque: &syn::TypeImplTrait) -> Ty {
        let name = format!("impl {}", self.generics.params.len());
        let ty = Ty::Param(name.clone());
        self.generics.params.push(GenericParam { name, default: None, is_of_function: false });
        self.add_bounds(&ty, &opaque.bounds);
        ty
    }

    fn output(&self, output: &ReturnType) -> Ty {
        match output {
            ReturnType::Default => Ty::UNIT,
            ReturnType::Type(_, ty) => self.ty(ty),
        }
    }

    pub fn ty(&self, ty: &Type) -> Ty {
        match ty {
            Type::Array(array) => {
                Ty::Array(self.ty(&array.elem).into(), self.constant(&array.len).into())
            }
            Type::FnPtr(pointer) if pointer.abi.is_none() => {
                let params = pointer.inputs.iter().map(|param| self.ty(&param.ty));
                Ty::Closure(params.collect(), self.output(&pointer.output).into())
            }
            Type::Group(group) => self.ty(&group.elem),
            Type::ImplTrait(opaque) => Ty::Erased(self.bounds(&opaque.bounds)),
            Type::Paren(paren) => self.ty(&paren.elem),
            Type::Path(path) => match (&path.qself, path.path.segments.last()) {
                (Some(base), Some(last)) => {
                    Ty::Projection(self.ty(&base.ty).into(), last.ident.to_string())
                }
                _ => self.path(&path.path).unwrap_or(Ty::Unknown),
            },
            Type::Reference(reference) => {
                let access = access(reference.lifetime.as_ref(), reference.mutability.is_some());
                Ty::reference(access, self.ty(&reference.elem))
            }
            Type::Slice(slice) => Ty::Slice(self.ty(&slice.elem).into()),
            Type::TraitObject(object) => Ty::Erased(self.bounds(&object.bounds)),
            Type::Tuple(tuple) => Ty::Tuple(tuple.elems.iter().map(|part| self.ty(part)).collect()),
            _ => Ty::Unknown,
        }
    }

    /// The value of a const argument or of an array's length. A named constant is followed to its
    /// value, since a test may be unable to name it.
    fn constant(&self, value: &impl ToTokens) -> Ty {
        let text = value.to_token_stream().to_string();
        if let Some(param) = self.names.get(&text) {
            return param.clone();
        }
        let path = Vec::from_iter(text.split("::").map(|segment| segment.trim().to_owned()));
        match self.inventory.scopes.resolve(self.module, &path, Namespace::Values) {
            Some((Target::Function(index), _)) => {
                Ty::Const(self.inventory.members[index].piece.body.to_string())
            }
            _ => Ty::Const(text),
        }
    }

    /// The type that `path` names, or `None` if it cannot be resolved.
    fn path(&self, path: &syn::Path) -> Option<Ty> {
        let segments = segments(path);
        if let Some(known) = self.names.get(&segments.join("::")) {
            return Some(known.clone());
        }
        if let [base, name] = &segments[..]
            && let Some(base) = self.names.get(base)
        {
            return Some(Ty::Projection(base.clone().into(), name.clone()));
        }
        let (mut args, _) = self.arguments(path);
        let (target, rest) =
            self.inventory.scopes.resolve(self.module, &segments, Namespace::Types)?;
        if !rest.is_empty() || self.depth > MAX_DEPTH {
            return None;
        }
        match target {
            Target::Definition(index) => {
                let definition = &self.inventory.definitions[index];
                if let syn::Item::Trait(_) = definition.item {
                    return Some(Ty::Erased(vec![self.bound(path)?]));
                }
                let (_, args) = self.apply(definition.module, generics_of(&definition.item)?, args);
                Some(Ty::Named(Name::Local(index), args))
            }
            Target::Alias(index) => {
                let alias = &self.inventory.aliases[index];
                let (inner, _) = self.apply(alias.module, &alias.item.generics, args);
                Some(inner.ty(&alias.item.ty))
            }
            // A module such as `std::str` may be imported under the name of a primitive type.
            Target::Module(_) => Some(Ty::foreign(segments.last()?, [])),
            Target::Foreign(path) => {
                let name = self.foreign_name(&path);
                // Before edition 2021, a trait object needs no `dyn`.
                if matches!(name.standard(), Some("BufRead" | "Read" | "Write")) {
                    return Some(Ty::Erased(vec![Bound { name, args, associated: Vec::new() }]));
                }
                if name.last() != "Result" {
                    return Some(Ty::Named(name, args));
                }
                // Aliases such as `io::Result<T>` and `fmt::Result` leave arguments out.
                args.extend([Ty::UNIT, Ty::Unknown].into_iter().skip(args.len()));
                Some(Ty::foreign("Result", args))
            }
            Target::Function(_) => None,
        }
    }

    /// The context inside an item of `module` that has `generics` and is given `args`, and those
    /// arguments with the defaults added.
    fn apply(&self, module: usize, generics: &syn::Generics, mut args: Vec<Ty>) -> (Self, Vec<Ty>) {
        let mut inner = Self { depth: self.depth + 1, ..Self::new(self.inventory, module) };
        for (position, ident) in param_idents(generics).enumerate() {
            if position == args.len() {
                let of_type = generics.type_params().filter(|param| param.ident == *ident);
                let of_const = generics.const_params().filter(|param| param.ident == *ident);
                let types = of_type.filter_map(|param| Some(inner.ty(&param.default.as_ref()?.1)));
                let values =
                    of_const.filter_map(|param| Some(inner.constant(&param.default.as_ref()?.1)));
                args.push(types.chain(values).next().unwrap_or(Ty::Unknown));
            }
            inner.names.insert(ident.to_string(), args[position].clone());
        }
        (inner, args)
    }

    /// The name of the foreign item at `path`. A single name that is not in the prelude must come
    /// from a glob.
    fn foreign_name(&self, path: &str) -> Name {
        let name = Name::Foreign(path.to_owned());
        if name.standard().is_some_and(is_in_prelude) {
            return Name::Foreign(name.last().to_owned());
        }
        match self.inventory.scopes.foreign_globs(self.module).first() {
            Some(module) if !path.contains("::") => Name::Foreign(format!("{module}::{path}")),
            _ => name,
        }
    }

    /// The arguments of the last segment of `path`, and the associated types that it gives.
    fn arguments(&self, path: &syn::Path) -> (Vec<Ty>, Vec<(String, Ty)>) {
        let mut args = Vec::new();
        let mut associated = Vec::new();
        match path.segments.last().map(|last| &last.arguments) {
            Some(PathArguments::AngleBracketed(list)) => {
                for argument in &list.args {
                    match argument {
                        GenericArgument::Type(ty) => args.push(self.ty(ty)),
                        GenericArgument::Const(value) => args.push(self.constant(value)),
                        GenericArgument::AssocType(pair) => {
                            associated.push((pair.ident.to_string(), self.ty(&pair.ty)));
                        }
                        _ => {}
                    }
                }
            }
            Some(PathArguments::Parenthesized(list)) => {
                args.extend(list.inputs.iter().map(|param| self.ty(&param.ty)));
                associated.push(("Output".to_owned(), self.output(&list.output)));
            }
            _ => {}
        }
        (args, associated)
    }

    fn bounds<'b>(&self, bounds: impl IntoIterator<Item = &'b TypeParamBound>) -> Vec<Bound> {
        let lowered = bounds.into_iter().filter_map(|bound| match bound {
            TypeParamBound::Trait(bound) if bound.maybe.is_none() => self.bound(&bound.path),
            _ => None,
        });
        lowered.collect()
    }

    /// The trait that `path` names, or `None` if it cannot be resolved.
    pub fn bound(&self, path: &syn::Path) -> Option<Bound> {
        let name = match self
            .inventory
            .scopes
            .resolve(self.module, &segments(path), Namespace::Types)?
            .0
        {
            Target::Definition(index) => Name::Local(index),
            Target::Foreign(path) => self.foreign_name(&path),
            _ => return None,
        };
        let (args, associated) = self.arguments(path);
        Some(Bound { name, args, associated })
    }
}

/// The generics of a struct, an enum, a union or a trait. `None` for any other item.
pub fn generics_of(item: &syn::Item) -> Option<&syn::Generics> {
    match item {
        syn::Item::Struct(item) => Some(&item.generics),
        syn::Item::Enum(item) => Some(&item.generics),
        syn::Item::Union(item) => Some(&item.generics),
        syn::Item::Trait(item) => Some(&item.generics),
        _ => None,
    }
}

/// The names of the type and const parameters of `generics`, in order.
pub fn param_idents(generics: &syn::Generics) -> impl Iterator<Item = &syn::Ident> {
    generics.params.iter().filter_map(|param| match param {
        syn::GenericParam::Type(param) => Some(&param.ident),
        syn::GenericParam::Const(param) => Some(&param.ident),
        syn::GenericParam::Lifetime(_) => None,
    })
}

/// The names in `path`. A leading `::` is an empty first name.
fn segments(path: &syn::Path) -> Vec<String> {
    let names = path.segments.iter().map(|segment| segment.ident.to_string());
    path.leading_colon.iter().map(|_| String::new()).chain(names).collect()
}

fn access(lifetime: Option<&syn::Lifetime>, is_mutable: bool) -> Access {
    match lifetime {
        _ if is_mutable => Access::Mutable,
        Some(lifetime) if lifetime.ident == "static" => Access::Static,
        _ => Access::Shared,
    }
}
