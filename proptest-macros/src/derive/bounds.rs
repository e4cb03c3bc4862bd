//! The `where` clause of a derived impl. Bounds go on type parameters, never on the types of fields,
//! which would be cyclic for a recursive type and would leak private types.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{GenericArgument, Ident, PathArguments, Type, WherePredicate, parse_quote};

use super::ast::{Item, Origin};
use crate::tokens::mentions;

pub fn infer(item: &Item, krate: &TokenStream) -> Vec<WherePredicate> {
    let params: Vec<_> = item.generics.type_params().map(|param| &param.ident).collect();
    let mut inference = Inference { params: &params, predicates: Vec::new() };
    for field in item.variants.iter().flat_map(|variant| &variant.fields) {
        match field.origin {
            Origin::Arbitrary => inference.require(&field.ty, &quote!(#krate::Arbitrary)),
            Origin::Default if inference.is_param(&field.ty) => {
                inference.require(&field.ty, &quote!(::core::default::Default));
            }
            Origin::Default => {}
            // A strategy that names no `any` gets its values elsewhere.
            Origin::Strategy(ref strategy)
                if mentions(strategy.to_token_stream(), &|ident| ident == "any") =>
            {
                inference.require(&field.ty, &quote!(#krate::Arbitrary));
            }
            Origin::Strategy(_) => {}
        }
    }
    inference.predicates
}

struct Inference<'a> {
    params: &'a [&'a Ident],
    predicates: Vec<WherePredicate>,
}

impl Inference<'_> {
    /// Whether `ty` is `T` or an associated type such as `T::Item`.
    fn is_param(&self, ty: &Type) -> bool {
        let Type::Path(path) = ty else {
            return false;
        };
        match &path.qself {
            Some(qself) => self.is_param(&qself.ty),
            None => {
                path.path.segments.first().is_some_and(|first| self.params.contains(&&first.ident))
            }
        }
    }

    /// Puts `bound` on each parameter that `ty` holds a value of.
    fn require(&mut self, ty: &Type, bound: &TokenStream) {
        match ty {
            _ if self.is_param(ty) => self.predicates.push(parse_quote!(#ty: #bound)),
            Type::Path(path) => {
                let Some(last) =
                    path.path.segments.last().filter(|last| last.ident != "PhantomData")
                else {
                    return;
                };
                let PathArguments::AngleBracketed(arguments) = &last.arguments else {
                    return;
                };
                let types = arguments.args.iter().filter_map(|argument| match argument {
                    GenericArgument::Type(ty) => Some(ty),
                    _ => None,
                });
                for (index, ty) in types.enumerate() {
                    let extra = of_argument(&last.ident.to_string(), index);
                    self.require(ty, &quote!(#bound #extra));
                }
            }
            Type::Tuple(tuple) => tuple.elems.iter().for_each(|ty| self.require(ty, bound)),
            Type::Array(array) => self.require(&array.elem, bound),
            Type::Slice(slice) => self.require(&slice.elem, bound),
            Type::Paren(paren) => self.require(&paren.elem, bound),
            Type::Group(group) => self.require(&group.elem, bound),
            _ => {}
        }
    }
}

/// What a standard collection asks of its keys, besides.
fn of_argument(collection: &str, index: usize) -> TokenStream {
    match (collection, index) {
        ("BTreeSet" | "BTreeMap" | "BinaryHeap", 0) => quote!(+ ::core::cmp::Ord),
        ("HashSet" | "HashMap", 0) => quote!(+ ::core::cmp::Eq + ::core::hash::Hash),
        _ => quote!(),
    }
}
