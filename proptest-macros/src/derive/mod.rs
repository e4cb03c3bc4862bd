//! `derive(Arbitrary)`.

mod ast;
mod attr;
mod bounds;
mod expand;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{DeriveInput, Generics, Ident, Path, parse_quote};

use crate::tokens::default_crate;
use ast::Item;

pub fn expand(tokens: TokenStream) -> TokenStream {
    let parse = || syn::parse2::<DeriveInput>(tokens.clone());
    match parse().and_then(Item::new) {
        Ok(item) => expand::expand(item),
        Err(error) => {
            let fallback = parse().ok().map(fallback);
            let error = error.into_compile_error();
            quote!(#error #fallback)
        }
    }
}

/// An impl that stands in for the real one, so that the uses of the type give no further errors.
fn fallback(input: DeriveInput) -> TokenStream {
    let mut krate = default_crate();
    for attr in input.attrs.iter().filter(|attr| attr.path().is_ident("generate")) {
        let _ = attr.parse_nested_meta(|meta| {
            if meta.path.is_ident("crate") {
                krate = meta.value()?.parse::<Path>()?.into_token_stream();
            }
            Ok(())
        });
    }
    let mut generics = input.generics;
    // The binder keeps a bound that does not hold from being an error.
    generics
        .make_where_clause()
        .predicates
        .push(parse_quote!(for<'__any> Self: ::core::fmt::Debug));
    implement(&krate, &input.ident, &generics, &quote!(::core::unreachable!()))
}

fn implement(
    krate: &TokenStream,
    name: &Ident,
    generics: &Generics,
    body: &TokenStream,
) -> TokenStream {
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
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
