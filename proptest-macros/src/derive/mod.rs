//! `derive(Arbitrary)`.

mod ast;
mod attr;
mod bounds;
mod expand;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::syntax::{Data, Generics, Input};
use crate::tokens::default_crate;
use ast::Item;
use attr::{Attrs, Position};

pub fn expand(tokens: TokenStream) -> TokenStream {
    let read = || Data::read(&mut Input::new(&tokens)).expect("rustc has checked the type");
    Item::new(read()).map_or_else(
        |error| {
            let fallback = fallback(read());
            quote!(#error #fallback)
        },
        expand::expand,
    )
}

/// An impl that stands in for the real one, so that the uses of the type give no further errors.
fn fallback(Data { attrs, name, mut generics, .. }: Data) -> TokenStream {
    let mut options = Attrs::default();
    let _ = options.read(&attrs, Position::Type);
    // The binder keeps a bound that does not hold from being an error.
    generics.predicates.push(quote!(for<'__any> Self: ::core::fmt::Debug));
    implement(
        &options.krate.unwrap_or_else(default_crate),
        &name,
        &generics,
        &quote!(::core::unreachable!()),
    )
}

fn implement(
    krate: &TokenStream,
    name: &Ident,
    generics: &Generics,
    body: &TokenStream,
) -> TokenStream {
    let [impl_generics, type_generics, where_clause] = generics.split();
    let source = crate::tokens::hidden("_source");
    quote! {
        #[automatically_derived]
        impl #impl_generics #krate::Arbitrary for #name #type_generics #where_clause {
            fn arbitrary(#source: &mut #krate::Source) -> ::core::result::Result<Self, #krate::Reject> {
                #body
            }
        }
    }
}
