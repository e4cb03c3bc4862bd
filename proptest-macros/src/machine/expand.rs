//! Writes the code for a `#[state_machine]`: the user's `impl`, two hidden methods for each rule, and a
//! trait impl that lists those methods for the runtime.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::ast::{Argument, Machine, Method, Options, Rule};
use super::item::Impl;
use super::step::{checked_call, step, work};
use crate::syntax::lifetimes;
use crate::tokens::{at, hidden};

/// Writes the code for a state machine without mistakes.
pub fn expand(options: &Options, mut item: Impl, machine: &Machine) -> TokenStream {
    let krate = &options.krate;
    item.finish(krate);
    let helpers = machine.rules.iter().map(|rule| helper_methods(krate, rule));
    let (generics, _, where_clause) = item.generics.split_for_impl();
    let self_ty = &item.self_ty;
    let trait_name =
        if machine.is_async() { quote!(AsyncStateMachine) } else { quote!(StateMachine) };
    let implementation = implement(krate, &item, &trait_name, &table(options, machine));
    quote! {
        #item
        #[automatically_derived]
        impl #generics #self_ty #where_clause { #(#helpers)* }
        #implementation
    }
}

/// Writes the `impl` of a state machine that has mistakes, with a placeholder trait impl, so that uses
/// of the type cause no further errors.
pub fn fallback(options: &Options, mut item: Impl) -> TokenStream {
    item.finish(&options.krate);
    let placeholder =
        implement(&options.krate, &item, &quote!(StateMachine), &quote!(::core::unreachable!()));
    quote!(#[allow(warnings)] #item #placeholder)
}

/// Writes an impl of the trait `trait_name` whose only function evaluates `table`.
fn implement(
    krate: &TokenStream,
    item: &Impl,
    trait_name: &TokenStream,
    table: &TokenStream,
) -> TokenStream {
    let (generics, _, where_clause) = item.generics.split_for_impl();
    let self_ty = &item.self_ty;
    quote! {
        #[automatically_derived]
        impl #generics #krate::stateful::#trait_name for #self_ty #where_clause {
            fn __machine() -> #krate::__private::Machine<Self> { #table }
        }
    }
}

/// Writes an expression for the runtime's `Machine`: the list of rules, and a closure that checks all invariants.
fn table(Options { krate, max_steps }: &Options, machine: &Machine) -> TokenStream {
    let this = hidden("this");
    let trace = hidden("trace");
    let rules = machine.rules.iter().map(|Rule { method, .. }| {
        let cfgs = &method.cfgs;
        let name = method.display_name();
        let weight = helper_name("weight", method);
        let step = helper_name("step", method);
        quote!(#cfgs #krate::__private::Rule { name: #name, weight: Self::#weight, step: Self::#step })
    });
    let checks = machine.invariants.iter().map(|method| {
        let cfgs = &method.cfgs;
        let check = checked_call(method, "invariant", &quote!(#this));
        // Where panics abort, a failed invariant returns, and the later ones must not see the broken state.
        quote! {
            #cfgs #check;
            #[cfg(panic = "abort")]
            if #trace.has_ended() { return ::core::result::Result::Ok(()); }
        }
    });
    let is_async = machine.invariants.iter().any(|method| method.is_async);
    let check = work(krate, is_async, &quote!(#(#checks)*));
    quote!(#krate::__private::Machine {
        max_steps: #max_steps,
        rules: ::core::convert::From::from([#(#rules),*]),
        check: |#this, #trace| #check,
    })
}

/// Names the hidden method that gives the "weight" or the "step" of a rule.
fn helper_name(purpose: &str, method: &Method) -> Ident {
    format_ident!("__{purpose}_of_{}", method.display_name(), span = at(method.name.span()))
}

/// Writes the two hidden methods of `rule`. One returns its current weight, and the other takes a step.
fn helper_methods(krate: &TokenStream, rule: &Rule) -> TokenStream {
    let Method { cfgs, receiver, generics, .. } = &rule.method;
    let weight_name = helper_name("weight", &rule.method);
    let step_name = helper_name("step", &rule.method);
    let trace = hidden("trace");
    let weight = weight(rule);
    let step = lifetimes::erase(step(krate, rule), generics);
    quote! {
        #cfgs
        fn #weight_name(&#receiver) -> ::core::primitive::u32 { #weight }

        #cfgs
        fn #step_name<'__step>(&'__step mut #receiver, #trace: &'__step #krate::__private::Trace) -> #krate::__private::Work<'__step> {
            #step
        }
    }
}

/// Writes the code that computes the current weight of `rule`. The weight is 0 while the rule's
/// precondition is false, or while a bundle has too few values for its arguments.
fn weight(Rule { method, when, weight, arguments, .. }: &Rule) -> TokenStream {
    let receiver = &method.receiver;
    let bundle_checks = arguments.iter().filter_map(|argument| {
        let field = argument.from.as_ref()?;
        let cfgs = argument.cfgs();
        // The length of an array counts the arguments that remain after `#[cfg]`.
        let takers =
            arguments.iter().filter(|other| other.from == argument.from).map(Argument::cfgs);
        Some(quote!(#cfgs if #receiver.#field.len() < [#(#takers ()),*].len() { return 0; }))
    });
    let holds = hidden("holds");
    let precondition = when
        .as_ref()
        .map(|when| quote!(let #holds: ::core::primitive::bool = #when; if !#holds { return 0; }));
    // The parentheses keep `match x { .. } * 2` from being read as a statement.
    let weight = weight.as_ref().map_or(quote!(1), |weight| quote!((#weight)));
    quote!(#(#bundle_checks)* #precondition #weight)
}
