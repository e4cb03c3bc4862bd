//! Infers the `where` clause of a derived impl.
//!
//! Bounds go on type parameters, never on the types of fields. A bound on a field's type would be
//! cyclic for a recursive type, and would expose private types.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{GenericArgument, PathArguments, PathSegment, Type};

use super::ast::{Item, Origin};
use crate::syntax::fragments::ungrouped_type;
use crate::tokens::mentions;

/// Returns the `where` predicates that generating the fields of `item` needs.
pub fn infer(item: &Item, krate: &TokenStream) -> Vec<TokenStream> {
    let params = item.generics.type_params().map(|param| &param.ident).collect();
    let mut inference = Inference { params, predicates: Vec::new() };
    let arbitrary = quote!(#krate::Arbitrary);
    for field in item.variants.iter().flat_map(|variant| &variant.fields) {
        match &field.origin {
            Origin::Arbitrary => inference.require(&field.ty, &arbitrary),
            Origin::Default if inference.is_param(&field.ty) => {
                inference.require(&field.ty, &quote!(::core::default::Default));
            }
            // A strategy needs `Arbitrary` only if it calls `any`.
            Origin::Strategy(strategy) if mentions(strategy.source(), &|ident| ident == "any") => {
                inference.require(&field.ty, &arbitrary);
            }
            Origin::Default | Origin::Strategy(_) => {}
        }
    }
    inference.predicates
}

/// The type parameters of a derived type, and the predicates on them that have been found so far.
struct Inference<'a> {
    params: Vec<&'a Ident>,
    predicates: Vec<TokenStream>,
}

impl Inference<'_> {
    /// Returns true if `ty` is a type parameter `T`, or an associated type of one such as `T::Item`.
    fn is_param(&self, ty: &Type) -> bool {
        let Type::Path(ty) = ungrouped_type(ty) else { return false };
        match &ty.qself {
            Some(qualified) => self.is_param(&qualified.ty),
            None => {
                ty.path.leading_colon.is_none() && self.params.contains(&&ty.path.segments[0].ident)
            }
        }
    }

    /// Puts `bound` on each type parameter of which a value of type `ty` contains values.
    fn require(&mut self, ty: &Type, bound: &TokenStream) {
        match ungrouped_type(ty) {
            ty if self.is_param(ty) => self.predicates.push(quote!(#ty: #bound)),
            Type::Array(array) => self.require(&array.elem, bound),
            Type::Slice(slice) => self.require(&slice.elem, bound),
            Type::Tuple(tuple) => {
                tuple.elems.iter().for_each(|element| self.require(element, bound))
            }
            Type::Path(ty) => {
                if let Some(last) =
                    ty.path.segments.last().filter(|last| last.ident != "PhantomData")
                {
                    self.require_of_arguments(last, bound);
                }
            }
            _ => {}
        }
    }

    /// Applies [`require`](Self::require) to each type argument of `segment`, such as the `K` and `V` of `HashMap<K, V>`.
    fn require_of_arguments(&mut self, segment: &PathSegment, bound: &TokenStream) {
        let PathArguments::AngleBracketed(generics) = &segment.arguments else { return };
        let types = generics.args.iter().filter_map(|argument| match argument {
            GenericArgument::Type(ty) => Some(ty),
            _ => None,
        });
        for (position, ty) in types.enumerate() {
            let key_bounds = (position == 0).then(|| key_bounds(&segment.ident));
            self.require(ty, &quote!(#bound #key_bounds));
        }
    }
}

/// Returns the extra bounds, each after a `+`, that the standard `collection` needs of its keys.
fn key_bounds(collection: &Ident) -> TokenStream {
    match collection.to_string().as_str() {
        "BTreeSet" | "BTreeMap" | "BinaryHeap" => quote!(+ ::core::cmp::Ord),
        "HashSet" | "HashMap" => quote!(+ ::core::cmp::Eq + ::core::hash::Hash),
        _ => TokenStream::new(),
    }
}
