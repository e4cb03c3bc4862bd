//! What a `#[state_machine]` becomes: two hidden methods for each rule, and a table of them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{ItemImpl, Pat};

use super::ast::{Machine, Method, Options, Rule, cfgs_of};
use crate::binding::{Binding, Origin, owned};
use crate::tokens::{at, call, hidden};

pub fn expand(options: &Options, item: &ItemImpl, machine: &Machine) -> TokenStream {
    let Options { krate, max_steps } = options;
    let (this, trace) = (hidden("_this"), hidden("_trace"));
    let rules = machine.rules.iter().map(|Rule { method, has_opening, .. }| {
        let (cfgs, name, [weight, step]) = (&method.cfgs, method.name.unraw().to_string(), helpers(method));
        quote!(#cfgs #krate::__private::Rule { name: #name, weight: Self::#weight, has_opening: #has_opening, step: Self::#step })
    });
    let checks = machine.invariants.iter().map(|method| {
        let (cfgs, check) = (&method.cfgs, judged(method, "invariant", &quote!(#this)));
        quote!(#cfgs #check;)
    });
    let table = quote!(#krate::__private::Machine {
        max_steps: #max_steps,
        rules: ::core::convert::From::from([#(#rules),*]),
        check: |#this, #trace| { #(#checks)* },
    });
    let methods = machine.rules.iter().map(|rule| methods(krate, rule));
    let (ty, (generics, _, bounds)) = (&item.self_ty, item.generics.split_for_impl());
    let implementation = implement(options, item, &table);
    quote!(#item #[automatically_derived] impl #generics #ty #bounds { #(#methods)* } #implementation)
}

pub fn implement(
    Options { krate, .. }: &Options,
    item: &ItemImpl,
    table: &TokenStream,
) -> TokenStream {
    let (ty, (generics, _, bounds)) = (&item.self_ty, item.generics.split_for_impl());
    quote!(#[automatically_derived] impl #generics #krate::stateful::StateMachine for #ty #bounds {
        fn __machine() -> #krate::__private::Machine<Self> { #table }
    })
}

fn helpers(method: &Method) -> [Ident; 2] {
    let name = method.name.unraw();
    ["weight", "step"].map(|what| format_ident!("__{what}_of_{name}", span = at(name.span())))
}

/// A call of the method, whose outcome is judged at its return type.
fn judged(
    Method { name, output, .. }: &Method,
    kind: &str,
    arguments: &TokenStream,
) -> TokenStream {
    let (what, trace) = (format!("the {kind} `{}`", name.unraw()), hidden("_trace"));
    quote_spanned!(*output=> #trace.judge(#what, Self::#name(#arguments)))
}

fn methods(
    krate: &TokenStream,
    Rule { method, when, weight, arguments, .. }: &Rule,
) -> TokenStream {
    let (Method { cfgs, receiver, .. }, [weight_of, step_of]) = (method, helpers(method));
    let weight = weight.as_ref().map_or(quote!(1), |weight| quote!(#weight));
    let weight = match when {
        Some(when) => {
            let holds = hidden("holds");
            quote!(let #holds: ::core::primitive::bool = #when; if #holds { #weight } else { 0 })
        }
        None => weight,
    };
    let (mut draws, mut shown, mut passed) = (Vec::new(), Vec::new(), Vec::new());
    for (nth, argument) in arguments.iter().enumerate() {
        let (cfgs, name, value) =
            (cfgs_of(&argument.attrs), argument.name(), draw(krate, argument));
        // Later strategies see an argument that has a name.
        let local = match &argument.pattern {
            Pat::Ident(pattern) => pattern.ident.clone(),
            _ => hidden(&format!("argument_{nth}")),
        };
        let ty = match &argument.origin {
            Origin::Type(ty) | Origin::Strategy(Some(ty), _) => quote!(#ty),
            Origin::Strategy(None, _) => quote!(_),
        };
        let (owner, value) = argument.lend(krate, &quote!(#value?), 0);
        draws.push(quote!(#owner #cfgs let #local: #ty = #value;));
        shown.push(quote!(#cfgs (#name, &#local)));
        passed.push(quote!(#cfgs #local));
    }
    let (trace, run) = (hidden("_trace"), judged(method, "rule", &quote!(#receiver, #(#passed),*)));
    quote! {
        #cfgs
        fn #weight_of(&#receiver) -> ::core::primitive::u32 { #weight }

        #cfgs
        fn #step_of(&mut #receiver, #trace: &#krate::__private::Trace) -> ::core::result::Result<(), #krate::Reject> {
            #(#draws)*
            #trace.call(&[#(#shown),*]);
            #run;
            ::core::result::Result::Ok(())
        }
    }
}

fn draw(krate: &TokenStream, argument: &Binding) -> TokenStream {
    let (name, trace) = (argument.name(), hidden("_trace"));
    match &argument.origin {
        Origin::Type(ty) => {
            let owned = owned(ty);
            call(krate, ty.span(), &quote!(argument_any::<#owned>), &quote!(#trace, #name))
        }
        Origin::Strategy(ty, strategy) => {
            let arguments = quote_spanned!(at(strategy.span())=> #trace, #name, &(#strategy));
            let ty = ty.as_ref().filter(|_| argument.loan().is_none());
            call(krate, strategy.span(), &quote!(argument::<#ty>), &arguments)
        }
    }
}
