//! The impl that `derive(Arbitrary)` writes.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::ast::{Field, Item, Origin, Variant};
use super::{bounds, implement};
use crate::syntax::{Input, span};
use crate::tokens::{at, call, default_crate, hidden};

pub fn expand(mut item: Item) -> TokenStream {
    let krate = item.attrs.krate.take().unwrap_or_else(default_crate);
    match &item.attrs.bound {
        Some(bounds) => item.generics.read_predicates(&mut Input::new(bounds)),
        None => {
            let inferred = bounds::infer(&item, &krate);
            item.generics.predicates.extend(inferred);
        }
    }
    if !item.generics.types.is_empty() {
        item.generics.predicates.push(quote!(Self: ::core::fmt::Debug));
    }
    implement(&krate, &item.name, &item.generics, &body(&item, &krate))
}

fn body(item: &Item, krate: &TokenStream) -> TokenStream {
    let source = hidden("_source");
    let builds = item.variants.iter().map(|variant| build(variant, krate));
    let weights: Vec<_> = item.variants.iter().map(|variant| variant.weight).collect();
    let count = weights.len();
    let odds = match weights.iter().all(|&weight| weight == weights[0]) {
        true => quote!(Even(#count)),
        false => quote!(Weighted(&[#(#weights),*])),
    };
    let value = match item.is_enum {
        true => {
            quote!(#krate::__private::derived_enum::<Self>(#source, #krate::__private::Odds::#odds, &[#(#builds),*]))
        }
        false => quote!(#krate::__private::derived_struct::<Self>(#source, #(#builds)*)),
    };
    let Some(filter) = &item.attrs.filter else {
        return value;
    };
    let reason = format!("the filter of {}: {filter}", item.name);
    quote!(#krate::__private::filtered::<Self>(#source, #reason, #filter, |#source| #value))
}

/// A closure that generates the variant.
fn build(variant: &Variant, krate: &TokenStream) -> TokenStream {
    let (source, path) = (hidden("_source"), &variant.path);
    let mut statements = TokenStream::new();
    let mut members = TokenStream::new();
    for (index, field) in variant.fields.iter().enumerate() {
        // Only a field that a later strategy names gets its own name, so that the others cannot
        // shadow a function such as `vec`, or clash with a constant.
        let name = field.local.clone();
        let is_named = variant.fields[index + 1..].iter().any(|later| later.reads(&name));
        let local = if is_named { name } else { hidden(&format!("field{index}")) };
        let (member, ty, value) = (&field.member, &field.ty, value(field, krate));
        statements.extend(quote!(#[allow(non_snake_case)] let #local: #ty = #value;));
        members.extend(quote!(#member: #local,));
    }
    quote!(|#source| { #statements ::core::result::Result::Ok(#path { #members }) })
}

fn value(field: &Field, krate: &TokenStream) -> TokenStream {
    let (source, reject, ty) = (hidden("_source"), hidden("reject"), &field.ty);
    let (function, arguments, place) = match &field.origin {
        Origin::Default => {
            return quote_spanned!(at(span(ty))=> ::core::default::Default::default());
        }
        Origin::Arbitrary => (quote!(field_any::<#ty>), quote!(#source), span(ty)),
        Origin::Strategy(strategy) => (
            quote!(field::<#ty>),
            quote_spanned!(at(span(strategy))=> #source, &(#strategy)),
            span(strategy),
        ),
    };
    let (draw, value) = (call(krate, place, &function, &arguments), hidden("value"));
    // As `?` would, without the calls that it costs in unoptimised builds.
    quote_spanned! {at(place)=>
        match #draw {
            ::core::result::Result::Ok(#value) => #value,
            ::core::result::Result::Err(#reject) => return ::core::result::Result::Err(#reject),
        }
    }
}
