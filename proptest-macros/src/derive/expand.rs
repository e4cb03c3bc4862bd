//! Writes the impl for `#[derive(Arbitrary)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use super::ast::{Field, Item, Origin, Variant};
use super::bounds;
use crate::binding::shadowing;
use crate::tokens::{at, default_crate, hidden, private_call};

/// Writes the `Arbitrary` impl for a type without mistakes.
pub fn expand(item: &Item) -> TokenStream {
    let krate = crate_path(item);
    let mut predicates = match &item.options.bound {
        Some(written) => written.iter().map(ToTokens::to_token_stream).collect(),
        None => bounds::infer(item, &krate),
    };
    if item.generics.type_params().next().is_some() {
        predicates.push(quote!(Self: ::core::fmt::Debug));
    }
    implement(item, &predicates, &body(item, &krate))
}

/// Writes a placeholder impl for a type with mistakes, so that uses of the type cause no further errors.
pub fn fallback(item: &Item) -> TokenStream {
    // The `for<..>` keeps rustc from reporting the bound if it does not hold.
    let predicate = quote!(for<'__any> Self: ::core::fmt::Debug);
    implement(item, &[predicate], &quote!(::core::unreachable!()))
}

fn crate_path(item: &Item) -> TokenStream {
    item.options.krate.clone().unwrap_or_else(default_crate)
}

/// Writes an impl that has `predicates` after the type's own, and `body` as its `arbitrary` function.
fn implement(item: &Item, predicates: &[TokenStream], body: &TokenStream) -> TokenStream {
    let krate = crate_path(item);
    let name = &item.name;
    let (impl_generics, type_generics, where_clause) = item.generics.split_for_impl();
    let own_predicates = where_clause.into_iter().flat_map(|clause| &clause.predicates);
    let source = hidden("source");
    quote! {
        #[automatically_derived]
        impl #impl_generics #krate::Arbitrary for #name #type_generics
        where #(#own_predicates,)* #(#predicates,)*
        {
            fn arbitrary(#source: &mut #krate::Source) -> ::core::result::Result<Self, #krate::Reject> {
                #body
            }
        }
    }
}

/// Writes the expression that generates a value of the type, and applies its filter if it has one.
fn body(item: &Item, krate: &TokenStream) -> TokenStream {
    let source = hidden("source");
    let constructors = item.variants.iter().map(|variant| constructor(variant, krate));
    let value = if item.is_enum {
        let weights: Vec<_> = item.variants.iter().map(|variant| variant.weight).collect();
        let count = weights.len();
        let is_even = weights.iter().all(|&weight| weight == weights[0]);
        let odds = if is_even { quote!(Even(#count)) } else { quote!(Weighted(&[#(#weights),*])) };
        quote!(#krate::__private::derived_enum::<Self>(#source, #krate::__private::Odds::#odds, &[#(#constructors),*]))
    } else {
        quote!(#krate::__private::derived_struct::<Self>(#source, #(#constructors)*))
    };
    let Some(filter) = &item.options.filter else { return value };
    let reason = format!("the filter of {}: {}", item.name, filter.source());
    quote!(#krate::__private::filtered::<Self>(#source, #reason, #filter, |#source| #value))
}

/// Writes a closure that draws the fields of `variant` in order, and builds it.
fn constructor(variant: &Variant, krate: &TokenStream) -> TokenStream {
    let mut statements = TokenStream::new();
    let mut members = TokenStream::new();
    let mut in_scope = Vec::new();
    for (index, field) in variant.fields.iter().enumerate() {
        let Field { member, variable, ty, .. } = field;
        let value = value(field, &in_scope, krate);
        // A field gets a variable of its own name only if a later strategy reads it, since that name
        // may clash with a static or a constant.
        let local = if variant.fields[index + 1..].iter().any(|later| later.reads(variable)) {
            in_scope.push((variable, ty));
            variable.clone()
        } else {
            hidden(&format!("field_{index}"))
        };
        // An `allow` is an error under `forbid`, so it is written only where the field needs one too.
        let allow = (!is_snake_case(&local)).then(|| quote!(#[allow(non_snake_case)]));
        statements.extend(quote!(#allow let #local: #ty = #value;));
        members.extend(quote!(#member: #local,));
    }
    let source = hidden("source");
    let path = &variant.path;
    quote!(|#source| { #statements ::core::result::Result::Ok(#path { #members }) })
}

/// Returns true if the `non_snake_case` lint accepts `name`.
fn is_snake_case(name: &Ident) -> bool {
    let name = name.to_string();
    !name.contains(char::is_uppercase) && !name.trim_matches('_').contains("__")
}

/// Writes an expression for the value of `field`, which returns from the closure if the draw is rejected.
/// `in_scope` are the earlier fields that have a variable of their own name.
fn value(field: &Field, in_scope: &[(&Ident, &Type)], krate: &TokenStream) -> TokenStream {
    let source = hidden("source");
    let ty = &field.ty;
    let (function, arguments, span) = match &field.origin {
        Origin::Default => {
            return quote_spanned!(at(ty.span())=> ::core::default::Default::default());
        }
        Origin::Arbitrary => (quote!(field_any::<#ty>), quote!(#source), ty.span()),
        Origin::Strategy(strategy) => {
            let span = strategy.start();
            let strategy = shadowing::field_strategy(strategy, in_scope);
            (quote!(field::<#ty>), quote_spanned!(at(span)=> #source, &(#strategy)), span)
        }
    };
    let draw = private_call(krate, span, &function, &arguments);
    let value = hidden("value");
    let reject = hidden("reject");
    // Every passing case runs this for each field, and `?` costs two calls in unoptimised builds.
    quote_spanned! {at(span)=>
        match #draw {
            ::core::result::Result::Ok(#value) => #value,
            ::core::result::Result::Err(#reject) => return ::core::result::Result::Err(#reject),
        }
    }
}
