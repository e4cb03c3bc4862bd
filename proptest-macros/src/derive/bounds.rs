//! The `where` clause of a derived impl. Bounds go on type parameters, never on the types of fields,
//! which would be cyclic for a recursive type and would leak private types.

use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::quote;

use super::ast::{Item, Origin};
use crate::syntax::Input;
use crate::tokens::mentions;

pub fn infer(item: &Item, krate: &TokenStream) -> Vec<TokenStream> {
    let mut inference = Inference { params: &item.generics.types, predicates: Vec::new() };
    for field in item.variants.iter().flat_map(|variant| &variant.fields) {
        match field.origin {
            Origin::Arbitrary => inference.require(&field.ty, &quote!(#krate::Arbitrary)),
            Origin::Default if inference.is_param(&field.ty) => {
                inference.require(&field.ty, &quote!(::core::default::Default));
            }
            Origin::Default => {}
            // A strategy that names no `any` gets its values elsewhere.
            Origin::Strategy(ref strategy)
                if mentions(strategy.clone(), &|ident| ident == "any") =>
            {
                inference.require(&field.ty, &quote!(#krate::Arbitrary));
            }
            Origin::Strategy(_) => {}
        }
    }
    inference.predicates
}

struct Inference<'a> {
    params: &'a [Ident],
    predicates: Vec<TokenStream>,
}

impl Inference<'_> {
    /// Whether `ty` is `T` or an associated type such as `T::Item`.
    fn is_param(&self, ty: &TokenStream) -> bool {
        let mut input = Input::new(ty);
        while input.eat("<") {}
        input.word().is_some_and(|first| self.params.contains(&first))
    }

    /// Puts `bound` on each parameter that `ty` holds a value of.
    fn require(&mut self, ty: &TokenStream, bound: &TokenStream) {
        let mut input = Input::new(ty);
        if self.is_param(ty) {
            self.predicates.push(quote!(#ty: #bound));
        } else if let Some(array) = input.group(Delimiter::Bracket) {
            self.require(&Input::inside(&array).ty(), bound);
        } else if let Some(tuple) = input.group(Delimiter::Parenthesis) {
            let mut input = Input::inside(&tuple);
            while !input.is_empty() {
                self.require(&input.ty(), bound);
                input.skip();
            }
        } else if let Some(name) = input.path().pop().filter(|it| it != "PhantomData") {
            let mut arguments = input.angles();
            arguments.retain(|it| input.is_empty() && !Input::new(it).is("'"));
            for (index, ty) in arguments.iter().enumerate() {
                let extra = of_argument(&name.to_string(), index);
                self.require(ty, &quote!(#bound #extra));
            }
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
