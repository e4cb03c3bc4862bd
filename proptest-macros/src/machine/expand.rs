//! What a `#[state_machine]` becomes: two hidden methods for each rule, and a table of them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::ast::{Machine, Method, Options, Rule, cfgs_of};
use super::step::{judged, step, work};
use crate::syntax::Impl;
use crate::tokens::{at, hidden, unraw};

pub fn expand(options: &Options, item: &Impl, machine: &Machine) -> TokenStream {
    let Options { krate, max_steps } = options;
    let (this, trace) = (hidden("_this"), hidden("_trace"));
    let rules = machine.rules.iter().map(|Rule { method, .. }| {
        let (cfgs, name, [weight, step]) = (&method.cfgs, unraw(&method.name), helpers(method));
        quote!(#cfgs #krate::__private::Rule { name: #name, weight: Self::#weight, step: Self::#step })
    });
    let checks = machine.invariants.iter().map(|method| {
        let (cfgs, check) = (&method.cfgs, judged(method, "invariant", &quote!(#this)));
        quote!(#cfgs #check;)
    });
    let check = work(krate, machine.invariants.iter().any(|it| it.is_async), &quote!(#(#checks)*));
    let table = quote!(#krate::__private::Machine {
        max_steps: #max_steps,
        rules: ::core::convert::From::from([#(#rules),*]),
        check: |#this, #trace| #check,
    });
    let methods = machine.rules.iter().map(|rule| methods(krate, rule));
    let (ty, [generics, _, bounds]) = (&item.ty, item.generics.split());
    let name = if machine.is_async() { quote!(AsyncStateMachine) } else { quote!(StateMachine) };
    let implementation = implement(options, item, &name, &table);
    quote!(#item #[automatically_derived] impl #generics #ty #bounds { #(#methods)* } #implementation)
}

/// The trait of this `name`.
pub fn implement(
    Options { krate, .. }: &Options,
    item: &Impl,
    name: &TokenStream,
    table: &TokenStream,
) -> TokenStream {
    let (ty, [generics, _, bounds]) = (&item.ty, item.generics.split());
    quote!(#[automatically_derived] impl #generics #krate::stateful::#name for #ty #bounds {
        fn __machine() -> #krate::__private::Machine<Self> { #table }
    })
}

fn helpers(method: &Method) -> [Ident; 2] {
    let name = unraw(&method.name);
    ["weight", "step"]
        .map(|what| format_ident!("__{what}_of_{name}", span = at(method.name.span())))
}

fn methods(krate: &TokenStream, rule: &Rule) -> TokenStream {
    let (Method { cfgs, receiver, .. }, [weight_of, step_of]) =
        (&rule.method, helpers(&rule.method));
    let (trace, weight, step) = (hidden("_trace"), weight(rule), step(krate, rule));
    quote! {
        #cfgs
        fn #weight_of(&#receiver) -> ::core::primitive::u32 { #weight }

        #cfgs
        fn #step_of<'__step>(&'__step mut #receiver, #trace: &'__step #krate::__private::Trace) -> #krate::__private::Work<'__step> {
            #step
        }
    }
}

/// A rule may be taken only while its bundles hold enough for it.
fn weight(
    Rule { method: Method { receiver, .. }, when, weight, arguments, .. }: &Rule,
) -> TokenStream {
    let weight = weight.as_ref().map_or(quote!(1), |weight| quote!(#weight));
    let holds = hidden("holds");
    let weight = when.iter().fold(weight, |weight, when| {
        quote!(let #holds: ::core::primitive::bool = #when; if #holds { #weight } else { 0 })
    });
    let stocks = arguments.iter().filter_map(|it| {
        let (cfgs, field) = (cfgs_of(&it.binding.attrs), it.from.as_ref()?);
        let users = arguments
            .iter()
            .filter(|other| other.from == it.from)
            .map(|it| cfgs_of(&it.binding.attrs));
        Some(quote!(#cfgs if #receiver.#field.len() < [#(#users ()),*].len() { return 0; }))
    });
    quote!(#(#stocks)* #weight)
}
